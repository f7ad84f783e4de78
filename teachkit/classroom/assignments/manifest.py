"""The assignment's directory, which is a stored format.

assignment.json   the format's version, the secret seed, and a checksum of each file
student/          to hand out: the notebook, NAME_checks.py, data, and each challenge's pool
private/          hidden.py, each challenge's hidden rows, and in copy/ the students' other files
"""

import hashlib
import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from teachkit.exercises.assignment import Assignment
from teachkit.exercises.catalog import ExerciseSet
from teachkit.exercises.loader import load_assignment
from teachkit.files import PRIVATE_DIRECTORY_MODE, write_file_atomically

FORMAT_VERSION = 1
MANIFEST_FILE = "assignment.json"
STUDENT_DIRECTORY, PRIVATE_DIRECTORY, COPY_DIRECTORY = "student", "private", "private/copy"


@dataclass(frozen=True)
class Manifest:
    """The content of assignment.json. The field names are its keys."""

    name: str
    notebook: str  # the file name that students get
    seed: str  # determines each challenge's hidden rows
    rows: dict[str, str]  # a checksum of each challenge's rows
    files: dict[str, list[str]] = field(default_factory=dict)  # each path's valid checksums


def compute_checksum(content: bytes) -> str:
    """Hash `content` without regard to line endings, which Git on Windows may convert."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def read_manifest(directory: Path) -> Manifest:
    path = directory / MANIFEST_FILE
    try:
        fields = json.loads(path.read_bytes())
        version = int(fields.pop("format"))
        if version <= FORMAT_VERSION:
            return Manifest(**fields)
    except (FileNotFoundError, NotADirectoryError):
        raise ValueError(
            f"{directory} has no {MANIFEST_FILE}. Name the directory that "
            "`teachkit assign --out` wrote."
        ) from None
    except (ValueError, TypeError, KeyError, AttributeError):
        raise ValueError(f"{path} is damaged, or is not teachkit's.") from None
    raise ValueError(f"{directory} was written by a newer teachkit (format {version}). Update.")


def list_private_files(directory: Path) -> list[str]:
    """Return the relative paths of all files that grading needs, after verifying each checksum."""
    names = []
    for name, checksums in read_manifest(directory).files.items():
        if name.startswith(f"{PRIVATE_DIRECTORY}/"):
            path = directory / name
            if not path.is_file() or compute_checksum(path.read_bytes()) not in checksums:
                raise ValueError(
                    f"{path} is missing or was changed. Make changes in the source notebook, "
                    "delete this file, and run `teachkit assign` again."
                )
            names.append(name)
    return names


def load_private_assignment(directory: Path) -> Assignment:
    """Load the assignment in `directory`, with its hidden checks and rows."""
    name = read_manifest(directory).name
    try:
        return load_assignment(directory / COPY_DIRECTORY, name, directory / PRIVATE_DIRECTORY)
    except ImportError as error:
        raise ValueError(f"the checks in {directory} need a package: {error}") from None


def load_assignment_set(directory: Path) -> ExerciseSet:
    """Verify the assignment in `directory`, and return it as a set to grade."""
    source_paths = tuple(directory / name for name in sorted(list_private_files(directory)))
    return replace(
        load_private_assignment(directory).to_exercise_set(),
        source_paths=source_paths,
        notebook_name=read_manifest(directory).notebook,
    )


def write_assignment(directory: Path, files: dict[str, bytes], manifest: Manifest) -> None:
    """Write `files`, and delete those that only the previous version had.

    The manifest first lists the checksums of both versions, so an interrupted write can be redone.
    """
    previous = read_manifest(directory).files if (directory / MANIFEST_FILE).exists() else {}
    current = {name: [compute_checksum(content)] for name, content in files.items()}
    both = {name: previous.get(name, []) + current.get(name, []) for name in previous | current}
    for name, checksums in sorted(both.items()):
        path = directory / name
        is_modified = path.exists() and compute_checksum(path.read_bytes()) not in checksums
        if is_modified or path.is_symlink():
            raise ValueError(
                f"{path} is not as `teachkit assign` wrote it, so nothing was written. Make "
                "changes in the source notebook. Move or delete this file, and run it again."
            )

    _write_manifest(directory, replace(manifest, files=both))
    (directory / PRIVATE_DIRECTORY).mkdir(PRIVATE_DIRECTORY_MODE, exist_ok=True)
    for name in both:
        if name in files:
            is_private = name.startswith(f"{PRIVATE_DIRECTORY}/")
            write_file_atomically(directory / name, files[name], private=is_private)
        else:
            (directory / name).unlink(missing_ok=True)
    _write_manifest(directory, replace(manifest, files=current))


def _write_manifest(directory: Path, manifest: Manifest) -> None:
    content = json.dumps({"format": FORMAT_VERSION, **asdict(manifest)}, indent=1).encode()
    write_file_atomically(directory / MANIFEST_FILE, content, private=True)
