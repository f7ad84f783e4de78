"""Deciding whether a column of text holds numbers, dates or labels."""

import re
import unicodedata
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from teachkit.notices import count
from teachkit.tables.reading.cells import CODE, DATE, MISSING, NUMERIC, UNIT, as_dates, as_numbers

MEASURE = re.compile(r"-?\d[\d.,]*\s?[A-Za-z°µ][A-Za-z²³/]{0,6}")
RANGE = re.compile(  # such as 3+, <5, 1-2 and "5 or more"
    r"(?i)([<>≤≥]=?|(more|less|fewer) than|over|under) ?\d+|\d+ ?(\+|[-–] ?\d+|(or|and) \w+)"
)


@dataclass
class Typist:
    """Types one file's columns. What one shows about the decimal mark settles it for others."""

    notes: list[str]
    missing: list[str]
    decimal: str | None
    dayfirst: bool | None
    marks_seen: set[str] = field(default_factory=set)

    def read(self, name: str, cells: pd.Series) -> pd.Series | None:
        """The typed column, or None if that depends on which mark is the decimal one."""
        filled = tidy(cells, MISSING + self.missing)
        if filled.empty:
            return pd.Series(index=cells.index, dtype=float)
        sample = filled.iloc[:: 1 + len(filled) // 200]
        dates = sum(bool(DATE.fullmatch(cell)) for cell in sample) / len(sample)
        numeric = sum(bool(NUMERIC.fullmatch(cell)) for cell in sample) / len(sample)
        if max(dates, numeric) < 0.25 or _are_codes(filled, sample):
            if sample.nunique() > 10 and all(map(MEASURE.fullmatch, sample)):
                self.notes.append(
                    f"Column {name!r} is read as labels, such as {sample.iloc[0]!r}. If these are "
                    "amounts, remove the unit from the cells."
                )
            return self._labels(name, filled, cells.index)

        if dates >= 0.25:
            kind, values = "dates", as_dates(filled, name, self.dayfirst)
        elif (numbers := self._numbers(name, filled, sample)) is None:
            return None
        else:
            kind, values = "numbers", numbers
        if len(strays := filled[values.isna()]):
            self._report(name, kind, strays, filled)
            return self._labels(name, filled, cells.index)
        values = values.reindex(cells.index)
        if kind == "dates" or not ((values == values.round()) & (values.abs() < 2**53)).all():
            return values
        return values.astype("int64")

    def without_codes(self, column: pd.Series) -> pd.Series:
        """The column, with gaps for what is `missing`. -200 also stands for -200.0 and -200,0."""
        words = pd.Series([] if column.dtype.kind == "M" else self.missing, dtype=object)
        if column.dtype.kind in "iuf":
            words = as_numbers(words, ".").fillna(as_numbers(words, ",")).dropna()
        return column.mask(column.isin(words)) if len(words) else column

    def settle(self, name: str, cells: pd.Series, usual: str | None) -> pd.Series | None:
        """Read a column such as 1.234, 5.678 by the file's other columns, or by its format."""
        filled = tidy(cells, MISSING + self.missing)
        row = filled.str.contains("[.,]").idxmax()
        where = f"Column {name!r}, row {row}: {filled[row]!r}"
        if len(self.marks_seen) == 1 and usual in (None, *self.marks_seen):
            [self.decimal] = self.marks_seen
        elif usual is None or self.marks_seen:
            raise ValueError(
                f"{where} could have a decimal mark or a thousands separator. "
                "Pass decimal='.' or decimal=','."
            )
        else:
            self.decimal = usual
            if "," in filled[row]:
                self.notes.append(f"{where} is read as thousands. If it is not, pass decimal=','.")
        return self.read(name, cells)

    def _numbers(self, name: str, filled: pd.Series, sample: pd.Series) -> pd.Series | None:
        units = set(UNIT.findall("".join(sample.tolist())))
        if unit := units.pop() if len(units) == 1 else "":
            filled = filled.str.replace(unit, "", n=1, regex=False).str.strip()
        text = "".join(filled.tolist())
        marked = not self.decimal and ("." in text or "," in text)
        # A sample is mostly enough to rule out one of the two marks.
        marks = ".," if marked else self.decimal or "."
        fits = {mark: as_numbers(filled.loc[sample.index], mark).count() for mark in marks}
        readings = {m: as_numbers(filled, m) for m in fits if fits[m] == max(fits.values())}
        mark = max(readings, key=lambda mark: readings[mark].count())
        numbers = readings.pop(mark)
        if any(r.count() == numbers.count() and not r.equals(numbers) for r in readings.values()):
            return None
        if marked and numbers.notna().all():
            self.marks_seen.add(mark)
        if unit and numbers.notna().all():
            self.notes.append(f"Column {name!r} is read as numbers, without its {unit!r}.")
        return numbers

    def _labels(self, name: str, filled: pd.Series, index: pd.Index) -> pd.Series:
        """A text column, with a note if two of its labels are probably meant as one."""
        column, first = labels(filled, index), dict[str, str]()
        distinct = column.dropna().unique()
        for label in distinct if len(distinct) <= 200 else ():
            twin = first.setdefault(unicodedata.normalize("NFKC", label).lower().rstrip("."), label)
            if twin != label:
                self.notes.append(
                    f"Column {name!r} has both {twin!r} and {label!r} (row "
                    f"{(column == label).idxmax()}). They count as different labels."
                )
                break
        return column

    def _report(self, name: str, kind: str, strays: pd.Series, filled: pd.Series) -> None:
        """A few strays are a mistake in the file. Many may mean that the column is text."""
        if len(strays) > 0.75 * len(filled):
            return
        row, word = strays.index[0], strays.iloc[0][:60]
        message = (
            f"Column {name!r} holds {kind}, except in {count(len(strays), 'row')}: row {row} has "
            f"{word!r}. Correct it, or pass missing=[{word!r}] if it means no value"
        )
        if filled.nunique() <= 30 and all(map(RANGE.fullmatch, strays)):
            self.notes.append(f"Column {name!r} has ranges such as {word!r}, and is read as text.")
        elif len(strays) <= max(1, len(filled) / 10) and len(filled) > 2:
            raise ValueError(f"{message}, or text=[{name!r}] to read the column as text.")
        else:
            self.notes.append(f"{message}. For now the column is read as text.")


def _are_codes(filled: pd.Series, sample: pd.Series) -> bool:
    return sample.str.isdigit().mean() > 0.9 and bool(CODE.search("\n".join(filled.tolist())))


def tidy(cells: pd.Series, missing: list[str]) -> pd.Series:
    """The cells that hold a value, without spaces around it."""
    stripped, words = np.array([*map(str.strip, cells.tolist())], object), frozenset(missing)
    gaps = np.fromiter(map(words.__contains__, stripped), bool)
    return pd.Series(stripped[~gaps], cells.index[~gaps], object)


def labels(filled: pd.Series, index: pd.Index) -> pd.Series:
    """A text column, in which accents and spaces are always encoded the same way."""
    composed = filled.str.normalize("NFC").str.replace("\xa0", " ")
    return composed.reindex(index).infer_objects()
