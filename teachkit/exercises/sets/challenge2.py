"""The practice challenge after lesson 7: rare bankruptcies, wild ratios and gaps."""

from typing import Any

import numpy as np

from teachkit.exercises.challenge.rows import RowSplit, split_rows
from teachkit.exercises.challenge.scoring import Baseline, Challenge

ROWS, HIDDEN_ROWS = 1000, 2000


def _load_rows() -> RowSplit:
    from teachkit.datasets import bankruptcy

    X, y = bankruptcy()
    return split_rows(X.join(y), ROWS, HIDDEN_ROWS, seed="c2")


def _clipped(X: Any, y: Any, X_new: Any) -> np.ndarray:
    from teachkit.models.logistic import Logistic

    low, median, high = np.nanpercentile(X, [1, 50, 99], axis=0)
    Z, Z_new = (np.clip(np.where(each.isna(), median, each), low, high) for each in (X, X_new))
    center, unit = Z.mean(axis=0), Z.std(axis=0)
    model = Logistic(0.01).fit((Z - center) / unit, y)
    return model.predict_proba((Z_new - center) / unit)[:, 1]


firms = Challenge(
    _load_rows,
    "bankrupt",
    "log_loss",
    ROWS,
    constant_points=1,
    claim_points=2,
    baselines={"the clipped pipeline": Baseline(_clipped, 3)},
).build_exercise(
    "c2-bankruptcy",
    "bankruptcy_entry",
    hints=[
        "Lesson 7 found two things that did better than clipping. They can be combined.",
        "Rank each column with `QuantileTransformer`, and then fill the gaps with "
        "`SimpleImputer(add_indicator=True)`, which adds the flags.",
        "Return `predict_proba(X_new)[:, 1]`, and measure the claim with `tk.metrics.log_loss`.",
    ],
    practice=True,
)
