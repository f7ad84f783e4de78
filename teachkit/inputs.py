"""Checks on what users pass in. Each error names the argument and the remedy.

pandas is imported only where it is needed, as that takes longer than most fits on arrays.
"""

from itertools import islice
from numbers import Integral
from typing import Any

import numpy as np
from scipy.sparse import issparse, vstack


def is_pandas(values: Any) -> bool:
    """Whether this is a DataFrame or a Series."""
    return hasattr(values, "iloc")


def as_lambdas(lam: Any) -> np.ndarray:
    """Turn one penalty strength, or several, into a flat array."""
    try:
        lams = np.atleast_1d(np.asarray(lam, dtype=float))
    except (TypeError, ValueError):
        raise ValueError(f"lam must be a number such as 0.1, not {lam!r}.") from None
    if lams.ndim != 1 or lams.size == 0:
        raise ValueError("lam needs a flat list of one value or more: try np.logspace(-6, 2, 9).")
    bad = lams[~(np.isfinite(lams) & (lams >= 0))]
    if bad.size:
        raise ValueError(f"lam must be finite and 0 or more, not {bad[0]}. Use 0 for no penalty.")
    return lams


def whole_number(value: Any, name: str, least: int) -> int:
    """Insist on a whole number that is not below `least`."""
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def as_column(values: Any, name: str) -> np.ndarray:
    """One value per row, none of them missing. Shape (n, 1) is taken as (n,)."""
    column = np.asarray(values)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1:
        raise ValueError(f"{name} must hold one value per row, but has shape {column.shape}.")
    if column.dtype.kind in "biuf":
        bad = ~np.isfinite(column)
    else:
        import pandas as pd

        bad = pd.isna(column)
    if bad.any():
        raise ValueError(
            f"{name} is missing (NaN) or infinite in {bad.sum()} of {len(column)} rows, first "
            f"at position {bad.argmax()}. Drop those rows or correct them."
        )
    return column


def column_for(X: Any, values: Any, name: str) -> np.ndarray:
    """One value for each row of X. Two pandas objects are matched by their index labels."""
    if not hasattr(values, "__len__") or isinstance(values, str):
        raise ValueError(f"{name} must hold one value per row of X, not just {values!r}.")
    if len(values) != (n := X.shape[0] if issparse(X) else len(X)):
        raise ValueError(
            f"X has {n} rows but {name} has {len(values)}. Give one value of {name} per row."
        )
    if is_pandas(X) and is_pandas(values) and not X.index.equals(values.index):
        import pandas as pd

        matchable = X.index.is_unique and X.index.isin(values.index).all()
        # Labels 0, 1, 2, ... may be no labels at all, but just what pandas gives a new table.
        if not matchable or any(each.index.equals(pd.RangeIndex(n)) for each in (X, values)):
            raise ValueError(
                f"The index labels of X and {name} differ. If their rows are in the same order, "
                f"pass {name}.to_numpy()."
                + f" To match the rows by label, pass {name}.loc[X.index]."
                * bool(matchable)
            )
        values = values.loc[X.index]
    return as_column(values, name)


def as_table(X: Any) -> Any:
    """X with one row for each example. Documents stay a flat list, as vectorizers want them."""
    if issparse(X):
        return X.tocsr()
    flat = isinstance(X, list | tuple) or (np.ndim(X) == 1 and not hasattr(X, "cat"))
    if flat and any(isinstance(row, str | bytes | dict) for row in islice(X, 100)):
        return X if is_pandas(X) else np.fromiter(X, dtype=object)
    if is_pandas(X):
        return X.to_frame() if X.ndim == 1 else X.copy(deep=False)
    X = np.asarray(X)
    if X.ndim not in (1, 2):
        raise ValueError(f"X must be a table with one row per example, but has shape {X.shape}.")
    return X[:, None] if X.ndim == 1 else X


def take_rows(X: Any, rows: Any) -> Any:
    """Rows by position, from any kind of table."""
    return X.iloc[rows] if is_pandas(X) else X[rows]


def stack_rows(tables: list[Any]) -> Any:
    """Tables of one kind, one below the other."""
    import pandas as pd

    if issparse(tables[0]):
        return vstack(tables, format="csr")
    return pd.concat(tables) if is_pandas(tables[0]) else np.concatenate(tables)


def final_step(model: Any) -> Any:
    """The estimator that ends a pipeline, or the model itself."""
    return final_step(model.steps[-1][1]) if hasattr(model, "steps") else model
