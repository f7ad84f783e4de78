"""Hashing a function's syntax tree, to find answers that are equal up to renaming."""

import ast
import hashlib
import textwrap
import threading
import warnings

MIN_NODE_COUNT = 71  # about three lines: shorter answers are often equal by chance
NAME_FIELDS = {ast.arg: "arg", ast.FunctionDef: "name", ast.Name: "id"}
_warnings_lock = threading.Lock()  # `catch_warnings` is not thread-safe


def compute_answer_hash(source: str) -> str | None:
    """Hash the function in `source`, ignoring layout, comments and the names that it binds.

    Return None if `source` is short, or is not a function.
    """
    try:
        with _warnings_lock, warnings.catch_warnings(action="ignore"):
            function = ast.parse(textwrap.dedent(source)).body[0]
        nodes = list(ast.walk(function))
        if not isinstance(function, ast.FunctionDef) or len(nodes) < MIN_NODE_COUNT:
            return None
        names = [node.arg for node in nodes if isinstance(node, ast.arg)]
        names += [node.name for node in nodes if isinstance(node, ast.FunctionDef)]
        names += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        aliases = {name: str(index) for index, name in enumerate(dict.fromkeys(names))}
        for node in nodes:
            if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None:
                del node.body[0]
            if field := NAME_FIELDS.get(type(node)):
                setattr(node, field, aliases.get(getattr(node, field), getattr(node, field)))
        return hashlib.sha256(ast.unparse(function).encode()).hexdigest()[:16]
    except (SyntaxError, ValueError, IndexError, RecursionError, MemoryError):
        return None
