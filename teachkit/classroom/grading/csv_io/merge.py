"""The three-way merge of a saved sheet: its snapshot, its cells, and the store's current values."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from teachkit.classroom.grading.records import NOTE_PREFIX, Edits, Snapshot
from teachkit.classroom.grading.store import GradeStore
from teachkit.classroom.sheets import (
    Sheet,
    SheetRow,
    are_equal_points,
    format_number,
    is_same_text,
    parse_number,
    unescape_formula,
)

MAX_REPORTED_ERRORS = 10
KEY_PATTERN = re.compile(r"(?i)\bk[0-9a-f]{16}\b")


class InvalidCellError(ValueError):
    """A cell cannot be merged. The message is completed with its location."""


class SheetMerger:
    """Applies changed cells to `store`. Call `raise_errors` before committing."""

    def __init__(self, store: GradeStore) -> None:
        self.store = store
        self.errors: list[str] = []

    @contextmanager
    def locate_errors(self, sheet: Sheet, row: SheetRow, heading: str) -> Iterator[None]:
        try:
            yield
        except InvalidCellError as error:
            self.errors.append(f"{sheet.locate(row, heading)}: {error}")

    def apply_edit(self, target: str, field: str, base: str, value: str) -> None:
        """Set a field to `value`, given that it was `base` in the copy that was edited."""
        current = self.store.get_edits(target).get(field, "")
        if value in (base, current):
            return
        if current != base:
            raise InvalidCellError(
                f"{value!r} conflicts with {current!r}, which was saved after this copy was "
                f"exported. Type {current!r} here, and run again. Then reopen to change it."
            )
        self.store.add_edit(target, field, value)

    def raise_errors(self) -> None:
        if self.errors:
            lines = self.errors[:MAX_REPORTED_ERRORS]
            if extra_count := len(self.errors) - len(lines):
                lines.append(f"... and {extra_count} more.")
            raise ValueError(
                "\n".join([*lines, "No edit was merged, and the sheets are as saved."])
            )


def list_changed_headings(
    row: SheetRow, snapshot: Snapshot, is_same: Callable[[str, str, str], bool]
) -> list[str]:
    """Return the headings of the cells for which `is_same(heading, exported, saved)` is false."""
    return [
        heading
        for heading, saved in row.cells.items()
        if saved != (exported := snapshot.cells.get(heading, ""))
        and not is_same(heading, exported, saved)
    ]


def is_same_points(exported: str, saved: str) -> bool:
    value = parse_number(exported)
    return (
        is_same_text(exported, saved)
        if value is None
        else are_equal_points(value, parse_number(saved))
    )


def parse_points(cell: str, max_points: float | None, advice: str) -> str:
    """Return the points in `cell` in canonical form, or "" for a blank."""
    value = parse_number(cell)
    is_too_high = max_points is not None and (value or 0) > max_points
    if cell and (value is None or value < 0 or is_too_high):
        limit = "up" if max_points is None else f"to {format_number(max_points)}"
        raise InvalidCellError(f"{cell!r} is not a number from 0 {limit}. {advice}")
    return format_number(value)


def parse_text(cell: str) -> str:
    if "\n" in cell and KEY_PATTERN.search(cell):
        raise InvalidCellError("a quotation mark is not closed, so this cell holds other rows.")
    return unescape_formula(cell).replace("\r\n", "\n")


def validate_alignment(saved: str, exported: str, values_of_other_rows: set[str]) -> None:
    """Raise if a cell now holds the value of another row, as after sorting only some columns."""
    if saved in values_of_other_rows and not is_same_text(exported, saved):
        raise InvalidCellError(
            f"this row was exported for {exported!r}, not {saved!r}. Sort and move whole rows only."
        )


def get_notes(edits: Edits) -> dict[str, str]:
    """Return the values of the instructor's own columns, by heading."""
    fields = (field for field in edits if field.startswith(NOTE_PREFIX))
    return {field.removeprefix(NOTE_PREFIX): edits[field] for field in fields}


def list_note_headings(
    sheet: Sheet | None, known_headings: Sequence[str], notes: Sequence[dict[str, str]]
) -> list[str]:
    """Return the extra columns of the saved `sheet`, and then any others that have values."""
    saved = [heading for heading in sheet.header if heading.strip()] if sheet else []
    headings = dict.fromkeys([*saved, *(heading for each in notes for heading in each)])
    return [heading for heading in headings if heading not in known_headings]
