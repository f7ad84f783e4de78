"""The website: building it, and using it from a cold link over an ordinary line."""

import gzip
import os
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urlsplit

from host import UNDER, address, hosted
from lab import CHROMIUM, QUIET, Lab, Notebook
from playwright.sync_api import sync_playwright

from benchmarks.delay import delayed
from benchmarks.timing import header, held, ms, ratio, row
from teachkit import course

ROUND_TRIP, BITS = 0.1, 10e6
LESSON = "04-regularization"
# Moves each control on by so many stops, going round at its end. Gives the seconds until the
# first display frame that holds the picture.
MOVE = """(explorer, moves) => new Promise((resolve, reject) => {
    const began = performance.now(), picture = explorer.querySelector(".tk-picture");
    explorer.querySelectorAll(".tk-controls > *").forEach((control, c) => {
        const slider = control.querySelector("[type=range]"), by = moves[c] ?? 0;
        const buttons = [...control.querySelectorAll("[aria-pressed]")];
        const pressed = buttons.findIndex((button) => button.ariaPressed === "true");
        if (!slider) return buttons.at((pressed + by) % buttons.length).click();
        slider.value = (slider.valueAsNumber + by + +slider.max + 1) % (+slider.max + 1);
        slider.dispatchEvent(new Event("input"));
    });
    const look = () => picture.dataset.state === "current"
        ? resolve((performance.now() - began) / 1000) : requestAnimationFrame(look);
    requestAnimationFrame(look);
    setTimeout(() => reject("no picture came"), 10000);
})"""
# Moves the longest slider at every display frame for two seconds, and counts the new pictures.
DRAG = """(explorer) => new Promise((resolve) => {
    const slider = [...explorer.querySelectorAll("[type=range]")].sort((a, b) => b.max - a.max)[0];
    const picture = explorer.querySelector(".tk-picture"), began = performance.now();
    let direction = 1, last, pictures = 0;
    const move = () => {
        if (performance.now() > began + 2000) return resolve(pictures / 2);
        const next = slider.valueAsNumber + direction;
        if (next < 0 || next > slider.max) direction *= -1;
        slider.valueAsNumber += direction;
        slider.dispatchEvent(new Event("input"));
        pictures += picture.dataset.position !== last;
        last = picture.dataset.position;
        requestAnimationFrame(move);
    };
    move();
})"""


def building(folder: Path) -> Path:
    lessons, out = shutil.copytree(course.source(), folder / "lessons"), folder / "site"
    environment = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}

    def build() -> float:
        began = time.perf_counter()
        command = [sys.executable, "-m", "teachkit", "site", str(out), "--lessons", str(lessons)]
        subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - began

    full, lesson = build(), lessons / f"{LESSON}.ipynb"
    lesson.write_bytes(lesson.read_bytes().replace(b"This suggests a cure.", b"Here is a cure."))
    again = build()
    sizes = [path.stat().st_size for path in out.rglob("*") if path.is_file()]
    header("Building the site", "In full", "After editing prose", "Size without Pyodide")
    size = held(f"{sum(sizes) / 1e6:.0f} MB in {len(sizes):,} files", sum(sizes) <= 60e6)
    row(held(f"{full:.0f} s", full <= 300), held(f"{again:.0f} s", again <= 20), size)
    return out


def cold_site(browser: Any, port: int, out: Path) -> tuple[float, int]:
    """The seconds until a slider has changed the picture, and the bytes of text compressed."""
    page, asked = browser.new_page(), []
    page.on("request", lambda request: asked.append(urlsplit(request.url).path))
    began = time.perf_counter()
    page.goto(address(port, f"{LESSON}.html"), wait_until="commit")
    page.wait_for_function("document.querySelector('#tk-regularization .tk-picture')")
    page.eval_on_selector("#tk-regularization", f"(e) => (e.scrollIntoView(), ({MOVE})(e, [1]))")
    seconds = time.perf_counter() - began
    page.wait_for_load_state("networkidle")
    page.close()
    text = [
        out / name.removeprefix(UNDER) for name in asked if name.endswith(("html", "css", "js"))
    ]
    return seconds, sum(len(gzip.compress(path.read_bytes())) for path in text)


def cold_lab(browser: Any, lab: Lab, port: int) -> float:
    """The same with a server that is already running, and Run All pressed at once."""
    page = browser.new_page(viewport={"width": 1280, "height": 4000})  # with nothing cached
    began = time.perf_counter()
    page.goto(lab.url(f"lab/workspaces/{uuid.uuid4().hex}/tree/{LESSON}.ipynb", port))
    book = Notebook(page).start()
    before = book.pictures.first.get_attribute("data-position")
    book.handles.first.press("ArrowRight")
    book.page.wait_for_function(
        f"document.querySelector('.tk-picture').dataset.position != '{before}'"
    )
    seconds = time.perf_counter() - began
    book.close()
    page.close()
    return seconds


def moving(browser: Any, port: int, out: Path) -> None:
    header("Explorers on the site", "Explorer", "A step", "Pictures a second", "Not yet fetched")
    for path in sorted(out.glob("[0-9]*.html"))[1:]:
        page = browser.new_page()
        page.goto(address(port, path.name), wait_until="networkidle")
        for explorer in page.locator(".tk-explorer").all():
            row(f"`{explorer.get_attribute('data-name')}`", *_moving(page, explorer))
        page.close()


def _moving(page: Any, explorer: Any) -> list[str]:
    explorer.scroll_into_view_if_needed()
    page.wait_for_timeout(2000)
    step = median(explorer.evaluate(MOVE, [(-1) ** i]) for i in range(15))
    rate, jumps = explorer.evaluate(DRAG), []
    for _ in range(5):  # every control at once, which lands beyond what is fetched ahead
        page.wait_for_timeout(500)
        jumps.append(explorer.evaluate(MOVE, [1] * 9))
    jump = median(jumps)
    return [
        held(ms(step), step <= 1 / 59),
        held(f"{rate:.0f}", rate >= 55),
        held(ms(jump), jump <= ROUND_TRIP + 0.05),
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        out = building(Path(folder))
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        with hosted(out) as near, delayed(near, ROUND_TRIP, BITS) as port:
            times, sizes = zip(*(cold_site(browser, port, out) for _ in range(5)), strict=True)
            lab = Lab(Path(folder))
            try:
                with delayed(lab.port, ROUND_TRIP, BITS) as lab_port:
                    theirs = median(cold_lab(browser, lab, lab_port) for _ in range(3))
            finally:
                lab.stop()
            columns = "The site", "JupyterLab", "Sooner", "HTML, script and style, compressed"
            header("From a cold link to lesson 4's first working slider", *columns)
            ours, size = median(times), held(f"{max(sizes) / 1000:.0f} kB", max(sizes) <= 177_000)
            row(
                held(f"{ours:.2f} s", ours <= 0.6), f"{theirs:.1f} s", ratio(theirs, ours, 10), size
            )
            moving(browser, port, out)
