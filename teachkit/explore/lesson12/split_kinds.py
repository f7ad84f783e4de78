"""Lesson 12: random, grouped and time-ordered splits of rows that resemble each other."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial.distance import cdist

import teachkit as tk
from teachkit import plots
from teachkit.explore import Choice, Explorer, Slider, charts
from teachkit.selection.parts import Part

NEIGHBORS = np.array([1, 2, 3, 5, 8, 12, 20, 30, 50, 80, 120])
ROWS, VISITS, BLOCK, TABLES = 240, 8, 20, 24
FUTURE = 60  # days to forecast: as many as the validation set holds


def split_kinds() -> Explorer:
    """Three ways to choose validation rows, and how near each comes to the error in real use.

    >>> split_kinds().at(kind="by group").caption()
    'Validation RMSE ... on new patients ...'
    """
    controls = {
        "data": Choice("data", ["patients", "days"]),
        "kind": Choice("split", ["random", "by group", "by time"]),
        "neighbors": Slider("neighbors", NEIGHBORS, start=3),
    }
    about = (
        "Left: the rows of a table in order, colored as training or validation rows. Right: "
        "validation error and the error in real use, against the number of neighbors averaged."
    )
    return Explorer(draw, [rows_panel, error_panel], controls, about, drag="neighbors")


@lru_cache(2 * TABLES)
def table(data: str, seed: int) -> tuple[Part, Part]:
    """The rows in hand, and those met in use: as many new patients, or the days that follow."""
    if data == "patients":
        X, y, groups = tk.datasets.repeated_measures(2 * ROWS // VISITS, VISITS, seed)
    else:
        X, y = tk.datasets.drifting_series(ROWS + FUTURE, seed)
        groups = np.arange(len(y)) // BLOCK
    whole = Part(X, y, np.arange(len(y)), groups)
    return whole.take(slice(ROWS)), whole.take(slice(ROWS, None))


def divide(data: str, kind: str, seed: int) -> tuple[Part, Part]:
    """Three quarters of the rows for training, and a quarter for validation."""
    rows = table(data, seed)[0]
    groups = rows.groups if kind == "by group" else None
    moments = rows.rows % VISITS if data == "patients" else rows.rows
    time = moments if kind == "by time" else None
    parts = tk.split(rows.X, rows.y, (0.75, 0.25), seed, groups=groups, time=time)
    return parts.train, parts.test.reveal()


def neighbor_errors(train: Part, held: Part) -> np.ndarray:
    """The MSE of predicting the mean of the nearest training rows, for each of NEIGHBORS."""
    nearest_first = cdist(held.X, train.X).argsort(axis=1)
    means = train.y[nearest_first].cumsum(axis=1)[:, NEIGHBORS - 1] / NEIGHBORS
    return np.mean((means - held.y[:, None]) ** 2, axis=0)


@lru_cache(8)
def errors(data: str, kind: str | None) -> np.ndarray:
    """The RMSE over many tables: on validation rows or, with no kind of split, in real use."""
    pairs = (divide(data, kind, seed) if kind else table(data, seed) for seed in range(TABLES))
    return np.sqrt(np.mean([neighbor_errors(*pair) for pair in pairs], axis=0))


def draw(left: Axes, right: Axes, data: str, kind: str, neighbors: int) -> str:
    for part, look in zip(divide(data, kind, 0), (plots.TRAIN, plots.VALIDATION), strict=True):
        plots.scatter(left, part.rows, part.y, look, size=4 if look is plots.TRAIN else 5.5)
    claimed, real = errors(data, kind), errors(data, None)
    charts.mark(right, neighbors)
    right.plot(NEIGHBORS, claimed, **plots.VALIDATION)
    right.plot(NEIGHBORS, real, **plots.TEST)
    right.plot(NEIGHBORS[claimed.argmin()], claimed.min(), **plots.BEST)
    i = NEIGHBORS.searchsorted(neighbors)
    use = "new patients" if data == "patients" else f"the next {FUTURE} days"
    return (
        f"Validation RMSE {claimed[i]:.2f}; the real RMSE on {use} is {real[i]:.2f}. The best "
        f"number of neighbors is {NEIGHBORS[claimed.argmin()]} by validation, and "
        f"{NEIGHBORS[real.argmin()]} in real use."
    )


def rows_panel(ax: Axes) -> None:
    ax.set(xlim=(-4, ROWS + 3), ylim=(-4, 4), title="Which rows are held out")
    ax.set(xlabel="row: patient by patient, or day by day", ylabel="y")
    rows = {"training": plots.dots(plots.TRAIN, 4), "validation": plots.dots(plots.VALIDATION, 6)}
    plots.legend(ax, rows)


def error_panel(ax: Axes) -> None:
    ax.set(xlim=(0.85, 140), ylim=(0, 2.2), ylabel="RMSE", title=f"Error, over {TABLES} tables")
    plots.log_axis(ax.xaxis)
    plots.complexity_axis(ax, "n_neighbors")
    ax.set_xlabel(ax.get_xlabel().replace("n_", ""))
    lines = {"validation": plots.VALIDATION, "in real use": plots.TEST}
    plots.legend(ax, lines | {"best by validation": plots.BEST, "your choice": plots.CURRENT}, 2)
