import os
import re
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from submissions import FULL, code_of, read_csv, read_feedback, replacing, solved, write, zipped

from teachkit import cli, course
from teachkit.classroom.submissions import discovery
from teachkit.exercises.catalog import CheckPart
from teachkit.exercises.sets import lesson04

FIXTURES = Path(__file__).parents[1] / "fixtures"
WRONG = replacing("def soft_threshold", "def soft_threshold(b, lam): return b / (1 + lam)")


@pytest.mark.parametrize("name", ["../a.ipynb", "/a.ipynb", "a\\..\\..\\b.ipynb", "C:/a.ipynb"])
def test_a_zip_that_leaves_its_folder_is_refused(tmp_path, name):
    with pytest.raises(SystemExit, match="leaves its directory"):
        cli.main(["grade", str(zipped(tmp_path / "a.zip", {name: b""}))])


def test_size_limits(tmp_path, monkeypatch, grade):
    monkeypatch.setattr(discovery, "MAX_NOTEBOOK_BYTES", 99)
    archive = zipped(tmp_path / "a.zip", {"a.ipynb": bytes(100)})
    assert "larger than" in grade(archive)["a"]["status"]
    monkeypatch.setattr(discovery, "MAX_UNPACKED_BYTES", 99)
    with pytest.raises(SystemExit, match="past the limit"):
        grade(archive)


def test_with_no_confinement_it_refuses_unless_told(tmp_path, monkeypatch):
    folder, out = write(tmp_path / "class", {"ada.ipynb": solved()}), tmp_path / "grades.csv"
    out.write_text("earlier")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SystemExit, match="apt install bubblewrap.*--unconfined"):
        cli.main(["grade", str(folder), "--out", str(out)])
    assert out.read_text() == "earlier"
    cli.main(["grade", str(folder), "--out", str(out), "--unconfined"])
    assert f'{FULL},{FULL},"graded"' in out.read_text()
    assert (tmp_path / "grades-earlier-1.csv").read_text() == "earlier"


def test_a_seed_repeats_the_grades(tmp_path, grade, capsys):
    # This answer's error message gives one of its inputs away.
    fickle = replacing("def soft_threshold", "def soft_threshold(b, lam): raise KeyError(lam)")
    write(tmp_path / "class", {"ada.ipynb": WRONG, "bo.ipynb": WRONG, "cy.ipynb": fickle})
    seed = grade(tmp_path / "class")["ada"]["seed"]
    printed = capsys.readouterr().out
    assert "04-soft-threshold: 0 of 3 correct" in printed
    assert "2 in 04-soft-threshold: That is ridge" in printed
    grade(tmp_path / "class/cy.ipynb", "--seed", seed, out=tmp_path / "again/grades.csv")
    grade(tmp_path / "class/cy.ipynb", out=tmp_path / "other/grades.csv")
    first, again, other = (read_feedback(tmp_path / name, "cy") for name in (".", "again", "other"))
    assert first == again != other


def test_unseeded_generators_give_equal_results(tmp_path, grade):
    draws = """import os, random, secrets
raise ValueError(np.random.default_rng().random(), np.random.RandomState().rand(), np.random.rand(),
    random.Random().random(), random.random(), secrets.randbits(30), os.urandom(4))"""
    is_independent = "assert np.random.default_rng().random() != np.random.default_rng().random()"
    cells = [*solved(), draws, is_independent]
    grade(write(tmp_path / "class", {"ada.ipynb": cells, "bo.ipynb": cells}))
    ada, bo = (re.findall("raised .*", read_feedback(tmp_path, name)) for name in ("ada", "bo"))
    assert ada == bo and len(ada) == 1 and "ValueError: (0." in ada[0]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL] if sys.platform == "linux" else [])
def test_an_interrupted_run_keeps_what_it_finished(tmp_path, bubblewrap, how):
    write(tmp_path, {"ada.ipynb": solved(), "bo.ipynb": ["while True: pass", *solved()]})
    command = [sys.executable, "-m", "teachkit", "grade", ".", "--seconds", "300"]
    run = subprocess.Popen(
        command, cwd=tmp_path, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    out = tmp_path / "grades.csv"
    while not (out.exists() and "ada" in out.read_text()):
        assert run.poll() is None
        time.sleep(0.1)
    run.send_signal(how)
    assert run.wait(60) != 0
    assert f'{FULL},{FULL},"graded"' in out.read_text()
    assert ("interrupted" in out.read_text()) == (how == signal.SIGINT)


def test_every_set_is_recognized_and_keeps_its_marks(tmp_path, grade, data_file):
    """The solutions as 0.1.0 released them and, where their code has changed, as they are."""
    data_file("5year.arff")
    released = sorted(FIXTURES.glob("0.1.0/*.ipynb"))
    assert len(released) == 13
    known = [code_of(path)[:-1] for path in released]  # the last cell only shows the score
    today = [p for p in course.source().glob("solutions/*.ipynb") if code_of(p)[:-1] not in known]
    paths = {f"student{i}": path for i, path in enumerate(released + today)}
    rows = grade(
        zipped(tmp_path / "a.zip", {f"{n}.ipynb": p.read_bytes() for n, p in paths.items()})
    )
    for name, path in paths.items():
        shown = re.search(r"Score so far: (\d+) of \1", path.read_text("utf-8"))[1]
        row = rows[name]
        assert (row["exercise_set"], row["score"], row["max_score"]) == (
            path.name[:2],
            shown,
            shown,
        )


def test_a_notebook_saved_with_the_first_release_still_grades(tmp_path, grade):
    saved = FIXTURES / "saved-with-0.1.0.ipynb"
    row = grade(write(tmp_path / "class", {"saved.ipynb": saved.read_bytes()}))["saved"]
    assert (row["04-ridge"], row["04-soft-threshold"], row["score"]) == ("3", "0", "12")


def test_output_redirected_as_windows_1252_does_not_crash(tmp_path, bubblewrap):
    write(tmp_path / "class", {"Łukasz ✓.ipynb": b""})
    for arguments in (["grade", "class"], ["solutions", "Łukasz ✓"], ["grade", "Łukasz ✓.zip"]):
        done = subprocess.run(
            [sys.executable, "-m", "teachkit", *arguments],
            cwd=tmp_path,
            env=os.environ | {"PYTHONIOENCODING": "cp1252"},
            capture_output=True,
        )
        assert b"Traceback" not in done.stderr
        assert rb"\u0141ukasz \u2713" in done.stdout + done.stderr


@pytest.mark.parametrize("option", [[], ["--set", "04"]])
def test_each_set_is_graded_unless_only_one_counts(tmp_path, grade, capsys, option):
    third = code_of(next(course.source().glob("solutions/01-*")))
    borrowed = [*third, *(cell for cell in solved() if cell.startswith("def fit_ridge"))]
    write(tmp_path / "class", {"both.ipynb": third + solved(), "last week.ipynb": borrowed})
    grade(tmp_path / "class", *option)
    rows = [
        (r["student"], r["exercise_set"], r["score"]) for r in read_csv(tmp_path / "grades.csv")
    ]
    if option:
        assert rows == [("both", "04", "14"), ("last week", "04", "")]
        assert "last week.ipynb: not graded: it answers set 01, not 04" in capsys.readouterr().out
    else:
        assert rows == [("both", "01", "10"), ("both", "04", "14"), ("last week", "01", "10")]


def test_a_faulty_check_is_reported_and_marks_nobody_down(tmp_path, grade, capsys, monkeypatch):
    faulty = CheckPart(3, lambda answer, rng: np.abss(answer(np.eye(2), [1, 2], 1)))
    typo = replace(lesson04.ridge, parts=[faulty])
    write(tmp_path / "class", {"ada.ipynb": solved()})
    with monkeypatch.context() as patch:
        patch.setattr(lesson04, "ridge", typo)
        row = grade(tmp_path / "class")["ada"]
    assert (row["score"], row["04-ridge"], row["04-scaler"]) == ("", "", "2")
    assert "04-ridge is faulty" in row["status"]
    assert "no attribute 'abss'" in capsys.readouterr().out
    assert grade(tmp_path / "class")["ada"]["score"] == str(FULL)
    assert len(read_csv(tmp_path / "grades.csv")) == 1


def test_equal_answers_are_listed_and_lose_nothing(tmp_path, grade, capsys):
    disguised = [cell.replace("center", "mu").replace(":\n", ":  # mine\n") for cell in solved()]
    own = [cell.replace("best = errors", "best = 0 + errors") for cell in solved()]
    write(tmp_path / "class", {"ada.ipynb": solved(), "cy.ipynb": own})
    grade(tmp_path / "class")
    printed = capsys.readouterr().out
    assert "04-ridge: ada, cy, the published solution" in printed
    assert not re.search("04-(pipeline|soft-threshold|scaler): ada", printed)
    rows = grade(write(tmp_path / "late", {"bo.ipynb": disguised}))
    assert "04-pipeline: ada, bo\n" in capsys.readouterr().out
    assert {row["score"] for row in rows.values()} == {str(FULL)}


def fake_bubblewrap(folder, monkeypatch, script):
    (folder / "bwrap").write_text(f"#!/bin/bash\n{script}\n")
    (folder / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


def test_a_bubblewrap_without_the_newer_options_still_confines(tmp_path, grade, monkeypatch):
    """Ubuntu 22.04 has 0.6.1. This is the installed one, less the two options that it lacks."""
    real, lacks = shutil.which("bwrap"), "--size|--disable-userns"
    script = f"""[ "$1" = --help ] && {{ {real} --help | grep -vE -- '{lacks}'; exit; }}
    [[ "$*" =~ {lacks} ]] && {{ echo 'bwrap: Unknown option' >&2; exit 1; }}
    exec {real} "$@" """
    fake_bubblewrap(tmp_path, monkeypatch, script)
    head, right = "def soft_threshold(b, lam):\n    ", "\n    return b - b.clip(-lam / 2, lam / 2)"
    attempts = {
        "plain": "pass",
        "reads": f"open({__file__!r})",
        "fills": "[open(f'/tmp/{i}', 'wb', 0).write(bytes(9 * 10**6)) for i in range(9)]",
    }
    cells = {f"{n}.ipynb": replacing(head[:18], head + a + right) for n, a in attempts.items()}
    rows = grade(write(tmp_path / "class", cells))
    assert [rows[name]["score"] for name in attempts] == ["14", "12", "12"]


@pytest.mark.parametrize(
    ("complaint", "remedy"),
    [
        ("setting up uid map: Permission denied", "apparmor_parser -r"),
        ("loopback: Failed RTM_NEWADDR: Operation not permitted", "apparmor_parser -r"),
        ("No permissions to create new namespace", "seccomp"),
        ("Creating new namespace failed: Operation not permitted", "seccomp"),
    ],
)
def test_a_blocked_bubblewrap_gets_its_cause(tmp_path, grade, monkeypatch, complaint, remedy):
    fake_bubblewrap(tmp_path, monkeypatch, f"echo 'bwrap: {complaint}' >&2; exit 1")
    with pytest.raises(SystemExit, match=remedy) as stopped:
        grade(write(tmp_path / "class", {"ada.ipynb": solved()}))
    assert not re.search("--unconfined|apt install", str(stopped.value))
