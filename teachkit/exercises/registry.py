"""Lookup of exercises and sets by name."""

import importlib
import pkgutil
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from teachkit.exercises import sets
from teachkit.exercises.catalog import Exercise, ExerciseSet
from teachkit.notices import one_of

TRIAL_SET = "00"  # on the start page, and never submitted


class ExerciseRegistry:
    """The bundled sets, and the given `assignments`. A bundled set is imported on first use."""

    def __init__(self, assignments: Iterable[ExerciseSet] = ()) -> None:
        self.assignments = {assignment.name: assignment for assignment in assignments}

    def list_set_names(self) -> list[str]:
        """Return lesson numbers such as "04", challenges such as "c1", and the assignments."""
        return [*sorted(_find_bundled_modules()), *self.assignments]

    def list_graded_set_names(self) -> list[str]:
        return [name for name in self.list_set_names() if name != TRIAL_SET]

    def list_exercises(self) -> list[Exercise]:
        return [each for name in self.list_set_names() for each in self.get_set(name).exercises]

    def get_set(self, name: str) -> ExerciseSet:
        if one_of(name, self.list_set_names(), "exercise set") in self.assignments:
            return self.assignments[name]
        module = importlib.import_module(f"{sets.__name__}.{_find_bundled_modules()[name]}")
        exercises = tuple(value for value in vars(module).values() if isinstance(value, Exercise))
        return ExerciseSet(name, exercises, source_paths=(Path(str(module.__file__)),))

    def get_exercise(self, name: str) -> Exercise:
        by_name = {each.name: each for each in self.get_set(parse_set_name(name)).exercises}
        return by_name[one_of(name, by_name, "exercise")]


def parse_set_name(exercise_name: str) -> str:
    """Return the name of an exercise's set.

    >>> parse_set_name("04-soft-threshold")
    '04'
    """
    if not isinstance(exercise_name, str) or "-" not in exercise_name:
        raise ValueError(
            'Start with the exercise\'s name, in quotes, such as "04-ridge". '
            f"It stands in the check below each answer. You gave {exercise_name!r}."
        )
    return exercise_name.partition("-")[0].zfill(2)


@cache
def _find_bundled_modules() -> dict[str, str]:
    """Return the module name of each bundled set."""
    names = [module.name for module in pkgutil.iter_modules(sets.__path__)]
    return {name.removeprefix("lesson").replace("challenge", "c"): name for name in names}
