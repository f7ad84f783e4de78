import pytest
from lab import CHROMIUM, QUIET, Lab
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not installed; put it on the PATH or name it in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture(scope="package")
def lab(browser, tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("lab"))
    yield lab
    lab.stop()


@pytest.fixture
def notebook(lab, browser):
    opened = []

    def open_notebook(*cells, **options):
        opened.append(lab.open(browser, *cells, **options))
        return opened[-1]

    yield open_notebook
    for each in opened:
        each.close()
