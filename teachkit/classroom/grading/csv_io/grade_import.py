"""Merging the edits in a saved grade sheet into the store."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from teachkit.classroom.grading.csv_io import merge
from teachkit.classroom.grading.csv_io.grade_export import build_automatic_cells
from teachkit.classroom.grading.csv_io.merge import InvalidCellError, SheetMerger
from teachkit.classroom.grading.records import (
    EXCUSED,
    MAX_SCORE_RATIO,
    NOTE_PREFIX,
    POINTS_PREFIX,
    SCORE_BASIS_FIELD,
    Adjustment,
    Column,
    GradeRecord,
    GradeStatus,
    Snapshot,
    StoredRow,
    WrittenColumn,
)
from teachkit.classroom.grading.serialization import compute_hash
from teachkit.classroom.grading.totals import RecordBuilder
from teachkit.classroom.sheets import (
    Sheet,
    SheetRow,
    are_equal_points,
    escape_formula,
    format_number,
    is_date,
    is_same_text,
    parse_number,
    parse_sheet,
)

READ_ONLY_COLUMNS = (Column.FEEDBACK, Column.SEED, Column.KEY)
SUMMARY_LABELS = ("total", "totals", "sum", "average", "mean", "median")  # of a row of statistics
POINTS_ADVICE = "Put extra credit in `adjustment`, and remarks in a column of your own."


def parse_grade_sheet(path: Path, content: bytes, exercise_names: Iterable[str]) -> Sheet | None:
    def is_header(cells: list[str], _: list[str]) -> bool:
        return Column.KEY in cells or sum(cell in Column for cell in cells) > 2

    return parse_sheet(path, content, is_header, [*Column, *exercise_names])


def normalize_set_name(cell: str) -> str:
    """Restore the leading zero that a spreadsheet drops from a set's name."""
    value = parse_number(cell)
    return cell.lower() if value is None else f"{value:02g}"


def list_row_keys(sheet: Sheet) -> list[str]:
    """Return the snapshot key of each row. A row that has none in the sheet gets a derived one."""
    keys, counts = [], Counter[str]()
    for row in sheet.rows:
        if merge.KEY_PATTERN.fullmatch(key := row.get(Column.KEY)):
            keys.append(key.lower())
        elif row.get(Column.FEEDBACK):  # from formats 1 and 2, or the key was deleted
            keys.append(compute_hash([row.get(Column.FEEDBACK), key]))
        else:
            names = [row.get(Column.STUDENT), row.get(Column.STUDENT_ID).lstrip("'0")]
            key = compute_hash([*names, normalize_set_name(row.get(Column.EXERCISE_SET))])
            counts[key] += 1
            keys.append(f"{key} {counts[key]}")
    return keys


class GradeSheetImporter:
    """Merges one saved grade `sheet`."""

    def __init__(self, merger: SheetMerger, builder: RecordBuilder, sheet: Sheet) -> None:
        self.merger, self.builder, self.sheet, self.store = merger, builder, sheet, merger.store
        self.rows = {row.target: row for row in builder.rows}
        self.set_names = {row.set_name for row in builder.rows} - {""}
        self.exercise_names = set(builder.list_exercise_names())
        self.exported_values = {
            Column.STUDENT: {escape_formula(r.student.name) for r in builder.rows if r.student},
            Column.FILE: {
                escape_formula(row.stored_result.submission.path)
                for row in builder.rows
                if row.stored_result
            },
        }

    def merge_rows(self) -> None:
        names_by_key: dict[str, str] = {}
        for row, key in zip(self.sheet.rows, list_row_keys(self.sheet), strict=True):
            is_summary = row.get(Column.STUDENT).lower().rstrip(":") in SUMMARY_LABELS
            if is_summary and not (row.get(Column.KEY) or row.get(Column.STUDENT_ID)):
                continue
            with self.merger.locate_errors(self.sheet, row, Column.KEY):
                name = row.get(Column.STUDENT)
                if names_by_key.setdefault(key, name) != name:
                    raise InvalidCellError(
                        f"{name!r} has the key of {names_by_key[key]!r}. To add a student, fill "
                        "in an empty row."
                    )
                self._merge_row(row, self.store.get_snapshot(key) or self._add_row(row, key))

    def _add_row(self, row: SheetRow, key: str) -> Snapshot:
        is_exported = row.get(Column.FILE) in self.exported_values[Column.FILE]
        if row.get(Column.KEY) or row.get(Column.FEEDBACK) or is_exported:
            raise InvalidCellError(
                f"{row.get(Column.KEY)!r} is no row's key in this store. Put the key back, or "
                "delete the row."
            )
        set_name = min(self.set_names) if len(self.set_names) == 1 else ""
        stored_row = StoredRow(self.store.add_row(None), None, "", set_name, False, None)
        self.store.set_row_result(stored_row.id, None, set_name)
        self.rows[stored_row.target] = stored_row
        self.store.add_snapshot(snapshot := Snapshot(stored_row.target, {}), key)
        return snapshot

    def _merge_row(self, row: SheetRow, snapshot: Snapshot) -> None:
        if snapshot.target not in self.rows:
            raise InvalidCellError("this key belongs to the sheet of written answers.")
        headings = merge.list_changed_headings(row, snapshot, self._is_same_cell)
        # The set determines the limits of the points, and the points those of the score.
        order: dict[str, int] = {Column.EXERCISE_SET: -2, Column.MAX_SCORE: -1, Column.SCORE: 1}
        for heading in sorted(headings, key=lambda each: order.get(each, 0)):
            with self.merger.locate_errors(self.sheet, row, heading):
                record = self.builder.build_record(self.rows[snapshot.target])
                self._merge_cell(record, heading, row, snapshot)

    def _is_same_cell(self, heading: str, exported: str, saved: str) -> bool:
        if heading in self.exercise_names or heading in (Column.SCORE, Column.MAX_SCORE):
            return merge.is_same_points(exported, saved)
        if heading == Column.ADJUSTMENT and (adjustment := Adjustment.parse(exported)):
            # A spreadsheet may drop the format of a percentage.
            fraction = (
                Adjustment(round(adjustment.amount / 100, 9))
                if adjustment.is_percentage
                else adjustment
            )
            return Adjustment.parse(saved) in (adjustment, fraction)
        if heading in (Column.STUDENT, Column.STUDENT_ID) and is_date(saved):  # as is "jan5"
            return any(map(str.isdigit, exported))
        return heading in READ_ONLY_COLUMNS or is_same_text(exported, saved)

    def _merge_cell(
        self, record: GradeRecord, heading: str, row: SheetRow, snapshot: Snapshot
    ) -> None:
        target, field, cell = snapshot.target, heading, row.get(heading)
        if heading in self.exported_values and record.result:
            exported = snapshot.cells.get(heading, "")
            merge.validate_alignment(cell, exported, self.exported_values[Column(heading)])
        match heading:
            case Column.EXERCISE_SET:
                return self._change_set(record, normalize_set_name(cell))
            case Column.FILE if record.result:
                return None
            case Column.SCORE:
                value = _parse_score(record, row, snapshot)
                if value and value != record.typed_score:
                    self.store.add_edit(target, SCORE_BASIS_FIELD, format_number(record.points_sum))
                elif record.typed_score and not value and Column.SCORE in snapshot.manual_values:
                    self.store.add_edit(target, SCORE_BASIS_FIELD, "")
            case Column.MAX_SCORE:
                value = merge.parse_points(cell, sum(record.max_points.values()) or None, "")
                if value and float(value) < (record.points_sum or 0) / MAX_SCORE_RATIO:
                    raise InvalidCellError(f"{cell!r} is far below the points of this row.")
                value = "" if value == build_automatic_cells(record).get(heading) else value
            case Column.ADJUSTMENT:
                value = _parse_adjustment(cell, record.max_score)
            case _ if heading in Column:
                value = _parse_fixed_text(record, Column(heading), cell)
            case _ if heading in snapshot.answer_keys:
                target, field = snapshot.answer_keys[heading], WrittenColumn.POINTS
                value = merge.parse_points(cell, record.max_points.get(heading), POINTS_ADVICE)
            case _ if heading in record.max_points:
                field = POINTS_PREFIX + heading
                value = merge.parse_points(cell, record.max_points[heading], POINTS_ADVICE)
                if value and are_equal_points(float(value), record.automatic_points.get(heading)):
                    value = ""
            case _ if heading in self.exercise_names and cell:
                raise InvalidCellError(
                    f"this row is for set {record.row.set_name!r}, which lacks it."
                )
            case _:
                field, value = NOTE_PREFIX + heading, merge.parse_text(cell)
        return self.merger.apply_edit(target, field, snapshot.manual_values.get(heading, ""), value)

    def _change_set(self, record: GradeRecord, set_name: str) -> None:
        row = record.row
        if not set_name or set_name == row.set_name:
            return
        if record.result and record.result.set_name:
            raise InvalidCellError(f"this submission answers set {row.set_name}.")
        if not self.builder.get_max_points(set_name):
            raise InvalidCellError(
                f"there is no set {set_name!r}. An assignment needs --assignment."
            )
        self.store.set_row_result(row.id, row.stored_result, set_name, row.is_replaced)
        self.rows[row.target] = replace(row, set_name=set_name)


def _parse_score(record: GradeRecord, row: SheetRow, snapshot: Snapshot) -> str:
    """Return the typed total, or "" if the cell is blank or is what the points add up to."""
    cell, adjustment = row.get(Column.SCORE), record.adjustment
    if cell.upper() in (EXCUSED, "EXCUSED"):
        return EXCUSED
    saved_points = [parse_number(row.get(name)) for name in record.max_points]
    saved_sum = (
        sum(filter(None, saved_points)) if saved_points and None not in saved_points else None
    )
    sums = [total for total in (saved_sum, record.points_sum) if total is not None]
    if adjustment:  # a copy that showed an adjustment also showed the adjusted score
        unadjusted = [] if Column.ADJUSTMENT in snapshot.cells else sums
        sums = [*unadjusted, *map(adjustment.apply, sums)]
    if not cell or any(are_equal_points(parse_number(cell), total) for total in sums):
        return ""
    value = merge.parse_points(cell, record.max_score, POINTS_ADVICE)
    if adjustment and Column.ADJUSTMENT in snapshot.cells and value != record.typed_score:
        raise InvalidCellError(
            f"this score includes the adjustment {adjustment}. Change the adjustment, or empty it."
        )
    return value


def _parse_adjustment(cell: str, max_score: float | None) -> str:
    if not cell:
        return ""
    adjustment = Adjustment.parse(cell)
    limit = 100 if adjustment and adjustment.is_percentage else max_score or 100
    if adjustment is None or abs(adjustment.amount) > limit:
        raise InvalidCellError(
            f"{cell!r} is neither points up to the maximum, such as +1 or -2, nor a share such as "
            "-10%. Put the reason in `adjustment_reason`."
        )
    return str(adjustment)


def _parse_fixed_text(record: GradeRecord, column: Column, cell: str) -> str:
    value = merge.parse_text(cell)
    if column is Column.STUDENT_ID:
        if is_date(value) or re.fullmatch(r"\d[.,]?\d*E\+\d+", value):
            raise InvalidCellError(
                f"a spreadsheet has turned this id into {cell}. Type ' before it."
            )
        value = re.sub(r"^(\d+)[.,]0+$", r"\1", value.removeprefix("'"))
    if column is Column.STATUS and value.lower() in GradeStatus:
        return GradeStatus.WITHDRAWN if value.lower() == GradeStatus.WITHDRAWN else ""
    return "" if value == build_automatic_cells(record).get(column) else value
