"""A learner's answer to a challenge."""

from collections.abc import Callable
from typing import NamedTuple


class Entry(NamedTuple):
    """An answer to a challenge: a student id, a procedure, and the error claimed for it.

    `fit_predict(X, y, X_new)` learns from X and y, and returns a prediction for each new row.

    >>> Entry("ada", lambda X, y, X_new: [y.mean()] * len(X_new), claim=77).claim
    77
    """

    student_id: str
    fit_predict: Callable[..., object]
    claim: float | None
