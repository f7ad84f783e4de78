"""Splitting a challenge's table into hidden rows and a pool. pandas is imported lazily.

The hidden rows stay with the instructor. The pool is handed out, and each student's id selects
their sample from it.
"""

from __future__ import annotations

import hashlib
import json
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from teachkit.exercises.challenge.metrics import METRICS

if TYPE_CHECKING:
    import pandas as pd

MIN_ROW_COUNT = 100  # for a sample and for the hidden rows: fewer make the score too noisy
MAX_CELL_COUNT = 1_000_000  # in two samples and the hidden rows together, and in the pool
MAX_POOL_RATIO = 10  # the pool's row count over a sample's


class RowSplit(NamedTuple):
    pool: pd.DataFrame
    hidden: pd.DataFrame | None  # None on a student's machine


@dataclass(frozen=True)
class TableSpec:
    """The arguments of `Assignment.challenge` that determine its rows."""

    path: Path
    target: str
    metric: str
    sample_row_count: int
    hidden_row_count: int
    read_options: dict[str, Any]  # for `read_table`


def shuffle_rows(table: pd.DataFrame, key: str) -> pd.DataFrame:
    """Order the rows by a hash of `key`, which is stable across versions of NumPy."""
    ranks = np.frombuffer(hashlib.shake_256(key.encode()).digest(8 * len(table)), dtype=">u8")
    return table.iloc[np.argsort(ranks, kind="stable")].reset_index(drop=True)


def normalize_id(student_id: object) -> str:
    """Return `student_id` in lower case and without spaces.

    >>> normalize_id(" ALee "), normalize_id(71), normalize_id(None)
    ('alee', '71', '')
    """
    text = unicodedata.normalize("NFKC", "" if student_id is None else str(student_id))
    return "".join(c for c in text.casefold() if c.isprintable() and c != " ")[:100]


def split_rows(table: pd.DataFrame, rows: int, hidden_rows: int, seed: str) -> RowSplit:
    """Split `table` at random. Duplicates are dropped, so that no hidden row is in the pool."""
    table = shuffle_rows(table.drop_duplicates(), seed)
    if not all(isinstance(n, int) and n >= MIN_ROW_COUNT for n in (rows, hidden_rows)):
        raise ValueError(f"`rows` and `hidden_rows` must be integers of at least {MIN_ROW_COUNT}.")
    if len(table) < hidden_rows + 2 * rows:
        raise ValueError(
            f"The table has {len(table):,} distinct rows with a target. It needs `hidden_rows`, "
            "and twice `rows`, so that the students' samples differ."
        )
    if (hidden_rows + 2 * rows) * table.shape[1] > MAX_CELL_COUNT:
        raise ValueError(f"That is over {MAX_CELL_COUNT:,} cells. Use fewer rows or columns.")
    pool = table[hidden_rows:].head(min(MAX_POOL_RATIO * rows, MAX_CELL_COUNT // table.shape[1]))
    return RowSplit(pool.reset_index(drop=True), table[:hidden_rows])


def read_and_split_table(spec: TableSpec, seed: str = "") -> RowSplit:
    """Read and split an instructor's file. `teachkit assign` provides the final `seed`."""
    from teachkit.tables.reading import read_table
    from teachkit.tables.words import find_column

    table, metric = read_table(spec.path, **spec.read_options), METRICS[spec.metric]
    column = find_column(spec.target, table, "target")
    table = table.rename(columns={column: spec.target}).dropna(subset=spec.target)
    if not metric.accepts_target(table[spec.target]):
        raise ValueError(f"For {spec.metric}, {spec.target!r} must hold {metric.target_kind}.")
    parts = split_rows(table, spec.sample_row_count, spec.hidden_row_count, seed)
    return RowSplit(*(deserialize_table(serialize_table(part)) for part in parts))


def load_row_split(pool_path: Path, hidden_path: Path | None) -> RowSplit:
    if not pool_path.is_file():
        raise FileNotFoundError(f"{pool_path.name} is missing. Keep it beside the notebook.")
    hidden = deserialize_table(hidden_path.read_bytes()) if hidden_path else None
    return RowSplit(deserialize_table(pool_path.read_bytes()), hidden)


def serialize_table(table: pd.DataFrame) -> bytes:
    """Return JSON with a list for each column, which every version of pandas reads alike."""
    columns = table.astype(object).where(table.notna(), None).to_dict("list")
    return json.dumps(columns, default=str, separators=(",", ":")).encode()


def deserialize_table(content: bytes) -> pd.DataFrame:
    import pandas as pd

    columns = json.loads(content).items()
    return pd.DataFrame({name: [np.nan if c is None else c for c in col] for name, col in columns})
