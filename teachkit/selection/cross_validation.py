"""k-fold cross-validation: every development row takes a turn at being a validation row."""

from typing import Any

import numpy as np

from teachkit.inputs import whole_number
from teachkit.notices import notify
from teachkit.selection.curve import notice_if_none_is_best
from teachkit.selection.folds import Round, deal_folds
from teachkit.selection.parts import Part, Parts
from teachkit.selection.search import Search, in_parallel


def kfold(
    model: Any,
    parts: Parts,
    folds: Any = 5,
    metric: Any = None,
    *,
    seed: int = 0,
    n_jobs: int | None = None,
    **grid: Any,
) -> Any:
    """Sweep one hyperparameter, or two, once for each fold, and return the mean errors.

    The folds divide `parts.development`, and the test set is never touched. They follow the way
    the parts were split: stratified, with groups kept together, or always training on the past.
    For any other way, pass a scikit-learn splitter as `folds`, in place of their number.
    For folds over all your rows, pass `tk.Parts(train=(X, y))`.

    Every step of a pipeline is fitted anew in each fold, and the folds run on `n_jobs` joblib
    workers. `curve.best_model` and `curve.one_se_model` are refitted on all the development rows.

    >>> import teachkit as tk
    >>> parts = tk.split(*tk.datasets.sparse_linear(n=100), (0.8, 0.2))
    >>> kfold(tk.Lasso(), parts, folds=5, lam=[0.001, 0.2, 10]).best
    0.2
    """
    search, rows = fold_search(model, parts, metric, seed, grid), parts.development
    rounds = deal_folds(search, parts, rows, folds, seed)
    return conclude(search, cross_validate(search, parts, rows, rounds, n_jobs), rows, rounds)


def cross_validate(
    search: Search, parts: Parts, rows: Part, rounds: list[Round], n_jobs: int | None = None
) -> Any:
    """The errors in every round, and their mean."""
    metric = search.metric

    def one_round(positions: Round) -> tuple[np.ndarray, float]:
        train, held_out = map(rows.take, positions)
        errors: Any = np.empty((2, *search.shape))
        for i, fitted in search.fit_each(train):
            errors[:, *i] = fitted.score(train, metric), fitted.score(held_out, metric)
        return errors, metric.baseline(train.y, train.y)

    errors, baselines = zip(*in_parallel(one_round, rounds, n_jobs, "folds"), strict=True)
    train, validation = np.stack(errors, axis=1)  # each with a row for each fold
    details = {"fold_errors": validation, "split": parts.kind, "development": rows}
    baseline = float(np.mean(baselines))
    return search.result(train.mean(axis=0), validation.mean(axis=0), baseline=baseline, **details)


def conclude(search: Search, result: Any, rows: Part, rounds: list[Round]) -> Any:
    """Refit the winner on all the rows, and speak up if the result is easy to misread."""
    result.best_model = search.at(result.best_index).fit(rows.X, rows.y)
    notice_if_none_is_best(result)
    if result.metric == "rmse" and max(len(held) for _, held in rounds) < 5:
        notify(
            "With so few rows in a fold, the mean of the folds' RMSEs understates the RMSE. "
            'Use metric="mse", and take the root of the result.'
        )
    return result


def fold_search(model: Any, parts: Parts, metric: Any, seed: int, grid: dict[str, Any]) -> Search:
    """The search that these arguments of `kfold` ask for."""
    for word in ("k", "cv", "n_splits"):
        if word in grid and not np.iterable(grid[word]):
            raise ValueError(
                f"For the number of folds, write folds={grid[word]!r}. "
                f"{word}= would be a hyperparameter of the model, with a list of values."
            )
    if np.iterable(seed):
        raise ValueError("seed deals the folds, so it is one number and cannot be swept.")
    whole_number(seed, "seed", least=0)
    return Search(model, parts, metric, grid)
