"""Lesson 11: the turning point, patience, and restoring the best weights."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

import teachkit as tk
from teachkit import plots
from teachkit.explore import Explorer, Slider, charts, wave
from teachkit.models.network.history import History
from teachkit.notices import number
from teachkit.plots.training import epoch_axis

ROWS, EPOCHS = 20, 400
STOPS = [*range(1, 10), *range(10, 100, 5), *range(100, EPOCHS + 1, 25)]


def early_stopping(seed: int = 6) -> Explorer:
    """A network's fit to the noisy wave as it trains, beside its losses so far.

    >>> early_stopping().at(patience=20).caption()
    'Patience ran out at epoch ...'
    """
    whole, fits = training(seed)

    def draw(left: Axes, right: Axes, epoch: int, patience: int | None) -> str:
        so_far = replay(whole, epoch, patience)
        kept, best, epochs = so_far.kept_epoch, so_far.best_epoch, np.arange(so_far.epochs) + 1
        wave.draw_fit(left, wave.sample(ROWS, seed=seed).train, fits[kept])
        right.plot(epochs, so_far.train, **plots.TRAIN)
        right.plot(epochs, so_far.validation, **plots.VALIDATION)
        charts.mark(right, so_far.epochs)
        right.plot(best, so_far.validation[best - 1], **plots.BEST, clip_on=False)
        if patience is not None:
            right.fill_between([best, so_far.epochs], 0, 1, color="#DDDDDD", linewidth=0, zorder=0)
        return describe(so_far)

    controls = {
        "epoch": Slider("epochs allowed", STOPS, start=EPOCHS, play=True),
        "patience": Slider("patience", [1, 2, 5, 10, 20, 50, 100, None], show=_patience),
    }
    about = (
        "Left: noisy points around a wave, and a network's fit after some epochs of training. "
        "Right: its training and validation loss so far, with a star on the best epoch."
    )
    explorer = Explorer(draw, [wave.fit_panel, loss_panel], controls, about, drag="epoch")
    return explorer.at(patience=None)


@lru_cache(8)
def training(seed: int) -> tuple[History, dict[int, np.ndarray]]:
    """One long run: its losses, and its fit on the grid at each epoch that can be shown."""
    parts = wave.sample(ROWS, seed=seed)
    train, validation = parts.train, parts.validation.take(slice(200))
    X, X_validation, grid = (
        (rows - train.X.mean()) / train.X.std() for rows in (train.X, validation.X, wave.GRID)
    )
    network = tk.Network((32, 32), seed=seed, epochs=EPOCHS, learning_rate=0.005)
    fits = {
        epoch: network.predict(grid)
        for epoch in network.stages(X, train.y, (X_validation, validation.y))
        if epoch in STOPS or epoch == network.history_.best_epoch
    }
    return network.history_, fits


def replay(whole: History, epochs: int, patience: int | None) -> History:
    """The history of the same run with these limits. They change only where it ends."""
    history = History(whole.label, patience)
    for losses in zip(whole.train[:epochs], whole.validation, strict=False):
        history.record(*losses)
        if history.out_of_patience:
            break
    return history


def describe(history: History) -> str:
    """Why training ended, and which weights it left."""
    last, best = history.epochs, history.best_epoch
    now, lowest = number(history.validation[-1]), number(history.validation[best - 1])
    if history.patience is None:
        return (
            f"At epoch {last:,}: training MSE {number(history.train[-1])}, validation MSE {now}. "
            f"The best so far was epoch {best}, with {lowest}."
        )
    ending = "Patience ran out" if history.out_of_patience else "The allowed epochs ran out"
    return (
        f"{ending} at epoch {last:,}, with validation MSE {now}. "
        f"The fit shown has the weights of epoch {best}, with {lowest}."
    )


def loss_panel(ax: Axes) -> None:
    ax.set(ylim=(0, 0.7), ylabel="MSE", title="Loss during training")
    epoch_axis(ax, EPOCHS)
    lines = charts.BOTH | {"last epoch": plots.CURRENT}
    waiting = {"color": "#DDDDDD", "linewidth": 8, "solid_capstyle": "butt"}
    plots.legend(ax, lines | {"best so far": plots.BEST, "waiting": waiting})


def _patience(value: int | None) -> str:
    return "off" if value is None else str(value)
