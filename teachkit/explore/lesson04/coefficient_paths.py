"""Lesson 4: L2 shrinks and L1 zeroes."""

from functools import lru_cache, partial

import numpy as np
from matplotlib.axes import Axes
from sklearn.preprocessing import scale

import teachkit as tk
from teachkit import plots
from teachkit.explore import Drag, Explorer, Slider, charts

LAMBDAS = np.logspace(-3, 2, 31)
FEATURES, USEFUL = 12, 4
MODELS = {"Ridge": tk.Ridge(), "Lasso": tk.Lasso()}
USELESS: plots.Style = {"color": "#999999", "linewidth": 1}


def coefficient_paths() -> Explorer:
    """Every ridge and lasso coefficient against lambda, on data where 4 of 12 features matter.

    >>> coefficient_paths().at(lam=100).caption()
    'Ridge keeps 12 of the 12 coefficients. The lasso keeps 0: ...'
    """
    about = (
        "The paths of twelve coefficients as lambda grows, of which four belong to useful "
        "features. Left: under ridge. Right: under the lasso."
    )
    panels = [partial(path_panel, name=name) for name in MODELS]
    controls = {"lam": Slider("λ", LAMBDAS, start=0.01, play=True)}
    drag = [Drag("lam", panel=side) for side in ("left", "right")]
    return Explorer(draw, panels, controls, about, drag=drag)


@lru_cache(2)
def coefs(name: str) -> np.ndarray:
    X, y = tk.datasets.sparse_linear(n=60, features=FEATURES, useful=USEFUL)
    return MODELS[name].path(scale(X), y, LAMBDAS).coef


def draw(left: Axes, right: Axes, lam: float) -> str:
    ridge, lasso = (coefs(name)[LAMBDAS.searchsorted(lam)] for name in MODELS)
    for ax, coef in ((left, ridge), (right, lasso)):
        charts.mark(ax, lam)
        plots.scatter(ax, np.full(np.count_nonzero(coef), lam), coef[coef != 0], plots.FIT, size=6)
    return (
        f"Ridge keeps {np.count_nonzero(ridge)} of the {FEATURES} coefficients. The lasso keeps "
        f"{np.count_nonzero(lasso)}: {np.count_nonzero(lasso[:USEFUL])} of the {USEFUL} useful "
        f"features and {np.count_nonzero(lasso[USEFUL:])} of the {FEATURES - USEFUL} useless ones."
    )


def path_panel(ax: Axes, name: str) -> None:
    useful: plots.Style = {"color": plots.PALETTE[0], "linewidth": 2}
    ax.plot(LAMBDAS, coefs(name)[:, USEFUL:], **USELESS)
    ax.plot(LAMBDAS, coefs(name)[:, :USEFUL], **useful)
    ax.set(xlim=(7e-4, 140), ylim=(-2, 2.5), ylabel="coefficient", title=name)
    charts.lambda_axis(ax)
    entries = {"useful feature": useful, "useless feature": USELESS, "your λ": plots.CURRENT}
    plots.legend(ax, entries | {"not zero": plots.dots(plots.FIT)}, columns=2)
