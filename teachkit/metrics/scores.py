"""Metrics that judge all the rows together, and are no mean of losses. scikit-learn does these."""

import inspect
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn import metrics as sk
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.utils.multiclass import type_of_target

from teachkit.inputs import as_column
from teachkit.metrics.metric import Metric, require_known


@dataclass(frozen=True, repr=False)
class RSquared(Metric):
    """The share of the variance of y that the predictions explain.

    >>> r2([1, 2, 3], [1, 2, 4])
    0.5
    """

    def compare(self, y: np.ndarray, predicted: np.ndarray, classes: Any) -> float:
        if len(y) < 2:
            raise ValueError("R² needs two rows or more in each part. Use metric='mse'.")
        return float(sk.r2_score(y, as_column(predicted, "predicted")))

    def of(self, model: Any, X: Any, y: np.ndarray) -> float:
        return self(y, model.predict(X))

    def baseline(self, y_train: np.ndarray, y: np.ndarray) -> float:
        return self(y, np.full(len(y), y_train.mean()))


@dataclass(frozen=True, repr=False)
class Detection(Metric):
    """How well the positive class is picked out. With more than two, the mean over the classes.

    >>> f1([0, 1, 1], [1, 1, 1]), f1.for_class("ham")(["ham", "spam"], ["ham", "spam"])
    (0.8, 1.0)
    """

    function: Callable[..., float]  # of two arrays: is each row positive, and what was said of it
    ranks: bool  # whether it takes probabilities or scores, and not plain answers
    positive: Any = None

    def for_class(self, label: Any) -> Self:
        """The same metric, with this class as the positive one."""
        return replace(self, positive=label, label=f"{self.label} for {label!r}")

    def compare(self, y: np.ndarray, predicted: np.ndarray, classes: Any) -> float:
        present = np.unique(y if self.ranks else np.r_[y, predicted.ravel()]).tolist()
        if classes is None:
            classes = [0, 1] if set(present) <= {0, 1} else present
        classes = np.asarray(classes).tolist()
        if self.ranks:
            return self._compare_scores(y, predicted.reshape(len(y), -1), classes)
        labels = self._positives(sorted({*classes, *present}))
        if len(labels) > 1:  # a class that is neither there nor predicted has no score
            labels = present
        return float(np.mean([self.function(y == c, predicted.ravel() == c) for c in labels]))

    def _compare_scores(self, y: np.ndarray, table: np.ndarray, classes: list[Any]) -> float:
        table = np.hstack([-1.0 * table, table]) if table.shape[1] == 1 else table
        if table.shape[1] != len(classes):
            raise ValueError(
                f"predicted has scores for {table.shape[1]} classes. Pass classes=model.classes_."
            )
        require_known(y, classes)
        scores = []
        for label in self._positives(classes):
            if not 0 < np.count_nonzero(y == label) < len(y):
                raise ValueError(
                    f"{self.label} needs rows with the class {label!r} and rows without it. "
                    "Split with stratify=True, so that every part has every class."
                )
            scores.append(self.function(y == label, table[:, classes.index(label)]))
        return float(np.mean(scores))

    def of(self, model: Any, X: Any, y: np.ndarray) -> float:
        return self.on_subsets(model, X, y)(slice(None))

    def on_subsets(self, model: Any, X: Any, y: np.ndarray) -> Callable[[Any], float]:
        methods = ["decision_function", "predict_proba"] if self.ranks else ["predict"]
        if self.ranks and len(model.classes_) > 2:  # a score means little without the others
            methods.reverse()
        predicted = np.asarray(getattr(model, methods[not hasattr(model, methods[0])])(X))
        return lambda rows: self.compare(y[rows], predicted[rows], model.classes_)

    def baseline(self, y_train: np.ndarray, y: np.ndarray) -> float:
        classes, counts = np.unique(y_train, return_counts=True)
        if self.ranks:
            return self.compare(y, np.zeros((len(y), len(classes))), classes)
        positives = self._positives(classes.tolist())  # never naming the positive class scores 0
        answer = positives[0] if len(positives) == 1 else classes[counts.argmax()]
        return self.compare(y, np.full(len(y), answer), classes)

    def _positives(self, classes: list[Any]) -> list[Any]:
        if self.positive is not None:
            if self.positive not in classes:
                raise ValueError(f"There is no class {self.positive!r} among {classes}.")
            return [self.positive]
        if len(classes) > 2 or self.name == "roc_auc":  # which is the same for either of two
            return classes if len(classes) > 2 else classes[1:]
        if usual := [c for c in classes if c == 1 or str(c).lower() in ("1", "yes", "true")]:
            return usual
        raise ValueError(
            f"{self.label} depends on which of {classes} is the positive class. Say which, as in "
            f"metric=tk.metrics.{self.name}.for_class({classes[0]!r})."
        )


@dataclass(frozen=True, repr=False)
class Scorer(Metric):
    """A scikit-learn scorer. One that negates an error is turned back."""

    scorer: Callable[..., float]

    def of(self, model: Any, X: Any, y: np.ndarray) -> float:
        return float(self.scorer(model, X, y)) * (1 if self.higher_is_better else -1)

    def baseline(self, y_train: np.ndarray, y: np.ndarray) -> float:
        """The best of the usual constant models, or NaN if the scorer takes none of them."""
        constants: list[Any] = [DummyRegressor(), DummyRegressor(strategy="median")]
        if type_of_target(y_train) != "continuous" and len(classes := np.unique(y_train)) <= 20:
            constants += [DummyClassifier(strategy="constant", constant=[c]) for c in classes]
            constants.append(DummyClassifier())
        scores = []
        for constant in constants:
            try:
                with warnings.catch_warnings(action="ignore"):
                    constant.fit(y_train[:, None], y_train)
                    scores.append([self.of(constant, rows[:, None], rows) for rows in (y_train, y)])
            except (ValueError, TypeError, AttributeError, LookupError):
                continue
        return min(scores, key=lambda pair: self.as_error(pair[0]), default=[np.nan] * 2)[1]


SHARE: Any = {"for_classes": True, "higher_is_better": True, "is_share": True}

r2 = RSquared("r2", "R²", higher_is_better=True)
roc_auc = Detection("roc_auc", "ROC AUC", sk.roc_auc_score, ranks=True, **SHARE)
average_precision = Detection(
    "average_precision", "average precision", sk.average_precision_score, ranks=True, **SHARE
)
f1 = Detection("f1", "F1", partial(sk.f1_score, zero_division=0), ranks=False, **SHARE)


def from_scorer(scorer: Any) -> Scorer:
    """The metric for a scorer, or for scikit-learn's name for one."""
    name = scorer.removeprefix("neg_") if isinstance(scorer, str) else None
    scorer = sk.get_scorer(scorer)
    first = next(iter(inspect.signature(scorer).parameters), "y") if callable(scorer) else "y"
    if first.startswith("y"):
        raise TypeError(
            f"metric must be a name such as 'mae', or a scorer of (model, X, y), not {scorer!r}. "
            "Wrap a function of (y, predicted) in sklearn.metrics.make_scorer."
        )
    name = name or getattr(getattr(scorer, "_score_func", scorer), "__name__", "score")
    higher = getattr(scorer, "_sign", 1) > 0
    return Scorer(name, name.replace("_", " "), scorer, for_classes=None, higher_is_better=higher)
