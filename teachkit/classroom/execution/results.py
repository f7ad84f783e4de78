"""The automatic result of a submission, as plain data that can be stored."""

from dataclasses import dataclass, field
from enum import StrEnum

from teachkit.exercises.details import ChallengeScore
from teachkit.exercises.evaluator import CheckStatus, format_title


class ResultStatus(StrEnum):
    GRADED = "graded"
    INVALID_SUBMISSION = "invalid submission"  # such as a PDF, or another set
    FAULTY_CHECK = "faulty check"
    GRADER_FAILED = "grader failed"
    INTERRUPTED = "interrupted"

    @property
    def is_grader_fault(self) -> bool:
        """Whether the submission must be run again, through no fault of the student."""
        return self not in (ResultStatus.GRADED, ResultStatus.INVALID_SUBMISSION)


@dataclass(frozen=True)
class CellError:
    """A statement that failed or was skipped."""

    cell_number: int
    source: str
    message: str
    error_type: str = ""


@dataclass(frozen=True)
class CheckResult:
    """The outcome of an exercise's public checks, or of its hidden ones."""

    exercise_name: str
    status: CheckStatus
    points: float
    max_points: float
    message: str = ""
    hidden: bool = False
    challenge_score: ChallengeScore | None = None

    @property
    def title(self) -> str:
        return format_title(self.exercise_name, self.hidden)

    @property
    def is_faulty(self) -> bool:
        return self.status is CheckStatus.FAULTY_CHECK


@dataclass(frozen=True)
class WrittenAnswer:
    """An answer to be scored manually. If there is none, `text` gives the reason in brackets."""

    exercise_name: str
    text: str
    max_points: float
    status: CheckStatus

    @property
    def is_blank(self) -> bool:
        return self.status is CheckStatus.NOT_ATTEMPTED


@dataclass(frozen=True)
class SetResult:
    """A submission's result for one set. Unless it is graded, `reason` says why not."""

    status: ResultStatus
    set_name: str = ""  # empty if it is unknown
    reason: str = ""
    max_points: dict[str, float] = field(default_factory=dict)  # by exercise, in their order
    checks: tuple[CheckResult, ...] = ()
    written_answers: tuple[WrittenAnswer, ...] = ()
    cell_errors: tuple[CellError, ...] = ()
    shortfall: tuple[str, ...] = ()  # why it earns less than it displayed: a summary, then causes
    answer_hashes: dict[str, str] = field(default_factory=dict)  # by exercise, for similarity

    @property
    def is_graded(self) -> bool:
        return self.status is ResultStatus.GRADED

    @property
    def status_text(self) -> str:
        return "graded" if self.is_graded else f"not graded: {self.reason}"

    @property
    def points(self) -> float:
        """The points from checks, without written answers."""
        return sum(check.points for check in self.checks)

    @property
    def public_points(self) -> float:
        return sum(check.points for check in self.checks if not check.hidden)

    @property
    def max_public_points(self) -> float:
        return sum(check.max_points for check in self.checks if not check.hidden)

    @property
    def deferred_points(self) -> float:
        """The maximum of the hidden checks and written answers."""
        return sum(self.max_points.values()) - self.max_public_points
