"""Lesson 9's clinic: read a mystery model's learning curves, prescribe, and see what happens."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

import teachkit as tk
from teachkit import plots
from teachkit.explore import Choice, Explorer, Slider, charts
from teachkit.plots.learning import draw_curves
from teachkit.selection.diagnose import REMEDIES
from teachkit.selection.learning_curve import LearningCurve
from teachkit.selection.parts import Part

NEW_ROWS = 2000


class Patient(NamedTuple):
    """A ridge model, and the world that it lives in. The noise always has variance 1."""

    rows: int
    features: int  # the model sees this many columns, from the first
    useful: int  # the target depends on this many, all equally
    lam: float = 0.001
    bend: float = 0  # how strongly the target depends on the square of the first column
    squares: bool = False  # whether the model sees the squares of its columns too


PATIENTS = {
    "A": Patient(rows=40, features=24, useful=4),
    "B": Patient(rows=300, features=4, useful=4, bend=1.6),
    "C": Patient(rows=300, features=4, useful=4, lam=3),
    "D": Patient(rows=300, features=4, useful=8),
    "E": Patient(rows=40, features=24, useful=24),
}


def clinic() -> Explorer:
    """Five ailing models and six remedies, with learning curves before and after.

    >>> clinic().at(patient="B", remedy="polynomial features").caption()
    'Much better. ...'
    """
    controls = {
        "patient": Choice("patient", PATIENTS),
        "remedy": Choice("remedy", ["none", *REMEDIES]),
        "sample": Slider("sample", range(1, 11)),
    }
    about = (
        "Left: the learning curves of a mystery model, above its target error. "
        "Right: its learning curves after the chosen remedy."
    )
    panels = [partial(chart_panel, title=title) for title in ("The patient", "After the remedy")]
    return Explorer(draw, panels, controls, about)


def draw(left: Axes, right: Axes, patient: str, remedy: str, sample: int) -> str:
    before = chart(PATIENTS[patient], sample)
    draw_curves(left, before)
    old = before.validation[-1]
    if remedy == "none":
        right.text(0.5, 0.6, "Choose a remedy", ha="center", size=12, transform=right.transAxes)
        return (
            f"With all {before.sizes[-1]} rows, the training MSE is {before.train[-1]:.2f} and the "
            f"validation MSE is {old:.2f}. The target is 1. Bias or variance?"
        )
    after = chart(treat(PATIENTS[patient], remedy), sample)
    draw_curves(right, after)
    right.plot(right.get_xlim(), [old, old], **plots.CURRENT)
    new = after.validation[-1]
    return (
        f"{outcome(old, new)}. With {remedy}, the validation MSE goes from {old:.2f} to "
        f"{new:.2f}, and the training MSE from {before.train[-1]:.2f} to {after.train[-1]:.2f}."
    )


def treat(patient: Patient, remedy: str) -> Patient:
    """The same world, and a changed model or more data."""
    return {
        "more rows": patient._replace(rows=5 * patient.rows),
        "larger λ": patient._replace(lam=100 * patient.lam),
        "fewer features": patient._replace(features=patient.features // 2),
        "more features": patient._replace(features=2 * patient.features),
        "polynomial features": patient._replace(squares=True),
        "smaller λ": patient._replace(lam=patient.lam / 100),
    }[remedy]


def outcome(old: float, new: float) -> str:
    """Much better closes half the distance to the target. A change under 10% is little."""
    if abs(new - old) < 0.1 * old:
        return "Little change"
    return "Worse" if new > old else "Much better" if new < (old + 1) / 2 else "Better"


@lru_cache(4)
def columns(seed: int) -> np.ndarray:
    """The noise, and then every feature that could be measured, for all the rows there are."""
    rng, n = np.random.default_rng(seed), NEW_ROWS + 1500
    return np.column_stack([rng.standard_normal(n), np.sqrt(3) * rng.uniform(-1, 1, (n, 48))])


def records(patient: Patient, seed: int) -> tk.Parts:
    """The patient's training rows, and validation rows that no remedy changes."""
    table = columns(seed)[: NEW_ROWS + patient.rows]
    noise, X = table[:, 0], table[:, 1:]
    y = 2 * X[:, : patient.useful].sum(axis=1) / np.sqrt(patient.useful) + noise
    y += patient.bend * X[:, 0] ** 2
    seen = X[:, : patient.features]
    whole = Part(np.hstack([seen, seen**2]) if patient.squares else seen, y, np.arange(len(y)))
    return tk.Parts(whole.take(slice(NEW_ROWS, None)), whole.take(slice(NEW_ROWS)))


@lru_cache(128)
def chart(patient: Patient, seed: int) -> LearningCurve:
    """The patient's learning curves."""
    sizes = np.geomspace(30, patient.rows, 6 if patient.rows > 40 else 3).round()
    return tk.learning_curve(tk.Ridge(patient.lam), records(patient, seed), sizes, repeats=8)


def chart_panel(ax: Axes, title: str) -> None:
    ax.axhline(1, **plots.REFERENCE)
    ax.set(xlim=(26, 1700), ylim=(-0.2, 8), xlabel="training rows", ylabel="MSE", title=title)
    ax.set_yticks(range(9))
    plots.log_axis(ax.xaxis)
    lines = charts.BOTH | {"target": plots.REFERENCE}
    if title == "After the remedy":
        lines["validation before"] = plots.CURRENT
    plots.legend(ax, lines, columns=2)
