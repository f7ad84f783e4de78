import pytest
from lab import CHROMIUM, QUIET
from playwright.sync_api import expect, sync_playwright

from tests.site.cache import CACHE

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not installed; put it on the PATH or name it in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*QUIET, "--disable-gpu"])


@pytest.fixture(scope="module")
def own_cache(tmp_path_factory):
    """Builds keep their runs here, and not with the user's."""
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("cache")
        (CACHE / "npm").mkdir(parents=True, exist_ok=True)
        (folder / "npm").symlink_to(CACHE / "npm")
        patch.setattr("pooch.os_cache", lambda _: folder)
        yield folder


@pytest.fixture
def visit(browser):
    """Opens an address in a new window. A script's error on the page fails the test."""
    contexts, errors = [], []

    def open_page(url, before=lambda page: None, width=1280, height=720, **options):
        size = {"width": width, "height": height}
        contexts.append(browser.new_context(viewport=size, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        before(page)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
