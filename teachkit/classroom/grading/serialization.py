"""Converting records to and from the JSON in the store. The field names are a stored format."""

import hashlib
import json
from typing import Any

from teachkit.classroom.execution.results import (
    CellError,
    CheckResult,
    ResultStatus,
    SetResult,
    WrittenAnswer,
)
from teachkit.classroom.submissions.records import SiteFile, SiteName
from teachkit.exercises.details import ChallengeScore, ClaimAssessment, ClaimVerdict
from teachkit.exercises.evaluator import CheckStatus


def serialize(record: object) -> str:
    """Return JSON for plain data and dataclasses."""
    return json.dumps(record, default=vars, separators=(",", ":"))


def compute_hash(content: object) -> str:
    """Return the SHA-256 of bytes, or of a record's JSON."""
    data = content if isinstance(content, bytes) else serialize(content).encode()
    return hashlib.sha256(data).hexdigest()


def deserialize_site_file(text: str) -> SiteFile:
    fields = json.loads(text)
    return SiteFile(**fields | {"site": SiteName(fields["site"])})


def deserialize_result(text: str) -> SetResult:
    fields = json.loads(text)
    fields["status"] = ResultStatus(fields["status"])
    fields["checks"] = tuple(map(_build_check, fields["checks"]))
    fields["written_answers"] = tuple(
        WrittenAnswer(**answer | {"status": CheckStatus(answer["status"])})
        for answer in fields["written_answers"]
    )
    fields["cell_errors"] = tuple(CellError(**error) for error in fields["cell_errors"])
    fields["shortfall"] = tuple(fields["shortfall"])
    return SetResult(**fields)


def _build_check(fields: dict[str, Any]) -> CheckResult:
    fields["status"] = CheckStatus(fields["status"])
    if score := fields["challenge_score"]:
        if claim := score["claim"]:
            score["claim"] = ClaimAssessment(**claim | {"verdict": ClaimVerdict(claim["verdict"])})
        score["sampled_ids"] = tuple(score["sampled_ids"])
        fields["challenge_score"] = ChallengeScore(**score)
    return CheckResult(**fields)
