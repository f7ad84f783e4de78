"""Metrics that are the mean of a loss over the rows, with perhaps a last step such as a root."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from sklearn.metrics import mean_absolute_error

from teachkit.inputs import as_column
from teachkit.metrics.metric import Metric, require_known


@dataclass(frozen=True, repr=False)
class MeanLoss(Metric):
    """A metric to which each row adds a loss of its own.

    >>> round(rmse([0, 0], [3, 4]), 3), rmse.label
    (3.536, 'RMSE')
    """

    loss: Literal["squared", "absolute", "log", "wrong"]
    finish: Callable[[Any], Any] = np.positive  # from the mean loss to the reported number
    balanced: bool = False  # every class counts equally, however few rows it has

    def compare(self, y: np.ndarray, predicted: np.ndarray, classes: Any) -> float:
        if self.loss == "log":
            return self.total(_log_losses(y, *_as_probabilities(y, predicted, classes)), y)
        return self.total(self._losses(y, as_column(predicted, "predicted")), y)

    def of(self, model: Any, X: Any, y: np.ndarray) -> float:
        return self.total(self.losses(model, X, y), y)

    def losses(self, model: Any, X: Any, y: np.ndarray) -> np.ndarray:
        """The loss on each row."""
        if self.loss != "log":
            return self._losses(y, np.asarray(model.predict(X)).reshape(len(y)))
        losses = _log_losses(y, model.predict_proba(X), model.classes_)
        if losses.max() > 700 and hasattr(model, "predict_log_proba"):  # p may have rounded to 0
            with np.errstate(divide="ignore"):
                return -_of_true_class(y, model.predict_log_proba(X), model.classes_)
        return losses

    def mean(self, losses: np.ndarray, y: np.ndarray) -> float:
        """The mean loss, over the rows or over the classes."""
        return losses @ self.weights(y) if self.balanced else losses.sum() / len(y)

    def total(self, losses: np.ndarray, y: np.ndarray) -> float:
        """The number to report for these losses."""
        return float(self.finish(self.mean(losses, y)))

    def weights(self, y: np.ndarray) -> np.ndarray:
        """Each row's share in the mean."""
        if not self.balanced:
            return np.full(len(y), 1 / len(y))
        _, labels, counts = np.unique(y, return_inverse=True, return_counts=True)
        return 1 / (len(counts) * counts[labels])

    def baseline(self, y_train: np.ndarray, y: np.ndarray) -> float:
        if not self.for_classes:
            values = y_train.astype(float)
            middle = np.median(values) if self.loss == "absolute" else values.mean()
            return self.compare(y, np.full(len(y), middle), None)
        classes, counts = np.unique(y_train, return_counts=True)
        if self.loss == "wrong":
            return self.compare(y, classes[[counts.argmax()]].repeat(len(y)), None)
        shares = np.broadcast_to(counts / counts.sum(), (len(y), len(classes)))
        return self.total(_log_losses(y, shares, classes), y)

    def _losses(self, y: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        if self.loss == "wrong":
            return (predicted != y).astype(float)
        if self.loss == "absolute":  # as one row of many targets, which gives an error for each
            return mean_absolute_error(y[None], predicted[None], multioutput="raw_values")
        return (predicted - y.astype(float, copy=False)) ** 2


RATE: Any = {"for_classes": True, "is_share": True}

mse = MeanLoss("mse", "MSE", "squared")
half_mse = MeanLoss("half_mse", "half MSE", "squared", partial(np.multiply, 0.5))
rmse = MeanLoss("rmse", "RMSE", "squared", np.sqrt)
mae = MeanLoss("mae", "MAE", "absolute")
log_loss = MeanLoss("log_loss", "log loss", "log", for_classes=True)
error_rate = MeanLoss("error_rate", "error rate", "wrong", **RATE)
accuracy = MeanLoss(
    "accuracy", "accuracy", "wrong", partial(np.subtract, 1), higher_is_better=True, **RATE
)
balanced_error = MeanLoss("balanced_error", "balanced error", "wrong", balanced=True, **RATE)


def _log_losses(y: np.ndarray, p: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Minus the log of the probability given to each row's true class."""
    with np.errstate(divide="ignore"):  # a probability of 0 for the truth is an infinite loss
        return -np.log(_of_true_class(y, p, classes))


def _of_true_class(y: np.ndarray, table: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """From a table with a column for each class, each row's entry for its own."""
    picked = np.full(len(y), np.nan)
    for label, column in zip(classes, np.transpose(table), strict=True):
        picked = np.where(y == label, column, picked)
    if np.isnan(picked).any():
        require_known(y, classes)
    return picked


def _as_probabilities(y: np.ndarray, predicted: np.ndarray, classes: Any) -> tuple[Any, Any]:
    p = predicted.astype(float).reshape(len(y), -1)
    if classes is None:
        classes = [0, 1] if p.shape[1] == 1 and np.isin(y, [0, 1]).all() else np.unique(y)
    if p.shape[1] == 1:
        p = np.hstack([1 - p, p])
    if not ((p >= 0).all() and np.allclose(p.sum(axis=1), 1)):
        raise ValueError("predicted must hold probabilities: pass the result of predict_proba.")
    if len(classes) != p.shape[1]:
        raise ValueError(
            f"predicted has probabilities for {p.shape[1]} classes, but there are {len(classes)}. "
            "Give the columns' labels, as in classes=model.classes_."
        )
    return p, classes
