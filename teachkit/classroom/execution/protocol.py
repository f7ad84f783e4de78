"""The messages between the grader and a worker. Each event gets exactly one command in reply.

Commands are pickled. Events come from a student's process, so they are lines of validated JSON.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from teachkit.exercises.replies import Blank, Failure, ForbiddenCall, Reply, Value


@dataclass(frozen=True)
class Idle:
    """The last command is complete. The fields name exercises."""

    answered: Sequence[str]  # whose variable holds an answer
    unchecked: Sequence[str]  # whose answer has changed since its last check


@dataclass(frozen=True)
class StatementReached:
    """The worker asks whether to execute a statement. The command is a `Proceed`."""

    source: str
    is_essential: bool  # a definition or a check


@dataclass(frozen=True)
class StatementFailed:
    source: str
    message: str
    error_type: str


@dataclass(frozen=True)
class CheckCalled:
    """The notebook called `tk.check`. Any number of `InvokeAnswer` precede the `Return`."""

    exercise_name: str
    answer_source: str


@dataclass(frozen=True)
class TallyCalled:
    set_name: str


@dataclass(frozen=True)
class SampleCalled:
    exercise_name: str
    student_id: str


type Event = (
    Idle | StatementReached | StatementFailed | CheckCalled | TallyCalled | SampleCalled | Reply
)


@dataclass(frozen=True)
class Initialize:
    variables: Mapping[str, str]  # the name of each exercise's answer
    files: Mapping[str, bytes]  # to write into the working directory


@dataclass(frozen=True)
class RunCell:
    source: str


@dataclass(frozen=True)
class RunCheck:
    """Call `tk.check` with the exercise's latest answer."""

    exercise_name: str


@dataclass(frozen=True)
class InvokeAnswer:
    """Invoke the answer that is being checked. The next event is a `Reply`."""

    arguments: Sequence[object] | None
    forbid: Sequence[str]


@dataclass(frozen=True)
class Proceed:
    is_allowed: bool = True


@dataclass(frozen=True)
class Return:
    """The return value of `tk.check` or `tk.sample`."""

    value: object


@dataclass(frozen=True)
class Raise:
    """Make `tk.check` or `tk.sample` raise a ValueError."""

    message: str


type Command = Initialize | RunCell | RunCheck | InvokeAnswer | Proceed | Return | Raise


def encode_event(event: Event) -> bytes:
    return json.dumps([type(event).__name__, *vars(event).values()]).encode() + b"\n"


def decode_event(line: bytes) -> Event:
    """Parse the output of `encode_event`. Anything else raises ValueError."""
    match json.loads(line):
        case [Idle.__name__, list(answered), list(unchecked)]:
            return Idle([*map(str, answered)], [*map(str, unchecked)])
        case [StatementReached.__name__, str(source), bool(is_essential)]:
            return StatementReached(source, is_essential)
        case [StatementFailed.__name__, str(source), str(message), str(error_type)]:
            return StatementFailed(source, message, error_type)
        case [CheckCalled.__name__, str(exercise_name), str(answer_source)]:
            return CheckCalled(exercise_name, answer_source)
        case [TallyCalled.__name__, str(set_name)]:
            return TallyCalled(set_name)
        case [SampleCalled.__name__, str(exercise_name), str(student_id)]:
            return SampleCalled(exercise_name, student_id)
        case [Value.__name__, value]:
            return Value(value)
        case [Blank.__name__]:
            return Blank()
        case [ForbiddenCall.__name__, str(name)]:
            return ForbiddenCall(name)
        case [Failure.__name__, str(message), str(error_type)]:
            return Failure(message, error_type)
    raise ValueError(f"invalid event {line[:80]!r}")
