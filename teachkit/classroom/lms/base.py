"""What each course site's module provides, and the records that they share."""

import csv
import re
import sys
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from teachkit.classroom.grading.feedback import FeedbackPage
from teachkit.classroom.grading.records import GradeRecord
from teachkit.classroom.sheets import (
    POINTS_TOLERANCE,
    Quoting,
    Sheet,
    SheetRow,
    parse_grouped_number,
)
from teachkit.classroom.submissions.layout import Layout
from teachkit.classroom.submissions.names import StudentIndex, split_words
from teachkit.classroom.submissions.records import FileReader, SiteFile, SiteName

type Grade = float | str  # text such as `EXCUSED`


@dataclass(frozen=True, eq=False)
class RosterEntry:
    """A student in a gradebook."""

    id: str  # by which the site imports a grade
    name: str
    row: SheetRow
    identifiers: tuple[str, ...] = ()  # such as a login, an email address or a group's name
    is_late: bool = False

    @property
    def display_name(self) -> str:
        return self.name or f"Participant {self.id}"


@dataclass(frozen=True)
class Gradebook:
    """A downloaded gradebook, and the assignment's column in it."""

    site: "CourseSite"
    sheet: Sheet
    entries: list[RosterEntry]
    id_heading: str
    grade_heading: str
    max_points: float | None  # None or 0 if the grades are not to be scaled
    decimal_mark: str = "."
    tolerance: float = POINTS_TOLERANCE  # of the rounding in its cells


@dataclass(frozen=True)
class Match:
    """The students to whom a row belongs or, if there are none, the reason."""

    entries: tuple[RosterEntry, ...] = ()
    is_group: bool = False
    reason: str = ""


@dataclass(frozen=True)
class GradeUpload:
    """One student's grade, to be written into the site's import file."""

    cells: dict[str, str]  # the student's downloaded row, with the instructor's comments
    grade: Grade
    exported_at: str  # when this grade was first exported from this download, in ISO format
    records: list[GradeRecord]


class RosterIndex:
    """Lookup of `entries` by id, by name, and by any other identifier."""

    def __init__(self, entries: list[RosterEntry]) -> None:
        self.by_id = {entry.id: entry for entry in entries}
        self.by_name: dict[str, set[RosterEntry]] = defaultdict(set)
        self.by_identifier: dict[str, set[RosterEntry]] = defaultdict(set)
        self.by_unpadded_number: dict[str, set[RosterEntry]] = defaultdict(set)
        for entry in entries:
            words = split_words(entry.name)
            for index in range(len(words)):  # with the family name first or last
                self.by_name["".join(words[index:] + words[:index])].add(entry)
            for identifier in filter(None, entry.identifiers):
                self.by_identifier[join_words(identifier)].add(entry)
                if "@" in identifier:
                    self.by_name[join_words(identifier.partition("@")[0])].add(entry)
            for number in (entry.id, *entry.identifiers):
                if number.isdecimal() and number.startswith("0"):
                    self.by_unpadded_number[number.lstrip("0")].add(entry)

    def find_entries(self, text: str) -> set[RosterEntry]:
        """Return the students whose full name, login or student number is `text`."""
        key = join_words(text)
        return self.by_name.get(key, set()) | self.by_identifier.get(key, set())

    def match_id(self, roster_id: str, is_group: bool = False) -> Match:
        entry = self.by_id.get(roster_id)
        return Match((entry,), is_group) if entry else Match(reason="nobody has that id")


class CourseSite(ABC):
    """A course site's file names, gradebook and feedback format."""

    name: SiteName
    has_global_ids = True  # its ids are the same in every assignment, so a file may be named by one
    accepts_excused = False
    accepts_extra_credit = True
    deducts_late_points = False  # its gradebook shows a grade after its own penalties
    quoting: Quoting = csv.QUOTE_MINIMAL
    group_heading = "Groups, whose members all get the grade"

    @abstractmethod
    def parse_paths(
        self, files: Mapping[str, FileReader], index: StudentIndex, layout: Layout | None
    ) -> dict[str, SiteFile]:
        """Return those of `files` that have the site's naming scheme."""

    @abstractmethod
    def parse_gradebook(self, path: Path, content: bytes, column: str | None) -> Gradebook | None:
        """Parse `content`, if it is this site's. `column` is a part of the grades' heading."""

    @abstractmethod
    def list_upload_columns(self, gradebook: Gradebook) -> dict[str, str]:
        """Return the heading that the import file has for each of the download's that it keeps."""

    def list_comment_headings(self, gradebook: Gradebook) -> list[str]:
        """Return the download's columns in which the instructor may type comments for upload."""
        return []

    def build_upload_cells(self, gradebook: Gradebook, upload: GradeUpload) -> dict[str, str]:
        """Return the cells that differ from the download's, by its headings."""
        return {gradebook.grade_heading: format_grade(upload.grade, gradebook.decimal_mark)}

    def match_file(self, site_file: SiteFile, roster: RosterIndex) -> Match:
        return roster.match_id(site_file.student_id)

    def parse_grade(self, cell: str) -> Grade | None:
        """Return the grade in a gradebook's cell, or None if there is none."""
        value = parse_grouped_number(cell)
        return value if value is not None else cell or None

    def is_assigned(self, cell: str) -> bool:
        """Return whether a student whose grade is `cell` has the assignment."""
        return True

    def package_feedback(
        self, site_file: SiteFile, path: str, pages: list[FeedbackPage]
    ) -> dict[str, bytes]:
        """Return the members of the feedback zip for the file at `path`, if it can have any."""
        if not site_file.feedback_prefix:
            return {}
        suffixes = ["", *(f"-{number}" for number in range(2, len(pages) + 1))]
        return {
            f"{site_file.feedback_prefix}feedback{suffix}.html": page.to_html()
            for suffix, page in zip(suffixes, pages, strict=True)
        }

    def describe_feedback(self, gradebook: Gradebook, zip_path: Path, file_count: int) -> str:
        return f"{zip_path}, with {file_count} pages"


def join_words(text: str) -> str:
    return "".join(split_words(text))


def are_equal_grades(
    first: Grade | None, second: Grade | None, tolerance: float = POINTS_TOLERANCE
) -> bool:
    if isinstance(first, float | int) and isinstance(second, float | int):
        return abs(first - second) <= tolerance
    return str(first).upper() == str(second).upper()


def format_grade(grade: Grade, decimal_mark: str) -> str:
    return grade if isinstance(grade, str) else f"{grade:.2f}".replace(".", decimal_mark)


def infer_decimal_mark(cell: str) -> str:
    """Return the decimal mark of a number with up to two decimals."""
    return "," if re.search(r",\d\d?$", cell) else "."


def parse_id(sheet: Sheet, row: SheetRow, heading: str) -> str:
    """Return the id in a cell, unless a spreadsheet has rounded it."""
    cell = row.get(heading)
    if re.fullmatch(r"\d[.,]?\d*E\+\d+", cell):
        raise ValueError(
            f"{sheet.locate(row, heading)}: a spreadsheet has rounded this id to {cell}. Download "
            "the gradebook again, and do not save it from a spreadsheet."
        )
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell)


def choose_column(path: Path, titles: dict[str, str], column: str | None) -> str:
    """Return the one heading in `titles` that fits `column`. If several do, ask the user.

    `titles` maps each heading to its assignment's title.
    """
    headings = list(titles)
    if column:
        text = column.strip().lower()
        exact = [h for h in headings if text in (h.strip().lower(), titles[h].lower())]
        headings = exact or [heading for heading in headings if text in heading.lower()]
        if not headings:
            raise ValueError(
                f"{path} has no column {column!r}. It has {', '.join(map(repr, titles))}."
            )
    if not headings:
        raise ValueError(f"{path} has no assignment. Create it, and download the gradebook again.")
    if len(headings) == 1:
        return headings[0]
    options = "".join(
        f"\n  {number}. {heading}" for number, heading in enumerate(headings, start=1)
    )
    question = f"Which column of {path} is this assignment?{options}\n"
    if sys.stdin and sys.stdin.isatty():
        reply = input(f"{question}Its number: ").strip()
        if reply.isdecimal() and 1 <= int(reply) <= len(headings):
            return headings[int(reply) - 1]
    raise ValueError(f'{question}Name it, as in --column "{titles[headings[0]]}".')
