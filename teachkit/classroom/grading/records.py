"""The records of the grade store, and the arithmetic of a total."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Self

from teachkit.classroom.execution.results import SetResult, WrittenAnswer
from teachkit.classroom.grading.serialization import compute_hash
from teachkit.classroom.sheets import format_number, parse_number
from teachkit.classroom.submissions.records import Student, Submission

EXCUSED = "EX"  # the one total that is not a number
MAX_SCORE_RATIO = 1.5  # of a total to its maximum, above which it is a slip and not extra credit
POINTS_PREFIX, NOTE_PREFIX = "points:", "note:"  # of the fields for exercises and extra columns

type Edits = Mapping[str, str]  # the current manual values of one target, by field


class Column(StrEnum):
    """The fixed columns of the grade sheet. An edit to one is stored under its name."""

    STUDENT = "student"
    STUDENT_ID = "student_id"
    EXERCISE_SET = "exercise_set"
    SCORE = "score"
    MAX_SCORE = "max_score"
    STATUS = "status"
    ADJUSTMENT = "adjustment"
    ADJUSTMENT_REASON = "adjustment_reason"
    FILE = "file"
    FEEDBACK = "feedback"
    SEED = "seed"
    LATE = "late"
    GROUP = "group"
    KEY = "autograded"


class WrittenColumn(StrEnum):
    """The fixed columns of the sheet of written answers."""

    QUESTION = "question"
    ANSWER = "answer"
    POINTS = "points"
    OUT_OF = "out_of"
    COMMENT = "comment"
    STUDENT = "student"
    KEY = "key"


class GradeStatus(StrEnum):
    GRADED = "graded"
    PENDING = "to be marked"  # a written answer has no score yet
    WITHDRAWN = "withdrawn"  # typed by the instructor: the submission does not count


SCORE_BASIS_FIELD = "score_basis"  # the sum of the points when a total was typed


@dataclass(frozen=True)
class Adjustment:
    """A change to a total, in points or as a percentage of that total.

    >>> Adjustment.parse("-10,0 %").apply(15), Adjustment.parse("-2").apply(1)
    (13.5, 0)
    """

    amount: float
    is_percentage: bool = False

    @classmethod
    def parse(cls, text: str) -> Self | None:
        number, count = re.subn(r"\s*%$", "", text.strip())
        amount = parse_number(re.sub(r"(?<=[+−–-])\s+", "", number))
        return None if amount is None else cls(amount, bool(count))

    def apply(self, total: float) -> float:
        change = total * self.amount / 100 if self.is_percentage else self.amount
        return max(0, round(total + change, 2))

    def __str__(self) -> str:
        sign, unit = "+" if self.amount > 0 else "", "%" if self.is_percentage else ""
        return f"{sign}{format_number(self.amount)}{unit}"


@dataclass(frozen=True)
class StoredResult:
    id: int
    submission: Submission
    seed: int
    inputs_hash: str
    checks_hash: str
    result: SetResult


@dataclass(frozen=True)
class StoredRow:
    """A row of the grade sheet, and the result that it currently shows."""

    id: int
    student: Student | None  # None for a row that was added by hand, as is `stored_result`
    page_name: str
    set_name: str
    is_replaced: bool
    stored_result: StoredResult | None

    @property
    def target(self) -> str:
        return get_row_target(self.id)


@dataclass(frozen=True)
class RosterMatch:
    names: str  # as the gradebook spells them
    is_group: bool = False
    is_late: bool = False


@dataclass(frozen=True)
class WrittenScore:
    """A written answer and its manual score. `key` changes with the student or the words."""

    key: str
    answer: WrittenAnswer
    edits: Edits

    @property
    def points(self) -> float | None:
        points = parse_number(self.edits.get(WrittenColumn.POINTS, ""))
        return 0 if points is None and self.answer.is_blank else points

    @property
    def comment(self) -> str:
        return self.edits.get(WrittenColumn.COMMENT, "")


@dataclass(frozen=True, eq=False)
class GradeRecord:
    """A row's automatic result and manual entries, from which its total is computed."""

    row: StoredRow
    max_points: Mapping[str, float]  # of each exercise in the row's set, if known
    edits: Edits
    written_scores: Mapping[str, WrittenScore] = field(default_factory=dict)  # by exercise
    roster_match: RosterMatch | None = None

    @property
    def result(self) -> SetResult | None:
        return self.row.stored_result.result if self.row.stored_result else None

    @property
    def submission(self) -> Submission | None:
        return self.row.stored_result.submission if self.row.stored_result else None

    @property
    def name(self) -> str:
        return self.edits.get(Column.STUDENT) or (self.row.student.name if self.row.student else "")

    @property
    def student_id(self) -> str:
        site_id = self.row.student.site_id if self.row.student else ""
        return self.edits.get(Column.STUDENT_ID) or site_id

    @property
    def owner_key(self) -> str:
        """Equal for the rows of one student."""
        return self.student_id or self.name

    @property
    def path(self) -> str:
        return self.submission.path if self.submission else self.edits.get(Column.FILE, "")

    @property
    def is_late(self) -> bool:
        return any(each and each.is_late for each in (self.submission, self.roster_match))

    @property
    def is_withdrawn(self) -> bool:
        return self.edits.get(Column.STATUS) == GradeStatus.WITHDRAWN

    @property
    def is_pending(self) -> bool:
        """Whether the total awaits the score of a written answer."""
        return bool(self.result and self.result.is_graded and not self.score_text)

    @cached_property
    def automatic_points(self) -> dict[str, float]:
        """The points from checks, for each exercise that has no faulty one."""
        checks = self.result.checks if self.result else ()
        points = dict.fromkeys((check.exercise_name for check in checks), 0.0)
        for check in checks:
            points[check.exercise_name] += check.points
        faulty_names = {check.exercise_name for check in checks if check.is_faulty}
        return {name: value for name, value in points.items() if name not in faulty_names}

    @cached_property
    def overrides(self) -> dict[str, float]:
        values = {name: self.edits.get(POINTS_PREFIX + name) for name in self.max_points}
        return {name: float(value) for name, value in values.items() if value}

    @cached_property
    def points(self) -> dict[str, float | None]:
        """The points that count for each exercise, or None where there are none yet."""
        written = {name: score.points for name, score in self.written_scores.items()}
        counted = {**self.automatic_points, **written, **self.overrides}
        return {name: counted.get(name) for name in self.max_points}

    @cached_property
    def points_sum(self) -> float | None:
        values = [value for value in self.points.values() if value is not None]
        return round(sum(values), 6) if values and len(values) == len(self.points) else None

    @property
    def typed_score(self) -> str:
        return self.edits.get(Column.SCORE, "")

    @property
    def adjustment(self) -> Adjustment | None:
        text = self.edits.get(Column.ADJUSTMENT)
        return Adjustment.parse(text) if text else None

    @cached_property
    def score(self) -> float | None:
        """The typed total or else the sum of the points, after the adjustment."""
        total = parse_number(self.typed_score) if self.typed_score else self.points_sum
        return self.adjustment.apply(total) if self.adjustment and total is not None else total

    @property
    def score_text(self) -> str:
        return format_number(self.score) or self.typed_score

    @property
    def max_score(self) -> float | None:
        return (
            parse_number(self.edits.get(Column.MAX_SCORE, ""))
            or sum(self.max_points.values())
            or None
        )

    @property
    def has_manual_points(self) -> bool:
        return bool(self.overrides or self.typed_score)


def get_row_target(row_id: int) -> str:
    """Return the target under which the edits of a row are stored."""
    return f"row:{row_id}"


def compute_answer_key(student: Student, answer: WrittenAnswer) -> str:
    """Return the target of a written answer's edits. White space does not change it."""
    return "answer:" + compute_hash([student.key, answer.exercise_name, answer.text.split()])[:20]


@dataclass(frozen=True)
class Snapshot:
    """One exported row of a sheet: the base against which a saved copy is compared."""

    target: str
    cells: dict[str, str]  # as exported; empty ones are left out
    manual_values: dict[str, str] = field(default_factory=dict)  # behind those cells, by heading
    answer_keys: dict[str, str] = field(default_factory=dict)  # of the columns for written answers


@dataclass(frozen=True)
class StoredGradebook:
    """The last download from a course site, and the column and sets that it was used for."""

    path: str
    content: bytes
    grade_heading: str
    set_names: tuple[str, ...]


@dataclass(frozen=True)
class UploadSnapshot:
    """The last gradebook file that was exported for upload."""

    assignment: str
    id_heading: str
    grade_heading: str
    rows: dict[str, dict[str, str]]  # by the student's id on the site


def get_assignment_key(label: str) -> str:
    """Return the site's id at the end of a gradebook's heading, which survives a new title."""
    match = re.search(r"(\(\d+\)|\|\d+)$", label)
    return match[0] if match else label


@dataclass(frozen=True)
class UploadedGrade:
    """A grade that was exported or, without a `download_hash`, that a download has shown."""

    grade: str
    download_hash: str  # of the gradebook from which the file was made
    exported_at: str  # in ISO format; empty if it was migrated
