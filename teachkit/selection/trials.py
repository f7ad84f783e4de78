"""Cheap experiments behind a diagnosis. Each tries a remedy, and asks the validation set."""

from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import issparse
from sklearn.base import clone, is_classifier

from teachkit.inputs import final_step
from teachkit.metrics import MeanLoss, mse
from teachkit.metrics.intervals import standard_error
from teachkit.models.algebra import center, column_norms
from teachkit.models.linear import has_path
from teachkit.models.ridge import Ridge
from teachkit.notices import number
from teachkit.selection.complexity import bare
from teachkit.selection.learning_curve import joining_order
from teachkit.selection.parts import Part, Parts
from teachkit.selection.search import Search, transform

MOST_ROWS, MOST_COLUMNS, MOST_PAIRED = 4000, 200, 20  # these keep the search for curvature quick


class Trial(NamedTuple):
    """The share of the validation loss that a remedy removed (0 if luck could explain it)."""

    gain: float
    evidence: str


def margin(losses: np.ndarray, part: Part, metric: MeanLoss) -> float:
    """The standard error of the mean of these losses, one for each row of the part."""
    if not np.isfinite(losses).all():
        return np.inf
    losses = losses * metric.weights(part.y) * len(part)
    return standard_error(losses, part.rows if part.groups is None else part.groups)[0]


def try_lambdas(model: Any, parts: Parts, metric: MeanLoss) -> tuple[Any, dict[str, Trial]]:
    """The fitted model, and what a larger and a smaller penalty do, if it has a penalty."""
    last, train, held = final_step(model), parts.train, parts.validation
    if (name := _strength(last)) is None:
        return clone(model).fit(train.X, train.y), {}
    now = getattr(last, name)
    reach = 3 if has_path(last) else 1  # along a path, more values cost little
    values = np.unique(np.r_[now, (now or 0.01) * 10.0 ** np.arange(-reach, reach + 1)])
    key = [key for key in model.get_params() if bare(key) == name][-1]
    fits = [fitted for _, fitted in Search(model, parts, metric, {key: values}).fit_each(train)]
    losses = [metric.losses(fitted.last, fitted.features(held), held.y) for fitted in fits]
    errors, i = np.array([metric.total(each, held.y) for each in losses]), values.searchsorted(now)

    def trial(side: np.ndarray) -> Trial:
        if len(side) == 0:
            return Trial(0, f"{name} is already 0")
        best = side[errors[side].argmin()]
        gain = _clear_gain(losses[i], losses[best], held, metric)
        result = f"tried: {name}={number(values[best])} gives {number(errors[best])}"
        return Trial(gain, result + (" on validation" if gain else ", no clear gain"))

    below, above = trial(np.arange(i)), trial(np.arange(i + 1, len(values)))
    if name == "C":  # scikit-learn's C is the inverse of a strength
        below, above = above, below
    return fits[i].model, {"smaller λ": below, "larger λ": above}


def try_half(model: Any, parts: Parts, losses: np.ndarray, metric: MeanLoss) -> dict[str, Trial]:
    """If half the rows do clearly worse than these `losses`, twice the rows should do better."""
    train, held, rng = parts.train, parts.validation, np.random.default_rng(0)
    orders = [joining_order(parts, is_classifier(model), rng) for _ in range(2)]
    halves = [train.take(np.sort(order[: len(train) // 2])) for order in orders]
    try:
        each = [metric.losses(clone(model).fit(h.X, h.y), held.X, held.y) for h in halves]
    except ValueError:  # half the rows may lack a category, or be too few for the model
        return {}
    before = np.mean(each, axis=0)
    if not (gain := _clear_gain(before, losses, held, metric)):
        return {}
    error = number(metric.total(before, held.y))
    # Variance falls about as 1 / rows, so the next doubling gains half as much as the last.
    return {"more rows": Trial(gain / 2, f"still falling: half the rows give {error}")}


def try_curvature(fitted: Any, train: Part, held: Part) -> dict[str, Trial]:
    """Do powers and products of the features predict the model's residuals better than a plane?"""
    rng = np.random.default_rng(0)  # it only thins out a long table, the same way each time
    train, held = (part.take(rng.permutation(len(part))[:MOST_ROWS]) for part in (train, held))
    if (tables := _final_features(fitted, train, held)) is None:
        return {}
    n, (centered, mean) = len(train), center(tables[0])
    Z = ((np.vstack(tables) - mean) / column_norms(centered / np.sqrt(n))).clip(-4, 4)
    a, b = np.triu_indices(Z.shape[1] if Z.shape[1] <= MOST_PAIRED else 0, k=1)
    residuals, held_residuals = _residuals(fitted, train), _residuals(fitted, held)

    def remaining(features: np.ndarray) -> np.ndarray:
        path = Ridge().path(features[:n], residuals, [1e-3, 0.1, 1, 1e6])
        losses = (path.predict(features[n:]) - held_residuals) ** 2
        return losses[losses.mean(axis=1).argmin()]

    curved = np.hstack([Z, Z**2, Z**3, Z[:, a] * Z[:, b]])
    gain = _clear_gain(remaining(Z), remaining(curved), held, mse)
    found = f"tried: curves explain {gain:.0%} of the squared misses"
    return {"polynomial features": Trial(gain, found if gain else "tried: no clear gain")}


def _strength(model: Any) -> str | None:
    """The name of the hyperparameter that sets the model's penalty."""
    if type(model).__module__.startswith("sklearn.ensemble"):  # whose alpha is a quantile
        return None
    settings = model.get_params(deep=False)
    usable = (key for key, value in settings.items() if isinstance(value, Real) and value < np.inf)
    return next((key for key in usable if key in ("lam", "alpha", "C")), None)


def _clear_gain(before: Any, after: Any, part: Part, metric: MeanLoss) -> float:
    """The share of the loss removed, if that is over 2% and over two standard errors."""
    old, new = metric.mean(before, part.y), metric.mean(after, part.y)
    if not new < 0.98 * old:
        return 0
    # A few huge losses inflate the standard error, so a halving counts without it.
    halved = new < old / 2 and metric.loss != "wrong"
    clear = halved or old - new > 2 * margin(before - after, part, metric)
    return float(1 - new / old) if clear else 0


def _final_features(fitted: Any, *parts: Part) -> list[np.ndarray] | None:
    """What the model's last step sees of each part, if that is a narrow table of numbers."""
    tables = [transform(getattr(fitted, "steps", [])[:-1], part.X) for part in parts]
    if tables[0].ndim != 2 or tables[0].shape[1] > MOST_COLUMNS:
        return None
    try:
        tables = [np.asarray(X.toarray() if issparse(X) else X, dtype=float) for X in tables]
    except (TypeError, ValueError):
        return None
    return tables if all(np.isfinite(X).all() for X in tables) else None


def _residuals(fitted: Any, part: Part) -> np.ndarray:
    """Target minus prediction. For a classifier, the target is being in the first class."""
    if not is_classifier(fitted):
        return part.y.astype(float) - np.ravel(fitted.predict(part.X))
    first = fitted.classes_[0]
    if hasattr(fitted, "predict_proba"):
        return (part.y == first) - fitted.predict_proba(part.X)[:, 0]
    return (part.y == first).astype(float) - (fitted.predict(part.X) == first)
