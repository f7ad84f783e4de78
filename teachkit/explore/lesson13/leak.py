"""Lesson 13: features chosen before the folds are made turn pure noise into a discovery."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from teachkit import plots
from teachkit.explore import Choice, Explorer, Slider, charts

COUNTS = np.array([10, 20, 50, 100, 200, 500, 1000])
SIZES = [20, 40, 60, 80, 100]
KEPT, FOLDS, TABLES = 10, 5, 24
CLASSES: list[plots.Style] = [{"color": color} for color in plots.PALETTE[:2]]


def leak() -> Explorer:
    """A classifier on noise, with its features chosen before the folds or inside each one.

    >>> leak().at(leak="off").caption()
    'Features chosen inside each fold: ...'
    """
    controls = {
        "leak": Choice("leak", ["on", "off"]),
        "candidates": Slider("features on offer", COUNTS, start=1000),
        "n": Slider("rows", SIZES, start=40),
    }
    about = (
        "Left: the score that each row gets while it is held out, by its class. "
        "Right: cross-validated accuracy on pure noise, against the number of features on offer."
    )
    return Explorer(draw, [scores_panel, accuracy_panel], controls, about, drag="candidates")


@lru_cache(1)
def noise() -> np.ndarray:
    """Many tables of features that mean nothing. Single precision halves the memory."""
    shape = (TABLES, SIZES[-1], COUNTS[-1])
    return np.random.default_rng(0).standard_normal(shape, dtype=np.float32)


def labels(n: int) -> np.ndarray:
    """-1 and 1 by turns, so that every fold has as many of each."""
    return np.resize(np.array([-1, 1], np.float32), n)


@lru_cache(16)
def held_out_scores(n: int, leaky: bool) -> np.ndarray:
    """Each row's score while held out, indexed by count, table and row. Above 0 predicts class 1.

    The model keeps the features whose class means differ most, and picks the nearer class mean.
    """
    X, y = noise()[:, :n], labels(n)
    fold = np.arange(n) * FOLDS // n
    trains = np.float32(fold != np.arange(FOLDS)[:, None]) / (n - n // FOLDS)
    middles, gaps = trains @ X, (trains * y) @ X  # indexed by table, fold and feature
    # Here is the leak: the gaps that rank the features come from all rows, held out or not.
    merit = np.abs(np.broadcast_to((y @ X)[:, None], gaps.shape) if leaky else gaps)
    scores = []
    for count in COUNTS:
        kept = np.argpartition(merit[..., :count], -KEPT)[..., -KEPT:]
        middle, gap = (np.take_along_axis(a, kept, axis=2)[:, fold] for a in (middles, gaps))
        offsets = np.take_along_axis(X, kept[:, fold], axis=2) - middle
        scores.append(np.sum(offsets * gap, axis=2) / np.linalg.norm(gap, axis=2))
    return np.array(scores)


def draw(left: Axes, right: Axes, leak: str, candidates: int, n: int) -> str:
    scores, y = held_out_scores(n, leak == "on"), labels(n)
    correct, i = np.sum(scores * y > 0, axis=2), COUNTS.searchsorted(candidates)
    accuracy = 100 * correct.mean(axis=1) / n
    typical = np.abs(correct[i] - correct[i].mean()).argmin()  # the table nearest to the average
    heights = y / 2 + np.linspace(-0.3, 0.3, n)
    for label, look in zip((-1, 1), CLASSES, strict=True):
        rows = y == label
        plots.scatter(left, scores[i, typical, rows], heights[rows], look, size=6 if n <= 60 else 4)
    charts.mark(right, candidates)
    right.plot(COUNTS, accuracy, **plots.VALIDATION)
    where = "on all rows, before the folds" if leak == "on" else "inside each fold"
    return (
        f"Features chosen {where}: keeping {KEPT} of {candidates:,}, cross-validation reports "
        f"{accuracy[i]:.0f}% accuracy on average. On new rows it is 50%, since all is noise. "
        f"This table gets {correct[i, typical]} of {n} right."
    )


def scores_panel(ax: Axes) -> None:
    ax.axvline(0, **plots.REFERENCE)
    ax.set(xlim=(-4.5, 4.5), ylim=(-1, 1), title="Held-out rows of a typical table")
    ax.set(xlabel="← predicts tails        score        predicts heads →")
    ax.set_yticks([-0.5, 0.5], ["really\ntails", "really\nheads"])
    plots.legend(ax, {"the model's boundary": plots.REFERENCE})


def accuracy_panel(ax: Axes) -> None:
    ax.axhline(50, **plots.TEST)
    ax.set(xlim=(8, 1250), ylim=(30, 101), title=f"Accuracy, over {TABLES} tables")
    ax.set(xlabel="features on offer", ylabel="accuracy (%)")
    plots.log_axis(ax.xaxis)
    ax.set_xticks([10, 100, 1000])
    lines = {"cross-validated": plots.VALIDATION, "on new rows": plots.TEST}
    plots.legend(ax, lines | {"your choice": plots.CURRENT}, columns=2)
