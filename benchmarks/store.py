"""Adding up a large class: merging its sheets, and exporting feedback and a Canvas gradebook.

The store is filled with copies of one real result of the template, so no notebook runs.
"""

import contextlib
import csv
import io
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest import mock

from benchmarks.grading import time_command
from benchmarks.timing import header, held, row
from teachkit import cli
from teachkit.classroom.commands import batch
from teachkit.classroom.execution.process import ExecutionSettings
from teachkit.classroom.execution.results import SetResult
from teachkit.classroom.execution.scoring import grade_file
from teachkit.classroom.submissions.records import FileReader

OPTIONS = ["--assignment", "hw4", "--gradebook", "gradebook.csv"]
TARGET_SECONDS = 5  # for 5,000 students


def fill_store(student_count: int) -> None:
    """Grade `student_count` students in the working directory."""
    cli.main(["template"])
    cli.main(["assign", "homework/homework.ipynb", "--out", "hw4"])
    lines = ["Student,ID,Section,Homework 4 (1)", "Points Possible,,,100"]
    Path("class").mkdir()
    for user_id in range(1000, 1000 + student_count):
        lines.append(f'"Lee, Ada",{user_id},A,')
        Path(f"class/leeada_{user_id}_9{user_id}_a.ipynb").write_text(f"{user_id} " * 80)
    Path("gradebook.csv").write_text("\n".join(lines))
    template_results: list[SetResult] = []

    def copy_result(read: FileReader, settings: ExecutionSettings) -> list[SetResult]:
        if not template_results:
            template_results.extend(
                grade_file(Path("homework/homework.ipynb").read_bytes, settings)
            )
        result = template_results[0]
        answers = tuple(replace(each, text=read().decode()) for each in result.written_answers)
        return [replace(result, written_answers=answers)]

    with mock.patch.object(batch, "grade_file", copy_result):
        cli.main(["grade", "class", *OPTIONS])


def score_written_answers(path: Path) -> None:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(each | {"points": "1", "comment": "Say why."} for each in rows)


def main() -> None:
    header("Adding up", "Students", "Every answer newly scored", "Nothing changed")
    for student_count in (500, 5_000, 10_000):
        with tempfile.TemporaryDirectory() as name, contextlib.chdir(name):
            with contextlib.redirect_stdout(log := io.StringIO()), contextlib.redirect_stderr(log):
                fill_store(student_count)
            score_written_answers(Path("grades-written.csv"))
            times = [time_command(Path(name), "teachkit", "grade", *OPTIONS) for _ in range(2)]
        limit = TARGET_SECONDS * max(1, student_count / 5_000)
        row(f"{student_count:,}", *(held(f"{each:.1f} s", each < limit) for each in times))
