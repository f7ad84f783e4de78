"""Lesson 13: each fold gives a noisy curve, and their mean gives a steadier one."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from sklearn.model_selection import KFold

import teachkit as tk
from teachkit import plots
from teachkit.explore import Explorer, Slider, charts
from teachkit.notices import number
from teachkit.plots.folds import ONE_SE, draw_bars, draw_rule
from teachkit.selection.fold_curve import FoldCurve
from teachkit.selection.folds import Round

LAMBDAS = np.logspace(-3, 2, 21)
ROWS, FEATURES, NOISE = 60, 30, 2.0
ONE_FOLD: plots.Style = {"color": "#BBBBBB", "linewidth": 0.9, "zorder": 1}


def folds(seed: int = 0) -> Explorer:
    """Ridge on 60 rows: which rows each round holds out, and the curves that result.

    >>> folds().at(k=10).caption()
    'Each round fits 54 rows and scores 6...'
    """

    def draw(left: Axes, right: Axes, k: int, shuffle: int) -> str:
        curve, rounds = cross_validated(k, shuffle, seed)
        for side, look in enumerate((plots.TRAIN, plots.VALIDATION)):
            draw_rows(left, [pair[side] for pair in rounds], look)
        gaps = np.full((k, 1), np.nan)
        each = np.hstack([curve.fold_errors, gaps]).ravel()
        right.plot(np.tile(np.r_[LAMBDAS, np.nan], k), each, **ONE_FOLD)
        plots.plot_within(right, LAMBDAS, curve.validation, **plots.VALIDATION)
        draw_bars(right, curve, LAMBDAS)
        draw_rule(right, curve, LAMBDAS)
        plots.mark_best(right, curve)
        alone = LAMBDAS[curve.fold_errors.argmin(axis=1)]
        return (
            f"Each round fits {len(rounds[0][0])} rows and scores {len(rounds[0][1])}. Single "
            f"folds pick λ from {number(alone.min())} to {number(alone.max())}. Their mean picks "
            f"{number(curve.best)}, with MSE {curve.validation.min():.1f}; the one-SE rule picks "
            f"{number(curve.one_se)}."
        )

    controls = {
        "k": Slider("folds", [2, 3, 4, 5, 6, 10, 12], start=5),
        "shuffle": Slider("shuffle", range(1, 11)),
    }
    about = (
        "Left: a strip for each round of cross-validation, with its validation rows marked. "
        "Right: each fold's error against lambda, and their mean with error bars."
    )
    return Explorer(draw, [rounds_panel, error_panel], controls, about)


@lru_cache(128)
def cross_validated(k: int, shuffle: int, seed: int) -> tuple[FoldCurve, list[Round]]:
    """The curve, and the rows of each round."""
    X, y = tk.datasets.sparse_linear(ROWS, FEATURES, noise=NOISE, seed=seed)
    splitter = KFold(k, shuffle=True, random_state=shuffle)
    curve = tk.kfold(tk.Ridge(), tk.Parts(train=(X, y)), splitter, lam=LAMBDAS)
    return curve, list(splitter.split(X))


def draw_rows(ax: Axes, members: list[np.ndarray], look: plots.Style) -> None:
    """An upright stroke for each row of each round, all as one broken line."""
    rounds = np.repeat(np.arange(len(members)), [len(rows) for rows in members])
    held = look is plots.VALIDATION  # taller as well as orange
    ends = np.array([0.1, 0.9, np.nan] if held else [0.3, 0.7, np.nan])
    heights = 1 - (rounds[:, None] + ends) / len(members)
    x = np.repeat(np.concatenate(members) + 1, 3)
    ax.plot(x, heights.ravel(), color=look["color"], linewidth=3, solid_capstyle="butt", snap=False)


def rounds_panel(ax: Axes) -> None:
    ax.set(xlim=(0, ROWS + 1), ylim=(0, 1), yticks=[], title="Every row is held out once")
    ax.set(xlabel="row", ylabel="one strip for each round")
    plots.legend(ax, {name: plots.dots(look, 7, "s") for name, look in charts.BOTH.items()})


def error_panel(ax: Axes) -> None:
    ax.set(xlim=(7e-4, 150), ylim=(0, 20), yticks=range(0, 21, 5))
    ax.set(ylabel="validation MSE", title="Error against λ")
    charts.lambda_axis(ax)
    lines = {"one fold": ONE_FOLD, "mean ± 1 SE": plots.VALIDATION, "best": plots.BEST}
    plots.legend(ax, lines | {"one-SE rule": ONE_SE, "best + 1 SE": plots.REFERENCE})
