"""Running an exercise's checks against an answer, to give points and a message."""

import html
import re
import traceback
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np

from teachkit.exercises.catalog import CheckPart, Exercise
from teachkit.exercises.details import CheckDetails
from teachkit.exercises.feedback import Credit, Mistake, WrongShape
from teachkit.exercises.replies import Blank, Failure, ForbiddenCall, Reply, Value

type Invoker = Callable[[Sequence[object] | None], Reply]  # `invoke_answer`, bound to an answer


class CheckStatus(StrEnum):
    CORRECT = "correct"
    RECEIVED = "received"  # well-formed, and scored at grading
    PARTLY_CORRECT = "partly correct"
    INCORRECT = "not yet"
    NOT_ATTEMPTED = "not attempted"
    FAULTY_CHECK = "faulty check"  # the check raised, so the answer has no score

    @property
    def is_pass(self) -> bool:
        return self in (CheckStatus.CORRECT, CheckStatus.RECEIVED)


STATUS_SYMBOLS = {
    CheckStatus.CORRECT: "✓",
    CheckStatus.RECEIVED: "✓",
    CheckStatus.PARTLY_CORRECT: "◐",
    CheckStatus.INCORRECT: "✗",
    CheckStatus.NOT_ATTEMPTED: "○",
    CheckStatus.FAULTY_CHECK: "!",
}


def render_html(text: str) -> str:
    """Escape `text` for HTML, and set what is between backticks as code.

    >>> render_html("Use `a < b`.")
    'Use <code>a &lt; b</code>.'
    """
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", html.escape(text)).replace("\n", "<br>")


def format_title(exercise_name: str, hidden: bool) -> str:
    return f"{exercise_name}, hidden checks" if hidden else exercise_name


@dataclass(frozen=True, repr=False)
class Result:
    """The outcome of an exercise's public checks, or of its hidden ones.

    `ok` is true if the answer passed them all.
    """

    exercise: Exercise
    status: CheckStatus
    message: str = ""
    points: int = 0
    hidden: bool = False
    details: CheckDetails | None = None
    error_type: str = ""  # the exception class that the answer, or a faulty check, raised

    @property
    def ok(self) -> bool:
        return self.status.is_pass

    @property
    def max_points(self) -> int:
        return sum(part.points for part in self.exercise.get_parts(self.hidden))

    def __repr__(self) -> str:
        title = format_title(self.exercise.name, self.hidden)
        heading = f"{STATUS_SYMBOLS[self.status]} {title}: {self.status}"
        if self.max_points:
            heading += f" ({self.points}/{self.max_points})"
        if not self.hidden and (deferred := self.exercise.points - self.max_points):
            amount = f"{deferred} more" if self.max_points else deferred
            heading += f", with {amount} to be earned at grading"
        return f"{heading}\n{self.message}".strip()

    def _repr_html_(self) -> str | None:
        return render_html(repr(self)) if "`" in self.message else None


class _PartOutcome(NamedTuple):
    passed: bool
    credit: Credit
    error_type: str = ""


class _BlankAnswerError(Exception):
    """The answer is still a stub."""


class _AnswerFailedError(Mistake):
    """The answer raised an exception of class `error_type`, or gave no value."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.error_type = failure.error_type


def evaluate_answer(exercise: Exercise, invoke: Invoker, seed: int, hidden: bool = False) -> Result:
    """Run the public checks of `exercise`, or the hidden ones, on inputs drawn from `seed`.

    Only a `Mistake` counts against the answer. Any other exception is a fault of the check.
    """
    entropy = [seed, zlib.crc32(exercise.name.encode())]
    rng = np.random.default_rng([*entropy, 1] if hidden else entropy)
    parts = exercise.get_parts(hidden)
    try:
        if not parts and isinstance(invoke(None), Blank):
            raise _BlankAnswerError
        with np.errstate(all="ignore"):
            outcomes = [_run_part(part, exercise, invoke, rng) for part in parts]
    except _BlankAnswerError:
        return Result(exercise, CheckStatus.NOT_ATTEMPTED, hidden=hidden)
    except Exception as error:
        message, error_type = _describe_fault(error), type(error).__name__
        return Result(exercise, CheckStatus.FAULTY_CHECK, message, 0, hidden, None, error_type)
    credits = [outcome.credit for outcome in outcomes]
    points = sum(credit.points for credit in credits)
    if all(outcome.passed for outcome in outcomes):
        status = CheckStatus.CORRECT if points else CheckStatus.RECEIVED
    else:
        status = CheckStatus.PARTLY_CORRECT if points else CheckStatus.INCORRECT
    messages = dict.fromkeys(credit.message.strip() for credit in credits if credit.message)
    details = next((credit.details for credit in credits if credit.details), None)
    error_types = [outcome.error_type for outcome in outcomes if outcome.error_type]
    # A NameError in any part matters most: the grader retries it at the end of the notebook.
    error_type = max(error_types, key=NameError.__name__.__eq__, default="")
    return Result(exercise, status, "\n".join(messages), points, hidden, details, error_type)


def _run_part(
    part: CheckPart, exercise: Exercise, invoke: Invoker, rng: np.random.Generator
) -> _PartOutcome:
    def call_answer(*arguments: object) -> object:
        return _unwrap_reply(invoke(arguments))

    try:
        credit = part.check(call_answer if exercise.is_code else _unwrap_reply(invoke(None)), rng)
    except WrongShape as mistake:
        return _PartOutcome(False, Credit(0, mistake.redacted if part.hidden else str(mistake)))
    except _AnswerFailedError as mistake:
        return _PartOutcome(False, Credit(0, str(mistake)), mistake.error_type)
    except Mistake as mistake:
        return _PartOutcome(False, Credit(0, str(mistake)))
    except MemoryError:  # raised by an answer that runs in this process
        return _PartOutcome(False, Credit(0, "Your code ran out of memory."))
    if not isinstance(credit, Credit):
        credit = Credit(part.points, "")
    return _PartOutcome(credit.points == part.points, credit)


def _describe_fault(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    check_frame = next((frame for frame in frames if frame.filename != __file__), frames[0])
    in_check_file = [frame for frame in frames if frame.filename == check_frame.filename]
    last = ([frame for frame in frames if frame.filename.startswith("cell ")] or in_check_file)[-1]
    location = f"{Path(last.filename).name}, line {last.lineno}"
    return f"The check itself failed, at {location}: {type(error).__name__}: {error}"[:400]


def _unwrap_reply(reply: Reply) -> object:
    match reply:
        case Value(value):
            return value
        case ForbiddenCall(name):
            raise Mistake(
                f"Your code calls `{name}`, which does the task for you. The point here is to "
                "write it yourself, so the library's version earns nothing."
            )
        case Failure():
            raise _AnswerFailedError(reply)
    raise _BlankAnswerError
