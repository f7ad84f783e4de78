"""Rebuilding the automatic result behind a row of format 1 or 2."""

import re
from dataclasses import replace

from teachkit.classroom.execution.results import CheckResult, ResultStatus, SetResult, WrittenAnswer
from teachkit.classroom.grading.csv_io.grade_import import normalize_set_name
from teachkit.classroom.grading.migrations.legacy_files import LegacyAnswer, LegacyFiles
from teachkit.classroom.grading.migrations.pages import LegacyPage, infer_status
from teachkit.classroom.grading.records import Column
from teachkit.classroom.sheets import SheetRow, parse_number
from teachkit.exercises.evaluator import CheckStatus
from teachkit.exercises.registry import ExerciseRegistry

NOT_GRADED_PREFIX = "not graded: "  # how those formats encoded the status


def parse_autograded(row: SheetRow) -> dict[str, float | None]:
    """Return what format 2 recorded as its own points, by column. Format 1 recorded nothing."""
    pairs = re.findall(r"([\w-]+)=(\S*)", row.get(Column.KEY))
    return {name: parse_number(value) for name, value in pairs}


def rebuild_result(
    row: SheetRow,
    page: LegacyPage,
    answers: dict[str, LegacyAnswer],
    files: LegacyFiles,
    registry: ExerciseRegistry,
) -> SetResult:
    set_name, status_text = normalize_set_name(row.get(Column.EXERCISE_SET)), row.get(Column.STATUS)
    reason = status_text.removeprefix(NOT_GRADED_PREFIX)
    is_known = set_name in registry.list_set_names()
    defined = {e.name: e.points for e in registry.get_set(set_name).exercises} if is_known else {}
    points = {name: value for name, value in parse_autograded(row).items() if name != Column.SCORE}
    if not row.get(Column.KEY) and row.get(Column.MAX_SCORE):  # format 1 gave all points or none
        points = {
            n: m if parse_number(row.get(n)) == m else 0
            for n, m in defined.items()
            if n in row.cells
        }
        points |= {check.exercise_name: check.points for check in page.checks}
    if not points:
        reason = reason if reason != status_text else "no reason was recorded"
        return SetResult(ResultStatus.INVALID_SUBMISSION, reason=reason)

    page_name = row.get(Column.FEEDBACK)
    checks: list[CheckResult] = []
    max_points: dict[str, float] = {}
    for name, earned in points.items():
        if name in answers:
            max_points[name] = answers[name]["most"]
            continue
        parts = [check for check in page.checks if check.exercise_name == name]
        if not parts or (earned is not None and sum(part.points for part in parts) != earned):
            if name not in defined:
                raise ValueError(
                    f"the points of {name} are unknown, since the feedback page {page_name} is "
                    "missing. Put the feedback directory back, or give --assignment."
                )
            status = (
                CheckStatus.FAULTY_CHECK if earned is None else infer_status(earned, defined[name])
            )
            parts = [CheckResult(name, status, earned or 0, defined[name])]
        score = files.challenge_scores.get(page_name, {}).get(name)
        checks += [*parts[:-1], replace(parts[-1], challenge_score=score)]
        max_points[name] = sum(part.max_points for part in parts)

    is_faulty = any(check.is_faulty for check in checks)
    written_answers = tuple(
        WrittenAnswer(
            name,
            answer["text"],
            answer["most"],
            CheckStatus.NOT_ATTEMPTED if answer["blank"] else CheckStatus.RECEIVED,
        )
        for name, answer in answers.items()
    )
    hashes = {
        name: value for name, value in files.answer_hashes.get(page_name, {}).items() if value
    }
    return SetResult(
        ResultStatus.FAULTY_CHECK if is_faulty else ResultStatus.GRADED,
        set_name,
        reason if is_faulty else "",
        max_points,
        tuple(checks),
        written_answers,
        page.cell_errors,
        page.shortfall,
        hashes,
    )
