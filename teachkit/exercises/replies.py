"""The outcomes of invoking an answer. They hold only JSON data, so reading one runs no code."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Value:
    """The answer's value, or the return value of its function."""

    value: object


@dataclass(frozen=True)
class Blank:
    """The answer is still the stub that was handed out."""


@dataclass(frozen=True)
class ForbiddenCall:
    """The answer called `name`, which is in the exercise's `forbid`."""

    name: str


@dataclass(frozen=True)
class Failure:
    """The answer gave no value. `error_type` names the exception class, if it raised one."""

    message: str
    error_type: str = ""


type Reply = Value | Blank | ForbiddenCall | Failure
