"""Helpers for writing checks. Each raises a `Mistake` with a message for the learner."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from teachkit.exercises.details import CheckDetails


class Mistake(Exception):
    """The answer is wrong. The message is shown to the learner."""


class WrongShape(Mistake):
    """A result has the wrong shape. `redacted` omits it, as it could encode a hidden input."""

    def __init__(self, what: str, found: tuple[int, ...], expected: str) -> None:
        super().__init__(f"{what} has shape {found}, but should be {expected}.")
        self.redacted = f"{what} should be {expected}."


class Credit(NamedTuple):
    """A check's optional return value, for partial points or a message with a correct answer."""

    points: int
    message: str
    details: CheckDetails | None = None


def require(condition: object, message: str) -> None:
    """Raise a `Mistake` with `message` unless `condition` is true."""
    if not condition:
        raise Mistake(message)


def unpack(result: Any, *names: str) -> list[Any]:
    """Return the items of a tuple `result`, which must have one for each of `names`."""
    has_length = isinstance(result, list) and len(result) == len(names)
    require(has_length, f"Return {len(names)} things, in this order: {', '.join(names)}.")
    return result


def numbers(
    result: object, shape: tuple[int, ...] | None = None, what: str = "The result"
) -> np.ndarray:
    """Return `result` as an array of floats with `shape`. Axes of length 1 are ignored."""
    require(result is not None, f"{what} is None. Is a `return` missing?")
    try:
        array = np.array(result, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise Mistake(f"{what} should be made of numbers.") from None
    if shape is None:
        return array
    if array.squeeze().shape != tuple(length for length in shape if length != 1):
        expected = f"an array of shape {shape}" if shape else "one number"
        raise WrongShape(what, array.shape, expected)
    return array.reshape(shape)


def close(result: ArrayLike, expected: ArrayLike, tolerance: float = 1e-6) -> bool:
    """Return whether the arrays agree within `tolerance` times the largest `expected` value."""
    result, expected = np.squeeze(result), np.squeeze(expected)
    margin = tolerance * np.abs(expected[np.isfinite(expected)]).max(initial=0) + 1e-12
    return result.shape == expected.shape and np.allclose(result, expected, rtol=0, atol=margin)


def compare(
    result: object,
    right: ArrayLike,
    mistakes: Mapping[str, ArrayLike],
    otherwise: str,
    what: str = "The result",
    tolerance: float = 1e-6,
) -> None:
    """Require `result` to equal `right`. `mistakes` maps a message to a known wrong result."""
    found = numbers(result, what=what)
    if close(found, right, tolerance):
        return
    for message, wrong in mistakes.items():
        require(not close(found, wrong, tolerance), message)
    numbers(result, np.shape(right), what)
    require(np.isfinite(found).all(), f"{what} holds NaN or infinity.")
    raise Mistake(otherwise)


def pick(answer: object, right: str, mistakes: dict[str, str]) -> None:
    """Require the word `right`, in any letter case. `mistakes` maps other words to messages."""
    word = " ".join(str(answer).casefold().split())
    if word != right.casefold():
        options = ", ".join(f'"{option}"' for option in sorted([right, *mistakes]))
        reasons = {option.casefold(): reason for option, reason in mistakes.items()}
        raise Mistake(reasons.get(word, f"Answer with one of {options}."))
