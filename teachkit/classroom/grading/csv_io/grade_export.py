"""Exporting the grade records as the grade sheet."""

import csv

from teachkit.classroom.grading.csv_io import merge
from teachkit.classroom.grading.records import (
    Column,
    GradeRecord,
    GradeStatus,
    Snapshot,
    WrittenColumn,
)
from teachkit.classroom.grading.store import GradeStore
from teachkit.classroom.sheets import (
    Sheet,
    escape_formula,
    format_number,
    format_sheet,
    parse_number,
)

LEADING_COLUMNS = (Column.STUDENT, Column.STUDENT_ID, Column.EXERCISE_SET)  # then the exercises
LATE = "late"


def export_grade_sheet(
    store: GradeStore, records: list[GradeRecord], saved_sheet: Sheet | None
) -> bytes:
    """Return the sheet, and store a snapshot of each row. `saved_sheet` gives extra columns."""
    by_set = sorted(records, key=lambda record: record.row.set_name)
    exercise_names = [*{name: None for record in by_set for name in record.max_points}]
    header = [*dict.fromkeys([*LEADING_COLUMNS, *exercise_names, *Column])]
    notes = [merge.get_notes(record.edits) for record in records]
    header += merge.list_note_headings(saved_sheet, header, notes)
    numeric_headings = {*exercise_names, Column.SCORE, Column.MAX_SCORE, Column.SEED}

    lines: list[list[object]] = [[escape_formula(heading.strip()) for heading in header]]
    for record in records:
        snapshot = build_snapshot(record)
        cells = snapshot.cells | {Column.KEY: store.add_snapshot(snapshot)}
        lines.append(
            [
                _to_number(cells.get(h, "")) if h in numeric_headings else cells.get(h, "")
                for h in header
            ]
        )
    return format_sheet(lines, quoting=csv.QUOTE_NONNUMERIC)


def build_snapshot(record: GradeRecord) -> Snapshot:
    manual_values = {field: value for field, value in record.edits.items() if field in Column}
    manual_values |= merge.get_notes(record.edits)
    texts = build_automatic_cells(record) | manual_values
    cells = {heading: escape_formula(text) for heading, text in texts.items()}
    cells |= {name: format_number(points) for name, points in record.points.items()}
    cells |= {Column.SCORE: record.score_text, Column.ADJUSTMENT: str(record.adjustment or "")}

    answer_keys = {}
    for name, score in record.written_scores.items():
        if name not in record.overrides:
            answer_keys[name] = score.key
            manual_values[name] = score.edits.get(WrittenColumn.POINTS, "")
    manual_values |= {name: format_number(points) for name, points in record.overrides.items()}
    return Snapshot(
        record.row.target, _drop_blanks(cells), _drop_blanks(manual_values), answer_keys
    )


def build_automatic_cells(record: GradeRecord) -> dict[str, str]:
    """Return the fixed columns of `record` as they would be without edits to them."""
    row, stored, match = record.row, record.row.stored_result, record.roster_match
    cells: dict[str, str] = {Column.EXERCISE_SET: row.set_name}
    if stored and row.student:
        cells |= {
            Column.STUDENT: row.student.name,
            Column.STUDENT_ID: row.student.site_id,
            Column.MAX_SCORE: format_number(sum(stored.result.max_points.values()) or None),
            Column.STATUS: GradeStatus.PENDING if record.is_pending else stored.result.status_text,
            Column.FILE: stored.submission.path,
            Column.FEEDBACK: row.page_name,
            Column.SEED: str(stored.seed),
        }
    cells[Column.LATE] = LATE if record.is_late else ""
    cells[Column.GROUP] = match.names if match and match.is_group else ""
    return cells


def _drop_blanks(cells: dict[str, str]) -> dict[str, str]:
    return {heading: cell for heading, cell in cells.items() if cell}


def _to_number(cell: str) -> str | float:
    """Return a numeric cell as a number, which the writer leaves unquoted."""
    if cell.isdecimal():
        return int(cell)
    value = parse_number(cell) if cell else None
    return cell if value is None else value
