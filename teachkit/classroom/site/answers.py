"""Recognizing a notebook that holds solutions, hidden checks or someone's answers."""

import ast
import re
from functools import cache

from IPython.core.inputtransformer2 import TransformerManager

from teachkit import course
from teachkit.classroom.cells import NotebookCell, read_cells
from teachkit.exercises.registry import TRIAL_SET

# teachkit's markers, and nbgrader's.
MARKER_PATTERN = re.compile(r"(?im)^\s*#+ *(BEGIN (SOLUTION|HIDDEN)|HIDDEN *$)")
PASSED_PATTERN = re.compile(rf"[✓◐] (?!{TRIAL_SET}-)\w+-[\w-]+: (correct|partly|received)")


def has_answers(cells: list[NotebookCell]) -> bool:
    """Return whether an answer that the notebook checks is filled in, whether or not it was run."""
    if any(PASSED_PATTERN.search(cell.output_text) for cell in cells):
        return True
    statements = _parse_statements(cells)
    for node in (each for statement in statements for each in ast.walk(statement)):
        match node:
            case ast.Call(
                ast.Attribute(_, "check") | ast.Name("check"), [ast.Constant(str(name)), answer, *_]
            ):
                is_exercise = re.fullmatch(rf"(?!{TRIAL_SET}-)\w+-[\w-]+", name)
                if is_exercise and not _is_blank(answer, statements, name[0].isdigit()):
                    return True
    return False


def _is_blank(node: ast.AST, statements: list[ast.stmt], is_bundled: bool) -> bool:
    match node:
        case ast.Constant(value):
            return value in (None, ...) or (isinstance(value, str) and not value.strip())
        case ast.Call(ast.Attribute(_, "Entry"), [_, procedure, *_]):
            return _is_blank(procedure, statements, is_bundled)
        case ast.Name(name):
            others = [each for each in statements if not _defines(each, name)]
            definitions = (each for each in statements if _defines(each, name))
            return all(_is_blank(each, others, is_bundled) for each in definitions)
        case ast.stmt() if ast.dump(node) in _load_bundled_blanks():
            return True
        case ast.Assign(_, value):
            return _is_blank(value, statements, is_bundled)
        case ast.FunctionDef(body=body):
            # An assignment's blank may give code around its `raise`.
            code = body[1:] if ast.get_docstring(node) else body
            raises = any(
                isinstance(each, ast.Name) and each.id == "NotImplementedError"
                for each in ast.walk(node)
            )
            return raises and (len(code) == 1 or not is_bundled)
    return False


def _defines(statement: ast.stmt, name: str) -> bool:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return statement.name == name
    nodes = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return any(node.id == name and isinstance(node.ctx, ast.Store) for node in nodes)


def _parse_statements(cells: list[NotebookCell]) -> list[ast.stmt]:
    """Return the top-level statements. A definition that does not parse counts as an answer."""
    statements = []
    for source in (cell.source for cell in cells if cell.cell_type == "code"):
        try:
            statements += ast.parse(TransformerManager().transform_cell(source)).body
        except (SyntaxError, ValueError):
            for name in re.findall(r"(?m)^(?:def +)?([^\W\d]\w*) *[=(]", source):
                statements.append(ast.Assign([ast.Name(name, ast.Store())], ast.Constant(True)))
    return statements


@cache
def _load_bundled_blanks() -> set[str]:
    paths = course.source().glob("exercises/*.ipynb")
    return {
        ast.dump(each)
        for path in paths
        for each in _parse_statements(read_cells(path.read_bytes()))
    }
