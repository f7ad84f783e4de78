"""Lesson 16: one threshold, on the ROC curve and on the precision-recall curve.

The scores are normal with a spread of 1: around 0 for negative rows, and around `separation` for
positive ones. So every rate is known exactly.
"""

import numpy as np
from matplotlib.axes import Axes
from scipy.special import ndtr

from teachkit import plots
from teachkit.explore import Explorer, Slider

THRESHOLDS = np.arange(-4, 17) / 4
FINE = np.linspace(-4, 9, 131)  # the thresholds that the curves are drawn through
SHARES = [0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5]
YOURS: plots.Style = plots.dots(plots.FIT, size=10) | {"zorder": 5, "clip_on": False}


def roc_and_pr() -> Explorer:
    """A classifier's ROC curve, beside its precision-recall curve, as the class gets rarer.

    >>> roc_and_pr().at(share=0.01).caption()
    'Recall 84%, false positive rate 15.9%, precision 5%, ...'
    """
    controls = {
        "threshold": Slider("threshold", THRESHOLDS, start=1),
        "share": Slider("positive rows", SHARES, 0.5, show=lambda share: f"{100 * share:g}%"),
        "separation": Slider("separation", [0, 1, 2, 3], start=2),
    }
    about = (
        "Left: recall against the false positive rate at every threshold. "
        "Right: precision against recall at every threshold. A dot marks your threshold on both."
    )
    return Explorer(draw, [roc_panel, pr_panel], controls, about)


def rates(threshold: np.ndarray, share: float, separation: float) -> tuple[np.ndarray, ...]:
    """The recall, the false positive rate and the precision."""
    recall, false_rate = ndtr(separation - threshold), ndtr(-threshold)
    return recall, false_rate, share * recall / (share * recall + (1 - share) * false_rate)


def draw(left: Axes, right: Axes, threshold: float, share: float, separation: float) -> str:
    recalls, false_rates, precisions = rates(FINE, share, separation)
    recall, false_rate, precision = rates(np.array(threshold), share, separation)
    left.plot(false_rates, recalls, **plots.VALIDATION)
    left.plot(false_rate, recall, **YOURS)
    right.plot([0, 1], [share, share], **plots.REFERENCE)
    right.plot(recalls, precisions, **plots.VALIDATION)
    right.plot(recall, precision, **YOURS)
    auc, area = -np.trapezoid(recalls, false_rates), -np.trapezoid(precisions, recalls)
    return (
        f"Recall {recall:.0%}, false positive rate {false_rate:.1%}, precision {precision:.0%}, "
        f"F1 {2 * precision * recall / (precision + recall):.2f}. Over all thresholds, the ROC AUC "
        f"is {auc:.2f} and the average precision {area:.2f}."
    )


def unit_square(ax: Axes, **labels: str) -> None:
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), **labels)
    lines = {"the model": plots.VALIDATION, "yours": YOURS, "guessing": plots.REFERENCE}
    plots.legend(ax, lines)


def roc_panel(ax: Axes) -> None:
    ax.plot([0, 1], [0, 1], **plots.REFERENCE)
    unit_square(ax, xlabel="false positive rate", ylabel="recall", title="ROC curve")


def pr_panel(ax: Axes) -> None:
    unit_square(ax, xlabel="recall", ylabel="precision", title="Precision-recall curve")
