"""From numbers, labels, dates and gaps to the plain numbers that a model needs."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, compress
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

from teachkit.notices import progress
from teachkit.tables.kinds import as_floats, as_text, has_far_outliers, kind_of, missing_codes

Feature = tuple[str, str, np.ndarray, bool]  # source, name, values, and whether it is a mere flag
CATEGORIES = 30
WEEKDAYS = ["Thursday", "Friday", "Saturday", "Sunday", "Monday", "Tuesday", "Wednesday"]  # of 1970


class Numbers(NamedTuple):
    """What the training rows showed of a column of numbers, or of dates counted in days."""

    codes: list[float]  # values that stand for a gap
    median: float
    limits: tuple[float, float]  # how far the model may extrapolate
    span: float  # twice the width of the middle half, which a few stragglers cannot stretch
    ranked: np.ndarray | None  # the sorted values, if ranks replace them


class Preprocessor(TransformerMixin, BaseEstimator):
    """Turn a DataFrame into standardized numbers, learning only from the rows given to `fit`.

    - A missing or infinite number becomes the median, and a new column flags it.
    - With `ranks=True`, a column with far outliers becomes its rank among the training rows.
    - A text column becomes up to `categories` columns of 0 and 1. Rare labels share the last.
    - A date becomes a trend and, where most rows span them, a season, a weekday and an hour.
    - A trend, and a number with no clear link to y, are held near their training range. If
      the latest rows of one lie far out, and it has no clear link to y, it becomes its rank.
    - A nearly empty or nearly constant number with no clear link to y is held at its median.
    - With `degree=2`, the squares and products of the number columns are added.

    >>> rows = pd.DataFrame({"size": [1, np.nan, 3, 2], "city": ["Ulm", "Ulm", "Bonn", "Bonn"]})
    >>> Preprocessor().fit(rows).get_feature_names_out().tolist()
    ['size', 'size is missing', 'city = Ulm', 'city = Bonn']
    """

    def __init__(
        self,
        leave_out: Sequence[str] = (),
        ranks: bool = False,
        categories: int = CATEGORIES,
        degree: int = 1,
    ) -> None:
        self.leave_out, self.ranks = leave_out, ranks
        self.categories, self.degree = categories, degree

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        """Learn the medians, ranks, labels and scales of these rows."""
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: pd.DataFrame, y: Any = None) -> np.ndarray:
        """Learn from these rows, and transform them."""
        y = pd.Series(np.zeros(len(X)) if y is None else np.asarray(y))
        y = y.to_numpy(float) if kind_of(y) == "number" else pd.factorize(y)[0]
        self.kinds_ = {name: kind_of(X[name]) for name in X if name not in self.leave_out}
        self.learned_ = {name: self._learn(X[name], y) for name in progress(self.kinds_, "columns")}
        sources, names, features, is_flag = zip(*self._features(X), strict=True)
        # A flag on a handful of rows fits their noise, and later rows may well all have it.
        few, pairs = _handful(X), zip(features, is_flag, strict=True)
        self.used_ = [not flag or few <= values.sum() <= len(X) - few for values, flag in pairs]
        self.used_[0] |= not any(self.used_)
        self.names_, self.sources_ = ([*compress(each, self.used_)] for each in (names, sources))
        self.scaler_ = StandardScaler(copy=False).set_output(transform="default")
        return self.scaler_.fit_transform(np.array([*compress(features, self.used_)], float).T)

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        """Transform any rows that have the columns in use."""
        check_is_fitted(self)
        if not isinstance(X, pd.DataFrame):
            raise TypeError(f"X must be a DataFrame with named columns, not {type(X).__name__}.")
        if absent := [name for name in self.kinds_ if name not in X]:
            raise ValueError(f"X lacks the columns {absent}, which the model was fitted on.")
        features = [feature for _, _, feature, _ in compress(self._features(X), self.used_)]
        return self.scaler_.transform(np.array(features, float).T)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """A name for each column of the result. `sources_` has the columns that they come from."""
        check_is_fitted(self)
        return np.array(self.names_, dtype=object)

    def _learn(self, column: pd.Series, y: np.ndarray) -> Any:
        if kind_of(column) == "text":  # the common labels, with room for "other"
            counts = as_text(column).value_counts(sort=False)
            counts = counts.sort_values(ascending=False, kind="stable")
            common = counts > max(1, len(column) / 5000)
            return counts.index[common][: self.categories - (len(counts) > self.categories)]
        x, is_date = as_floats(column).to_numpy(), kind_of(column) == "date"
        codes = [] if is_date else missing_codes(x)
        if not (known := ~np.isnan(x) & ~np.isin(x, codes)).any():
            return Numbers(codes, 0, (0, 0), 0, None)
        x, y = x[known], y[known]
        least, low, median, high, most = np.percentile(x, [0, 10, 50, 90, 100])
        rest = np.delete([x, y], np.argmax(abs(x - median)), axis=1)  # one far row is no link
        r = np.corrcoef(rest)[0, 1] if len(x) >= 10 and np.ptp(rest, axis=1).all() else 0
        linked = r**2 * (len(x) - 2) > 16 * (1 - r**2)  # a t statistic above 4
        scarce = len(x) < min(20, len(column) / 10) or (x != median).sum() < _handful(column)
        if scarce and not linked:  # a slope would only fit the noise of those few rows
            return Numbers(codes, median, (median, median), 0, None)
        if is_date:
            reach = (0.75 if linked else 0.4) * (high - low)
            limits = low - reach, high + reach
        else:
            reach = np.inf if linked else (high - low) / 2
            limits = least - reach, most + reach
        # If the latest rows lie far out, so will all later ones, and magnify a chance coefficient.
        span = 2 * np.ptp(np.percentile(x, [25, 75]))
        runs_away = abs(np.median(x[-max(5, len(x) // 10) :]) - median) > span
        ranks = (runs_away and not linked) or (self.ranks and not is_date and has_far_outliers(x))
        return Numbers(codes, median, limits, span, np.sort(x) if ranks else None)

    def _features(self, X: pd.DataFrame) -> Iterator[Feature]:
        centered = {}
        for name, learned in self.learned_.items():
            if (kind := self.kinds_[name]) == "text":
                codes = learned.get_indexer(as_text(X[name]))
                for i, label in enumerate(learned):
                    yield name, f"{name} = {label or 'missing'}", codes == i, False
                yield name, f"{name} is rare", codes < 0, True
                continue
            try:
                x = as_floats(X[name]).to_numpy()
            except ValueError:
                raise ValueError(
                    f"{name!r} holds text, and the model was fitted on {kind}s. "
                    "tk.read_table(X) converts it."
                ) from None
            gaps = np.isnan(x) | np.isin(x, learned.codes)
            x = np.where(gaps, learned.median, x)
            ranked = learned.ranked is not None
            value = learned.ranked.searchsorted(x, "right") if ranked else x.clip(*learned.limits)
            yield name, f"{'rank of ' * ranked}{name}", value, False
            yield name, f"{name} is missing", gaps, True
            if kind == "date":
                yield from _cycles(name, x, learned.span)
            elif self.degree == 2:
                centered[name] = value - (0 if ranked else learned.median)
        for a, b in combinations_with_replacement(centered, 2):
            yield a, f"{a} × {b}", centered[a] * centered[b], False


def _handful(rows: Any) -> int:
    """How many of these rows it takes to earn a coefficient."""
    return min(5, 1 + len(rows) // 20)


def _cycles(name: str, days: np.ndarray, span: float) -> Iterator[Feature]:
    """The cycles that fit into `span` days. A wave makes December meet January."""
    for cycle, period in {"season": 365.25, "hour": 1}.items():
        for wave in (np.sin, np.cos) if span >= 0.9 * period else ():
            turn = 2 * np.pi * (days % period) / period
            yield name, f"{name}: {cycle} ({wave.__name__})", wave(turn).round(9), False
    for i, weekday in enumerate(WEEKDAYS if span >= 13 else ()):
        yield name, f"{name}: {weekday}", np.floor(days) % 7 == i, True
