"""The last step of each set: try the notebook as the grader will, and download it."""

import secrets
from pathlib import Path
from typing import Any

import anywidget

from teachkit.exercises.evaluator import render_html
from teachkit.exercises.notebook import get_session_registry
from teachkit.exercises.registry import ExerciseRegistry
from teachkit.saving import LIVE


def hand_in() -> "HandInButton":
    """Show a button that downloads the notebook as it is on screen, saved or not.

    It first runs a copy from the top, as the grader does, and warns if that scores less.

    >>> hand_in()
    For the hand-in button, choose Run > Run All Cells in JupyterLab.
    """
    return HandInButton()


def preview_grade(notebook: bytes, registry: ExerciseRegistry) -> tuple[bool, list[str]]:
    """Return whether `notebook` earns all that it displays, and messages for the student."""
    from teachkit.classroom.execution.process import ExecutionSettings
    from teachkit.classroom.execution.sandboxes import Sandbox
    from teachkit.classroom.execution.scoring import grade_file

    # The code is the student's own, on their own machine, so it needs no isolation.
    seed, set_names = secrets.randbelow(10**9), tuple(registry.assignments)
    results = grade_file(
        lambda: notebook, ExecutionSettings(registry, Sandbox(), seed, set_names=set_names)
    )
    lines = []
    for result in results:
        if not result.is_graded:
            lines.append(f"Tried from the top, this notebook was {result.status_text}.")
        elif result.shortfall:
            lines += result.shortfall
            lines += [f"Cell {each.cell_number}: {each.message}" for each in result.cell_errors[:3]]
        else:
            max_points = sum(check.max_points for check in result.checks)
            score = f"{result.points} of {max_points}"
            if deferred := sum(result.max_points.values()) - max_points:
                score += f", and {deferred} more can be earned at grading"
            lines.append(f"Run from the top, set {result.set_name} earns {score}.")
    return all(result.is_graded and not result.shortfall for result in results), lines


class HandInButton(anywidget.AnyWidget):
    """The widget's kernel side. hand_in.js sends it the notebook as it is in the browser."""

    _esm = Path(__file__).with_name("hand_in.js").read_text(encoding="utf-8")

    def __init__(self) -> None:
        super().__init__()
        self.on_msg(self._on_message)

    def __repr__(self) -> str:
        return "For the hand-in button, choose Run > Run All Cells in JupyterLab."

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return data, metadata | LIVE  # so it is saved as its text, and not as a dead widget

    def _on_message(self, _: Any, request: dict[str, Any], __: Any) -> None:
        notebook = request["notebook"].encode(errors="replace")
        is_safe, lines = preview_grade(notebook, get_session_registry())
        self.send({"id": request["id"], "safe": is_safe, "html": render_html("\n".join(lines))})
