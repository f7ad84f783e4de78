import doctest
import re
from pathlib import Path

import nbformat
import pytest

import teachkit as tk

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb")) + sorted(ROOT.glob("notebooks/[es]*/*.ipynb"))
PUBLIC = {
    f"{prefix}.{name}": getattr(module, name)
    for prefix, module in {
        "tk": tk,
        "tk.datasets": tk.datasets,
        "tk.plots": tk.plots,
        "tk.explore": tk.explore,
    }.items()
    for name in module.__all__
}


def text_of(path):
    if path.suffix == ".md":
        return re.sub(r"(?s)```.*?```", "", path.read_text("utf-8"))
    return "\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown")


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"(?s)```python\n(.*?)```", page.read_text("utf-8")):
        exec(example, names)


def test_the_instructors_explorer_and_exercise_work():
    from teachkit.exercises.evaluator import evaluate_answer
    from teachkit.exercises.invocation import invoke_answer

    page, names = (ROOT / "docs/writing.md").read_text("utf-8"), {}
    explorer, check, answers = re.findall(r"(?s)```python\n(.*?)```", page)
    exec(explorer + check + answers, names)
    assert len(explorer.splitlines()) <= 25
    assert eval(explorer.splitlines()[-1], names).at(height=5).caption().startswith("The slope")
    for answer, message in [(a, "") for a in names["RIGHT"]["20-mae"]] + names["WRONG"]["20-mae"]:
        result = evaluate_answer(
            names["mae"], lambda arguments, f=answer: invoke_answer(f, arguments), seed=0
        )
        assert result.ok == (not message) and message in result.message


@pytest.mark.parametrize("page", PAGES + NOTEBOOKS, ids=lambda path: str(path.relative_to(ROOT)))
def test_local_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", text_of(page)):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", text_of(target))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("name", [name for name, value in PUBLIC.items() if callable(value)])
def test_each_public_name_has_an_example_and_an_entry(name):
    if name != "tk.plots.Style":  # a type alias
        assert doctest.DocTestParser().get_examples(PUBLIC[name].__doc__ or "")
        assert re.search(rf"`{name.rpartition('.')[2]}\b", text_of(ROOT / "docs/api.md"))
