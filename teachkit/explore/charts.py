"""Shared by the explorers that plot errors against a control."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

import teachkit as tk
from teachkit import plots
from teachkit.notices import number

BOTH = {"training": plots.TRAIN, "validation": plots.VALIDATION}
FLOOR = {"noise floor": plots.REFERENCE}


def lambda_axis(ax: Axes) -> None:
    """Make the x-axis lambda's. Set its limits first."""
    plots.log_axis(ax.xaxis)
    plots.complexity_axis(ax, "lam")


def entries(name: str) -> dict[str, plots.Style]:
    """The legend for `draw_errors`."""
    return BOTH | {f"your {name}": plots.CURRENT, f"best {name}": plots.BEST}


def mark(ax: Axes, current: float) -> None:
    """An upright line at a control's value."""
    ax.plot([current, current], ax.get_ylim(), **plots.CURRENT)


def bars(ax: Axes, x: Any, heights: Any, color: str, width: float) -> None:
    """Bars of this width in points. They are one broken line, since `ax.bar` would be slow."""
    ends = np.outer(heights, [0, 1, np.nan]).ravel()
    ax.plot(np.repeat(x, 3), ends, color=color, linewidth=width, solid_capstyle="butt")


def draw_errors(ax: Axes, curve: tk.Curve, current: float | None = None) -> None:
    """Both error curves, with the best and the current value marked."""
    if current is not None:
        mark(ax, current)
    plots.plot_within(ax, curve.values, curve.train, **plots.TRAIN)
    plots.plot_within(ax, curve.values, curve.validation, **plots.VALIDATION)
    plots.mark_best(ax, curve)


def best_lambda(curve: tk.Curve) -> str:
    """A caption's sentence about the star."""
    lowest = number(curve.validation.min())
    return f"The best λ is {number(curve.best)}, with validation MSE {lowest}."
