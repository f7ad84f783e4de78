"""Moodle: `Name_NUMBER_assignsubmission_file`, and the offline grading worksheet.

The worksheet's headings are in the interface's language, so columns are also found by their cells.
Its import silently skips a row whose date is older than Moodle's record, a grade above the
maximum, and in version 5.3 a grade of 0. An empty comment erases the stored one.
"""

import re
from collections.abc import Mapping
from pathlib import Path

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
from teachkit.classroom.sheets import POINTS_TOLERANCE, Sheet, SheetRow, parse_number, parse_sheet
from teachkit.classroom.submissions.layout import Layout
from teachkit.classroom.submissions.names import StudentIndex, split_words
from teachkit.classroom.submissions.records import FileReader, SiteFile, SiteName

IDENTIFIER, FULL_NAME, GRADE = "Identifier", "Full name", "Grade"
MAXIMUM, SCALE, MODIFIED = "Maximum grade", "Scale", "Last modified (grade)"
ENGLISH_HEADINGS = (IDENTIFIER, FULL_NAME, GRADE, MAXIMUM, SCALE, MODIFIED)
PATH_PATTERN = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?")
PARTICIPANT_PATTERN = re.compile(r"[^\W\d][^\d@]*(\d+)")  # "Participant 7", in any language
LATE_PATTERN = re.compile(r" - \d[^-]* late( -|$)")
DATE_PATTERN = re.compile(r"-|(?=.*\d{4}).*\d[:.]\d\d.{0,12}")
ZERO = "0.000001"  # which Moodle stores as exactly 0


class Moodle(CourseSite):
    name = SiteName.MOODLE
    has_global_ids = accepts_extra_credit = False

    def parse_paths(
        self, files: Mapping[str, FileReader], index: StudentIndex, layout: Layout | None
    ) -> dict[str, SiteFile]:
        return {path: site_file for path in files if (site_file := _parse_path(path))}

    def parse_gradebook(self, path: Path, content: bytes, column: str | None) -> Gradebook | None:
        if not (sheet := parse_sheet(path, content, _is_header, ENGLISH_HEADINGS)):
            return None
        header = sheet.header
        if SCALE in header:
            raise ValueError(f"the assignment in {path} is graded on a scale. Set it to points.")
        id_heading = IDENTIFIER if IDENTIFIER in header else next(filter(str.strip, header))
        rows = {
            row.number: (match[1], row)
            for row in sheet.rows
            if (match := PARTICIPANT_PATTERN.fullmatch(row.get(id_heading)))
        }
        if not rows:
            return Gradebook(self, sheet, [], id_heading, GRADE, None)
        student_rows = [row for _, row in rows.values()]
        grade_heading, maximum = _find_grade_column(sheet, student_rows, id_heading, column)
        before_grade = header[header.index(id_heading) + 1 : header.index(grade_heading)]
        name_heading = _find_name_column(header, before_grade, student_rows)
        entries = []
        for number, row in rows.values():
            identifiers = tuple(
                row.get(heading) for heading in before_grade if heading != name_heading
            )
            is_late = any(LATE_PATTERN.search(cell) for cell in identifiers)
            name = row.get(name_heading) if name_heading else ""
            entries.append(RosterEntry(number, name, row, identifiers, is_late))
        # Grades are shown with as many decimals as the maximum.
        tolerance = max(0.51 * 10.0 ** -len(re.sub(r"^\d*[.,]?", "", maximum)), POINTS_TOLERANCE)
        decimal_mark = "," if "," in maximum else "."
        gradebook = Gradebook(
            self,
            sheet,
            entries,
            id_heading,
            grade_heading,
            parse_number(maximum),
            decimal_mark,
            tolerance,
        )
        _find_date_column(gradebook)  # so that its absence is reported before grading
        return gradebook

    def list_upload_columns(self, gradebook: Gradebook) -> dict[str, str]:
        header = gradebook.sheet.header
        described = header[header.index(gradebook.id_heading) :][:2]  # the name, for people
        headings = [*described, gradebook.grade_heading, _find_date_column(gradebook)]
        return {heading: heading for heading in headings}

    def list_comment_headings(self, gradebook: Gradebook) -> list[str]:
        header = gradebook.sheet.header
        return header[header.index(_find_date_column(gradebook)) + 1 :]

    def build_upload_cells(self, gradebook: Gradebook, upload: GradeUpload) -> dict[str, str]:
        """The date admits the row, unless its grade was changed on the site after the export."""
        mark = gradebook.decimal_mark
        grade = base.format_grade(upload.grade, mark) if upload.grade else ZERO.replace(".", mark)
        return {gradebook.grade_heading: grade, _find_date_column(gradebook): upload.exported_at}

    def parse_grade(self, cell: str) -> Grade | None:
        value = parse_number(cell)  # thousands are never grouped, and there may be three decimals
        return value if value is not None else cell or None

    def match_file(self, site_file: SiteFile, roster: RosterIndex) -> Match:
        """The number is a participant's or a group's, and only the name tells which."""
        entry, name = roster.by_id.get(site_file.student_id), site_file.student_name
        if entry and sorted(base.join_words(entry.name)) == sorted(base.join_words(name)):
            return Match((entry,))
        if members := roster.by_identifier.get(base.join_words(name)):
            return Match(tuple(sorted(members, key=lambda each: each.row.number)), is_group=True)
        if entry and not set(split_words(entry.name)) <= set(split_words(name)):
            question = "Is the worksheet for this assignment?"
            return Match(reason=f"number {site_file.student_id} is {entry.name}. {question}")
        return roster.match_id(site_file.student_id)


def _parse_path(path: str) -> SiteFile | None:
    *directories, file_name = path.split("/")
    for part in [*directories, file_name]:
        if match := PATH_PATTERN.match(part):
            prefix = f"{part}/" if part in directories else match[0].rstrip("_") + "_"
            return SiteFile(
                SiteName.MOODLE, match["name"], match["id"] or "", feedback_prefix=prefix
            )
    return None


def _is_header(cells: list[str], next_cells: list[str]) -> bool:
    if sum(map(bool, cells)) < 3:
        return False
    return IDENTIFIER in cells or bool(
        PARTICIPANT_PATTERN.fullmatch(next(filter(None, next_cells), ""))
    )


def _find_grade_column(
    sheet: Sheet, rows: list[SheetRow], id_heading: str, column: str | None
) -> tuple[str, str]:
    """Return the heading of the grades, and the maximum grade as written, if there is one."""
    header = sheet.header[sheet.header.index(id_heading) + 1 :]
    values = {heading: {parse_number(row.get(heading)) for row in rows} for heading in header}
    constant = [heading for heading in header if len(values[heading]) == 1 and all(values[heading])]
    if GRADE in sheet.header and GRADE not in header:
        raise ValueError(f"the columns of {sheet.path} were reordered. Download it again.")
    next_headings = dict(zip(header, [*header[1:], None], strict=False))
    # In every language, the maximum is the same number in each row, and follows the grade.
    candidates = [
        heading
        for heading, following in next_headings.items()
        if following in constant and next_headings[following] not in constant
    ]
    if column or not (candidates or GRADE in header):
        candidates = header
    elif GRADE in header:
        candidates = [GRADE]
    grade_heading = base.choose_column(sheet.path, {each: each for each in candidates}, column)
    max_heading = MAXIMUM if MAXIMUM in header else next_headings[grade_heading]
    if max_heading in constant:
        return grade_heading, rows[0].get(max_heading)
    if MAXIMUM in header:
        raise ValueError(f"the maximum grade in {sheet.path} is not one number. Download it again.")
    return grade_heading, ""


def _find_name_column(
    header: list[str], before_grade: list[str], rows: list[SheetRow]
) -> str | None:
    if FULL_NAME in header:
        return FULL_NAME
    if IDENTIFIER in header or not before_grade:
        return None
    # Under anonymous marking there are no names, and the status, which repeats, comes first.
    is_distinct = 2 * len({row.get(before_grade[0]) for row in rows}) > len(rows)
    return before_grade[0] if is_distinct else None


def _find_date_column(gradebook: Gradebook) -> str:
    """Return the heading of "Last modified (grade)", which is the last column of dates."""
    header = gradebook.sheet.header
    if MODIFIED in header:
        return MODIFIED
    for heading in [] if IDENTIFIER in header else reversed(header):
        if all(DATE_PATTERN.fullmatch(entry.row.get(heading)) for entry in gradebook.entries[:50]):
            return heading
    raise ValueError(
        f"{gradebook.sheet.path} lacks `{MODIFIED}`, which Moodle needs. Download it again."
    )
