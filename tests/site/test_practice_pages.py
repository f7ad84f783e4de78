"""Building an exercise page, and its files."""

import base64
import io
import os
import re
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from teachkit import cli, course
from teachkit.classroom.site import practice
from teachkit.classroom.site.assets import install_packages
from teachkit.classroom.site.contents import Contents, read_notebook
from teachkit.classroom.site.document import DocumentRenderer
from teachkit.classroom.site.links import LinkResolver
from teachkit.classroom.site.practice import bundle, runtime
from teachkit.classroom.site.practice.plan import plan_cells
from teachkit.classroom.site.privacy import PrivacyFilter
from teachkit.classroom.site.renderer import start_node
from tests.site.practicing import BLANKS, blank, data_of, write_notebook

SETUP = "import numpy as np\nimport teachkit as tk"
ANSWER, CHECK = "lambda_move = None", 'tk.check("04-direction", lambda_move)'


def saved(path, *cells):
    return write_notebook(path, new_markdown_cell("# Mine"), *cells)


@pytest.fixture(scope="module")
def render_page(own_cache):
    def render(path):
        page, contents = (
            practice.ExercisePage(path),
            Contents(path.parent, PrivacyFilter(path.parent)),
        )
        renderer = DocumentRenderer(node, LinkResolver(contents))
        return page.render_body(renderer.render_notebook(page.notebook, path, "exercises/page"))

    with start_node(install_packages()) as node:
        yield render


@pytest.mark.parametrize("path", BLANKS, ids=lambda path: path.name[:2])
def test_each_exercise_has_a_box_or_a_link_and_no_solution(render_page, path):
    text = render_page(path)
    boxes, links = text.count('class="tk-exercise"'), text.count(f'href="{path.name}"')
    checks = sum("tk.check(" in cell.source for cell in read_notebook(path).cells)
    assert boxes + links == (checks if boxes else 1)
    assert "SOLUTION" not in text
    if boxes:
        prose = text.partition("<script")[0]
        assert not [each for each in ("tk.hint", "tk.check", "its button") if each in prose]
        offers = r"You may use[^.]*(StandardScaler|tk\.)|try it on[^\n]*tk\.|or <code>tk\.Ridge\(0"
        assert not re.search(offers, prose)


def test_a_page_carries_its_own_checks_and_no_others(render_page, tmp_path):
    """Set 03 borrows from set 01, so that comes too."""
    archive = base64.b64decode(data_of(render_page(blank("03")))["python"])
    names = zipfile.ZipFile(io.BytesIO(archive)).namelist()
    assert [name[-11:-3] for name in names if "sets/l" in name] == ["lesson01", "lesson03"]
    zipfile.ZipFile(io.BytesIO(archive)).extractall(tmp_path)
    program = f"import {bundle.RUNNER} as r; print(r.__file__, r.notebook.hint('03-split'))"
    path = os.path.dirname(np.__path__[0])  # with -S, the installed teachkit cannot be found
    command = [sys.executable, "-S", "-c", program]
    environment = os.environ | {"PYTHONPATH": path}
    shown = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
    assert str(tmp_path) in shown and "Hint 1 of" in shown


def test_a_picture_that_a_question_needs_is_on_the_page(
    render_page,
):
    text = render_page(blank("03"))
    assert text.index("Read the curves") < text.index("<img") < text.index('data-name="03-curve"')


def test_an_output_that_an_answer_went_into_is_not_lent(render_page, tmp_path, monkeypatch):
    def printing(source, text):
        return new_code_cell(source, outputs=[new_output("stream", text=text)])

    monkeypatch.setattr(course, "source", lambda: tmp_path)
    given = {"print(6 * 7)": "forty-two", "copy = lambda_move": "", "print(copy)": "secret"}
    cells = [printing(*each) for each in given.items()]
    saved(tmp_path / "solutions/04-a.ipynb", SETUP, 'lambda_move = "lower"', CHECK, *cells)
    text = render_page(saved(tmp_path / "04-a.ipynb", SETUP, ANSWER, CHECK, *given))
    assert "forty-two" in text and "secret" not in text


@pytest.mark.parametrize(
    ("cells", "need"),
    [
        ([SETUP, ANSWER, CHECK], None),
        ([f"%matplotlib inline\n{SETUP}\nimport pandas", ANSWER, f"{CHECK}  # run me\n"], None),
        ([SETUP, "X, y = tk.datasets.moons()", "lambda_move = len(X)", CHECK], "tk.datasets"),
        ([SETUP, "from sklearn import svm", "lambda_move = svm.SVC", CHECK], "sklearn"),
        ([SETUP, "mine = None", 'tk.check("04-direction", mine)'], "checks of its own"),
        ([SETUP, "mine = None", 'tk.check("week3-mine", mine)'], "checks of its own"),
    ],
)
def test_an_instructors_own_notebook(render_page, tmp_path, cells, need):
    path = saved(tmp_path / "week #3.ipynb", *cells)
    [answer] = [cell for cell in plan_cells(read_notebook(path)).values() if cell.role == "answer"]
    assert answer.need == need
    text = render_page(path)
    assert ("<script" in text) == ("Download my notebook" in text) == (need is None)
    assert ('href="week%20%233.ipynb"' in text) == (need is not None)


def test_a_check_that_imports_a_library_as_it_runs_is_noticed(tmp_path, monkeypatch):
    (tmp_path / "teachkit").mkdir()
    (tmp_path / "teachkit/mine.py").write_text("import numpy\ndef check():\n    import scipy.stats")
    monkeypatch.setattr(bundle, "ROOT", tmp_path)
    assert bundle.find_imports("teachkit.mine")[1] == {"scipy"}


def test_code_stays_text(render_page, tmp_path):
    odd = 'lambda_move = """</script></pre><b>\n```\n{x}"""'
    text = render_page(saved(tmp_path / "a.ipynb", SETUP, odd, CHECK))
    assert data_of(text)["notebook"]["cells"][2]["source"] == odd
    assert "</pre><b>" not in text


@pytest.fixture
def copy(tmp_path):
    for name in runtime.CORE:
        (tmp_path / name).write_text("stand-in")
    zipfile.ZipFile(tmp_path / f"numpy-2.0-cp314-cp314-{runtime.PLATFORM}.whl", "w").close()
    return tmp_path


def test_only_what_a_page_loads_is_copied(copy):
    (copy / "notes.txt").write_text("private")
    extra = set(practice.list_files(copy)) - set(practice.list_files(None))
    assert len(extra) == len(runtime.CORE) + 1
    assert all(name.startswith("pyodide/") and "notes" not in name for name in extra)
    assert all(name.startswith("_static/practice/") for name in practice.list_files(None))


def test_a_copy_that_lacks_something_says_what(copy):
    (copy / "pyodide.asm.wasm").unlink()
    next(copy.glob("*.whl")).write_text("cut short")
    with pytest.raises(ValueError, match="lacks pyodide.asm.wasm, NumPy's wheel.*teachkit pyodide"):
        practice.list_files(copy)
    with pytest.raises(ValueError, match="there is no directory"):
        practice.list_files(copy / "absent")


def test_fetching_without_npm_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match="npm is needed.*Node.js"):
        cli.main(["pyodide", str(tmp_path / "copy")])
    assert not (tmp_path / "copy").exists()
