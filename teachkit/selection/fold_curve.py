"""A curve that is a mean over folds, and so knows how uncertain it is."""

from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from teachkit import metrics
from teachkit.notices import number
from teachkit.selection.complexity import full_name, simpler_side, simplest
from teachkit.selection.curve import Curve, standard_error
from teachkit.selection.parts import Part

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(repr=False, eq=False)
class FoldCurve(Curve):
    """What `kfold` returns. `.train` and `.validation` are means over the folds.

    >>> import teachkit as tk
    >>> parts = tk.split(*tk.datasets.sparse_linear(n=50), (0.8, 0.2))
    >>> curve = tk.kfold(tk.Lasso(), parts, lam=[0.01, 0.1, 0.3, 0.5, 3])
    >>> curve.fold_errors.shape, curve.one_se >= curve.best
    ((5, 5), True)
    """

    _: KW_ONLY
    fold_errors: np.ndarray  # validation errors: a row for each fold, a column for each value
    development: Part  # the rows that were dealt into folds

    @property
    def standard_error(self) -> np.ndarray:
        """At each value, the folds' standard deviation over the root of their number.

        It is a rough guide, and no confidence interval: the folds share their training rows.
        """
        return standard_error(self.fold_errors)

    @property
    def one_se_limit(self) -> float:
        """The score that is one standard error worse than the best."""
        i, sign = self.best_index, -1 if metrics.find(self.metric).higher_is_better else 1
        return float(self.validation[i] + sign * self.standard_error[i])

    @property
    def one_se_index(self) -> int:
        """The position of `one_se`."""
        best = self.best_index
        if simpler_side(self.name) is None or np.isinf(self.validation[best]):
            return best
        near = np.abs(self.validation - self.validation[best]) <= self.standard_error[best]
        return simplest({self.name: self.values}, near)[0]

    @property
    def one_se(self) -> Any:
        """The one-standard-error rule: the simplest value within a standard error of the best.

        For a hyperparameter whose simpler side is unknown, it is the best value.
        """
        return self.values.item(self.one_se_index)

    @cached_property
    def one_se_model(self) -> Any:
        """The model at `one_se`, fitted like `best_model` on all the development rows."""
        setting = {full_name(self.best_model, self.name): clone(self.one_se, safe=False)}
        model = clone(self.best_model).set_params(**setting)
        return model.fit(self.development.X, self.development.y)

    def to_frame(self) -> pd.DataFrame:
        """The curve as a table, with one row for each value."""
        return super().to_frame().assign(standard_error=self.standard_error)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw both errors with error bars, and mark the best value and the rule's choice."""
        from teachkit.plots.folds import fold_curve

        return fold_curve(self, ax)

    def __repr__(self) -> str:
        lines = [super().__repr__()]
        if simpler_side(self.name):
            lines.append(
                f"Simplest {self.name} within one standard error: {number(self.one_se)}, "
                f"with validation {number(self.validation[self.one_se_index])}"
            )
        return "\n".join(lines)
