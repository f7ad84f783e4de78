"""Error against one hyperparameter, and the choice that follows from it."""

from copy import deepcopy
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from teachkit import metrics
from teachkit.notices import notify, number, one_of
from teachkit.selection.complexity import as_grid, bare, simplest
from teachkit.selection.parts import KINDS, Part, Parts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Values that a grid cannot be widened past.
LOWEST = {"max_depth": 1, "n_neighbors": 1, "min_samples_leaf": 1, "k": 1, "n_components": 1}


@dataclass(repr=False, eq=False)
class Curve:
    """Training and validation error at each value of one hyperparameter.

    `sweep` returns one. You can also make one from errors that you computed yourself. `audit`
    can check more of it if you add `baseline` and `data=((X_train, y_train), (X_val, y_val))`.

    >>> curve = Curve([0.1, 1, 10], train=[1, 2, 5], validation=[4, 3, 6], name="lam")
    >>> curve
    Best lam: 1, of 3 values tried
    MSE there: training 2, validation 3
    """

    values: np.ndarray
    train: np.ndarray
    validation: np.ndarray
    name: str = "lam"
    metric: Any = "mse"  # its name or, for a scorer, the Metric
    _: KW_ONLY
    best_model: Any = None  # fitted at the best value; a copy, since `models` share their steps
    models: Any = None  # from `sweep`: the fitted model at each value
    baseline: float | None = None  # the constant model's training error
    data: tuple[Part, Part] | None = None  # the training and validation rows behind the errors
    split: str = "random"  # how those rows were dealt, as in `Parts.kind`

    def __post_init__(self) -> None:
        one_of(self.split, KINDS, "split")
        if self.data is not None:
            try:
                parts = Parts(*self.data)
                self.data = parts.train, parts.validation
            except (TypeError, AttributeError):
                raise ValueError("data must be ((X_train, y_train), (X_val, y_val)).") from None
        self.metric = metrics.key(metrics.find(self.metric))
        values = as_grid(self.name, self.values)
        order = np.arange(len(values)) if values.dtype == object else np.argsort(values)
        self.values = values[order]
        for part in ("train", "validation"):
            errors = np.asarray(getattr(self, part), dtype=float)
            if errors.shape != values.shape or np.isnan(errors).any():
                raise ValueError(
                    f"{part} must hold one error, not NaN, for each of the {len(values)} values."
                )
            setattr(self, part, errors[order])

    @property
    def best_index(self) -> int:
        """The position of the best validation score. Ties go to the simpler model."""
        return best_position(self, {self.name: self.values})[0]

    @property
    def best(self) -> Any:
        """The value with the best validation score."""
        return self.values.item(self.best_index)

    @property
    def edge(self) -> str | None:
        """Which end, "smallest" or "largest", the best value is at, if the grid could go on."""
        if self.values.dtype == object or len(self.values) < 2:
            return None
        if self.best == self.values[-1]:
            return "largest"
        at_start = self.best == self.values[0]
        return "smallest" if at_start and self.best != LOWEST.get(bare(self.name), 0) else None

    def scored_by(self, metric: Any) -> "Curve":
        """The curve that `sweep` would give for another metric, with no refitting."""
        if self.models is None or self.data is None:
            raise ValueError("Only a curve from tk.sweep keeps its models, to score them again.")
        metric, y = metrics.find(metric, self.best_model), self.data[0].y
        train, held = (np.array([metric.of(m, p.X, p.y) for m in self.models]) for p in self.data)
        curve = replace(
            self, train=train, validation=held, metric=metric, baseline=metric.baseline(y, y)
        )
        curve.best_model = deepcopy(self.models[curve.best_index])
        return curve

    def to_frame(self) -> pd.DataFrame:
        """The curve as a table, with one row for each value."""
        columns = {self.name: self.values, "train": self.train, "validation": self.validation}
        return pd.DataFrame(columns)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw both errors against the hyperparameter, and mark the best value."""
        from teachkit import plots

        return plots.curve(self, ax)

    def __repr__(self) -> str:
        best = f"Best {self.name}: {number(self.best)}, of {len(self.values)} values tried"
        lines = [best, at_best(self)]
        if self.edge:
            lines.append(
                f"That is the {self.edge} value, on the edge of the grid: a better one may lie "
                "beyond it. Widen the grid."
            )
        return "\n".join(lines)


def best_position(result: Any, grid: dict[str, np.ndarray]) -> tuple[int, ...]:
    """Where a result's validation score is best. Ties go to the simpler model."""
    errors = metrics.find(result.metric).as_error(result.validation)
    rounding = 1e-12 * (abs(errors.min()) + abs(np.nan_to_num(result.baseline or 0)))
    return simplest(grid, errors <= errors.min() + rounding)


def at_best(result: Any) -> str:
    """A result's scores at its best value, in words."""
    i, label = result.best_index, metrics.find(result.metric).label
    words = f"training {number(result.train[i])}, validation {number(result.validation[i])}"
    if (folds := getattr(result, "fold_errors", None)) is not None:
        words += f" (mean of {len(folds)} folds, standard error {number(standard_error(folds)[i])})"
    return f"{label} there: {words}"


@np.errstate(invalid="ignore")  # an infinite log loss has no spread
def standard_error(fold_errors: np.ndarray) -> np.ndarray:
    """The standard error of the mean over the folds, which are the first axis."""
    spread = fold_errors.std(axis=0, ddof=1)
    return np.where(np.isnan(spread), np.inf, spread) / np.sqrt(len(fold_errors))


def notice_if_none_is_best(result: Any) -> None:
    """Speak up if the winner won only by the rule for ties."""
    if result.metric == "log_loss" and np.isinf(result.validation).all():
        notify(
            "The log loss is infinite at every value, so none is best. A model that is certain "
            'and wrong even once does that, as trees often are. Use metric="error_rate".'
        )
