"""Checks on the rows that a model is given."""

from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.base import RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from teachkit.inputs import column_for, is_pandas

MOST_SPARSE_CELLS = 100_000_000  # fitting makes a sparse table dense: this many take 800 MB


def training_rows(model: Any, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
    """Check the data for `fit`, and record its columns on the model."""
    X = dense(as_features(model, X, reset=True))
    y = column_for(X, y if _is_plain(y, axes=1) else column_or_1d(y, warn=True), "y")
    try:
        return X, y.astype(float, copy=False) if isinstance(model, RegressorMixin) else y
    except ValueError:
        raise ValueError(
            "y holds labels, not numbers. Use a classifier, such as tk.Logistic."
        ) from None


def as_features(model: Any, X: Any, reset: bool = False) -> Any:
    """X as a table of floats. It must have the model's columns or, with `reset`, sets them."""
    # scikit-learn's checks take longer than a small fit, so skip them if there is nothing to find.
    names: Any = getattr(model, "feature_names_in_", None)
    if not reset and not hasattr(model, "n_features_in_"):
        check_is_fitted(model)
    if names is None and _is_plain(X, axes=2) and X.size:
        if reset:
            model.n_features_in_ = X.shape[1]
        if X.shape[1] == model.n_features_in_:
            return X
    try:
        if not reset and is_pandas(X) and X.ndim == 2 and np.array_equal(X.columns, names):
            return X.to_numpy(float)
        options = {"accept_sparse": "csr", "dtype": np.float64, "ensure_all_finite": False}
        return validate_data(model, X, reset=reset, **options)
    except ValueError as error:
        if "could not convert string" not in str(error):
            raise
        raise ValueError(
            f"X holds text ({str(error)[:80]}). Encode labels with scikit-learn's OneHotEncoder "
            "and documents with its TfidfVectorizer, or let tk.study prepare the table."
        ) from None


def dense(X: Any) -> np.ndarray:
    """X as an ordinary array, unless it holds NaN or infinity."""
    if issparse(X):
        if X.shape[0] * X.shape[1] > MOST_SPARSE_CELLS:
            raise ValueError(
                f"X is sparse, with {X.shape[0]:,} rows and {X.shape[1]:,} columns, and this model "
                f"takes up to {MOST_SPARSE_CELLS:,} cells. Keep fewer columns, as with "
                "TfidfVectorizer(max_features=2000), or use a model from sklearn.linear_model."
            )
        X = X.toarray()
    if not np.isfinite(X).all():
        row, column = np.argwhere(~np.isfinite(X))[0]
        raise ValueError(
            f"X contains NaN or infinity, first at row {row}, column {column}. Correct infinite "
            "values; for missing ones, put scikit-learn's SimpleImputer first in the pipeline."
        )
    return X


def encode_classes(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct labels, and each row's position among them."""
    if y.dtype.kind not in "biuU":
        check_classification_targets(y)
    classes, labels = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(
            f"y holds only one class, {classes.tolist()[0]!r}, and a classifier needs two. "
            "If the other is rare, split with stratify=True."
        )
    return classes, labels


def _is_plain(values: Any, axes: int) -> bool:
    wanted = "d" if axes == 2 else "dlq?"  # floats; for y, whole numbers and booleans too
    return type(values) is np.ndarray and values.dtype.char in wanted and values.ndim == axes
