"""Lesson 1: too simple, too flexible, about right."""

from functools import lru_cache

from matplotlib.axes import Axes

import teachkit as tk
from teachkit import plots
from teachkit.explore import Explorer, Slider, wave
from teachkit.notices import number


def overfitting() -> Explorer:
    """A polynomial on its training rows, and the same polynomial on rows it never saw.

    >>> overfitting().at(degree=1).caption()
    'Underfitting. ...'
    """
    controls = {
        "degree": Slider("degree", wave.DEGREES, start=1),
        "n": Slider("training rows", wave.SIZES[2:], start=15),
        "noise": Slider("noise", [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6], start=0.3),
        "sample": Slider("sample", range(1, 11)),
    }
    about = (
        "Left: a polynomial fitted to noisy training points around a wave. "
        "Right: the same polynomial among new points that it was not fitted to."
    )
    return Explorer(draw, [training_panel, new_rows_panel], controls, about)


@lru_cache(64)
def errors(n: int, noise: float, sample: int) -> tk.Curve:
    return tk.sweep(wave.polynomial(1), wave.sample(n, noise, sample), degree=wave.DEGREES)


def draw(left: Axes, right: Axes, degree: int, n: int, noise: float, sample: int) -> str:
    parts, curve = wave.sample(n, noise, sample), errors(n, noise, sample)
    fit = curve.models[degree].predict(wave.GRID)
    wave.draw_fit(left, parts.train, fit)
    new = parts.validation
    plots.scatter(right, new.X[:200, 0], new.y[:200], plots.VALIDATION, size=3.5)
    right.plot(wave.GRID[:, 0], fit, **plots.FIT)
    return (
        f"{wave.verdict(curve, degree)}. The mean squared error is {small(curve.train[degree])} on "
        f"the {n} training rows and {small(curve.validation[degree])} on 1,000 new rows."
    )


def small(error: float) -> str:
    """An error, without digits that only rounding decides."""
    return "almost 0" if error < 1e-6 else number(error)


def training_panel(ax: Axes) -> None:
    wave.fit_panel(ax)
    ax.set_title("On the training rows")


def new_rows_panel(ax: Axes) -> None:
    training_panel(ax)
    ax.set_title("On new rows")
    plots.legend(ax, {"200 of the new rows": plots.dots(plots.VALIDATION), "same fit": plots.FIT})
