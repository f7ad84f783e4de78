"""Canvas: `NAME_[LATE_]USERID_ATTACHMENTID_original`, and the gradebook's CSV.

Its import posts every cell that differs from the live gradebook, blanks included. Its feedback
upload gives each file the name of the student's own, so the two must have one format.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from teachkit.classroom.grading.feedback import FeedbackPage
from teachkit.classroom.lms import base
from teachkit.classroom.lms.base import CourseSite, Gradebook, Match, RosterEntry, RosterIndex
from teachkit.classroom.paths import is_notebook
from teachkit.classroom.sheets import Sheet, SheetRow, parse_grouped_number, parse_sheet
from teachkit.classroom.submissions.layout import Layout
from teachkit.classroom.submissions.names import StudentIndex, is_personal_name, split_words
from teachkit.classroom.submissions.records import FileReader, SiteFile, SiteName
from teachkit.classroom.zips import build_zip

NAME_HEADINGS = ("Student", "LastName", "FirstName")
LOGIN_HEADINGS = ("SIS User ID", "SIS Login ID")
IDENTITY_HEADINGS = (
    *NAME_HEADINGS,
    "ID",
    *LOGIN_HEADINGS,
    "Integration ID",
    "Root Account",
    "Section",
)
ANONYMOUS_PATTERN = re.compile(
    r"(?P<late>LATE_)?anon_(?P<id>[a-z0-9]+)_(?:(?P<attachment>\d+)_.|(?:link|text)\.html$)", re.I
)
# What follows the name. It is a lookahead, as a name and the original file name can hold numbers.
SUFFIX_PATTERN = re.compile(
    r"(?=_(?P<late>LATE_)?(?P<id>\d+)_(?:(?P<attachment>\d+)_.|(?:link|text)\.html$))", re.I
)


class Canvas(CourseSite):
    name = SiteName.CANVAS
    accepts_excused = deducts_late_points = True
    group_heading = (
        "Groups. For all members to get the grade, list their ids in `student_id`, with ;"
    )

    def parse_paths(
        self, files: Mapping[str, FileReader], index: StudentIndex, layout: Layout | None
    ) -> dict[str, SiteFile]:
        """A name such as `hw_4_20231234_ada.ipynb` fits the scheme by chance, and is left out."""
        parsed = {path: each for path in files if (each := _parse_path(path, index.ids))}
        if layout:
            return parsed if layout is Layout.CANVAS else {}
        names_by_id = defaultdict(set)
        for each in parsed.values():
            names_by_id[each.student_id].add(each.student_name.casefold())
        parsed = {
            path: each
            for path, each in parsed.items()
            if len(names_by_id[each.student_id]) == 1
            and (
                is_personal_name(each.student_name, is_directory=False)
                or (each.student_id in index.ids and len(each.student_id) > 2)
            )
        }
        notebook_counts = Counter(
            each.student_id for path, each in parsed.items() if is_notebook(path)
        )
        if len({each.student_name.casefold() for each in parsed.values()}) == 1:
            for path, each in parsed.items():
                if notebook_counts[each.student_id] > 1 and each.student_id not in index.ids:
                    raise ValueError(
                        f"{path} and the files like it could all be from one student, named as "
                        "Canvas does, or each from another. Add --layout canvas or --layout files."
                    )
        return parsed

    def parse_gradebook(self, path: Path, content: bytes, column: str | None) -> Gradebook | None:
        def is_header(cells: list[str], _: list[str]) -> bool:
            return "ID" in cells and ("Student" in cells or "LastName" in cells)

        if not (sheet := parse_sheet(path, content, is_header, IDENTITY_HEADINGS)):
            return None
        entries, points_row = [], SheetRow(0, {})
        for row in sheet.rows:
            name = ", ".join(filter(None, map(row.get, NAME_HEADINGS)))
            if (user_id := base.parse_id(sheet, row, "ID")).isdecimal():
                row = replace(row, cells=row.cells | {"Student": name, "ID": user_id})
                entries.append(RosterEntry(user_id, name, row, tuple(map(row.get, LOGIN_HEADINGS))))
            elif base.join_words(name) == "pointspossible":
                points_row = row
        heading = _choose_assignment(sheet, points_row, column)
        points = points_row.get(heading)
        max_points = parse_grouped_number(points)
        if points_row.cells and max_points is None:
            raise ValueError(f"{path} gives no points possible for {heading!r}. Set them.")
        return Gradebook(
            self, sheet, entries, "ID", heading, max_points, base.infer_decimal_mark(points)
        )

    def list_upload_columns(self, gradebook: Gradebook) -> dict[str, str]:
        # The importer reads these by position. `Student` works with split names too.
        header = gradebook.sheet.header
        logins = LOGIN_HEADINGS if all(heading in header for heading in LOGIN_HEADINGS) else ()
        return {h: h for h in ("Student", "ID", *logins, "Section", gradebook.grade_heading)}

    def match_file(self, site_file: SiteFile, roster: RosterIndex) -> Match:
        entry = roster.by_id.get(site_file.student_id)
        if entry is None and site_file.student_name.startswith("anon "):
            return Match(reason="it is anonymous: post the grades, and download it again")
        # A group's file has the group's name, and one member's id.
        is_group = bool(entry and not _resembles_name(site_file.student_name, entry.name))
        return roster.match_id(site_file.student_id, is_group)

    def is_assigned(self, cell: str) -> bool:
        return cell.upper() != "N/A"

    def package_feedback(
        self, site_file: SiteFile, path: str, pages: list[FeedbackPage]
    ) -> dict[str, bytes]:
        if not (prefix := site_file.feedback_prefix):
            return {}
        page = FeedbackPage(pages[0].name, "\n".join(page.body for page in pages))
        attachment = next(part for part in path.split("/") if _parse_file_name(part, ())).lower()
        if is_notebook(attachment):
            return {f"{prefix}feedback.ipynb": _build_notebook(page)}
        if attachment.endswith(".zip"):
            return {f"{prefix}feedback.zip": build_zip({"feedback.html": page.to_html()})}
        return {f"{prefix}feedback.html": page.to_html()} if attachment.endswith(".html") else {}


def _parse_path(path: str, known_ids: Collection[str]) -> SiteFile | None:
    return next(filter(None, (_parse_file_name(part, known_ids) for part in path.split("/"))), None)


def _parse_file_name(name: str, known_ids: Collection[str]) -> SiteFile | None:
    if "." not in name:  # a directory, and not a file or a zip
        return None
    if match := ANONYMOUS_PATTERN.match(name):
        student_name, prefix = f"anon {match['id']}", "anon"
    elif matches := [each for each in SUFFIX_PATTERN.finditer(name) if each.start()]:
        # In team_1_101_9001_04_ridge.ipynb, the id is the first number that could be one.
        match = max(
            matches, key=lambda m: (bool(m["late"]), m["id"] in known_ids, len(m["id"]) > 2)
        )
        student_name = name[: match.start()]
        # On upload, the first two numbers are taken for the ids.
        prefix = re.sub(r"^(?=\d*$)", "student", student_name.replace("_", "-"))
    else:
        return None
    attachment_id = match["attachment"] or ""
    return SiteFile(
        SiteName.CANVAS,
        student_name,
        match["id"],
        is_late=bool(match["late"]),
        attachment_id=attachment_id,
        feedback_prefix=f"{prefix}_{match['id']}_{attachment_id}_" if attachment_id else "",
    )


def _choose_assignment(sheet: Sheet, points_row: SheetRow, column: str | None) -> str:
    titles = {
        heading: re.sub(r" \(\d+\)$", "", heading)
        for heading in sheet.header
        if heading.strip() not in (*IDENTITY_HEADINGS, "")
        and "read only" not in points_row.get(heading).lower()
    }
    assignments = {
        heading: title
        for heading, title in titles.items()
        if heading != title or parse_grouped_number(points_row.get(heading))
    }
    return base.choose_column(sheet.path, titles if column else assignments or titles, column)


def _resembles_name(file_prefix: str, name: str) -> bool:
    joined = base.join_words(file_prefix)
    return joined == base.join_words(name) or any(
        len(w) > 1 and w in joined for w in split_words(name)
    )


def _build_notebook(page: FeedbackPage) -> bytes:
    """Return a notebook whose one cell is the page. As one line of HTML, none of it is Markdown."""
    body = page.body
    for character in "\n\r$\\`":
        body = body.replace(character, f"&#{ord(character)};")
    source = f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'
    cell = {"cell_type": "markdown", "id": "feedback", "metadata": {}, "source": source}
    return json.dumps(
        {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    ).encode()
