"""Shared by the explorers that fit polynomials to the noisy wave."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from sklearn.pipeline import Pipeline, make_pipeline

import teachkit as tk
from teachkit import plots
from teachkit.datasets import true_curve
from teachkit.models.algebra import center
from teachkit.selection.parts import Part

NOISE = 0.3
GRID = np.linspace(0, 1, 161)[:, None]
DEGREES = np.arange(15)
SIZES = [10, 12, 15, 20, 30, 50, 100, 200, 500]


def polynomial(degree: int, lam: float = 0) -> Pipeline:
    """The model that these explorers fit."""
    return make_pipeline(tk.Polynomial(degree), tk.Ridge(lam))


@lru_cache(64)
def sample(n: int, noise: float = NOISE, seed: int = 0) -> tk.Parts:
    """n training rows, and 1,000 others to validate on: made-up data cost nothing."""
    X, y = tk.datasets.noisy_curve(n, noise, seed)
    # Two rows move to the ends, so that the errors show overfitting and not extrapolation.
    ends = np.array([[0.0], [1.0]])
    y[:2] += true_curve(ends) - true_curve(X[:2])
    X[:2] = ends
    return tk.Parts((X, y), tk.datasets.noisy_curve(1000, noise, seed + 10_000))


def smoother(x: np.ndarray, at: np.ndarray, degree: int, lam: float = 0) -> np.ndarray:
    """W such that the polynomial fitted to (x, y) predicts W @ y at the places `at`.

    Ridge is linear in y. So column i of W is the fit to a y that is 1 in row i and 0 elsewhere.
    """
    powers, new = (np.vander(2 * v - 1, degree + 1, increasing=True) for v in (x, at))
    X, mean = center(powers[:, min(degree, 1) :])
    thetas = tk.Ridge().solve(X, np.eye(len(x)), np.array([lam]))[0]
    return (new[:, min(degree, 1) :] - mean) @ thetas.T + 1 / len(x)


def fit_panel(ax: Axes) -> None:
    """Axes for the training rows, the truth and the fit."""
    ax.plot(GRID, true_curve(GRID), **plots.TRUTH)
    ax.set(xlim=(-0.02, 1.02), ylim=(-2.5, 2.5), xlabel="x", ylabel="y", title="The fit")
    rows = plots.dots(plots.TRAIN)
    plots.legend(ax, {"training rows": rows, "truth": plots.TRUTH, "fit": plots.FIT})


def draw_fit(ax: Axes, train: Part, fitted: np.ndarray) -> None:
    """The training rows, and a fit's values on GRID."""
    plots.scatter(ax, train.X[:, 0], train.y, plots.TRAIN, size=6 if len(train) <= 50 else 3.5)
    ax.plot(GRID[:, 0], fitted, **plots.FIT)


def verdict(curve: tk.Curve, i: int) -> str:
    """About right within a fifth of the best validation error; else, by the side it is on."""
    best = curve.best_index
    if curve.validation[i] <= 1.2 * curve.validation[best] + 0.002:
        return "About right"
    return "Overfitting" if curve.train[i] < curve.train[best] else "Underfitting"
