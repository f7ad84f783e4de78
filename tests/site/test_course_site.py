"""The course's own site. It is a draft, whose explorers have only their first frames."""

import gzip
import json
import re
import shutil
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from host import address, hosted
from playwright.sync_api import expect

import teachkit as tk
from teachkit import cli, course, questions
from teachkit.classroom.site import contents
from tests.site.axe import violations

LESSONS = [path.stem for path in sorted(course.source().glob("*.ipynb"))]
NEED_PYTHON = {"sandbox", "your_data"}
# For each slide: what sticks out or is cut off, its smallest type, and panels that are askew.
MEASURE = """async () => {
    await document.fonts.ready;
    return Reveal.getSlides().flatMap((slide, i) => {
        Reveal.slide(i);
        const edge = slide.getBoundingClientRect(), box = (e) => e.getBoundingClientRect();
        const top = box(slide.querySelector("h1, h2")).bottom - 1;
        const parts = ".tk-body :is(p, li, td, pre, mjx-math, .tk-caption)";
        const shown = [...slide.querySelectorAll(parts)].filter((e) => box(e).width);
        const faults = {
            outside: shown.some((e) => box(e).top < top || box(e).bottom > edge.bottom + 1
                || box(e).right > edge.right - 20),
            cut: shown.some((e) => e.matches(".tk-caption") && e.scrollHeight > e.clientHeight + 1),
            small: shown.some((e) => !e.matches("mjx-math")
                && parseFloat(getComputedStyle(e).fontSize) < 24),
            askew: [...slide.querySelectorAll(".tk-panel")].some((panel) =>
                Math.abs(box(panel.firstChild).height - box(panel).height) > 1),
            empty: !slide.querySelector(".tk-body *"),
        };
        return Object.keys(faults).filter((name) => faults[name]).map((name) => `${i + 1} ${name}`);
    });
}"""


@pytest.fixture(scope="module")
def out(own_cache, tmp_path_factory, data_file):
    data_file("5year.arff")
    out = tmp_path_factory.mktemp("site")
    (checkout := tmp_path_factory.mktemp("checkout") / ".git").mkdir()
    lessons = shutil.copytree(course.source(), checkout.parent / "notebooks")
    cli.main(
        [
            "site",
            str(out),
            "--lessons",
            str(lessons),
            "--draft",
            "--repository",
            "https://github.com/OWNER/NAME",
        ]
    )
    return out


@pytest.fixture(scope="module")
def pages(out):
    return {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in out.rglob("*.html")}


@pytest.fixture(scope="module")
def port(out):
    with hosted(out) as port:
        yield port


def test_no_link_is_broken(out, pages):
    ids = {path: {tag["id"] for tag in soup.select("[id]")} for path, soup in pages.items()}
    for path, soup in pages.items():
        for tag in soup.select("[href], [src]"):
            link = urlsplit(tag.get("href") or tag.get("src") or "no-address")
            if link.scheme:
                assert tag.name == "a" or link.scheme == "data", f"{path.name} loads {link}"
                continue
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            assert target.is_file() and target.is_relative_to(out), (path.name, link)
            assert not link.fragment or link.fragment in ids[target], (path.name, link)


def test_every_explorer_is_live_or_says_that_it_needs_python(out, pages):
    lessons = [pages[out / f"{name}.html"] for name in LESSONS]
    live = {tag["data-name"] for soup in lessons for tag in soup.select(".tk-explorer")}
    assert live == {name for name in tk.explore.__all__ if name.islower()} - NEED_PYTHON
    notes = [tag for soup in lessons for tag in soup.select(".tk-needs-python a[href$='.ipynb']")]
    assert len(notes) == len(NEED_PYTHON)


@pytest.mark.parametrize("name", LESSONS)
def test_a_page_and_its_deck_hold_the_whole_lesson(out, pages, name):
    notebook = contents.read_notebook(course.source() / f"{name}.ipynb")
    page, deck = pages[out / f"{name}.html"], pages[out / "slides" / f"{name}.html"]
    asked = questions.in_notebook(notebook)
    assert len(page.select(".tk-question")) == len(deck.select(".tk-question-slide")) == len(asked)
    assert len(deck.select(".tk-answer-slide")) == len(asked)
    assert not page.select("mjx-merror") and "$" not in page.article.text
    on_page, in_deck = ("".join(soup.text.split()) for soup in (page, deck))
    for i, cell in enumerate(notebook.cells):
        for text in cell.source.split("\n\n") * (cell.cell_type == "markdown" and i not in asked):
            if re.match(r"\**[A-Za-z]", text) and not re.search(r"[$<&\[\\`\n]", text):
                words = "".join(text.replace("*", "").split())
                assert words in on_page and words in in_deck, text


def test_the_solutions_are_left_out(out):
    assert not (out / "solutions").exists()
    for path in course.source().glob("solutions/*.ipynb"):
        source = "\n".join(cell.source for cell in contents.read_notebook(path).cells)
        answers = re.findall(r"(?s)### BEGIN SOLUTION\n(.*?)\n *### END", source)
        longest = max((line.strip() for each in answers for line in each.split("\n")), key=len)
        published = [out / "exercises" / path.with_suffix(end).name for end in (".ipynb", ".html")]
        assert not any(json.dumps(longest)[1:-1] in file.read_text("utf-8") for file in published)


def test_a_lesson_is_light_and_asks_no_other_host(out, port, visit):
    asked = []
    url = address(port, "04-regularization.html")
    page = visit(url, lambda page: page.on("request", lambda request: asked.append(request.url)))
    expect(page.locator(".tk-picture[data-state=current]")).to_have_count(3)
    page.wait_for_load_state("networkidle")
    names = [urlsplit(url.removeprefix(address(port))).path for url in asked]
    assert all(url.startswith((address(port), "data:")) for url in asked)
    text = [out / name for name in names if name.endswith((".html", ".css", ".js"))]
    assert len(text) > 2 and sum(len(gzip.compress(path.read_bytes())) for path in text) <= 177_000
    binder = "https://mybinder.org/v2/gh/OWNER/NAME/main?urlpath=lab/tree/notebooks/04-reg"
    assert page.get_by_text("Open on Binder").get_attribute("href").startswith(binder)


def test_the_landing_page_has_the_headline_and_a_search(port, visit):
    page = visit(address(port, "index.html"))
    page.get_by_role("slider", name="λ").press("ArrowRight")
    expect(page.locator(".tk-caption")).to_contain_text("The best λ is")
    page.get_by_placeholder("Search").fill("leverage")
    page.keyboard.press("Enter")
    expect(page.locator("ul.search a").first).to_contain_text("8. Bias, variance and noise")
    assert not violations(page)


@pytest.mark.parametrize(
    ("query", "lesson"), [("elastic net", "04"), ("one standard error", "13"), ("RMSE", "02")]
)
def test_search_leads_to_the_passage(port, visit, query, lesson):
    page = visit(address(port, f"search.html?q={query}"))
    page.locator("ul.search a").first.click()
    page.wait_for_url(f"**/{lesson}-*#*")
    expect(page.locator(":target")).to_contain_text(
        re.compile(query.replace(" ", "."), re.IGNORECASE)
    )
    page.wait_for_load_state("networkidle")
    expect(page.locator(":target")).to_be_in_viewport()


def test_on_a_phone_the_sliders_and_caption_are_seen_together(port, visit):
    page = visit(address(port, "index.html"), width=390, height=720, is_mobile=True)
    page.locator(".tk-caption").evaluate("(caption) => caption.scrollIntoView({block: 'end'})")
    for selector in (".tk-controls", ".tk-caption"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
    left, right = (panel.bounding_box() for panel in page.locator(".tk-panel").all())
    assert left["y"] == right["y"] and left["x"] < right["x"] < 390


@pytest.mark.parametrize(
    ("name", "theme"),
    [
        ("index", "dark"),
        ("04-regularization", "light"),
        ("07-case-study-bankruptcy", "dark"),
        ("manual/writing", "light"),
        ("slides/04-regularization.html#/10", "light"),
    ],
)
def test_axe_finds_no_serious_violation(port, visit, name, theme):
    page = visit(address(port, name if "." in name else f"{name}.html"), color_scheme=theme)
    page.wait_for_load_state("networkidle")
    assert not violations(page)


def test_every_page_fits_a_phone(port, visit):
    page = visit("about:blank", width=390, height=844, is_mobile=True, has_touch=True)
    for name in ["index", *LESSONS]:
        page.goto(address(port, f"{name}.html"))
        expect(page.locator(".tk-explorer:not(:has(.tk-picture))")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 390, name
    assert not violations(page)


@pytest.mark.parametrize("width", [820, 1100, 1320, 1440])
def test_a_lesson_fits_a_wider_window(port, visit, width):
    page = visit(address(port, "04-regularization.html"), width=width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_every_slide_fits_and_is_legible(port, visit):
    page, faults = visit("about:blank"), {}
    for name in LESSONS:
        page.goto(address(port, f"slides/{name}.html"))
        expect(page.locator(".reveal.ready")).to_have_count(1)
        expect(page.locator(".tk-explorer:not(:has(.tk-picture))")).to_have_count(0)
        faults[name] = page.evaluate(MEASURE)
    assert not {name: found for name, found in faults.items() if found}
