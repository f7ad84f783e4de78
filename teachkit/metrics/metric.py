"""What every metric can do."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from teachkit.inputs import as_column, take_rows


@dataclass(frozen=True, repr=False)
class Metric:
    """One way to score a model."""

    name: str
    label: str
    _: KW_ONLY
    for_classes: bool | None = False  # None if it may be for either
    higher_is_better: bool = False
    is_share: bool = False  # whether it lies from 0 to 1

    def __repr__(self) -> str:
        return f"Metric({self.name!r})"

    def __call__(self, y: Any, predicted: Any, classes: Any = None) -> float:
        """Score predictions. Probabilities have a column for each of `classes`, in order."""
        y = as_column(y, "y")
        if len(y) != len(predicted) or len(y) == 0:
            raise ValueError(
                f"y has {len(y)} rows and predicted has {len(predicted)}. "
                "Give one prediction for each row, and at least one row."
            )
        return self.compare(y, np.asarray(predicted), classes)

    def compare(self, y: np.ndarray, predicted: np.ndarray, classes: Any) -> float:
        """The same, for a y that has been checked."""
        raise NotImplementedError

    def of(self, model: Any, X: Any, y: np.ndarray) -> float:
        """Score a fitted model on these rows."""
        raise NotImplementedError

    def on_subsets(self, model: Any, X: Any, y: np.ndarray) -> Callable[[Any], float]:
        """A function that scores the model on some of these rows, given by position."""
        return lambda rows: self.of(model, take_rows(X, rows), y[rows])

    def baseline(self, y_train: np.ndarray, y: np.ndarray) -> float:
        """The score on `y` of the constant model that is best for `y_train`."""
        raise NotImplementedError

    def as_error(self, score: Any) -> Any:
        """A score, turned over if need be so that lower is better. Doing it twice undoes it."""
        return 1 - score if self.higher_is_better else score


def require_known(y: np.ndarray, classes: Any, name: str = "y") -> None:
    """Insist that every class in y is one that the model can predict."""
    if unknown := set(y.tolist()) - set(classes):
        raise ValueError(
            f"{name} holds the class {unknown.pop()!r}, which the model never saw. "
            "Split with stratify=True, so that every part has every class."
        )
