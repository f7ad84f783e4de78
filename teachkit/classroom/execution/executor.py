"""Executing a notebook from the top in a worker, and evaluating each answer that it checks."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

from teachkit.classroom.execution import protocol
from teachkit.classroom.execution.process import (
    CRASH_MESSAGE,
    ExecutionSettings,
    WorkerProcess,
    WorkerTerminatedError,
)
from teachkit.classroom.execution.results import CellError
from teachkit.exercises.catalog import CheckPart, Exercise
from teachkit.exercises.evaluator import CheckStatus, Result, evaluate_answer
from teachkit.exercises.registry import parse_set_name
from teachkit.exercises.replies import Blank, Failure, ForbiddenCall, Reply, Value

# Multiples of the timeout for one statement:
NOTEBOOK_TIMEOUT_FACTOR = 6  # after which only definitions and checks run
ESSENTIAL_TIMEOUT_FACTOR = 18  # after which no statement runs
RESTART_TIMEOUT_FACTOR = 24  # after which no worker is started
MAX_CELL_ERROR_COUNT = 200
AFTER_LAST_CELL = 0  # the cell number of the checks that the grader itself requests


class StatementIndex(NamedTuple):
    cell_number: int
    statement_number: int = 0  # from 1; 0 stands for the whole cell


class CheckKey(NamedTuple):
    """Identifies one call of `tk.check`, across restarts of the worker."""

    statement: StatementIndex
    exercise_name: str
    call_count: int


class AnswerTerminatedError(Exception):
    """An answer terminated the worker. The statement that checked it is not at fault."""


class NotebookExecutor:
    """The execution of one notebook's `code_cells`.

    If a statement or an answer terminates the worker, a new worker starts from the top. It skips
    that statement, and no check is evaluated twice.
    """

    def __init__(self, code_cells: dict[int, str], settings: ExecutionSettings) -> None:
        self.code_cells, self.settings, self.used_seconds = code_cells, settings, 0.0
        self.exercises = {each.name: each for each in settings.registry.list_exercises()}
        self.latest_results: dict[str, Result] = {}  # of each exercise's last check
        self.tallied_results: dict[str, Result] = {}  # the same, as of its set's last `tally`
        self.final_results: dict[str, Result] = {}  # of answers completed below their check
        self.results_by_key: dict[CheckKey, Result] = {}
        self.answer_sources: dict[str, str] = {}
        self.answered: set[str] = set()  # exercises whose variable holds an answer
        self.cell_errors: dict[tuple[int, str], CellError] = {}
        self.sampled_ids: dict[str, set[str]] = defaultdict(set)  # by challenge
        self.skipped_statements: set[StatementIndex] = set()
        self._evaluation_counts: Counter[str] = Counter()

    def execute(self) -> Self:
        timeout_seconds = self.settings.timeout_seconds
        while self.used_seconds < RESTART_TIMEOUT_FACTOR * timeout_seconds:
            self.worker = WorkerProcess(self.settings)
            startup_seconds = self.worker.used_seconds
            try:
                self._execute_notebook()
                break
            except WorkerTerminatedError as error:
                self._skip_statement(str(error))
            except AnswerTerminatedError:
                pass
            finally:
                self.worker.close()
            self.used_seconds += startup_seconds + timeout_seconds / 10  # bounds the restarts
        return self

    def get_result(self, exercise: Exercise) -> Result:
        """Return the best of the exercise's latest, tallied and final results."""
        stages = (self.latest_results, self.tallied_results, self.final_results)
        results = [stage[exercise.name] for stage in stages if exercise.name in stage]
        return max(results, key=_rank_result, default=Result(exercise, CheckStatus.NOT_ATTEMPTED))

    def _execute_notebook(self) -> None:
        self._current_results = self.latest_results
        unchecked = self._execute_cells()
        # An import or a helper may stand below the check that needs it.
        for name, result in self.latest_results.items():
            if result.error_type == NameError.__name__:
                unchecked.add(name)
        self._current_results = self.final_results
        for name in sorted(unchecked):
            if not self.get_result(self.exercises[name]).ok:
                self._process_worker_events(AFTER_LAST_CELL, protocol.RunCheck(name))

    def _execute_cells(self) -> set[str]:
        """Execute every cell, and return the exercises whose answers no check has seen."""
        self._call_counts: Counter[tuple[StatementIndex, str]] = Counter()
        variables = {name: exercise.variable for name, exercise in self.exercises.items()}
        files = {
            name: path.read_bytes()
            for assignment in self.settings.registry.assignments.values()
            for name, path in assignment.data_paths.items()
        }
        unchecked = self._process_worker_events(0, protocol.Initialize(variables, files))
        for cell_number, source in self.code_cells.items():
            if StatementIndex(cell_number) not in self.skipped_statements:
                unchecked = self._process_worker_events(cell_number, protocol.RunCell(source))
        return unchecked

    def _process_worker_events(self, cell_number: int, command: protocol.Command) -> set[str]:
        """Send `command`, and handle events until the worker is idle. Return `Idle.unchecked`."""
        worker, timeout_seconds = self.worker, self.settings.timeout_seconds
        self._statement = StatementIndex(cell_number)
        self._statement_source = self.code_cells.get(cell_number, "")
        deadline = worker.used_seconds + timeout_seconds
        while True:
            start = worker.used_seconds
            try:
                event = worker.send_command(command, deadline)
            finally:
                self.used_seconds += worker.used_seconds - start
            command = protocol.Proceed()
            match event:
                case protocol.StatementReached(source, is_essential):
                    statement_number = self._statement.statement_number + 1
                    self._statement = StatementIndex(cell_number, statement_number)
                    self._statement_source = source
                    command = protocol.Proceed(self._may_execute(is_essential))
                    if command.is_allowed:
                        deadline = worker.used_seconds + timeout_seconds
                case protocol.StatementFailed(source, message, error_type):
                    self._record_error(source, message, error_type)
                case protocol.CheckCalled(name, source):
                    start = worker.used_seconds
                    command = self._handle_check(name, source)
                    has_time = self.used_seconds < NOTEBOOK_TIMEOUT_FACTOR * timeout_seconds
                    if has_time or self._call_counts[self._statement, name] == 1:
                        deadline += worker.used_seconds - start  # the answer had its own timeout
                case protocol.TallyCalled(set_name):
                    for name, result in self.latest_results.items():
                        if parse_set_name(name) == set_name:
                            self.tallied_results[name] = result
                case protocol.SampleCalled(name, student_id):
                    command = self._handle_sample(name, student_id)
                case protocol.Idle(answered, unchecked):
                    self.answered |= self.exercises.keys() & answered
                    return self.exercises.keys() & unchecked
                case _:
                    raise WorkerTerminatedError(CRASH_MESSAGE)

    def _may_execute(self, is_essential: bool) -> bool:
        if self._statement in self.skipped_statements:
            return False
        factor = ESSENTIAL_TIMEOUT_FACTOR if is_essential else NOTEBOOK_TIMEOUT_FACTOR
        if self.used_seconds > factor * self.settings.timeout_seconds:
            message = "This was skipped: the notebook had used up its time."
            self._record_error(self._statement_source, message)
            return False
        return True

    def _handle_sample(self, name: str, student_id: str) -> protocol.Command:
        challenge = self.exercises[name].challenge if name in self.exercises else None
        if challenge is None:
            return protocol.Raise(f"There is no challenge {name!r}.")
        self.sampled_ids[name].add(student_id)
        return protocol.Return(challenge.draw_sample(student_id))

    def _handle_check(self, name: str, source: str) -> protocol.Command:
        if name not in self.exercises:
            return protocol.Raise(f"There is no exercise {name!r}.")
        self._call_counts[self._statement, name] += 1
        key = CheckKey(self._statement, name, self._call_counts[self._statement, name])
        result = self._resolve_check(key, source)
        # The notebook may inspect its result, but must not receive the checks or any rows.
        parts = [CheckPart(part.points, print) for part in result.exercise.get_parts(hidden=False)]
        exercise = replace(result.exercise, parts=parts, challenge=None)
        return protocol.Return(replace(result, exercise=exercise))

    def _resolve_check(self, key: CheckKey, source: str) -> Result:
        name, is_terminated = key.exercise_name, False
        if key not in self.results_by_key:
            self.results_by_key[key], is_terminated = self._evaluate_answer(self.exercises[name])
        result = self.results_by_key[key]
        if result.status is not CheckStatus.NOT_ATTEMPTED or name not in self._current_results:
            self._current_results[name] = result
        if result.ok or (result.message and name not in self.answer_sources):
            self.answer_sources[name] = source
        if is_terminated:
            raise AnswerTerminatedError
        return result

    def _evaluate_answer(self, exercise: Exercise, hidden: bool = False) -> tuple[Result, bool]:
        """Return the result, and whether the answer terminated the worker."""
        worker, start = self.worker, self.worker.used_seconds
        termination: Failure | None = None

        def invoke(arguments: Sequence[object] | None) -> Reply:
            nonlocal termination
            command: protocol.Command = protocol.InvokeAnswer(arguments, exercise.forbid)
            try:
                while not termination:
                    event = worker.send_command(command, start + self.settings.timeout_seconds)
                    if isinstance(event, Value | Blank | ForbiddenCall | Failure):
                        return self._sanitize_reply(event, exercise)
                    command = protocol.Raise("An answer must not call `tk.check` or `tk.sample`.")
            except WorkerTerminatedError as error:
                termination = Failure(str(error))
            return termination

        # Each evaluation gets new inputs, so that the feedback of one cannot answer the next.
        count = self._evaluation_counts[exercise.name]
        result = evaluate_answer(exercise, invoke, self.settings.seed + count, hidden)
        if count:
            self.used_seconds += worker.used_seconds - start
        self._evaluation_counts[exercise.name] += 1
        return result, termination is not None

    def _sanitize_reply(self, reply: Reply, exercise: Exercise) -> Reply:
        return reply

    def _skip_statement(self, message: str) -> None:
        self._record_error(self._statement_source, message)
        if self._statement in self.skipped_statements:  # so it was not the cause
            self.skipped_statements.add(StatementIndex(self._statement.cell_number))
        self.skipped_statements.add(self._statement)

    def _record_error(self, source: str, message: str, error_type: str = "") -> None:
        if len(self.cell_errors) < MAX_CELL_ERROR_COUNT:
            error = CellError(self._statement.cell_number, source, message, error_type)
            self.cell_errors.setdefault((error.cell_number, source), error)


def _rank_result(result: Result) -> tuple[bool, bool, int, bool]:
    is_faulty = result.status is CheckStatus.FAULTY_CHECK
    return result.ok, is_faulty, result.points, bool(result.message)
