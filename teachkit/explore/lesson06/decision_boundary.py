"""Lesson 6: the decision boundary of a polynomial logistic regression."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

import teachkit as tk
from teachkit import plots
from teachkit.explore import Choice, Explorer, Slider, charts
from teachkit.notices import number
from teachkit.plots import regions

LAMBDAS = np.logspace(-8, 1, 19)
DEGREES = range(1, 10)
METRICS = tk.metrics.log_loss, tk.metrics.error_rate, tk.metrics.accuracy
GRID = regions.Grid()
ROWS = 100


def decision_boundary(seed: int = 1) -> Explorer:
    """A classifier's boundary, beside its training and validation scores against lambda.

    >>> decision_boundary().at(lam=10).caption()
    'Underfitting. ...'
    """

    def draw(left: Axes, right: Axes, lam: float, degree: int, metric: str) -> str:
        on_grid, curves = fits(degree, seed)
        curve, i = curves[metric], int(LAMBDAS.searchsorted(lam))
        regions.draw_regions(left, GRID, curve.models[i].decision_function(on_grid))
        regions.draw_classes(left, *tk.datasets.moons(ROWS, seed=seed))
        charts.draw_errors(right, curve, lam)
        return (
            f"{judge(degree, i, seed, metric)}. The {metric} is {number(curve.train[i])} in "
            f"training and {number(curve.validation[i])} in validation. By {metric}, the best λ at "
            f"this degree is {number(curve.best)}."
        )

    controls = {
        "lam": Slider("λ", LAMBDAS, start=1e-8),
        "degree": Slider("degree", DEGREES, start=7),
        "metric": Choice("metric", [each.label for each in METRICS]),
    }
    about = (
        "Left: two interlocking classes of points, and the boundary that a polynomial logistic "
        "regression draws between them. Right: its training and validation scores against lambda."
    )
    return Explorer(draw, [boundary_panel, score_panel], controls, about, drag="lam")


@lru_cache(16)
def fits(degree: int, seed: int) -> tuple[np.ndarray, dict[str, tk.Curve]]:
    """The features of the grid, and each metric's curve."""
    train, new = tk.datasets.moons(ROWS, seed=seed), tk.datasets.moons(2000, seed=seed + 10_000)
    features = tk.Polynomial(degree).fit(train[0]).transform
    parts = tk.Parts(*((features(X), y) for X, y in (train, new)))
    curve = tk.sweep(tk.Logistic(), parts, lam=LAMBDAS)
    return features(GRID.points), {metric.label: curve.scored_by(metric) for metric in METRICS}


def judge(degree: int, i: int, seed: int, metric: str = "log loss") -> str:
    """The verdict by this metric, against the best that a cubic can do with these rows."""
    error = "error rate" if metric == "accuracy" else metric  # the same, with lower as better
    curve, cubic = (fits(each, seed)[1][error] for each in (degree, 3))
    if curve.validation[i] <= 1.15 * cubic.validation.min():
        return "About right"
    return "Overfitting" if degree >= 3 and i <= curve.best_index else "Underfitting"


def boundary_panel(ax: Axes) -> None:
    regions.plane(ax, GRID)
    ax.set_title("The training rows and the boundary")
    plots.legend(ax, regions.legend_entries())


def score_panel(ax: Axes) -> None:
    ax.set(xlim=(5e-9, 20), ylim=(-0.02, 1.02), ylabel="chosen metric", title="Metric against λ")
    charts.lambda_axis(ax)
    plots.legend(ax, charts.entries("λ"))
