"""Lesson 4's headline: lambda, degree and dataset size together."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

import teachkit as tk
from teachkit import plots
from teachkit.explore import Explorer, Slider, charts, wave
from teachkit.notices import number

LAMBDAS = np.logspace(-8, 2, 41)
SEED = 258  # at its best lambda, both errors are near the median over many samples


def regularization(seed: int = SEED) -> Explorer:
    """A ridge polynomial's fit, beside its training and validation error against lambda.

    >>> regularization().at(lam=100).caption()
    'Underfitting: ...'
    """

    def draw(left: Axes, right: Axes, lam: float, degree: int, n: int) -> str:
        curve, train = errors(degree, n, seed), wave.sample(n, seed=seed).train
        i = int(LAMBDAS.searchsorted(lam))
        wave.draw_fit(left, train, curve.models[i].predict(wave.GRID))
        charts.draw_errors(right, curve, lam)
        return (
            f"{judge(curve, i, degree)}. Training MSE {number(curve.train[i])}, validation MSE "
            f"{number(curve.validation[i])}. {charts.best_lambda(curve)}"
        )

    controls = {
        "lam": Slider("λ", LAMBDAS, start=1e-7),
        "degree": Slider("degree", range(1, 16), start=12),
        "n": Slider("training rows", wave.SIZES, start=15),
    }
    about = (
        "Left: noisy points around a wave, and a polynomial fitted with a ridge penalty. "
        "Right: its training and validation error against lambda."
    )
    return Explorer(draw, [wave.fit_panel, error_panel], controls, about, drag="lam")


@lru_cache(256)
def errors(degree: int, n: int, seed: int) -> tk.Curve:
    return tk.sweep(wave.polynomial(degree), wave.sample(n, seed=seed), lam=LAMBDAS)


@lru_cache(16)
def shortfall(degree: int) -> float:
    """The MSE by which this degree misses the wave even with no noise and no penalty."""
    truth = tk.datasets.true_curve(wave.GRID)
    return tk.metrics.mse(truth, wave.polynomial(degree).fit(wave.GRID, truth).predict(wave.GRID))


def judge(curve: tk.Curve, i: int, degree: int) -> str:
    """The verdict, with its reason."""
    if shortfall(degree) > wave.NOISE**2 / 2:
        return "Underfitting: this degree is too low to follow the wave at any λ"
    return {
        "Underfitting": "Underfitting: a smaller λ can lower both errors",
        "About right": "About right: no other λ does much better",
        "Overfitting": "Overfitting: a larger λ fits these rows worse, but new rows better",
    }[wave.verdict(curve, i)]


def error_panel(ax: Axes) -> None:
    ax.axhline(wave.NOISE**2, **plots.REFERENCE)
    ax.set(xlim=(5e-9, 200), ylim=(0.01, 4), ylabel="MSE", title="Error against λ")
    charts.lambda_axis(ax)
    plots.log_axis(ax.yaxis)
    plots.legend(ax, charts.entries("λ") | charts.FLOOR)
