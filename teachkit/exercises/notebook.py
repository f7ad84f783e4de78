"""The functions that an exercise notebook calls: `check`, `hint`, `sample` and `tally`."""

import builtins
import copy
import itertools
import os
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from teachkit.exercises.assignment import session_assignments
from teachkit.exercises.catalog import Exercise
from teachkit.exercises.challenge.rows import normalize_id
from teachkit.exercises.challenge.scoring import BLANK_ID_MESSAGE
from teachkit.exercises.evaluator import CheckStatus, Result, evaluate_answer, render_html
from teachkit.exercises.invocation import invoke_answer
from teachkit.exercises.loader import PUBLIC_CHECKS_FILE, load_assignment
from teachkit.exercises.registry import ExerciseRegistry, parse_set_name
from teachkit.exercises.replies import Reply
from teachkit.notices import notify

if TYPE_CHECKING:
    import pandas as pd

# The state of this kernel's session.
_latest_results: dict[str, Result] = {}
_hint_counts: Counter[str] = Counter()
_seeds = itertools.count()


def check(name: str, answer: object, seed: int | None = None) -> Result:
    """Check `answer` to the exercise `name`, on new inputs each time unless `seed` is given.

    >>> check("00-average", lambda values: sum(values) / len(values))
    ✓ 00-average: correct (1/1)
    """
    exercise, under_nbgrader = _get_exercise(name), "NBGRADER_EXECUTION" in os.environ
    if under_nbgrader and hasattr(sys.stderr, "pub_thread"):  # it is the kernel's stream
        # nbgrader gives no points for a cell with any stderr output, even a progress bar.
        vars(sys.stderr)["name"] = "stdout"

    def invoke(arguments: Sequence[object] | None) -> Reply:
        return invoke_answer(answer, copy.deepcopy(arguments), exercise.forbid)

    seed = next(_seeds) if seed is None else seed
    result = _latest_results[name] = evaluate_answer(exercise, invoke, seed)
    if exercise.get_parts(hidden=True):  # only the instructor's own notebook has any
        print(evaluate_answer(exercise, invoke, seed, hidden=True))
    if under_nbgrader and not result.ok:  # nbgrader counts only exceptions
        raise AssertionError(repr(result))
    return result


def sample(name: str, student_id: str) -> "tuple[pd.DataFrame, pd.Series]":
    """Return your rows for the challenge `name`, as X and y. They depend on `student_id` alone.

    >>> X, y = sample("c1-diabetes", "ada")
    >>> X.shape, y.name
    ((100, 65), 'progression')
    """
    challenge = _get_exercise(name).challenge
    if challenge is None:
        raise ValueError(f"{name} is not a challenge, so it has no rows.")
    if not normalize_id(student_id):
        notify(BLANK_ID_MESSAGE)
    return challenge.draw_sample(student_id)


def hint(name: str) -> None:
    """Show one more hint for the exercise `name` than the last call did.

    >>> hint("00-average")
    Hint 1 of 2: ...
    """
    lines = format_hints(_get_exercise(name))
    _hint_counts[name] += 1
    getattr(builtins, "display", print)(_RichText("\n".join(lines[: _hint_counts[name]])))


def format_hints(exercise: Exercise) -> list[str]:
    hints = exercise.hints
    lines = [f"Hint {i} of {len(hints)}: {text}" for i, text in enumerate(hints, start=1)]
    return lines or ["This exercise has no hints."]


class _RichText(str):
    """Text that a notebook displays with `render_html`."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return render_html(self)


def tally(number: str | int) -> None:
    """Show the score so far in a set of exercises, from the latest run of each check.

    >>> tally("04")
    ○ 04-...
    """
    set_name = str(number).zfill(2)
    exercises = _load_registry(set_name).get_set(set_name).exercises
    results = [
        _latest_results.get(exercise.name, Result(exercise, CheckStatus.NOT_ATTEMPTED))
        for exercise in exercises
    ]
    for result in results:
        print(repr(result).splitlines()[0])
    max_points = sum(result.max_points for result in results)
    print(f"Score so far: {sum(result.points for result in results)} of {max_points}")
    if deferred := sum(exercise.points for exercise in exercises) - max_points:
        print(f"Hidden checks and written answers are worth {deferred} more.")


def get_session_registry() -> ExerciseRegistry:
    """Return the bundled sets, and the assignments that this kernel has declared or loaded."""
    return ExerciseRegistry(each.to_exercise_set() for each in session_assignments.values())


def _load_registry(set_name: str) -> ExerciseRegistry:
    """Return the session's registry, after loading `set_name` from the working directory."""
    if set_name[0].isalpha() and set_name not in get_session_registry().list_set_names():
        if not Path(file_name := PUBLIC_CHECKS_FILE.format(set_name)).is_file():
            raise ValueError(
                f"There is no exercise set {set_name!r}. For an assignment, {file_name} must be "
                f"in {Path.cwd()}, with its other files."
            )
        session_assignments[set_name] = load_assignment(Path(), set_name)
    return get_session_registry()


def _get_exercise(name: str) -> Exercise:
    return _load_registry(parse_set_name(name)).get_exercise(name)
