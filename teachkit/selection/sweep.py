"""Try each value of a hyperparameter: fit on the training set, compare on the validation set."""

from copy import deepcopy
from typing import Any

import numpy as np

from teachkit.selection.curve import notice_if_none_is_best
from teachkit.selection.parts import Parts
from teachkit.selection.search import Search


def sweep(
    model: Any, parts: Parts, metric: Any = None, *, n_jobs: int | None = None, **grid: Any
) -> Any:
    """Fit `model` at each value of a hyperparameter, and return the `Curve` of errors.

    The model is any scikit-learn estimator or pipeline, and is left unchanged. A bare name such
    as `lam` finds its step. With two hyperparameters, every pair of values is tried, and the
    result is a `Surface`. `.best_model` is fitted on the training set alone, and the test set is
    never touched. The fits run on `n_jobs` joblib workers.

    >>> import teachkit as tk
    >>> from sklearn.pipeline import make_pipeline
    >>> parts = tk.split(*tk.datasets.noisy_curve(n=100, seed=0), seed=0)
    >>> model = make_pipeline(tk.Polynomial(), tk.Ridge(lam=0))
    >>> sweep(model, parts, degree=[0, 1, 3]).best
    3
    """
    search = Search(model, parts, metric, grid)
    train, validation, metric = parts.train, parts.validation, search.metric
    train_errors, validation_errors = np.empty(search.shape), np.empty(search.shape)
    models = np.empty(search.shape, dtype=object)

    for i, fitted in search.fit_each(train, n_jobs):  # fit each value on the training set,
        train_errors[i] = fitted.score(train, metric)  # and score it on both parts
        validation_errors[i] = fitted.score(validation, metric)
        models[i] = fitted.model

    details = {"data": (train, validation), "split": parts.kind, "models": models}
    baseline = metric.baseline(train.y, train.y)
    result = search.result(train_errors, validation_errors, baseline=baseline, **details)
    result.best_model = deepcopy(models[result.best_index])  # keep the best on validation
    notice_if_none_is_best(result)
    return result
