"""The parts of a split: open ones for training and validation, and a sealed one for the test."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd

from teachkit import metrics
from teachkit.inputs import as_table, column_for, stack_rows, take_rows
from teachkit.metrics.intervals import Score
from teachkit.notices import count, notify, one_of

KINDS = ("random", "stratified", "groups", "time")
_by_target: "WeakValueDictionary[int, Part]" = WeakValueDictionary()  # for `Part.holding`


@dataclass(frozen=True, repr=False, eq=False)
class Part:
    """Some rows of the data. `rows` gives their positions in the table that was split.

    >>> import teachkit as tk
    >>> train = tk.split(range(10), range(10), seed=0).train
    >>> train
    6 rows, 1 feature
    >>> round(train.score(tk.Ridge(lam=0).fit(train.X, train.y)), 6)
    0.0
    """

    X: Any
    y: np.ndarray
    rows: np.ndarray
    groups: np.ndarray | None = None
    moments: np.ndarray | None = None  # in a split by time, when each row happened

    def __post_init__(self) -> None:
        _by_target.setdefault(id(self.y), self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Part, (self.X, *self._columns())  # so that a worker's copy can be found too

    @staticmethod
    def holding(y: Any) -> "Part | None":
        """The part whose `.y` is this very array.

        A pipeline changes X but hands y on. So by y, its last step can tell how rows were split.
        """
        return _by_target.get(id(y))

    @staticmethod
    def like(y: np.ndarray) -> "Part | None":
        """The newest part of a split by groups or by time whose `.y` equals this array."""
        parts = filter(None, (reference() for reference in reversed(_by_target.valuerefs())))
        dependent = (part for part in parts if part.groups is not None or part.moments is not None)
        return next((part for part in dependent if np.array_equal(part.y, y)), None)

    def __len__(self) -> int:
        return len(self.y)

    def __repr__(self) -> str:
        if self.X.ndim == 1:
            return f"{len(self):,} documents"
        return f"{len(self):,} rows, {count(self.X.shape[1], 'feature')}"

    def take(self, positions: Any) -> "Part":
        """The part made of these of its rows."""
        columns: list[Any] = [None if each is None else each[positions] for each in self._columns()]
        return Part(take_rows(self.X, positions), *columns)

    def followed_by(self, other: "Part") -> "Part":
        """The part made of these rows, and then another part's."""
        pairs = zip(self._columns(), other._columns(), strict=True)
        columns: list[Any] = [None if a is None else np.concatenate([a, b]) for a, b in pairs]
        return Part(stack_rows([self.X, other.X]), *columns)

    def _columns(self) -> list[Any]:
        return [self.y, self.rows, self.groups, self.moments]

    def score(self, model: Any, metric: Any = None) -> float:
        """A fitted model's score on these rows: by default its MSE, log loss or error rate."""
        return metrics.find(metric, model).of(model, self.X, self.y)


class SealedPart:
    """The test set. It scores models and counts the looks, but does not hand out its rows.

    >>> import teachkit as tk
    >>> parts = tk.split(*tk.datasets.noisy_curve(n=100, seed=0), seed=0)
    >>> model = tk.Ridge().fit(parts.train.X, parts.train.y)
    >>> parts.test.score(model) == parts.test.score(model)  # one model is one look
    True
    >>> parts.test
    20 rows, sealed, 1 look so far
    """

    def __init__(self, part: Part, y_train: np.ndarray) -> None:
        self._part, self._y_train = part, y_train
        self._seen: list[np.ndarray] = []
        self._revealed = False

    def __len__(self) -> int:
        return len(self._part)

    def __repr__(self) -> str:
        state = "revealed" if self._revealed else "sealed"
        return f"{len(self):,} rows, {state}, {count(self.looks, 'look')} so far"

    def __getattr__(self, name: str) -> Any:
        if name in ("X", "y"):
            raise AttributeError(
                f"The test set is sealed, so it has no .{name}. Use parts.test.score(model) for "
                f"the final score, or parts.test.reveal().{name} to open it on purpose."
            )
        raise AttributeError(f"The test set has no attribute {name!r}.")

    @property
    def looks(self) -> int:
        """How many different models have been scored."""
        return len(self._seen)

    def score(self, model: Any, metric: Any = None) -> Score:
        """A fitted model's test error: a number that also knows its interval and its baseline."""
        part, found = self._part, metrics.find(metric, model)
        baseline = found.baseline(self._y_train, part.y)
        score = Score.of(found, model, part.X, part.y, part.groups, baseline)
        if (look := self._count_look(model)) > 1:
            notify(
                f"This is look number {look} at the test set, with a different model. If you pick "
                "by these scores, the estimate is now optimistic. Choose on the validation set."
            )
        return score

    def reveal(self) -> Part:
        """Open the test set on purpose. What you then learn from it is no longer counted."""
        self._revealed = True
        return self._part

    def _count_look(self, model: Any) -> int:
        """Which look this is. A model is known by its predictions, so a refit is no new look."""
        predict = model.predict_proba if hasattr(model, "predict_proba") else model.predict
        predicted = np.asarray(predict(self._part.X))
        for look, earlier in enumerate(self._seen, start=1):
            if _same(predicted, earlier):
                return look
        self._seen.append(predicted)
        return self.looks


def _same(a: np.ndarray, b: np.ndarray) -> bool:
    if a.shape == b.shape and a.dtype.kind == b.dtype.kind == "f":
        return bool(np.abs(a - b).max() <= 1e-9 * np.ptp(a))
    return np.array_equal(a, b)


class Parts:
    """A split: `.train`, and perhaps `.validation` and a sealed `.test`. `split` returns one.

    For a split that was made elsewhere, give each part as a pair (X, y). If its rows are in time
    order, add `kind="time"`. With only `train`, `kfold` deals all the rows into folds.

    >>> Parts(train=([[1], [2], [3]], [2, 4, 6]), test=([[4], [5]], [8, 10]))
    train       3 rows, 1 feature
    test        2 rows, sealed, 0 looks so far
    """

    train: Part
    validation: Part
    test: SealedPart

    def __init__(
        self,
        train: Any,
        validation: Any = None,
        test: Any = None,
        *,
        kind: str = "random",
        stratified: bool | None = None,  # whether folds should be; by default, where they can be
    ) -> None:
        self.kind, self.stratified, before = one_of(kind, KINDS, "split"), stratified, 0
        for name, given in {"train": train, "validation": validation, "test": test}.items():
            if given is None and name != "train":
                continue
            part = _as_part(name, given, before, in_time_order=kind == "time")
            if name != "train" and _layout(part.X) != _layout(self.train.X):
                raise ValueError(f"{name} must have the same columns as train, in the same order.")
            setattr(self, name, SealedPart(part, self.train.y) if name == "test" else part)
            before += len(part)

    def __getattr__(self, name: str) -> Any:
        if name in ("validation", "test"):
            raise AttributeError(
                f"This split has no {name} set. Give tk.split three fractions, such as "
                f"(0.6, 0.2, 0.2), or give tk.Parts {name}=(X, y)."
            )
        raise AttributeError(f"A split has no attribute {name!r}.")

    @cached_property
    def development(self) -> Part:
        """Every row outside the test set: for cross-validation, and for the final refit."""
        if not hasattr(self, "validation"):
            return self.train
        return self.train.followed_by(self.validation)

    def __repr__(self) -> str:
        names = [name for name in ("train", "validation", "test") if hasattr(self, name)]
        return "\n".join(f"{name:<12}{getattr(self, name)!r}" for name in names)


def _as_part(name: str, given: Any, before: int, in_time_order: bool) -> Part:
    if isinstance(given, Part):
        return given
    if not (isinstance(given, tuple | list) and len(given) == 2):
        raise TypeError(f"{name} must be a pair (X, y), as in tk.Parts(train=(X, y)).")
    X = as_table(given[0])
    y = column_for(X, given[1], f"y_{name}").copy()
    if len(y) == 0:
        raise ValueError(f"{name} has no rows. Give it some, or leave it out.")
    rows = before + np.arange(len(y))
    return Part(X, y, rows, moments=rows if in_time_order else None)


def _layout(X: Any) -> Any:
    return list(X.columns) if isinstance(X, pd.DataFrame) else X.shape[1:]
