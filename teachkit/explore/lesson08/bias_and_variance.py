"""Lesson 8: the fits to many samples, beside the three parts of their error.

Every sample has the same evenly spaced x and fresh noise. A ridge fit is then a fixed weighted sum
of the targets, so its bias and variance can be computed exactly.
"""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from teachkit import plots
from teachkit.datasets import true_curve
from teachkit.explore import Explorer, Slider, charts, wave
from teachkit.plots.terms import COLORS, SWATCHES

DEGREES, SHOWN = np.arange(13), 20
NEW_X = (np.arange(200) + 0.5) / 200
ONE_FIT: plots.Style = {"color": COLORS["variance"], "linewidth": 0.9}
AVERAGE: plots.Style = {"color": COLORS["bias²"], "linewidth": 2.4}


def bias_and_variance() -> Explorer:
    """Twenty fits to twenty samples, beside bias², variance and noise at every degree.

    >>> bias_and_variance().at(degree=1).caption()
    'Bias² 0.208 + variance 0.011 + noise 0.090 = MSE 0.309. ...'
    """
    controls = {
        "degree": Slider("degree", DEGREES, start=1),
        "lam": Slider("λ", [0, 1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1, 1, 10]),
        "n": Slider("training rows", wave.SIZES[2:-1]),
        "noise": Slider("noise", [0, 0.1, 0.2, 0.3, 0.4, 0.5], start=0.3),
    }
    about = (
        "Left: twenty polynomials, each fitted to its own noisy sample of a wave, and the average "
        "fit. Right: noise, squared bias and variance, stacked, against the degree."
    )
    return Explorer(draw, [bundle_panel, terms_panel], controls, about, drag="degree")


def draw(left: Axes, right: Axes, degree: int, lam: float, n: int, noise: float) -> str:
    x = np.linspace(0, 1, n)
    samples = true_curve(x) + noise * np.random.default_rng(0).standard_normal((SHOWN, n))
    at = np.r_[wave.GRID[::2, 0], np.nan]  # the NaN lifts the pen between one fit and the next
    weights = wave.smoother(x, at, degree, lam)
    left.plot(np.tile(at, SHOWN), (samples @ weights.T).ravel(), **ONE_FIT)
    left.plot(at, weights @ true_curve(x), **AVERAGE)

    terms, top = exact_terms(lam, n, noise), np.zeros(len(DEGREES))
    for name, heights in terms.items():
        edge = np.r_[top + heights, top[::-1]]
        right.fill(np.r_[DEGREES, DEGREES[::-1]], edge, color=COLORS[name], linewidth=0)
        top = top + heights
    plots.plot_within(right, DEGREES, top, **plots.VALIDATION)
    charts.mark(right, degree)
    right.plot(top.argmin(), top.min(), **plots.BEST, clip_on=False)

    floor, bias, variance = (heights[degree] for heights in terms.values())
    return (
        f"Bias² {bias:.3f} + variance {variance:.3f} + noise {floor:.3f} = MSE {top[degree]:.3f}. "
        f"The lowest MSE is {top.min():.3f}, at degree {top.argmin()}."
    )


@lru_cache(512)
def exact_terms(lam: float, n: int, noise: float) -> dict[str, np.ndarray]:
    """Each term at each of DEGREES, for a new x anywhere from 0 to 1."""
    x = np.linspace(0, 1, n)
    bias, variance = np.array(
        [exact_bias_variance(x, NEW_X, d, lam, noise) for d in DEGREES.tolist()]
    ).T
    return {"noise": np.full(len(DEGREES), noise**2), "bias²": bias, "variance": variance}


def exact_bias_variance(
    x: np.ndarray, at: np.ndarray, degree: int, lam: float, noise: float
) -> tuple[float, float]:
    """Bias² and variance, averaged over the places `at`."""
    weights = wave.smoother(x, at, degree, lam)
    bias = weights @ true_curve(x) - true_curve(at)
    return np.mean(bias**2), noise**2 * np.vdot(weights, weights) / len(at)


def bundle_panel(ax: Axes) -> None:
    wave.fit_panel(ax)
    ax.set(title=f"Fits to {SHOWN} samples", ylim=(-2, 2))
    plots.legend(ax, {"truth": plots.TRUTH, "one fit": ONE_FIT, "average fit": AVERAGE})


def terms_panel(ax: Axes) -> None:
    ax.set(xlim=(-0.2, 12.2), ylim=(0, 0.8), ylabel="MSE on new rows", title="The three terms")
    plots.complexity_axis(ax, "degree")
    entries = {name: SWATCHES[name] for name in ("variance", "bias²", "noise")}
    lines = {"their sum": plots.VALIDATION, "your degree": plots.CURRENT, "lowest": plots.BEST}
    plots.legend(ax, entries | lines)
