"""Lesson 8: how much a fit depends on a single row."""

import numpy as np
from matplotlib.axes import Axes

from teachkit import plots
from teachkit.datasets import true_curve
from teachkit.explore import Choice, Drag, Explorer, Slider, charts, wave

ROWS = 15
X = np.linspace(0, 1, ROWS)
BEFORE: plots.Style = {"color": "#888888", "linestyle": "--", "linewidth": 1.8}
CHOSEN: plots.Style = {"color": plots.PALETTE[1]}


def one_point(seed: int = 0) -> Explorer:
    """Move or drop one training row, and see how far the fit follows.

    >>> one_point().at(degree=0, shift=1.5).caption()
    "Row 4 moves by 1.5. The fit there moves by 0.10, ..."
    """
    y = true_curve(X) + wave.NOISE * np.random.default_rng(seed).standard_normal(ROWS)

    def draw(left: Axes, right: Axes, degree: int, row: int, shift: float, action: str) -> str:
        i, at = row - 1, np.r_[wave.GRID[:, 0], X[row - 1]]
        chosen = np.arange(ROWS) == i
        moved, kept = y + shift * chosen * (action == "move"), ~chosen | (action == "move")
        before = wave.smoother(X, at, degree) @ y
        after = wave.smoother(X[kept], at, degree) @ moved[kept]
        left.plot(at[:-1], before[:-1], **BEFORE)
        left.plot(at[:-1], after[:-1], **plots.FIT)
        plots.scatter(left, X[~chosen], y[~chosen], plots.TRAIN, size=6)
        left.plot([X[i], X[i]], [y[i], moved[i]], **CHOSEN, linewidth=1.5)
        left.plot(X[i], moved[i], **plots.dots(CHOSEN, 10, "o" if action == "move" else "X"))

        leverage = wave.smoother(X, X, degree).diagonal()
        for rows, look in ((~chosen, plots.TRAIN), (chosen, CHOSEN)):
            charts.bars(right, np.flatnonzero(rows) + 1, leverage[rows], look["color"], width=11)

        change = np.abs(after - before)
        done = f"moves by {abs(shift):g}" if action == "move" else "is dropped"
        return (
            f"Row {row} {done}. The fit there moves by {change[-1]:.2f}, and by at most "
            f"{change.max():.2f} anywhere. This row's leverage is {leverage[i]:.2f}, and all "
            f"{ROWS} add up to {leverage.sum():.0f}."
        )

    controls = {
        "degree": Slider("degree", range(13), start=1),
        "row": Slider("row", range(1, ROWS + 1), start=4),
        "shift": Slider("move by", np.arange(-6, 7) / 4, start=1.0),
        "action": Choice("action", ["move", "drop"]),
    }
    about = (
        "Left: a polynomial before and after one training row is moved or dropped. "
        "Right: each row's leverage, the share of its move that the fit follows."
    )
    point = Drag("row", "shift", panel="left", at=lambda row, by: (X[row - 1], y[row - 1] + by))
    return Explorer(draw, [change_panel, leverage_panel], controls, about, drag=[point, "row"])


def change_panel(ax: Axes) -> None:
    ax.set(xlim=(-0.03, 1.03), ylim=(-3, 3), xlabel="x", ylabel="y", title="One row changes")
    entries = {"your row": plots.dots(CHOSEN, 8), "fit before": BEFORE, "fit after": plots.FIT}
    plots.legend(ax, entries)


def leverage_panel(ax: Axes) -> None:
    ax.set(xlim=(0.3, ROWS + 0.7), ylim=(0, 1.05), xticks=range(1, ROWS + 1, 2))
    ax.set(xlabel="row", ylabel="leverage", title="How hard each row pulls")
    looks = {"your row": CHOSEN, "other rows": plots.TRAIN}
    plots.legend(ax, {name: plots.dots(look, 10, "s") for name, look in looks.items()})
