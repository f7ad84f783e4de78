"""The held-out rows whose loss a network watches while it trains."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from teachkit.inputs import column_for
from teachkit.metrics.metric import require_known
from teachkit.models.validation import as_features, dense
from teachkit.selection.parts import Part, SealedPart
from teachkit.selection.split import split

Rows = tuple[np.ndarray, np.ndarray]  # X, and a number or a class's position for each row
UNPREPARED = """\
The training rows were transformed and the validation rows were not: a pipeline does not pass \
validation= through its steps. Prepare those rows first:
    steps = model[:-1].fit(X_train, y_train)
    model.fit(X_train, y_train, network__validation=(steps.transform(X_val), y_val))"""


def set_aside(
    rows: Rows, share: float, by_class: bool, seed: int, part: Part | None
) -> tuple[Rows, Rows]:
    """Divide the training rows into those to fit and those to watch, as `part` was split."""
    if not (isinstance(share, Real) and 0 < share < 1):
        raise ValueError(f"holdout must be a fraction between 0 and 1, such as 0.2, not {share!r}.")
    if len(rows[1]) * min(share, 1 - share) < 1:
        raise ValueError(
            f"{len(rows[1])} rows are too few to set holdout={share} of them aside for early "
            "stopping. Pass validation= to fit, or use patience=None."
        )
    how: dict[str, Any] = {"stratify": by_class and bool(np.bincount(rows[1]).min() > 1)}
    if part is not None and (part.groups is not None or part.moments is not None):
        how = {"groups": part.groups, "time": part.moments}
    parts = split(*rows, (1 - share, share), seed, **how)
    watched = parts.test.reveal()  # the second part of this split only: no one's test set
    return (parts.train.X, parts.train.y), (watched.X, watched.y)


def given_rows(model: Any, validation: Any, X_train: np.ndarray, train: Part | None) -> Rows:
    """Check the rows that were passed to `fit` as `validation`, and encode their classes."""
    if isinstance(validation, SealedPart):
        raise TypeError(
            "validation is the test set. Choosing an epoch on it would make the test score "
            "optimistic. Pass parts.validation."
        )
    if isinstance(validation, Part):
        validation = validation.X, validation.y
    if not (isinstance(validation, tuple | list) and len(validation) == 2):
        raise TypeError("validation must be parts.validation, or a pair (X, y).")
    X, y = validation
    if len(y) == 0:
        raise ValueError("validation has no rows. Give it some, or leave it out.")
    held = Part.holding(y)
    if train is not None and held is not None and X is held.X and not _equal(train.X, X_train):
        raise ValueError(UNPREPARED)
    X, y = dense(as_features(model, X)), column_for(X, y, "the y of validation")
    if _on_another_scale(X, X_train):  # rows that come from no split can be judged only roughly
        raise ValueError(UNPREPARED)
    if model.task_ == "regression":
        return X, y.astype(float)
    require_known(y, model.classes_, "validation")
    return X, pd.Index(model.classes_).get_indexer(y)


def _equal(original: Any, X: np.ndarray) -> bool:
    return np.array_equal(original.toarray() if issparse(original) else original, X)


def _on_another_scale(X: np.ndarray, X_train: np.ndarray) -> bool:
    """Whether most columns differ in place or in spread by more than any split would give."""
    (low, high), (held_low, held_high) = (
        np.quantile(a, [0.25, 0.75], axis=0) for a in (X_train, X)
    )
    spread, held_spread = high - low, held_high - held_low
    far = np.maximum(np.abs(held_low - low), np.abs(held_high - high)) > 8 * spread
    narrow = (held_spread > 0) & (held_spread < spread / 8) & (len(X) >= 10)
    return bool((far | narrow)[spread > 0].sum() > (spread > 0).sum() / 2)
