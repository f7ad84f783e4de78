"""Shared by the explorers that fit trees and networks to the two moons."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

import teachkit as tk
from teachkit import plots
from teachkit.plots import regions
from teachkit.selection.parts import Part

NOISE = 0.3
GRID = regions.Grid()
EPOCHS = 300
LOOKS = np.unique(np.geomspace(1, EPOCHS, 28).round().astype(int))  # epochs that are plotted


@lru_cache(32)
def sample(n: int, seed: int) -> Part:
    """n training rows."""
    return Part(*tk.datasets.moons(n, NOISE, seed), rows=np.arange(n))


def validation(seed: int) -> Part:
    """1,000 other rows: made-up data cost nothing."""
    return sample(1000, seed + 10_000)


def true_probability(X: np.ndarray) -> np.ndarray:
    """The chance of class 1 at each point, given how the moons are made."""
    angles = np.pi * (np.arange(24) + 0.5) / 24
    x1, x2 = np.cos(angles) - 0.5, np.sin(angles) - 0.25  # class 0's half circle
    near_0, near_1 = (
        np.exp(-((P[:, :1] - x1) ** 2 + (P[:, 1:] - x2) ** 2) / (2 * NOISE**2)).sum(axis=1)
        for P in (X, -X)
    )
    return near_1 / (near_0 + near_1)


@lru_cache(32)
def floor(rows: Part, metric: str) -> float:
    """What the truth itself scores on these rows. The noise is to blame for that much."""
    p = true_probability(rows.X)
    return tk.metrics.find(metric)(rows.y, p if metric == "log_loss" else p > 0.5)


class Training(NamedTuple):
    """A network's errors at each of LOOKS, its final leaning on GRID, and its size."""

    train: np.ndarray
    validation: np.ndarray
    leaning: np.ndarray
    parameters: int


@lru_cache(256)
def training(
    hidden: tuple[int, ...], n: int, seed: int, metric: str, dropout: float = 0, lam: float = 0
) -> Training:
    """Train a network on `sample(n, seed)`."""
    network, train = tk.Network(hidden, dropout, lam, seed=seed, epochs=EPOCHS), sample(n, seed)
    errors = [
        [rows.score(network, metric) for rows in (train, validation(seed))]
        for epoch in network.stages(train.X, train.y)
        if epoch in LOOKS
    ]
    on_train, on_validation = np.transpose(errors)
    leaning = regions.leaning(network, GRID.points).astype(np.float32)
    return Training(on_train, on_validation, leaning, len(network.layers_.theta))


def plane_panel(ax: Axes) -> None:
    """Axes for the training rows and the model's regions."""
    regions.plane(ax, GRID)
    ax.set_title("Training rows and regions")
    plots.legend(ax, regions.legend_entries())


def error_rate_axis(ax: Axes, seed: int, top: float) -> None:
    """A scale in percent, with the noise floor."""
    ax.axhline(floor(validation(seed), "error_rate"), **plots.REFERENCE)
    ax.set(ylim=(-0.02 * top, top), yticks=np.arange(0, top + 0.01, 0.1), ylabel="error rate")
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def draw_rows(ax: Axes, train: Part) -> None:
    """The training rows, by class."""
    regions.draw_classes(ax, train.X, train.y, size=6 if len(train) <= 100 else 4)


def draw_training(left: Axes, right: Axes, run: Training, train: Part) -> None:
    """A network's final regions, and its errors on the way there."""
    regions.draw_regions(left, GRID, run.leaning)
    draw_rows(left, train)
    right.plot(LOOKS, run.train, **plots.TRAIN)
    right.plot(LOOKS, run.validation, **plots.VALIDATION)
    for errors, look in ((run.train, plots.TRAIN), (run.validation, plots.VALIDATION)):
        plots.plot_within(right, LOOKS[-1:], errors[-1:], **plots.dots(look, size=7))
