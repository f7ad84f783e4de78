"""The split itself: the parts should share no rows and, if dealt at random, look alike."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_hashable
from scipy.sparse import issparse
from scipy.stats import hypergeom

from teachkit.selection.audit.findings import COPIED, SORTED, Finding, Skipped
from teachkit.selection.curve import Curve
from teachkit.selection.dealing import copy_numbers, in_blocks, is_sorted
from teachkit.selection.parts import Part

RARE = 5e-4  # each test cries wolf on at most about this share of honest splits
ENOUGH = 4000  # rows of each part that are compared


def require_data(curve: Curve) -> tuple[Part, Part]:
    """The training and validation rows, or skip."""
    if curve.data is None:
        raise Skipped("needs data=, the rows of one training and one validation set")
    return curve.data


def thinned(part: Part, most: int = ENOUGH) -> Part:
    """At most so many rows of a part, always the same ones."""
    if len(part) <= most:
        return part
    return part.take(np.random.default_rng(0).choice(len(part), most, replace=False))


def overlap(curve: Curve) -> Finding | None:
    """A validation row should have a twin in training no more often than a training row has."""
    train, validation = require_data(curve)
    twins = copy_numbers(column for _, column in _columns(train, validation))
    ours, theirs = twins[: len(train)], twins[len(train) :]
    shared = np.isin(theirs, ours)
    repeats = pd.Series(ours).duplicated(keep=False).to_numpy()
    message = f"{shared.sum():,} of {len(validation):,} validation rows are also training rows"
    # A twin that came from the same position of the table is the very same row.
    dealt = pd.MultiIndex.from_arrays([twins, np.r_[train.rows, validation.rows]])
    if shared.any() and dealt[len(train) :].isin(dealt[: len(train)]).any():
        return Finding("impossible", message + ".", (COPIED,))
    # Repeats within training come in pairs, so they are worth half as many independent rows.
    n, repeated = (len(train) + 1) // 2, (repeats.sum() + 1) // 2
    chance = hypergeom.sf(shared.sum() - 1, n + len(shared), repeated + shared.sum(), len(shared))
    if chance > 0.01:
        return None
    message += f", while {repeats.mean():.0%} of training rows repeat one another."
    return Finding("unlikely" if chance < RARE else "advice", message, (COPIED,))


def likeness(curve: Curve) -> Finding | None:
    """Any kind of row, such as those with a large y, should fall into both parts in proportion."""
    train, validation = require_data(curve)
    # With real dates, a y that only grows is a trend. Without them, it is likely a sorted table.
    dated = train.moments is not None and not np.array_equal(train.moments, train.rows)
    if curve.split == "time" and not dated and _in_order(np.r_[train.y, validation.y]):
        return Finding("unlikely", "The rows were split in order of y itself.", (SORTED,))
    train, validation = thinned(train), thinned(validation)
    names, counts = [], []
    for name, column in _columns(train, validation):
        for kind in _kinds_of_row(column):
            names.append(name)
            counts.append((kind.sum(), kind[len(train) :].sum()))
    total, held_out = np.array(counts).T
    # Dealing at random is drawing without replacement, so these chances are exact for any data.
    deal = len(train) + len(validation), total, len(validation)
    chances = 2 * np.minimum(hypergeom.cdf(held_out, *deal), hypergeom.sf(held_out - 1, *deal))
    # Many tests give luck many tries. Those on y share one allowance, and the rest another.
    on_y = np.array(names) == "y"
    chances *= np.where(on_y, on_y.sum(), (~on_y).sum())
    differing = list(dict.fromkeys(np.array(names)[chances < RARE]))
    if not differing:
        return None
    listed = ", ".join(differing[:3]) + " and more" * (len(differing) > 3)
    message = f"Training and validation rows differ in {listed}, beyond the luck of a shuffle."
    causes = (SORTED, "parts from different sources")
    if curve.split in ("groups", "time"):
        return Finding("advice", f"{message} A split by {curve.split} often does.", causes[::-1])
    return Finding("unlikely", message, causes)


def _columns(train: Part, validation: Part) -> Iterator[tuple[str, pd.Series]]:
    """y and each feature, with the training rows first."""
    yield "y", pd.Series(np.r_[train.y, validation.y])
    a, b = (_as_frame(part.X) for part in (train, validation))
    for j, name in enumerate(a.columns):
        column = pd.concat([a.iloc[:, j], b.iloc[:, j]], ignore_index=True)
        nested = column.dtype == object and not all(map(is_hashable, column))  # such as lists
        yield f"column {name!r}", column.astype(str) if nested else column.infer_objects()


def _as_frame(X: Any) -> pd.DataFrame:
    """X as a table. A sparse one has too many columns to go through, so each row is one cell."""
    if issparse(X):
        rows = X.tolil()
        cells = [str(hash((*a, *b))) for a, b in zip(rows.rows, rows.data, strict=True)]
        return pd.DataFrame({"X": cells})
    return pd.DataFrame(X, copy=False)


def _kinds_of_row(column: pd.Series) -> list[Any]:
    """Masks: the low and high values of a quantity or date, or the commonest labels."""
    missing = column.isna().to_numpy()
    if column.dtype.kind in "iufmM" and column.nunique() > 5:
        ranks = column.rank(pct=True).to_numpy(float, na_value=np.nan)
        return [ranks <= 0.25, ranks <= 0.5, ranks > 0.75] + [missing] * bool(missing.any())
    codes = pd.factorize(column)[0]
    return [codes == code for code in pd.Series(codes).value_counts().index[:5]]


def _in_order(y: np.ndarray) -> bool:
    """Whether y only rises, only falls, or comes in one block for each class."""
    column = pd.Series(y)
    counts = column.value_counts()
    ordered = is_sorted(column, distinct=2) or (len(counts) <= len(y) / 5 and in_blocks(column))
    return bool(ordered and len(y) - counts.max() >= 5)
