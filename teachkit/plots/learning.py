"""Error against the number of training rows."""

import numpy as np
from matplotlib.axes import Axes

from teachkit import metrics
from teachkit.plots import style
from teachkit.selection.learning_curve import LearningCurve


def learning_curve(
    result: LearningCurve, ax: Axes | None = None, target: float | None = None
) -> Axes:
    """Draw the training and validation errors against the rows, and a line at `target`.

    >>> result = LearningCurve(np.array([10, 100]), np.array([0.5, 0.9]), np.array([2.0, 1.1]))
    >>> learning_curve(result, target=1).get_xlabel()
    'training rows'
    """
    ax, found = style.new_axes(ax), metrics.find(result.metric)
    scores = np.r_[result.train, result.validation, [] if target is None else [target]]
    errors = found.as_error(scores[np.isfinite(scores)])
    worst = errors.max(initial=0) or 1
    if not found.is_share:  # tiny samples can have huge errors, which would flatten the rest
        last = np.r_[result.train[-1], result.validation[-1], scores[2 * len(result.sizes) :]]
        worst = min(worst, 5 * np.abs(found.as_error(last)).max()) or worst
    best = errors.min() if found.higher_is_better else errors.min(initial=0)
    low, high = sorted(map(found.as_error, (best, worst)))
    pad = 0.06 * (high - low or high)
    ax.set(xlim=(result.sizes[0] / 1.15, result.sizes[-1] * 1.15), ylim=(low - pad, high + pad))
    ax.set(xlabel="training rows", ylabel=found.label)
    style.log_axis(ax.xaxis)
    draw_curves(ax, result)
    entries = {"training": style.TRAIN, "validation": style.VALIDATION}
    if target is not None:
        ax.axhline(target, **style.REFERENCE)
        entries["target"] = style.REFERENCE
    style.legend(ax, entries)
    return ax


def draw_curves(ax: Axes, result: LearningCurve) -> None:
    """The two curves alone, on axes whose limits are set."""
    for errors, look in ((result.train, style.TRAIN), (result.validation, style.VALIDATION)):
        style.plot_within(ax, result.sizes, errors, **look, marker="o", markersize=4)
