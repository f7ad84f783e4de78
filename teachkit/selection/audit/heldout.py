"""Rules 2 and 3: where validation error lies. They hold on average, so luck gets a wide margin."""

import numpy as np
from scipy.stats import hypergeom

from teachkit import metrics
from teachkit.notices import number
from teachkit.selection.audit.findings import COPIED, LUCK, SORTED, Finding
from teachkit.selection.audit.rows import RARE, thinned
from teachkit.selection.complexity import bare
from teachkit.selection.curve import Curve

PENALTIES = ("lam", "lambda", "alpha", "C")


def as_errors(curve: Curve) -> tuple[np.ndarray, np.ndarray]:
    """The two curves, turned over if need be so that lower is better."""
    metric = metrics.find(curve.metric)
    return metric.as_error(curve.train), metric.as_error(curve.validation)


def counts_mistakes(metric: metrics.Metric) -> bool:
    """Whether this is the error rate, or one of its relatives."""
    return isinstance(metric, metrics.MeanLoss) and metric.loss == "wrong"


def distinct(curve: Curve) -> Finding | None:
    """Different rows do not give the same error at every value."""
    if not np.allclose(curve.train, curve.validation, rtol=1e-9, atol=0):
        return None
    message = "Validation error equals training error at every value."
    # Counts of mistakes can tie by luck, and so can models that predict a constant.
    smooth = metrics.find(curve.metric).for_classes is False or curve.metric == "log_loss"
    if len(np.unique(curve.train.astype(np.float32))) < (2 if smooth else 4):
        return Finding("advice", message, (COPIED, LUCK))
    return Finding("unlikely", message, (COPIED,))


def gap(curve: Curve) -> Finding | None:
    """Validation error may lie below training error, but not far below on most of its rows."""
    train, validation = (errors[curve.best_index] for errors in as_errors(curve))
    if not 0 <= validation < train / 2:
        return None
    message = (
        f"At the best value, validation error is {number(validation)}, less than half of the "
        f"training error, {number(train)}."
    )
    if curve.split in ("random", "stratified") and _chance_of_easy_rows(curve) < RARE / 10:
        return Finding("unlikely", message, ("parts from different sources", SORTED))
    return Finding("advice", message, (LUCK, "parts from different sources"))


def far_end(curve: Curve) -> Finding | None:
    """A model too simple to overfit should do about as well on both parts."""
    if curve.data is not None or bare(curve.name) not in PENALTIES:
        return None  # with the rows at hand, they are compared directly
    end = 0 if bare(curve.name) == "C" else -1
    train, validation = (errors[end] for errors in as_errors(curve))
    if curve.split in ("groups", "time") or not validation > 1.5 * train > 0:
        return None
    message = (
        f"Even at the largest lambda, validation error is {number(validation / train)} times "
        "the training error."
    )
    return Finding("advice", message, (SORTED, LUCK, "narrow grid"))


def edge(curve: Curve) -> Finding | None:
    """The sweet spot may lie beyond the grid. That is no bug."""
    if curve.edge is None:
        return None
    message = f"The best {curve.name}, {number(curve.best)}, is the {curve.edge} value tried."
    return Finding("advice", message, ("narrow grid",))


def _chance_of_easy_rows(curve: Curve) -> float:
    """How often a shuffle would deal so few of the larger losses to validation. 1 if unknown."""
    if curve.data is None or not hasattr(curve.best_model, "predict"):
        return 1.0
    if not isinstance(metric := metrics.find(curve.metric), metrics.MeanLoss):
        metric = metrics.default(curve.best_model)
    ours, theirs = (metric.losses(curve.best_model, p.X, p.y) for p in map(thinned, curve.data))
    losses = np.r_[ours, theirs]
    large = losses > min(np.median(losses), losses.mean())
    return float(hypergeom.cdf(large[len(ours) :].sum(), len(large), large.sum(), len(theirs)))
