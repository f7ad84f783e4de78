"""Building the students' notebook from the cells' source. No output or metadata is copied."""

import re
from dataclasses import replace

import nbformat
from nbformat import v4

from teachkit import course
from teachkit.classroom.assignments.blanks import NOTEBOOK_METADATA, SOLUTION_PATTERN
from teachkit.classroom.assignments.parser import CellRole, SourceCell
from teachkit.classroom.assignments.validator import Declarations
from teachkit.classroom.cells import read_cells
from teachkit.exercises.registry import parse_set_name

CELL_FACTORIES = {
    "code": v4.new_code_cell,
    "markdown": v4.new_markdown_cell,
    "raw": v4.new_raw_cell,
}
MIN_COPY_LENGTH = 12  # characters of a solution, without spaces and comments


def select_student_cells(cells: list[SourceCell], declarations: Declarations) -> list[SourceCell]:
    """Return the students' cells, with solutions. A reused exercise replaces its declaration."""
    assignment, selected = declarations.assignment, []
    code = "\n".join(cell.student_source for cell in cells if cell.is_student_code)
    checked_names = set(re.findall(r"""check\(\s*["']([\w-]+)["']""", code))
    for cell in cells:
        if cell.role is CellRole.STUDENT:
            selected.append(cell)
        for name, exercise in assignment.exercises.items():
            if declarations.exercise_cells[name] is cell and name not in checked_names:
                if name not in assignment.reused_names:
                    line = f'tk.check("{name}", {exercise.variable})'
                    raise cell.create_error(
                        f"Below the answer to {name}, add a cell with `{line}`."
                    )
                selected += [
                    replace(cell, cell_type=cell_type, source=source, role=CellRole.STUDENT)
                    for cell_type, source in _copy_bundled_cells(
                        assignment.reused_names[name], name
                    )
                ]
    if "hand_in(" not in code:
        last_source = f'tk.tally("{assignment.name}")\ntk.hand_in()'
        selected.append(SourceCell(len(cells), "code", last_source))
    return selected


def build_student_notebook(cells: list[SourceCell]) -> bytes:
    notebook = v4.new_notebook(metadata=NOTEBOOK_METADATA)
    for index, cell in enumerate(cells):
        new_cell = CELL_FACTORIES[cell.cell_type](cell.student_source, id=f"cell-{index}")
        if cell.attachments:
            new_cell["attachments"] = cell.attachments
        notebook.cells.append(new_cell)
    return nbformat.writes(notebook).encode()


def validate_no_solution_leaks(cells: list[SourceCell], public_cells: list[SourceCell]) -> None:
    """Raise if the code of a solution also appears in text that students can read."""
    readable = [(cell, _normalize_code(cell.student_source)) for cell in [*cells, *public_cells]]
    for cell in cells:
        for _, solution in SOLUTION_PATTERN.findall(cell.source):
            code = _normalize_code(re.sub(r"(?m)#.*|^\s*return\b", "", solution))
            if len(code) < MIN_COPY_LENGTH or "(" not in code:
                continue
            for other_cell, text in readable:
                if code in text:
                    message = f"Students would read cell {cell.number}'s solution here."
                    raise other_cell.create_error(message)


def _copy_bundled_cells(name: str, new_name: str) -> list[tuple[str, str]]:
    """Return the type and source of a bundled exercise's cells, from its heading to its check."""
    paths = course.source().glob(f"solutions/{parse_set_name(name)}-*.ipynb")
    copied: list[tuple[str, str]] = []
    for cell_type, source, _ in (cell for path in paths for cell in read_cells(path.read_bytes())):
        if cell_type == "markdown" and source.startswith("## "):
            copied = []
        source = re.sub(r"^## \d+\. ", "## ", source)
        source = re.sub(r"\[([^]]+)\]\(\.\./[^)]*\)", r"\1", source)  # links to the lessons
        copied.append((cell_type, source.replace(f'"{name}"', f'"{new_name}"')))
        if source.startswith(f'tk.check("{name}"'):
            break
    return copied


def _normalize_code(text: str) -> str:
    return re.sub(r"\s|\breturn\b", "", text)
