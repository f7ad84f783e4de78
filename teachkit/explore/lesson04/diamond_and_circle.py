"""Lesson 4: why the lasso reaches exactly zero and ridge does not."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes

import teachkit as tk
from teachkit import plots
from teachkit.explore import Drag, Explorer, Slider

# Four rows of two standardized features, whose correlation is 0.3.
ROOT = np.linalg.cholesky([[1, 0.3], [0.3, 1]]).T
X = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]) @ ROOT
ANGLES = np.linspace(0, 2 * np.pi, 73)
CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
DIAMOND = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
BUDGET: plots.Style = {"color": plots.PALETTE[1], "alpha": 0.5}
UNPENALIZED: plots.Style = plots.dots(plots.TRAIN, 8, "x") | {"markeredgewidth": 1}


def diamond_and_circle() -> Explorer:
    """Two coefficients in the plane: where the loss's ellipse touches the penalty's shape.

    >>> diamond_and_circle().at(lam=2.15).caption()
    'Ridge gives ... The lasso is on a corner: θ₂ is exactly 0.'
    """
    controls = {
        "lam": Slider("λ", np.logspace(-4 / 3, 1, 15), start=1.47),
        "angle": Slider("direction of ×", range(0, 181, 10), start=20, show="{}°".format),
    }
    about = (
        "An ellipse of equal training error touches a shape of equal penalty. Left: ridge's "
        "circle. Right: the lasso's diamond, whose corners lie on the axes."
    )
    panels = [partial(panel, title=title) for title in ("Ridge: θ₁² + θ₂²", "Lasso: |θ₁| + |θ₂|")]
    drag = [Drag("angle", panel=side, at=cross) for side in ("left", "right")]
    return Explorer(draw, panels, controls, about, drag=drag)


def cross(angle: float | np.ndarray) -> np.ndarray:
    """The least-squares coefficients that lie in this direction."""
    return 1.6 * np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))]).round(12)


def draw(left: Axes, right: Axes, lam: float, angle: int) -> str:
    free = cross(angle)
    ridge, lasso = (model(lam).fit(X, X @ free).coef_ for model in (tk.Ridge, tk.Lasso))
    shapes = CIRCLE * np.linalg.norm(ridge), DIAMOND * np.abs(lasso).sum()
    for ax, coef, shape in zip((left, right), (ridge, lasso), shapes, strict=True):
        ellipse = free + np.linalg.norm(ROOT @ (coef - free)) * CIRCLE @ np.linalg.inv(ROOT).T
        ax.fill(*shape.T, **BUDGET)
        ax.plot(*ellipse.T, **plots.TRAIN)
        ax.plot(*free, **UNPENALIZED)
        ax.plot(*coef, **plots.dots(plots.FIT, size=8))
    zeros = [name for name, value in zip(("θ₁", "θ₂"), lasso, strict=True) if value == 0]
    where = [
        "is on an edge: neither is 0",
        f"is on a corner: {''.join(zeros)} is exactly 0",
        "has shrunk to a point: both are 0",
    ][len(zeros)]
    return (
        f"Ridge gives ({ridge[0]:.2f}, {ridge[1]:.2f}) and the lasso "
        f"({lasso[0]:.2f}, {lasso[1]:.2f}). The lasso {where}."
    )


def panel(ax: Axes, title: str) -> None:
    ax.axhline(0, color="#BBBBBB", linewidth=1)
    ax.axvline(0, color="#BBBBBB", linewidth=1)
    ax.plot(*cross(np.arange(181)), color="#BBBBBB", linestyle=":")  # where × can be dragged
    ax.set(xlim=(-3.6, 3.6), ylim=(-1.9, 3.4), aspect=1, xlabel="θ₁", ylabel="θ₂", title=title)
    entries = {"least squares": UNPENALIZED, "same training MSE": plots.TRAIN}
    swatch = BUDGET | {"linewidth": 8, "solid_capstyle": "butt"}
    entries |= {"solution": plots.dots(plots.FIT, 8), "penalty no greater": swatch}
    plots.legend(ax, entries, columns=2)
