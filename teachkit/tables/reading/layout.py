"""Finding the table among a file's rows: titles above it, its header, and empty rows within."""

import re
from collections.abc import Iterator
from itertools import batched, chain, islice

import numpy as np
import pandas as pd

from teachkit.notices import count, progress
from teachkit.tables.reading.cells import MISSING
from teachkit.tables.reading.delimited import NUMBER
from teachkit.tables.reading.files import Row

BLOCK = 500  # rows, whose cells are joined by column: a string for each cell takes much memory
NO_ROWS = "The file has no rows of data. It needs column names, and rows below."


def text_columns(
    rows: Iterator[Row], header: int | None, names: list[str], notes: list[str]
) -> Iterator[tuple[str, pd.Series]]:
    """Each column's name and its cells."""
    rows = (row for row in rows if any(map(str.strip, row[1])))
    top = list(islice(rows, 60 + (header or 0)))
    if len(top) < 2:
        raise ValueError(NO_ROWS)
    _name_row_names(top, header, notes)
    if header is None:
        header = _find_header(top, names)
        if above := [cells for number, cells in top if number < header]:
            notes.append(
                f"The column names are in row {header}. Skipped {count(len(above), 'row')} above "
                f"them, starting with {' '.join(above[0]).strip()[:60]!r}."
            )
    numbered = [f"column {j + 1}" for j in range(len(top[0][1]))]
    names = names or (dict(top).get(header, []) if header else numbered)
    if not names or header >= top[-1][0]:
        raise ValueError(f"header={header!r} must be a row of names, with rows of data below it.")
    body = (row for row in chain(top, rows) if row[0] > header)
    last = []
    for name, cells in zip(names, packed(body, names), strict=True):
        last.append(cells.iloc[-1])
        yield name, cells
    if re.match(r"(?i)(grand )?(totals?|sum|average|mean)\b", words := " ".join(last).strip()):
        notes.append(f"Row {cells.index[-1]} was kept, but looks like a summary: {words[:60]!r}.")


def packed(rows: Iterator[Row], names: list[str]) -> Iterator[pd.Series]:
    """The cells under each name, as text, indexed by their row numbers in the file."""
    numbers: list[int] = []
    blocks = []
    for block in progress(batched(rows, BLOCK), "reading"):
        numbers += [number for number, _ in block]
        columns = zip(*(_fitted(*row, names) for row in block), strict=True)
        blocks.append(list(map("\0".join, columns)))
    if not blocks:
        raise ValueError(NO_ROWS)
    index = pd.Index(numbers)
    for pieces in progress(zip(*blocks, strict=True), "columns", len(names)):
        yield pd.Series("\0".join(pieces).split("\0"), index, object)


def _fitted(number: int, cells: list[str], names: list[str]) -> list[str]:
    """One cell for each name. Only empty cells at the end may differ."""
    if len(cells) == (width := len(names)):
        return cells
    if "".join(cells[width:] + names[len(cells) :]).strip():
        raise ValueError(
            f"Row {number} has {count(len(cells), 'cell')}, but there are {width} names. It starts "
            f"with {cells[0][:40]!r}. Correct or delete the row, or set sep=, header= or names=."
        )
    return (cells + [""] * width)[:width]


def _name_row_names(top: list[Row], header: int | None, notes: list[str]) -> None:
    """R starts each row with a name of its own, and leaves that column out of the header."""
    (_, names), *below = [row for row in top if row[0] >= (header or 0)] or top
    firsts = {cells[0] for _, cells in below if not re.fullmatch(r"-?\d*[.,]\d+", cells[0])}
    longer = all(len(cells) == len(names) + 1 for _, cells in below)
    if header != 0 and longer and len(firsts) == len(below) and any(c[-1] for _, c in below):
        data = [any(map(NUMBER.fullmatch, cells)) for _, cells in below]
        if len(names) > 1 and (data[0] or not any(data)):  # or else this is a title, above names
            names.insert(0, "")
            notes.append("The header is one name short, so the first column names the rows.")


def _find_header(top: list[Row], given: list[str]) -> int:
    """The first row that names every column in use. An index column may go without."""
    filled = [{j for j, cell in enumerate(cells) if cell.strip()} for _, cells in top]
    later = filled[len(filled) // 2 :]
    used = {j for j in set().union(*later) if sum(j in row for row in later) > len(later) / 2}
    least = min(2, max(map(len, filled)))  # a lone cell is a title
    full = [i for i, row in enumerate(filled) if used - {0} <= row and len(row | {0}) >= least]
    at = next((i for i in full[:10] if _starts_again(top, i)), full[0] if full else 0)
    number, names = top[at][0], [cell.strip() for cell in top[at][1]]
    numeric = [name for name in names if name and all(map(NUMBER.fullmatch, name.split()))]
    if given:  # they replace a row of words above numbers, and no other
        return number if names == given or (not numeric and _heads_numbers(top, at)) else 0
    if at and top[at - 1][0] == number - 1 and len(filled[at - 1]) > max(1, len(used) / 2):
        raise ValueError(
            f"Row {number - 1} or row {number} could hold the column names: the first has fewer "
            f"cells. Give every column a name, or say which row it is, as in header={number - 1}."
        )
    steps = set(np.diff([int(name) for name in numeric if name.isdigit()]))
    if len(numeric) > 2 and all(map(str.isdigit, numeric)) and len(steps) == 1 and min(steps) > 0:
        numeric = []  # such as years
    below = {(j, cell.strip()) for _, cells in top[at + 1 :] for j, cell in enumerate(cells)}
    values = [n for j, n in enumerate(names) if n and (n in numeric or (j, n) in below)]
    repeated = any(cells == top[at][1] for _, cells in top[at + 1 :])  # as in files that are joined
    if len(values) >= len(filled[at]) / 3 and (numeric or not repeated):
        raise ValueError(
            f"Row {number} should hold the column names, but has values such as {values[0]!r}. If "
            "there are no names, pass header=0, or your own as names=. Or pass the number of their "
            "row, as in header=1."
        )
    return number


def _heads_numbers(top: list[Row], i: int) -> bool:
    """Whether this row has words wherever the next one has numbers."""
    pairs = zip(top[i][1], top[min(i + 1, len(top) - 1)][1], strict=False)
    over = [name.strip() for name, below in pairs if name and NUMBER.fullmatch(below.strip())]
    return bool(over) and all(name[:1].isalpha() and name not in MISSING for name in over)


def _starts_again(top: list[Row], i: int) -> bool:
    """Whether a header follows an empty row. After numbers, it is data with a stray word."""
    after_gap = i > 0 and top[i - 1][0] < top[i][0] - 1
    return (
        after_gap and _heads_numbers(top, i) and not any(map(NUMBER.fullmatch, top[i - 1][1][1:]))
    )
