"""Lesson 5: how often each rule of thumb holds, and what breaks it."""

from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

import teachkit as tk
from teachkit import plots
from teachkit.explore import Choice, Explorer, Slider, charts, wave
from teachkit.notices import number

DEGREE = 10
LAMBDAS = np.logspace(-8, 2, 21)
TRIALS = 100
SIZES = [15, 30, 100, 300, 2000]
WILD = 20  # an outlier's noise is this many times the usual
BAR = 50  # points wide


def break_the_rules(seed: int = 0) -> Explorer:
    """One trial's error curves, beside a tally of the rules over 100 samples and their splits.

    >>> break_the_rules().at(n=15).caption()
    'Of 100 trials, rule 1 holds in 100, ...'
    """

    def prepare(n: int, outliers: float, order: str, trial: int) -> None:
        trials(n, outliers, order, seed)

    def draw(left: Axes, right: Axes, n: int, outliers: float, order: str, trial: int) -> str:
        found = trials(n, outliers, order, seed)
        curve, held = found.curve(trial), found.rules_kept()
        left.plot(left.get_xlim(), np.full(2, curve.baseline), **plots.REFERENCE)
        charts.draw_errors(left, curve)
        counts = held.sum(axis=0)
        charts.bars(right, [1, 2, 3], counts, plots.PALETTE[2], BAR)
        for rule, count in enumerate(counts, start=1):
            right.text(rule, count + 2, str(count), ha="center", size=11)
        broken = " and ".join(f"rule {rule}" for rule in np.flatnonzero(~held[trial]) + 1)
        return (
            f"Of {TRIALS} trials, rule 1 holds in {counts[0]}, rule 2 in {counts[1]} and rule 3 in "
            f"{counts[2]}. Trial {trial} {f'breaks {broken}' if broken else 'keeps all three'}. "
            f"At its chosen λ, training MSE is {number(curve.train[curve.best_index])} and "
            f"validation MSE {number(curve.validation.min())}."
        )

    controls = {
        "n": Slider("rows in all", SIZES, start=100),
        "outliers": Slider("outliers", [0, 0.01, 0.03, 0.1], show="{:.0%}".format),
        "order": Choice("split", ["shuffled", "noisy rows first", "sorted by y"]),
        "trial": Slider("trial", range(TRIALS)),
    }
    about = (
        "Left: training and validation error against lambda for one sample and its split. "
        "Right: bars that show in how many of 100 such trials each of the three rules holds."
    )
    settings = product(*(controls[name].values for name in ("n", "outliers", "order")))
    every = [partial(trials, *setting, seed) for setting in settings]
    return Explorer(draw, [trial_panel, tally_panel], controls, about, prepare, meanwhile=every)


class Trials(NamedTuple):
    """The errors at each of LAMBDAS, and the constant model's, with a row for each trial."""

    train: np.ndarray
    validation: np.ndarray
    baseline: np.ndarray

    def curve(self, i: int) -> tk.Curve:
        return tk.Curve(LAMBDAS, self.train[i], self.validation[i], baseline=self.baseline[i])

    def rules_kept(self) -> np.ndarray:
        """Training error rises to the baseline; validation lies above at the best λ; a valley."""
        rises = np.diff(np.column_stack([self.train, self.baseline])) > -1e-12
        lowest, best = self.validation.min(axis=1), self.validation.argmin(axis=1)
        above = lowest > self.train[np.arange(TRIALS), best]
        valley = lowest < 0.99 * self.validation[:, [0, -1]].min(axis=1)
        return np.column_stack([rises.all(axis=1), above, valley])


@lru_cache(64)
def trials(n: int, outliers: float, order: str, seed: int) -> Trials:
    """Train on the first 60% of each trial's rows, and validate on the next 20%."""
    cut, end = n * 3 // 5, n * 4 // 5
    x, y = (each[:, :end] for each in rows_in_order(n, outliers, order, seed))
    errors = []
    for column, target in zip(x[..., None], y, strict=True):
        X = tk.Polynomial(DEGREE).fit(column[:cut]).transform(column)
        squares = (tk.Ridge().path(X[:cut], target[:cut], LAMBDAS).predict(X) - target) ** 2
        errors.append([squares[:, :cut].mean(axis=1), squares[:, cut:].mean(axis=1)])
    train, validation = np.swapaxes(errors, 0, 1)
    return Trials(train, validation, y[:, :cut].var(axis=1))


def rows_in_order(n: int, outliers: float, order: str, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """n points of the wave for each trial: x and y, with a row for each trial."""
    x, truth, noise, chance = draws(n, seed)
    if order == "noisy rows first":  # as if the measurements had improved over the years
        noise = noise * np.linspace(1.5, 0.25, n)
    y = truth + np.where(chance < outliers, WILD * noise, noise)
    if order == "sorted by y":
        places = np.argsort(y) + n * np.arange(TRIALS)[:, None]
        return x.take(places), y.take(places)
    return x, y


@lru_cache(len(SIZES))
def draws(n: int, seed: int) -> tuple[np.ndarray, ...]:
    rngs = [np.random.default_rng([seed, trial]) for trial in range(TRIALS)]
    drawn = [(rng.random(n), rng.normal(0, wave.NOISE, n), rng.random(n)) for rng in rngs]
    x, noise, chance = np.stack(drawn, axis=1)
    return x, tk.datasets.true_curve(x.ravel()).reshape(x.shape), noise, chance


def trial_panel(ax: Axes) -> None:
    ax.set(xlim=(5e-9, 200), ylim=(0.003, 100), ylabel="MSE", title="This trial")
    charts.lambda_axis(ax)
    plots.log_axis(ax.yaxis)
    plots.legend(ax, charts.BOTH | {"constant model": plots.REFERENCE, "chosen λ": plots.BEST}, 2)


def tally_panel(ax: Axes) -> None:
    charts.bars(ax, [1, 2, 3], [TRIALS] * 3, "#E4E4E4", BAR)
    ax.set(xlim=(0.4, 3.6), ylim=(0, 1.12 * TRIALS), ylabel="trials in which it holds")
    rules = "training\nerror rises", "validation\nlies above", "a sweet\nspot"
    ax.set_xticks([1, 2, 3], [f"Rule {k}\n{rule}" for k, rule in enumerate(rules, start=1)])
    ax.set_title(f"All {TRIALS} trials")
