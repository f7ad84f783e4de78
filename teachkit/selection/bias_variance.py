"""Squared error, taken apart: error = bias² + variance + noise."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from teachkit.inputs import as_table, column_for, whole_number
from teachkit.metrics import mse
from teachkit.notices import number
from teachkit.selection.parts import Part, Parts
from teachkit.selection.search import checked, in_parallel

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False)
class Decomposition:
    """The three terms, and the `error` that was measured on new rows.

    If the truth is unknown, `noise` is None and `bias_squared` includes the noise.

    >>> Decomposition(bias_squared=0.2, variance=0.1, noise=0.09, error=0.391)
    bias²          0.2
    variance       0.1
    noise          0.09
    their sum      0.39
    measured MSE   0.391
    """

    bias_squared: float
    variance: float
    noise: float | None
    error: float

    @property
    def terms(self) -> dict[str, float]:
        """Each term by name."""
        if self.noise is None:
            return {"bias² + noise": self.bias_squared, "variance": self.variance}
        return {"bias²": self.bias_squared, "variance": self.variance, "noise": self.noise}

    @property
    def total(self) -> float:
        """The sum of the terms. It differs from `error` only by the luck of the new rows."""
        return sum(self.terms.values())

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the terms as one stacked bar."""
        from teachkit import plots

        return plots.decomposition({"": self}, ax)

    def __repr__(self) -> str:
        lines = self.terms | {"their sum": self.total, "measured MSE": self.error}
        return "\n".join(f"{name:<15}{number(value)}" for name, value in lines.items())


def bias_variance(
    model: Any,
    data: Parts | Callable[..., Any],
    truth: Callable[[Any], Any] | None = None,
    *,
    n: int | None = None,
    repeats: int = 200,
    new_rows: int = 2000,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Decomposition:
    """Refit a regression model on `repeats` samples of `n` rows, and take its MSE apart.

    For made-up data, `data(n=..., seed=...)` returns a fresh X and y, and `truth(X)` returns y
    without its noise. The fits are judged on `new_rows` further rows.

    For real data, pass what `tk.split` returns. Samples are then drawn from the training set with
    replacement (the bootstrap; whole groups, in a grouped split), and judged on the validation
    set. That is a rough guide: a sample holds only about 63% of the distinct rows, so it tends to
    overstate the variance. With no `truth`, bias² and noise are reported as one term.

    >>> import teachkit as tk
    >>> line = bias_variance(tk.Ridge(0), tk.datasets.noisy_curve, tk.datasets.true_curve, n=30)
    >>> round(line.bias_squared, 1), round(line.variance, 1), round(line.noise, 1)
    (0.2, 0.0, 0.1)
    """
    if truth is not None and not callable(truth):
        raise TypeError("truth must be a function of X. Leave it out if the truth is unknown.")
    repeats, rng = whole_number(repeats, "repeats", least=2), np.random.default_rng(seed)
    sample: Callable[[Any], Part]
    if isinstance(data, Parts):
        parts, sample, draws = data, data.train.take, _bootstrap(data.train, n, repeats, rng)
    elif callable(data):
        new = _fresh(data, whole_number(new_rows, "new_rows", least=1), rng.integers(2**32))
        parts, sample = Parts(new, new), partial(_fresh, data, whole_number(n, "n", least=1))
        draws = list(rng.integers(2**32, size=repeats))
    else:
        raise TypeError("data must be what tk.split returns, or a function of n and seed.")
    (model, metric), new = checked(model, parts, None), parts.validation
    if metric is not mse:
        raise TypeError(
            f"model must be a regression model, such as tk.Ridge(), not {model!r}: the three "
            "terms add up for squared error only. For a classifier, use tk.diagnose."
        )
    true = None if truth is None else column_for(new.X, truth(new.X), "truth(X)")

    def fit_and_predict(draw: Any) -> np.ndarray:
        rows = sample(draw)
        return np.ravel(deepcopy(model).fit(rows.X, rows.y).predict(new.X))

    predictions = np.array(list(in_parallel(fit_and_predict, draws, n_jobs, "refits")))
    return decompose(predictions, new.y, true)


def decompose(predictions: np.ndarray, y: np.ndarray, truth: Any = None) -> Decomposition:
    """The terms, from a table of predictions with a row for each fit and a column for each y.

    >>> decompose(np.array([[1.0], [3.0]]), y=np.array([5.0]), truth=[5.0]).terms
    {'bias²': 9.0, 'variance': 1.0, 'noise': 0.0}
    """
    average = predictions.mean(axis=0)
    variance, error = (float(np.mean((predictions - to) ** 2)) for to in (average, y))
    if truth is None:
        return Decomposition(mse(y, average), variance, None, error)
    return Decomposition(mse(truth, average), variance, mse(y, truth), error)


def _bootstrap(train: Part, n: int | None, repeats: int, rng: np.random.Generator) -> list[Any]:
    """The positions of each sample's rows, drawn with replacement."""
    n = len(train) if n is None else whole_number(n, "n", least=1)
    if train.groups is None:
        return list(np.sort(rng.integers(len(train), size=(repeats, n), dtype=np.int32)))
    members = list(pd.Series(train.groups).groupby(train.groups).indices.values())
    draws = rng.integers(len(members), size=(repeats, -(-n * len(members) // len(train))))
    return [np.sort(np.concatenate([members[group] for group in drawn])) for drawn in draws]


def _fresh(source: Callable[..., Any], n: int, seed: Any) -> Part:
    """n made-up rows."""
    X, y = source(n=n, seed=int(seed))
    if np.ndim(X) != 2 or np.shape(X)[0] != n:
        raise ValueError(f"data(n={n}, seed=...) must return a table X of {n} rows, and y.")
    return Part(as_table(X), column_for(X, y, "y"), np.arange(n))
