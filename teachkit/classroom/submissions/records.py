"""The records that describe a submitted file and its student."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

type FileReader = Callable[[], bytes]  # raises ValueError, with the reason, for an unreadable file


class SiteName(StrEnum):
    CANVAS = "Canvas"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"


class NameSource(StrEnum):
    """The origin of a student's name, in decreasing order of reliability."""

    SITE = "site"  # a course site's download
    CLASS = "class"  # a path among those of other students
    FILE = "file"  # the only student in the given path
    DIRECTORY = "directory"  # a directory above the given path
    NONE = "none"  # a generic file name, such as Untitled.ipynb


@dataclass(frozen=True)
class SiteFile:
    """What a course site encodes in the path of a downloaded file."""

    site: SiteName
    student_name: str
    student_id: str
    is_late: bool = False
    attempt_time: str = ""  # in ISO format; of one download, only the last attempt counts
    attachment_id: str = ""  # increases with every upload
    feedback_prefix: str = ""  # of a feedback file's path, if the site accepts one
    is_metadata: bool = False  # the site's own file, such as a receipt

    @property
    def order_key(self) -> str:
        """A key that sorts one student's uploads by time, or "" if the site gives none."""
        return self.attempt_time or (self.attachment_id and self.attachment_id.zfill(30))


@dataclass(frozen=True)
class Owner:
    """A student or a group, as the paths of one run name them."""

    name: str  # with a prefix such as "sec1/" if the run has another student of that name
    source: NameSource
    site: SiteName | None = None
    site_id: str = ""

    @property
    def base_name(self) -> str:
        return self.name.rpartition("/")[2]


@dataclass(frozen=True)
class SubmittedFile:
    owner: Owner
    path: str  # relative to the class's directory or zip
    location: str  # absolute; a zip counts as a directory
    is_late: bool
    site_file: SiteFile | None
    read: FileReader = field(compare=False)


@dataclass(frozen=True)
class Submission:
    """A stored version of a student's work. The same content from them is the same submission."""

    id: int
    student_key: int
    path: str
    location: str  # if it was migrated, only a relative directory that marks a resubmission
    content_hash: str  # empty if it was migrated
    name_source: NameSource
    is_late: bool
    site_file: SiteFile | None
    seed: int


@dataclass(frozen=True)
class Student:
    """A stored student or group."""

    key: int
    name: str  # unique among the students without a `site_id`
    base_name: str
    site: SiteName | None
    site_id: str
