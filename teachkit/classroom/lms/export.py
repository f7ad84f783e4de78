"""Matching the grade records to a gradebook, and exporting its upload file and feedback zip."""

import html
from collections import defaultdict
from dataclasses import replace

from teachkit.classroom.grading.feedback import FeedbackPage
from teachkit.classroom.grading.outputs import OutputPaths
from teachkit.classroom.grading.records import GradeRecord, RosterMatch
from teachkit.classroom.grading.store import GradeStore
from teachkit.classroom.grading.summary import Sections
from teachkit.classroom.grading.totals import RecordBuilder
from teachkit.classroom.lms.base import Grade, Gradebook, Match, RosterEntry
from teachkit.classroom.lms.matching import RosterMatcher
from teachkit.classroom.lms.upload import Notice, StudentGrade, UploadBuilder
from teachkit.classroom.sheets import format_number
from teachkit.classroom.zips import build_zip
from teachkit.notices import count

REUSE_ADVICE = (
    "This gradebook was used before. If grades were entered on the site since, download it again."
)


class GradebookExport:
    """The export of `set_names` to one downloaded `gradebook`. Call its methods in order."""

    def __init__(
        self,
        store: GradeStore,
        gradebook: Gradebook,
        download_hash: str,
        set_names: tuple[str, ...],
    ) -> None:
        self.store, self.gradebook, self.set_names = store, gradebook, set_names
        self.matcher = RosterMatcher(gradebook)
        self.upload = UploadBuilder(store, gradebook, download_hash, set_names)
        self.matches: dict[int, Match] = {}  # by row
        self.students: list[StudentGrade] = []
        self.site_grades: dict[RosterEntry, Grade | None] = {}
        self.sections: Sections = defaultdict(list)

    def match_records(self, records: list[GradeRecord]) -> list[GradeRecord]:
        """Return `records`, with what the gradebook says about their students."""
        counted = [
            record
            for record in records
            if record.row.set_name in ("", *self.set_names)
            and (record.path or record.score_text)
            and not record.is_withdrawn
        ]
        updated = {}
        for record, match in self.matcher.match_records(counted).items():
            self.matches[record.row.id] = match
            names = "; ".join(entry.name for entry in match.entries if entry.name)
            is_late = any(entry.is_late for entry in match.entries)
            roster_match = RosterMatch(names, match.is_group, is_late)
            if not match.entries:
                self.sections["Not found in the gradebook"].append(
                    f"{record.path or record.name}: {match.reason}"
                )
                if not record.edits:  # it may be in another section's gradebook
                    continue
            if match.is_group:
                self.sections[self.gradebook.site.group_heading].append(f"{record.name}: {names}")
            if roster_match != record.roster_match:
                self.store.set_roster_match(record.row.id, roster_match)
                updated[record] = replace(record, roster_match=roster_match)
        return [updated.get(record, record) for record in records]

    def build_upload_sheet(self, records: list[GradeRecord], builder: RecordBuilder) -> bytes:
        records_by_entry = defaultdict(list)
        for record in records:
            for entry in self.matches.get(record.row.id, Match()).entries:
                records_by_entry[entry].append(record)
        max_scores = {name: sum(builder.get_max_points(name).values()) for name in self.set_names}
        for entry in self.gradebook.entries:
            counted = _select_counted(records_by_entry[entry], self.set_names)
            if any(each.score_text and each not in counted for each in records_by_entry[entry]):
                paths = ", ".join(each.path or each.name for each in counted)
                self.sections["Has several rows, of which this counts"].append(
                    f"{entry.display_name}: {paths}"
                )
            student = StudentGrade(
                entry, counted, _compute_grade(counted, max_scores, self.gradebook)
            )
            self.students.append(student)
            self.site_grades[entry] = self.upload.add_student(student)
        return self.upload.build_sheet()

    def build_feedback_zip(self, pages: dict[str, FeedbackPage], paths: OutputPaths) -> bytes:
        """Return the zip of the counted records' `pages`, and describe what there is to upload."""
        site = self.gradebook.site
        files: dict[str, bytes] = {}
        for student in self.students:
            records_by_submission = defaultdict(list)
            for record in student.records:
                if record.submission:
                    records_by_submission[record.submission].append(record)
            for submission, records in records_by_submission.items():
                own_pages = [
                    self._add_site_grade(pages[r.row.page_name], r, student) for r in records
                ]
                site_file = submission.site_file
                is_own_site = site_file and site_file.site is site.name
                members = (
                    site.package_feedback(site_file, submission.path, own_pages)
                    if site_file and is_own_site
                    else {}
                )
                files |= members
                if not members:
                    self.sections["Feedback that cannot be uploaded in bulk"] += [
                        f"{student.entry.display_name}: {record.row.page_name}"
                        for record in records
                    ]
        self._describe_upload(paths, len(files))
        return build_zip(files)

    def _add_site_grade(
        self, page: FeedbackPage, record: GradeRecord, student: StudentGrade
    ) -> FeedbackPage:
        """Say on `page` if the site's grade is another. A group's members share their page."""
        grade = self.site_grades[student.entry]
        if (
            grade is None
            or self.upload.is_equal(grade, student.grade)
            or self.matches[record.row.id].is_group
        ):
            return page
        text = html.escape(grade if isinstance(grade, str) else format_number(grade))
        note = f"<p><strong>Your instructor has set your grade to {text}.</strong></p>"
        return replace(page, body=page.body.replace("</h1>", f"</h1>{note}", 1))

    def _describe_upload(self, paths: OutputPaths, file_count: int) -> None:
        gradebook, notices = self.gradebook, self.upload.notices
        unfinished = {
            entry.display_name
            for each in self.store.list_unexecuted_submissions()
            for entry in self.matcher.match_file(
                self.store.get_student(each.student_key).name, each.site_file
            ).entries
        }
        notices[Notice.UNGRADED] += [
            name for name in notices[Notice.NO_SUBMISSION] if name in unfinished
        ]
        notices[Notice.NO_SUBMISSION] = [
            name for name in notices[Notice.NO_SUBMISSION] if name not in unfinished
        ]
        self.sections |= {notice: notices[notice] for notice in Notice}
        is_pending = any(record.is_pending for each in self.students for record in each.records)
        condition = ", once the written answers are marked" if is_pending else ""
        scale = (
            f"out of {format_number(gradebook.max_points)}"
            if gradebook.max_points
            else "unscaled: it has no maximum"
        )
        self.sections[f"To upload to {gradebook.site.name}{condition}"] = [
            f"{paths.upload_sheet}, with {count(len(self.upload.rows), 'grade')} to change in "
            f"{gradebook.grade_heading!r}, {scale}",
            gradebook.site.describe_feedback(gradebook, paths.feedback_zip, file_count),
            *([REUSE_ADVICE] if self.upload.is_download_reused else []),
        ]


def _select_counted(records: list[GradeRecord], set_names: tuple[str, ...]) -> list[GradeRecord]:
    """Return for each set the record that was changed by hand, or else the highest.

    Which is highest is unknown while one of them is pending.
    """

    def get_rank(record: GradeRecord) -> tuple[bool, bool, bool, float]:
        is_manual = record.has_manual_points or bool(record.adjustment and record.score_text)
        return is_manual, record.is_pending, bool(record.score_text), record.score or 0

    by_set = {record.row.set_name: record for record in sorted(records, key=get_rank)}
    return [by_set[name] for name in set_names if name in by_set] or list(by_set.values())


def _compute_grade(
    records: list[GradeRecord], max_scores: dict[str, float], gradebook: Gradebook
) -> Grade | None:
    """Return the total, scaled to the gradebook's points, if every record has a score."""
    records = [record for record in records if record.row.set_name in max_scores]
    scores = [record.score for record in records if record.score is not None]
    if not records or len(scores) < len(records):
        return (records[0].score_text or None) if len(records) == 1 else None
    stated = {record.row.set_name: record.max_score for record in records}
    max_total = sum(stated.get(name) or max_score for name, max_score in max_scores.items())
    if not max_total:
        raise ValueError(
            f"the points of {' and '.join(max_scores)} are unknown. Give --assignment."
        )
    return round(sum(scores) * (gradebook.max_points or max_total) / max_total, 2)
