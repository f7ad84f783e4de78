"""Lesson 9: what more rows do for a model, and what they cannot do."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from teachkit import plots
from teachkit.datasets import true_curve
from teachkit.explore import Explorer, Slider, charts, wave
from teachkit.explore.lesson08.bias_and_variance import NEW_X, exact_bias_variance
from teachkit.plots.learning import draw_curves
from teachkit.selection.learning_curve import LearningCurve
from teachkit.selection.parts import Part

SIZES = wave.SIZES[2:]


def learning_curves() -> Explorer:
    """A polynomial fitted to some number of rows, beside its errors at every number of rows.

    >>> learning_curves().at(degree=1, n=500).caption()
    'Bias: ...'
    """
    controls = {
        "n": Slider("training rows", SIZES, play=True),
        "degree": Slider("degree", range(1, 13), start=12),
        "lam": Slider("λ", [0, 1e-4, 1e-3, 0.01, 0.1, 1]),
        "noise": Slider("noise", [0.1, 0.2, 0.3, 0.4, 0.5], start=0.3),
    }
    about = (
        "Left: a polynomial fitted to noisy points around a wave. "
        "Right: its training and validation error against the number of training rows."
    )
    return Explorer(draw, [wave.fit_panel, growth_panel], controls, about, drag="n")


def draw(left: Axes, right: Axes, n: int, degree: int, lam: float, noise: float) -> str:
    x, curve = np.linspace(0, 1, n), mean_errors(degree, lam, noise)
    y = true_curve(x) + noise * np.random.default_rng(1).standard_normal(n)
    fitted = wave.smoother(x, wave.GRID[:, 0], degree, lam) @ y
    wave.draw_fit(left, Part(x[:, None], y, np.arange(n)), fitted)

    right.plot(right.get_xlim(), [noise**2] * 2, **plots.REFERENCE)
    charts.mark(right, n)
    draw_curves(right, curve)
    on_train, on_new = curve.train[SIZES.index(n)], curve.validation[SIZES.index(n)]
    return (
        f"{verdict(on_train, on_new, noise**2)}. With {n} rows, the mean MSE is {on_train:.3f} in "
        f"training and {on_new:.3f} in validation. The noise floor is {noise**2:.2f}."
    )


@lru_cache(512)
def mean_errors(degree: int, lam: float, noise: float) -> LearningCurve:
    """The learning curves for evenly spaced x, averaged exactly over every draw of the noise."""
    train, validation = [], []
    for n in SIZES:
        x = np.linspace(0, 1, n)
        validation.append(sum(exact_bias_variance(x, NEW_X, degree, lam, noise)) + noise**2)
        # A training row's residual is its row of (weights - identity), times the targets.
        residuals = wave.smoother(x, x, degree, lam)
        residuals[np.diag_indices(n)] -= 1
        train.append(
            np.mean((residuals @ true_curve(x)) ** 2) + noise**2 * np.vdot(residuals, residuals) / n
        )
    return LearningCurve(np.array(SIZES), np.array(train), np.array(validation))


def verdict(train: float, validation: float, floor: float) -> str:
    """The larger of the gap and the shortfall, unless both are small."""
    if validation < 1.2 * floor:
        return "Near the noise floor: there is little left to gain"
    if validation - train > train - floor:
        return "Variance: the gap between the curves is the larger problem"
    return "Bias: even the training error is well above the floor"


def growth_panel(ax: Axes) -> None:
    ax.set(xlim=(13, 570), ylim=(0, 0.8), title="Learning curves")
    ax.set(xlabel="training rows", ylabel="MSE")
    plots.log_axis(ax.xaxis)
    plots.legend(ax, charts.BOTH | {"your rows": plots.CURRENT} | charts.FLOOR, columns=2)
