"""What each code cell of a blank notebook becomes on the page.

An exercise runs there if its check, its blank and its published solution need only NumPy.
"""

import ast
import pkgutil
import re
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from importlib import import_module
from typing import Any

import nbformat
from IPython.core.inputtransformer2 import TransformerManager

from teachkit import course
from teachkit.classroom.site.contents import read_notebook
from teachkit.classroom.site.practice.bundle import find_imports
from teachkit.classroom.site.practice.requirements import RequirementTracker, list_bound_names
from teachkit.exercises import sets
from teachkit.exercises.catalog import Exercise

CHECK_PATTERN = re.compile(
    r"""\w+\.check\(["'](?P<name>[\w-]+)["'], *(?P<variable>\w+)\) *(#.*)?\s*"""
)
SCORE_PATTERN = re.compile(r"(\w+\.(tally|hand_in)\(.*\)\s*)+")


class CellRole(StrEnum):
    GIVEN = "given"
    ANSWER = "answer"
    CHECK = "check"
    SCORE = "score"


@dataclass
class Cell:
    role: CellRole
    code: str  # as plain Python: IPython's own syntax is translated
    need: str | None = None  # what the page lacks for this cell
    name: str = ""  # the exercise that it answers or checks
    variable: str = ""  # the name of an answer, as its check has it
    module: str = ""  # where that check is written
    max_points: int = 0
    exercise: Exercise | None = None  # set for an answer that runs on the page
    outputs: list[Any] = field(default_factory=list)  # what a given cell shows when it is run


def plan_cells(notebook: nbformat.NotebookNode) -> dict[int, Cell]:
    """Return the code cells, by their index in `notebook`."""
    cells = _assign_roles(notebook)
    answers = [cell for cell in cells.values() if cell.role is CellRole.ANSWER]
    solved: list[Cell] = []
    for number in sorted({cell.name.partition("-")[0] for cell in answers}):
        for path in sorted(course.source().glob(f"solutions/{number}-*.ipynb")):
            solved += _assign_roles(read_notebook(path)).values()

    needs = {cell.name: cell.need for cell in solved if cell.role is CellRole.ANSWER}
    for cell in answers:
        exercise, cell.module = _load_bundled_exercises().get(cell.name, (None, ""))
        if exercise is None or exercise.variable != cell.variable:
            cell.need = "checks of its own"
        else:
            cell.max_points = exercise.points
            missing = min(find_imports(cell.module)[1], default=None)
            cell.need = cell.need or needs.get(cell.name) or missing
            cell.exercise = None if cell.need else exercise

    # A blank stores no outputs. The solutions lend theirs, except where an answer went into them.
    outputs = {cell.code: cell.outputs for cell in solved if cell.role is CellRole.GIVEN}
    for cell in cells.values():
        cell.outputs = cell.outputs or outputs.get(cell.code, [])
    return cells


@cache
def _load_bundled_exercises() -> dict[str, tuple[Exercise, str]]:
    """Each exercise that comes with teachkit, and its module. An assignment's are never here."""
    modules = [each.name for each in pkgutil.iter_modules(sets.__path__, f"{sets.__name__}.")]
    found = [(each, name) for name in modules for each in vars(import_module(name)).values()]
    return {each.name: (each, name) for each, name in found if isinstance(each, Exercise)}


def _assign_roles(notebook: nbformat.NotebookNode) -> dict[int, Cell]:
    """An answer is the last cell before its check that is marked as one, or else the very last."""
    cells: dict[int, Cell] = {}
    candidates: list[int] = []
    for index, original in enumerate(notebook.cells):
        if original.cell_type != "code":
            continue
        cell = cells[index] = Cell(
            CellRole.GIVEN, _translate_magics(original.source), outputs=original.outputs
        )
        if (found := CHECK_PATTERN.fullmatch(cell.code)) and candidates:
            marked = [i for i in candidates if _is_marked(notebook.cells[i])]
            answer, candidates = cells[(marked or candidates)[-1]], []
            answer.role = CellRole.ANSWER
            answer.name, answer.variable = found["name"], found["variable"]
            cell.role, cell.name = CellRole.CHECK, found["name"]
        elif SCORE_PATTERN.fullmatch(cell.code):
            cell.role = CellRole.SCORE
        else:
            candidates.append(index)
    _trace_dependencies(list(cells.values()))
    return cells


def _trace_dependencies(cells: list[Cell]) -> None:
    """Note what each cell needs, and drop the outputs that an answer went into."""
    needs, tainted = RequirementTracker(), set[str]()
    for cell in cells:
        try:
            cell.need, tree = needs.find_in_cell(cell.code), ast.parse(cell.code)
        except SyntaxError:  # code for the learner to repair
            tree = ast.Module([], [])
        names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        if cell.role is not CellRole.GIVEN or names & tainted:
            cell.outputs = []
            tainted |= {name for statement in tree.body for name in list_bound_names(statement)}


def _is_marked(cell: nbformat.NotebookNode) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("solution"))


def _translate_magics(source: str) -> str:
    return TransformerManager().transform_cell(source)
