"""Distinguishing a person's name from the generic names of files and directories."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache

from teachkit import course

RESUBMISSION_WORDS = (
    "again late redo regrade regrades resub resubmission resubmissions resubmit resubmitted"
)
GENERIC_DIRECTORY_WORDS = (
    f"{RESUBMISSION_WORDS} assignment assignments attachments attempt batch class course data "
    "desktop documents download downloads email ex exercise exercises feedback first from hand "
    "handin handins homework hw in inbox ins lab lesson mail notebooks on ontime ps pset sec "
    "second section sections set solutions students submission submissions submitted teachkit temp "
    "third time tmp week"
)
GENERIC_FILE_WORDS = (
    "analysis answer answers backup code copy draft essay final grades main my new notebook notes "
    "of old problem problems project readme report roster sheet solution task untitled version work"
)
# A name that the course itself gives to a file or a directory.
COURSE_NAME_PATTERN = re.compile(r"[\dc]\d-[a-z]|exercises$|student$|teachkit-course$")


@dataclass
class StudentIndex:
    """What the roster and the earlier runs say about the class, to help interpret paths."""

    ids: set[str] = field(default_factory=set)
    paths: set[str] = field(default_factory=set)  # of earlier submissions
    notebook_names: set[str] = field(default_factory=set)  # of the assignments as handed out
    _names: set[str] = field(default_factory=set)

    def has_name(self, name: str) -> bool:
        return normalize_name(name) in self._names

    def add_name(self, name: str) -> None:
        if is_personal_name(name, is_directory=True):
            self._names.add(normalize_name(name))


def split_words(text: str) -> list[str]:
    """Return the runs of letters and of digits, in lower case and without accents.

    >>> split_words("Zoë_Wu-sectionB2")
    ['zoe', 'wu', 'section', 'b', '2']
    """
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).casefold())


def normalize_name(name: str) -> str:
    """Return a key that is the same for "Lee, Ada" and "ada_lee"."""
    return " ".join(sorted(split_words(name)))


def is_personal_name(name: str, is_directory: bool) -> bool:
    """Return whether `name` could identify a student, as `hw4_ada` does and `hw4 (1)` does not."""
    words = split_words(name)
    if len(words) == 1 and (words[0].isdigit() or len(words[0]) == 1):
        return is_directory or len(words[0]) != 2  # 04.ipynb is a set
    if is_directory and re.fullmatch(r"[a-zA-Z]\d+", name):
        return True
    generic = _get_generic_words(is_directory and not re.match(r"\d\d-", name))
    return any(word not in generic and len(word) > (2 if word.isdigit() else 1) for word in words)


def is_late_directory(name: str) -> bool:
    return "late" in split_words(name) and _is_generic_directory(name)


def is_resubmission_directory(name: str) -> bool:
    return bool({*split_words(name)} & {*RESUBMISSION_WORDS.split()}) and _is_generic_directory(
        name
    )


def _is_generic_directory(name: str) -> bool:
    return not is_personal_name(name.removesuffix(".zip"), is_directory=True)


@cache
def _get_generic_words(is_directory: bool) -> frozenset[str]:
    texts = [GENERIC_DIRECTORY_WORDS]
    if not is_directory:
        texts += [GENERIC_FILE_WORDS, *(path.stem for path in course.source().glob("*.ipynb"))]
    return frozenset(split_words(" ".join(texts)))
