"""Deciding whether the owner of some files is a student from an earlier run.

A course site's id decides. A name alone does so only if the paths give no sign of a namesake:
otherwise the owner is a new student, since an extra row loses nothing and a merged one does.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from teachkit.classroom.submissions.names import (
    is_personal_name,
    is_resubmission_directory,
    normalize_name,
    split_words,
)
from teachkit.classroom.submissions.records import NameSource, Owner, SiteName, Student, Submission

SECTION_PATTERN = re.compile(
    r"(?i)(?<![a-z])(?:class|course|cohort|group|section|sec)[\s_-]*([a-z]?\d+[a-z]?|[a-z])(?![a-z])"
)


@dataclass(frozen=True)
class Candidate:
    """An owner in this run, and the content hash of each of their files."""

    owner: Owner
    content_hashes: dict[str, str]  # by location
    hashes_by_path: dict[str, str]

    @property
    def location(self) -> str:
        return next(iter(self.content_hashes))


@dataclass(frozen=True, eq=False)
class KnownStudent:
    student: Student
    submissions: list[Submission] = field(default_factory=list)
    has_typed_id: bool = False  # so their name did not identify them

    def has_source(self, *sources: NameSource) -> bool:
        return any(submission.name_source in sources for submission in self.submissions)


def match_students(
    candidates: list[Candidate], known_students: list[KnownStudent], roster_names: set[str]
) -> list[Student | None]:
    """Return the stored student of each candidate, or None for a new one."""
    matcher = _StudentMatcher(candidates, known_students, roster_names)
    matches = [matcher.match_by_content(candidate) for candidate in candidates]
    used = set(matches)
    for index, candidate in enumerate(candidates):
        if matches[index] is None and (match := matcher.match_by_name(candidate)) not in used:
            matches[index] = match
            used.add(match)
    return [match.student if match else None for match in matches]


def choose_unique_name(candidate: Candidate, used_names: set[str]) -> str:
    """Return the owner's name, with a directory or a number added if it is in `used_names`."""
    name = candidate.owner.name
    directories = PurePosixPath(candidate.location).parts[1:-1]
    qualifiers = [part.removesuffix(".zip") for part in directories if part not in name.split("/")]
    options = [name, *(f"{qualifier}/{name}" for qualifier in qualifiers[-1:])]
    number = 1
    while not (unused := [option for option in options if option not in used_names]):
        number += 1
        options = [f"{name} ({number})"]
    return unused[0]


class _StudentMatcher:
    def __init__(
        self, candidates: list[Candidate], students: list[KnownStudent], roster_names: set[str]
    ) -> None:
        self.roster_names = {normalize_name(name) for name in roster_names}
        self.by_site_id: dict[tuple[object, ...], KnownStudent] = {}
        self.by_name: dict[str, list[KnownStudent]] = defaultdict(list)
        self.by_location: dict[str, list[tuple[KnownStudent, Submission]]] = defaultdict(list)
        self.by_path: dict[str, list[tuple[KnownStudent, Submission]]] = defaultdict(list)
        self.site_students_by_name: dict[str, list[KnownStudent]] = defaultdict(list)
        for known in students:
            if known.student.site:
                self.by_site_id[_get_site_key(known.student)] = known
                self.site_students_by_name["".join(split_words(known.student.name))].append(known)
            else:
                self.by_name[known.student.base_name.casefold()].append(known)
            for submission in (each for each in known.submissions if not each.site_file):
                self.by_location[submission.location].append((known, submission))
                self.by_path[submission.path].append((known, submission))

        named = [each for each in candidates if not each.owner.site]
        known_count = sum(
            each.owner.base_name.casefold() in self.by_name
            or not self.by_path.keys().isdisjoint(each.hashes_by_path)
            for each in named
        )
        locations = {location for each in named for location in each.content_hashes}
        directories = [PurePosixPath(each.location).parts[:-1] for each in named]
        self.is_whole_class = len(candidates) > 1
        self.is_mostly_known = known_count > max(len(named) / 2, 1)
        self.is_same_class = (
            known_count == len(named)
            or self.is_mostly_known
            or not self.is_whole_class
            or any(map(self._match_unchanged_file, named))
            or all(known.submissions[0].location in locations for known in students)
            or all(any(map(is_resubmission_directory, each)) for each in directories)
        )

    def match_by_content(self, candidate: Candidate) -> KnownStudent | None:
        """Match by the site's id, or by a file that the student has submitted before."""
        if candidate.owner.site:
            return self.by_site_id.get(_get_site_key(candidate.owner))
        if (known := self._match_unchanged_file(candidate)) or not self.is_same_class:
            return known
        hashes = set(candidate.content_hashes.values())
        matches = {
            known
            for known in self._list_namesakes(candidate)
            if any(submission.content_hash in hashes for submission in known.submissions)
        }
        # The same class may have moved, or been migrated without hashes.
        for path, content_hash in candidate.hashes_by_path.items() if self.is_mostly_known else ():
            matches |= {
                k for k, s in self.by_path.get(path, []) if s.content_hash in ("", content_hash)
            }
        return matches.pop() if len(matches) == 1 else None

    def match_by_name(self, candidate: Candidate) -> KnownStudent | None:
        """Match a candidate whose files are all new, and so would be a resubmission."""
        owner = candidate.owner
        if owner.site or owner.source is NameSource.NONE:
            return None
        namesakes = self._list_namesakes(candidate)
        if not self.is_same_class:
            namesakes = [known for known in namesakes if not known.has_source(NameSource.CLASS)]
        elif owner.base_name.casefold() not in self.by_name:
            return self._match_site_student(owner.base_name)
        in_roster = normalize_name(owner.base_name) in self.roster_names
        for location in candidate.content_hashes:
            for known, _ in reversed(self.by_location.get(location, [])):
                is_reliable = in_roster or known.has_source(NameSource.CLASS, NameSource.FILE)
                if known in namesakes and (is_reliable or not known.has_typed_id):
                    return known
        if owner.name != owner.base_name:
            namesakes = [known for known in namesakes if known.student.name == owner.name]
        if len(namesakes) != 1:
            return None
        [known] = namesakes
        if in_roster or owner.source is NameSource.CLASS or known.has_source(NameSource.CLASS):
            return known
        is_distinct = any(_are_siblings(candidate.location, s.location) for s in known.submissions)
        is_unreliable = owner.source is NameSource.DIRECTORY and not known.has_source(
            NameSource.FILE
        )
        return None if is_distinct or is_unreliable else known

    def _match_unchanged_file(self, candidate: Candidate) -> KnownStudent | None:
        for location, content_hash in candidate.content_hashes.items():
            for known, submission in self.by_location.get(location, []):
                if submission.content_hash == content_hash:
                    return known
        return None

    def _match_site_student(self, name: str) -> KnownStudent | None:
        """Match a file that came by email to a student of a course site, by their full name."""
        words = split_words(name)
        rotations = {"".join(words[index:] + words[:index]) for index in range(len(words))}
        matches = [
            known for each in rotations for known in self.site_students_by_name.get(each, [])
        ]
        return matches[0] if len(matches) == 1 else None

    def _list_namesakes(self, candidate: Candidate) -> list[KnownStudent]:
        """Return the stored students with the candidate's name, except those of another section."""
        if candidate.owner.source is NameSource.NONE:
            return []
        return [
            known
            for known in self.by_name.get(candidate.owner.base_name.casefold(), [])
            if (self.is_mostly_known and len(self.by_name[known.student.base_name.casefold()]) == 1)
            or not _is_other_section(candidate.location, known.submissions[0].location)
        ]


def _get_site_key(student: Student | Owner) -> tuple[object, ...]:
    # Moodle numbers groups and participants independently, so only the name tells them apart.
    name = student.name if student.site is SiteName.MOODLE else ""
    return student.site, student.site_id, name


def _is_other_section(location: str, other_location: str) -> bool:
    """Return whether the locations are in differently labelled sections, such as sec1 and sec2."""
    parts, other_parts = set(location.split("/")), set(other_location.split("/"))
    labels, other_labels = (
        {match[1].casefold() for part in own if (match := SECTION_PATTERN.search(part))}
        for own in (parts - other_parts, other_parts - parts)
    )
    return bool(labels and other_labels and not labels & other_labels)


def _are_siblings(location: str, other_location: str) -> bool:
    """Return whether the files are in sibling directories that could each be a student's."""
    first, second = PurePosixPath(location).parent, PurePosixPath(other_location).parent
    are_personal = all(is_personal_name(each.name, is_directory=True) for each in (first, second))
    return first != second and first.parent == second.parent and are_personal
