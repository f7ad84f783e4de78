"""Learning curves: error against the number of training rows."""

from copy import deepcopy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from teachkit import metrics
from teachkit.inputs import whole_number
from teachkit.notices import notify, number
from teachkit.selection.parts import Parts
from teachkit.selection.search import checked, in_parallel

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False, eq=False)
class LearningCurve:
    """The mean training and validation error at each of `sizes`.

    >>> LearningCurve(np.array([10, 100]), np.array([0.5, 0.9]), np.array([2.0, 1.1]))
    rows   training MSE   validation MSE
      10            0.5                2
     100            0.9              1.1
    """

    sizes: np.ndarray
    train: np.ndarray
    validation: np.ndarray
    metric: Any = "mse"

    def to_frame(self) -> pd.DataFrame:
        """The curve as a table, with one row for each size."""
        columns = {"rows": self.sizes, "train": self.train, "validation": self.validation}
        return pd.DataFrame(columns)

    def plot(self, ax: "Axes | None" = None, target: float | None = None) -> "Axes":
        """Draw both errors against the number of rows, with a line at `target` if it is given."""
        from teachkit import plots

        return plots.learning_curve(self, ax, target)

    def __repr__(self) -> str:
        label, width = metrics.find(self.metric).label, max(4, len(number(self.sizes[-1])))
        heads = ["rows".rjust(width), f"training {label}", f"validation {label}"]
        rows = zip(self.sizes, self.train, self.validation, strict=True)
        cells = [[number(v).rjust(len(h)) for v, h in zip(r, heads, strict=True)] for r in rows]
        return "\n".join("   ".join(line) for line in [heads, *cells])


def learning_curve(
    model: Any,
    parts: Parts,
    sizes: Any = None,
    metric: Any = None,
    seed: int = 0,
    *,
    repeats: int = 5,
    n_jobs: int | None = None,
) -> LearningCurve:
    """Fit `model` on more and more training rows. Score it on those rows, and on validation.

    `sizes` are numbers of rows: by default eight, from a twentieth of the training set to all.
    The errors are averaged over `repeats` shuffles, and every step of a pipeline is refitted
    each time. A classifier's samples hold each class in proportion. A grouped split adds rows
    group by group, and a split in time order adds ever older rows.

    >>> import teachkit as tk
    >>> parts = tk.split(*tk.datasets.sparse_linear(n=1000), seed=0)
    >>> learning_curve(tk.Ridge(), parts, sizes=[30, 600]).validation.round().tolist()
    [3.0, 1.0]
    """
    model, found = checked(model, parts, metric)
    train, validation, classifies = parts.train, parts.validation, is_classifier(model)
    n, rng = len(train), np.random.default_rng(seed)
    sizes = _as_sizes(sizes, n, least=max(2, len(pd.unique(train.y)) if classifies else 0))
    repeats = whole_number(repeats, "repeats", least=1)
    orders = [
        joining_order(parts, classifies, rng) for _ in range(1 if parts.kind == "time" else repeats)
    ]
    # All n rows make the same sample in every order, so they are fitted only once.
    samples = [o[:size] for o in orders for size in sizes if size < n or o is orders[0]]

    def fit_and_score(rows: np.ndarray) -> list[float]:
        sample = train.take(np.sort(rows))
        try:
            fitted = deepcopy(model).fit(sample.X, sample.y)
            return [found.of(fitted, part.X, part.y) for part in (sample, validation)]
        except ValueError:
            if len(rows) == n:  # too few rows is not the reason
                raise
            return [np.nan, np.nan]

    errors = np.array(list(in_parallel(fit_and_score, samples, n_jobs, "refits")))
    lengths = np.array([len(rows) for rows in samples])
    means = np.array([errors[lengths == size].mean(axis=0) for size in sizes])

    if (failed := np.isnan(means).any(axis=1)).any():
        fit_and_score(np.arange(n))  # a fault of the data, such as a NaN, is raised here
        problem = (
            f"The model cannot be fitted and scored on samples of {sizes[failed].tolist()} rows"
        )
        if failed.all():
            raise ValueError(f"{problem}. Use larger sizes.")
        notify(f"{problem}, so those sizes are left out. A rare category may be missing from them.")
    return LearningCurve(sizes[~failed], means[~failed, 0], means[~failed, 1], metrics.key(found))


def _as_sizes(sizes: Any, n: int, least: int) -> np.ndarray:
    if sizes is None:
        sizes = np.geomspace(min(n, max(n / 20, 10, 2 * least)), n, 8).round()
    given = np.unique(sizes)
    whole = given.dtype.kind in "iuf" and given.size and (given % 1 == 0).all()
    if not (whole and least <= given[0] and given[-1] <= n):
        raise ValueError(
            f"sizes must be whole numbers of rows, from {least} to the {n:,} in the training set, "
            f"not {given.tolist()}. Leave it out to have them chosen for you."
        )
    return given.astype(int)


def joining_order(parts: Parts, classifies: bool, rng: np.random.Generator) -> np.ndarray:
    """The training rows in the order in which they join the sample."""
    n, groups = len(parts.train), parts.train.groups
    order = np.arange(n)[::-1] if parts.kind == "time" else rng.permutation(n)
    if groups is not None:
        codes, names = pd.factorize(groups)
        order = order[np.argsort(rng.permutation(len(names))[codes[order]], kind="stable")]
    if not classifies:
        return order
    classes, place = pd.factorize(parts.train.y)[0], np.arange(n) / n
    for label in range(classes.max() + 1):
        members = np.flatnonzero(classes[order] == label)
        if groups is None and parts.kind != "time":  # spread the class evenly along the line
            place[members] = (np.arange(len(members)) + 0.5) / len(members)
        place[members[0]] = -1  # so that even the smallest sample has every class
    return order[np.argsort(place, kind="stable")]
