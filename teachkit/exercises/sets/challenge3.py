"""The practice challenge after lesson 13: ten real measurements among hundreds of decoys."""

from typing import Any

import numpy as np

from teachkit.exercises.challenge.rows import RowSplit, shuffle_rows, split_rows
from teachkit.exercises.challenge.scoring import Baseline, Challenge
from teachkit.exercises.reference import fit_ridge

ROWS, HIDDEN_ROWS, DECOYS = 100, 300, 490


def _load_rows() -> RowSplit:
    """A decoy is a real column with its rows shuffled, so it looks real and tells nothing."""
    import pandas as pd

    from teachkit.datasets import breast_cancer

    X, y = breast_cancer()
    real = np.log(X.filter(like="error") + 0.001)
    copies = [shuffle_rows(real.iloc[:, j % 10], f"c3 {j}") for j in range(DECOYS)]
    columns = shuffle_rows(pd.concat([real, *copies], axis=1).T, "c3").T
    table = columns.add_prefix("x").assign(malignant=(y == "malignant").astype(int))
    return split_rows(table, ROWS, HIDDEN_ROWS, seed="c3")


def _ridge_on_all(X: Any, y: Any, X_new: Any) -> np.ndarray:
    Z, Z_new = (((each - X.mean()) / X.std()).to_numpy() for each in (X, X_new))
    return (fit_ridge(Z, y.to_numpy(), lam=1).predict(Z_new) > 0.5).astype(int)


tumors = Challenge(
    _load_rows,
    "malignant",
    "error_rate",
    ROWS,
    constant_points=1,
    claim_points=3,
    baselines={"ridge on every column": Baseline(_ridge_on_all, 2)},
).build_exercise(
    "c3-decoys",
    "decoys_entry",
    hints=[
        "Keep a few columns, such as those most correlated with `y`, or let an L1 penalty choose.",
        "Choosing the columns is part of the procedure, so it belongs inside your function.",
        "Cross-validate the function itself. Each round then chooses its own columns.",
    ],
    practice=True,
)
