import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import teachkit as tk
from teachkit.tables import apartments

CELL = "import teachkit as tk\nbench = tk.explore.your_data()\nbench"
WATCH = """
import threading, time
from teachkit.explore.engine.panel import Panel

threads, build = set(), Panel.__init__
def watched(*arguments):
    threads.add(threading.current_thread().name)
    build(*arguments)
Panel.__init__ = watched
time.sleep(3)
"""
MARKUP = "<b>$x^$</b>"


@pytest.fixture(scope="module")
def book(lab, browser):
    """One notebook for all the tests, since starting a page and a kernel is most of the work."""
    book = lab.open(browser, CELL, WATCH, height=2200)
    yield book
    book.close()


@pytest.fixture
def form(book):
    """A new workbench."""
    book.run_cell(0)
    form = book.page.locator(".tk-workbench")
    expect(form).to_contain_text("made-up apartments")
    expect(book.pictures).to_have_attribute("data-state", "current")
    return form


def upload(book, path):
    with book.page.expect_file_chooser() as chooser:
        book.page.get_by_role("button", name="Upload a table").click()
    chooser.value.set_files(path)


def test_from_an_upload_to_one_score(book, form, tmp_path):
    table = apartments(seed=1).rename(columns={"rent": MARKUP})
    path = tmp_path / "flats.csv"
    table.to_csv(path, sep=";", decimal=",", index=False, encoding="utf-16")
    book.page.evaluate(f"({book.PANEL}).content.activeCellIndex = 1")
    book.page.evaluate("() => { jupyterapp.commands.execute('notebook:run-cell') }")
    upload(book, path)  # while that cell runs

    study = tk.study(path, MARKUP)
    expect(form).to_contain_text(f"Table: uploads/flats.csv\n{study.summary}")
    expect(form).to_contain_text(study.trees)
    expect(form).to_contain_text(repr(study.diagnosis))
    expect(form).to_contain_text("Audit: no sign of a bug")
    expect(form.locator("b, mjx-container, .MathJax")).to_have_count(0)
    book.drag(0, [0.5, 0.2, 0.9, 1])
    expect(book.captions).to_contain_text("Underfitting")
    assert book.ask("bench.study.parts.test.looks") == "0"

    button = form.get_by_role("button", name="Score the best")
    button.click()
    expect(form).to_contain_text(repr(study.test_score()))
    expect(form).to_contain_text("tk.read_table('uploads/flats.csv')")

    form.get_by_label("model").select_option("lasso")
    expect(form).to_contain_text("with a lasso penalty")
    expect(form).not_to_contain_text("Test MSE")
    button.click()
    expect(form).to_contain_text("2 different models")

    form.get_by_label("target").select_option("heating")
    expect(form).to_contain_text("Task: classification")
    expect(book.pictures).to_have_count(1)
    assert book.ask("threads") == "{'MainThread'}"
    assert [output["output_type"] for output in book.outputs()] == ["execute_result"]


def test_a_faulty_file_is_mended_in_the_form_and_widgets_do_not_pile_up(book, form, tmp_path):
    table = apartments().astype({"area": object})
    table.loc[7, "area"] = "large"
    table.to_csv(path := tmp_path / "faulty.csv", index=False)
    alive = "len(__import__('ipywidgets').widgets.widget._instances)"
    at_first = book.ask(alive)

    upload(book, path)
    expect(form).to_contain_text("row 9 has 'large'")
    book.ask("0")  # by now, whatever the upload set off has run
    assert "row 9 has 'large'" in form.inner_text()

    table.loc[7, "area"], table.loc[8, "area"] = 50, "large"
    table.to_csv(path, index=False)
    form.get_by_label("or its path").fill(str(path))
    book.page.keyboard.press("Enter")
    expect(form).to_contain_text("row 10 has 'large'")
    table.loc[8, "area"], table.loc[9, "area"] = 50, "large"
    table.to_csv(path, index=False)
    book.page.keyboard.press("Enter")  # the same path is read again
    expect(form).to_contain_text("row 11 has 'large'")
    expect(book.pictures).to_have_count(0)
    expect(form.get_by_role("button", name="Score the best")).to_be_disabled()

    form.get_by_text("Reading the file").click()
    form.get_by_label("missing").fill("large")
    book.page.keyboard.press("Enter")
    expect(book.pictures).to_have_attribute("data-state", "current")
    assert "missing=['large']" in book.ask("bench.study.code")
    assert book.ask(alive) == at_first

    book.run_cell(0)
    expect(form).to_contain_text("made-up apartments")
    assert book.ask(alive) == at_first


def test_the_printed_program_reads_the_upload_and_no_file_is_overwritten(book, form, lab, tmp_path):
    (lab.folder / "uploads").mkdir(exist_ok=True)
    older = [lab.folder / "rents.csv", lab.folder / "uploads" / "rents.csv"]
    for path in older:
        apartments(seed=2).to_csv(path, index=False)
    before = older[0].read_bytes()
    apartments(seed=3).to_csv(path := tmp_path / "rents.csv", index=False)
    upload(book, path)
    expect(form).to_contain_text("Table: uploads/rents-2.csv")
    form.get_by_role("button", name="Score the best").click()
    score, program = form.get_by_text("This code gives").inner_text().split("the same score:\n")
    *lines, last = program.strip().splitlines()
    book.ask(f"exec({chr(10).join(lines)!r}, globals())")
    assert book.ask(last) == repr(tk.study(path, "rent").test_score())
    assert book.ask(last) in score
    assert [each.read_bytes() for each in older] == [before] * 2


def test_what_cannot_be_studied_is_named_and_the_form_goes_on(book, form, tmp_path):
    form.get_by_role("button", name="Score the best").click()
    expect(form).to_contain_text("Test MSE")
    with (path := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(108_000_000)
    upload(book, path)
    expect(form).to_contain_text("'huge.csv' is too large to upload: 108 MB")
    expect(form).not_to_contain_text("Test MSE")

    remarks = apartments().assign(remarks=["late"] * 3 + [None] * 207)
    for name, content, words in [
        ("chart.png", b"\x89PNG\r\n\x1a\n\0", "'chart.png' is not a CSV"),
        ("work.ipynb", b'{"cells": []}', "'work.ipynb' is not a CSV"),
        ("remarks.csv", remarks.to_csv(index=False).encode(), "'remarks' has a value in 3 of 210"),
        ("spaces.txt", apartments().to_csv(sep=" ", na_rep="NA").encode(), "'rent' from 14 col"),
        # Jupyter itself takes no message of over 10 MB.
        ("large.csv", apartments().assign(heating="x" * 60_000).to_csv().encode(), "from 13 col"),
    ]:
        (path := tmp_path / name).write_bytes(content)
        upload(book, path)
        expect(form).to_contain_text(words)


def test_the_form_offers_what_its_advice_asks_for(book, form, tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(300, 2)), columns=["a", "b"])
    table["y"] = np.exp(table["a"] * table["b"] / 2 + rng.normal(0, 0.1, 300))
    table.to_csv(path := tmp_path / "curved.csv", index=False)
    upload(book, path)
    expect(form).to_contain_text("log=True")
    form.get_by_text("Fitting", exact=True).click()
    form.get_by_label("log", exact=True).select_option("True")
    expect(form).to_contain_text("pass model='trees'")
    form.get_by_label("degree").select_option("2")
    expect(form).to_contain_text("trees do not do clearly better")
    for name, text, words in [
        ("lam", "none", "lam needs two numbers"),
        ("lam", "1e-9; 1e9", "of 73 values tried"),
        ("goal", "0.001", "target 0.001"),
    ]:
        form.get_by_label(name, exact=True).fill(text)
        book.page.keyboard.press("Enter")
        expect(form).to_contain_text(words)
    form.get_by_label("metric").select_option("r2")
    expect(book.captions).to_contain_text("R²")
    form.get_by_label("model").select_option("trees")
    expect(form).to_contain_text("Best max_depth")
    form.get_by_role("button", name="Score the best").click()
    expect(form).to_contain_text("Test R²")
