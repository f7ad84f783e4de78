"""Exercise pages in Chromium, with real Pyodide. Starting it takes seconds, so few tests do."""

import base64
import hashlib
import json
import shutil

import nbformat
import pytest
from playwright.sync_api import expect
from submissions import read_csv

from teachkit import cli
from teachkit.classroom.site import practice
from teachkit.classroom.site.contents import read_notebook
from teachkit.classroom.site.executor import create_client
from teachkit.classroom.site.practice import runtime
from teachkit.classroom.site.practice.bundle import build_bundle
from teachkit.classroom.site.practice.plan import plan_cells
from tests.site import practicing
from tests.site.axe import violations
from tests.site.practicing import Tab, blank, solutions

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
PAGE = "exercises/04-regularization.html"
LOWER = 'lambda_move = "lower"'
OBJECTIVE = """\
def miss(X, y, theta, intercept):
    return np.mean((X @ theta + intercept - y) ** 2)
def ridge_objective(X, y, theta, intercept, lam):
    return miss(X, y, theta, intercept) + lam * half(2 * theta @ theta)"""
HALF = "\ndef half(value):\n    return value / {}"


@pytest.fixture(scope="module")
def host(browser, own_cache, tmp_path_factory):
    """Two sites: /local/ has a copy of Pyodide, and /cdn/ has none."""
    root = tmp_path_factory.mktemp("host")
    practicing.build(root / "cdn", [blank("04"), blank("13")], None)
    shutil.copytree(root / "cdn", root / "local")
    practicing.write(root / "local", practice.list_files(practicing.pyodide()))
    with practicing.serving(root) as url:
        yield url


@pytest.fixture
def visit(browser, host):
    """Open a tab. A test's tabs share one browser profile, which can reach only this host."""
    contexts, tabs = [], []

    def open_tab(site="local", script="", page=PAGE, **device):
        if not contexts:
            contexts.append(browser.new_context(reduced_motion="reduce", **device))
            contexts[0].on("request", lambda request: open_tab.asked.append(request.url))
            contexts[0].route("https://**", lambda route: route.abort())
            contexts[0].add_init_script(script)
        tabs.append(Tab(contexts[0], f"{host}/{site}/{page}"))
        return tabs[-1]

    open_tab.asked = []
    yield open_tab
    for context in contexts:
        context.close()
    assert not [error for tab in tabs for error in tab.errors if "practice/" in error.stack]


def play_the_cdn(context):
    """Answer at Pyodide's address from the local copy, with its NumPy entered in the lock file."""
    *core, wheel = runtime.list_local_files(practicing.pyodide())
    served = {path.name: path.read_bytes() for path in [*core, wheel]}
    for part in runtime.CDN.split(runtime.VERSION):  # Pyodide knows its own address
        assert part.encode() in served["pyodide.mjs"]
    lock = json.loads(served["pyodide-lock.json"])
    digest = hashlib.sha256(served[wheel.name]).hexdigest()
    lock["packages"]["numpy"] |= {"file_name": wheel.name, "sha256": digest}
    served["pyodide-lock.json"] = json.dumps(lock)
    headers = {"Access-Control-Allow-Origin": "*", "Content-Type": "text/javascript"}

    def answer(route):
        route.fulfill(body=served[route.request.url.removeprefix(runtime.CDN)], headers=headers)

    context.route(f"{runtime.CDN}*", answer)


def test_every_solution_and_blank_in_pyodide_from_the_default_address(visit, host):
    requests, expected, modules = [], [], set()
    for path in practicing.runnable():
        cells, right = plan_cells(read_notebook(path)), solutions(path)
        kept = {i: cell for i, cell in cells.items() if cell.role in ("given", "answer")}
        blanks = [kept[i].code if i in kept else "" for i in range(len(right))]
        solved = [right[i] if i in kept else "" for i in range(len(right))]
        for i, cell in kept.items():
            if cell.exercise:
                modules.add(cell.module)
                requests += [{"check": cell.name, "cells": c, "own": i} for c in (solved, blanks)]
                expected += [[cell.name, "correct"], [cell.name, "not attempted"]]
    script = """async ([archive, requests]) => {
        const python = new (await import("../_static/practice/python.js")).Python(archive);
        const found = [];
        for (const each of requests) {
            found.push([each.check, (await python.request(each, () => {})).status]);
        }
        return found;
    }"""
    archive = base64.b64encode(build_bundle(modules)).decode()
    tab = visit("cdn")
    assert all(url.startswith(host) for url in visit.asked)
    play_the_cdn(tab.page.context)
    assert tab.page.evaluate(script, [archive, requests]) == expected
    assert sum(name < "14" and status == "correct" for name, status in expected) >= 55


def test_a_learners_evening_on_a_phone(visit, host, tmp_path):
    tab = visit(**PHONE)
    tab.page.clock.install()
    tab.write("04-direction", LOWER + HALF.format(3))
    assert not [url for url in visit.asked if "pyodide" in url]

    # Output and errors stay text, and an endless loop is ended by the time limit.
    tab.write("04-ridge", "print('<b>going</b>')\nwhile True: pass")
    tab.part("04-ridge", "check").tap()
    expect(tab.part("04-ridge", "printed")).to_have_text("<b>going</b>", timeout=120_000)
    tab.page.clock.fast_forward(10_000)
    expect(tab.part("04-ridge", "verdict")).to_contain_text("ran for over 10 seconds")
    verdict = tab.check("04-ridge", "def fit_ridge(X, y, lam):\n    return int('<i>')")
    assert "'<i>'" in verdict and "line 2 of its cell" in verdict

    # An answer that uses an earlier one follows it, and a verdict on other code does not count.
    assert "not yet" in tab.check("04-objective", OBJECTIVE)
    assert "✓" in tab.check("04-direction", LOWER + HALF.format(2))
    assert "✓" in tab.part("04-objective", "verdict").inner_text() and tab.points == 3
    tab.write("04-direction", LOWER + HALF.format(4))
    assert "Check again" in tab.part("04-objective", "verdict").inner_text() and tab.points == 0
    tab.write("04-direction", LOWER + HALF.format(2))
    for count in (1, 2):
        tab.press("04-ridge", "hint")
        assert tab.part("04-ridge", "hints").inner_text().count("Hint") == count
    for theme in ("light", "dark"):
        tab.page.evaluate("(theme) => { document.body.dataset.theme = theme }", theme)
        assert violations(tab.page) == []
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 390
    assert tab.part("04-ridge", "hint").bounding_box()["height"] >= 44

    # Stop names the answer that holds the loop.
    tab.write("04-soft-threshold", "__import__('js').console.log('looping')\nwhile True: pass")
    with tab.page.expect_console_message(lambda message: message.text == "looping"):
        tab.part("04-scaler", "check").tap()
    tab.part("04-objective", "hint").tap()
    expect(tab.part("04-objective", "hints")).to_contain_text("Hint 1")
    tab.press("04-scaler", "stop")
    assert "Stopped, in your code for 04-soft" in tab.part("04-scaler", "verdict").inner_text()
    tab.page.once("dialog", lambda dialog: dialog.accept())
    tab.part("04-soft-threshold", "reset").tap()
    assert "NotImplementedError" in tab.text("04-soft-threshold")
    assert all(url.startswith(host) for url in visit.asked)

    tab.check("04-scaler")

    # After a reload, with no Python, the download earns what the page shows.
    visit.asked.clear()
    tab.page.reload()
    path = tab.download(tmp_path)
    assert not [url for url in visit.asked if "pyodide" in url]
    nbformat.validate(nbformat.read(path, 4))
    cli.main(["grade", str(path), "--out", str(tmp_path / "grades.csv"), "--unconfined"])
    [row] = read_csv(tmp_path / "grades.csv")
    assert path.name == blank("04").name and int(row["score"]) == tab.points == 3
    assert (row["04-direction"], row["04-objective"], row["04-ridge"]) == ("1", "2", "0")


def test_a_runtime_that_fails_to_load_says_so_each_time(visit):
    tab = visit()
    tab.write("04-direction", LOWER)
    for lost in ["worker.js", "*.wasm", "python_stdlib.zip", "*.whl"]:
        with_404 = f"**/{lost}", lambda route: route.fulfill(status=404)
        tab.page.context.route(*with_404)
        visit.asked.clear()
        assert "could not be loaded" in tab.check("04-direction")
        assert any(url.endswith(lost.lstrip("*")) for url in visit.asked)
        tab.page.context.unroute(*with_404)
    assert tab.text("04-direction") == LOWER

    assert not tab.page.locator(".tk-starting").count()
    tab.page.context.route("**/ace.js", lambda route: route.fulfill(status=404))
    tab.page.reload()
    expect(tab.page.locator(".tk-starting")).to_be_visible()
    tab.errors.clear()


def test_the_keyboard_alone_goes_in_and_out_of_every_editor(visit, tmp_path):
    tab = visit("cdn")
    keys, focus = tab.page.keyboard, "document.activeElement.className"
    edited = 0
    for _ in range(60):
        keys.press("Tab")
        if "ace_scroller" in tab.page.evaluate(focus):
            for key in ("Enter", "ControlOrMeta+a", *"if x:", "Enter", "Tab", "y", "Shift+Enter"):
                keys.press(key)
            tab.settle()
            keys.press("Escape")
            edited += 1
        elif tab.page.evaluate(focus) == "tk-download":
            break
    assert edited == tab.page.locator(".tk-exercise").count() == 5
    assert "could not be loaded" in tab.part("04-ridge", "verdict").inner_text()
    assert violations(tab.page) == []
    with tab.page.expect_download() as started:
        keys.press("Enter")
    sources = [cell.source for cell in read_notebook(started.value.path()).cells]
    assert sources.count("if x:\n        y") == 5


def test_two_tabs_share_answers_and_two_sites_do_not(visit):
    first, second, other_site = visit(), visit(), visit("cdn")
    first.write("04-direction", "one = 1")
    second.write("04-ridge", "two = 'λ'")
    expect(second.part("04-direction", "editor")).to_contain_text("one = 1")
    second.write("04-direction", "")
    expect(first.part("04-direction", "editor")).not_to_contain_text("one = 1")
    second.page.close()
    for tab in (first, other_site):
        tab.page.reload()
    assert (first.text("04-direction"), first.text("04-ridge")) == ("", "two = 'λ'")
    assert "NotImplementedError" in other_site.text("04-ridge")
    with first.page.expect_download() as started:
        first.page.get_by_role("link", name="the notebook").click()
    assert "two = 'λ'" in [cell.source for cell in read_notebook(started.value.path()).cells]


def test_the_tally_checks_what_has_changed(visit, host):
    tab = visit()
    tab.write("04-direction", f"{LOWER}{HALF.format(2)}\nprint('debug')")
    assert "✓" in tab.check("04-objective", OBJECTIVE)
    tab.write("04-direction", LOWER + HALF.format(2))
    expect(tab.page.locator(".tk-pending")).to_contain_text("2 answers")
    tab.page.locator(".tk-score").scroll_into_view_if_needed()
    expect(tab.page.locator(".tk-score b")).to_have_text("3 of 14")
    expect(tab.page.locator(".tk-pending")).to_be_empty()


def test_a_set_moves_between_page_and_notebook_with_nothing_lost(visit, tmp_path):
    path, right = blank("13"), solutions(blank("13"))
    answers = {
        i: cell for i, cell in plan_cells(read_notebook(path)).items() if cell.role == "answer"
    }
    tab = visit(page=f"exercises/{path.stem}.html")
    on_page = [i for i, cell in answers.items() if cell.exercise]
    tab.write(answers[on_page[0]].name, right[on_page[0]])

    # The rest is done in a notebook that lacks the page's answer, and has a cell of its own.
    notebook = read_notebook(path)
    for index in answers.keys() - {on_page[0]}:
        notebook.cells[index].source = right[index]
    notebook.cells.insert(2, nbformat.v4.new_code_cell("%time my_note = 1"))
    with create_client(notebook) as client:
        nbformat.write(client.execute(), worked := tmp_path / "worked.ipynb")
    assert f"with {len(answers) - 1} answers" in tab.open_notebook(worked)
    expect(tab.page.locator(".tk-score b")).to_have_text("13 of 13")

    (other := tmp_path / "other.txt").write_text("not JSON")
    for refused in (other, blank("04")):
        assert "Nothing was changed" in tab.open_notebook(refused)
    assert "with 0 answers" in tab.open_notebook(path)
    tab.page.reload()
    downloaded = tab.download(tmp_path)
    nbformat.validate(notebook := nbformat.read(downloaded, 4))
    assert [cell.source for cell in notebook.cells].count("%time my_note = 1") == 1
    cli.main(["grade", str(downloaded), "--out", str(tmp_path / "grades.csv"), "--unconfined"])
    assert read_csv(tmp_path / "grades.csv")[0]["score"] == "13"


def test_opening_a_notebook_keeps_a_differing_answer_as_comments(visit, tmp_path):
    tab = visit("cdn")
    tab.write("04-direction", LOWER)
    path = tab.download(tmp_path)
    tab.write("04-direction", 'lambda_move = "keep"')
    for _ in range(2):
        tab.open_notebook(path)
        text = tab.text("04-direction")
        assert text.startswith(LOWER) and text.count('# lambda_move = "keep"') == 1, text


def test_an_edited_cell_and_a_missing_exercise_survive_opening(visit, tmp_path):
    tab, notebook = visit("cdn"), read_notebook(blank("04"))
    notebook.cells = [cell for cell in notebook.cells if "lambda_move" not in cell.source]
    notebook.cells.insert(0, helper := nbformat.v4.new_code_cell())
    for source in ("scale = 1", "scale = 2"):
        helper.source = source
        nbformat.write(notebook, path := tmp_path / "mine.ipynb")
        tab.open_notebook(path)
    tab.write("04-direction", LOWER)
    nbformat.validate(merged := nbformat.read(tab.download(tmp_path), 4))
    types = {cell.source: cell.cell_type for cell in merged.cells}
    assert [types[each] for each in ("scale = 1", "scale = 2", LOWER)] == ["raw", "code", "code"]
    assert 'tk.check("04-direction", lambda_move)' in types


def test_what_a_browser_stored_with_format_2_still_counts(visit):
    cells = plan_cells(read_notebook(blank("04")))
    index = min(i for i, cell in cells.items() if cell.exercise)
    code = [cells[i].code if i in cells else "" for i in range(index)]
    result = {"status": "correct", "points": 1, "text": "✓", "html": "✓", "cells": [*code, LOWER]}
    prefix = "teachkit:/cdn/:04-regularization.ipynb:04-direction"
    stored = {f"{prefix}:answer": LOWER, f"{prefix}:result": json.dumps(result)}
    tab = visit("cdn", f"Object.assign(localStorage, {json.dumps(stored)})")
    assert (tab.text("04-direction"), tab.points) == (LOWER, 1)


def test_a_download_that_hangs_shows_progress_and_times_out(visit):
    tab = visit()
    tab.page.clock.install()
    tab.page.context.route("**/*.wasm", lambda route: None)
    tab.write("04-direction", LOWER)
    tab.part("04-direction", "check").click()
    expect(tab.part("04-direction", "verdict")).to_contain_text("MB so far")
    tab.page.wait_for_timeout(2000)
    tab.page.clock.fast_forward(60_000)
    expect(tab.part("04-direction", "verdict")).to_contain_text("nothing arrived for 60 seconds")


BLOCKED = "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException() }})"
FULL = """for (let size = 2 ** 23; size >= 1; size /= 2)
    try { localStorage.setItem(size, "x".repeat(size)) } catch {}"""


@pytest.mark.parametrize("script", [BLOCKED, FULL], ids=["blocked", "full"])
def test_an_answer_that_cannot_be_saved_is_not_lost_silently(visit, script, tmp_path):
    tab = visit(script=script)
    tab.write("04-direction", LOWER)
    expect(tab.part("04-direction", "unsaved")).to_contain_text("not saved")
    tab.page.evaluate("dispatchEvent(new Event('pageshow'))")
    assert LOWER in [cell.source for cell in read_notebook(tab.download(tmp_path)).cells]
    with tab.page.expect_event("dialog") as asked:
        tab.page.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
