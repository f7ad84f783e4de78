"""Grading an assignment's solutions and its blank notebook, as a submission will be graded."""

import secrets

from teachkit.classroom.assignments.parser import BEGIN_SOLUTION, SourceCell
from teachkit.classroom.execution.process import ExecutionSettings
from teachkit.classroom.execution.results import SetResult
from teachkit.classroom.execution.sandboxes import Sandbox
from teachkit.classroom.execution.scoring import grade_notebook
from teachkit.classroom.submissions.notebook import SubmittedNotebook
from teachkit.exercises.catalog import ExerciseSet
from teachkit.exercises.registry import ExerciseRegistry

MISSING_NAME_ERRORS = (NameError.__name__, FileNotFoundError.__name__)
MISSING_NAME_ADVICE = (
    "Students get only the files that `data=` names, and none of the marked cells."
)
WIDE_RANGE_WARNING = (
    "That range is so wide that a flattering claim may pass. Give each student more rows."
)


def run_trial(
    cells: list[SourceCell], assignment: ExerciseSet, timeout_seconds: float = 10
) -> list[str]:
    """Raise at the first fault in `cells`. Otherwise return the solutions' challenge feedback."""
    code_cells = dict(enumerate((cell for cell in cells if cell.cell_type == "code"), start=1))
    registry, seed = ExerciseRegistry([assignment]), secrets.randbelow(10**9)
    # The code is the instructor's own, so it needs no isolation.
    settings = ExecutionSettings(registry, Sandbox(), seed, timeout_seconds, (assignment.name,))

    def grade_sources(sources: dict[int, str]) -> SetResult:
        return grade_notebook(SubmittedNotebook(sources), settings)[0]

    def create_error(exercise_name: str, message: str) -> ValueError:
        cell = next(cell for cell in code_cells.values() if exercise_name in cell.source)
        return cell.create_error(message)

    solved, messages = grade_sources({n: cell.source for n, cell in code_cells.items()}), []
    for error in solved.cell_errors:
        advice = f"\n{MISSING_NAME_ADVICE}" if error.error_type in MISSING_NAME_ERRORS else ""
        raise code_cells.get(error.cell_number, cells[-1]).create_error(error.message + advice)
    for check in solved.checks:
        # A good entry can be unlucky on one sample, so its points are shown and not required.
        if (score := check.challenge_score) and score.beats_constant and score.claim:
            messages += [f"The solution to {check.exercise_name}:", *check.message.splitlines()]
            if score.claim.lower_bound < score.hidden_error / 4:
                messages.append(WIDE_RANGE_WARNING)
        elif not check.status.is_pass:
            message = f"The solution does not pass.\n{check.title}: {check.status}\n{check.message}"
            raise create_error(check.exercise_name, message.strip())
    for answer in solved.written_answers:
        if not answer.status.is_pass:
            raise create_error(answer.exercise_name, f"The solution does not pass.\n{answer.text}")

    blank = grade_sources({n: cell.student_source for n, cell in code_cells.items()})
    exposed = [
        check.exercise_name
        for check in blank.checks
        if check.points
        or (check.status.is_pass and not registry.get_exercise(check.exercise_name).is_code)
    ]
    exposed += [answer.exercise_name for answer in blank.written_answers if answer.status.is_pass]
    for name in exposed:
        message = f"Students would get the answer to {name}. Put it below {BEGIN_SOLUTION}."
        raise create_error(name, message)
    return messages
