"""From a key or a drag to the changed picture, in real JupyterLab with its default settings.

To time only some explorers: TEACHKIT_EXPLORERS="sandbox leak" python run.py bench sliders
"""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, Self

import psutil
from lab import CHROMIUM, QUIET, Lab
from playwright.sync_api import sync_playwright

import teachkit as tk
from benchmarks.delay import delayed
from benchmarks.timing import header, held, ms, ratio, row
from teachkit.notices import suggest

ROUND_TRIP = 0.1
STOPWATCH = Path(__file__).with_name("stopwatch.js").read_text()
IMPORTS = "import os, teachkit as tk\nfrom benchmarks import peers"


class View:
    """One live picture, alone in a notebook whose imports have been run."""

    def __init__(self, book: Any) -> None:
        self.book, self.page = book, book.page
        self.handles = self.page.locator(".jp-OutputArea .noUi-handle")
        book.run_cell(0)
        self.kernel = psutil.Process(int(book.ask("os.getpid()")))

    def show(self, name: str) -> Self:
        """Run the second cell for this explorer, and time its first picture."""
        self.book.ask(f"globals().update(show=tk.explore.{name})")
        self.keys: dict[int, str] = {}
        self.settle()
        self.page.evaluate(STOPWATCH)
        began = self.page.evaluate("performance.now()")
        self.book.run_cell(1)
        self.page.wait_for_function("watch.changes.length")
        self.first_picture = (self.page.evaluate("watch.changes[0]") - began) / 1000
        return self

    def slowest_cell(self) -> float:
        """The longest of five cells run in a row."""
        times = []
        for _ in range(5):
            began = time.perf_counter()
            self.book.ask("0")
            times.append(time.perf_counter() - began)
        return max(times)

    def settle(self) -> None:
        """Wait for the kernel to go idle. An explorer that never does fails the benchmark."""
        for _ in range(200):
            if self.kernel.cpu_percent(interval=0.15) < 5:
                return
        raise TimeoutError("the kernel did not go idle")

    def rest(self) -> None:
        """Let the nearest frames be drawn. A slow `prepare` cannot be dropped, so wait it out."""
        if self.book.ask("bool(getattr(_, 'prepare', None))") == "True":
            self.settle()
        else:
            time.sleep(0.3)

    def press(self, slider: int) -> None:
        """One step, turning back at each end."""
        handle = self.handles.nth(slider)
        now, most = (float(handle.get_attribute(f"aria-value{end}")) for end in ("now", "max"))
        if slider not in self.keys or now in (0, most):
            self.keys[slider] = "ArrowRight" if now < most / 2 else "ArrowLeft"
        handle.focus()
        self.page.keyboard.press(self.keys[slider])

    def steps(self, repeats: int) -> list[float]:
        """For each slider, the median time from a key to its picture."""
        medians = []
        for slider in range(self.handles.count()):
            self.rest()
            times = []
            for _ in range(repeats):
                self.press(slider)
                times.append(self.page.evaluate("watch.step()"))
            medians.append(median(time for time in times if time is not None) / 1000)
        return medians

    def surprise(self, repeats: int) -> float:
        """The slowest control's median time to a position not drawn ahead. 0 if it is alone."""
        count = self.page.locator(".tk-controls > *").count()
        times: list[list[float]] = [[] for _ in range(count)]
        for _ in range(repeats if count > 1 else 0):
            for control in range(count):
                self.rest()
                times[control].append(self.page.evaluate(f"watch.surprise({control})") / 1000)
        return max(median(each or [0]) for each in times)

    def point_step(self) -> float:
        """The median time from a key that moves a point to its picture."""
        times = []
        for _ in range(15):
            self.page.locator(".tk-point").nth(2).press("ArrowDown")
            times.append(self.page.evaluate("watch.step()"))
        return median(times) / 1000

    def drag_point(self) -> tuple[float, float]:
        """Pictures a second while a point is dragged at 60 moves a second, and the last's lag."""
        self.page.locator(".tk-point").nth(4).hover()
        self.page.mouse.down()
        rate, lag = self.page.evaluate("watch.dragPoint()")
        self.page.mouse.up()
        return rate, lag / 1000


@contextmanager
def viewing(lab: Lab, browser: Any, cell: str, port: int | None = None) -> Iterator[View]:
    book = lab.open(browser, IMPORTS, cell, height=900, port=port)
    try:
        yield View(book)
    finally:
        book.close()


def headline(view: Callable[..., Any], remote_port: int) -> None:
    columns = "Step: λ, degree, rows", "Pictures a second in a drag", "Last value after"
    header("The headline explorer", "Server", "Tool", *columns, "Against teachkit")
    tools = {
        "teachkit": "show()",
        "bqplot": "peers.headline_with_bqplot()",
        "`interact`": "peers.with_interact(show())",
    }
    for server, port in (("local", None), ("remote", remote_port)):
        for tool, cell in tools.items():
            with view(cell, port) as each:
                each.show("regularization").settle()
                rate, lag = each.page.evaluate("watch.drag(41, 4)")
                if is_ours := tool == "teachkit":
                    surprise = each.surprise(repeats=5)
                steps = each.steps(repeats=5 if "interact" in tool else 15)
            if is_ours:
                ours = steps
            target = {"bqplot": 5 if port else 1, "`interact`": 8}.get(tool, 0)
            versus = ", ".join(ratio(a, b, target) for a, b in zip(steps, ours, strict=True))
            in_time = surprise <= 0.05 + ROUND_TRIP * bool(port)
            row(
                server,
                tool,
                ", ".join(map(ms, steps)),
                held(f"{rate:.0f}", rate >= 45 or not is_ours),
                held(ms(lag / 1000), lag <= 50 or not is_ours),
                f"not drawn ahead: {held(ms(surprise), in_time)}" if is_ours else versus,
            )


def sandbox(view: Callable[..., Any], remote_port: int) -> None:
    columns = "A point's step", "Pictures a second in a drag", "Last place after"
    header("The sandbox, whose points cannot be drawn ahead", "Server", *columns)
    for server, port in (("local", None), ("remote", remote_port)):
        with view("show()", port) as each:
            each.show("sandbox").settle()
            step, (rate, lag) = each.point_step(), each.drag_point()
        allowed = 0.05 + ROUND_TRIP * bool(port)
        row(server, held(ms(step), step <= allowed), f"{rate:.0f}", held(ms(lag), lag <= allowed))


def every_explorer(view: Callable[..., Any], names: list[str]) -> None:
    columns = "Slowest slider's step", "Least gain on `interact`", "Not drawn ahead"
    header("Every explorer", "Explorer", *columns, "First picture", "A cell's delay")
    with view("peers.with_interact(show())") as each:
        interact = {name: each.show(name).steps(repeats=3) for name in names}
    for name, theirs in interact.items():
        trains = name in ("dropout", "network_size")
        with view("show()") as each:  # in a new kernel, where nothing is cached
            busy = each.show(name).slowest_cell()
            each.settle()
            delay = max(0, busy - each.slowest_cell())
            surprise = each.surprise(repeats=3)
            ours, first = each.steps(repeats=7), each.first_picture
        row(
            f"`{name}`",
            ms(max(ours)),
            ratio(min(a / b for a, b in zip(theirs, ours, strict=True)), 1, 8),
            held(ms(surprise), surprise <= (0.5 if trains else 0.05)) if surprise else "",
            held(ms(first), first <= 1),
            held(ms(delay), delay <= 0.1),
        )


def main() -> None:
    known = [name for name in dir(tk.explore) if name.islower()]
    names = os.environ.get("TEACHKIT_EXPLORERS", "").replace(",", " ").split() or known
    for name in set(names) - set(known):
        raise SystemExit(f"There is no explorer {name!r}. {suggest(name, known)}")
    os.environ["PYTHONPATH"] = str(Path(__file__).parents[1])  # the notebooks import `peers`
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        lab = Lab(Path(folder))
        try:
            view = partial(viewing, lab, browser)
            with delayed(lab.port, ROUND_TRIP) as port:
                if "regularization" in names:
                    headline(view, port)
                if "sandbox" in names:
                    sandbox(view, port)
            every_explorer(view, names)
        finally:
            lab.stop()
