"""How often a test score's 95% interval holds the model's score on 400,000 fresh rows."""

from typing import Any

import numpy as np

import teachkit as tk
from benchmarks.timing import header, row
from teachkit.metrics import Metric, find
from teachkit.metrics.intervals import Score

CASES = {"100 rows": (100, False), "500 rows": (500, False), "100 groups of 4": (400, True)}


def world(n: int, seed: int, classify: bool, grouped: bool = False) -> tuple[Any, Any]:
    """Two features and a noisy target. The four rows of a group are much alike."""
    rng = np.random.default_rng(seed)
    X, noise = rng.normal(size=(n, 2)), rng.normal(size=n)
    if grouped:
        X, noise = X[groups_of_four(n)] + X / 4, noise[groups_of_four(n)] + noise / 4
    y = X[:, 0] + X[:, 1] / 2 + noise
    return X, 1 * (y > 1.2) if classify else y


def groups_of_four(n: int) -> np.ndarray:
    return np.arange(n) // 4 * 4


def fitted(metric: Metric) -> tuple[Any, bool]:
    """A model that suits the metric, and whether it classifies."""
    classify = metric.for_classes is not False
    return (tk.Logistic if classify else tk.Ridge)().fit(*world(100, 0, classify)), classify


def truth(metric: Metric, grouped: bool) -> float:
    model, classify = fitted(metric)
    return metric.of(model, *world(400_000, 1, classify, grouped))


def intervals(metric: Metric, n: int, grouped: bool, runs: int) -> np.ndarray:
    """The interval from each of so many test sets of n rows."""
    model, classify = fitted(metric)
    groups = groups_of_four(n) if grouped else None
    tests = (world(n, seed, classify, grouped) for seed in range(2, runs + 2))
    return np.array([Score.of(metric, model, X, y, groups, 0).interval() for X, y in tests])


def coverage(true: float, ends: np.ndarray) -> float:
    return float(np.mean((ends[:, 0] <= true) & (true <= ends[:, 1])))


def main() -> None:
    header("Coverage of 95% intervals, in 300 test sets", "Metric", *CASES)
    for metric in map(find, ["mae", "r2", "roc_auc", "average_precision", "f1", "recall"]):
        shares = [
            coverage(truth(metric, grouped), intervals(metric, n, grouped, runs=300))
            for n, grouped in CASES.values()
        ]
        row(metric.name, *(f"{share:.1%}" for share in shares))
