"""Lesson 2: how much a test score depends on the size and the luck of the split."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

import teachkit as tk
from teachkit import plots
from teachkit.explore import Drag, Explorer, Slider

FRACTIONS = [0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95]
SPLITS = 40
TOP = 9000
RING: plots.Style = plots.dots(plots.FIT, size=11) | {
    "markerfacecolor": "none",
    "markeredgewidth": 2,
}


def split_luck() -> Explorer:
    """The test error of linear regression on the diabetes data, over many random splits.

    >>> split_luck().at(fraction=0.3).caption()
    'Split 0 trains on 309 rows and tests on 133: ...'
    """
    controls = {
        "fraction": Slider("test fraction", FRACTIONS, start=0.2, show="{:.0%}".format),
        "seed": Slider("split (seed)", range(SPLITS), play=True),
    }
    about = (
        "Left: predicted against true disease progression for training and test patients. "
        "Right: the test error of 40 random splits at each test fraction."
    )
    drag = Drag("fraction", at=FRACTIONS.index)
    return Explorer(draw, [prediction_panel, spread_panel], controls, about, drag=drag)


@lru_cache(1)
def table() -> tuple[np.ndarray, np.ndarray]:
    X, y = tk.datasets.diabetes()
    return X.to_numpy(), y.to_numpy()


@lru_cache(len(FRACTIONS) * SPLITS)
def outcome(fraction: float, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """The training rows, the test rows, every row's prediction, and the test MSE."""
    X, y = table()
    parts = tk.split(X, y, (1 - fraction, fraction), seed)
    model, test = tk.Ridge(0).fit(parts.train.X, parts.train.y), parts.test.reveal()
    return parts.train.rows, test.rows, model.predict(X), test.score(model)


def errors(fraction: float) -> np.ndarray:
    """The test MSE of each split."""
    return np.array([outcome(fraction, seed)[-1] for seed in range(SPLITS)])


def column(fraction: float) -> np.ndarray:
    """Where a fraction's dots stand, spread sideways so that they do not hide each other."""
    return FRACTIONS.index(fraction) + np.linspace(-0.25, 0.25, SPLITS)


def draw(left: Axes, right: Axes, fraction: float, seed: int) -> str:
    train, test, predicted, error = outcome(fraction, seed)
    y, all_errors = table()[1], errors(fraction)
    plots.scatter(left, y[train], predicted[train], plots.TRAIN, size=3, alpha=0.45)
    plots.scatter(left, y[test], predicted[test], plots.TEST, size=5)
    plots.plot_within(right, column(fraction), all_errors, **plots.dots(plots.TEST, size=4))
    right.plot(column(fraction)[seed], min(error, TOP), **RING, clip_on=False)
    return (
        f"Split {seed} trains on {len(train)} rows and tests on {len(test)}: its test MSE is "
        f"{error:,.0f}. The {SPLITS} splits of this size give {all_errors.min():,.0f} to "
        f"{all_errors.max():,.0f}."
    )


def prediction_panel(ax: Axes) -> None:
    ax.axline((0, 0), slope=1, **plots.REFERENCE)
    ax.set(xlim=(0, 360), ylim=(-100, 450), title="This split")
    ax.set(xlabel="true progression", ylabel="predicted")
    rows = {"training": plots.dots(plots.TRAIN, 3), "test": plots.dots(plots.TEST)}
    plots.legend(ax, rows | {"perfect": plots.REFERENCE})


def spread_panel(ax: Axes) -> None:
    ax.set(xlim=(-0.6, len(FRACTIONS) - 0.4), ylim=(0, TOP), title=f"{SPLITS} splits of each size")
    ax.set(xlabel="test fraction (%)", ylabel="test MSE")
    ax.set_xticks(range(len(FRACTIONS)), [f"{100 * fraction:.0f}" for fraction in FRACTIONS])
    pale = plots.dots({"color": "#BBBBBB"}, size=4)
    for fraction in FRACTIONS:
        plots.plot_within(ax, column(fraction), errors(fraction), **pale)
    plots.legend(ax, {"this size": plots.dots(plots.TEST), "this split": RING, "other sizes": pale})
