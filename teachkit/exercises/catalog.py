"""The records that define an exercise and a set, and the `exercise` decorator."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

# The first argument is the learner's value, or a proxy for their function.
Check = Callable[[Any, np.random.Generator], object]


class CheckPart(NamedTuple):
    """A check and its share of the points. The check raises `Mistake` for a wrong answer."""

    points: int
    check: Check
    hidden: bool = False


class SampleSource(Protocol):
    """The part of a challenge that provides each student's rows."""

    def draw_sample(self, student_id: str) -> "tuple[pd.DataFrame, pd.Series]": ...


@dataclass(frozen=True)
class Exercise:
    """One exercise. A student's copy of an assignment lacks the hidden parts."""

    name: str  # the set's name and a suffix, such as "04-ridge"
    variable: str  # the notebook variable that holds the answer
    points: int
    hints: Sequence[str]
    parts: Sequence[CheckPart]
    is_code: bool = True
    forbid: Sequence[str] = ()
    is_written: bool = False  # scored manually
    challenge: SampleSource | None = None

    def get_parts(self, hidden: bool) -> list[CheckPart]:
        return [part for part in self.parts if part.hidden == hidden]


@dataclass(frozen=True)
class ExerciseSet:
    """The exercises of one notebook: a bundled set such as "04", or an assignment."""

    name: str
    exercises: tuple[Exercise, ...]
    source_paths: tuple[Path, ...] = ()  # the files that determine its checks
    data_paths: Mapping[str, Path] = field(default_factory=dict)  # copied beside a submission
    notebook_name: str = ""  # the file name of an assignment's notebook


def exercise(
    name: str,
    variable: str,
    points: int,
    hints: Sequence[str],
    *,
    is_code: bool = True,
    forbid: Sequence[str] = (),
) -> Callable[[Check], Exercise]:
    """Return a decorator that turns `check(answer, rng)` into an exercise.

    For a code exercise, `answer` calls the learner's function, possibly in another process: pass
    it plain data, and expect numbers, text and lists back (arrays and tuples become lists).
    With `is_code=False`, `answer` is the learner's value. Draw every input from `rng`.
    `forbid` names library modules, classes or functions that would do the task for the learner.
    """
    return lambda check: Exercise(
        name, variable, points, hints, [CheckPart(points, check)], is_code, forbid
    )
