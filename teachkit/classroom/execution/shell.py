"""An IPython shell that continues after an error, so that each statement fails on its own."""

import ast
import os
import re
import sys
from collections.abc import Callable
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from teachkit.classroom.execution.protocol import (
    Command,
    Event,
    Proceed,
    StatementFailed,
    StatementReached,
)
from teachkit.exercises.errors import explain_error

# A line that seems to begin a top-level statement, for cells that do not parse as a whole.
BLOCK_START_PATTERN = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")
ALLOW_INCOMPLETE_INPUT = 0x4000  # a compiler flag, under which an open bracket is not named


class GradingShell(InteractiveShell):
    """Reports each statement, before it runs, and each error through `send_event`."""

    send_event: Callable[[Event], Command]
    after_statement: Callable[[], None]

    @classmethod
    def create(cls) -> "GradingShell":
        shell = cls.instance(config=Config({"HistoryManager": {"enabled": False}}))
        shell.compile.flags &= ~ALLOW_INCOMPLETE_INPUT
        formatter: Any = shell.display_formatter
        formatter.active_types = ["text/plain"]  # outputs are discarded
        # IPython's own %%time would abandon the whole cell at the first error.
        shell.register_magic_function(lambda _, cell: shell.run_cell(cell).result, "cell", "time")
        return shell

    def run_cell(self, raw_cell: str, *args: Any, **kwargs: Any) -> Any:
        """Run the cell. With a syntax error, run each of its top-level blocks separately."""
        for block in [raw_cell] if self._is_valid_syntax(raw_cell) else _split_blocks(raw_cell):
            self._current_source = block
            result = super().run_cell(block, *args, **kwargs)
        return result

    async def run_ast_nodes(
        self,
        nodelist: list[ast.stmt],
        cell_name: str,
        interactivity: str = "last_expr",
        compiler: Any = compile,
        result: Any = None,
    ) -> bool:
        for node in nodelist:
            source = self._current_source = ast.unparse(node)
            if self.send_event(StatementReached(source[:2000], _is_essential(node))) == Proceed():
                node_interactivity = interactivity if node is nodelist[-1] else "none"
                await super().run_ast_nodes([node], cell_name, node_interactivity, compiler)
                self.after_statement()
        return False

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        error = (exc_tuple or sys.exc_info())[1]
        if isinstance(error, MemoryError):  # the process is no longer fit to run other code
            os._exit(1)
        message: str | None
        if isinstance(error, SyntaxError):
            message = f"{type(error).__name__}: {error.msg}"
            message += f", in `{error.text.strip()}`" if error.text else ""
        else:
            message = explain_error(error) if error else None
        if message:
            source = self._current_source[:2000]
            self.send_event(StatementFailed(source, message[:600], type(error).__name__))

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def enable_gui(self, gui: Any = None) -> None:
        """`%matplotlib` has no window to open."""

    def _is_valid_syntax(self, cell: str) -> bool:
        try:
            ast.parse(self.input_transformer_manager.transform_cell(cell))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return False
        return True


def _split_blocks(text: str) -> list[str]:
    blocks: list[list[str]] = [[]]
    for line in text.splitlines():
        decorated = blocks[-1] and blocks[-1][-1].startswith("@")
        if BLOCK_START_PATTERN.match(line) and not decorated:
            blocks.append([])
        blocks[-1].append(line)
    return ["\n".join(lines) for lines in blocks]


def _is_essential(node: ast.stmt) -> bool:
    """Return whether `node` runs after the notebook's timeout: a definition, or a check."""
    runs_code = any(isinstance(each, ast.Call | ast.While | ast.For) for each in ast.walk(node))
    return isinstance(node, ast.FunctionDef) or not runs_code or "check(" in ast.unparse(node)
