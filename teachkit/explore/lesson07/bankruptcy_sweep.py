"""Lesson 7: lambda, metric and preprocessing on the bankruptcy data."""

from functools import cache
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import QuantileTransformer, StandardScaler

import teachkit as tk
from teachkit import plots
from teachkit.explore import Choice, Explorer, Slider, charts
from teachkit.notices import number
from teachkit.plots.regions import COLORS

LAMBDAS = np.logspace(-6, 2, 17)
METRICS = tk.metrics.log_loss, tk.metrics.error_rate, tk.metrics.balanced_error
PREPROCESSING = "standardized", "clipped", "ranks", "ranks + flags"
EDGE = 9.0  # predictions are drawn as log odds, from -EDGE to EDGE


def bankruptcy_sweep(seed: int = 0) -> Explorer:
    """Each validation firm's predicted risk, beside the errors against lambda.

    >>> bankruptcy_sweep().at(preprocessing="ranks").caption()
    "The log loss is 0.157 in training and 0.165 in validation; ..."
    """
    y = firms(seed).validation.y

    def draw(left: Axes, right: Axes, lam: float, metric: str, preprocessing: str) -> str:
        curves, risks = fits(preprocessing, seed)
        curve, i = curves[metric], LAMBDAS.searchsorted(lam)
        draw_firms(left, risks[i], y)
        shares = np.divide([curve.train, curve.validation], curve.baseline or 1)
        charts.draw_errors(right, tk.Curve(LAMBDAS, shares[0], shares[1]), lam)
        return (
            f"The {metric} is {number(curve.train[i])} in training and "
            f"{number(curve.validation[i])} in validation; the constant model's is "
            f"{number(curve.baseline)}. The best λ is {number(curve.best)}, with "
            f"{number(curve.validation.min())} in validation."
        )

    controls = {
        "lam": Slider("λ", LAMBDAS, start=1e-3),
        "metric": Choice("metric", [each.label for each in METRICS]),
        "preprocessing": Choice("preprocessing", PREPROCESSING),
    }
    about = (
        "Left: the predicted probability of bankruptcy for firms that survived and firms that did "
        "not. Right: training and validation error against lambda, relative to the constant model."
    )

    def prepare(preprocessing: str, **_: Any) -> None:
        fits(preprocessing, seed)

    return Explorer(draw, [risk_panel, error_panel], controls, about, prepare, drag="lam")


class Clip(TransformerMixin, BaseEstimator):
    """Hold each column between the 1st and 99th percentiles of its training values."""

    def fit(self, X: Any, y: Any = None) -> Self:
        self.low_, self.high_ = np.percentile(X, [1, 99], axis=0)
        return self

    def transform(self, X: Any) -> np.ndarray:
        return np.clip(X, self.low_, self.high_)


@cache
def firms(seed: int) -> tk.Parts:
    """The lesson's split."""
    X, y = tk.datasets.bankruptcy()
    return tk.split(X.to_numpy(), y.to_numpy(), (0.6, 0.2, 0.2), seed, stratify=True)


@cache
def fits(preprocessing: str, seed: int) -> tuple[dict[str, tk.Curve], np.ndarray]:
    """Each metric's curve, and each validation firm's probability of bankruptcy at every lambda."""
    fill = SimpleImputer(strategy="median", add_indicator=preprocessing == "ranks + flags")
    first = {"standardized": [fill], "clipped": [fill, Clip()]}
    ranks = [QuantileTransformer(n_quantiles=100), fill]
    steps, parts = make_pipeline(*first.get(preprocessing, ranks), StandardScaler()), firms(seed)
    train = steps.fit_transform(parts.train.X), parts.train.y
    validation = steps.transform(parts.validation.X), parts.validation.y
    curve = tk.sweep(tk.Logistic(), tk.Parts(train, validation), lam=LAMBDAS)
    risks = np.array([model.predict_proba(validation[0])[:, 1] for model in curve.models])
    return {metric.label: curve.scored_by(metric) for metric in METRICS}, risks


def risk_axis(ax: Axes, ticks: list[float], label: str) -> None:
    """An x-axis of log odds, labeled with probabilities, which spreads out those near 0 and 1."""
    ax.set_xticks(logit(ticks), [number(tick) for tick in ticks])
    ax.set_xlabel(label)


def risk_panel(ax: Axes) -> None:
    risk_axis(ax, [0.001, 0.01, 0.1, 0.5, 0.9, 0.999], "predicted probability of bankruptcy")
    ax.set_yticks([0, 1], ["survived", "went bankrupt"], rotation=90, va="center")
    ax.set(xlim=(-EDGE - 0.3, EDGE + 0.3), ylim=(-0.5, 1.6), title="The validation firms")


def draw_firms(ax: Axes, risk: np.ndarray, y: np.ndarray) -> None:
    """A dot for each firm, spread up and down at random. Those beyond the scale sit on its edge."""
    x = logit(np.clip(risk, expit(-EDGE), expit(EDGE)))
    height = y + np.random.default_rng(0).uniform(-0.28, 0.28, len(y))
    # Of dots that would lie on top of each other, one is enough.
    _, shown = np.unique(np.round(5 * x) + 1j * np.round(25 * height), return_index=True)
    for label, color in enumerate(COLORS):
        rows = shown[y[shown] == label]
        plots.scatter(ax, x[rows], height[rows], {"color": color}, size=4.5)


def error_panel(ax: Axes) -> None:
    ax.axhline(1, **plots.REFERENCE)
    ax.set(xlim=(6e-7, 160), ylim=(0.3, 1.3), title="Error against λ")
    ax.set_ylabel("error ÷ the constant model's")
    charts.lambda_axis(ax)
    plots.legend(ax, charts.entries("λ") | {"constant": plots.REFERENCE})
