"""The practice challenge after lesson 4: few patients, and a model that needs restraint."""

import itertools
from typing import Any

import numpy as np

from teachkit.exercises.challenge.rows import RowSplit, split_rows
from teachkit.exercises.challenge.scoring import Baseline, Challenge
from teachkit.exercises.reference import fit_ridge

ROWS, HIDDEN_ROWS = 100, 240


def _load_rows() -> RowSplit:
    from teachkit.datasets import diabetes

    X, y = diabetes()
    Z = ((X - X.mean()) / X.std()).round(3)
    pairs = itertools.combinations_with_replacement(X, 2)
    products = {f"{a} × {b}": Z[a] * Z[b] for a, b in pairs}
    return split_rows(X.assign(**products).join(y), ROWS, HIDDEN_ROWS, seed="c1")


def _weak_ridge(X: Any, y: Any, X_new: Any) -> np.ndarray:
    Z, Z_new = (((each - X.mean()) / X.std(ddof=0)).to_numpy() for each in (X, X_new))
    return fit_ridge(Z, y.to_numpy(), lam=0.1).predict(Z_new)


patients = Challenge(
    _load_rows,
    "progression",
    "rmse",
    ROWS,
    constant_points=1,
    claim_points=2,
    baselines={"ridge with λ = 0.1": Baseline(_weak_ridge, 2)},
).build_exercise(
    "c1-diabetes",
    "diabetes_entry",
    hints=[
        "A hundred rows are few for 65 coefficients. Sweep λ, for ridge and for the lasso.",
        "The columns have different units. Standardize them inside the function, from `X` alone.",
        "For the claim, `held = np.arange(len(y)) % 5 == block` marks one block. Call your "
        "function with `X[~held], y[~held], X[held]`, and compare the result with `y[held]`.",
    ],
    practice=True,
)
