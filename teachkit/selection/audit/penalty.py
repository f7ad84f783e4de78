"""Rule 1: what the training loss must do as lambda grows.

It never falls, and never passes the constant model's. That is a theorem, but only about the loss
that was minimized, on the training set, at the exact optimum.
"""

from dataclasses import replace

import numpy as np

from teachkit import metrics
from teachkit.inputs import final_step
from teachkit.notices import number
from teachkit.selection.audit.findings import (
    COUNTED,
    IGNORED,
    INTERCEPT,
    INVERTED,
    LUCK,
    Finding,
    Level,
    Skipped,
)
from teachkit.selection.audit.heldout import PENALTIES, as_errors, counts_mistakes
from teachkit.selection.complexity import bare
from teachkit.selection.curve import Curve

SLACK = 1e-3  # the share of the loss by which an iterative solver may miss the optimum
ROUNDING = 1e-12
# scikit-learn's models that minimize the MSE or the log loss, plus a penalty on the coefficients.
EXACT = ("Ridge", "Lasso", "LassoLars", "ElasticNet", "LogisticRegression")


def as_lambda(curve: Curve) -> Curve:
    """The curve with its penalty growing from left to right. Skip if rule 1 does not cover it."""
    if bare(curve.name) not in PENALTIES or curve.values.dtype == object:
        raise Skipped("for sweeps of lam, alpha or C only")
    model = final_step(curve.best_model)
    if hasattr(model, "hidden") or getattr(model, "class_weight", None) is not None:
        raise Skipped("rule 1 is no theorem for a network, or with weighted classes")
    if type(model).__module__.startswith("sklearn") and type(model).__name__ not in EXACT:
        raise Skipped(f"rule 1 is no theorem for {type(model).__name__}")
    if curve.data is not None and (curve.data[0].y == curve.data[0].y[0]).all():
        raise Skipped("y is the same in every training row")
    if np.ptp(curve.values) == 0 or not np.isfinite(curve.train).all():
        raise Skipped("needs finite errors at two values of lam or more")
    return replace(curve, values=1 / curve.values, name="lam") if bare(curve.name) == "C" else curve


def loss_curve(curve: Curve) -> Curve:
    """The same, but skip unless the curve shows the loss that the model minimizes."""
    curve, metric = as_lambda(curve), metrics.find(curve.metric)
    if metric is metrics.r2:  # on fixed rows, 1 - R² is the MSE in other units
        train, validation = as_errors(curve)
        return Curve(curve.values, train, validation, best_model=curve.best_model, baseline=1)
    if not is_loss(metric):
        what = "counted mistakes" if counts_mistakes(metric) else metric.label
        classes = metric.for_classes or metrics.classifies(curve.best_model)
        loss = "log_loss" if classes else "mse"
        raise Skipped(f"{what} need not obey rule 1, so sweep with metric={loss!r}")
    return curve


def is_loss(metric: metrics.Metric) -> bool:
    """Whether this is a loss that the linear models minimize."""
    return isinstance(metric, metrics.MeanLoss) and metric.loss in ("squared", "log")


def effect(curve: Curve) -> Finding | None:
    """Lambda must change something, unless the whole grid is too weak or too strong."""
    curve = as_lambda(curve)
    if not (_flat(curve.train) and _flat(curve.validation)):
        return None
    (low, high), baseline = curve.values[[0, -1]], ceiling(curve)
    message = f"The errors are the same at every lambda from {number(low)} to {number(high)}."
    # A lasso that has zeroed every coefficient is flat too, at the constant model's error.
    constant = low > 0.01 if baseline is None else _flat([curve.train[0], baseline])
    if constant or high < 0.01:
        return Finding("advice", message, ("narrow grid", IGNORED))
    if (metric := metrics.find(curve.metric)).for_classes is False or is_loss(metric):
        return Finding("impossible", message, (IGNORED,))
    # Probabilities can move without changing a single answer, above all between even classes.
    uneven = baseline is not None and (baseline != 0.5 or curve.metric == "balanced_error")
    uneven &= counts_mistakes(metric)
    telling = uneven and low <= 0.01 and high >= 100 and as_errors(curve)[0][0] > 0
    level: Level = "unlikely" if telling and curve.best_model is None else "advice"
    return Finding(level, message, (IGNORED, "narrow grid"))


def direction(curve: Curve) -> Finding | None:
    """The training loss cannot fall as lambda grows."""
    curve = loss_curve(curve)
    train = curve.train
    slack = SLACK * max(train.max(), curve.baseline or 0)
    falls = np.maximum.accumulate(train) - train
    if falls.max() <= slack:
        return None
    end = falls.argmax()
    top = train[:end].argmax()
    message = (
        f"Training error falls from {number(train[top])} to {number(train[end])} as lambda grows "
        f"from {number(curve.values[top])} to {number(curve.values[end])}."
    )
    if np.diff(train[curve.values > 0]).max(initial=0) <= slack:  # it only ever falls
        return Finding("impossible", message, (INVERTED,))
    return Finding("impossible", message, (COUNTED, "solver stopped early"))


def mistakes(curve: Curve) -> Finding | None:
    """Counted mistakes may dip as lambda grows, but hardly halve from one end to the other."""
    curve = as_lambda(curve)
    first, last = as_errors(curve)[0][[0, -1]]
    if not counts_mistakes(metrics.find(curve.metric)) or last >= first - 0.02:
        return None
    message = (
        f"Mistakes on the training rows fall from {first:.0%} at the smallest lambda to "
        f"{last:.0%} at the largest."
    )
    if last < min(first / 2, first - 0.1):
        return Finding("unlikely", message, (INVERTED,))
    return Finding("advice", message, (LUCK, INVERTED))


def limit(curve: Curve) -> Finding | None:
    """The constant model pays no penalty, so the optimum cannot have a larger loss than it has."""
    curve = loss_curve(curve)
    if (baseline := ceiling(curve)) is None:
        raise Skipped("needs baseline=, the constant model's training error")
    # A heavy penalty makes the problem easy, so even a rough solver ends very near the optimum.
    if curve.train[-1] <= baseline * (1 + SLACK**2) + ROUNDING or direction(curve):
        return None
    message = (
        f"Training error reaches {number(curve.train[-1])}, which is "
        f"{number(curve.train[-1] - baseline)} above the constant model's {number(baseline)}."
    )
    return Finding("impossible", message, (INTERCEPT, COUNTED, "mismatched errors"))


def ceiling(curve: Curve) -> float | None:
    """The constant model's training error, if it was given or can be worked out."""
    if curve.baseline is None and curve.data is not None:
        return metrics.find(curve.metric).baseline(curve.data[0].y, curve.data[0].y)
    return curve.baseline


def _flat(errors: np.ndarray | list[float]) -> bool:
    return bool(np.allclose(errors, errors[0], rtol=ROUNDING, atol=0))
