"""Grading one submission in Gradescope's container, as root, and writing its results.json.

There are no user namespaces there, so the student's code runs as the user `nobody`.
"""

import json
import secrets
import sys
from pathlib import Path
from typing import TypedDict

from teachkit.classroom.assignments.manifest import load_assignment_set
from teachkit.classroom.execution.process import ExecutionSettings
from teachkit.classroom.execution.results import CheckResult, SetResult
from teachkit.classroom.execution.sandboxes import Sandbox
from teachkit.classroom.execution.scoring import grade_file
from teachkit.classroom.paths import is_system_file
from teachkit.classroom.submissions.discovery import discover_files
from teachkit.classroom.submissions.ownership import select_files
from teachkit.exercises.evaluator import render_html
from teachkit.exercises.registry import ExerciseRegistry

NOBODY_USER_ID = 65534
MAX_MEMORY_BYTES = 600_000_000  # of the container's 768 MB
INSTRUCTIONS = "Hand in the exercise notebook, as an .ipynb file."


class GradescopeTest(TypedDict):
    name: str
    score: float
    max_score: float
    status: str
    output: str
    output_format: str
    visibility: str


def main(root: Path) -> None:
    assignment = root / "source" / "assignment"
    registry = ExerciseRegistry([load_assignment_set(assignment)] if assignment.is_dir() else [])
    set_names = tuple((root / "source" / "sets").read_text().split())
    sandbox = Sandbox(user_id=NOBODY_USER_ID, max_memory_bytes=MAX_MEMORY_BYTES)
    settings = ExecutionSettings(registry, sandbox, secrets.randbelow(10**9), set_names=set_names)
    with discover_files(root / "submission") as files:
        paths = select_files(sorted(path for path in files if not is_system_file(path)), {})
        results = [(path, result) for path in paths for result in grade_file(files[path], settings)]
    for _, result in results:
        if result.status.is_grader_fault:  # without results.json, Gradescope gives no score
            faults = [check.message for check in result.checks if check.is_faulty]
            sys.exit("\n".join([result.status_text, *faults]))
    # Ranked by public checks alone, or submitting many notebooks would tune on the hidden rows.
    graded = sorted((r for _, r in results if r.is_graded), key=lambda each: each.public_points)
    best = [*{result.set_name: result for result in graded}.values()]
    lines = [line for result in best for line in _describe_result(result)]
    if not best:
        lines = [*(f"{path}: {result.status_text}." for path, result in results), INSTRUCTIONS]
    output = {
        "score": sum(result.points for result in best),
        "output": render_html("\n".join(lines)),
        "output_format": "html",
        "tests": [test for result in best for test in _build_tests(result)],
        "extra_data": {"seed": settings.seed},
    }
    (root / "results" / "results.json").write_text(json.dumps(output))


def _describe_result(result: SetResult) -> list[str]:
    summary = (
        f"Exercises {result.set_name}: {result.public_points} of {result.max_public_points} points."
    )
    if result.deferred_points:
        summary += f" Hidden checks and written answers are worth {result.deferred_points} more."
    errors = [f"Cell {e.cell_number} did not run in full: {e.message}" for e in result.cell_errors]
    return [summary, *result.shortfall, *errors[:20]]


def _build_tests(result: SetResult) -> list[GradescopeTest]:
    written = [CheckResult(a.exercise_name, a.status, 0, 0, a.text) for a in result.written_answers]
    return [
        GradescopeTest(
            name=check.title,
            score=check.points,
            max_score=check.max_points,
            status="passed" if check.status.is_pass else "failed",
            output=render_html(check.message or f"{check.status.capitalize()}."),
            output_format="html",
            visibility="after_published" if check.hidden else "visible",
        )
        for check in [*result.checks, *written]
    ]


if __name__ == "__main__":
    main(Path(sys.argv[1]))
