"""What the doctests, the tests and the notebooks share."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

# Tests run side by side on small matrices, where one thread each is quickest.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

pytest_plugins = ["rerunning"]

MISSING = "{} is not in the folder that TEACHKIT_DATA names"
NEED_BANKRUPTCY = {
    "07-case-study-bankruptcy.ipynb",
    "polish.py",
    "bankruptcy_sweep.py",
    "threshold.py",
}


@pytest.fixture(autouse=True)
def no_windows() -> Iterator[None]:
    """Draw off screen, and leave no figure open and no assignment loaded."""
    import matplotlib

    matplotlib.use("agg")
    yield
    if assignment := sys.modules.get("teachkit.exercises.assignment"):
        assignment.session_assignments.clear()
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture(scope="session")
def data_file() -> Any:
    """Find a public data file in the folder that TEACHKIT_DATA names, or skip."""

    def find(name: str) -> Path:
        path = Path(os.environ.get("TEACHKIT_DATA", "")) / name
        if not path.is_file():
            pytest.skip(MISSING.format(name))
        return path

    return find


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Tests never download, so lesson 7 and its examples run only if its file is at hand."""
    if not (Path(os.environ.get("TEACHKIT_DATA", "")) / "5year.arff").is_file():
        for item in items:
            in_lesson = item.path.name in NEED_BANKRUPTCY and item.path.parent.name != "solutions"
            if in_lesson or re.search(r"\bc2\b", item.nodeid):  # the challenge on the same data
                item.add_marker(pytest.mark.skip(reason=MISSING.format("5year.arff")))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Iterator[None]:
    """A progress bar shows only on a slow machine, so it must not be among the compared outputs."""
    with pytest.MonkeyPatch.context() as patch:
        if item.path.suffix == ".ipynb":  # its kernel starts now
            patch.setenv("TQDM_DISABLE", "1")
            patch.delenv("MPLBACKEND", raising=False)
        return (yield)


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--no-skips", action="store_true", help="fail if any test is skipped")


def pytest_sessionfinish(session: pytest.Session) -> None:
    reporter: Any = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
