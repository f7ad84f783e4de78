"""Lesson 12: a model is trained in one range of temperatures, and used in another."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeRegressor

import teachkit as tk
from teachkit import plots
from teachkit.datasets.dependent import true_demand
from teachkit.explore import Choice, Drag, Explorer, Slider, charts

COLDEST, NOISE, MOST_DOTS = 20, 3.0, 200
GRID = np.linspace(10, 45, 141)
SEEN: plots.Style = {"color": plots.TRAIN["color"], "alpha": 0.12, "linewidth": 0}


def changing_data(seed: int = 0) -> Explorer:
    """A model of cooling demand, and its error at every temperature at which it might be used.

    >>> changing_data().at(used=40).caption()
    'Validation RMSE ... outside the training range...'
    """

    def draw(left: Axes, right: Axes, used: int, n: int, hottest: int, model: str) -> str:
        X, y = tk.datasets.cooling_demand(min(n, MOST_DOTS), COLDEST, hottest, NOISE, seed)
        fitted, errors, validation = outcome(model, n, hottest, seed)
        for ax in (left, right):
            ax.fill(np.repeat([COLDEST, hottest], 2), np.take(ax.get_ylim(), [0, 1, 1, 0]), **SEEN)
            charts.mark(ax, used)
        plots.scatter(left, X[:, 0], y, plots.TRAIN, size=3.5)
        left.plot(GRID, fitted, **plots.FIT)
        right.plot(GRID[[0, -1]], [validation] * 2, **plots.VALIDATION)
        right.plot(GRID, errors, **plots.TEST)
        i, where = GRID.searchsorted(used), "in" if COLDEST <= used <= hottest else "out"
        plots.plot_within(right, [used], [errors[i]], **plots.dots(plots.TEST, size=7))
        return (
            f"Validation RMSE {validation:.1f}. At {used} °C, {where}side the training range, the "
            f"RMSE is {errors[i]:,.1f}: the model says {fitted[i]:,.0f} MW and the truth is "
            f"{true_demand(used)[0]:.0f}."
        )

    controls = {
        "used": Slider("used at (°C)", range(10, 46), start=40),
        "n": Slider("training rows", [20, 50, 100, 200, 500, 1000, 2000, 5000], start=100),
        "hottest": Slider("trained up to (°C)", range(24, 45, 2), start=30),
        "model": Choice("model", ["line", "cubic", "tree"]),
    }
    about = (
        "Left: demand for electricity against temperature, and a model fitted in a shaded range. "
        "Right: its real error at each temperature, beside its validation error."
    )
    drag = [Drag("used", panel=side) for side in ("left", "right")]
    return Explorer(draw, [fit_panel, error_panel], controls, about, drag=drag)


@lru_cache(512)
def outcome(model: str, n: int, hottest: int, seed: int) -> tuple[np.ndarray, np.ndarray, float]:
    """The fit and its long-run RMSE on GRID, and its RMSE on 1,000 validation rows."""
    if model == "tree":
        estimator = DecisionTreeRegressor(max_depth=4, random_state=0)
    else:
        estimator = make_pipeline(tk.Polynomial(1 if model == "line" else 3), tk.Ridge(0))
    estimator.fit(*tk.datasets.cooling_demand(n, COLDEST, hottest, NOISE, seed))
    X, y = tk.datasets.cooling_demand(1000, COLDEST, hottest, NOISE, seed + 10_000)
    fitted = estimator.predict(GRID[:, None])
    real = np.hypot(fitted - true_demand(GRID), NOISE)
    return fitted, real, tk.metrics.rmse(y, estimator.predict(X))


def fit_panel(ax: Axes) -> None:
    ax.plot(GRID, true_demand(GRID), **plots.TRUTH)
    ax.set(xlim=(9.5, 45.5), ylim=(-10, 140), title="The fit")
    ax.set(xlabel="temperature (°C)", ylabel="demand (MW)")
    rows = {f"training rows (up to {MOST_DOTS} drawn)": plots.dots(plots.TRAIN)}
    lines = {"training range": SEEN | {"linewidth": 9, "solid_capstyle": "butt"}}
    lines |= {"truth": plots.TRUTH, "fit": plots.FIT}
    plots.legend(ax, rows | lines, columns=2)


def error_panel(ax: Axes) -> None:
    ax.set(xlim=(9.5, 45.5), ylim=(2, 200), title="Error where it is used")
    ax.set(xlabel="temperature (°C)", ylabel="RMSE (MW)")
    plots.log_axis(ax.yaxis)
    lines = {"what validation reports": plots.VALIDATION, "the real error": plots.TEST}
    plots.legend(ax, lines | {"where you use it": plots.CURRENT}, columns=2)
