"""On the website: from a press of Check to its verdict, with a copy of Pyodide on loopback."""

import statistics
import tempfile
from pathlib import Path
from typing import Any

from lab import CHROMIUM, QUIET
from playwright.sync_api import sync_playwright

from benchmarks.timing import header, held, ms, row
from teachkit.classroom.site.contents import read_notebook
from teachkit.classroom.site.practice.plan import plan_cells
from tests.site import practicing

STOPWATCH = """(button) => new Promise((resolve) => {
    const verdict = button.closest(".tk-exercise").querySelector(".tk-verdict");
    const began = performance.now();
    const stop = () => resolve([(performance.now() - began) / 1000, verdict.dataset.status]);
    new MutationObserver(() => verdict.dataset.status === "notice" || requestAnimationFrame(stop))
        .observe(verdict, { attributes: true });
    button.click();
})"""


def checks(browser: Any, url: str, path: Path) -> dict[str, float]:
    """The seconds that each published solution takes, in order, in a new browser profile."""
    context, times = browser.new_context(), {}
    tab = practicing.Tab(context, f"{url}/site/exercises/{path.stem}.html")
    right = practicing.solutions(path)
    for index, cell in plan_cells(read_notebook(path)).items():
        if cell.exercise:
            tab.write(cell.name, right[index])
            times[cell.name], status = tab.part(cell.name, "check").evaluate(STOPWATCH)
            assert status == "correct", cell.name
    context.close()
    return times


def main() -> None:
    paths = practicing.runnable()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        practicing.build(Path(folder, "site"), paths, practicing.pyodide())
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        with practicing.serving(folder) as url:
            sets = [list(checks(browser, url, path).items()) for path in paths]
    first = dict(each[0] for each in sets)
    later = dict(pair for each in sets for pair in each[1:])
    header("Exercises on the website", "Check", "Count", "Median", "Slowest", "Target")
    for label, times, target in [("A page's first", first, 6), ("Later ones", later, 0.5)]:
        name = max(times, key=times.__getitem__)
        median, slowest = statistics.median(times.values()), times[name]
        figures = held(ms(median), median <= target), held(ms(slowest), slowest <= target)
        row(label, len(times), figures[0], f"{figures[1]}, {name}", f"{target} s")
