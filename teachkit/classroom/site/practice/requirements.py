"""Whether code needs something that the page lacks. It reads the code, and runs nothing.

The builder asks this of each published solution, and the page of each learner's answer.
"""

import ast
import symtable
import sys
from collections.abc import Iterator

LIBRARIES = {"numpy", *sys.stdlib_module_names}
TEACHKIT = {"teachkit", "teachkit.check", "teachkit.hint", "teachkit.tally"}


class RequirementTracker:
    """Follows a notebook from the top, and remembers the names that the page cannot define.

    >>> needs = RequirementTracker()
    >>> needs.find_in_cell("import numpy as np, teachkit as tk; from sklearn.svm import SVC")
    'sklearn'
    >>> needs.find_in_cell("def fit(): return tk.Ridge()"), needs.find_in_cell("model = fit()")
    ('tk.Ridge', 'tk.Ridge')
    >>> needs.find_in_cell("SVC()"), needs.find_in_cell("def mean(model): return np.mean(model)")
    ('sklearn', None)
    """

    def __init__(self) -> None:
        self.undefined: dict[str, str] = {"get_ipython": "IPython"}  # a name, and what it needs
        self.aliases: set[str] = set()  # the names under which teachkit was imported

    def find_in_cell(self, source: str) -> str | None:
        """The first thing that the cell needs."""
        found = [self.find_in_statement(statement) for statement in ast.parse(source).body]
        return next(filter(None, found), None)

    def find_in_statement(self, statement: ast.stmt) -> str | None:
        """The first thing that a top-level statement needs."""
        for node in ast.walk(statement):
            if isinstance(node, ast.Import):
                self.aliases |= {a.asname or a.name for a in node.names if a.name == "teachkit"}
        need = next(self._list_missing(statement), None)
        for name in list_bound_names(statement):
            self.undefined.pop(name, None)
            if need:
                self.undefined[name] = need
        return need

    def _list_missing(self, statement: ast.stmt) -> Iterator[str]:
        for node in ast.walk(statement):
            for name in list_imported_names(node):
                library = name.partition(".")[0]
                if library not in LIBRARIES and name not in TEACHKIT:
                    yield name if library == "teachkit" else library
            match node:
                case ast.Attribute(ast.Name(alias), name) if alias in self.aliases:
                    if f"teachkit.{name}" not in TEACHKIT:
                        yield f"{alias}.{name}"
        used = _list_globals(_build_scope(statement))
        yield from (self.undefined[name] for name in used if name in self.undefined)


def list_imported_names(node: ast.AST) -> list[str]:
    """The dotted names that a node imports, if it is an import."""
    if isinstance(node, ast.ImportFrom):
        return [f"{node.module}.{alias.name}" for alias in node.names]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []


def list_bound_names(statement: ast.stmt) -> list[str]:
    """The global names that a top-level statement defines."""
    symbols = _build_scope(statement).get_symbols()
    return [each.get_name() for each in symbols if each.is_assigned() or each.is_imported()]


def _build_scope(statement: ast.stmt) -> symtable.SymbolTable:
    return symtable.symtable(ast.unparse(statement), "cell", "exec")


def _list_globals(scope: symtable.SymbolTable) -> Iterator[str]:
    """The global names that a scope reads, and the scopes inside it."""
    yield from (s.get_name() for s in scope.get_symbols() if s.is_referenced() and s.is_global())
    for child in scope.get_children():
        yield from _list_globals(child)
