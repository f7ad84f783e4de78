"""Evaluating hidden checks, in a second execution of the notebook.

An answer receives the hidden inputs, and could leak them through any message in the feedback. So
messages come from the first execution only, and of the second nothing is kept but the checks'
results. Each answer is evaluated at the call of `tk.check` whose public result counts.
"""

import builtins

from teachkit.classroom.execution import protocol
from teachkit.classroom.execution.executor import (
    AFTER_LAST_CELL,
    AnswerTerminatedError,
    CheckKey,
    NotebookExecutor,
)
from teachkit.exercises.catalog import Exercise
from teachkit.exercises.evaluator import CheckStatus, Result
from teachkit.exercises.replies import Blank, Failure, ForbiddenCall, Reply, Value

NOT_REACHED_MESSAGE = "The notebook did not get as far as this answer in time."


def evaluate_hidden_checks(
    public_run: NotebookExecutor, exercises: tuple[Exercise, ...]
) -> dict[str, Result]:
    """Return a result for each of `exercises` that has hidden checks."""
    results, pending = {}, {}
    for exercise in exercises:
        if not exercise.get_parts(hidden=True):
            continue
        name, public_result = exercise.name, public_run.get_result(exercise)
        if public_result.status is CheckStatus.NOT_ATTEMPTED:
            results[name] = Result(exercise, CheckStatus.NOT_ATTEMPTED, hidden=True)
        else:
            results[name] = Result(
                exercise, CheckStatus.INCORRECT, NOT_REACHED_MESSAGE, hidden=True
            )
            keys = public_run.results_by_key.items()
            pending[name] = next(key for key, result in keys if result is public_result)
    if pending:
        results |= _HiddenExecutor(public_run, pending).execute().hidden_results
    return results


class _HiddenExecutor(NotebookExecutor):
    """Replays `public_run`, and evaluates the hidden checks at the keys in `pending`."""

    def __init__(self, public_run: NotebookExecutor, pending: dict[str, CheckKey]) -> None:
        super().__init__(public_run.code_cells, public_run.settings)
        self.results_by_key = public_run.results_by_key
        self.skipped_statements = set(public_run.skipped_statements)
        self.pending = pending
        self.hidden_results: dict[str, Result] = {}

    def _execute_notebook(self) -> None:
        self._execute_cells()
        for name in list(self.pending):
            self._process_worker_events(AFTER_LAST_CELL, protocol.RunCheck(name))

    def _may_execute(self, is_essential: bool) -> bool:
        return bool(self.pending) and super()._may_execute(is_essential)

    def _resolve_check(self, key: CheckKey, source: str) -> Result:
        name, exercise = key.exercise_name, self.exercises[key.exercise_name]
        is_last_chance = key.statement.cell_number == AFTER_LAST_CELL
        if name in self.pending and (self.pending[name] == key or is_last_chance):
            del self.pending[name]
            self.hidden_results[name], is_terminated = self._evaluate_answer(exercise, hidden=True)
            if is_terminated:
                raise AnswerTerminatedError
        return self.results_by_key.get(key, Result(exercise, CheckStatus.NOT_ATTEMPTED))

    def _sanitize_reply(self, reply: Reply, exercise: Exercise) -> Reply:
        """Remove all text that the answer chose."""
        match reply:
            case Value() | Blank():
                return reply
            case ForbiddenCall(name) if name in exercise.forbid:
                return reply
            case Failure(_, name) if name.endswith("Error") and hasattr(builtins, name):
                return Failure(f"Your code raised {name} on a hidden input.", name)
        return Failure("Your code failed on a hidden input.")
