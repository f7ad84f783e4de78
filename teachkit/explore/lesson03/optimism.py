"""Lesson 3: the more candidates you compare, the more the winner's score flatters it."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from teachkit import plots
from teachkit.explore import Explorer, Slider, charts

COUNTS = np.array([1, 2, 5, 10, 20, 50, 100, 200, 500])
FEATURES, REPEATS, FRESH_ROWS = 30, 100, 20_000
LOOKS = {"on validation rows": plots.VALIDATION, "on fresh rows": plots.TEST}


def optimism() -> Explorer:
    """Equally poor models compete on one validation set, and the winner then meets fresh data.

    >>> optimism().at(candidates=500).caption()
    'On average, the best of 500 scores ...'
    """
    controls = {
        "candidates": Slider("candidates", COUNTS, start=20),
        "rows": Slider("validation rows", [10, 20, 50, 100, 200, 500], start=20),
    }
    about = (
        "Left: each candidate model's validation error and its error on fresh data. "
        "Right: the winner's average errors against the number of candidates."
    )
    panels = [contest_panel, average_panel]
    return Explorer(draw, panels, controls, about, lambda rows, **_: contests(rows), "candidates")


def errors(weights: np.ndarray, rows: int, rng: np.random.Generator) -> np.ndarray:
    """Each candidate's MSE on new rows, in which y has nothing to do with the features."""
    data = rng.standard_normal((rows, FEATURES + 1))
    both = np.column_stack([weights, -np.ones(len(weights))])  # both @ row = prediction - y
    return np.sum(both @ (data.T @ data / rows) * both, axis=1)


@lru_cache(1)
def field() -> tuple[np.ndarray, np.ndarray]:
    """The candidates, linear models with random weights of one size, and their fresh errors."""
    rng = np.random.default_rng(0)
    weights = rng.standard_normal((COUNTS[-1], FEATURES))
    weights *= 0.5 / np.linalg.norm(weights, axis=1, keepdims=True)
    return weights, errors(weights, FRESH_ROWS, rng)


@lru_cache(8)
def contests(rows: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One contest's validation errors; the winner's mean validation and fresh error by COUNTS."""
    (weights, fresh), rng = field(), np.random.default_rng(rows)
    scores = np.array([errors(weights, rows, rng) for _ in range(REPEATS)])
    winners = np.array([scores[:, :count].argmin(axis=1) for count in COUNTS])
    typical = scores[scores.mean(axis=1).argsort()[REPEATS // 2]]  # rows neither easy nor hard
    return typical, scores[np.arange(REPEATS), winners].mean(axis=1), fresh[winners].mean(axis=1)


def draw(left: Axes, right: Axes, candidates: int, rows: int) -> str:
    scores, claimed, real = contests(rows)
    scores, fresh = scores[:candidates], field()[1][:candidates]
    places, size = (np.arange(candidates) + 0.5) / candidates, 6 if candidates <= 50 else 3.5
    plots.scatter(left, places, scores, plots.VALIDATION, size)
    plots.scatter(left, places, fresh, plots.TEST, size)
    left.plot(places[scores.argmin()], scores.min(), **plots.BEST)
    charts.mark(right, candidates)
    right.plot(COUNTS, claimed, **plots.VALIDATION)
    right.plot(COUNTS, real, **plots.TEST)
    i = COUNTS.searchsorted(candidates)
    return (
        f"On average, the best of {candidates} scores {claimed[i]:.2f} on the {rows} validation "
        f"rows that chose it, and {real[i]:.2f} on fresh rows."
    )


def contest_panel(ax: Axes) -> None:
    ax.axhline(1, **plots.REFERENCE)
    ax.set(xlim=(0, 1), ylim=(0, 3), xticks=[], title="One contest")
    ax.set(xlabel="the candidates, side by side", ylabel="MSE")
    rows = {name: plots.dots(look) for name, look in LOOKS.items()}
    plots.legend(ax, rows | {"winner": plots.BEST, "constant model": plots.REFERENCE}, columns=2)


def average_panel(ax: Axes) -> None:
    ax.axhline(1, **plots.REFERENCE)
    ax.set(xlim=(0.8, 620), ylim=(0, 1.5), title=f"The winner, over {REPEATS} contests")
    ax.set(xlabel="candidates compared", ylabel="MSE")
    plots.log_axis(ax.xaxis)
    marks = {"your number": plots.CURRENT, "constant model": plots.REFERENCE}
    plots.legend(ax, LOOKS | marks, columns=2)
