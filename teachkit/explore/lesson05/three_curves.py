"""Lesson 5: training, validation and test error against lambda, in one sample and on average."""

from functools import lru_cache, partial

import numpy as np
from matplotlib.axes import Axes

import teachkit as tk
from teachkit import plots
from teachkit.explore import Explorer, Slider, charts
from teachkit.notices import number

FEATURES, USEFUL, SAMPLES = 40, 8, 40
LAMBDAS = np.logspace(-4, 3, 29)
SIZES = [80, 100, 150, 300, 1000]
NOISE_SHARES = [0, 0.1, 0.25, 0.4, 0.7, 1]
LOOKS = charts.BOTH | {"test": plots.TEST}


def three_curves(seed: int = 0) -> Explorer:
    """Ridge on 40 features: its error on each part of a 60/20/20 split, against lambda.

    >>> three_curves().at(noise=0).caption()
    'Validation chooses λ = 0.0001, ...'
    """

    def prepare(n: int, noise: float, sample: int) -> None:
        all_errors(n, noise, seed)

    def draw(left: Axes, right: Axes, n: int, noise: float, sample: int) -> str:
        errors, baselines = all_errors(n, noise, seed)
        train, validation, test = errors[sample]
        curve = draw_curves(left, errors[sample], baselines[sample])
        average = draw_curves(right, errors.mean(axis=0), baselines.mean())
        i = curve.best_index
        return (
            f"Validation chooses λ = {number(curve.best)}, where the MSE is {number(train[i])} in "
            f"training, {number(validation[i])} in validation and {number(test[i])} in the test. "
            f"The average validation curve is lowest at λ = {number(average.best)}."
        )

    controls = {
        "n": Slider("rows in all", SIZES, start=100),
        "noise": Slider("noise", NOISE_SHARES, start=0.4, show="{:.0%}".format),
        "sample": Slider("sample", range(SAMPLES)),
    }
    about = (
        "Left: a ridge model's training, validation and test error against lambda, for one sample "
        f"of data. Right: the same three curves, averaged over {SAMPLES} samples."
    )
    panels = [partial(panel, title=title) for title in ("This sample", f"Average of {SAMPLES}")]
    every = [partial(all_errors, n, noise, seed) for n in SIZES for noise in NOISE_SHARES]
    return Explorer(draw, panels, controls, about, prepare, meanwhile=every)


@lru_cache(32)
def all_errors(n: int, noise: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The MSE by sample, part and lambda; and each sample's constant model's training MSE."""
    errors, baselines = [], []
    for sample in range(SAMPLES * seed, SAMPLES * (seed + 1)):
        X, signal = tk.datasets.sparse_linear(n, FEATURES, USEFUL, noise=0, seed=sample)
        luck = np.random.default_rng(sample).standard_normal(n)
        # y has a variance of about 1, of which the share `noise` cannot be predicted.
        parts = tk.split(X, np.sqrt(1 - noise) * signal / signal.std() + np.sqrt(noise) * luck)
        path = tk.Ridge().path(parts.train.X, parts.train.y, LAMBDAS)
        three = parts.train, parts.validation, parts.test.reveal()
        errors.append([np.mean((path.predict(part.X) - part.y) ** 2, axis=1) for part in three])
        baselines.append(parts.train.y.var())
    return np.array(errors), np.array(baselines)


def draw_curves(ax: Axes, errors: np.ndarray, baseline: float) -> tk.Curve:
    """The three curves and the constant model's level, with a star where validation is lowest."""
    ax.plot(ax.get_xlim(), [baseline, baseline], **plots.REFERENCE)
    for error, look in zip(errors, LOOKS.values(), strict=True):
        plots.plot_within(ax, LAMBDAS, error, **look)
    curve = tk.Curve(LAMBDAS, errors[0], errors[1])
    plots.mark_best(ax, curve)
    return curve


def panel(ax: Axes, title: str) -> None:
    ax.set(xlim=(6e-5, 1600), ylim=(-0.05, 2.5), ylabel="MSE", title=title)
    charts.lambda_axis(ax)
    plots.legend(ax, LOOKS | {"constant model": plots.REFERENCE, "chosen λ": plots.BEST})
