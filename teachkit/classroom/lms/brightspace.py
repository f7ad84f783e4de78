"""Brightspace: `USERID-ASSIGNMENTID - Name - TIME`, and the grade export's CSV.

The ids in a download appear nowhere in the gradebook, so students are matched by name.
"""

import contextlib
import re
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from teachkit.classroom.lms import base
from teachkit.classroom.lms.base import (
    CourseSite,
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

KEY_HEADINGS, NAME_HEADINGS = ("OrgDefinedId", "Username"), ("Last Name", "First Name")
EMAIL, END_OF_LINE = "Email", "End-of-Line Indicator"
INDEX_FILE = "index.html"
DATE_FORMATS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%d.%m.%Y", "%Y-%m-%d")
# A directory for each attempt or, in older downloads, a prefix of each file.
PATH_PATTERN = re.compile(
    r"(?P<ids>(?P<user_id>\d+)-\d+) - (?P<name>.+?) - "
    r"(?P<time>(?:(?! - ).)*\d{4}(?:(?! - ).)*\d\d(?: ?[AaPp]\.?[Mm]\.?)?)(?P<file_name> - .+)?"
)
HEADING_PATTERN = re.compile(
    r"(?i)(?P<heading>(?P<title>.+) Points Grade)"
    r"(?: *<[^<>]*?MaxPoints:(?P<points>[\d.,]+)[^<>]*>)?"
)


class Brightspace(CourseSite):
    name = SiteName.BRIGHTSPACE

    def parse_paths(
        self, files: Mapping[str, FileReader], index: StudentIndex, layout: Layout | None
    ) -> dict[str, SiteFile]:
        site_files, index_paths = {}, set()
        for path in files:
            parts = path.split("/")
            for depth, part in enumerate(parts):
                if match := PATH_PATTERN.fullmatch(part):
                    directory = part.removesuffix(match["file_name"] or "")
                    site_files[path] = SiteFile(
                        self.name,
                        match["name"].rpartition(" - ")[2],  # after any group or student number
                        match["user_id"],
                        attempt_time=_parse_time(match["time"]),
                        feedback_prefix=f"{directory} - "
                        if match["file_name"]
                        else f"{directory}/",
                    )
                    index_paths.add("/".join([*parts[:depth], INDEX_FILE]))
                    break
        metadata = SiteFile(self.name, "", "", is_metadata=True)
        return site_files | {path: metadata for path in index_paths if path in files}

    def parse_gradebook(self, path: Path, content: bytes, column: str | None) -> Gradebook | None:
        def is_header(cells: list[str], _: list[str]) -> bool:
            has_key = any(heading in cells for heading in KEY_HEADINGS)
            return has_key and (END_OF_LINE in cells or any(map(HEADING_PATTERN.fullmatch, cells)))

        known_headings = (*KEY_HEADINGS, *NAME_HEADINGS, EMAIL, END_OF_LINE)
        if not (sheet := parse_sheet(path, content, is_header, known_headings)):
            return None
        matches = {h: match for h in sheet.header if (match := HEADING_PATTERN.fullmatch(h))}
        heading = base.choose_column(
            path, {h: match["title"] for h, match in matches.items()}, column
        )
        if not (points := matches[heading]["points"]):
            raise ValueError(f"{heading!r} in {path} gives no MaxPoints. Export the grades again.")
        key_headings = [each for each in KEY_HEADINGS if each in sheet.header]
        id_heading = max(
            key_headings, key=lambda h: sum(bool(row.get(h).lstrip("#")) for row in sheet.rows)
        )
        entries = [
            RosterEntry(
                key,
                ", ".join(map(row.get, NAME_HEADINGS)).strip(", "),
                row,
                tuple(row.get(each).lstrip("#") for each in (*KEY_HEADINGS, EMAIL)),
            )
            for row in sheet.rows
            if (key := base.parse_id(sheet, row, id_heading).lstrip("#"))
        ]
        cells = [points, *(entry.row.get(heading) for entry in entries)]
        decimal_mark = min(map(base.infer_decimal_mark, cells))
        return Gradebook(
            self, sheet, entries, id_heading, heading, parse_grouped_number(points), decimal_mark
        )

    def list_upload_columns(self, gradebook: Gradebook) -> dict[str, str]:
        keys = {heading: heading for heading in KEY_HEADINGS if heading in gradebook.sheet.header}
        import_heading = HEADING_PATTERN.sub(r"\g<heading>", gradebook.grade_heading, count=1)
        return keys | {gradebook.grade_heading: import_heading, END_OF_LINE: END_OF_LINE}

    def build_upload_cells(self, gradebook: Gradebook, upload: GradeUpload) -> dict[str, str]:
        return super().build_upload_cells(gradebook, upload) | {END_OF_LINE: "#"}

    def match_file(self, site_file: SiteFile, roster: RosterIndex) -> Match:
        if len(entries := roster.find_entries(site_file.student_name)) == 1:
            return Match(tuple(entries))
        return Match(
            reason=f"{len(entries) or 'no'} students have that name. Export the gradebook with "
            "names, or put the student's OrgDefinedId or username in student_id"
        )


def _parse_time(text: str) -> str:
    """Return a time such as "Sep 24, 2024 926 PM" in ISO format, or "" if it is ambiguous."""
    if not (match := re.fullmatch(r"(?i)(.+) (\d\d?)[:_]?(\d\d) ?(?:([ap])\.?m\.?)?", text)):
        return ""
    date, hour, minute, half_day = match.groups()
    hour = int(hour) % 12 + (12 if half_day.lower() == "p" else 0) if half_day else int(hour)
    for date_format in DATE_FORMATS:
        with contextlib.suppress(ValueError):
            day = datetime.strptime(date.replace(",", ""), date_format)
            return day.replace(hour=hour, minute=int(minute)).isoformat()
    return ""
