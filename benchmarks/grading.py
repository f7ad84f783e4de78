"""A class of submissions, through `teachkit grade` (confined) and `nbgrader autograde`."""

import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import numpy as np

from benchmarks.timing import header, ratio, row
from teachkit import course

NAME = "04-regularization.ipynb"
SLIPS = [("lam / 2", "lam"), ("np.mean((X @", "np.sum((X @"), ('"lower"', '"raise"')]


def time_command(directory: Path, *command: str) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", *command], cwd=directory, check=True, capture_output=True)
    return time.perf_counter() - began


def write_submissions(directory: Path, students: int) -> None:
    """Lesson 4's exercises, filled in, with typical slips in about a third of the answers."""
    rng = np.random.default_rng(0)
    answers = {
        cell.id: cell.source for cell in nbformat.read(directory / "source/set" / NAME, 4).cells
    }
    for student in range(students):
        notebook = nbformat.read(directory / "release/set" / NAME, 4)
        slips = [slip for slip in SLIPS if rng.random() < 1 / 3]
        for cell in notebook.cells:
            if cell.metadata.get("nbgrader", {}).get("solution"):
                cell.source = answers[cell.id]
                for right, wrong in slips:
                    cell.source = cell.source.replace(right, wrong)
        (directory / f"submitted/s{student}/set").mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, directory / f"submitted/s{student}/set" / NAME)


def read_scores(path: Path, column: str) -> dict[str, float]:
    with path.open(encoding="utf-8-sig") as file:
        return {line[column]: float(line["score"]) for line in csv.DictReader(file)}


def main() -> None:
    header("Grading", "Submissions", "`teachkit grade`", "Each", "Compared")
    with tempfile.TemporaryDirectory() as name:
        directory, grade = Path(name), ("teachkit", "grade", "submitted", "--out", "ours.csv")
        (directory / "source/set").mkdir(parents=True)
        (directory / "source/set" / NAME).write_bytes(
            (course.source() / "solutions" / NAME).read_bytes()
        )
        time_command(directory, "nbgrader", "generate_assignment", "set")

        write_submissions(directory, 60)
        theirs, ours = (
            time_command(directory, "nbgrader", "autograde", "set"),
            time_command(directory, *grade),
        )
        time_command(directory, "nbgrader", "export")
        if read_scores(directory / "ours.csv", "student") != read_scores(
            directory / "grades.csv", "student_id"
        ):
            raise RuntimeError("teachkit and nbgrader gave different scores")
        versus = f"{ratio(theirs, ours, 4)} as fast as nbgrader's {theirs:.0f} s, same scores"
        row(60, f"{ours:.0f} s", f"{ours / 60:.2f} s", versus)

        unchanged = time_command(directory, *grade)
        row(
            "60, unchanged",
            f"{unchanged:.1f} s",
            "",
            f"{ours / unchanged:.0f}× as fast as at first",
        )

        write_submissions(directory, 600)
        many = time_command(directory, *grade[:-1], "many.csv")
        row(600, f"{many:.0f} s", f"{many / 600:.2f} s", f"{many / ours:.1f}× the time of 60")
