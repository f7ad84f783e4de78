"""Finding the students of each grade record in a gradebook. A doubtful record matches nobody."""

from collections import defaultdict

from teachkit.classroom.grading.records import Column, GradeRecord
from teachkit.classroom.lms.base import Gradebook, Match, RosterEntry, RosterIndex, join_words
from teachkit.classroom.submissions.records import SiteFile, SiteName

TYPE_ID_ADVICE = "put the right one's id in student_id"


class RosterMatcher:
    def __init__(self, gradebook: Gradebook) -> None:
        self.site, self.roster = gradebook.site, RosterIndex(gradebook.entries)

    def match_records(self, records: list[GradeRecord]) -> dict[GradeRecord, Match]:
        """Match each record. Stored students who share a name match nobody by that name."""
        namesakes: dict[tuple[str, str], set[int]] = defaultdict(set)
        for record in records:
            if (student := record.row.student) and self._is_matched_by_name(record):
                namesakes[student.base_name.casefold(), record.row.set_name].add(student.key)
        matches = {}
        for record in records:
            student, submission = record.row.student, record.submission
            if typed_id := record.edits.get(Column.STUDENT_ID):
                matches[record] = self._match_typed_ids(typed_id)
            elif (
                student
                and self._is_matched_by_name(record)
                and len(namesakes[student.base_name.casefold(), record.row.set_name]) > 1
            ):
                matches[record] = Match(reason=f"another student has that name: {TYPE_ID_ADVICE}")
            else:
                site_file = submission.site_file if submission else None
                if student and student.site and not site_file:  # they sent this one by email
                    site_file = SiteFile(student.site, student.name, student.site_id)
                matches[record] = self.match_file(record.name, site_file)
        return matches

    def match_file(self, name: str, site_file: SiteFile | None) -> Match:
        if site_file and site_file.site is not self.site.name:
            return Match(
                reason=f"it is from {site_file.site}, and the gradebook from {self.site.name}"
            )
        if site_file:
            return self.site.match_file(site_file, self.roster)
        entries = self.roster.find_entries(name)
        if self.site.has_global_ids and name in self.roster.by_id:
            entries = entries | {self.roster.by_id[name]}
        if len(entries) == 1:
            return Match(tuple(entries))
        return Match(reason=f"{len(entries) or 'no'} students have that name: {TYPE_ID_ADVICE}")

    def _is_matched_by_name(self, record: GradeRecord) -> bool:
        is_edited = Column.STUDENT_ID in record.edits or Column.STUDENT in record.edits
        site = record.row.student and record.row.student.site
        return not is_edited and site in (None, SiteName.BRIGHTSPACE)

    def _match_typed_ids(self, cell: str) -> Match:
        """Match each id, login or student number in `cell`. A spreadsheet drops leading zeros."""
        entries: list[RosterEntry] = []
        for text in filter(None, map(str.strip, cell.split(";"))):
            by_id = self.roster.by_id.get(text)
            found = {by_id} if by_id else self.roster.find_entries(text)
            found = found | self.roster.by_identifier.get(join_words(text), set())
            found = found | self.roster.by_unpadded_number.get(text, set())
            if not found:
                return Match(reason=f"nobody has the id {text}")
            if len(found) > 1:
                names = " and ".join(sorted(entry.display_name for entry in found))
                return Match(
                    reason=f"{text} fits {names}: put a login or a full name in student_id"
                )
            entries += found
        return Match(tuple(dict.fromkeys(entries)), is_group=len(entries) > 1)
