"""`Assignment`, with which the cells of an instructor's notebook declare a set of exercises."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from teachkit.exercises.catalog import Check, CheckPart, Exercise, ExerciseSet
from teachkit.exercises.challenge.rows import TableSpec, read_and_split_table
from teachkit.exercises.challenge.scoring import Baseline, Challenge, Procedure
from teachkit.exercises.details import WrittenText
from teachkit.exercises.feedback import Credit, Mistake, require
from teachkit.exercises.registry import ExerciseRegistry

MAX_TEXT_LENGTH = 20_000  # characters, which fit in one cell of a spreadsheet

# The assignments that a notebook's own cells have declared. Only its `tk.check` reads them.
session_assignments: dict[str, "Assignment"] = {}
_collector: ContextVar[dict[str, "Assignment"]] = ContextVar("collector")


@contextmanager
def collect_assignments() -> Iterator[dict[str, "Assignment"]]:
    """Collect the assignments declared in the block, by name, apart from the session's."""
    collected: dict[str, Assignment] = {}
    token = _collector.set(collected)
    try:
        yield collected
    finally:
        _collector.reset(token)


class Assignment:
    """Declares homework. `data` names the files beside the notebook that students get.

    The exercise "mae" of the assignment "hw4" is checked as "hw4-mae".

    >>> hw = Assignment("demo")
    >>> hw.exercise("double", "double", points=1)
    >>> @hw.public("double", points=1)
    ... def example(answer, rng):
    ...     require(answer(2) == 4, "Twice 2 is 4.")
    >>> import teachkit as tk
    >>> tk.check("demo-double", lambda x: 2 * x)
    ✓ demo-double: correct (1/1)
    """

    def __init__(self, name: str, data: Sequence[str] = ()) -> None:
        if not re.fullmatch(r"(?!c\d$)[a-z][a-z0-9_]{1,30}", str(name)):
            raise ValueError(
                f'Name the assignment in small letters and digits, such as "hw4", not {name!r}. '
                "Numbers, and c1 to c9, are the course's own sets."
            )
        self.name, self.data = name, [data] if isinstance(data, str) else list(data)
        self.directory = Path.cwd()
        self.exercises: dict[str, Exercise] = {}
        self.reused_names: dict[str, str] = {}  # the bundled name of each reused exercise
        self.challenges: dict[str, Challenge] = {}
        self.table_specs: dict[str, TableSpec] = {}
        _collector.get(session_assignments)[name] = self

    def to_exercise_set(self) -> ExerciseSet:
        paths = {str(name): self.directory / name for name in self.data}
        data_paths = {name: path for name, path in paths.items() if path.is_file()}
        return ExerciseSet(self.name, tuple(self.exercises.values()), data_paths=data_paths)

    def has_own_checks(self, exercise: Exercise) -> bool:
        """Return whether `exercise` gets its checks from `public` and `hidden`."""
        return not (exercise.challenge or exercise.is_written or exercise.name in self.reused_names)

    def exercise(
        self,
        name: str,
        variable: str,
        points: int,
        hints: Sequence[str] = (),
        *,
        is_code: bool = True,
        forbid: Sequence[str] = (),
    ) -> None:
        """Declare an exercise, whose `points` are divided among its public and hidden checks."""
        name = self._qualify_name(name)
        self._add_exercise(Exercise(name, variable, points, hints, [], is_code, forbid))

    def public(self, name: str, points: int) -> Callable[[Check], Check]:
        """Add `check(answer, rng)` to the exercise `name`. Students run it, and can read it."""
        return lambda check: self._add_part(name, CheckPart(_validate_points(points), check))

    def hidden(self, name: str, points: int) -> Callable[[Check], Check]:
        """Add a check that only the grader has to the exercise `name`."""
        return lambda check: self._add_part(name, CheckPart(_validate_points(points), check, True))

    def reuse(self, name: str) -> None:
        """Include the bundled exercise `name`: "04-ridge" becomes "hw4-ridge"."""
        bundled = ExerciseRegistry().get_exercise(name)
        if bundled.challenge:
            raise ValueError(f"{name}'s rows are public. Declare a challenge of your own.")
        new_name = self._qualify_name(name.partition("-")[2])
        self._add_exercise(replace(bundled, name=new_name))
        self.reused_names[new_name] = name

    def written(self, name: str, variable: str, points: int) -> None:
        """Declare a question whose answer is text, to be scored manually."""
        name, parts = self._qualify_name(name), [CheckPart(0, _accept_text)]
        self._add_exercise(Exercise(name, variable, points, [], parts, False, is_written=True))

    def challenge(
        self,
        name: str,
        variable: str,
        table: str,
        target: str,
        *,
        metric: str,
        rows: int,
        hidden_rows: int,
        constant_points: int = 1,
        claim_points: int = 2,
        hints: Sequence[str] = (),
        **read_options: Any,
    ) -> None:
        """Declare a challenge on `rows` rows of `table`. `read_options` go to `read_table`."""
        name = self._qualify_name(name)
        spec = TableSpec(self.directory / table, target, metric, rows, hidden_rows, read_options)
        points = _validate_points(constant_points), _validate_points(claim_points)
        challenge = Challenge(partial(read_and_split_table, spec), target, metric, rows, *points)
        self.table_specs[name], self.challenges[name] = spec, challenge
        self._add_exercise(challenge.build_exercise(name, variable, hints))

    def baseline(self, name: str, points: int) -> Callable[[Procedure], Procedure]:
        """Add `fit_predict(X, y, X_new)` to a challenge, with the `points` for beating it."""

        def add_baseline(procedure: Procedure) -> Procedure:
            old = self._get_exercise(name)
            if old.challenge is None:
                raise ValueError(f"{old.name} is not a challenge, so it takes no baseline.")
            challenge, label = self.challenges[old.name], procedure.__name__.replace("_", " ")
            challenge.baselines[label] = Baseline(procedure, _validate_points(points))
            self._add_exercise(challenge.build_exercise(old.name, old.variable, old.hints))
            return procedure

        return add_baseline

    def _qualify_name(self, name: str) -> str:
        if not re.fullmatch(r"[a-z][a-z0-9_-]*", str(name)):
            raise ValueError(f'Name the exercise in small letters, such as "mae", not {name!r}.')
        return f"{self.name}-{name.removeprefix(f'{self.name}-')}"

    def _get_exercise(self, name: str) -> Exercise:
        return ExerciseRegistry([self.to_exercise_set()]).get_exercise(self._qualify_name(name))

    def _add_exercise(self, exercise: Exercise) -> None:
        _validate_points(exercise.points)
        if isinstance(exercise.hints, str) or isinstance(exercise.forbid, str):
            raise ValueError("`hints` and `forbid` are lists: put the text in [ ].")
        self.exercises[exercise.name] = exercise

    def _add_part(self, name: str, part: CheckPart) -> Check:
        old = self._get_exercise(name)
        if not self.has_own_checks(old):
            raise ValueError(f"{old.name} has its checks already.")
        # A cell that is run again replaces its check.
        others = [each for each in old.parts if each.check.__name__ != part.check.__name__]
        self._add_exercise(replace(old, parts=[*others, part]))
        return part.check


def _validate_points(points: int) -> int:
    if not isinstance(points, int) or points < 0:
        raise ValueError(f"Points are whole numbers from 0 up, not {points!r}.")
    return points


def _accept_text(answer: object, rng: np.random.Generator) -> Credit:
    if not isinstance(answer, str):
        raise Mistake('Write your answer as text, between r""" and """.')
    message = f"Keep your answer under {MAX_TEXT_LENGTH:,} characters."
    require(len(answer) <= MAX_TEXT_LENGTH, message)
    return Credit(0, "", WrittenText(answer.strip()))
