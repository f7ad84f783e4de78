"""Merging what the instructor typed into the exported gradebook file.

A course site rejects a column of keys, so the base is the last export. A grade that any earlier
export held may come from a stale copy, and is not an edit.
"""

from collections import defaultdict
from pathlib import Path

from teachkit.classroom.grading.csv_io import merge
from teachkit.classroom.grading.csv_io.merge import InvalidCellError, SheetMerger
from teachkit.classroom.grading.records import (
    EXCUSED,
    MAX_SCORE_RATIO,
    NOTE_PREFIX,
    UploadSnapshot,
    get_assignment_key,
)
from teachkit.classroom.grading.serialization import compute_hash
from teachkit.classroom.lms.base import Gradebook, are_equal_grades
from teachkit.classroom.sheets import (
    Sheet,
    SheetRow,
    format_number,
    is_same_text,
    parse_number,
    parse_sheet,
)

GRADE_FIELD = "grade"


def get_upload_target(assignment: str, roster_id: str) -> str:
    """Return the target under which the edits of one student's exported row are stored."""
    return f"gradebook:{assignment}:{roster_id}"


def merge_upload_sheet(
    merger: SheetMerger, path: Path, content: bytes | None, gradebook: Gradebook
) -> list[str]:
    """Store the edits in `content`, and return a line for each earlier grade that was ignored."""
    snapshot = merger.store.get_upload()
    if not content or not snapshot or merger.store.has_upload(compute_hash(content)):
        return []
    required = {snapshot.id_heading, snapshot.grade_heading}
    known_headings = [*required, *gradebook.sheet.header]
    sheet = parse_sheet(path, content, lambda header, _: required <= {*header}, known_headings)
    if sheet is None:
        raise ValueError(
            f"{path} has lost `{snapshot.id_heading}` or `{snapshot.grade_heading}`. Put it back, "
            "or delete the file."
        )
    return _UploadImporter(merger, sheet, snapshot, gradebook).merge_rows()


class _UploadImporter:
    def __init__(
        self, merger: SheetMerger, sheet: Sheet, snapshot: UploadSnapshot, gradebook: Gradebook
    ) -> None:
        self.merger, self.sheet, self.snapshot, self.site = merger, sheet, snapshot, gradebook.site
        self.history = merger.store.load_uploaded_grades(snapshot.assignment)
        self.downloaded_rows = {entry.id: entry.row.cells for entry in gradebook.entries}
        self.comment_headings = self.site.list_comment_headings(gradebook)
        self.ignored: list[str] = []
        self.max_grade = None
        if (
            snapshot.assignment.endswith(get_assignment_key(gradebook.grade_heading))
            and gradebook.max_points
        ):
            # Format 2 had no column for extra credit.
            is_migrated = not any(e.exported_at for grades in self.history.values() for e in grades)
            self.max_grade = gradebook.max_points * (MAX_SCORE_RATIO if is_migrated else 1)

    def merge_rows(self) -> list[str]:
        snapshot = self.snapshot
        finder = _RowFinder(self.downloaded_rows | snapshot.rows, snapshot)
        for row in self.sheet.rows:
            if roster_id := finder.find_id(row):
                self._merge_row(row, roster_id)
            elif row.get(snapshot.id_heading) and row.get(snapshot.grade_heading):
                with self.merger.locate_errors(self.sheet, row, snapshot.id_heading):
                    raise InvalidCellError(
                        "no one student has this id. Restore it, or delete the row."
                    )
        return self.ignored

    def _merge_row(self, row: SheetRow, roster_id: str) -> None:
        target = get_upload_target(self.snapshot.assignment, roster_id)
        edits, exported = self.merger.store.get_edits(target), self.snapshot.rows.get(roster_id, {})
        base_cells = self.downloaded_rows.get(roster_id, {}) | exported
        for heading, cell in row.cells.items():
            if is_same_text(base_cells.get(heading, ""), cell) or not (cell or heading in exported):
                continue
            with self.merger.locate_errors(self.sheet, row, heading):
                if heading in self.comment_headings:
                    field, value = NOTE_PREFIX + heading, merge.parse_text(cell)
                elif heading == self.snapshot.grade_heading and self._is_new_grade(
                    roster_id, cell, base_cells.get(heading, "")
                ):
                    field, value = GRADE_FIELD, self._parse_grade(cell)
                else:
                    continue
                self.merger.apply_edit(target, field, edits.get(field, ""), value)

    def _is_new_grade(self, roster_id: str, cell: str, base_cell: str) -> bool:
        grade, parse_grade = self.site.parse_grade(cell), self.site.parse_grade
        if are_equal_grades(grade, parse_grade(base_cell)):
            return False
        is_old = any(are_equal_grades(grade, parse_grade(e.grade)) for e in self.history[roster_id])
        if is_old and roster_id in self.snapshot.rows:
            self.ignored.append(f"{roster_id}: {cell}")
        return not is_old

    def _parse_grade(self, cell: str) -> str:
        if cell.upper() == EXCUSED:
            return EXCUSED
        grade = self.site.parse_grade(cell)
        text = format_number(grade) if isinstance(grade, float) else cell
        return merge.parse_points(
            text, self.max_grade, "Put extra credit in the grade sheet's `adjustment`."
        )


class _RowFinder:
    """Finds the student of a saved row, whose id a spreadsheet may have reformatted."""

    def __init__(self, rows: dict[str, dict[str, str]], snapshot: UploadSnapshot) -> None:
        self.rows, self.snapshot = rows, snapshot
        self.ids_by_number: dict[str, list[str]] = defaultdict(list)
        for roster_id, cells in rows.items():
            self.ids_by_number[_round_id(cells.get(snapshot.id_heading, ""))].append(roster_id)

    def find_id(self, row: SheetRow) -> str | None:
        id_heading, saved_id = self.snapshot.id_heading, row.get(self.snapshot.id_heading)
        is_rounded = "E+" in saved_id.upper() and parse_number(saved_id) is not None
        candidates = self.rows if is_rounded else self.ids_by_number.get(_round_id(saved_id), [])
        ids = [
            each
            for each in candidates
            if is_same_text(self.rows[each].get(id_heading, ""), saved_id)
        ]
        if len(ids) > 1:  # the other cells, such as the name, must decide
            headings = [heading for heading in row.cells if heading != self.snapshot.grade_heading]
            counts = {
                each: sum(self.rows[each].get(h) == row.get(h) for h in headings if h != id_heading)
                for each in ids
            }
            ids = [each for each in ids if counts[each] == max(counts.values())]
        return ids[0] if len(ids) == 1 and saved_id else None


def _round_id(cell: str) -> str:
    """Return an id as far as it survives a spreadsheet's 15 digits."""
    value = parse_number(cell)
    return cell if value is None else f"{value:.12g}"
