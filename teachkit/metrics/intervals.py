"""A test score with its interval: how far it could move on another test set of this size.

The interval covers the luck of the test rows only. It does not cover the luck of the training
rows, a change in the data, or dependence between rows other than through `groups`.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
from scipy.special import ndtri, stdtrit

from teachkit.metrics import MeanLoss, Metric
from teachkit.notices import count, number

Ends = tuple[float, float]
BLOCKS = 50  # the jackknife leaves out one of this many blocks of rows at a time


class Score(float):
    """A test score. It is a float, with `.interval()` and the constant model's `.baseline`.

    >>> import teachkit as tk
    >>> X, y = np.zeros((100, 1)), np.arange(100) < 10
    >>> tk.Parts(train=(X, y), test=(X, y)).test.score(tk.Logistic().fit(X, y), "error_rate")
    Test error rate 0.1 (95% interval 0.0552 to 0.174, from 100 rows)
    The constant model scores 0.1
    """

    metric: Metric
    baseline: float
    rows: int
    ends: Callable[[float], Ends]  # the interval, given the quantile at its upper end

    @classmethod
    def of(cls, metric: Metric, model: Any, X: Any, y: Any, groups: Any, baseline: float) -> Self:
        """Score a fitted model on these rows."""
        groups = np.arange(len(y)) if groups is None else np.unique(groups, return_inverse=True)[1]
        if isinstance(metric, MeanLoss):
            losses = metric.losses(model, X, y)
            score = cls(metric.total(losses, y))
            score.ends = partial(loss_interval, metric, losses, y, groups)
        else:
            score_on = metric.on_subsets(model, X, y)
            score = cls(score_on(np.arange(len(y))))
            fewest = int(np.unique(y, return_counts=True)[1].min())
            spread = jackknife(score_on, groups)
            score.ends = partial(score_interval, metric, float(score), *spread, fewest)
        score.metric, score.baseline, score.rows = metric, baseline, len(y)
        return score

    def __str__(self) -> str:
        return str(float(self))

    def __repr__(self) -> str:
        low, high = self.interval()
        return (
            f"Test {self.metric.label} {number(float(self))} (95% interval {number(low)} to "
            f"{number(high)}, from {count(self.rows, 'row')})"
        ) + f"\nThe constant model scores {number(self.baseline)}" * (not np.isnan(self.baseline))

    def interval(self, level: float = 0.95) -> Ends:
        """The range that holds this model's long-run score in about `level` of test sets."""
        if not 0 < level < 1:
            raise ValueError(f"level must lie between 0 and 1, such as 0.95, not {level}.")
        low, high = sorted(map(float, self.ends((1 + level) / 2)))
        return low, high


def loss_interval(metric: MeanLoss, losses: Any, y: Any, groups: Any, quantile: float) -> Ends:
    """The interval for the mean of these losses."""
    if metric.loss != "wrong":
        low, high = log_interval(losses.mean(), *standard_error(losses, groups), quantile)
    else:  # Balanced error averages the classes' rates, whose margins add like standard errors.
        strata = y if metric.balanced else np.zeros(len(y))
        members = [strata == value for value in np.unique(strata)]
        rates = np.array([losses[rows].mean() for rows in members])
        each = np.array([rate_interval(losses[m], groups[m], quantile) for m in members])
        below, above = np.linalg.norm(each - rates[:, None], axis=0) / len(rates)
        low, high = max(rates.mean() - below, 0), min(rates.mean() + above, 1)
    return metric.finish(low), metric.finish(high)


def score_interval(
    metric: Metric, score: float, error: float, k: int, fewest: int, quantile: float
) -> Ends:
    """The interval for a score with this standard error. The rarest class has `fewest` rows."""
    flawless = metric.for_classes is None and metric.higher_is_better and score == 1
    if metric.is_share or flawless:  # a proportion, of as many rows as would give that error
        rows = score * (1 - score) / error**2 if 0 < score < 1 and error > 0 else fewest
        return wilson(score, max(rows, 1e-9), stdtrit(max(min(k, fewest) - 1, 1), quantile))
    if metric.name == "r2" or (score > 0 and not metric.higher_is_better):
        low, high = log_interval(metric.as_error(score), error, k, quantile)
        return metric.as_error(low), metric.as_error(high)
    margin = stdtrit(max(k - 1, 1), quantile) * error
    return score - margin, score + margin


@np.errstate(invalid="ignore")  # an infinite loss has no spread
def standard_error(losses: np.ndarray, groups: np.ndarray) -> tuple[float, int]:
    """The standard error of the mean loss, and the number of independent groups behind it."""
    totals = np.bincount(np.unique(groups, return_inverse=True)[1], losses - losses.mean())
    k = len(totals)
    return (float(np.sqrt(totals @ totals * k / (k - 1))) / len(losses) if k > 1 else np.inf), k


def jackknife(score_on: Callable[[Any], float], groups: np.ndarray) -> tuple[float, int]:
    """The same for any score, from how it moves as each block of whole groups is left out."""
    k = min(groups.max() + 1, BLOCKS)
    blocks = np.random.default_rng(0).permutation(groups.max() + 1)[groups] % k
    try:
        scores = [score_on(np.flatnonzero(blocks != block)) for block in range(k)]
    except ValueError:  # one block holds all the rows of a class
        return np.inf, k
    return float(np.nan_to_num(np.sqrt((k - 1) * np.var(scores)), nan=np.inf)), k


def log_interval(mean: float, error: float, k: int, quantile: float) -> Ends:
    """Student's interval for the logarithm of a mean, since losses have a long upper tail."""
    if mean == 0 or np.isinf(mean):
        return mean, mean
    if np.isinf(error):
        return 0, np.inf
    factor = np.exp(min(stdtrit(k - 1, quantile) * error / mean, 700))
    return mean / factor, mean * factor


def rate_interval(wrong: np.ndarray, groups: np.ndarray, quantile: float) -> Ends:
    """The interval for a share of mistakes. Rows that err together count as fewer rows."""
    rate, (error, n) = wrong.mean(), standard_error(wrong, groups)
    if 1 < n < len(wrong) and error > 0:
        n = int(np.clip(rate * (1 - rate) / error**2, n, len(wrong)))
    return wilson(rate, n, ndtri(quantile))


def wilson(rate: float, n: float, z: float) -> Ends:
    """Wilson's interval for a proportion of n, at z standard errors."""
    middle = (rate + z**2 / (2 * n)) / (1 + z**2 / n)
    margin = z * np.sqrt(rate * (1 - rate) / n + z**2 / (4 * n**2)) / (1 + z**2 / n)
    return middle - margin, middle + margin
