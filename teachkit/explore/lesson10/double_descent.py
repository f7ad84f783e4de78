"""Lesson 10: double descent, in a model that is a sum of ever faster ripples."""

from functools import lru_cache
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes

import teachkit as tk
from teachkit import plots
from teachkit.explore import Explorer, Slider, charts, wave
from teachkit.notices import number

SIZES = np.r_[2:23, 25, 30, 35, 40, 50, 70, 100, 150, 200, 300]  # ripples, plus the intercept
LAMBDAS = [0, 1e-8, 1e-6, 1e-5, 1e-4, 0.001, 0.01]
AS_MANY: plots.Style = {"color": "#DDDDDD", "linewidth": 6, "zorder": 0}


def double_descent(seed: int = 0) -> Explorer:
    """A fit with far more parameters than rows, beside its error against their number.

    >>> double_descent().at(size=300).caption()
    'More parameters than rows. ...'
    """

    def draw(left: Axes, right: Axes, size: int, lam: float, n: int) -> str:
        curve, fits = ripple_fits(lam, n, seed)
        i = SIZES.searchsorted(size)
        wave.draw_fit(left, wave.sample(n, seed=seed).train, fits[i])
        right.plot([n, n], right.get_ylim(), **AS_MANY)
        charts.draw_errors(right, curve, size)
        side = ["Fewer parameters than", "As many parameters as", "More parameters than"]
        return (
            f"{side[np.sign(size - n) + 1]} rows. Training MSE {curve.train[i]:.3f}, validation "
            f"MSE {number(curve.validation[i])}. The best is {number(curve.validation.min())}, "
            f"with {curve.best} parameters."
        )

    controls = {
        "size": Slider("parameters", SIZES, start=4, play=True),
        "lam": Slider("λ", LAMBDAS),
        "n": Slider("training rows", [10, 15, 20], start=15),
    }
    about = (
        "Left: noisy points around a wave, and a fit made of ripples. Right: its training and "
        "validation error against the number of parameters, which can far exceed the rows."
    )
    return Explorer(draw, [wave.fit_panel, error_panel], controls, about, drag="size")


def ripples(X: np.ndarray, count: int) -> np.ndarray:
    """Column k is cos(kπx) / k: the faster a ripple, the larger the coefficient it needs."""
    k = np.arange(1, count + 1)
    return np.cos(np.pi * k * X) / k


class FirstRipples(tk.Ridge):
    """Ridge with `size` parameters: the intercept, and the first of the ripples."""

    def __init__(self, lam: float = 0, size: int = 2) -> None:
        self.lam, self.size = lam, size

    def fit(self, X: Any, y: Any) -> Self:
        return super().fit(X[:, : self.size - 1], y)

    def predict(self, X: Any) -> np.ndarray:
        return super().predict(X[:, : self.size - 1])


@lru_cache(4)
def features(n: int, seed: int) -> tuple[tk.Parts, np.ndarray]:
    """Every ripple, on the rows of the sample and on the grid."""
    parts, count = wave.sample(n, seed=seed), SIZES[-1] - 1
    pairs = ((ripples(part.X, count), part.y) for part in (parts.train, parts.validation))
    return tk.Parts(*pairs), ripples(wave.GRID, count)


@lru_cache(64)
def ripple_fits(lam: float, n: int, seed: int) -> tuple[tk.Curve, np.ndarray]:
    """The errors at each of SIZES, and the fits on the grid. Of equal fits, the smallest wins."""
    parts, on_grid = features(n, seed)
    curve = tk.sweep(FirstRipples(lam), parts, size=SIZES)
    return curve, np.array([model.predict(on_grid) for model in curve.models])


def error_panel(ax: Axes) -> None:
    ax.axhline(wave.NOISE**2, **plots.REFERENCE)
    ax.set(xlim=(1.8, 340), ylim=(0.01, 100), xlabel="parameters", ylabel="MSE")
    ax.set_title("Error against size")
    plots.log_axis(ax.xaxis)
    plots.log_axis(ax.yaxis)
    plots.legend(ax, charts.entries("size") | charts.FLOOR | {"one per row": AS_MANY})
