"""How good a model is. No metric is negated, and none includes the penalty.

Call one on predictions, or name it wherever a `metric` is asked for.

>>> mse([1, 2], [1, 4]), half_mse([1, 2], [1, 4]), error_rate(["a", "b"], ["a", "a"])
(2.0, 1.0, 0.5)
>>> round(log_loss([0, 1], [0.5, 0.5]), 3)  # the probability given to the second class
0.693
"""

from typing import Any

from sklearn.base import is_classifier
from sklearn.metrics import get_scorer_names

from teachkit.inputs import final_step
from teachkit.metrics.losses import (
    MeanLoss,
    accuracy,
    balanced_error,
    error_rate,
    half_mse,
    log_loss,
    mae,
    mse,
    rmse,
)
from teachkit.metrics.metric import Metric
from teachkit.metrics.scores import average_precision, f1, from_scorer, r2, roc_auc
from teachkit.notices import suggest

__all__ = ["METRICS", "MeanLoss", "Metric", "find"]

FOR_QUANTITIES = mse, half_mse, rmse, mae, r2
FOR_CLASSES = log_loss, error_rate, accuracy, balanced_error, roc_auc, average_precision, f1
METRICS: dict[str, Metric] = {each.name: each for each in FOR_QUANTITIES + FOR_CLASSES}


def find(metric: Any, model: Any = None) -> Metric:
    """The metric for this name or scorer, checked against the model. None picks the default.

    >>> find("rmse")
    Metric('rmse')
    """
    if metric is None:
        return default(model)
    if isinstance(metric, str) and metric not in METRICS and metric not in get_scorer_names():
        raise ValueError(f"There is no metric {metric!r}. {suggest(metric, METRICS)}")
    if not isinstance(metric, Metric):
        metric = METRICS.get(str(metric)) or from_scorer(metric)
    if (classifier := classifies(model)) is not None:
        if metric.for_classes == (not classifier):
            fitting = [each.name for each in (FOR_CLASSES if classifier else FOR_QUANTITIES)]
            kind = "classifier" if classifier else "regression model"
            raise ValueError(
                f"metric {metric.name!r} does not suit a {kind}. Use one of {fitting}."
            )
        if metric is log_loss and not hasattr(model, "predict_proba"):
            raise ValueError("metric 'log_loss' needs predict_proba. Use 'error_rate' instead.")
    return metric


def default(model: Any) -> MeanLoss:
    """The MSE for a quantity. For classes, the log loss or, where it is no guide, the error rate.

    Trees and nearest neighbors count votes. So their probabilities can be exactly 0, and one such
    mistake makes the log loss infinite. A probability that is made from a score never is.
    """
    if (classifier := classifies(model)) is None and hasattr(model, "__sklearn_tags__"):
        raise ValueError(
            'This network\'s loss is not known until it is fitted. Give it task="regression" '
            'or task="classification", or name a metric.'
        )
    if not classifier:
        return mse
    last = final_step(model)
    votes = hasattr(last, "max_depth") or hasattr(last, "estimator")
    scores = hasattr(last, "decision_function") or (
        hasattr(last, "predict_log_proba") and not votes
    )
    return log_loss if scores and hasattr(last, "predict_proba") else error_rate


def classifies(model: Any) -> bool | None:
    """Whether the model predicts classes, or None if there is no telling."""
    if not hasattr(model, "__sklearn_tags__"):
        return None
    if hasattr(last := final_step(model), "task_so_far"):
        return {"classification": True, "regression": False}.get(last.task_so_far())
    return is_classifier(last)


def key(metric: Metric) -> str | Metric:
    """What `find` needs to find this metric again: its name, if that is enough."""
    return metric.name if METRICS.get(metric.name) is metric else metric
