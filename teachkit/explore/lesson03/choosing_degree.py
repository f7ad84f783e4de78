"""Lesson 3: choosing the degree on a validation set."""

from functools import lru_cache

from matplotlib.axes import Axes

import teachkit as tk
from teachkit import plots
from teachkit.explore import Explorer, Slider, charts, wave
from teachkit.notices import number

HELD = plots.dots(plots.VALIDATION, marker="s")


def choosing_degree() -> Explorer:
    """Training and validation error against degree, on a 60/20/20 split.

    >>> choosing_degree().at(degree=0).caption()
    'Degree 0 has training MSE ...'
    """
    controls = {
        "degree": Slider("degree", wave.DEGREES, start=1),
        "n": Slider("rows in all", [30, 50, 100, 200, 500], start=50),
        "seed": Slider("split (seed)", range(10)),
    }
    about = (
        "Left: a polynomial among its training and validation points. "
        "Right: training and validation error against degree, with the best degree starred."
    )
    return Explorer(draw, [rows_panel, degree_panel], controls, about, drag="degree")


@lru_cache(64)
def outcome(n: int, seed: int) -> tuple[tk.Parts, tk.Curve]:
    X, y = tk.datasets.noisy_curve(n, seed=26)  # at n = 50, the lesson's rows
    parts = tk.split(X, y, seed=seed)
    return parts, tk.sweep(wave.polynomial(1), parts, degree=wave.DEGREES)


def draw(left: Axes, right: Axes, degree: int, n: int, seed: int) -> str:
    parts, curve = outcome(n, seed)
    held = parts.validation
    wave.draw_fit(left, parts.train, curve.models[degree].predict(wave.GRID))
    left.plot(held.X[:, 0], held.y, **plots.dots(plots.VALIDATION, 6 if n <= 100 else 3.5, "s"))
    charts.draw_errors(right, curve, degree)
    return (
        f"Degree {degree} has training MSE {number(curve.train[degree])} and validation MSE "
        f"{number(curve.validation[degree])}. The {len(held)} validation rows choose degree "
        f"{curve.best}, with {number(curve.validation.min())}. The test rows stay sealed."
    )


def rows_panel(ax: Axes) -> None:
    wave.fit_panel(ax)
    rows = {"training rows": plots.dots(plots.TRAIN), "validation rows": HELD}
    plots.legend(ax, rows | {"truth": plots.TRUTH, "fit": plots.FIT}, columns=2)


def degree_panel(ax: Axes) -> None:
    ax.set(xlim=(-0.5, 14.5), ylim=(0.01, 4), ylabel="MSE", title="Error against degree")
    ax.set_xticks(wave.DEGREES[::2])
    plots.log_axis(ax.yaxis)
    plots.complexity_axis(ax, "degree")
    plots.legend(ax, charts.entries("degree"), columns=2)
