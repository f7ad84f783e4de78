"""Loading an assignment from its files: the public checks and rows, and the hidden ones."""

import contextlib
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from teachkit.exercises.assignment import Assignment, collect_assignments
from teachkit.exercises.challenge.rows import load_row_split

PUBLIC_CHECKS_FILE = "{}_checks.py"  # beside the assignment's notebook
HIDDEN_CHECKS_FILE = "hidden.py"


def load_assignment(
    directory: Path, name: str, private_directory: Path | None = None
) -> Assignment:
    """Load the assignment `name`. `private_directory` holds its hidden checks and rows."""
    directory = directory.resolve()
    private_directory = private_directory and private_directory.resolve()
    public_path = directory / PUBLIC_CHECKS_FILE.format(name)
    namespace: dict[str, object] = {"__name__": "checks"}
    with contextlib.chdir(directory), collect_assignments() as declared:
        execute_check_cells(public_path.read_text("utf-8"), namespace)
        if private_directory:  # in a copy, so that public checks see only the students' names
            hidden_code = (private_directory / HIDDEN_CHECKS_FILE).read_text("utf-8")
            execute_check_cells(hidden_code, dict(namespace))
    assignment = declared[name]
    for exercise in list(assignment.exercises.values()):
        if exercise.challenge:
            file_name = f"{exercise.name}.json"
            paths = directory / file_name, private_directory and private_directory / file_name
            assignment.challenges[exercise.name].load_rows = partial(load_row_split, *paths)
            if not private_directory:
                public_parts = exercise.get_parts(hidden=False)
                assignment.exercises[exercise.name] = replace(exercise, parts=public_parts)
    return assignment


def execute_check_cells(code: str, namespace: dict[str, object]) -> None:
    """Execute a file of checks. Tracebacks name the cell of the source notebook."""
    _, *pieces = re.split(r"(?m)^# %% (cell \d+)\n", code)
    for cell_name, source in zip(pieces[::2], pieces[1::2], strict=True):
        exec(compile(source, cell_name, "exec"), namespace)
