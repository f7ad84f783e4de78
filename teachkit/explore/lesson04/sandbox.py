"""Lesson 4: a ridge polynomial through points of the learner's own."""

import numpy as np
from matplotlib.axes import Axes

import teachkit as tk
from teachkit import plots
from teachkit.explore import Explorer, Slider, charts, wave
from teachkit.explore.engine.points import PointsExplorer
from teachkit.explore.lesson04.regularization import LAMBDAS
from teachkit.notices import number

TRAINING, VALIDATION = plots.dots(plots.TRAIN, 8), plots.dots(plots.VALIDATION, 7, "D")


def sandbox(seed: int = 6) -> Explorer:
    """Add, drag and remove training and validation points, and watch the fit and errors follow.

    >>> sandbox().caption()
    'Training MSE ... on 10 points, validation MSE ... on 9. The best λ is ...'
    """
    x = np.linspace(0, 1, 19)
    y = tk.datasets.true_curve(x) + wave.NOISE * np.random.default_rng(seed).standard_normal(len(x))
    rows = np.column_stack([x, y])
    controls = {
        "lam": Slider("λ", LAMBDAS, start=1e-3),
        "degree": Slider("degree", range(1, 16), start=9),
    }
    about = (
        "Left: training and validation points that you can add, move and remove, and a polynomial "
        "fitted to the training points. Right: its training and validation error against lambda."
    )
    points = {"training": rows[::2], "validation": rows[1::2]}
    panels = [points_panel, error_panel]
    return PointsExplorer(draw, panels, controls, about, drag="lam", points=points)


def draw(
    left: Axes, right: Axes, lam: float, degree: int, training: np.ndarray, validation: np.ndarray
) -> str:
    plots.scatter(left, training[:, 0], training[:, 1], plots.TRAIN, size=8)
    left.plot(*validation.T, **VALIDATION)
    charts.mark(right, lam)
    if not len(training):
        return "There is nothing to fit. Click in the left panel to add a training point."

    scored = validation if len(validation) else training  # a sweep needs some rows to score
    powers = tk.Polynomial(degree).fit(training[:, :1]).transform
    parts = tk.Parts(*((powers(rows[:, :1]), rows[:, 1]) for rows in (training, scored)))
    curve, i = tk.sweep(tk.Ridge(), parts, lam=LAMBDAS), LAMBDAS.searchsorted(lam)
    left.plot(wave.GRID, curve.models[i].predict(powers(wave.GRID)), **plots.FIT, zorder=1)
    plots.plot_within(right, LAMBDAS, curve.train, **plots.TRAIN)
    count = f"{len(training)} point{'s' * (len(training) > 1)}"
    said = f"Training MSE {number(curve.train[i])} on {count}"
    if not len(validation):
        return f"{said}. Add validation points to see how the fit does on new ones."

    plots.plot_within(right, LAMBDAS, curve.validation, **plots.VALIDATION)
    plots.mark_best(right, curve)
    said += f", validation MSE {number(curve.validation[i])} on {len(validation)}"
    return f"{said}. {charts.best_lambda(curve)}"


def points_panel(ax: Axes) -> None:
    ax.set(xlim=(-0.03, 1.03), ylim=(-2.5, 2.5), xlabel="x", ylabel="y", title="Your points")
    plots.legend(ax, {"training": TRAINING, "validation": VALIDATION, "fit": plots.FIT})


def error_panel(ax: Axes) -> None:
    ax.set(xlim=(5e-9, 200), ylim=(0.001, 10), ylabel="MSE", title="Error against λ")
    charts.lambda_axis(ax)
    plots.log_axis(ax.yaxis)
    plots.legend(ax, charts.entries("λ"), columns=2)
