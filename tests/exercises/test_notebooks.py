import contextlib
import io
import re

import nbformat
import pytest

from teachkit import course
from teachkit.classroom.assignments.blanks import (
    CHECK_PATTERN,
    SOLUTION_PATTERN,
    add_nbgrader_metadata,
    build_blank_notebook,
)
from teachkit.exercises.registry import ExerciseRegistry

SOLUTIONS = sorted(course.source().glob("solutions/*.ipynb"))
every_set = pytest.mark.parametrize("path", SOLUTIONS, ids=lambda path: path.name[:2])


def blank_version(path):
    return nbformat.read(course.source() / "exercises" / path.name, 4)


@every_set
def test_the_blank_is_fresh_and_holds_no_answer(path):
    solutions = nbformat.read(path, 4)
    add_nbgrader_metadata(solutions)
    assert solutions == nbformat.read(path, 4), "run `python run.py refresh`"
    assert blank_version(path) == build_blank_notebook(solutions), "run `python run.py refresh`"
    text = "\n".join(cell.source for cell in blank_version(path).cells)
    assert "SOLUTION" not in text
    for cell in solutions.cells:
        for _, answer in SOLUTION_PATTERN.findall(cell.source):
            assert answer.strip() not in text


@every_set
def test_the_notebook_states_each_exercise_and_its_points(path):
    exercises = ExerciseRegistry().get_set(path.name[:2]).exercises
    text = "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
    assert CHECK_PATTERN.findall(text) == [each.name for each in exercises]
    assert all(f'tk.check("{each.name}", {each.variable})' in text for each in exercises)
    stated = re.findall(r"^## .*\b(\d+) points?\)$", text, re.M)
    assert stated == [str(each.points) for each in exercises]


@every_set
def test_the_solutions_score_in_full(path):
    """nbval holds the stored outputs to a new run."""
    most = sum(each.points for each in ExerciseRegistry().get_set(path.name[:2]).exercises)
    last = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"][-1]
    assert last.source == f'tk.tally("{path.name[:2]}")\ntk.hand_in()'
    assert last.outputs[0].text.endswith(f"Score so far: {most} of {most}\n")


@every_set
def test_the_blank_runs_to_its_end_and_scores_nothing(path):
    namespace = {}
    for cell in blank_version(path).cells:
        if cell.cell_type == "code":
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                exec(cell.source, namespace)
    *lines, score = printed.getvalue().splitlines()
    assert all("not attempted" in line for line in lines)
    assert score.startswith("Score so far: 0 of")
