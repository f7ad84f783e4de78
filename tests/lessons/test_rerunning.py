"""After Run All, a learner may run any cell again, in any order, and see the same output.

tests/rerunning.py has nbval rerun the cells, last to first. For any other order to do as well, a
variable that passes between cells must be set in only one.
"""

import ast
import os
import subprocess
import symtable
import sys
from collections import Counter
from pathlib import Path

import nbformat
import pytest

from teachkit import course


class Scoped(ast.NodeTransformer):
    """Makes each comprehension a generator, or `symtable` would take its variable for a global."""

    def generic_visit(self, node):
        match node := super().generic_visit(node):
            case ast.ListComp(element, loops) | ast.SetComp(element, loops):
                return ast.GeneratorExp(element, loops)
            case ast.DictComp(key, value, loops):
                return ast.GeneratorExp(ast.Tuple([key, value]), loops)
        return node


def read_by(node):
    """The notebook's variables that this code reads, in its functions too."""
    names, scopes = set(), [symtable.symtable(ast.unparse(node), "cell", "exec")]
    for scope in scopes:
        scopes.extend(scope.get_children())
        names |= {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
    return names


def set_by(node):
    """The variables that it sets. Any cell may repeat an import."""
    symbols = symtable.symtable(ast.unparse(node), "cell", "exec").get_symbols()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned()}


def reused(cells):
    """Variables that pass between cells, and are set in two."""
    setters, borrowed, needs = Counter(), set(), {}
    for cell in cells:
        own = set()
        for statement in Scoped().visit(ast.parse(cell)).body:
            if isinstance(statement, ast.Assign):
                borrowed |= read_by(statement.value) - own
            elif isinstance(statement, ast.AugAssign):
                borrowed |= set_by(statement) - own
            elif isinstance(statement, ast.FunctionDef):
                needs[statement.name] = read_by(statement)
            own |= set_by(statement)
            borrowed |= read_by(statement) - own
        setters.update(own)
    for function in reversed(needs):  # whoever borrows a function borrows what it reads
        borrowed |= needs[function] if function in borrowed else set()
    return sorted(name for name in borrowed if setters[name] > 1)


@pytest.mark.parametrize("path", sorted(course.source().glob("*.ipynb")), ids=lambda p: p.name[:2])
def test_a_variable_that_passes_between_cells_is_set_in_one(path):
    cells = nbformat.read(path, 4).cells
    assert reused(cell.source for cell in cells if cell.cell_type == "code") == []


def test_a_reused_name_is_found():
    assert reused(["x = 1\ndef f(): return x", "f()", "x = 2"]) == ["x"]
    assert reused(["x = 1", "x = x + 1"]) == reused(["x = 1", "x += 1"]) == ["x"]
    assert reused(["x = 1\nx", "for x in [2]: print(x)", "[x for x in [3]]"]) == []
    assert reused(["x = 1", "x", "[x for x in [3]], {x: 0 for x in [4]}"]) == []


def test_a_cell_that_does_not_repeat_itself_is_found(tmp_path):
    def cell(source, **shown):
        outputs = [nbformat.v4.new_output("stream", **shown)] if shown else []
        return nbformat.v4.new_code_cell(source, outputs=outputs, execution_count=1)

    picture = cell("display({'image/png': next(draws)}, raw=True)")
    picture.outputs = [nbformat.v4.new_output("display_data", {"image/png": "a"})]
    cells = [cell("draws = iter('abcdef')"), picture, cell("print(next(draws))", text="b\n")]
    (tmp_path / "notebooks").mkdir()
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "notebooks/shared.ipynb")
    command = [sys.executable, "-m", "pytest", "-p", "rerunning", "--nbval", "--nbval-current-env"]
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert "2 failed, 4 passed" in run.stdout and "drew another picture" in run.stdout
