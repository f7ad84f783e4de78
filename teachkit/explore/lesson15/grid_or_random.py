"""Lesson 15: two ways to spend the same number of fits.

The error is made up, so that thousands of searches cost nothing. It is the distance from a best
point that lies anywhere in the square, with the second direction counting for `weight`.
"""

import math
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from teachkit import plots
from teachkit.explore import Choice, Explorer, Slider, charts

BUDGETS, PROBLEMS = np.arange(2, 9) ** 2, 2000
LOOKS: dict[str, plots.Style] = {
    "grid": {"color": plots.PALETTE[3], "linestyle": "-", "linewidth": 2.2},
    "random": {"color": plots.PALETTE[0], "linestyle": "--", "linewidth": 2.2},
}
RING: plots.Style = {"color": "#CCCCCC", "linewidth": 1, "zorder": 0}


def grid_or_random() -> Explorer:
    """Where a search tries its candidates, beside how near the best of them comes on average.

    >>> grid_or_random().at(search="random").caption()
    'This search tries 25 values of the first setting...'
    """
    controls = {
        "search": Choice("search", LOOKS),
        "budget": Slider("candidates", BUDGETS, start=25),
        "weight": Slider(
            "second setting counts", [0, 0.03, 0.1, 0.3, 1], start=0.03, show="{:.0%}".format
        ),
        "problem": Slider("problem", range(1, 11)),
    }
    about = (
        "Left: the candidates of one search, in the square of two settings. Right: how far the "
        "best candidate is from the lowest error, on average, against the number of candidates."
    )
    return Explorer(draw, [square_panel, average_panel], controls, about, drag="budget")


@lru_cache(1)
def draws() -> np.ndarray:
    """For each problem, its best point and then its random candidates."""
    return np.random.default_rng(0).random((PROBLEMS, 1 + BUDGETS[-1], 2))


def candidates(search: str, budget: int) -> np.ndarray:
    """The settings that are tried, by problem and candidate."""
    if search == "random":
        return draws()[:, 1 : 1 + budget]
    steps = (np.arange(math.isqrt(budget)) + 0.5) / math.isqrt(budget)
    return np.broadcast_to(
        np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2), (PROBLEMS, budget, 2)
    )


def excess(tried: np.ndarray, best: np.ndarray, weight: float) -> np.ndarray:
    """How far each candidate's error is above the lowest there is."""
    offsets = tried - best
    return np.sqrt(offsets[..., 0] ** 2 + (weight * offsets[..., 1]) ** 2)


@lru_cache(16)
def averages(search: str, weight: float) -> np.ndarray:
    """The best candidate's excess, averaged over the problems, for each of BUDGETS."""
    tables = (
        excess(candidates(search, budget), draws()[:, :1], weight) for budget in BUDGETS.tolist()
    )
    return np.array([table.min(axis=1).mean() for table in tables])


def draw(left: Axes, right: Axes, search: str, budget: int, weight: float, problem: int) -> str:
    tried, best = candidates(search, budget)[problem], draws()[problem, 0]
    found, turn = excess(tried, best, weight), np.r_[np.linspace(0, 2 * np.pi, 61), np.nan]
    radii = np.arange(0.1, 1.2, 0.15)[:, None]
    rings = radii * np.cos(turn), np.clip(radii * np.sin(turn) / max(weight, 1e-3), -2, 2)
    left.plot(best[0] + rings[0].ravel(), best[1] + rings[1].ravel(), **RING)
    left.plot(*best, **plots.dots(plots.FIT, 9, "X"))
    plots.scatter(left, tried[:, 0], tried[:, 1], LOOKS[search], size=6)
    left.plot(*tried[found.argmin()], **plots.BEST)
    charts.mark(right, budget)
    for name, look in LOOKS.items():
        right.plot(BUDGETS, averages(name, weight), **look)
    grid, random = (averages(name, weight)[BUDGETS.searchsorted(budget)] for name in LOOKS)
    return (
        f"This search tries {len(set(tried[:, 0]))} values of the first setting, and ends "
        f"{found.min():.3f} above the lowest error. On average, a grid ends {grid:.3f} above it, "
        f"and a random search {random:.3f}."
    )


def square_panel(ax: Axes) -> None:
    ax.set(xlim=(0, 1), ylim=(0, 1), xticks=[], yticks=[], title="One search")
    ax.set(xlabel="first setting", ylabel="second setting")
    marks = {"lowest error": plots.dots(plots.FIT, 9, "X"), "best candidate": plots.BEST}
    plots.legend(ax, marks | {"lines of equal error": RING}, columns=2)


def average_panel(ax: Axes) -> None:
    ax.set(xlim=(0, 66), ylim=(0, 0.3), xticks=BUDGETS, title=f"Average of {PROBLEMS:,} problems")
    ax.set(xlabel="candidates", ylabel="error above the lowest")
    plots.legend(ax, LOOKS | {"your number": plots.CURRENT})
