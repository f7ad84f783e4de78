"""Recognizing which course site a download or a gradebook is from."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from teachkit.classroom.lms.base import Gradebook
from teachkit.classroom.lms.blackboard import Blackboard
from teachkit.classroom.lms.brightspace import Brightspace
from teachkit.classroom.lms.canvas import Canvas
from teachkit.classroom.lms.moodle import Moodle
from teachkit.classroom.submissions.layout import Layout
from teachkit.classroom.submissions.names import StudentIndex
from teachkit.classroom.submissions.records import FileReader, SiteFile


def parse_site_files(
    files: Mapping[str, FileReader], index: StudentIndex, layout: Layout | None
) -> dict[str, SiteFile]:
    """Return those of `files` that a course site named."""
    site_files: dict[str, SiteFile] = {}
    for site in (Moodle(), Blackboard(), Brightspace(), Canvas()):  # the least specific is last
        remaining = {path: read for path, read in files.items() if path not in site_files}
        site_files |= site.parse_paths(remaining, index, layout)
    return site_files


def parse_gradebook(path: Path, content: bytes, column: str | None) -> Gradebook:
    """Parse a downloaded gradebook. `column` is the assignment's heading, or a part of it."""
    for site in (Canvas(), Blackboard(), Brightspace(), Moodle()):
        if gradebook := site.parse_gradebook(path, content, column):
            break
    else:
        raise ValueError(
            f"{path} is neither a Canvas gradebook, with the columns Student and ID, nor a Moodle "
            'grading worksheet, whose rows start with an identifier such as "Participant 7", nor '
            "an export from Blackboard or Brightspace, with a Username or OrgDefinedId."
        )
    if not gradebook.entries:
        raise ValueError(f"{path} lists no students.")
    for roster_id, count in Counter(entry.id for entry in gradebook.entries).items():
        if count > 1:
            raise ValueError(f"{path} has {count} rows for student {roster_id}. Download it again.")
    return gradebook
