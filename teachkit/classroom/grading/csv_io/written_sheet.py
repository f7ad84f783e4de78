"""The sheet in which written answers are scored.

A score belongs to one student's exact words. It survives a regrade and any sorting of the sheet,
and never passes to a changed answer.
"""

import csv
from pathlib import Path

from teachkit.classroom.grading.csv_io import merge
from teachkit.classroom.grading.csv_io.merge import InvalidCellError, SheetMerger
from teachkit.classroom.grading.records import NOTE_PREFIX, Edits, GradeRecord, Snapshot
from teachkit.classroom.grading.records import WrittenColumn as Column
from teachkit.classroom.grading.store import GradeStore
from teachkit.classroom.sheets import (
    Sheet,
    SheetRow,
    escape_formula,
    format_number,
    format_sheet,
    is_same_text,
    parse_number,
    parse_sheet,
    unescape_formula,
)

REPLACED = "replaced"  # in `out_of`, once a later submission has another answer
READ_ONLY_COLUMNS = (Column.QUESTION, Column.ANSWER, Column.OUT_OF, Column.STUDENT, Column.KEY)
POINTS_ADVICE = "Put remarks under `comment`, and extra credit in the grade sheet's `adjustment`."


def parse_written_sheet(path: Path, content: bytes | None) -> Sheet | None:
    if not content or not content.strip():
        return None
    required = {Column.KEY, Column.POINTS}
    if sheet := parse_sheet(path, content, lambda header, _: required <= {*header}, Column):
        return sheet
    raise ValueError(f"{path} has lost its columns `points` and `key`. Put them back.")


def merge_written_sheet(merger: SheetMerger, sheet: Sheet, student_names: set[str]) -> None:
    names = set(map(escape_formula, student_names))
    texts = {
        key: _abbreviate(answer[2]) for key, answer in merger.store.load_written_answers().items()
    }
    all_texts = set(texts.values())
    for row in sheet.rows:
        key = row.get(Column.KEY).lower()
        if (snapshot := merger.store.get_snapshot(key)) and snapshot.target in texts:
            with merger.locate_errors(sheet, row, Column.ANSWER):
                saved_text = _abbreviate(unescape_formula(row.get(Column.ANSWER)))
                merge.validate_alignment(saved_text, texts[snapshot.target], all_texts)
            with merger.locate_errors(sheet, row, Column.STUDENT):
                exported_name = snapshot.cells.get(Column.STUDENT, "")
                merge.validate_alignment(row.get(Column.STUDENT), exported_name, names)
            _merge_row(merger, sheet, row, snapshot)
            continue
        is_answer = key or row.get(Column.ANSWER)  # and not a row of totals or notes
        if is_answer and (row.get(Column.POINTS) or row.get(Column.COMMENT)):
            with merger.locate_errors(sheet, row, Column.KEY):
                raise InvalidCellError(
                    f"{key!r} is no answer's key. Put the key back, or delete the row."
                )


def export_written_sheet(
    store: GradeStore, records: list[GradeRecord], saved_sheet: Sheet | None
) -> bytes | None:
    """Return the sheet, or None if there are no answers. Replaced answers with a score are last."""
    rows: dict[str, tuple[dict[str, str], Edits]] = {}
    for record in records:
        for name, score in record.written_scores.items():
            cells = _build_cells(record.name, name, score.answer.text, score.edits)
            cells[Column.POINTS] = format_number(score.points)
            cells[Column.OUT_OF] = format_number(score.answer.max_points)
            rows[score.key] = cells, score.edits
    for key, answer in store.load_written_answers().items():
        if key not in rows and (edits := store.get_edits(key)):
            rows[key] = _build_cells(*answer, edits) | {Column.OUT_OF: REPLACED}, edits
    if not rows and not saved_sheet:
        return None

    def get_order(key: str) -> tuple[bool, str, str]:
        cells, _ = rows[key]
        return cells[Column.OUT_OF] == REPLACED, cells[Column.QUESTION], key

    notes = [merge.get_notes(edits) for _, edits in rows.values()]
    header = [*Column, *merge.list_note_headings(saved_sheet, [*Column], notes)]
    lines = [[escape_formula(heading.strip()) for heading in header]]
    for key in sorted(rows, key=get_order):
        cells, edits = rows[key]
        exported = {h: cell for h, cell in cells.items() if cell and h != Column.ANSWER}
        manual_values = {field.removeprefix(NOTE_PREFIX): value for field, value in edits.items()}
        cells[Column.KEY] = store.add_snapshot(Snapshot(key, exported, manual_values))
        lines.append([cells.get(heading, "") for heading in header])
    return format_sheet(lines, quoting=csv.QUOTE_ALL)  # or a ; in an answer could start a cell


def _abbreviate(text: str) -> str:
    return " ".join(text[:400].split())[:200]


def _build_cells(student_name: str, exercise_name: str, text: str, edits: Edits) -> dict[str, str]:
    cells = {field.removeprefix(NOTE_PREFIX): value for field, value in edits.items()}
    cells |= {Column.QUESTION: exercise_name, Column.ANSWER: text, Column.STUDENT: student_name}
    return {heading: escape_formula(cell) for heading, cell in cells.items()}


def _merge_row(merger: SheetMerger, sheet: Sheet, row: SheetRow, snapshot: Snapshot) -> None:
    for heading in merge.list_changed_headings(row, snapshot, _is_same_cell):
        with merger.locate_errors(sheet, row, heading):
            if heading == Column.POINTS:
                if (max_points := parse_number(snapshot.cells[Column.OUT_OF])) is None:
                    raise InvalidCellError("this answer was replaced. Score the student's new one.")
                value = merge.parse_points(row.get(heading), max_points, POINTS_ADVICE)
            else:
                value = merge.parse_text(row.get(heading))
            field = heading if heading in Column else NOTE_PREFIX + heading
            merger.apply_edit(
                snapshot.target, field, snapshot.manual_values.get(heading, ""), value
            )


def _is_same_cell(heading: str, exported: str, saved: str) -> bool:
    if heading == Column.POINTS:
        return merge.is_same_points(exported, saved)
    return heading in READ_ONLY_COLUMNS or is_same_text(exported, saved)
