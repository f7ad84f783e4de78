"""Parsing a submitted notebook: its code, and the score in its stored outputs. Nothing is run."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

from teachkit import course
from teachkit.classroom.cells import read_cells
from teachkit.exercises.evaluator import STATUS_SYMBOLS, CheckStatus
from teachkit.exercises.registry import TRIAL_SET, ExerciseRegistry, parse_set_name

MAX_CODE_LENGTH = 500_000  # characters
TALLY_PREFIX = "Score so far"
# A line that `check` or `tally` prints.
OUTPUT_PATTERN = re.compile(
    rf"^(?:([✓◐✗○]) ((\w+)-[\w-]+): (?:[a-z ]+\((\d{{1,4}})/)?|{TALLY_PREFIX}: (\d{{1,4}}) of)",
    re.M,
)


@dataclass(frozen=True)
class DisplayedScore:
    """What the stored outputs show for one set. A grade below it is explained."""

    points: int
    correct_names: frozenset[str]


@dataclass(frozen=True)
class SubmittedNotebook:
    code_cells: dict[int, str]  # by their number among all cells, from 1
    displayed_scores: dict[str, DisplayedScore] = field(default_factory=dict)  # by set


def parse_notebook(content: bytes, registry: ExerciseRegistry) -> SubmittedNotebook:
    """Parse `content`. A ValueError gives the reason if there is nothing to run."""
    cells = read_cells(content)
    code = {n: cell.source for n, cell in enumerate(cells, start=1) if cell.cell_type == "code"}
    if sum(map(len, code.values())) > MAX_CODE_LENGTH:
        raise ValueError(f"over {MAX_CODE_LENGTH:,} characters of code")
    names = {exercise.name for exercise in registry.list_exercises()}
    if cells and _get_title(cells[0].source) in _load_lesson_titles():
        graded_names = [name for name in names if parse_set_name(name) != TRIAL_SET]
        if not any(name in source for source in code.values() for name in graded_names):
            raise ValueError("a lesson, not its exercises")
    return SubmittedNotebook(code, _parse_scores([cell.output_text for cell in cells], names))


def _parse_scores(outputs: list[str], exercise_names: set[str]) -> dict[str, DisplayedScore]:
    """Return each set's last tally or, if they show more, its checks, which may be newer."""
    check_points: dict[str, dict[str, int]] = defaultdict(dict)
    passed_checks: dict[str, set[str]] = defaultdict(set)
    scores: dict[str, DisplayedScore] = {}
    for output in outputs:
        is_tally, set_name, passed_in_tally = TALLY_PREFIX in output, "", set[str]()
        for symbol, name, name_prefix, points, total in OUTPUT_PATTERN.findall(output):
            if total:
                scores[set_name] = DisplayedScore(int(total), frozenset(passed_in_tally))
                passed_in_tally = set()
            elif name in exercise_names:
                set_name = name_prefix
                passed = passed_in_tally if is_tally else passed_checks[set_name]
                if symbol == STATUS_SYMBOLS[CheckStatus.CORRECT]:
                    passed.add(name)
                else:
                    passed.discard(name)
                if not is_tally:
                    check_points[set_name][name] = int(points or 0)
    for set_name, passed in passed_checks.items():
        by_checks = DisplayedScore(sum(check_points[set_name].values()), frozenset(passed))
        scores[set_name] = max(scores.get(set_name, by_checks), by_checks, key=lambda s: s.points)
    return scores


def _get_title(source: str) -> str:
    return source.strip().partition("\n")[0].strip()


@cache
def _load_lesson_titles() -> set[str]:
    paths = course.source().glob("*.ipynb")
    return {_get_title(read_cells(path.read_bytes())[0].source) for path in paths}
