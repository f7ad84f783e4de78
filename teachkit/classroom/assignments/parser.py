"""Parsing a source notebook into the students' cells, and the cells that declare checks."""

import ast
import json
import re
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from IPython.core.inputtransformer2 import TransformerManager

from teachkit.classroom.assignments.blanks import SOLUTION_PATTERN, remove_solutions
from teachkit.classroom.cells import MAX_NOTEBOOK_BYTES, read_cells

BEGIN_SOLUTION, END_SOLUTION = "### BEGIN SOLUTION", "### END SOLUTION"
# Likely misspellings of a marker. Read as a comment, one would expose a solution or a check.
MARKER_PATTERN = re.compile(
    r"(?i)\s*#+\s*((begin|end)[\s_-]*(sol|hidden)\w*\b.*|(hidden|public|solution)\W*)"
)
CODE_MARKER_PATTERN = re.compile(
    r"(?i)\s*(#+\s*hidden[\s_-]*(check|test)s?\W*|#{3}\s*hidden\b.*|.*# SOLUTION.*)"
)

type Definition = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef


class CellRole(StrEnum):
    """A cell's role. The value is the marker on its first line."""

    STUDENT = ""
    PUBLIC = "### PUBLIC"
    HIDDEN = "### HIDDEN"


@dataclass(frozen=True)
class SourceCell:
    number: int  # among all cells, from 1
    cell_type: str
    source: str
    role: CellRole = CellRole.STUDENT
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def is_student_code(self) -> bool:
        return self.cell_type == "code" and self.role is CellRole.STUDENT

    @property
    def student_source(self) -> str:
        """The source without solutions or, in Markdown, without HTML comments."""
        if self.cell_type == "code":
            return remove_solutions(self.source)
        return re.sub(r"(?s)<!--.*?-->", "", self.source)

    def create_error(self, message: str) -> ValueError:
        lines = (line for line in self.source.splitlines() if line.strip())
        first_line = next((line for line in lines if not MARKER_PATTERN.fullmatch(line)), "")
        return ValueError(f"cell {self.number} (`{first_line.strip()[:50]}`): {message}")


def parse_source(path: Path) -> list[SourceCell]:
    if path.stat().st_size > MAX_NOTEBOOK_BYTES:
        raise ValueError(f"it is larger than {MAX_NOTEBOOK_BYTES // 10**6} MB. Clear its outputs.")
    content, cells = path.read_bytes(), []
    for number, (cell_type, source, _) in enumerate(read_cells(content), start=1):
        source = "\n".join(line.rstrip() if "###" in line else line for line in source.splitlines())
        first_line = source.strip().partition("\n")[0]
        role = CellRole(first_line) if first_line in CellRole else CellRole.STUDENT
        cells.append(SourceCell(number, cell_type, source, role))
        _validate_markers(cells[-1])
    for cell, stored_cell in zip(cells, json.loads(content)["cells"], strict=True):
        attachments = (stored_cell.get("attachments") or {}).items()
        cell.attachments.update((n, data) for n, data in attachments if n in cell.student_source)
    return cells


def _validate_markers(cell: SourceCell) -> None:
    if cell.role is CellRole.HIDDEN:
        return
    is_code, lines = cell.cell_type == "code", cell.source.strip().splitlines()
    if cell.role is CellRole.PUBLIC:
        if not is_code:
            raise cell.create_error(f"{CellRole.PUBLIC} belongs in a code cell.")
        lines = lines[1:]
    markers = [line.strip() for line in lines if MARKER_PATTERN.fullmatch(line)]
    markers += [line.strip() for line in lines if is_code and CODE_MARKER_PATTERN.fullmatch(line)]
    for marker in markers:
        if marker not in (BEGIN_SOLUTION, END_SOLUTION):
            raise cell.create_error(
                f"`{marker}` is not a marker here. {CellRole.PUBLIC} or {CellRole.HIDDEN} is the "
                f"first line of a cell, and an answer stands between {BEGIN_SOLUTION} and "
                f"{END_SOLUTION}."
            )
    if markers and not cell.is_student_code:
        raise cell.create_error("A solution belongs in an ordinary code cell, even a written one.")
    if markers != [BEGIN_SOLUTION, END_SOLUTION] * len(SOLUTION_PATTERN.findall(cell.source)):
        raise cell.create_error(
            f"Each {BEGIN_SOLUTION} needs an {END_SOLUTION} below it, indented with spaces."
        )


def build_checks_module(cells: list[SourceCell], role: CellRole) -> str:
    """Return the code of the cells with `role`, after the definitions that they use.

    Public checks may use the students' imports. Hidden ones may also use functions and classes.
    """
    own = {c.number: c.source for c in cells if c.role is role and c.cell_type == "code"}
    is_hidden = role is CellRole.HIDDEN
    definitions = [
        (cell.number, node)
        for cell in cells
        if cell.is_student_code
        for node in _parse_statements(cell.source if is_hidden else cell.student_source)
        if isinstance(node, ast.Import | ast.ImportFrom)
        or (is_hidden and isinstance(node, ast.FunctionDef | ast.ClassDef))
    ]
    used_names, included = {"*", *re.findall(r"\w+", "\n".join(own.values()))}, set[int]()
    while added := {
        index
        for index, (_, node) in enumerate(definitions)
        if index not in included and _get_bound_names(node) & used_names
    }:
        included |= added
        for index in added:
            used_names.update(re.findall(r"\w+", ast.unparse(definitions[index][1])))
    pieces = [(definitions[i][0], ast.unparse(definitions[i][1])) for i in sorted(included)]
    return "".join(f"# %% cell {number}\n{code}\n\n" for number, code in [*pieces, *own.items()])


def _parse_statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(TransformerManager().transform_cell(source)).body
    except SyntaxError:  # the trial run reports it
        return []


def _get_bound_names(node: Definition) -> set[str]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
    return {node.name}
