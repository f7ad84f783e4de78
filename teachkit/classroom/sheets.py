"""Reading and writing CSV files that people open in spreadsheets. Every cell is text."""

import csv
import io
import itertools
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

MAX_FILE_BYTES = 200_000_000
MAX_HEADER_INDEX = 20  # the number of title rows that may precede the header
FORMULA_PREFIXES = ("=", "+", "-", "@")
POINTS_TOLERANCE = 0.0051  # a spreadsheet or a course site may round to two decimals

type Quoting = Literal[0, 1, 2]  # a constant such as csv.QUOTE_ALL
type HeaderTest = Callable[[list[str], list[str]], bool]  # gets a row and the next one


@dataclass(frozen=True)
class SheetRow:
    number: int  # as a spreadsheet counts, from 1
    cells: dict[str, str]  # by heading; a row that was cut short lacks the last ones

    def get(self, heading: str) -> str:
        return self.cells.get(heading, "")


@dataclass(frozen=True)
class Sheet:
    path: Path
    header: list[str]  # a repeated heading has spaces appended, to make it unique
    rows: list[SheetRow]
    delimiter: str

    def locate(self, row: SheetRow, heading: str) -> str:
        return f"{self.path}, row {row.number}, column `{heading.strip()}`"


def read_file(path: Path) -> bytes | None:
    """Return the content of `path`, or None if it does not exist."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"{path} is larger than {MAX_FILE_BYTES // 10**6} MB.")
        return path.read_bytes()
    except FileNotFoundError:
        return None


def parse_sheet(
    path: Path, content: bytes, is_header: HeaderTest, known_headings: Iterable[str] = ()
) -> Sheet | None:
    """Parse the table that starts at the first row that passes `is_header`, if there is one.

    A heading that differs from one of `known_headings` only in case or spacing takes its spelling.
    """
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8".') from None
    spellings = {_normalize_heading(heading): heading for heading in known_headings}
    for delimiter in ",;\t":
        try:
            first_rows = list(itertools.islice(_read_rows(text, delimiter), MAX_HEADER_INDEX + 1))
        except csv.Error:  # a cell over the size limit, which the strict pass reports
            first_rows = [(1, next(csv.reader([text.partition("\n")[0]], delimiter=delimiter)))]
        for index, (_, cells) in enumerate(first_rows):
            header = [
                cell if spellings.get(_normalize_heading(cell)) in cells else
                spellings.get(_normalize_heading(cell), cell)
                for cell in cells
            ]  # fmt: skip
            next_cells = first_rows[index + 1][1] if index + 1 < len(first_rows) else []
            if is_header(header, next_cells):
                return _build_sheet(path, text, delimiter, header, index)
    return None


def format_sheet(
    rows: Iterable[Sequence[object]], delimiter: str = ",", quoting: Quoting = csv.QUOTE_MINIMAL
) -> bytes:
    """Return `rows` as CSV, with the byte-order mark from which Excel infers UTF-8."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def parse_number(cell: str) -> float | None:
    """Return the value of `cell`, with a decimal point or comma, or None if it is not a number.

    >>> parse_number(" 7,50"), parse_number("−1"), parse_number("EX")
    (7.5, -1.0, None)
    """
    text = unicodedata.normalize("NFKC", cell).strip().removeprefix("'")
    text = text.replace(",", ".").replace("−", "-").replace("–", "-")
    if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", text):
        return None
    return value if math.isfinite(value := float(text)) else None


def parse_grouped_number(cell: str) -> float | None:
    """Like `parse_number`, for a cell with at most two decimals, which may group its thousands.

    >>> [parse_grouped_number(cell) for cell in ("1,000", "1.000,50", "1 000", "2,50")]
    [1000.0, 1000.5, 1000.0, 2.5]
    """
    text = unicodedata.normalize("NFKC", cell).strip()
    if match := re.fullmatch(r"[1-9]\d{0,2}([,. '’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?", text):
        text = text.replace(match[1], "")
    return parse_number(text)


def format_number(value: float | None) -> str:
    """Return `value` without trailing zeros, or "" for None."""
    return "" if value is None else f"{round(value, 6) + 0:.15g}"


def are_equal_points(first: float | None, second: float | None) -> bool:
    if first is None or second is None:
        return first is second
    return abs(first - second) <= POINTS_TOLERANCE


def escape_formula(cell: str) -> str:
    """Prefix text that a spreadsheet would evaluate as a formula."""
    is_formula = cell.lstrip().startswith(FORMULA_PREFIXES) and parse_number(cell) is None
    return f"'{cell}" if is_formula else cell


def unescape_formula(cell: str) -> str:
    return (
        cell[1:]
        if cell.startswith("'") and cell[1:].lstrip().startswith(FORMULA_PREFIXES)
        else cell
    )


def is_same_text(exported: str, saved: str) -> bool:
    """Return whether a spreadsheet could have saved the cell `exported` as `saved`.

    >>> is_same_text("00123", "123"), is_same_text("1200000042", "1.2E+09")
    (True, True)
    """
    exported, saved = (
        unescape_formula(cell.strip()).replace("\r\n", "\n") for cell in (exported, saved)
    )
    if exported == saved:
        return True
    exported_value, saved_value = parse_number(exported), parse_number(saved)
    if exported_value is None or saved_value is None or saved.startswith("'"):
        # A legacy encoding replaces the characters that it lacks.
        pairs = zip(exported, saved, strict=False)
        is_replaced = all(a == b or (not a.isascii() and b == "?") for a, b in pairs)
        if re.fullmatch(r"\d\d?[/-]\d\d?", exported) and is_date(saved):
            return True
        if exported.endswith("%") and saved.endswith("%") and parse_number(saved[:-1]) is not None:
            return parse_number(exported[:-1]) == parse_number(saved[:-1])
        if (
            exported == f"({saved.removeprefix('-')})" and saved_value is not None
        ):  # as in accounting
            return True
        is_boolean = saved in ("TRUE", "FALSE") and exported.upper() == saved
        return (len(exported) == len(saved) and is_replaced) or is_boolean
    if match := re.fullmatch(r"\d[.,]?(\d*)[eE]\+?(\d+)", saved):  # rounded to its digits
        unit = 10.0 ** (int(match[2]) - min(len(match[1]), 14))
        return abs(exported_value - saved_value) <= unit
    if saved.startswith("0") and len(saved) > len(exported):  # only a person adds zeros
        return False
    return math.isclose(exported_value, saved_value, rel_tol=1e-14 if saved.endswith("0") else 0)


def is_date(cell: str) -> bool:
    """Return whether `cell` is spelled as a spreadsheet spells a date or a time."""
    month = r"(?i:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])"
    with_month = rf"\d\d?[-. ]+{month}|{month}[-. ]+\d\d"
    return bool(re.fullmatch(rf"\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}|\d\d?:\d\d.*|{with_month}", cell))


def _normalize_heading(heading: str) -> str:
    return re.sub(r"[\s_-]+", " ", heading.strip().casefold())


def _read_rows(text: str, delimiter: str, strict: bool = False) -> Iterable[tuple[int, list[str]]]:
    """Yield the number and the stripped cells of each row that is not empty."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=strict)
    for number, row in enumerate(reader, start=1):
        if any(cells := [cell.strip() for cell in row]):
            yield number, cells


def _build_sheet(path: Path, text: str, delimiter: str, header: list[str], index: int) -> Sheet:
    rows: list[tuple[int, list[str]]] = []
    try:
        for row in _read_rows(text, delimiter, strict=True):
            rows.append(row)  # one by one, so that the rows before an error locate it
    except csv.Error:
        number = rows[-1][0] + 1 if rows else 1
        raise ValueError(f"{path}, row {number}: a quotation mark is not closed.") from None
    width = max(i + 1 for _, cells in rows[index:] for i, cell in enumerate(cells) if cell)
    unique_header: dict[str, None] = {}
    for heading in (header + [""] * width)[:width]:
        while heading in unique_header:
            heading += " "
        unique_header[heading] = None
    body = [
        SheetRow(number, dict(zip(unique_header, cells, strict=False)))
        for number, cells in rows[index + 1 :]
    ]
    return Sheet(path, list(unique_header), body, delimiter)
