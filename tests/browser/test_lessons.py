import json
import urllib.error
import urllib.request

import nbformat
import pytest
from nbconvert import HTMLExporter
from playwright.sync_api import expect

import teachkit as tk
from teachkit import course

LESSON = "04-regularization.ipynb"


def test_the_server_opens_the_first_page_and_wants_its_token(lab, browser):
    landed = browser.new_context().request.get(lab.url(""))
    assert landed.ok and "/lab/tree/00-start-here.ipynb" in landed.url
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(f"http://127.0.0.1:{lab.port}/api/contents")
    [about] = lab.folder.parent.glob("runtime/jpserver-*.json")
    assert json.loads(about.read_text())["hostname"] == "localhost"


def test_lesson_4_from_still_pictures_to_its_test_score(notebook):
    book = notebook(name=LESSON)
    show_headline = f"{book.PANEL}.content.scrollToItem({headline_cell()})"
    book.page.evaluate(show_headline)
    still = book.page.locator(".jp-CodeCell", has_text="tk.explore.regularization()").locator("img")
    expect(still).to_be_visible()
    assert still.evaluate("(image) => image.naturalWidth") == 960
    assert "model not found" not in book.page.content()

    book.run_all()
    outputs = book.outputs()
    assert {output["output_type"] for output in outputs} <= {
        "stream",
        "display_data",
        "execute_result",
    }
    assert "Test MSE" in json.dumps(outputs)
    book.page.evaluate(show_headline)
    for show in book.page.locator(".tk-explorer").first.get_by_role("button", name="Show").all():
        show.click()
    for slider in range(3):
        book.drag(slider, [0.5, 1])
    expected = tk.explore.regularization().at(lam=100, degree=15, n=500).caption()
    expect(book.captions.first).to_have_text(expected)


def headline_cell():
    cells = nbformat.read(course.source() / LESSON, 4).cells
    return [cell.source.startswith("tk.explore.regularization()") for cell in cells].index(True)


def test_an_html_export_shows_the_still_pictures(browser):
    html, _ = HTMLExporter().from_filename(str(course.source() / LESSON))
    page = browser.new_page(java_script_enabled=False)
    page.route("**/*", lambda route: route.abort())
    page.set_content(html)
    cells = page.locator(".jp-CodeCell", has_text="tk.explore.")
    assert cells.count() >= 3
    expect(cells.locator("img")).to_have_count(cells.count())
    assert "model not found" not in html
