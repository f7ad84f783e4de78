"""Opening the grade store that `--out` names, and creating or migrating it if there is none."""

import itertools
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from teachkit.classroom.grading.csv_io.grade_import import parse_grade_sheet
from teachkit.classroom.grading.csv_io.merge import KEY_PATTERN
from teachkit.classroom.grading.database import lock_database
from teachkit.classroom.grading.migrations.importer import LegacyImporter
from teachkit.classroom.grading.outputs import OutputPaths
from teachkit.classroom.grading.store import GradeStore
from teachkit.classroom.lms.base import Gradebook
from teachkit.classroom.lms.sites import parse_gradebook, parse_site_files
from teachkit.classroom.sheets import read_file
from teachkit.exercises.registry import ExerciseRegistry


@dataclass(frozen=True)
class Download:
    """A gradebook from a course site, and the bytes from which it was parsed."""

    gradebook: Gradebook
    content: bytes


def read_download(path: Path, column: str | None, paths: OutputPaths) -> Download:
    if paths.is_output(path):
        raise ValueError(
            f"{path} is one of this command's outputs. Give the course site's download."
        )
    if (content := read_file(path)) is None:
        raise ValueError(f"there is no gradebook at {path}.")
    return Download(parse_gradebook(path, content, column), content)


@dataclass(frozen=True)
class Workspace:
    """The options that grading and adding up share."""

    paths: OutputPaths
    registry: ExerciseRegistry
    set_names: tuple[str, ...] = ()  # the sets that count; all if empty
    download: Download | None = None

    @contextmanager
    def open_store(self) -> Iterator[GradeStore]:
        """Yield the store, locked against other runs. It commits unless the block raises."""
        with lock_database(self.paths.database, self._initialize_store) as connection:
            yield GradeStore(connection)

    def _initialize_store(self, connection: sqlite3.Connection) -> None:
        paths, content = self.paths, read_file(self.paths.grade_sheet) or b""
        for path in (paths.grade_sheet, paths.written_sheet):
            if KEY_PATTERN.search((read_file(path) or b"").decode(errors="replace")):
                raise ValueError(
                    f"{paths.database} is missing or empty, and {path} is only an export of it. "
                    "Put the store back, or give another --out to start anew."
                )
        if not content.strip():
            return
        exercise_names = [exercise.name for exercise in self.registry.list_exercises()]
        if sheet := parse_grade_sheet(paths.grade_sheet, content, exercise_names):
            importer = LegacyImporter(GradeStore(connection), paths, sheet, self.registry)
            importer.import_files(parse_site_files)
            print(
                f"The grades move into {paths.database}. "
                f"A copy of the old files is in {paths.migration_backup}."
            )
        else:
            backups = (paths.add_suffix(f"-earlier-{number}.csv") for number in itertools.count(1))
            backup = paths.grade_sheet.rename(next(path for path in backups if not path.exists()))
            print(f"{paths.grade_sheet} held no grades of teachkit's, and is now {backup}.")
