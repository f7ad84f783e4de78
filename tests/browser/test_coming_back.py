import json
import shutil

import nbformat
from lab import Lab
from playwright.sync_api import expect

import teachkit as tk

CELLS = ["import teachkit as tk", "tk.explore.regularization()", "display(tk.explore.your_data())"]


def test_the_next_day_shows_each_picture_and_how_to_bring_it_to_life(
    notebook, lab, browser, tmp_path
):
    book = notebook(*CELLS, height=2600).start()
    name = book.page.evaluate(f"{book.PANEL}.context.path")
    for _ in range(2):
        book.page.evaluate(f"{book.PANEL}.context.save()")  # what the autosave calls
    book.handles.nth(1).press("ArrowLeft")  # saving leaves the open notebook live
    expect(book.captions.first).to_have_text(tk.explore.regularization().at(degree=11).caption())
    saved = nbformat.read(lab.folder / name, 4)
    nbformat.validate(saved)
    assert [cell.source for cell in saved.cells] == CELLS and "widget" not in json.dumps(saved)

    restarted = Lab(tmp_path)  # a server and a page that know nothing of the day before
    try:
        shutil.copy(lab.folder / name, restarted.folder)
        book = restarted.open(browser, name=name, height=2600)
        advice = book.page.get_by_text("To bring it to life, choose Run ▸ Run All Cells.")
        expect(book.page.locator(".jp-OutputArea img")).to_have_count(2)
        expect(advice).to_have_count(2)
        assert "Error displaying widget" not in book.page.content()
        book.start()
        expect(book.pictures).to_have_count(2)
        expect(advice).to_have_count(0)
    finally:
        restarted.stop()
