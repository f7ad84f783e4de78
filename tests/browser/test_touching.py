"""Touching the picture, by mouse, finger and keyboard."""

import json

import numpy as np
from playwright.sync_api import expect

import teachkit as tk

OWN = """
import numpy as np
from teachkit.explore import Drag, Explorer, Slider
def left(ax):
    ax.set(xlim=(0, 10), ylim=(0, 10))
def right(ax):
    ax.set(xscale="log", xlim=(1, 10_000), ylim=(0, 10))
def draw(left, right, a, row, up):
    return f"{a} {row} {up}"
controls = {
    "a": Slider("a", [0, 1, 10, 100, 1000], play=True),
    "row": Slider("row", range(1, 10)),
    "up": Slider("up", range(10)),
}
drags = ["a", Drag("row", "up", panel="left", at=lambda row, up: (row, up))]
Explorer(draw, [left, right], controls, "Two panels.", drag=drags)
"""


def test_a_control_follows_the_pointer_and_can_be_played(notebook):
    book = notebook(OWN).start()
    for pointer in ("mouse", "finger"):
        book.stroke(pointer, 1, (0.52, 0.5))
        expect(book.captions).to_contain_text("100 ")
        book.stroke(pointer, 1, (0.9, 0.5), (0.6, 0.5), (0.27, 0.5))
        book.stroke(pointer, 0, (0.31, 0.2), (0.4, 0.5), (0.6, 0.79))  # row 3 stays grabbed
        expect(book.captions).to_have_text("10 3 8")
        book.page.keyboard.press("ArrowDown")
        expect(book.page.locator(".widget-readout")).to_have_text(["10", "3", "7"])

    play = book.page.get_by_role("button", name="Play a")
    box = play.bounding_box()
    book.touch([(box["x"] + 10, box["y"] + 10)])
    for a in (100, 1000):
        expect(book.captions).to_have_text(f"{a} 3 7")
    play.press("Space")  # from the end, it starts again
    expect(book.captions).to_have_text("1 3 7")
    book.page.get_by_role("button", name="Pause a").click()
    paused = book.handles.first.get_attribute("aria-valuetext")
    book.page.wait_for_timeout(1000)
    expect(book.handles.first).to_have_attribute("aria-valuetext", paused)
    assert paused != "1000"


def test_points_are_added_moved_and_removed(notebook):
    book = notebook("import teachkit as tk\ntk.explore.sandbox()").start()
    sandbox, tools = tk.explore.sandbox(), book.page.locator(".tk-tools")

    def press(name):
        tools.get_by_role("button", name=name).click()

    def shows(*wanted):
        """The points have these kinds and places in the axes, and the caption is theirs."""
        expect(book.page.locator(".tk-point")).to_have_count(len(wanted))
        expect(book.pictures).to_have_attribute("data-state", "current")
        lam, degree, *rest = json.loads(f"[{book.pictures.get_attribute('data-position')}]")
        points = np.reshape(rest, (-1, 3))
        np.testing.assert_allclose((points + [0, 0.03, 2.5]) / [1, 1.06, 5], wanted, atol=0.01)
        expect(book.captions).to_have_text(sandbox.frame([lam, degree, points])["caption"])

    for pointer in ("mouse", "finger"):
        press("Clear")
        expect(book.captions).to_contain_text("nothing to fit")
        for kind, place in [
            ("training", (0.2, 0.2)),
            ("training", (0.8, 0.7)),
            ("validation", (0.5, 0.9)),
        ]:
            press(kind)
            book.stroke(pointer, 0, place)
        book.stroke(pointer, 0, (0.2, 0.2), (0.25, 0.5), (0.1, 1.1))
        shows([0, 0.1, 1], [0, 0.8, 0.7], [1, 0.5, 0.9])
        press("Remove")
        shows([0, 0.8, 0.7], [1, 0.5, 0.9])

    tools.get_by_role("button", name="Add").press("Enter")
    for key in ("ArrowDown", "Shift+ArrowRight", "Shift+Tab", "Delete"):
        book.page.keyboard.press(key)
    book.page.get_by_role("slider", name="degree").press("Home")
    shows([0, 0.8, 0.7], [1, 0.6, 0.48])
    expect(
        book.page.get_by_role("button", name="validation point at x 0.606, y -0.1")
    ).to_be_visible()
    press("Reset")
    expect(book.captions).to_have_text(sandbox.at(degree=1).caption())
