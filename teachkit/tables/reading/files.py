"""Opening a file: its bytes, the lines of a text file, and the rows of a workbook."""

import io
import re
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd

from teachkit.notices import one_of
from teachkit.tables.words import listed

Row = tuple[int, list[str]]  # a row's number, as an editor or a spreadsheet shows it, and its cells

MOST_BYTES, MOST_WORKBOOK_BYTES = 1_000_000_000, 100_000_000  # a workbook is unpacked all at once
MOST_CELLS, MOST_COLUMNS = 60_000_000, 2_000
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
OTHER_FILES = re.compile(r"\.(zip|gz|json|ipynb|parquet|numbers|pdf|docx?|png|jpe?g|html?|xml)")
OTHER_STARTS = re.compile(rb'\x89PNG|\xff\xd8\xff|%PDF|PK\x03\x04|\s*(<[!?]|(\[\s*)?\{\s*")')
# Other alphabets, taken for Windows-1252, give runs of accents, or signs in the middle of words.
GARBLED = re.compile(r"[^\0-\x7f\xa0…–—€£]{4}|[A-Za-z][£¥¯³¹¿¼¾][a-zÀ-ÿ]|[¡-¿À-ÿ][¡-¬¯µ-¿][À-ÿ]")


def contents(source: Any) -> tuple[bytes, Path]:
    """The bytes of a path or an open file, and its path."""
    is_open = hasattr(source, "read")
    if not is_open and not isinstance(source, str | Path):
        raise TypeError(f"Give a path, an open file or a DataFrame, not {type(source).__name__}.")
    path = Path(str(getattr(source, "name", "")) if is_open else source).expanduser()
    if not is_open and not path.is_file():
        raise FileNotFoundError(f"There is no file {str(path)!r}. Paths start from {Path.cwd()}.")
    data, suffix = source.read() if is_open else None, path.suffix.lower()
    most = MOST_WORKBOOK_BYTES if suffix in WORKBOOKS else MOST_BYTES
    if (size := path.stat().st_size if data is None else len(data)) > most:
        raise ValueError(
            f"The file has {size / 1e6:,.0f} MB, and the limit for its format is "
            f"{most / 1e6:,.0f} MB. Save a random sample of its rows."
        )
    data = path.read_bytes() if data is None else data.encode() if isinstance(data, str) else data
    if OTHER_FILES.fullmatch(suffix) or (suffix not in WORKBOOKS and OTHER_STARTS.match(data)):
        raise ValueError(
            f"{repr(path.name) if path.name else 'The file'} is not a CSV, TSV, xlsx or ARFF file. "
            "Unpack it if it is an archive, or save its table as CSV."
        )
    return data, path


def check_shape(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise ValueError(
            f"The table has {rows:,} rows and {columns:,} columns. The limits are {MOST_CELLS:,} "
            f"cells and {MOST_COLUMNS:,} columns. Use a random sample of rows, or fewer columns."
        )


def lines(data: bytes, encoding: str | None) -> Iterator[str]:
    """The lines of a text file, whatever their ends."""
    from bs4 import UnicodeDammit

    try:
        name = encoding or UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).original_encoding
        guessed = not encoding and not str(name).startswith("utf")
        for number, line in enumerate(io.TextIOWrapper(io.BytesIO(data), name), start=1):
            if "\0" in line or (guessed and (name != "cp1252" or GARBLED.search(line))):
                raise UnicodeError(f"row {number} reads {line.strip()[:60]!r}")
            yield line.removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"The file is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'} ({error}). "
            "Name its encoding, such as encoding='cp1251', or save it as CSV in UTF-8."
        ) from None


def workbook(data: bytes, sheet: str | None, decimal: str, notes: list[str]) -> Iterator[Row]:
    """The rows of one sheet of a spreadsheet."""
    engine = "calamine" if find_spec("python_calamine") else None  # see pyproject.toml
    try:
        with warnings.catch_warnings(action="ignore"):  # they are about the engine, not the cells
            sheets = pd.read_excel(
                io.BytesIO(data), None, header=None, dtype=object, na_filter=False, engine=engine
            )
    except Exception as error:  # each engine has errors of its own
        raise ValueError(f"The workbook cannot be opened ({error}). Save it again.") from None
    if sheet is None:
        sheet = max(sheets, key=lambda name: (min(sheets[name].shape) > 1, sheets[name].size))
        if len(tables := [name for name in sheets if min(sheets[name].shape) > 1]) > 1:
            raise ValueError(
                f"The workbook has the sheets {listed(tables)}. Choose one, as in sheet={sheet!r}."
            )
        if sum(not each.empty for each in sheets.values()) > 1:
            notes.append(f"Only the sheet {sheet!r} is read. For another, pass sheet=.")
    table = sheets[one_of(sheet, sheets, "sheet")]
    check_shape(*table.shape)
    for number, cells in enumerate(table.to_numpy(), start=1):
        yield number, [str(c).replace(".", decimal if isinstance(c, float) else ".") for c in cells]
