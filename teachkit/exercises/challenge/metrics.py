"""The metrics of a challenge. Each is the mean of a per-row loss, or its square root."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from teachkit.exercises.feedback import Mistake, numbers, require

if TYPE_CHECKING:
    import pandas as pd

MIN_PROBABILITY = 1e-15


class Metric(NamedTuple):
    label: str
    compute_losses: Callable[
        [object, np.ndarray], np.ndarray
    ]  # from predictions and the true targets
    fit_constant: Callable[["pd.Series"], object]  # the best constant prediction
    alter_target: Callable[["pd.Series"], "pd.Series"]  # so that any fit changes
    target_kind: str
    accepts_target: Callable[["pd.Series"], bool]
    power: int = 1  # the mean loss is the error to this power

    def compute_error(self, losses: np.ndarray) -> float:
        return float(np.mean(losses) ** (1 / self.power))


def _read_predictions(predicted: object, y: np.ndarray) -> np.ndarray:
    values = numbers(predicted, y.shape, "The prediction")
    require((np.abs(values) < 1e50).all(), "The predictions hold NaN or infinity.")
    return values


def _compute_squared_errors(predicted: object, y: np.ndarray) -> np.ndarray:
    return (_read_predictions(predicted, y) - y) ** 2


def _compute_log_losses(predicted: object, y: np.ndarray) -> np.ndarray:
    message = "Return one number for each new row, its probability of class 1"
    require(numbers(predicted).shape != (len(y), 2), f"{message}: `predict_proba(X_new)[:, 1]`.")
    p = _read_predictions(predicted, y)
    require(((p >= 0) & (p <= 1)).all(), f"{message}, which lies between 0 and 1.")
    return -np.log(np.maximum(np.where(y == 1, p, 1 - p), MIN_PROBABILITY))


def _compute_zero_one_losses(predicted: object, y: np.ndarray) -> np.ndarray:
    if not isinstance(predicted, list) or len(predicted) != len(y):
        raise Mistake("Return one label for each new row.")
    labels = y.tolist()
    classes = list(set(labels))
    message = "Return labels, as they stand in `y`, and not probabilities or codes."
    known_count = sum(each in classes for each in predicted)
    require(known_count > 0.9 * len(y), message)  # y may lack a class
    return np.array([a != b for a, b in zip(predicted, labels, strict=True)], dtype=float)


def _rotate_labels(y: "pd.Series") -> "pd.Series":
    labels = y.unique()
    return y.map(dict(zip(labels, np.roll(labels, 1), strict=True)))


METRICS = {
    "rmse": Metric(
        "RMSE",
        _compute_squared_errors,
        fit_constant=lambda y: y.mean(),
        alter_target=lambda y: 2 * y + 1,
        target_kind="finite numbers",
        accepts_target=lambda y: y.dtype.kind in "iuf" and bool(np.isfinite(y).all()),
        power=2,
    ),
    "error_rate": Metric(
        "error rate",
        _compute_zero_one_losses,
        fit_constant=lambda y: y.mode().tolist()[0],
        alter_target=_rotate_labels,
        target_kind="from 2 to 20 classes",
        accepts_target=lambda y: 2 <= y.nunique() <= 20,
    ),
    "log_loss": Metric(
        "log loss",
        _compute_log_losses,
        fit_constant=lambda y: y.mean(),
        alter_target=_rotate_labels,
        target_kind="0 and 1",
        accepts_target=lambda y: set(y) == {0, 1},
    ),
}
