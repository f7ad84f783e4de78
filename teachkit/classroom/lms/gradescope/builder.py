"""Packing an autograder. It includes this copy of teachkit, with any sets that were added to it."""

import re
from importlib import metadata
from pathlib import Path

from teachkit import course
from teachkit.classroom.assignments import manifest
from teachkit.classroom.execution.sandboxes import PACKAGE_DIRECTORY
from teachkit.classroom.zips import build_zip
from teachkit.files import write_file_atomically

SCRIPTS = ("setup.sh", "run_autograder")
UNUSED_REQUIREMENT_PATTERN = re.compile(r"jupyterlab\b|.*\bextra *==")
EXCLUDED_DIRECTORIES = {"__pycache__", "notebooks", "examples"}


def build_autograder(
    set_names: tuple[str, ...], output_path: Path, assignment: Path | None
) -> None:
    if output_path.suffix.lower() != ".zip":
        raise ValueError(f"--out must name a .zip file, not {output_path}.")
    requirements = [
        each
        for each in metadata.requires("teachkit") or []
        if not UNUSED_REQUIREMENT_PATTERN.match(each)
    ]
    files = {
        "sets": " ".join(set_names).encode(),
        "requirements.txt": "\n".join(requirements).encode(),
    }
    for name in SCRIPTS:  # as text, since a checkout on Windows may have changed the line endings
        files[name] = Path(__file__).with_name(name).read_text("utf-8").encode()
    for path in PACKAGE_DIRECTORY.rglob("*"):
        relative_path = path.relative_to(PACKAGE_DIRECTORY)
        if path.is_file() and not EXCLUDED_DIRECTORIES & set(relative_path.parts):
            files[f"teachkit/{relative_path.as_posix()}"] = path.read_bytes()
    for path in course.source().glob("*.ipynb"):  # to recognize a submitted lesson
        files[f"teachkit/notebooks/{path.name}"] = path.read_bytes()
    if assignment:  # it stays in source/, which only root can read
        for name in [manifest.MANIFEST_FILE, *manifest.list_private_files(assignment)]:
            files[f"assignment/{name}"] = (assignment / name).read_bytes()
    write_file_atomically(output_path, build_zip(files, SCRIPTS), private=True)
