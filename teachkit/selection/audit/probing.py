"""Some bugs leave no mark on the curve. With the model and the rows at hand, we can experiment."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier

from teachkit import metrics
from teachkit.notices import number
from teachkit.selection.audit import penalty
from teachkit.selection.audit.findings import COUNTED, INTERCEPT, Finding, Skipped
from teachkit.selection.audit.rows import thinned
from teachkit.selection.complexity import full_name
from teachkit.selection.curve import Curve
from teachkit.selection.parts import Part

ROWS = 1000  # refits use at most this many training rows


def rescore(curve: Curve) -> Finding | None:
    """The errors on the curve must be those of the model's predictions, with nothing added."""
    model, parts = _model_and_rows(curve)
    stored = np.array([curve.train[curve.best_index], curve.validation[curve.best_index]])
    actual = np.array([part.score(model, curve.metric) for part in parts])
    differs = ~np.isclose(stored, actual, rtol=1e-6, atol=1e-15 * np.abs(curve.train).max())
    if not differs.any():
        return None
    i = differs.argmax()
    message = (
        f"At the best lambda, the curve's {('training', 'validation')[i]} error is off by "
        f"{number(stored[i] - actual[i])} from that of best_model's predictions."
    )
    if (stored > actual)[differs].all() and not metrics.find(curve.metric).higher_is_better:
        return Finding("impossible", message, (COUNTED, "mismatched errors"))
    return Finding("advice", message, ("mismatched errors",))  # perhaps refitted on more rows


def refit(curve: Curve) -> Finding | None:
    """Fit again at both ends of the grid, and look at the loss and at the mean prediction."""
    model, (train, _) = _model_and_rows(curve)
    train, loss = thinned(train, ROWS), metrics.default(model)
    if loss.loss == "wrong":
        raise Skipped("the model gives no probabilities")
    lams = curve.values[(curve.values > 0) & (curve.values < np.inf)][[0, -1]]
    try:
        with warnings.catch_warnings(action="ignore"):  # the sweep has already shown these
            key = full_name(model, curve.name)
            fits = [clone(model).set_params(**{key: lam}).fit(train.X, train.y) for lam in lams]
            losses = np.array([train.score(fit) for fit in fits])
    except ValueError as error:
        raise Skipped(f"the model could not be refitted: {error}") from None

    # A free intercept makes the mean prediction equal the mean target, at every lambda.
    if max(_offset(fit, train) for fit in fits) > penalty.SLACK:
        message = "On the rows it was fitted to, the model's mean prediction is not the mean of y."
        return Finding("impossible", message, (INTERCEPT, "solver stopped early"))
    if penalty.is_loss(metrics.find(curve.metric)) or np.isnan(losses).any():
        return None
    # Other metrics need not obey rule 1, but the loss behind them must.
    baseline = loss.baseline(train.y, train.y)
    hidden = Curve(lams, losses, losses, curve.name, loss.name, baseline=baseline)
    found = penalty.effect(hidden) or penalty.direction(hidden)
    if found is None or found.level == "advice":
        return None
    return replace(found, message=f"Refitted and scored by {loss.label}: {found.message}")


def _model_and_rows(curve: Curve) -> tuple[Any, tuple[Part, Part]]:
    penalty.as_lambda(curve)
    if curve.data is None or not hasattr(curve.best_model, "__sklearn_tags__"):
        raise Skipped("needs data= and an estimator as best_model=")
    return curve.best_model, curve.data


def _offset(model: Any, part: Part) -> float:
    """How far the mean prediction is from the truth: in class shares, or in spreads of y."""
    if is_classifier(model):
        errors = model.predict_proba(part.X) - (part.y[:, None] == model.classes_)
        return float(np.abs(errors.mean(axis=0)).max())
    y = part.y.astype(float)
    return float(abs(model.predict(part.X).mean() - y.mean()) / (y.std() or 1))
