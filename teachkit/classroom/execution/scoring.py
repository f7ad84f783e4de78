"""Executing a submitted notebook, and collecting a result for each set that it answers."""

import re
from collections import Counter
from dataclasses import replace

from teachkit.classroom.execution.answer_hash import compute_answer_hash
from teachkit.classroom.execution.executor import NotebookExecutor
from teachkit.classroom.execution.hidden import evaluate_hidden_checks
from teachkit.classroom.execution.process import ExecutionSettings
from teachkit.classroom.execution.results import CheckResult, ResultStatus, SetResult, WrittenAnswer
from teachkit.classroom.submissions.notebook import (
    DisplayedScore,
    SubmittedNotebook,
    parse_notebook,
)
from teachkit.classroom.submissions.records import FileReader
from teachkit.exercises.catalog import Exercise, ExerciseSet
from teachkit.exercises.details import ChallengeScore, WrittenText
from teachkit.exercises.evaluator import CheckStatus, Result

MAX_SAMPLED_ID_COUNT = 5


def grade_file(read: FileReader, settings: ExecutionSettings) -> list[SetResult]:
    """Return a result for each set that counts or, if there is none, one that gives the reason."""
    try:
        notebook = parse_notebook(read(), settings.registry)
    except ValueError as error:
        return [SetResult(ResultStatus.INVALID_SUBMISSION, reason=str(error))]
    try:
        return grade_notebook(notebook, settings)
    except Exception as error:  # it must neither score 0 nor stop the rest of the class
        return [SetResult(ResultStatus.GRADER_FAILED, reason=f"the grader failed ({error!r})")]


def grade_notebook(notebook: SubmittedNotebook, settings: ExecutionSettings) -> list[SetResult]:
    run = NotebookExecutor(notebook.code_cells, settings).execute()
    answered = _find_answered_sets(run)
    counted = [name for name in answered if name in (settings.set_names or answered)]
    if not counted:
        reason = "no answers to any exercise set"
        if answered:
            reason = (
                f"it answers set {' and '.join(answered)}, not {' or '.join(settings.set_names)}"
            )
        return [SetResult(ResultStatus.INVALID_SUBMISSION, reason=reason)]
    displayed = notebook.displayed_scores
    unlabelled = displayed.get("") if len(answered) == 1 else None
    return [
        _build_set_result(run, settings.registry.get_set(name), displayed.get(name, unlabelled))
        for name in counted
    ]


def _build_set_result(
    run: NotebookExecutor, exercise_set: ExerciseSet, displayed: DisplayedScore | None
) -> SetResult:
    exercises = exercise_set.exercises
    cell_errors = tuple(sorted(run.cell_errors.values(), key=lambda error: error.cell_number))
    hidden_results = evaluate_hidden_checks(run, exercises)
    public_results, checks, written_answers, answer_hashes = [], [], [], {}
    for exercise in exercises:
        name, result = exercise.name, run.get_result(exercise)
        causes = [error for error in cell_errors if _mentions_exercise(error.source, exercise)]
        if result.status is CheckStatus.NOT_ATTEMPTED and causes:
            result = Result(exercise, CheckStatus.INCORRECT, causes[0].message)
        public_results.append(result)
        if exercise.is_written:
            written_answers.append(_convert_written_answer(result))
        else:
            results = filter(None, [result, hidden_results.get(name)])
            checks += [_convert_check(each, run.sampled_ids[name]) for each in results]
        if answer_hash := compute_answer_hash(run.answer_sources.get(name, "")):
            answer_hashes[name] = answer_hash
    faulty_names = ", ".join({check.exercise_name: None for check in checks if check.is_faulty})
    return SetResult(
        ResultStatus.FAULTY_CHECK if faulty_names else ResultStatus.GRADED,
        exercise_set.name,
        f"the check of {faulty_names} is faulty" if faulty_names else "",
        {exercise.name: exercise.points for exercise in exercises},
        tuple(checks),
        tuple(written_answers),
        cell_errors,
        _explain_shortfall(public_results, displayed) if displayed and not faulty_names else (),
        answer_hashes,
    )


def _convert_check(result: Result, sampled_ids: set[str]) -> CheckResult:
    score = None
    if isinstance(result.details, ChallengeScore):
        ids = tuple(sorted(sampled_ids)[:MAX_SAMPLED_ID_COUNT])
        score = replace(result.details, sampled_ids=ids)
    points, name = (result.points, result.max_points), result.exercise.name
    return CheckResult(name, result.status, *points, result.message, result.hidden, score)


def _convert_written_answer(result: Result) -> WrittenAnswer:
    text = result.details.text if isinstance(result.details, WrittenText) else ""
    text = text or f"({result.message or 'No answer.'})"
    return WrittenAnswer(result.exercise.name, text, result.exercise.points, result.status)


def _explain_shortfall(public_results: list[Result], displayed: DisplayedScore) -> tuple[str, ...]:
    """Return a summary and its causes, if the public checks give less than was displayed."""
    failed = [result for result in public_results if not result.ok]
    lost = [result for result in failed if result.exercise.name in displayed.correct_names]
    if (points := sum(result.points for result in public_results)) < displayed.points:
        summary = f"The notebook showed {displayed.points}, but run from the top it earns {points}."
        lost = lost or failed
    elif lost := [result for result in lost if result.exercise.points > result.max_points]:
        summary = "The notebook showed answers as received that fail when it is run from the top."
    else:
        return ()
    default = "No cell holds an answer to it."
    return summary, *(f"{result.exercise.name}: {result.message or default}" for result in lost)


def _find_answered_sets(run: NotebookExecutor) -> list[str]:
    """Return the sets that the notebook checks, or in which it answers over half the exercises."""
    registry = run.settings.registry
    sets = {name: registry.get_set(name).exercises for name in registry.list_graded_set_names()}
    answered = [
        name
        for name, exercises in sets.items()
        if any(exercise.name in run.latest_results for exercise in exercises)
        or 2 * sum(exercise.name in run.answered for exercise in exercises) > len(exercises)
    ]
    if answered:
        return answered
    code = "\n".join(run.code_cells.values())  # little of it ran, so count the names in its source
    mentions = Counter(name for name in sets for e in sets[name] if _mentions_exercise(code, e))
    return [name for name, _ in mentions.most_common(1)]


def _mentions_exercise(code: str, exercise: Exercise) -> bool:
    names = "|".join(map(re.escape, [exercise.variable, exercise.name]))
    return bool(re.search(rf"\b({names})\b", code))
