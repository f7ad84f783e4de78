"""A network's loss, epoch by epoch."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from teachkit.inputs import final_step
from teachkit.models.network.history import History
from teachkit.plots import style


def history(network: Any, ax: Axes | None = None) -> Axes:
    """Draw a fitted network's losses against the epoch, with a star on the turning point.

    It takes the network, a pipeline that ends in one, or its `history_`.

    >>> import teachkit as tk
    >>> network = tk.Network(patience=10).fit(*tk.datasets.moons(n=100))
    >>> history(network).get_ylabel()
    'log loss'
    """
    losses = getattr(final_step(network), "history_", network)
    if not isinstance(losses, History):
        raise ValueError("network must be a fitted tk.Network. Call its fit(X, y) first.")
    ax, epochs = style.new_axes(ax), np.arange(1, losses.epochs + 1)
    marker = "o" if losses.epochs <= 20 else ""
    ax.plot(epochs, losses.train, **style.TRAIN, marker=marker, label="training")
    if losses.validation:
        best, lowest = losses.best_epoch, min(losses.validation)
        ax.plot(epochs, losses.validation, **style.VALIDATION, marker=marker, label="validation")
        ax.plot(best, lowest, **style.BEST, label=f"best: epoch {best:,}")
    ax.set_ylim(bottom=0)
    ax.set_ylabel(losses.label)
    epoch_axis(ax, losses.epochs)
    if not losses.validation:
        ax.set_xlabel("epoch")  # the training loss alone cannot show overfitting
    style.legend(ax)
    return ax


def epoch_axis(ax: Axes, epochs: int) -> None:
    """A log scale, since most of the learning happens in the first epochs.

    >>> epoch_axis(style.new_axes(), 300)
    """
    ax.set_xlim(0.9, 1.1 * max(epochs, 2))
    style.log_axis(ax.xaxis)
    style.complexity_axis(ax, "epochs")
