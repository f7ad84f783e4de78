"""Regression or classification? One estimator does both, so its target has to say which."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import ClassifierTags, RegressorTags, Tags

from teachkit.inputs import final_step
from teachkit.notices import notify

MOST_CLASSES = 20  # integers with more distinct values than this are taken for a quantity


def guess_task(y: np.ndarray) -> tuple[str, bool]:
    """The task that a target suggests, and whether that is beyond reasonable doubt.

    >>> guess_task(np.array(["cat", "dog"])), guess_task(np.array([1.0, 2.0, 3.0]))
    (('classification', True), ('regression', True))
    >>> guess_task(np.array([1, 2, 3]))  # three species, or a number of rooms?
    ('classification', False)
    """
    kind, values = pd.api.types.infer_dtype(y), set(pd.unique(y))
    if kind in ("floating", "mixed-integer-float", "decimal"):
        return "classification" if values == {0, 1} else "regression", True
    if kind != "integer" or len(values) == 2:
        return "classification", True
    return "classification" if 2 < len(values) <= MOST_CLASSES else "regression", False


class EitherTask(BaseEstimator):
    """An estimator that is a regressor or a classifier, as its `task` or its target decides."""

    task: str
    task_: str

    def task_so_far(self) -> str:
        """The task of the last fit or, before any, the `task` that was given."""
        return getattr(self, "task_", self.task)

    def score(self, X: Any, y: Any) -> float:
        """R² or accuracy, as scikit-learn's tools expect. For errors, use `tk.metrics`."""
        predicted = self.predict(X)
        return float((r2_score if self.task_ == "regression" else accuracy_score)(y, predicted))

    def _settled(self, y: np.ndarray) -> str:
        if self.task not in ("auto", "regression", "classification"):
            raise ValueError(
                f'task must be "auto", "regression" or "classification", not {self.task!r}.'
            )
        task, sure = guess_task(y) if self.task == "auto" else (self.task, True)
        if not sure:
            notify(
                f"y holds integers, which could be classes or a quantity. This was taken for "
                f'{task}. Pass task="classification" or task="regression" to settle it.'
            )
        return task

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = tags.input_tags.sparse = True
        if self.task_so_far() == "regression":
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        elif self.task_so_far() == "classification":
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        return tags


def settle_task(model: Any, y: np.ndarray) -> None:
    """If the model ends in a network, fix its task from all of `y`: subsets could differ."""
    if isinstance(last := final_step(model), EitherTask):
        last.task = last._settled(y)
