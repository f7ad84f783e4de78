"""What a check reports to the instructor, besides its points."""

from dataclasses import dataclass
from enum import StrEnum


class ClaimVerdict(StrEnum):
    """How a claimed error relates to the range of honest claims."""

    HONEST = "honest"
    TRAINING_ERROR = "training error"
    LEAK = "leak"
    CAUTIOUS = "cautious"


@dataclass(frozen=True)
class ClaimAssessment:
    value: float
    verdict: ClaimVerdict
    lower_bound: float  # of the honest range


@dataclass(frozen=True)
class ChallengeScore:
    """A challenge entry's error on the hidden rows, and the assessment of its claim."""

    student_id: str  # as typed in the notebook, normalized
    metric: str
    hidden_error: float
    beats_constant: bool  # by enough for the claim to count
    claim: ClaimAssessment | None = None
    sampled_ids: tuple[str, ...] = ()  # the ids that the notebook passed to `tk.sample`


@dataclass(frozen=True)
class WrittenText:
    """The text of a manually scored answer."""

    text: str


type CheckDetails = ChallengeScore | WrittenText
