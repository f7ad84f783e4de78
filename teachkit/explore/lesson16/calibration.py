"""Lesson 16: what lambda does to a classifier's probabilities, and to its ranking."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

import teachkit as tk
from teachkit import plots
from teachkit.explore import Explorer, Slider, charts
from teachkit.notices import number

LAMBDAS, BINS = np.logspace(-5, 1, 13), 20
RANKING: plots.Style = {"color": plots.PALETTE[3], "linestyle": "-", "linewidth": 2.2}


def calibration(seed: int = 0) -> Explorer:
    """Predicted against observed shares, beside the log loss and the ROC AUC against lambda.

    >>> calibration().at(lam=10).caption()
    'Too timid. ...'
    """

    def draw(left: Axes, right: Axes, lam: float, n: int) -> str:
        (loss, auc, bins), i = fits(n, seed), LAMBDAS.searchsorted(lam)
        predicted, observed = bins[i]
        left.plot(predicted, observed, **plots.VALIDATION, marker="o", markersize=5)
        charts.mark(right, lam)
        plots.plot_within(right, LAMBDAS, loss.validation, **plots.VALIDATION)
        right.plot(LAMBDAS, auc, **RANKING)
        plots.mark_best(right, loss)
        off = predicted[-1] - observed[-1]
        verdict = "Too sure" if off > 0.07 else "Too timid" if off < -0.07 else "Well calibrated"
        return (
            f"{verdict}. The likeliest twentieth of the rows is given {predicted[-1]:.0%}, and "
            f"{observed[-1]:.0%} of it is positive. Log loss {number(loss.validation[i])}, "
            f"ROC AUC {auc[i]:.2f}."
        )

    controls = {
        "lam": Slider("λ", LAMBDAS),
        "n": Slider("training rows", [200, 300, 1000, 3000], start=300),
    }
    about = (
        "Left: for bins of validation rows, the share that is positive against the predicted "
        "probability. Right: the validation log loss and ROC AUC against lambda."
    )
    return Explorer(
        draw, [bins_panel, score_panel], controls, about, lambda n, **_: fits(n, seed), "lam"
    )


def rows(n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """30 features, of which 8 matter. About a tenth of the rows are positive."""
    X, amount = tk.datasets.sparse_linear(n, features=30, useful=8, noise=3, seed=seed)
    return X, (amount > 6).astype(int)


@lru_cache(8)
def fits(n: int, seed: int) -> tuple[tk.Curve, np.ndarray, np.ndarray]:
    """The log loss's curve; at each lambda, the ROC AUC and each bin's predicted and true share."""
    X, y = rows(5000, seed + 10_000)
    curve, auc, bins = tk.sweep(tk.Logistic(), tk.Parts(rows(n, seed), (X, y)), lam=LAMBDAS), [], []
    for model in curve.models:
        p = model.predict_proba(X)[:, 1]
        order = p.argsort()
        auc.append(tk.metrics.roc_auc(y, p))
        bins.append([values[order].reshape(BINS, -1).mean(axis=1) for values in (p, y)])
    return curve, np.array(auc), np.array(bins)


def bins_panel(ax: Axes) -> None:
    ax.plot([0, 1], [0, 1], **plots.REFERENCE)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), title="Calibration plot")
    ax.set(xlabel="predicted probability", ylabel="share that is positive")
    bins = plots.VALIDATION | {"marker": "o", "markersize": 5}
    plots.legend(ax, {"bins of validation rows": bins, "perfect": plots.REFERENCE})


def score_panel(ax: Axes) -> None:
    ax.set(xlim=(6e-6, 16), ylim=(0, 1), ylabel="on validation rows", title="Two scores against λ")
    charts.lambda_axis(ax)
    lines = {"log loss": plots.VALIDATION, "ROC AUC": RANKING}
    plots.legend(ax, lines | {"your λ": plots.CURRENT, "lowest log loss": plots.BEST}, columns=2)
