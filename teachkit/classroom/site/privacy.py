"""Recognizing private files by their content, so that no name or link can publish one."""

import contextlib
import io
import json
import os
import re
import zipfile
from functools import cached_property
from pathlib import Path

from teachkit.classroom.assignments import manifest
from teachkit.classroom.assignments.manifest import Manifest, compute_checksum
from teachkit.classroom.cells import read_cells
from teachkit.classroom.grading.database import APPLICATION_ID
from teachkit.classroom.paths import is_system_file
from teachkit.classroom.site.answers import MARKER_PATTERN, has_answers

PRIVATE_DIRECTORIES = {"solution", "solutions", "private"}
MAX_ZIP_DEPTH, MAX_MEMBER_BYTES = 3, 200_000_000
MAX_HEADER_CELLS = 300
SAMPLED_ROW_COUNT = 5  # of a challenge's hidden rows, to recognize its table in any CSV dialect
GRADES, HIDDEN_ROWS, ANSWERS = "holds grades", "holds a challenge's hidden rows", "holds answers"
# Each of these sets of words, within a few lines, is the header of a sheet of grades.
GRADE_HEADERS = [
    {"student", "exercise", "set", "score"},
    {"question", "answer", "points", "out", "of", "key"},
    {"student", "id", "section", "sis"},
    {"lastname", "firstname", "id", "section"},
    {"identifier", "grade", "modified"},
    {"username", "total", "pts"},
    {"points", "grade", "end", "line", "indicator"},
]
TEXT_PATTERNS = {
    r"Feedback for [^<]*</h1>|Student,ID,Section,.*\(\d+\)": GRADES,
    r"0[.,]000001[,;\t]\d{4}-\d\d-\d\dT": GRADES,
    r'^\{"assignment": .*"made": \{|"\d{3,}-[^"]*\.html": \{': GRADES,  # records of format 2
    r'"seed": *"[0-9a-f]{32}"': "holds an assignment's seed",
    r"(?m)^@\w+\.hidden\(|^# %% cell \d+\n### HIDDEN": "holds hidden checks",
    MARKER_PATTERN.pattern: ANSWERS,
    r"(?m)^(export +)?\w*(SECRET|TOKEN|PASSWORD|PASSWD|_KEY)\w*=\S|-----BEGIN [A-Z ]*PRIVATE KEY": (
        "holds credentials"
    ),
}


class PrivacyFilter:
    """Knows the assignments in `directory` and beside it, whose secrets may have been copied."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory

    def find_reason(self, path: Path) -> str | None:
        """Return why the file at `path` must not be published, or None."""
        relative_path = path.relative_to(self.directory)
        if reason := self._inspect_content(path.read_bytes(), 0):
            return reason
        if PRIVATE_DIRECTORIES & {part.lower() for part in relative_path.parts[:-1]}:
            return "is in a directory of solutions or private files"
        return "is a hidden file" if is_system_file(relative_path.as_posix()) else None

    @cached_property
    def manifests(self) -> dict[Path, Manifest]:
        """The assignments nearby, by their directory."""
        paths = [path for path in self._nearby_files if path.name == manifest.MANIFEST_FILE]
        manifests = {}
        for path in paths:
            with contextlib.suppress(ValueError):
                manifests[path.parent] = manifest.read_manifest(path.parent)
        return manifests

    @cached_property
    def _nearby_files(self) -> list[Path]:
        paths = [*self.directory.parent.glob(f"*/{manifest.MANIFEST_FILE}")]
        for parent, directory_names, file_names in os.walk(self.directory):
            directory_names[:] = [name for name in directory_names if not is_system_file(name)]
            paths += [Path(parent, name) for name in file_names]
        return paths

    @cached_property
    def _public_checksums(self) -> set[str]:
        return {
            checksum
            for each in self.manifests.values()
            for name, checksums in each.files.items()
            if name.startswith(f"{manifest.STUDENT_DIRECTORY}/")
            for checksum in checksums
        }

    @cached_property
    def _table_checksums(self) -> set[str]:
        """The checksums of the files that a source notebook gives to `challenge`."""
        checksums = set()
        for path in (each for each in self._nearby_files if each.suffix == ".ipynb"):
            with contextlib.suppress(ValueError, OSError):
                code = "\n".join(cell.source for cell in read_cells(path.read_bytes()))
                for arguments in re.findall(r"\.challenge\(([^)]*)", code):
                    tables = (
                        path.parent / name
                        for name in re.findall(r"""["']([^"'\n]+)["']""", arguments)
                    )
                    checksums |= {compute_checksum(t.read_bytes()) for t in tables if t.is_file()}
        return checksums

    @cached_property
    def _hidden_rows(self) -> list[set[float]]:
        """The numbers in the first few hidden rows of each challenge."""
        rows = []
        for directory, each in self.manifests.items():
            for name in each.rows:
                with contextlib.suppress(ValueError, OSError):
                    path = directory / manifest.PRIVATE_DIRECTORY / f"{name}.json"
                    columns = [
                        c[:SAMPLED_ROW_COUNT] for c in json.loads(path.read_bytes()).values()
                    ]
                    rows += [
                        {v for v in row if type(v) in (int, float)}
                        for row in zip(*columns, strict=True)
                    ]
        return [row for row in rows if len(row) > 2]

    def _inspect_content(self, content: bytes, depth: int) -> str | None:
        if (checksum := compute_checksum(content)) in self._public_checksums:
            return None
        if checksum in self._table_checksums:
            return HIDDEN_ROWS
        if content.startswith(b"SQLite format 3") and content[68:72] == APPLICATION_ID.to_bytes(4):
            return GRADES
        if zipfile.is_zipfile(stream := io.BytesIO(content)):  # which a workbook is too
            return self._inspect_zip(stream, depth)
        with contextlib.suppress(ValueError):
            cells = read_cells(content)
            if any(MARKER_PATTERN.search(cell.source) for cell in cells) or has_answers(cells):
                return ANSWERS
            return GRADES if "<h1>Feedback for " in "".join(c.source for c in cells[:1]) else None
        return self._inspect_text(
            content.replace(b"\0", b"").decode(errors="ignore").replace("\r", "")
        )

    def _inspect_zip(self, stream: io.BytesIO, depth: int) -> str | None:
        try:
            with zipfile.ZipFile(stream) as archive:
                for member in archive.infolist():
                    if depth >= MAX_ZIP_DEPTH or member.file_size > MAX_MEMBER_BYTES:
                        return "is a zip too large or too deep to inspect"
                    if reason := self._inspect_content(archive.read(member), depth + 1):
                        return reason
        except (zipfile.BadZipFile, RuntimeError):  # such as an encrypted member
            return "is a zip that cannot be inspected"
        return None

    def _inspect_text(self, text: str) -> str | None:
        for line in text[:20_000].splitlines()[:25]:
            # In a workbook's XML or in HTML, tags separate the cells.
            cells = re.split(r"[,;\t]|(?:<[^<>]*>)+", line)[:MAX_HEADER_CELLS]
            words = {*re.findall(r"[a-z]+", " ".join(cells).lower())}
            is_table = sum(len(cell.split()) <= 3 for cell in cells) > max(2, len(cells) / 2)
            if is_table and any(header <= words for header in GRADE_HEADERS):
                return GRADES
        for pattern, reason in TEXT_PATTERNS.items():
            if re.search(pattern, text):
                return reason
        # Only a manifest tells a pool from hidden rows, and this file is in none as a pool.
        if re.fullmatch(r'(?s)\{"[^"]*":\[\S.*\]\}', text) and '], "' not in text:
            return HIDDEN_ROWS
        for line in text.splitlines() if self._hidden_rows else []:
            cells = re.findall(r"-?\d+(?:\.\d+)?", line.replace(",", ".") if ";" in line else line)
            if any(row <= {*map(float, cells)} for row in self._hidden_rows):
                return HIDDEN_ROWS
        return None
