"""Error against two hyperparameters at once."""

from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from teachkit import metrics
from teachkit.notices import number, suggest
from teachkit.selection.curve import Curve, at_best, best_position, standard_error

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(repr=False, eq=False)
class Surface:
    """Errors with a row for each value of the first hyperparameter, and a column for the second.

    >>> errors = np.array([[4, 2, 4], [3, 3, 5]])
    >>> surface = Surface({"lam": np.array([0, 1]), "degree": np.arange(3)}, errors / 2, errors)
    >>> surface.best, surface.curve(degree=2).validation.tolist()
    ({'lam': 0, 'degree': 1}, [4.0, 5.0])
    """

    values: dict[str, np.ndarray]
    train: np.ndarray
    validation: np.ndarray
    metric: Any = "mse"
    _: KW_ONLY
    best_model: Any = None  # this and the rest are as in a `Curve` or a `FoldCurve`
    models: Any = None
    baseline: float | None = None
    data: Any = None
    split: str = "random"
    fold_errors: np.ndarray | None = None
    development: Any = None

    def __post_init__(self) -> None:
        self.metric = metrics.key(metrics.find(self.metric))
        if np.isnan(self.train).any() or np.isnan(self.validation).any():
            raise ValueError("Each pair of values needs a score, but some are NaN.")

    @property
    def best_index(self) -> tuple[int, ...]:
        """The row and column of the best validation score. Ties go to the simpler model."""
        return best_position(self, self.values)

    @property
    def best(self) -> dict[str, Any]:
        """The two values with the best validation score, by name."""
        pairs = zip(self.values.items(), self.best_index, strict=True)
        return {name: values.item(i) for (name, values), i in pairs}

    def curve(self, **fixed: Any) -> Curve:
        """The errors along one hyperparameter, with the other held still: `.curve(degree=3)`."""
        if len(fixed) != 1 or not set(fixed) < set(self.values):
            raise ValueError(f"Give a value for one hyperparameter. {suggest(fixed, self.values)}")
        [(name, value)], [other] = fixed.items(), set(self.values) - set(fixed)
        if value not in (tried := self.values[name].tolist()):
            raise ValueError(f"{name}={value!r} was not tried. The values are {tried}.")
        at = tried.index(value), list(self.values).index(name)
        errors = self.train.take(*at), self.validation.take(*at)
        details: Any = {"baseline": self.baseline, "data": self.data, "split": self.split}
        return Curve(self.values[other], *errors, other, self.metric, **details)

    def to_frame(self) -> pd.DataFrame:
        """The errors as a table, with one row for each pair of values."""
        grids = np.meshgrid(*self.values.values(), indexing="ij")
        columns = dict(zip(self.values, grids, strict=True))
        columns |= {"train": self.train, "validation": self.validation}
        if self.fold_errors is not None:
            columns["standard_error"] = standard_error(self.fold_errors)
        return pd.DataFrame({name: table.ravel() for name, table in columns.items()})

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the validation error as a map, and mark the best pair."""
        from teachkit import plots

        return plots.surface(self, ax)

    def __repr__(self) -> str:
        best = self.best
        names, values = " and ".join(best), " and ".join(map(number, best.values()))
        lines = [f"Best {names}: {values}, of {self.validation.size} pairs tried", at_best(self)]
        for curve in (self.curve(**{name: value}) for name, value in reversed(best.items())):
            if curve.edge:
                lines.append(f"That is the {curve.edge} {curve.name} tried. Widen the grid.")
        return "\n".join(lines)
