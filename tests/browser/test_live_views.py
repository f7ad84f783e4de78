import base64
import io

import matplotlib.image
import numpy as np
import pytest
from playwright.sync_api import expect

import teachkit as tk

HEADLINE = "import teachkit as tk\ntk.explore.regularization()"
TO_AND_FRO = np.abs(np.sin(np.linspace(0, 3.5 * np.pi, 22))).tolist()
LINE = """
import threading, time
from teachkit.explore import Choice, Explorer, Slider
threads = set()
def draw(ax, a, kind):
    threads.add(threading.current_thread().name)
    ax.plot([0, 1], [0, 1 / (3 - a)])
    return f"{kind} {a}"
controls = {"a": Slider("a", range(1000)), "kind": Choice("kind", ["plain", "<b>$x^$</b>"])}
line = Explorer(draw, [repr], controls, "A line.")
line
"""
WATCH = """() => {
    window.seen = [];
    const look = () => {
        const layers = [...document.querySelectorAll(".tk-layer")];
        seen.push([
            document.querySelectorAll(".tk-picture").length,
            document.querySelector(".tk-explorer").offsetHeight,
            layers.every((layer) => layer.shadowRoot.querySelector("path")),
        ].join());
        requestAnimationFrame(look);
    };
    look();
}"""


def caption(**values):
    return tk.explore.regularization().at(**values).caption()


def test_a_drag_is_never_blank_and_ends_on_the_last_value(notebook):
    book = notebook(HEADLINE).start()
    book.page.evaluate(WATCH)
    for slider in range(3):
        book.drag(slider, TO_AND_FRO)
    expect(book.captions).to_have_text(caption(lam=100, degree=15, n=500))
    expect(book.pictures).to_have_attribute("data-position", "40,14,8")
    seen = book.page.evaluate("seen")
    assert len(seen) > 50 and len(set(seen)) == 1
    assert seen[0].startswith("1,") and seen[0].endswith(",true")


def test_keyboard_labels_and_a_narrow_window(notebook):
    book = notebook(HEADLINE, width=700).start()
    book.page.get_by_role("slider", name="degree").press("ArrowLeft")
    expect(book.captions).to_have_text(caption(degree=11))
    expect(book.page.locator(".widget-readout")).to_have_text(["1e-7", "11", "15"])
    expect(book.page.get_by_role("img", name="error against lambda")).to_be_visible()
    overflow = "(e) => [e.scrollWidth - e.clientWidth, e.scrollHeight - e.clientHeight]"
    for part in (".tk-explorer", ".tk-caption"):
        assert book.page.locator(part).evaluate(overflow) == [0, 0]


def test_nothing_piles_up(notebook):
    setup = "import gc, ipywidgets, matplotlib.figure, matplotlib.pyplot as plt"
    count = (
        "gc.collect() * 0, len(plt.get_fignums()), len(ipywidgets.widgets.widget._instances), "
        "sum(type(o) is matplotlib.figure.Figure for o in gc.get_objects())"
    )
    book = notebook(
        setup,
        HEADLINE.replace("tk.explore.regularization()", "display(tk.explore.regularization())"),
    ).start()
    before = book.ask(count)
    for _ in range(2):
        book.run_cell(1)
    expect(book.pictures).to_have_count(1)
    artists = "gc.collect() * 0 + sum(isinstance(o, plt.Artist) for o in gc.get_objects())"
    for key in ("ArrowRight", "ArrowLeft"):
        book.handles.first.press(key)
    first = int(book.ask(artists))
    for slider, key in [(0, "ArrowRight"), (1, "ArrowLeft"), (0, "ArrowLeft")]:
        book.handles.nth(slider).focus()
        for _ in range(10):
            book.page.keyboard.press(key)
    expect(book.captions).to_have_text(caption(degree=2))
    expect(book.pictures).to_have_count(1)
    assert book.ask(count) == before
    assert int(book.ask(artists)) <= first


def test_dragging_during_run_all_leaves_every_figure_whole(notebook):
    plot = "import matplotlib.pyplot as plt\ntime.sleep(0.2)\n"
    plot += "plt.semilogy([1, 1e3])\nplt.title(r'$\\lambda^2$');"
    book = notebook(LINE, *[plot] * 6)
    book.page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
    # Run All scrolls to the last cell, so work the slider from the keyboard.
    book.handles.first.focus()
    for _ in range(60):
        book.page.keyboard.press("ArrowRight", delay=15)
    expect(book.captions).to_have_text("plain 60")
    assert book.ask("threads") == "{'MainThread'}"
    outputs = book.outputs()
    assert [output["output_type"] for output in outputs[1:]] == ["display_data"] * 6
    images = {output["data"]["image/png"] for output in outputs[1:]}
    assert len(images) == 1
    assert matplotlib.image.imread(io.BytesIO(base64.b64decode(images.pop()))).std() > 0.05


def test_two_explorers_do_not_disturb_each_other(notebook):
    book = notebook(HEADLINE, HEADLINE, height=1800).start()
    expect(book.pictures).to_have_count(2)

    def look(i):
        picture = book.pictures.nth(i)
        markup = picture.locator("svg").evaluate_all("(all) => all.map((svg) => svg.outerHTML)")
        return markup, matplotlib.image.imread(io.BytesIO(picture.screenshot()))

    markup, pixels = look(0)
    book.drag(3, [0.3, 0.6, 1])
    expect(book.captions).to_have_text([caption(), caption(lam=100)])
    assert look(0)[0] == markup != look(1)[0]
    assert np.abs(look(0)[1] - pixels).max() < 0.1  # a repaint may smooth an edge differently


def test_a_frame_that_raises_says_so_and_text_stays_text(notebook):
    book = notebook(LINE).start()
    for _ in range(3):
        book.handles.first.press("ArrowRight")
    expect(book.captions).to_contain_text("could not be drawn. ZeroDivisionError")
    expect(book.page.locator(".tk-layer path")).to_have_count(0)
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        book.ask("line.frame([3, 0])")
    book.handles.first.press("ArrowRight")
    book.page.locator(".tk-controls button").nth(1).click()
    expect(book.captions).to_have_text("<b>$x^$</b> 4")


@pytest.mark.parametrize("how", ["shutdown()", "restartKernel()"])
def test_a_stopped_kernel_is_not_hidden_and_its_advice_works(notebook, how):
    book = notebook(LINE.removesuffix("line\n"), "line").start()
    book.page.evaluate(f"{book.PANEL}.sessionContext.{how}")
    expect(book.captions).to_contain_text("Kernel ▸ Restart Kernel and Run All Cells")
    book.drag(0, [0.5, 1])
    expect(book.page.locator(".tk-layer")).to_have_css("opacity", "0.25")
    expect(book.captions).to_contain_text("Kernel ▸ Restart Kernel and Run All Cells")
    expect(book.captions).to_have_css("opacity", "1")
    if how == "restartKernel()":  # Jupyter can lose a request that is sent while it reconnects
        assert book.ask("1") == "1"
    book.page.get_by_role("menuitem", name="Kernel", exact=True).click()
    book.page.locator(".lm-Menu").get_by_text("Restart Kernel and Run All Cells").click()
    if how == "restartKernel()":
        book.page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(book.captions).to_have_text("plain 0")


def test_a_late_frame_fades_with_its_caption(notebook):
    book = notebook(
        LINE.replace("    ax.plot", "    time.sleep(a == 999 and 2)\n    ax.plot")
    ).start()
    book.handles.first.press("End")
    for opacity in ("0.25", "1"):
        expect(book.captions).to_have_css("opacity", opacity)
        expect(book.page.locator(".tk-layer")).to_have_css("opacity", opacity)
    expect(book.captions).to_have_text("plain 999")


def test_a_typed_number_moves_the_slider_and_a_screen_reader_hears_it(notebook):
    book = notebook(HEADLINE, "tk.explore.split_luck()", height=1800).start()
    for name, typed, key, shown in [
        ("λ", "0.00178", "Enter", "0.00178"),
        ("λ", "0,03", "Tab", "0.0316"),
        ("λ", "1e99", "Enter", "100"),
        ("λ", "lots", "Enter", "100"),
        ("λ", "1", "Escape", "100"),
        ("degree", "3.2", "Enter", "3"),
        ("training rows", "1,000", "Enter", "500"),
        ("test fraction", "0.3", "Enter", "30%"),
        ("test fraction", "19", "Enter", "20%"),
    ]:
        readout = book.page.get_by_role("textbox", name=f"Type a value for {name}")
        readout.click()
        book.page.keyboard.type(typed)
        book.page.keyboard.press(key)
        expect(readout).to_have_text(shown)
        slider = book.page.get_by_role("slider", name=name)
        expect(slider).to_have_attribute("aria-valuetext", shown)
    expect(book.captions.first).to_have_text(caption(lam=100, degree=3, n=500))
    book.handles.first.press("ArrowDown")
    expect(book.handles.first).to_have_attribute("aria-valuetext", "56.2")


def test_all_is_seen_together_in_a_small_window_with_the_sidebar_open(notebook):
    names = ["regularization", "overfitting", "clinic"]  # the last two have the most controls
    book = notebook(*(HEADLINE.replace(names[0], n) for n in names), height=3000).start()
    expect(book.pictures).to_have_count(3)
    for width in (800, 900, 1000):
        book.page.set_viewport_size({"width": width, "height": 720})
        expect(book.page.locator(".jp-FileBrowser")).to_be_visible()
        for explorer in book.page.locator(".tk-explorer").all():
            explorer.scroll_into_view_if_needed()
            expect(explorer).to_be_in_viewport(ratio=0.99)
            assert explorer.locator(".tk-panel").first.bounding_box()["width"] > 200
            words = explorer.locator(".tk-caption")
            assert words.evaluate("(e) => e.scrollHeight - e.clientHeight") == 0
