"""The candidates of a sweep, and fitting each of them without repeating work."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from teachkit import metrics
from teachkit.models.linear import has_path
from teachkit.models.network.task import settle_task
from teachkit.notices import progress
from teachkit.selection.complexity import as_grid, full_name
from teachkit.selection.curve import Curve
from teachkit.selection.fold_curve import FoldCurve
from teachkit.selection.parts import Part, Parts
from teachkit.selection.surface import Surface

Position = tuple[int, ...]  # the index of each hyperparameter's value


class Fitted(NamedTuple):
    """A fitted model. In a pipeline, candidates share the earlier steps and what those make."""

    model: Any
    last: Any
    features: Callable[[Part], Any]  # a part's X, as the last step sees it

    def score(self, part: Part, metric: metrics.Metric) -> float:
        if metric.for_classes is None:  # someone else's scorer may look at the model, or at X
            return metric.of(self.model, part.X, part.y)
        return metric.of(self.last, self.features(part), part.y)


class Search:
    """What to try, and how to score it: the checked arguments of `sweep` and `kfold`."""

    def __init__(self, model: Any, parts: Parts, metric: Any, grid: dict[str, Any]) -> None:
        if len(grid) not in (1, 2):
            raise ValueError(
                "Name one hyperparameter and its values, such as lam=[0.01, 1], or two; "
                f"got {list(grid)}."
            )
        self.model, self.metric = checked(model, parts, metric)
        self.keys = [full_name(model, name) for name in grid]
        if len(set(self.keys)) < len(grid):
            raise ValueError(f"{' and '.join(grid)} are the same hyperparameter.")
        grids = {name: as_grid(name, values) for name, values in grid.items()}
        self.grid = {name: v if v.dtype == object else np.unique(v) for name, v in grids.items()}
        self.shape = tuple(map(len, self.grid.values()))
        self.last = f"{model.steps[-1][0]}__" if type(model) is Pipeline else ""  # its keys' prefix

    def at(self, position: Any) -> Any:
        """The unfitted model at this position of the grid."""
        return clone(self.model).set_params(**self._settings(position))

    def fit_each(self, train: Part, n_jobs: int | None = None) -> Iterator[tuple[Position, Fitted]]:
        """Every candidate, as `self.at(position).fit(train.X, train.y)` would fit it.

        Candidates that differ only in a pipeline's last step share the steps before it, and those
        that differ only in `lam` share a path.
        """
        in_last = [key.startswith(self.last) for key in self.keys]
        families = _alike(np.ndindex(self.shape), apart_from=in_last)
        fit = partial(self._fit_family, train, n_jobs if len(families) == 1 else None)
        for steps, fits in in_parallel(fit, families, n_jobs, "candidates"):
            features = cache(lambda part, steps=steps: transform(steps, part.X))
            for position, last in fits:
                model = Pipeline([*steps, (self.last[:-2], last)]) if self.last else last
                yield position, Fitted(model, last, features)

    def result(self, train: np.ndarray, validation: np.ndarray, **details: Any) -> Any:
        """The errors as a curve or, for two hyperparameters, as a surface."""
        if len(self.grid) == 2:
            return Surface(self.grid, train, validation, self.metric, **details)
        [(name, values)] = self.grid.items()
        kind = FoldCurve if "fold_errors" in details else Curve
        return kind(values, train, validation, name, self.metric, **details)

    def _fit_family(self, train: Part, n_jobs: int | None, family: list[Position]) -> Any:
        """Fit the earlier steps once, and then the last step at each position."""
        model, X = self.at(family[0]), train.X
        steps, last = (model.steps[:-1], model[-1]) if self.last else ([], model)
        if steps:
            X = Pipeline(steps).fit_transform(X, train.y)
        on_path = [key == f"{self.last}lam" and has_path(last) for key in self.keys]
        runs = _alike(family, apart_from=on_path)

        def fit(run: list[Position]) -> list[Any]:
            settings = self._settings(run[0]).items()
            own = {k.removeprefix(self.last): v for k, v in settings if k.startswith(self.last)}
            unfitted = last if len(runs) == 1 else clone(last).set_params(**own)
            if not any(on_path):
                return [unfitted.fit(X, train.y)]
            path = unfitted.path(X, train.y, list(self.grid.values())[on_path.index(True)])
            return [path.model(i) for i in range(len(run))]

        fits = in_parallel(fit, runs, n_jobs, "candidates")
        return steps, list(zip(chain(*runs), chain(*fits), strict=True))

    def _settings(self, position: Any) -> dict[str, Any]:
        values = [
            grid.item(i) for grid, i in zip(self.grid.values(), np.ravel(position), strict=True)
        ]
        return dict(zip(self.keys, clone(values, safe=False), strict=True))


def checked(model: Any, parts: Parts, metric: Any) -> tuple[Any, metrics.Metric]:
    """An unfitted copy of the model, with a network's task settled once, and the metric."""
    if not isinstance(parts, Parts):
        raise TypeError("parts must be what tk.split(X, y) or tk.Parts(train=(X, y)) returns.")
    if not hasattr(model, "get_params") or isinstance(model, type):
        raise TypeError(f"model must be an estimator, such as tk.Ridge(), not {model!r}.")
    y = np.concatenate([parts.train.y, getattr(parts, "validation", parts.train).y])
    settle_task(model := clone(model), y)
    return model, metrics.find(metric, model)


def transform(steps: list[Any], X: Any) -> Any:
    """Pass X through these fitted steps of a pipeline."""
    for _, step in steps:
        X = X if step in (None, "passthrough") else step.transform(X)
    return X


def in_parallel(job: Callable[[Any], Any], items: Any, n_jobs: int | None, label: str) -> Any:
    """`job(item)` for each item, in order, on joblib's workers and with a progress bar."""
    if len(items) == 1:
        return map(job, items)
    if effective_n_jobs(n_jobs) == 1:
        return progress(map(job, items), label, len(items))
    done = Parallel(n_jobs, return_as="generator")(map(delayed(job), items))
    return progress(done, label, len(items))


def _alike(positions: Iterable[Position], apart_from: list[bool]) -> list[list[Position]]:
    """Groups of the positions that differ only in the marked hyperparameters."""
    groups: dict[Position, list[Position]] = {}
    for position in positions:
        rest = tuple(i for i, marked in zip(position, apart_from, strict=True) if not marked)
        groups.setdefault(rest, []).append(position)
    return list(groups.values())
