"""Step 1: from a file, as people really save it, to columns of numbers, dates and text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import pandas as pd
from numpy.dtypes import ObjectDType
from pandas.api.types import is_string_dtype

from teachkit.notices import notify
from teachkit.tables.kinds import as_text
from teachkit.tables.reading import files
from teachkit.tables.reading.arff import arff
from teachkit.tables.reading.columns import Typist, labels, tidy
from teachkit.tables.reading.delimited import delimited
from teachkit.tables.reading.layout import text_columns
from teachkit.tables.words import as_list, find_column, listed

READING = ["sep", "decimal", "encoding", "header", "sheet", "dayfirst", "names", "missing", "text"]
DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|datum|timestamp)($|[\W_])")


class Read(NamedTuple):
    table: pd.DataFrame
    notes: list[str]
    code: str  # the line that reads the table again


def read_table(
    source: Any,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: int | None = None,
    names: Iterable[str] = (),
    sheet: str | None = None,
    dayfirst: bool | None = None,
    missing: Iterable[str | float] = (),
    text: Iterable[str] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx or ARFF file into columns of numbers, dates and text.

    `source` is a path, an open file, or a DataFrame whose text columns are yet to be typed.
    A notice tells of anything that was skipped. Where the file could be read in two ways, the
    error names the argument that settles it:

    - `sep`, `decimal` and `encoding`: such as ";", "," and "cp1251". sep=" " is any run of spaces;
    - `header`: the row of the column names, counting from 1, or 0 if there is none;
    - `names`: the column names, for a file that has none or to replace its own;
    - `sheet`: the name of a workbook's sheet;
    - `dayfirst`: whether 01/02/2024 is in February;
    - `missing`: more words or numbers that mean "no value";
    - `text`: columns to keep as they are written.

    >>> import io
    >>> read_table(io.StringIO("city;price\\nKöln;1.250,5\\nBonn;?"))
       city   price
    0  Köln  1250.5
    1  Bonn     NaN
    """
    table, notes, _ = load(**locals())
    for note in notes:
        notify(note)
    return table


def load(source: Any, called: str = "data", **options: Any) -> Read:
    """What `read_table` does, with its notices handed back. `called` names a DataFrame in code."""
    sep, decimal, encoding, header, sheet, dayfirst = map(options.get, READING[:6])
    names, missing, text = (as_list(options.get(name)) for name in READING[6:])
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    notes: list[str] = []
    typist = Typist(notes, missing, decimal, dayfirst)
    arguments = "".join(f", {name}={value!r}" for name, value in options.items())
    if isinstance(source, pd.DataFrame):
        files.check_shape(*source.shape)
        source = source.set_axis(names, axis=1) if names else source
        table = _assemble(_frame_columns(source), typist, text, ".")
        was_text = {str(name) for name, column in source.items() if is_string_dtype(column.dtype)}
        if typed := [n for n in table if n in was_text and table[n].dtype.kind in "ifM"]:
            notes.append(f"The text in {listed(typed)} is read as numbers or dates. See text=.")
        return Read(table, notes, f"table = tk.read_table({called}{arguments})")

    data, path = files.contents(source)
    if is_arff := path.suffix.lower() == ".arff":
        columns, sep = arff(data, encoding, names), ","
    elif path.suffix.lower() in files.WORKBOOKS:
        rows = files.workbook(data, sheet, decimal or ".", notes)
        columns, sep = text_columns(rows, header, names, notes), ","
    else:
        rows, sep = delimited(data, encoding, sep)
        columns = text_columns(rows, header, names, notes)
    usual = "." if sep in ", " else None  # where commas or spaces part cells, a point is the rule
    table = _assemble(columns, typist, text, usual, declared=is_arff)
    where = path.as_posix() if path.name else "your file"
    return Read(table, notes, f"table = tk.read_table({where!r}{arguments})")


def _frame_columns(frame: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """A DataFrame's columns, with rows counted from 1. An index of dates is a column too."""
    if isinstance(frame.index, pd.DatetimeIndex):
        frame = frame.reset_index(names=frame.index.name or "date", allow_duplicates=True)
    for name, column in frame.set_axis(pd.RangeIndex(1, len(frame) + 1)).items():
        is_text = isinstance(column.dtype, ObjectDType | pd.StringDtype | pd.PeriodDtype)
        yield str(name), as_text(column) if is_text else column


def _assemble(
    columns: Iterable[tuple[str, pd.Series]],
    typist: Typist,
    text: list[str],
    usual: str | None,
    declared: bool = False,
) -> pd.DataFrame:
    """Name and type each column. `usual` is the decimal mark, if no cell shows which it is."""
    table: dict[str, Any] = {}
    unsettled, notes = {}, typist.notes
    as_written = {name.strip().casefold() for name in text}
    for j, (given, cells) in enumerate(columns, start=1):
        given = unicodedata.normalize("NFC", " ".join(given.split()))
        name = given or f"column {j}"
        while name in table:
            name += f" ({j})"
        if given and name != given:
            notes.append(f"Two columns are named {given!r}. The later one is now {name!r}.")
        if name.casefold() in as_written or (declared and cells.dtype == object):
            column = labels(tidy(as_text(cells), ["", *typist.missing]), cells.index)
        elif cells.dtype != object:
            column = cells
        elif (column := typist.read(name, cells)) is None:
            unsettled[name] = cells
        if column is not None and re.fullmatch(r"(Unnamed: \d+)?", given):
            if column.isna().all():
                continue
            if j == 1 and column.dtype == "int64" and column.is_unique:
                notes.append("The unnamed first column numbers the rows, and is left out.")
                continue
        table[name] = column
    table |= {name: typist.settle(name, cells, usual) for name, cells in unsettled.items()}
    for name in table:
        table[name] = column = typist.without_codes(table[name])
        dated = DATE_NAME.search(name) and column.dtype.kind in "if"
        if dated and 20_000 < column.min() < column.max() < 60_000:  # from 1954 to 2064
            table[name] = pd.to_datetime(column, unit="D", origin="1899-12-30").dt.round("s")
            notes.append(f"Column {name!r} is read as a spreadsheet's serial numbers for dates.")
    if len(table) == 1:
        notes.append("There is only one column. If that is wrong, pass sep=, as in sep=' '.")
    for name in text:
        find_column(name, table, "text")
    return pd.DataFrame(table).reset_index(drop=True)
