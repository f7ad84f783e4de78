"""Lesson 7: from a probability of bankruptcy to a decision."""

import numpy as np
from matplotlib.axes import Axes
from scipy.special import logit

from teachkit import plots
from teachkit.explore import Drag, Explorer, Slider
from teachkit.explore.lesson07 import bankruptcy_sweep

THRESHOLDS = np.array([0.5, 1, 2, 3, 5, 7, 10, 15, 20, 30, 40, 50, 60, 70, 80, 90, 95]) / 100
MISS_COSTS = [1, 2, 4, 9, 19, 49]  # in false alarms
COUNT: plots.Style = {"size": 10, "zorder": 4, "bbox": {"color": "white", "pad": 1}}


def threshold(seed: int = 0) -> Explorer:
    """Which firms a threshold flags, beside what its mistakes cost.

    >>> threshold().at(threshold=0.1).caption()
    'It catches ... of 82 bankruptcies ...'
    """
    curves, risks = bankruptcy_sweep.fits("ranks", seed)
    risk, y = risks[curves["log loss"].best_index], bankruptcy_sweep.firms(seed).validation.y
    flagged = risk > THRESHOLDS[:, None]
    misses, alarms = (~flagged[:, y == 1]).sum(axis=1), flagged[:, y == 0].sum(axis=1)
    bankrupt, survived, x = int(y.sum()), int((1 - y).sum()), logit(THRESHOLDS)

    def firms_panel(ax: Axes) -> None:
        bankruptcy_sweep.risk_panel(ax)
        bankruptcy_sweep.draw_firms(ax, risk, y)
        plots.legend(ax, {"your threshold: firms to its right are flagged": plots.CURRENT})

    def draw(left: Axes, right: Axes, threshold: float, miss_cost: int) -> str:
        i = THRESHOLDS.searchsorted(threshold)
        caught, costs = bankrupt - misses[i], miss_cost * misses + alarms
        for ax in (left, right):
            ax.plot([x[i], x[i]], ax.get_ylim(), **plots.CURRENT, zorder=3)
        for height, below, above in (
            (1.38, f"{misses[i]} missed", f"{caught} caught"),
            (0.38, f"{survived - alarms[i]:,} cleared", f"{alarms[i]:,} false alarms"),
        ):
            left.text(-bankruptcy_sweep.EDGE, height, below, ha="left", **COUNT)
            left.text(bankruptcy_sweep.EDGE, height, above, ha="right", **COUNT)

        shares = costs / (miss_cost * bankrupt)
        plots.plot_within(right, x, shares, **plots.VALIDATION)
        right.plot([logit(1 / (1 + miss_cost))] * 2, right.get_ylim(), **plots.TRUTH)
        right.plot(x[costs.argmin()], shares.min(), **plots.BEST)
        return (
            f"It catches {caught} of {bankrupt} bankruptcies with {alarms[i]:,} false alarms, and "
            f"is {1 - (misses[i] + alarms[i]) / len(y):.1%} accurate. The mistakes cost "
            f"{costs[i]:,}. The cheapest threshold here is {THRESHOLDS[costs.argmin()]:g}, which "
            f"costs {costs.min():,}."
        )

    controls = {
        "threshold": Slider("threshold", THRESHOLDS, start=0.5),
        "miss_cost": Slider("cost of a miss", MISS_COSTS, start=9),
    }
    about = (
        "Left: the predicted probability of bankruptcy of each validation firm, cut by a "
        "threshold. Right: the cost of the misses and false alarms at every threshold."
    )
    drag = [Drag("threshold", panel=side, at=logit) for side in ("left", "right")]
    return Explorer(draw, [firms_panel, cost_panel], controls, about, drag=drag)


def cost_panel(ax: Axes) -> None:
    ax.axhline(1, **plots.REFERENCE)
    bankruptcy_sweep.risk_axis(ax, [0.01, 0.03, 0.1, 0.2, 0.5, 0.8, 0.95], "threshold")
    ax.set(xlim=logit([0.004, 0.96]), ylim=(0, 1.5), title="Cost against threshold")
    ax.set_ylabel("cost ÷ cost of flagging nobody")
    lines = {"validation": plots.VALIDATION, "yours": plots.CURRENT, "cheapest": plots.BEST}
    plots.legend(ax, lines | {"in theory": plots.TRUTH, "flag nobody": plots.REFERENCE})
