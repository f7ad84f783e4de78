"""Building every file of an assignment. Nothing is written until all validation has passed."""

import contextlib
import json
import secrets
import tempfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from teachkit import course
from teachkit.classroom.assignments import handout, manifest, validator
from teachkit.classroom.assignments.manifest import (
    COPY_DIRECTORY,
    PRIVATE_DIRECTORY,
    STUDENT_DIRECTORY,
    Manifest,
)
from teachkit.classroom.assignments.parser import (
    BEGIN_SOLUTION,
    CellRole,
    SourceCell,
    build_checks_module,
    parse_source,
)
from teachkit.classroom.paths import is_system_file
from teachkit.exercises.assignment import Assignment
from teachkit.exercises.catalog import ExerciseSet
from teachkit.exercises.challenge.rows import read_and_split_table, serialize_table
from teachkit.exercises.loader import HIDDEN_CHECKS_FILE, PUBLIC_CHECKS_FILE
from teachkit.files import write_file_atomically

MAX_DATA_BYTES = 10_000_000  # each submission gets a copy, in its scratch space
CHECKS_HEADER = "# The public checks. `tk.check` reads this file: keep it beside the notebook.\n\n"

# Grades the students' cells, with and without their solutions. Returns messages, or raises.
type TrialRunner = Callable[[list[SourceCell], ExerciseSet], list[str]]


def build_assignment(source: Path, output_directory: Path, run_trial: TrialRunner) -> list[str]:
    """Write the assignment that `source` declares, and return messages for the instructor."""
    student_directory = output_directory / STUDENT_DIRECTORY
    if source.resolve().is_relative_to(student_directory.resolve()):
        raise ValueError(f"{source} lies in the directory that is handed out. Move it.")
    has_manifest = (output_directory / manifest.MANIFEST_FILE).exists()
    previous = manifest.read_manifest(output_directory) if has_manifest else None
    seed = previous.seed if previous else secrets.token_hex(16)
    try:
        cells = parse_source(source)
        with contextlib.chdir(source.resolve().parent):
            declarations = validator.execute_declarations(cells)
            assignment = declarations.assignment
            files, row_checksums = _build_challenge_files(declarations, cells, seed)
            with validator.locate_errors(cells, declarations.assignment_cell):
                shared_files = _read_data_files(assignment, files)
        current = Manifest(assignment.name, source.name, seed, row_checksums)
        if previous:
            _validate_compatibility(current, previous, output_directory)
        student_cells = handout.select_student_cells(cells, declarations)
        public_cells = [cell for cell in cells if cell.role is CellRole.PUBLIC]
        handout.validate_no_solution_leaks(student_cells, public_cells)
        public_checks = CHECKS_HEADER + build_checks_module(cells, CellRole.PUBLIC)
        shared_files[PUBLIC_CHECKS_FILE.format(assignment.name)] = public_checks.encode()
        for directory in (STUDENT_DIRECTORY, COPY_DIRECTORY):
            files |= {f"{directory}/{name}": content for name, content in shared_files.items()}
        files[f"{STUDENT_DIRECTORY}/{source.name}"] = handout.build_student_notebook(student_cells)
        hidden_checks = build_checks_module(cells, CellRole.HIDDEN)
        files[f"{PRIVATE_DIRECTORY}/{HIDDEN_CHECKS_FILE}"] = hidden_checks.encode()

        # The trial runs in a temporary copy, without access to the files beside the source.
        with tempfile.TemporaryDirectory() as name, contextlib.chdir(name):
            manifest.write_assignment(Path(name), files, current)
            with validator.locate_errors(cells):
                built = manifest.load_private_assignment(Path(name))
            validator.validate_wrong_answers(built, cells)
            messages = run_trial(student_cells, built.to_exercise_set())
    except ValueError as error:
        raise ValueError(f"{source.name}: {error}") from None
    manifest.write_assignment(output_directory, files, current)
    for path in sorted(student_directory.rglob("*.*")):
        name = path.relative_to(output_directory).as_posix()
        if name not in files and not is_system_file(name):
            messages.append(f"{name} is not from the source. See that it gives nothing away.")
    messages.append(_describe_points(assignment))
    return [*messages, f"Hand out {student_directory}. The rest is private."]


def copy_template(directory: Path) -> None:
    paths = [path for path in course.bundled("examples").glob("*.*") if path.is_file()]
    for path in paths:
        if (target := directory / path.name).exists():
            raise ValueError(f"{target} exists, and was kept. Name another directory.")
    for path in paths:
        write_file_atomically(directory / path.name, path.read_bytes())


def _build_challenge_files(
    declarations: validator.Declarations, cells: list[SourceCell], seed: str
) -> tuple[dict[str, bytes], dict[str, str]]:
    """Return the challenges' files, and for each a checksum of all that determines its samples."""
    specs = declarations.assignment.table_specs
    files: dict[str, bytes] = {}
    checksums = {}
    for name, spec in specs.items():
        with validator.locate_errors(cells, declarations.exercise_cells[name]):
            if [other.path for other in specs.values()].count(spec.path) > 1:
                raise ValueError("One challenge's pool would hold the other's hidden rows.")
            pool, hidden = map(serialize_table, read_and_split_table(spec, seed))
        files[f"{STUDENT_DIRECTORY}/{name}.json"] = files[f"{COPY_DIRECTORY}/{name}.json"] = pool
        files[f"{PRIVATE_DIRECTORY}/{name}.json"] = hidden
        row_count = json.dumps(spec.sample_row_count).encode()
        checksums[name] = manifest.compute_checksum(pool + hidden + row_count)
    return files, checksums


def _read_data_files(assignment: Assignment, files: dict[str, bytes]) -> dict[str, bytes]:
    """Read the files that `data=` names. None may be secret, or collide with one of `files`."""
    secret_tables = {spec.path.read_bytes() for spec in assignment.table_specs.values()}
    checks_file = PUBLIC_CHECKS_FILE.format(assignment.name)
    data: dict[str, bytes] = {}
    for name in (PurePosixPath(str(each)) for each in assignment.data):
        path = assignment.directory / name
        if name.is_absolute() or ".." in name.parts or not path.is_file():
            raise ValueError(
                f"There is no data file {name} in {assignment.directory}, or below it."
            )
        if path.stat().st_size + sum(map(len, data.values())) > MAX_DATA_BYTES:
            raise ValueError(f"The data files come to over {MAX_DATA_BYTES // 10**6} MB.")
        content = data[name.as_posix()] = path.read_bytes()
        if content in secret_tables or BEGIN_SOLUTION.encode() in content:
            raise ValueError(f"{name} holds hidden rows or solutions. Take it out of `data`.")
        if f"{STUDENT_DIRECTORY}/{name}" in files or name.name == checks_file:
            raise ValueError(f"Rename {name}: the assignment has a file of that name.")
    return data


def _validate_compatibility(current: Manifest, previous: Manifest, directory: Path) -> None:
    if previous.name != current.name:
        raise ValueError(f"{directory} holds the assignment {previous.name}. Give another --out.")
    for name, checksum in previous.rows.items():
        if current.rows.get(name) != checksum:
            raise ValueError(
                f"the name, table or numbers of rows of {name} have changed, and so would its "
                f"hidden rows or samples. If {directory} was handed out, undo that. If not, "
                "delete it."
            )


def _describe_points(assignment: Assignment) -> str:
    exercises = assignment.exercises.values()
    public = sum(part.points for each in exercises for part in each.get_parts(hidden=False))
    hidden = sum(part.points for each in exercises for part in each.get_parts(hidden=True))
    written = sum(each.points for each in exercises if each.is_written)
    breakdown = f"{public} from public checks, {hidden} from hidden ones and {written} written"
    return f"{assignment.name} is worth {public + hidden + written} points: {breakdown}."
