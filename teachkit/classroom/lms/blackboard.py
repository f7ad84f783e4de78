"""Blackboard: `ASSIGNMENT_USERNAME_attempt_TIME_original`, and the Grade Center's CSV.

Each attempt has a receipt. There is no upload of feedback files, so feedback goes into the CSV.
"""

import contextlib
import csv
import html
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from teachkit.classroom.grading.feedback import list_feedback_lines
from teachkit.classroom.lms import base
from teachkit.classroom.lms.base import (
    CourseSite,
    Grade,
    Gradebook,
    GradeUpload,
    Match,
    RosterEntry,
    RosterIndex,
)
from teachkit.classroom.sheets import parse_grouped_number, parse_sheet
from teachkit.classroom.submissions.layout import Layout
from teachkit.classroom.submissions.names import StudentIndex
from teachkit.classroom.submissions.records import FileReader, SiteFile, SiteName

USERNAME, STUDENT_ID, NAME_HEADINGS = "Username", "Student ID", ("Last Name", "First Name")
FEEDBACK, FEEDBACK_FORMAT = "Feedback to Learner", "Feedback Format"
COMMENT_HEADINGS = ("Grading Notes", "Notes Format", FEEDBACK, FEEDBACK_FORMAT)
FEEDBACK_START, FEEDBACK_END = "Automatic feedback:", "End of automatic feedback."
FILE_PATTERN = re.compile(
    r"(?P<prefix>.+_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:(?P<receipt>\.txt)|_.+)"
)
RECEIPT_PATTERN = re.compile(r"[^:\n]+: *(?P<name>.*?) *\((?P<username>[^()]+)\)\s*")
HEADING_PATTERN = re.compile(
    r"(?i)(?P<title>.*) \[[^][:]+: (?P<points>\d[\d., ]*?)(?: (?P<type>[^]\d]+))?\] *\|\d+"
)
UNGRADED_PATTERN = re.compile(r"(?i)(?:needs (?:grading|marking)|in progress) *(?:\((.*)\))?")
NON_POINT_TYPES = ("percentage", "letter", "text", "complete/incomplete")


class Blackboard(CourseSite):
    name = SiteName.BLACKBOARD
    quoting = csv.QUOTE_ALL

    def parse_paths(
        self, files: Mapping[str, FileReader], index: StudentIndex, layout: Layout | None
    ) -> dict[str, SiteFile]:
        matches = {}
        for path in files:
            if match := next(filter(None, map(FILE_PATTERN.fullmatch, path.split("/"))), None):
                matches[path] = match
        students = {}
        for path, match in matches.items():
            if match["receipt"] and (student := _read_receipt(files[path], match["prefix"])):
                students[match["prefix"]] = student
        prefixes = {match["prefix"] for match in matches.values()}
        titles = {prefix[: -len(username)] for prefix, (_, username) in students.items()}
        if not titles and len(prefixes) > 1:
            titles = {_find_common_title(prefixes)}
        site_files = {}
        for path, match in matches.items():
            prefix = match["prefix"]
            name, username = students.get(prefix) or (
                "",
                _infer_username(prefix, titles, index.ids),
            )
            site_files[path] = SiteFile(
                self.name,
                name or username,
                username,
                attempt_time=match["time"],
                feedback_prefix=f"{username}_",
                is_metadata=bool(match["receipt"]),
            )
        return site_files

    def parse_gradebook(self, path: Path, content: bytes, column: str | None) -> Gradebook | None:
        def is_header(cells: list[str], _: list[str]) -> bool:
            return USERNAME in cells and any(re.search(r"\] *\|\d+$", cell) for cell in cells)

        known_headings = (USERNAME, STUDENT_ID, *NAME_HEADINGS, *COMMENT_HEADINGS)
        if not (sheet := parse_sheet(path, content, is_header, known_headings)):
            return None
        # The heading of a calculated column has "up to" before its points, and does not match.
        matches = {h: match for h in sheet.header if (match := HEADING_PATTERN.fullmatch(h))}
        heading = base.choose_column(
            path, {h: match["title"] for h, match in matches.items()}, column
        )
        points, display_type = matches[heading]["points"], matches[heading]["type"] or ""
        if display_type.lower() in NON_POINT_TYPES:
            raise ValueError(f"{heading!r} in {path} is shown as {display_type}. Set it to Score.")
        entries = [
            RosterEntry(
                username,
                ", ".join(map(row.get, NAME_HEADINGS)).strip(", "),
                row,
                (row.get(STUDENT_ID), username),
            )
            for row in sheet.rows
            if (username := base.parse_id(sheet, row, USERNAME))
        ]
        cells = " ".join(entry.row.get(heading) for entry in entries)
        decimal_mark = "," if re.search(r"\d,(\d\d?|\d{4,})\b", f"{points} {cells}") else "."
        return Gradebook(
            self, sheet, entries, USERNAME, heading, parse_grouped_number(points), decimal_mark
        )

    def list_upload_columns(self, gradebook: Gradebook) -> dict[str, str]:
        names = [heading for heading in NAME_HEADINGS if heading in gradebook.sheet.header]
        comments = self.list_comment_headings(gradebook)
        return {
            heading: heading for heading in (*names, USERNAME, gradebook.grade_heading, *comments)
        }

    def list_comment_headings(self, gradebook: Gradebook) -> list[str]:
        return list(COMMENT_HEADINGS) if _has_comments(gradebook) else []

    def build_upload_cells(self, gradebook: Gradebook, upload: GradeUpload) -> dict[str, str]:
        cells = super().build_upload_cells(gradebook, upload)
        lines = [
            f"{line.title}: {line.points + '. ' if line.points else ''}{line.comment}".strip()
            for record in upload.records
            for line in list_feedback_lines(record)
        ]
        if lines and _has_comments(gradebook):
            before, _, rest = upload.cells.get(FEEDBACK, "").partition(FEEDBACK_START)
            after = rest.partition(FEEDBACK_END)[2]  # the instructor's own text stays around ours
            text = html.escape("\n".join([FEEDBACK_START, *lines, FEEDBACK_END]), quote=False)
            cells |= {
                FEEDBACK: f"{before.strip()}\n\n{text}{after}".strip(),
                FEEDBACK_FORMAT: "SMART_TEXT",
            }
        return cells

    def match_file(self, site_file: SiteFile, roster: RosterIndex) -> Match:
        entries = {
            entry
            for entry in roster.find_entries(site_file.student_id)
            if entry.id.lower() == site_file.student_id.lower()
        }
        return roster.match_id(entries.pop().id if len(entries) == 1 else site_file.student_id)

    def parse_grade(self, cell: str) -> Grade | None:
        if match := UNGRADED_PATTERN.fullmatch(cell):  # a new attempt, and any earlier grade
            cell = match[1] or ""
        return super().parse_grade(cell)

    def describe_feedback(self, gradebook: Gradebook, zip_path: Path, file_count: int) -> str:
        if _has_comments(gradebook):
            return f"Its `{FEEDBACK}` column holds the feedback."
        return (
            f"For feedback, download this column alone with its comments, and run again. "
            f"Or send the {file_count} pages in {zip_path} yourself."
        )


def _has_comments(gradebook: Gradebook) -> bool:
    """Return whether the download shows the comments, without which an upload could erase them."""
    return all(heading in gradebook.sheet.header for heading in COMMENT_HEADINGS)


def _read_receipt(read: FileReader, prefix: str) -> tuple[str, str] | None:
    """Return the full name and the username on a receipt's first line, if they fit `prefix`."""
    with contextlib.suppress(ValueError):
        first_line = read().decode("utf-8-sig", errors="replace").partition("\n")[0]
        if (match := RECEIPT_PATTERN.fullmatch(first_line)) and prefix.endswith(
            f"_{match['username']}"
        ):
            return match["name"], match["username"]
    return None


def _find_common_title(prefixes: set[str]) -> str:
    """Return the longest start of all `prefixes` that ends with an underscore."""
    title = min(prefixes).rpartition("_")[0]
    while not all(prefix.startswith(f"{title}_") for prefix in prefixes) and title:
        title = title.rpartition("_")[0]
    return f"{title}_"


def _infer_username(prefix: str, titles: set[str], known_ids: Collection[str]) -> str:
    """Split `ASSIGNMENT_USERNAME`, of which both parts may hold underscores."""
    suffixes = [prefix[match.end() :] for match in re.finditer("_", prefix)]
    after_title = [prefix.removeprefix(title) for title in titles if prefix.startswith(title)]
    return next(
        iter([*(each for each in suffixes if each in known_ids), *after_title, suffixes[-1]])
    )
