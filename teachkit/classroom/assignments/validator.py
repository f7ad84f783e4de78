"""Executing the cells that declare an assignment, and validating what they declare."""

import ast
import copy
import re
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from teachkit.classroom.assignments.parser import CellRole, SourceCell, build_checks_module
from teachkit.exercises.assignment import Assignment, collect_assignments
from teachkit.exercises.catalog import CheckPart, Exercise
from teachkit.exercises.evaluator import CheckStatus, Result, evaluate_answer
from teachkit.exercises.loader import execute_check_cells
from teachkit.exercises.replies import Value

WRONG_ANSWERS = [-7.7, "?", [], None]
COMPARISON_HELPERS = {"pick", "compare", "close"}


@dataclass(frozen=True)
class Declarations:
    """An assignment, and the cells that declare it and each of its exercises."""

    assignment: Assignment
    assignment_cell: SourceCell
    exercise_cells: dict[str, SourceCell]


class _Declaration(NamedTuple):
    """A declared item, in a form that compares unequal after any change to it."""

    exercise_name: str  # empty for the assignment itself
    role: CellRole
    state: tuple[object, ...] = ()


@contextmanager
def locate_errors(cells: list[SourceCell], default: SourceCell | None = None) -> Iterator[None]:
    """Re-raise an exception as a ValueError that names its cell, or else the cell `default`."""
    try:
        yield
    except Exception as error:
        filenames = [frame.filename for frame in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            filenames.append(str(error.filename))
        cell_names = [name for name in filenames if re.fullmatch(r"cell \d+", name)]
        if not (cell := _get_cell(cells, cell_names[-1]) if cell_names else default):
            raise
        prefix = "" if type(error) is ValueError else f"{type(error).__name__}: "
        raise cell.create_error(f"{prefix}{error}") from None


def execute_declarations(cells: list[SourceCell]) -> Declarations:
    """Execute the public and the hidden cells, and check that each declares only its own kind."""
    namespace: dict[str, object] = {"__name__": "checks"}
    declaring_cells: dict[str, SourceCell] = {}
    with collect_assignments() as assignments:
        for role in (CellRole.PUBLIC, CellRole.HIDDEN):
            namespace = dict(namespace)
            for code in re.split(r"(?m)^(?=# %% cell \d+$)", build_checks_module(cells, role))[1:]:
                cell = cells[int(code.split()[3]) - 1]
                before = _list_declarations(assignments.values())
                with locate_errors(cells):
                    execute_check_cells(code, namespace)
                if len(assignments) > 1:
                    raise cell.create_error("A notebook holds one `tk.Assignment`.")
                for name, expected_role, _ in _list_declarations(assignments.values()) - before:
                    declaring_cells.setdefault(name, cell)
                    if expected_role is not role:
                        raise cell.create_error(
                            f"Move what is {expected_role.name.lower()} here to a "
                            f"{expected_role} cell."
                        )
    if len(declaring_cells) < 2:
        raise ValueError(
            f"no {CellRole.PUBLIC} cell declares a `tk.Assignment` and an exercise. "
            "`teachkit template` gives an example to start from."
        )
    [assignment] = assignments.values()
    variables = [exercise.variable for exercise in assignment.exercises.values()]
    for name, exercise in assignment.exercises.items():
        if variables.count(exercise.variable) > 1 or not str(exercise.variable).isidentifier():
            message = f"{name} needs the name of a variable of its own, in quotes."
            raise declaring_cells[name].create_error(message)
        if assignment.has_own_checks(exercise):
            _validate_parts(exercise, cells, declaring_cells[name])
    return Declarations(assignment, declaring_cells.pop(""), declaring_cells)


def validate_wrong_answers(assignment: Assignment, cells: list[SourceCell]) -> None:
    """Check that each check rejects a wrong answer with a `Mistake`, and not another exception."""
    for exercise in filter(assignment.has_own_checks, assignment.exercises.values()):
        for part in exercise.parts:
            cell = _get_cell(cells, part.check.__code__.co_filename)
            results = [_evaluate_constant(exercise, part, value) for value in WRONG_ANSWERS]
            for value, result in zip(WRONG_ANSWERS, results, strict=True):
                if result.status is CheckStatus.FAULTY_CHECK:
                    raise cell.create_error(f"{result.message}\n{_get_advice(result, value)}")
            if all(result.ok for result in results):
                name = part.check.__name__
                raise cell.create_error(f"`{name}` passes any answer. Use `require`.")


def _list_declarations(assignments: Iterable[Assignment]) -> set[_Declaration]:
    declarations = set()
    for assignment in assignments:
        declarations.add(_Declaration("", CellRole.PUBLIC, (assignment,)))
        for name, exercise in assignment.exercises.items():
            parts = [] if exercise.challenge else exercise.parts
            public_checks = [part.check for part in parts if not part.hidden]
            state = (exercise.points, repr(exercise.hints), *public_checks)
            declarations.add(_Declaration(name, CellRole.PUBLIC, state))
            if any(part.hidden for part in parts):
                declarations.add(_Declaration(name, CellRole.HIDDEN))
    return declarations


def _validate_parts(exercise: Exercise, cells: list[SourceCell], declared_in: SourceCell) -> None:
    if (total := sum(part.points for part in exercise.parts)) != exercise.points or not total:
        raise declared_in.create_error(
            f"{exercise.name} is worth {exercise.points}, but its checks give {total}. "
            "Each check needs a function name of its own, and its share of the points."
        )
    for part in exercise.parts:
        code = part.check.__code__
        cell = _get_cell(cells, code.co_filename)
        if not part.hidden and not exercise.is_code and COMPARISON_HELPERS & set(code.co_names):
            message = "Students can read the answer in this public check. Make it hidden."
            raise cell.create_error(message)
        if any(isinstance(node, ast.Assert) for node in ast.walk(ast.parse(cell.source))):
            message = 'In place of `assert`, use `require(condition, "what to tell them")`.'
            raise cell.create_error(message)


def _evaluate_constant(exercise: Exercise, part: CheckPart, value: object) -> Result:
    """Evaluate `part` alone, on an answer that always gives `value`."""
    single_part = Exercise(exercise.name, "", part.points, [], [part], exercise.is_code)
    return evaluate_answer(single_part, lambda _: Value(copy.copy(value)), 0, part.hidden)


def _get_advice(result: Result, value: object) -> str:
    if result.error_type == NameError.__name__:
        if result.hidden:
            return "Of the students' cells, a hidden check sees the imports, functions and classes."
        return (
            f"Students get this check, so it sees only imports and {CellRole.PUBLIC} cells: "
            "no solution."
        )
    if result.error_type == FileNotFoundError.__name__:
        return "Read data files at the top of the cell, outside the check."
    return f"The answer was {value!r}. Read each result through `compare`, `numbers` or `unpack`."


def _get_cell(cells: list[SourceCell], filename: str) -> SourceCell:
    """Return the cell whose code was compiled under `filename`, such as "cell 3"."""
    return cells[int(filename.removeprefix("cell ")) - 1]
