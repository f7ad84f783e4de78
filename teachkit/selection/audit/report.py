"""Run every check on a curve, and say what was found and what could not be checked."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import get_args

from teachkit.selection.audit import ends, heldout, penalty, probing, rows
from teachkit.selection.audit.findings import Finding, Level, Skipped
from teachkit.selection.complexity import bare
from teachkit.selection.curve import Curve

CHECKS: dict[str, Callable[[Curve], Finding | None]] = {
    "effect of lambda": penalty.effect,
    "direction": penalty.direction,
    "direction of mistakes": penalty.mistakes,
    "limit": penalty.limit,
    "shape": ends.shape,
    "heading": ends.heading,
    "rescoring": probing.rescore,
    "refitting": probing.refit,
    "distinct errors": heldout.distinct,
    "shared rows": rows.overlap,
    "similar parts": rows.likeness,
    "gap": heldout.gap,
    "far end": heldout.far_end,
    "edge of the grid": heldout.edge,
}


@dataclass(frozen=True, repr=False)
class Report:
    """What `audit` found, gravest first. `skipped` gives the reason for each check not made.

    >>> Report(findings=[], skipped={}).ok
    True
    """

    findings: list[Finding]
    skipped: dict[str, str]

    @property
    def ok(self) -> bool:
        """Whether nothing impossible or unlikely was found. Advice leaves this true."""
        return all(finding.level == "advice" for finding in self.findings)

    def __repr__(self) -> str:
        by_reason = defaultdict(list)
        for check, reason in self.skipped.items():
            by_reason[reason].append(check)
        lines = [
            "Audit: no sign of a bug." if self.ok else "Audit: something looks wrong.",
            *map(str, self.findings),
            *(f"Not checked: {', '.join(checks)} ({why})." for why, checks in by_reason.items()),
        ]
        return "\n".join(lines)


def audit(curve: Curve) -> Report:
    """Check a curve against the three rules of thumb, and name the likely cause of any breach.

    The curve may come from `sweep` or from your own code. The more it carries (`baseline`,
    `data`, `best_model`), the more can be checked. A clean report does not prove a pipeline right.

    >>> report = audit(Curve([0.01, 1, 100], train=[9, 4, 1], validation=[10, 5, 6], baseline=9))
    >>> report.ok, report.findings[0].causes
    (False, ('lambda inverted',))
    """
    if not isinstance(curve, Curve):
        raise TypeError(
            "curve must be what tk.sweep returns, or tk.Curve(values, train, validation). "
            "Of two hyperparameters, hold one still, as in result.curve(degree=3)."
        )
    findings, skipped = [], {}
    meaning = {"alpha": "alpha", "C": "1 / C"}.get(bare(curve.name))
    for name, check in CHECKS.items():
        try:
            if finding := check(curve):
                note = f" Lambda here is {meaning}." if meaning and "lambda" in str(finding) else ""
                findings.append(replace(finding, message=finding.message + note))
        except Skipped as reason:
            skipped[name] = str(reason)
    findings.sort(key=lambda finding: get_args(Level).index(finding.level))
    return Report(findings, skipped)
