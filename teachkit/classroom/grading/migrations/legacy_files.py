"""Reading the files of formats 1 and 2 that accompany the grade sheet."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

from teachkit.classroom.grading.csv_io.written_sheet import parse_written_sheet
from teachkit.classroom.grading.outputs import OutputPaths
from teachkit.classroom.grading.records import WrittenColumn
from teachkit.classroom.sheets import Sheet, read_file
from teachkit.exercises.details import ChallengeScore, ClaimAssessment, ClaimVerdict


class LegacyAnswer(TypedDict):
    key: str
    text: str
    most: int
    blank: bool


@dataclass(frozen=True)
class LegacyFiles:
    """The dictionaries are keyed by feedback page, and then by exercise, unless noted."""

    answers: dict[str, dict[str, LegacyAnswer]]
    challenge_scores: dict[str, dict[str, ChallengeScore]]
    answer_hashes: dict[str, dict[str, str | None]]
    written_rows: dict[str, dict[str, str]]  # by the answer's key, as of the last run
    written_sheet: Sheet | None
    upload_assignment: str  # the set names and the column's heading
    upload_rows: dict[str, dict[str, str]]  # by the student's id
    uploaded_grades: dict[str, list[str]]  # by the student's id and the assignment


def read_legacy_files(paths: OutputPaths) -> LegacyFiles:
    directory = paths.feedback_directory
    details, gradebook = (
        _read_json(directory / ".details.json"),
        _read_json(directory / ".gradebook.json"),
    )
    pages = details.get("pages", {})
    written_sheet = parse_written_sheet(paths.written_sheet, read_file(paths.written_sheet))
    return LegacyFiles(
        {page: each["written"] for page, each in pages.items()},
        {
            page: {name: _build_challenge_score(claim) for name, claim in each["claims"].items()}
            for page, each in pages.items()
        },
        _read_json(directory / ".answers.json"),
        details.get("marks", {}),
        written_sheet,
        gradebook.get("assignment", ""),
        gradebook.get("made", {}),
        gradebook.get("given", {}),
    )


def list_written_rows(files: LegacyFiles) -> dict[str, dict[str, str]]:
    """Return the cells of each written answer: the sheet's, over those that the last run kept.

    A blank may come from an older copy of the sheet, so it erases nothing.
    """
    rows = {key: dict(cells) for key, cells in files.written_rows.items()}
    for row in files.written_sheet.rows if files.written_sheet else []:
        key = row.get(WrittenColumn.KEY).lower()
        if key and (key in rows or not files.written_rows):
            cells = {h: cell for h, cell in row.cells.items() if cell and h != WrittenColumn.KEY}
            rows.setdefault(key, {}).update(cells)
    return rows


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError):
        raise ValueError(
            f"{path} is damaged. Restore it from the last `-earlier` copy of its directory, or "
            "delete it to go on with what the sheets hold."
        ) from None


def _build_challenge_score(fields: dict[str, Any]) -> ChallengeScore:
    claim = None
    if "claim" in fields:
        claim = ClaimAssessment(fields["claim"], ClaimVerdict(fields["is"]), fields["low"])
    identity = fields["id"], fields["metric"], fields["hidden"], fields["learned"]
    return ChallengeScore(*identity, claim, tuple(fields["ids"]))
