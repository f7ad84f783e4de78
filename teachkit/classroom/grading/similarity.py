"""Finding answers that equal each other, or the published solution."""

import re
from collections import defaultdict

from teachkit import course
from teachkit.classroom.cells import read_cells
from teachkit.classroom.execution.answer_hash import compute_answer_hash
from teachkit.classroom.execution.results import SetResult
from teachkit.classroom.grading.records import GradeRecord
from teachkit.exercises.registry import ExerciseRegistry, parse_set_name

PUBLISHED_SOLUTION = "the published solution"


def list_equal_answers(
    records: list[GradeRecord], results: list[SetResult], registry: ExerciseRegistry
) -> list[str]:
    """Return a line for each answer in `results` that several of `records` share."""
    authors: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for record in records:
        for answer in record.result.answer_hashes.items() if record.result else ():
            authors[answer][record.owner_key] = record.name
    answers = sorted({answer for result in results for answer in result.answer_hashes.items()})
    lines = []
    for set_name in sorted({parse_set_name(name) for name, _ in answers}):
        for exercise_name, solution_hash in _hash_solutions(set_name, registry).items():
            for name, answer_hash in answers:
                if name == exercise_name:
                    names = [*authors[name, answer_hash].values()]
                    names += [PUBLISHED_SOLUTION] if answer_hash == solution_hash else []
                    lines += [f"{name}: {', '.join(names)}"] if len(names) > 1 else []
    return lines


def _hash_solutions(set_name: str, registry: ExerciseRegistry) -> dict[str, str | None]:
    """Return the hash of each solution, except repairs, which all start from the given code."""
    prefix = "*" if set_name in registry.assignments else set_name  # it may reuse any exercise
    paths = course.source().glob(f"solutions/{prefix}-*.ipynb")
    cells = [cell for path in paths for cell in read_cells(path.read_bytes())]
    hashes = {}
    for exercise in registry.get_set(set_name).exercises:
        variable = "fit_predict" if exercise.challenge else re.escape(exercise.variable)
        pattern = re.compile(rf"(?ms)^def {variable}\(.*")
        sources = {c.cell_type: match[0] for c in cells if (match := pattern.search(c.source))}
        if "markdown" not in sources:
            hashes[exercise.name] = compute_answer_hash(sources.get("code", ""))
    return hashes
