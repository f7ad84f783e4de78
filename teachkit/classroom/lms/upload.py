"""Building the gradebook file to upload, which holds only the grades that are to change."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum

from teachkit.classroom.grading.csv_io.merge import get_notes
from teachkit.classroom.grading.records import (
    EXCUSED,
    GradeRecord,
    UploadedGrade,
    UploadSnapshot,
    get_assignment_key,
)
from teachkit.classroom.grading.serialization import compute_hash
from teachkit.classroom.grading.store import GradeStore
from teachkit.classroom.lms.base import (
    Grade,
    Gradebook,
    GradeUpload,
    RosterEntry,
    are_equal_grades,
    format_grade,
)
from teachkit.classroom.lms.upload_edits import GRADE_FIELD, get_upload_target
from teachkit.classroom.sheets import escape_formula, format_number, format_sheet, parse_number


class Notice(StrEnum):
    """Why a student is listed in the summary. The value is the heading."""

    MANUAL_GRADE = "Already graded by hand in the gradebook, and kept. To get ours, empty the cell"
    PENALIZED = (
        "Lower on the site than our grade, by its penalty for late or missing work. Ours is sent"
    )
    NOT_ASSIGNED = "Not assigned this work on the site, and so left out"
    CAPPED = "Above the site's maximum, and so lowered to it"
    NOT_A_NUMBER = "Has a score that the site cannot import. Enter it there"
    OUTDATED = "Has no grade now, but our earlier one is still on the site. Change it there"
    UNGRADED = "Handed in, but has no grade"
    NO_SUBMISSION = "Handed in nothing, and left blank"


@dataclass(frozen=True)
class StudentGrade:
    """The records that count for one student, and their total in the gradebook's points."""

    entry: RosterEntry
    records: list[GradeRecord]
    grade: Grade | None


class UploadBuilder:
    """Compares grades with a downloaded `gradebook`, and records in `store` what it exports."""

    def __init__(
        self,
        store: GradeStore,
        gradebook: Gradebook,
        download_hash: str,
        set_names: tuple[str, ...],
    ) -> None:
        self.store, self.gradebook, self.site = store, gradebook, gradebook.site
        self.download_hash = download_hash
        self.assignment = get_assignment_key(" ".join([*set_names, gradebook.grade_heading]))
        self.history = store.load_uploaded_grades(self.assignment)
        self.now = datetime.now(UTC).isoformat(timespec="seconds")
        self.rows: dict[str, dict[str, str]] = {}
        self.is_download_reused = False
        self.comment_headings: dict[str, None] = {}
        self.notices: dict[Notice, list[str]] = defaultdict(list)

    def add_student(self, student: StudentGrade) -> Grade | None:
        """Add the student's row if it changes anything. Return the grade that they will have."""
        entry, site = student.entry, self.site
        cell, name = entry.row.get(self.gradebook.grade_heading), entry.display_name
        if not site.is_assigned(cell):
            self.notices[Notice.NOT_ASSIGNED] += [name] if student.records else []
            return student.grade
        edits = self.store.get_edits(get_upload_target(self.assignment, entry.id))
        typed, on_site = edits.get(GRADE_FIELD), site.parse_grade(cell)
        grade = self._limit_grade(name, site.parse_grade(typed) if typed else student.grade)
        is_penalized = on_site is not None and self._is_penalized(student, on_site)
        is_replaceable = on_site is None or is_penalized or self._was_exported(entry, on_site)
        if not is_replaceable and not self.is_equal(on_site, grade):
            self._report_kept(name, cell, student.grade)
            grade = None
        elif typed and not self.is_equal(grade, student.grade):
            self._report_kept(name, typed, student.grade)
        elif student.grade is None and not any(record.is_pending for record in student.records):
            notice = Notice.UNGRADED if student.records else Notice.NO_SUBMISSION
            self.notices[notice if on_site is None else Notice.OUTDATED].append(name)

        comments = {h: text for h, text in get_notes(edits).items() if text != entry.row.get(h)}
        self.comment_headings |= dict.fromkeys(comments)
        if grade is not None:
            self._add_row(student, grade, on_site, is_penalized, comments, is_typed=bool(typed))
        elif comments:
            self.rows[entry.id] = entry.row.cells | comments
        return grade if grade is not None else None if is_replaceable else on_site

    def build_sheet(self) -> bytes:
        """Return the file, and store it as the base for reading edits back."""
        gradebook = self.gradebook
        columns = self.site.list_upload_columns(gradebook) | {h: h for h in self.comment_headings}
        verbatim = {gradebook.id_heading, *self.site.list_comment_headings(gradebook)}
        rows = {
            roster_id: {
                new: cells.get(old, "") if old in verbatim else escape_formula(cells.get(old, ""))
                for old, new in columns.items()
            }
            for roster_id, cells in self.rows.items()
        }
        lines = [[*columns.values()], *([*cells.values()] for cells in rows.values())]
        content = format_sheet(lines, gradebook.sheet.delimiter, self.site.quoting)
        snapshot = UploadSnapshot(
            self.assignment, gradebook.id_heading, columns[gradebook.grade_heading], rows
        )
        self.store.add_upload(compute_hash(content), snapshot)
        return content

    def _add_row(
        self,
        student: StudentGrade,
        grade: Grade,
        on_site: Grade | None,
        is_penalized: bool,
        comments: dict[str, str],
        is_typed: bool,
    ) -> None:
        entry, history = student.entry, self.history[student.entry.id]
        text = grade if isinstance(grade, str) else format_number(grade)
        # After an export from this download, the site may no longer hold what the download shows.
        is_stale = any(each.download_hash == self.download_hash for each in history)
        is_repeated = is_stale and (history[-1].grade, history[-1].download_hash) == (
            text,
            self.download_hash,
        )
        exported_at = history[-1].exported_at if is_repeated else self.now
        cells = self.site.build_upload_cells(
            self.gradebook,
            GradeUpload(entry.row.cells | comments, grade, exported_at, student.records),
        )
        if is_penalized:
            is_on_site = {each.grade for each in history} == {text}
        else:
            is_on_site = self.is_equal(on_site, grade) and all(
                each.grade == text for each in history[-1:]
            )
        has_feedback = any(
            cells.get(h, "") not in ("", entry.row.get(h))
            for h in self.site.list_comment_headings(self.gradebook)
        )
        # A typed grade stays in the file, where it can be emptied.
        if is_on_site and not (is_stale or comments or has_feedback or is_typed):
            if not history or history[-1].download_hash or not history[-1].exported_at:
                self.store.add_uploaded_grade(
                    self.assignment, entry.id, UploadedGrade(text, "", self.now)
                )
            return
        self.is_download_reused |= is_stale
        if is_penalized:
            self.notices[Notice.PENALIZED].append(
                f"{entry.display_name}: {on_site:g}, and ours {text}"
            )
        if not is_repeated:
            self.store.add_uploaded_grade(
                self.assignment, entry.id, UploadedGrade(text, self.download_hash, self.now)
            )
        self.rows[entry.id] = entry.row.cells | comments | cells

    def _limit_grade(self, name: str, grade: Grade | None) -> Grade | None:
        """Return the nearest grade that the site imports, if there is one."""
        max_points = self.gradebook.max_points
        if isinstance(grade, str):
            if grade == EXCUSED and self.site.accepts_excused:
                return grade
            self.notices[Notice.NOT_A_NUMBER].append(f"{name}: {grade}")
            return None
        if grade and max_points and grade > max_points and not self.site.accepts_extra_credit:
            self.notices[Notice.CAPPED].append(f"{name}: {format_number(grade)}")
            return max_points
        return grade

    def _is_penalized(self, student: StudentGrade, on_site: Grade) -> bool:
        """Return whether the site's own policy explains `on_site`, and not a manual entry."""
        if not self.site.deducts_late_points or isinstance(on_site, str) or not student.grade:
            return False
        if self._was_exported(student.entry, on_site):
            return False
        site_files = [
            record.submission.site_file for record in student.records if record.submission
        ]
        is_late = any(each and each.is_late for each in site_files)
        if (
            on_site == 0 and site_files and (is_late or not any(site_files))
        ):  # missing at the deadline
            return True
        exported = [parse_number(each.grade) or 0 for each in self.history[student.entry.id]]
        return is_late and on_site < max(exported, default=0)

    def _was_exported(self, entry: RosterEntry, grade: Grade) -> bool:
        """Return whether `grade` may be ours: exported since a download last showed one of ours."""
        history = self.history[entry.id]
        shown = [i for i, each in enumerate(history) if each.exported_at and not each.download_hash]
        is_old_download = any(each.download_hash == self.download_hash for each in history)
        start = shown[-1] if shown and not is_old_download else 0
        exported = (self.site.parse_grade(each.grade) for each in history[start:])
        return any(self.is_equal(grade, each) for each in exported)

    def is_equal(self, first: Grade | None, second: Grade | None) -> bool:
        return are_equal_grades(first, second, self.gradebook.tolerance)

    def _report_kept(self, name: str, kept: str, grade: Grade | None) -> None:
        ours = "" if grade is None else f", not {format_grade(grade, self.gradebook.decimal_mark)}"
        self.notices[Notice.MANUAL_GRADE].append(f"{name}: {kept}{ours}")
