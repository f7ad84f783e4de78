"""Lesson 15: validation error as a map over lambda and degree."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

import teachkit as tk
from teachkit import plots
from teachkit.explore import Drag, Explorer, Slider, wave
from teachkit.notices import number
from teachkit.selection.surface import Surface

LAMBDAS, DEGREES = np.logspace(-8, 1, 19), np.arange(1, 13)
LEVELS = [0.11, 0.15, 0.25, 0.4]  # of validation MSE, between one shade and the next
SHADES = ["#FFF0DC", "#FDD0A2", "#F9A65E", "#E2731F", "#B04A00"]
CURRENT: plots.Style = plots.dots(plots.FIT, 13, "s") | {
    "markerfacecolor": "none",
    "markeredgewidth": 2,
    "zorder": 6,
}
BEST_DEGREE: plots.Style = plots.dots(plots.FIT) | {
    "markerfacecolor": "white",
    "markeredgewidth": 1,
}


def lambda_and_degree(seed: int = 2) -> Explorer:
    """A ridge polynomial's fit, beside its validation error at every lambda and degree.

    >>> lambda_and_degree().at(degree=3).caption()
    'Validation MSE ...'
    """

    def draw(left: Axes, right: Axes, lam: float, degree: int, n: int) -> str:
        found, at = errors(n, seed), (LAMBDAS.searchsorted(lam), degree - 1)
        wave.draw_fit(left, wave.sample(n, seed=seed).train, found.models[at].predict(wave.GRID))
        draw_map(right, found.validation)
        right.plot(LAMBDAS, DEGREES[found.validation.argmin(axis=1)], **BEST_DEGREE)
        right.plot(*found.best.values(), **plots.BEST)
        right.plot(lam, degree, **CURRENT)
        return (
            f"Validation MSE {number(found.validation[at])}. At this λ the best degree is "
            f"{found.curve(lam=lam).best}, and at this degree the best λ is "
            f"{number(found.curve(degree=degree).best)}. The best pair scores "
            f"{number(found.validation.min())}."
        )

    controls = {
        "lam": Slider("λ", LAMBDAS, start=1),
        "degree": Slider("degree", DEGREES, start=1),
        "n": Slider("training rows", [15, 20, 50, 200], start=20),
    }
    about = (
        "Left: noisy points around a wave, and a polynomial fitted with a ridge penalty. "
        "Right: a map of its validation error, with lambda across and the degree upward."
    )
    drag = [Drag("lam"), Drag("degree", axis="y")]
    return Explorer(
        draw, [wave.fit_panel, map_panel], controls, about, lambda n, **_: errors(n, seed), drag
    )


@lru_cache(8)
def errors(n: int, seed: int) -> Surface:
    return tk.sweep(wave.polynomial(1), wave.sample(n, seed=seed), lam=LAMBDAS, degree=DEGREES)


def draw_map(ax: Axes, table: np.ndarray) -> None:
    """A cell for each pair. Those of one shade are one patch, since a patch each would be slow."""
    for level, shade in enumerate(SHADES):
        i, j = np.nonzero(np.digitize(table, LEVELS) == level)
        x = np.outer(LAMBDAS[i], 10 ** np.array([-0.25, 0.25, 0.25, -0.25]))
        y = np.add.outer(DEGREES[j], [-0.5, -0.5, 0.5, 0.5])
        path = Path.make_compound_path_from_polys(np.dstack([x, y]))
        ax.add_artist(PathPatch(path, facecolor=shade, edgecolor=shade, linewidth=0.5, zorder=0))


def map_panel(ax: Axes) -> None:
    ax.set(xlim=(10**-8.25, 10**1.25), ylim=(0.5, 12.5), yticks=DEGREES[::2])
    ax.set(xlabel="λ", ylabel="degree", title="Validation MSE")
    plots.log_axis(ax.xaxis)
    names = [*(f"< {level}" for level in LEVELS), "more"]
    squares = (plots.dots({"color": shade}, 10, "s") for shade in SHADES)
    swatches = dict(zip(names, squares, strict=True))
    marks = {"yours": CURRENT, "best": plots.BEST, "best at λ": BEST_DEGREE}
    plots.legend(ax, swatches | marks, columns=4)
