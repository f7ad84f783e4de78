"""A site from an instructor's own folder, with every frame, worked as visitors would."""

import json
import os
import random
import re
import socket
from urllib.parse import parse_qs, urlsplit

import nbformat
import pytest
from host import address, hosted
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from playwright.sync_api import expect

from teachkit import cli, course
from teachkit.classroom.site.executor import create_client
from tests.site import firefox
from tests.site.practicing import write_notebook

EXPLORER = """\
import numpy as np
import teachkit as tk
from teachkit.explore import Choice, Explorer, Slider

def panel(ax):
    ax.set(xlim=(0, 10), ylim=(0, 10))
    tk.plots.legend(ax, {"line": tk.plots.FIT})

def draw(ax, x, height, kind):
    ax.plot([x, x], [0, height], **tk.plots.FIT)
    ax.plot(*np.random.default_rng([x, height]).uniform(0, 10, (2, 700)), color="red", lw=0.1)
    return f"<b>{x} {height} {kind}</b>"

controls = {
    "x": Slider("x", range(11), start=2, play=True),
    "height": Slider("height", [1, 2, 3]),
    "kind": Choice("kind", ["a&b", "c"]),
}
line = Explorer(draw, [panel], controls, about="A <line>.", drag="x")
"""
QUESTION = "**Predict first.** Where?\n\n" + "\n".join(
    f"<details><summary>{letter}. Option</summary>\n\n> {mark} Because.\n\n</details>"
    for letter, mark in zip("ABC", "✗✓✗", strict=True)
)
PROSE = """# Week one

It costs \\\\$5 or \\\\$6. See [next](<week 10.ipynb#A-part>), [rows](rows.csv),
[key](homework.ipynb),
[next key](hw/next.ipynb), [gone](gone.md) and `[code](gone.md)`. ![A dot](attachment:dot.svg)

<!-- slide: One **idea**. -->
"""
WEEK = "week-2.html"


def site(out, lessons, *options):
    cli.main(["site", str(out), "--lessons", str(lessons), *options])


@pytest.fixture(scope="module")
def lessons(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lessons")
    prose = new_markdown_cell(PROSE, attachments={"dot.svg": {"image/svg+xml": "PHN2Zy8+"}})
    printing = 'print("<script>throw 1</script> ```", open("rows.csv").read())'
    cells = [prose, EXPLORER, new_markdown_cell(QUESTION), 'line.cover("line")', printing]
    write_notebook(folder / "week 2.ipynb", *cells)
    formulas = "## A part\n\nSo $$a^2$$ and\n\n\\begin{align}a &= b\\\\ c &= d\\end{align}"
    shown = "from IPython.display import Markdown; Markdown('**shown**')"
    write_notebook(folder / "week 10.ipynb", new_markdown_cell(formulas), shown)
    (folder / "rows.csv").write_text("first")
    write_notebook(folder / "homework.ipynb", "### BEGIN SOLUTION\nsecret = 1\n### END SOLUTION")
    write_notebook(folder / "hw" / "next.ipynb", "### HIDDEN\nsecret = 4")
    write_notebook(folder / "solutions" / "week 2.ipynb", "secret = 2")
    worked = new_code_cell("secret = 3", outputs=[new_output("stream", text="✓ 04-ridge: correct")])
    write_notebook(folder / "exercises" / "week 2.ipynb", worked)
    return folder


@pytest.fixture(scope="module")
def out(own_cache, lessons, tmp_path_factory):
    site(out := tmp_path_factory.mktemp("site"), lessons, "--title", "<i>Stats</i> & *more*")
    return out


@pytest.fixture(scope="module")
def port(out):
    with hosted(out) as port:
        yield port


@pytest.fixture(scope="module")
def line():
    exec(EXPLORER, names := {})
    return names["line"]


def shows(page, position):
    picture = page.locator(".tk-picture:visible")
    expect(picture).to_have_attribute("data-position", position)
    expect(picture).to_have_attribute("data-state", "current")


def numbers(svg):
    paths = " ".join(re.findall(r'(?s) d="(.*?)"', svg))
    return [float(number) for number in re.findall(r"-?[\d.]+", paths)]


def test_the_page_shows_the_frames_that_python_draws(out, port, visit, line):
    assert len(list(out.glob("frames/*/*.bin"))) > 1 + 3 * 2, "a long slider takes several files"
    page, rng = visit(address(port, WEEK)), random.Random(0)
    page.get_by_role("button", name="Show").click()
    for _ in range(12):
        x, height, kind = at = [rng.randrange(size) for size in (11, 3, 2)]
        page.get_by_role("slider", name="x").fill(str(x))
        page.get_by_role("slider", name="height").fill(str(height))
        page.locator(".tk-choice button").nth(kind).click()
        shows(page, f"{x},{height},{kind}")
        frame = line.frame(at)
        layer = page.locator(".tk-layer").evaluate("(layer) => layer.shadowRoot.innerHTML")
        assert numbers(layer) == numbers(frame["layers"][0])
        expect(page.locator(".tk-caption")).to_have_text(frame["caption"])


def test_the_keyboard_alone_predicts_moves_types_and_links(port, visit):
    page = visit(address(port, WEEK))
    shows(page, "2,0,0")
    expect(page.locator(".tk-layer #covered")).to_be_hidden()
    page.locator(".tk-question summary").last.focus()
    for key in ["Enter", "Tab", "Tab", "ArrowRight"]:  # the cell's code comes between
        page.keyboard.press(key)
    shows(page, "3,0,0")
    expect(page.locator(".tk-cover")).to_have_count(0)
    for key in ["Tab", "8", ",", "8", "Enter", "Tab", "Tab", "End", "Tab", "Tab", "Tab", "Space"]:
        page.keyboard.press(key)
    shows(page, "9,2,1")
    page.wait_for_url("**kind=c#tk-explorer")
    assert parse_qs(urlsplit(page.url).query)["explorer.height"] == ["3"]
    linked = visit(page.url, height=500)
    shows(linked, "9,2,1")
    expect(linked.locator(".tk-controls")).to_be_in_viewport()
    shows(visit(address(port, f"{WEEK}?explorer.x=nonsense&explorer.height=99")), "2,2,0")


def test_a_finger_moves_the_picture_and_plays(port, visit):
    page = visit(address(port, WEEK), width=390, height=844, is_mobile=True, has_touch=True)
    axes = page.locator(".tk-axes")
    axes.tap(position={"x": 0.8 * axes.bounding_box()["width"], "y": 50})
    shows(page, "8,0,0")
    page.get_by_role("button", name="Play x").tap()
    shows(page, "10,0,0")


def test_a_frame_that_fails_to_load_says_so_and_comes_later(port, visit):
    def cut_off(page):
        page.route("**/frames/*/*-1-*.bin", lambda route: route.abort())

    page = visit(address(port, WEEK), cut_off)
    page.get_by_role("slider", name="height").press("ArrowRight")
    expect(page.locator(".tk-caption")).to_contain_text("could not be loaded")
    expect(page.locator(".tk-layer svg")).to_have_count(0)  # and no other frame in its place
    page.unroute_all()
    shows(page, "2,1,0")


def test_with_no_frames_there_is_a_still_picture(out, port, visit):
    failed = visit(address(port, WEEK), lambda page: page.route("**/*.bin", lambda r: r.abort()))
    expect(failed.locator(".tk-failure")).to_contain_text("could not be loaded")
    as_file = visit((out / WEEK).as_uri())
    expect(as_file.locator(".tk-failure")).to_contain_text("http.server")
    for page in (failed, as_file, visit(address(port, WEEK), java_script_enabled=False)):
        expect(page.get_by_alt_text("A <line>.")).to_be_visible()


def test_a_clicker_turns_the_slides_even_after_a_slider_was_used(port, visit):
    page = visit(address(port, f"slides/{WEEK}"))
    present = page.locator("section.present")
    for kind in ["title", "figure", "idea", "explorer", "question", "explorer"]:
        expect(present).to_have_class(re.compile(f"tk-{kind}-slide"))
        page.keyboard.press("PageDown")
    expect(present).to_contain_text("B. Option")
    for key in ["PageDown", "ArrowRight"]:
        page.keyboard.press("PageUp")
        slider = present.get_by_role("slider", name="x")
        slider.focus() if key == "PageDown" else slider.click()
        before = slider.input_value()
        page.wait_for_function("key => key == 'PageDown' || !document.activeElement.type", arg=key)
        page.keyboard.press(key)
        expect(present).to_have_class(re.compile("tk-answer-slide"))
        assert page.locator("[type=range]").nth(2).input_value() == before
    with page.expect_popup() as speaker:
        page.keyboard.press("s")
    expect(speaker.value.locator(".speaker-controls-notes")).to_contain_text("B. ✓ Because.")


def test_a_deck_prints_one_page_for_each_slide(port, visit):
    page = visit(address(port, f"slides/{WEEK}"))
    expect(page.locator(".reveal.ready")).to_have_count(1)
    expect(page.locator(".tk-picture[data-state=current]")).to_have_count(2)
    pdf = page.pdf(prefer_css_page_size=True)  # as from the browser's menu
    assert len(re.findall(rb"/Type /Page\b", pdf)) == 7 and b"/Subtype /Image" in pdf
    page.emulate_media(media="print")
    expect(page.locator(".tk-picture:visible")).to_have_count(2)
    assert page.locator("h1").bounding_box()["x"] > 40


def test_firefox_moves_a_slider_and_turns_a_slide(port, tmp_path):
    if firefox.FIREFOX is None:
        pytest.skip("Firefox is not installed")
    picture = "document.querySelector('.tk-picture')?.dataset.position"
    with firefox.tab(tmp_path) as tab:
        tab.goto(address(port, f"{WEEK}?explorer.height=2"))
        tab.until(f"{picture} == '2,1,0'")
        tab.until("!document.querySelector('[type=range]').focus()")
        tab.press("\ue014")  # the right arrow
        tab.until(f"{picture} == '3,1,0'")
        tab.goto(address(port, f"slides/{WEEK}"))
        tab.until("window.Reveal?.isReady()")
        tab.press("\ue00f")  # Page Down
        assert tab.until("Reveal.getIndices().h") == 1


def test_an_explorer_is_saved_as_one_live_page(visit, line, tmp_path):
    line.save(tmp_path / "line.html")
    page = visit((tmp_path / "line.html").as_uri(), offline=True)
    page.get_by_role("slider", name="height").press("End")
    shows(page, "2,2,0")
    expect(page.locator(".tk-caption")).to_have_text("<b>2 3 a&b</b>")
    assert page.evaluate("getComputedStyle(document.documentElement).background").startswith(
        "rgb(255"
    )
    assert page.title() == "A <line>." and len(list(tmp_path.iterdir())) == 1
    with pytest.raises(ValueError, match="must end in .html"):
        line.save(tmp_path / "lesson.ipynb")


def test_text_stays_text_and_links_follow_their_files(out, port, visit):
    page = visit(address(port, "index.html"))
    expect(page.locator("h1")).to_contain_text("<i>Stats</i> & *more*")
    expect(page.locator(".tk-brand")).to_have_text("<i>Stats</i> & *more*")
    assert page.locator(".tk-course td:first-child").all_inner_texts() == ["Week one", "week 10"]
    page.goto(address(port, "week-10.html"))
    assert page.locator("math").count() == 2 and page.locator("mtr").count() == 2
    expect(page.locator(".tk-output strong")).to_have_text("shown")
    page.goto(address(port, WEEK))
    expect(page.locator("pre.tk-output")).to_have_text("<script>throw 1</script> ``` first")
    prose = page.locator("article p", has_text="It costs $5 or $6")
    links = prose.locator("a").evaluate_all("all => all.map((a) => a.getAttribute('href'))")
    assert links == ["week-10.html#a-part", "files/rows.csv"]
    expect(prose).to_contain_text("key, next key, gone and [code](gone.md)")
    assert prose.get_by_alt_text("A dot").get_attribute("src").startswith("data:image/svg+xml")


@pytest.mark.skipif(os.name != "posix", reason="kernels use TCP there")
def test_a_kernel_starts_though_the_ports_that_it_would_get_are_taken():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("print(6 * 7)")])
    with socket.create_server(("127.0.0.1", 0)) as taken, create_client(notebook) as client:
        client.config.KernelManager.shell_port = taken.getsockname()[1]
        client.config.KernelManager.cache_ports = False
        assert client.execute().cells[0].outputs[0].text == "42\n"


def test_a_rebuild_runs_only_what_changed_and_takes_answers_back(out, lessons, tmp_path, capsys):
    def leaks():
        files = [path for path in tmp_path.rglob("*") if path.is_file()]
        return {
            path.name for path in files if re.search(rb"secret(\W|</span>)+=", path.read_bytes())
        }

    (tmp_path / "CNAME").write_text("kept")
    notebook = lessons / "week 2.ipynb"
    notebook.write_text(notebook.read_text("utf-8").replace("Week one", "Week two"), "utf-8")
    site(tmp_path, lessons, "--solutions")
    said = capsys.readouterr().out
    assert said.count("Running") == 1 and "Week two" in (tmp_path / WEEK).read_text("utf-8")
    assert "gone.md is not a file" in said and said.count("holds answers") == 3
    assert leaks() == {"week-2.ipynb"} and (tmp_path / "solutions" / WEEK).exists()

    (lessons / "rows.csv").write_text("second")
    site(tmp_path, lessons)
    assert "second" in (tmp_path / WEEK).read_text("utf-8")
    assert not leaks() and not (tmp_path / "solutions").exists()
    assert (tmp_path / "CNAME").read_text() == "kept"


def test_without_the_bankruptcy_file_it_says_what_is_missing(port, tmp_path, monkeypatch, capsys):
    lesson = nbformat.read(course.source() / "07-case-study-bankruptcy.ipynb", 4)
    nowhere = f"import teachkit.datasets.polish as p; p.URL = {address(port, 'none.zip')!r}"
    write_notebook(tmp_path / "lessons" / "07.ipynb", *lesson.cells[:1], nowhere, *lesson.cells[1:])
    for name in ("TEACHKIT_DATA", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    site(tmp_path / "out", tmp_path / "lessons")
    said = capsys.readouterr().out
    assert "07.ipynb lacks a file" in said and "5year.arff" in said and "TEACHKIT_DATA" in said
    page = (tmp_path / "out" / "07.html").read_text("utf-8")
    assert "its explorers are still pictures" in page and "tk-figure" in page


def test_bad_input_is_refused_and_nothing_is_written(own_cache, tmp_path):
    lessons, out = tmp_path / "lessons", tmp_path / "out"

    def refused(message, *options, into=out):
        with pytest.raises(SystemExit, match=message):
            site(into, lessons, *options)
        assert not out.exists()

    refused("there is no directory")
    lessons.mkdir()
    refused("holds no lesson")
    (lessons / "a.ipynb").write_text("{")
    refused("a.ipynb cannot be read")
    (lessons / "a.ipynb").write_text(json.dumps([]))
    refused("a.ipynb cannot be read")
    write_notebook(lessons / "a.ipynb", "1", "1 / 0")
    refused("is not empty", into=lessons)
    refused("must be a GitHub address", "--repository", "nonsense")
    refused("a.ipynb, cell 2, .* ZeroDivisionError")
    write_notebook(lessons / "Index.ipynb")
    refused("rename Index.ipynb")


def test_a_link_shows_what_its_sender_saw(port, visit):
    sender = visit(address(port, WEEK))
    value = sender.locator(".tk-slider [type=text]").first
    value.fill("10^1")
    value.press("Enter")
    sender.wait_for_url("**explorer.x=10*")
    for cover_count in (1, 0):
        shows(receiver := visit(sender.url), "10,0,0")
        expect(receiver.locator(".tk-cover")).to_have_count(cover_count)
        if cover_count:
            sender.get_by_role("button", name="Show").click()
            sender.wait_for_url(lambda url: "covered" not in url)


def test_a_returning_learner_finds_their_progress_on_any_device(port, visit, tmp_path):
    persist = "navigator.storage.persist = async () => (window.isAsked = true)"
    page = visit(address(port, WEEK), lambda page: page.add_init_script(persist), height=400)
    page.locator(".tk-question summary").nth(2).click()
    page.wait_for_function("window.isAsked")
    page.goto(address(port, "index.html"))
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my progress").click()

    other = visit(address(port, "index.html"))
    expect(other.locator(".tk-continue")).to_be_hidden()
    for path, message in [(__file__, "Nothing was changed"), (download.value.path(), "is loaded")]:
        with other.expect_file_chooser() as chooser:
            other.get_by_role("button", name="Load progress").click()
        chooser.value.set_files(path)
        expect(other.locator(".tk-progress-status")).to_contain_text(message)
    for each in (page, other):
        expect(each.locator(".tk-progress").first).to_have_text("1 of 1 questions")
        each.get_by_role("link", name="Continue: Week").click()
        expect(each.locator("details[open][data-picked]")).to_contain_text("C. Option")
        shows(each, "2,0,0")
        expect(each.locator(".tk-cover")).to_have_count(0)
        assert "#" in each.url


def test_an_explorer_that_was_shown_stays_uncovered(port, visit):
    page = visit(address(port, WEEK))
    page.get_by_role("button", name="Show").click()
    page.reload()
    shows(page, "2,0,0")
    expect(page.locator(".tk-cover")).to_have_count(0)


def test_a_slider_in_the_speakers_window_moves_the_rooms(port, visit):
    page = visit(address(port, f"slides/{WEEK}#/5"))
    shows(present := page.locator("section.present"), "2,0,0")
    with page.expect_popup() as speaker:
        page.keyboard.press("s")
    slide = speaker.value.frame_locator("#current-slide iframe").locator("section.present")
    slide.get_by_role("slider", name="height").fill("2")
    shows(present, "2,2,0")
