"""`teachkit assign`: what is handed out, what is refused, and what a second run may change."""

import json
import shutil

import nbformat
import pytest
from homework import CELLS, assign, secrets_of, source, table
from submissions import write

import teachkit as tk
from teachkit import cli
from teachkit.classroom.execution import trial
from teachkit.classroom.hand_in import preview_grade
from teachkit.exercises.notebook import get_session_registry


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.*")}


@pytest.fixture
def without_trial(monkeypatch):
    """Skip the trial run, which these tests are not about."""
    monkeypatch.setattr(trial, "run_trial", lambda *_, **__: [])


def test_nothing_that_is_handed_out_holds_a_secret(hw1):
    files = contents(hw1 / "student")
    assert set(files) == {"lines.ipynb", "hw1_checks.py", "hw1-line.json", "data/unit.txt"}
    private = b"".join(contents(hw1).values()).decode()
    assert len(secrets_of(hw1)) > 100 and all(each in private for each in secrets_of(hw1))
    for name, content in files.items():
        for secret in [*secrets_of(hw1), "lstsq", "np.max", '"up"', '\\"lower\\"\\n#']:
            assert secret not in content.decode(), name
    notebook = nbformat.read(hw1 / "student/lines.ipynb", 4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert "## Which way?" in text and "lambda_move = None" in text
    assert text.endswith('tk.tally("hw1")\ntk.hand_in()')


def test_a_student_needs_only_their_folder(hw1, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match="hw1_checks.py must be in"):
        tk.check("hw1-spread", max)
    shutil.copytree(hw1 / "student", tmp_path, dirs_exist_ok=True)
    assert "That is the largest" in tk.check("hw1-spread", max).message
    passed = tk.check("hw1-spread", lambda values: values[1] - values[0])
    assert repr(passed) == "✓ hw1-spread: correct (1/1), with 3 more to be earned at grading"
    assert {tk.check("hw1-word", word).status for word in ("up", "down")} == {"received"}
    assert tk.check("hw1-why", " \n").status == "not attempted"
    (X, y), (again, _), (other, _) = (tk.sample("hw1-line", i) for i in ("ada", " Ada", "bo"))
    assert X.shape == (100, 3) and X.equals(again) and not X.equals(other)
    tk.tally("hw1")
    assert capsys.readouterr().out.endswith(
        "1 of 2\nHidden checks and written answers are worth 12 more.\n"
    )

    # The button runs in an empty folder, with the data. It misses no answer, even one worth 0.
    cells = [CELLS["start"], CELLS["unit"], "word = 'up' * int(unit) + gone", CELLS["last"]]
    cells = [*map(nbformat.v4.new_code_cell, [*cells, 'tk.check("hw1-word", word)'])]
    cells[-1].outputs = [nbformat.v4.new_output("stream", text=repr(tk.check("hw1-word", "up")))]
    safe, lines = preview_grade(json.dumps({"cells": cells}).encode(), get_session_registry())
    assert not safe and "name 'gone' is not defined" in lines[1]


IN_THE_SOURCE = {
    "misspelt marker": ("hidden", ("### HIDDEN", "## Hidden"), "is not a marker"),
    "marker with a remark": ("hidden", ("### HIDDEN", "### HIDDEN: ties"), "is not a marker"),
    "marker lower down": ("hidden", "x = 1\n### HIDDEN\ny = 2", "first line"),
    "nbgrader's marker": ("check", "### BEGIN HIDDEN TESTS\n1\n### END HIDDEN TESTS", "marker"),
    "open solution": ("spread", ("    ### END SOLUTION", ""), "needs an ### END"),
    "solution in prose": ("text", "md:### BEGIN SOLUTION\nx\n### END SOLUTION", "code cell"),
    "hidden check in public": ("hidden", ("HIDDEN", "PUBLIC"), "to a ### HIDDEN cell"),
    "public check in hiding": ("public", ("PUBLIC", "HIDDEN"), "to a ### PUBLIC cell"),
    "points do not add up": ("declare", ("points=4", "points=5"), "worth 5, but its checks give 4"),
    "half points": ("public", ("points=1", "points=0.5"), "whole numbers"),
    "unknown exercise": ("public", ('"spread"', '"spraed"'), "Did you mean 'hw1-spread'"),
    "unknown bundled one": ("declare", ("04-direction", "04-directon"), "Did you mean"),
    "syntax": ("hidden", ("0, {}", "0 {}"), "SyntaxError"),
    "an assert": ("public", ("compare(", "assert compare("), "use `require"),
    "cannot fail": (
        "public",
        ("compare(answer([1, 4]), ", "return (answer([1, 4]), "),
        "any answer",
    ),
    "fragile check": ("public", ("answer([1, 4])", "answer([1, 4]) + 0"), "check itself failed"),
    "public calls the solution": ("public", ("), 3,", "), spread([1, 4]),"), "no solution"),
    "copied solution": (
        "text",
        "md:Try `unit_free(np.max(values) - np.min(values))`",
        "would read",
    ),
    "missing data": ("declare", ("data/unit.txt", "units.txt"), "no data file units.txt"),
    "data from above": ("declare", ("data/unit.txt", "../hw1/x"), "no data file"),
    "table among the data": ("declare", ("data/unit.txt", "table.csv"), "hidden rows"),
    "source among the data": ("declare", ("data/unit.txt", "lines.ipynb"), "solutions"),
    "missing table": ("challenge", ("table.csv", "tabel.csv"), "no file"),
    "unknown target": ("challenge", ('"y"', '"why"'), "no column 'why'"),
    "text as a number": ("challenge", ('"y"', '"kind"'), "must hold finite numbers"),
    "unknown metric": ("challenge", ("rmse", "rsme"), "Did you mean 'rmse'"),
    "too few rows": ("challenge", ("=120", "=200"), "has 340 distinct rows"),
}
IN_THE_TRIAL = {
    "wrong solution": ("spread", (" - np.min(values)", ""), "check", "does not pass"),
    "unmarked check": ("unit", "unit = 2\n@hw.hidden('word', 0)\ndef f(a, r): 1", "unit", "marked"),
    "reads the table": ("unit", "unit = 2\nopen('table.csv')", "unit", "only the files"),
    "unmarked answer": ("word", 'word = "up"\ntk.check("hw1-word", word)', "word", "would get"),
}


@pytest.mark.parametrize("mistake", [*IN_THE_SOURCE, *IN_THE_TRIAL])
def test_a_mistake_names_its_cell_and_nothing_is_written(tmp_path, mistake):
    cell, change, *blamed, message = (IN_THE_SOURCE | IN_THE_TRIAL)[mistake]
    number = list(CELLS).index(blamed[0] if blamed else cell) + 1
    with pytest.raises(SystemExit, match=rf"(?s)lines.ipynb: cell {number} \(.*{message}"):
        assign(tmp_path, **{cell: change})
    assert not (tmp_path / "hw1").exists()


def test_an_answer_needs_its_check_and_a_public_check_may_not_hold_a_choice(tmp_path):
    with pytest.raises(SystemExit, match=r'cell 4 .*add a cell with `tk.check\("hw1-why", why\)'):
        assign(tmp_path, last="")
    shown = '\n@hw.public("word", 0)\ndef f(answer, rng): pick(answer, "up", {})'
    with pytest.raises(SystemExit, match="cell 7 .*can read the answer"):
        assign(tmp_path, public=CELLS["public"] + shown)


@pytest.mark.usefixtures("without_trial")
def test_a_second_run_keeps_the_rows_and_all_that_it_did_not_write(tmp_path, capsys):
    first = contents(out := assign(tmp_path))
    assert contents(assign(tmp_path)) == first
    write(out, {"grades.csv": b"marks", "student/answers.txt": b"mine"})
    second = contents(assign(tmp_path, text="md:New.", declare=(', data=["data/unit.txt"]', "")))
    assert second["private/hw1-line.json"] == first["private/hw1-line.json"]
    assert b"New." in second["student/lines.ipynb"] and "student/data/unit.txt" not in second
    assert (second["grades.csv"], second["student/answers.txt"]) == (b"marks", b"mine")
    assert "student/answers.txt is not from the source" in capsys.readouterr().out

    write(out, {"student/data/unit.txt": b"mine"})
    before = contents(out)
    with pytest.raises(SystemExit, match="unit.txt is not as `teachkit assign` wrote it"):
        assign(tmp_path)
    for change in [("=120", "=130"), ("rows=100", "rows=101")]:
        with pytest.raises(SystemExit, match="so would its hidden rows or samples"):
            assign(tmp_path, challenge=change)
    path = source(tmp_path)
    write(tmp_path, {"table.csv": table() + b"1,1,p,1\n"})
    with pytest.raises(SystemExit, match="so would its hidden rows"):
        cli.main(["assign", str(path), "--out", str(out)])
    assert contents(out) == before
    assert contents(assign(tmp_path / "other"))["private/hw1-line.json"] not in first.values()


@pytest.mark.usefixtures("without_trial")
def test_a_hidden_row_has_no_twin_in_the_pool(tmp_path):
    path = source(tmp_path)
    write(tmp_path, {"table.csv": table() + table().partition(b"\n")[2] + b"1,1,p,\n"})
    cli.main(["assign", str(path), "--out", str(out := tmp_path / "hw1")])
    pool, hidden = (json.loads(contents(out)[f"{p}/hw1-line.json"]) for p in ("student", "private"))
    assert (len(pool["y"]), len(hidden["y"]), len({*pool["y"], *hidden["y"]})) == (220, 120, 340)


def test_a_folder_that_was_changed_or_is_too_new_is_refused(hw1, tmp_path):
    def grade(folder):
        cli.main(["grade", str(tmp_path), "--assignment", str(folder)])

    with pytest.raises(SystemExit, match="has no assignment.json"):
        grade(hw1 / "student")
    copy = shutil.copytree(hw1, tmp_path / "hw1")
    write(copy, {"private/hidden.py": b""})
    with pytest.raises(SystemExit, match="hidden.py is missing or was changed"):
        grade(copy)
    write(copy, {"assignment.json": b'{"format": 2}'})
    with pytest.raises(SystemExit, match="newer teachkit"):
        grade(copy)


def test_the_template_is_copied_once_and_assigns(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    cli.main(["template"])
    command = capsys.readouterr().out.partition("run: teachkit ")[2].split()
    with pytest.raises(SystemExit, match="exists, and was kept"):
        cli.main(["template"])
    cli.main(command)
    printed = capsys.readouterr().out
    assert "hw4 is worth 20 points" in printed and "beats least squares" in printed
    handed_out = b"".join(contents(tmp_path / "hw4/student").values()).decode()
    assert "is worth 20 points" in handed_out
    for secret in ["SOLUTION", "HIDDEN", "Lasso", "polyfit", "with_ties", "Higher", "Marking"]:
        assert secret not in handed_out
