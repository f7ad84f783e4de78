"""What runs in Pyodide when Check is pressed.

Each check starts afresh, runs the cells from the top as the grader does, and calls the notebook's
own `check`. So nothing that was deleted from the page can earn points on it.
"""

import ast
import builtins
import contextlib
import io
import json
import linecache
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from teachkit.classroom.site.practice.requirements import RequirementTracker
from teachkit.exercises import notebook
from teachkit.exercises.catalog import Exercise
from teachkit.exercises.errors import explain_error
from teachkit.exercises.evaluator import CheckStatus, Result, render_html
from teachkit.exercises.registry import ExerciseRegistry

MAX_PRINTED = 5_000  # characters
MIN_PYTHON = (3, 12)  # the grader may have it, so newer syntax must not pass here
EventSender = Callable[[str], object]  # sends JSON to the page at once, in case the run never ends


def respond(request: str, send_event: EventSender) -> str:
    """Answer the page. The request and the reply are JSON."""
    parameters = json.loads(request)
    with _restore_globals():
        return json.dumps(
            check(parameters["check"], parameters["cells"], parameters["own"], send_event)
        )


def check(name: str, cells: list[str], own: int, send_event: EventSender) -> dict[str, Any]:
    """Check the answer in `cells[own]`. `read` counts the cells that the verdict depends on."""
    exercise, run = ExerciseRegistry().get_exercise(name), CellExecutor(cells, own, send_event)
    for index in range(own + 1):
        run.execute_cell(index)
    result = None if run.refusal else run.check_answer(exercise)
    # The grader too looks below for a missing name.
    if result and result.error_type == NameError.__name__:
        for index in range(own + 1, len(cells)):
            run.execute_cell(index)
        result = run.check_answer(exercise)
        if result.error_type == NameError.__name__ and run.skip_reason:
            run.refusal = f"{result.message}\nAnother answer was left out. {run.skip_reason}"
            result = None
    errors = [error for error in run.errors if not result or error not in result.message]
    text = repr(result) if result else f"Not checked. {run.refusal}"
    return {
        "status": result.status if result else "not checked",
        "points": result.points if result else 0,
        "text": text,
        "html": render_html("\n".join([text, *errors])),
        "read": run.read,
    }


class CellExecutor:
    """Executes `cells` a statement at a time, so that an error in one affects no other."""

    def __init__(self, cells: list[str], own: int, send_event: EventSender) -> None:
        self.cells, self.own, self.send_event, self.read = cells, own, send_event, 0
        self.names: dict[str, Any] = {"__name__": "__main__", "display": _display}
        self.needs, self.stream = RequirementTracker(), OutputStream(send_event)
        self.errors: list[str] = []  # what the answer's own cell raised
        self.error_types: list[str] = []
        self.refusal = ""  # why that cell cannot be judged here
        self.skip_reason = ""  # why another cell could not be read

    def execute_cell(self, index: int) -> None:
        source, filename = _remove_leading_indent(self.cells[index]), f"<cell-{index}>"
        is_own = index == self.own
        self.read = index + 1
        self.send_event(json.dumps({"running": index}))
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
        try:
            statements = ast.parse(source, filename, feature_version=MIN_PYTHON).body
            compile(source, filename, "exec")
        except SyntaxError as error:
            setattr(self, "refusal" if is_own else "skip_reason", _explain_syntax_error(error))
            return
        with _redirect_output(self.stream if is_own else OutputStream(lambda _: None)):
            for statement in statements:
                if need := self.needs.find_in_statement(statement):
                    if is_own and not self.refusal:
                        self.refusal = (
                            f"This answer needs `{need}`, but the page has only Python and NumPy. "
                            "Do without it, or check this answer in the notebook."
                        )
                    continue
                raised = self._execute(statement, filename, echo=statement is statements[-1])
                if raised and is_own and (message := explain_error(raised)):
                    self.errors.append(message)
                    self.error_types.append(type(raised).__name__)

    def check_answer(self, exercise: Exercise) -> Result:
        self.send_event(json.dumps({"running": self.own}))
        if exercise.variable not in self.names:
            keep = f"NameError: nothing is called `{exercise.variable}`. Keep the name as it was."
            message = self.errors[0] if self.errors else keep
            error_type = self.error_types[0] if self.errors else NameError.__name__
            return Result(exercise, CheckStatus.INCORRECT, message, error_type=error_type)
        with _redirect_output(self.stream):
            return notebook.check(exercise.name, self.names[exercise.variable])

    def _execute(self, statement: ast.stmt, filename: str, echo: bool) -> BaseException | None:
        """Run a statement, and return its error. A cell's last value is shown, as in Jupyter."""
        try:
            if echo and isinstance(statement, ast.Expr):
                code = compile(ast.Interactive([statement]), filename, "single")
            else:
                code = compile(ast.Module([statement], []), filename, "exec")
            exec(code, self.names)
        except BaseException as error:
            return error
        return None


class OutputStream(io.TextIOBase):
    """Sends what is printed to the page, up to a limit."""

    def __init__(self, send_event: EventSender) -> None:
        self.send, self.remaining = send_event, MAX_PRINTED

    def write(self, text: str) -> int:
        if self.remaining >= 0:
            more = "\n… and more, which is not shown." if len(text) > self.remaining else ""
            self.send(json.dumps({"printed": text[: self.remaining] + more}))
            self.remaining -= len(text)
        return len(text)


@contextlib.contextmanager
def _redirect_output(stream: Any) -> Iterator[None]:
    with contextlib.redirect_stdout(stream), contextlib.redirect_stderr(stream):
        yield


@contextlib.contextmanager
def _restore_globals() -> Iterator[None]:
    """Undo a slip such as `np.random.seed = 0`, which would outlive the line that made it."""
    before = [(vars(module), dict(vars(module))) for module in (builtins, np, np.random, np.linalg)]
    stdin, sys.stdin = sys.stdin, io.StringIO()  # input() fails at once, as in the grader
    try:
        yield
    finally:
        sys.stdin = stdin
        for names, earlier in before:
            names.update(earlier)


def _display(*values: object) -> None:
    for value in values:
        print(repr(value))


def _remove_leading_indent(source: str) -> str:
    """Remove the first line's indentation from each line that has it, as IPython does."""
    indent = re.match(r"(?:\s*\n)?([ \t]*)", source)
    return re.sub(f"(?m)^{indent[1]}", "", source) if indent else source


def _explain_syntax_error(error: SyntaxError) -> str:
    line = linecache.getline(error.filename or "", error.lineno or 0).strip()[:120]
    location = f"It is on line {error.lineno} of its cell" + (f": `{line}`" if line else ".")
    return f"{type(error).__name__}: {error.msg}" + (f"\n{location}" if error.lineno else "")
