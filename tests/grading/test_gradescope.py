"""The autograder's two scripts, run as root in Gradescope's folder layout."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import psutil
import pytest
from homework import answers, secrets_of
from submissions import FULL, SOLUTIONS, replacing, write

from teachkit import cli

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="Gradescope's scripts need root on Linux"
)


def unpack(root, which="04"):
    cli.main(["gradescope", str(which), "--out", str(root / "autograder.zip")])
    with zipfile.ZipFile(root / "autograder.zip") as archive:
        for member in archive.infolist():
            Path(archive.extract(member, root / "source")).chmod(member.external_attr >> 16)
    shutil.copy(root / "source" / "run_autograder", root)
    return os.environ | {"AUTOGRADER": str(root)}


@pytest.fixture(scope="module")
def root():
    with tempfile.TemporaryDirectory() as name:  # pytest's own folders are closed to other users
        subprocess.run(["bash", f"{name}/source/setup.sh"], env=unpack(Path(name)), check=True)
        yield Path(name)


def submit(root, files):
    """The result, and the most memory that the autograder's processes held together."""
    shutil.rmtree(root / "submission", ignore_errors=True)
    write(root / "submission", files)
    (root / "submission_metadata.json").write_text('{"users": [{"name": "Ada"}]}')
    run, most = psutil.Popen(root / "run_autograder", env={"AUTOGRADER": str(root)}), 0
    while run.poll() is None:
        try:
            most = max(most, sum(p.memory_info().rss for p in [run, *run.children(True)]))
        except psutil.Error:
            continue
        time.sleep(0.05)
    assert run.returncode == 0
    return json.loads((root / "results" / "results.json").read_text()), most


def test_the_solutions_score_in_full_within_768_mb(root):
    results, memory = submit(root, {"work.ipynb": SOLUTIONS.read_bytes(), "notes.pdf": b"%PDF"})
    assert results["score"] == sum(test["max_score"] for test in results["tests"]) == FULL
    assert {test["status"] for test in results["tests"]} == {"passed"}
    assert 50e6 < memory < 768e6


def test_the_students_code_cannot_read_the_checks_or_write_the_result(root):
    attempts = [
        "import teachkit.exercises.sets.lesson04",
        f"open('{root}/source/teachkit/exercises/sets/lesson04.py')",
        f"open('{root}/submission_metadata.json')",
        f"open('{root}/results/results.json', 'w')",
        f"open('{root}/run_autograder', 'a')",
        "open(__import__('teachkit').__file__, 'a')",
        "__import__('os').kill(__import__('os').getppid(), 0)",
    ]
    hoard = "def soft_threshold(b, lam):\n    held = []\n"
    hoard += "    while True: held.append(np.ones(10**6)); sum(range(10**6))"
    results, memory = submit(root, {"a.ipynb": attempts + replacing("def soft_threshold", hoard)})
    assert results["output"].count("PermissionError") == len(attempts)
    assert results["score"] == FULL - 2
    assert "memory" in results["tests"][2]["output"] and memory < 768e6


def test_published_solutions_beside_a_blank_set_earn_nothing(root):
    blank = SOLUTIONS.parents[1] / "exercises" / SOLUTIONS.name
    files = {f"{path.parent.name}/{path.name}": path.read_bytes() for path in (blank, SOLUTIONS)}
    results, _ = submit(root, files)
    assert results["score"] == 0 and len(results["tests"]) == 6


def test_a_wrong_file_is_told_what_to_send(root):
    results, _ = submit(root, {"<b>.pdf": b"%PDF"})
    assert results["score"] == 0 and "&lt;b&gt;.pdf: not graded: a PDF" in results["output"]


def test_an_assignment_keeps_its_secrets_and_shows_hidden_results_late(root, hw1, capsys):
    attempts = [
        f"open('{root}/source/assignment/{n}')" for n in ("assignment.json", "private/hidden.py")
    ]
    try:
        unpack(root, hw1)
        results, memory = submit(root, {"a.ipynb": attempts + answers("ada", "<b>So.")})
    finally:
        shutil.rmtree(root / "source" / "assignment")
        (root / "source" / "sets").write_text("04")
    printed = capsys.readouterr().out
    assert "worth 11 points" in printed and "hw1-why, add a manually graded question" in printed
    assert results["score"] == sum(test["max_score"] for test in results["tests"]) == 11
    assert results["output"].count("PermissionError") == 2 and memory < 768e6
    seen = [test for test in results["tests"] if test["visibility"] == "visible"]
    assert sum(test["score"] for test in seen) == 2 and "2 of 2 points" in results["output"]
    assert [test["output"] for test in seen if test["name"] == "hw1-why"] == ["&lt;b&gt;So."]
    assert not [secret for secret in secrets_of(hw1) if secret in json.dumps(results)]
    with zipfile.ZipFile(root / "autograder.zip") as archive:  # teachkit/ is readable by all
        assert not [
            name for name in archive.namelist() if "examples" in name or "solutions" in name
        ]


def test_with_only_an_older_python_the_setup_fetches_a_newer(tmp_path):
    """Nothing is fetched here: a stand-in for uv says how it was called."""
    environment = unpack(tmp_path)
    scripts = {
        "bin/setpriv": "exit 1",
        "bin/python3": "true",
        "runtime/tools/bin/uv": 'echo "$@"; exit 9',
    }
    for name, script in scripts.items():
        (write(tmp_path, {name: f"#!/bin/sh\n{script}\n".encode()}) / name).chmod(0o755)
    environment["PATH"] = f"{tmp_path / 'bin'}:{environment['PATH']}"
    done = subprocess.run(
        ["bash", tmp_path / "source/setup.sh"], env=environment, capture_output=True
    )
    assert done.stdout.decode().startswith("python install") and b" 3.15" in done.stdout


def test_an_unknown_set_is_refused(tmp_path):
    with pytest.raises(SystemExit, match="no exercise set '99'"):
        cli.main(["gradescope", "99", "--out", str(tmp_path / "a.zip")])
