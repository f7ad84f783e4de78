"""Storing the students and submissions of a run, before any is executed.

The order of a student's submissions is fixed here, so it does not depend on which run ends first.
"""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

from teachkit.classroom.grading.records import Column
from teachkit.classroom.grading.serialization import compute_hash
from teachkit.classroom.grading.store import GradeStore
from teachkit.classroom.submissions import identity
from teachkit.classroom.submissions.identity import Candidate, KnownStudent
from teachkit.classroom.submissions.names import is_resubmission_directory
from teachkit.classroom.submissions.records import (
    NameSource,
    SiteFile,
    Student,
    Submission,
    SubmittedFile,
)


@dataclass(frozen=True)
class Registration:
    file: SubmittedFile
    student: Student
    submission: Submission


def hash_file(file: SubmittedFile) -> str:
    try:
        return compute_hash(file.read())
    except ValueError as reason:
        return compute_hash([file.path, str(reason)])


def register_submissions(
    store: GradeStore, hashes: dict[SubmittedFile, str], seed: int, roster_names: set[str]
) -> list[Registration]:
    """Return the submission of each file in `hashes`, without duplicates. New ones get `seed`."""
    files_by_owner: dict[object, list[SubmittedFile]] = defaultdict(list)
    for file in hashes:
        files_by_owner[file.owner.name, file.owner.site_id].append(file)
    candidates = [
        Candidate(
            min(
                (file.owner for file in files), key=lambda owner: [*NameSource].index(owner.source)
            ),
            {file.location: hashes[file] for file in files},
            {file.path: hashes[file] for file in files},
        )
        for files in files_by_owner.values()
    ]
    known = _load_known_students(store)
    students = identity.match_students(candidates, list(known.values()), roster_names)
    used_names = {each.student.name for each in known.values() if not each.student.site}

    registrations: dict[int, Registration] = {}
    for candidate, student, files in zip(
        candidates, students, files_by_owner.values(), strict=True
    ):
        if student is None:
            owner = candidate.owner
            name = owner.name if owner.site else identity.choose_unique_name(candidate, used_names)
            used_names |= set() if owner.site else {name}
            student = store.add_student(name, owner.base_name, owner.site, owner.site_id)
        earlier = known[student.key].submissions if student.key in known else []
        submissions: list[Submission] = []
        for file in sorted(files, key=lambda each: each.is_late):
            submission = _find_submission(earlier + submissions, file, hashes[file])
            submission = submission or store.add_submission(
                _create_submission(student, file, hashes[file], earlier, seed)
            )
            submissions.append(submission)
            registrations.setdefault(submission.id, Registration(file, student, submission))
        for new in {each for each in submissions if each not in earlier}:
            is_new_location = all(each.location != new.location for each in earlier)
            is_first_in_class = len(candidates) > 1 and is_new_location
            for old in (each for each in earlier if each not in submissions):
                pair = (new, old) if _is_older(new, old, is_first_in_class) else (old, new)
                store.add_submission_order(*pair)
    return list(registrations.values())


def _load_known_students(store: GradeStore) -> dict[int, KnownStudent]:
    typed_keys = {
        row.student.key
        for row in store.list_rows()
        if row.student and Column.STUDENT_ID in store.get_edits(row.target)
    }
    known = {s.key: KnownStudent(s, [], s.key in typed_keys) for s in store.list_students()}
    for submission in store.list_submissions():
        known[submission.student_key].submissions.append(submission)
    return {key: each for key, each in known.items() if each.submissions}


def _find_submission(
    submissions: list[Submission], file: SubmittedFile, content_hash: str
) -> Submission | None:
    key = content_hash, _get_order_key(file.site_file)
    return next(
        (s for s in submissions if (s.content_hash, _get_order_key(s.site_file)) == key), None
    )


def _create_submission(
    student: Student, file: SubmittedFile, content_hash: str, earlier: list[Submission], seed: int
) -> Submission:
    """Uploading the same content again draws no new seed, nor does a file that was migrated."""
    for other in earlier:
        is_migrated_copy = not other.content_hash and other.path == file.path
        if other.content_hash == content_hash or is_migrated_copy:
            seed = other.seed
    fields = file.path, file.location, content_hash, file.owner.source, file.is_late, file.site_file
    return Submission(0, student.key, *fields, seed)


def _is_older(new: Submission, old: Submission, is_first_in_class: bool) -> bool:
    """Return whether `new` was submitted before `old`, although it was seen after it.

    `is_first_in_class` says that `new` came with other students' files, at a new location.
    """
    new_key, old_key = _get_order_key(new.site_file), _get_order_key(old.site_file)
    if new_key and old_key:
        return new_key < old_key
    is_unordered = new.name_source is NameSource.CLASS or not old.content_hash
    return (
        is_first_in_class and is_unordered and _is_resubmission(old) and not _is_resubmission(new)
    )


def _is_resubmission(submission: Submission) -> bool:
    directories = PurePosixPath(submission.location).parts[:-1]
    return submission.is_late or any(map(is_resubmission_directory, directories))


def _get_order_key(site_file: SiteFile | None) -> str:
    return site_file.order_key if site_file else ""
