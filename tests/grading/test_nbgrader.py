import csv
import os
import subprocess
import sys

import nbformat
from submissions import FULL, SOLUTIONS, write

from teachkit.classroom.assignments.blanks import SOLUTION_PATTERN


def test_nbgrader_releases_and_grades_a_set_with_the_same_checks(tmp_path):
    def nbgrader(*arguments):
        environment = os.environ | {"JUPYTER_CONFIG_DIR": str(tmp_path)}
        command = [sys.executable, "-m", "nbgrader", *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()

    write(tmp_path, {f"source/week4/{SOLUTIONS.name}": SOLUTIONS.read_bytes()})
    nbgrader("generate_assignment", "week4")
    released = tmp_path / "release/week4" / SOLUTIONS.name
    assert "np.linalg.solve" not in released.read_text("utf-8")

    answers = {cell.id: cell.source for cell in nbformat.read(SOLUTIONS, 4).cells}
    with_a_bar = "(print('50%', file=__import__('sys').stderr) or lam) / 2"
    for student, change in {"right": with_a_bar, "slip": "lam", "blank": None}.items():
        notebook = nbformat.read(released, 4)
        for cell in notebook.cells:
            if change and SOLUTION_PATTERN.search(answers[cell.id]):
                cell.source = answers[cell.id].replace("lam / 2", change)
        path = f"submitted/{student}/week4/{SOLUTIONS.name}"
        write(tmp_path, {path: nbformat.writes(notebook).encode()})
    nbgrader("autograde", "week4")
    nbgrader("export")
    with (tmp_path / "grades.csv").open() as file:
        scores = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert scores == {"right": FULL, "slip": FULL - 2, "blank": 0}
