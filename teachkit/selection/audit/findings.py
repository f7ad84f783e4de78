"""What a check can say, and the causes that it can name."""

from dataclasses import dataclass
from typing import Literal

Level = Literal["impossible", "unlikely", "advice"]

IGNORED = "lambda ignored"
INVERTED = "lambda inverted"
INTERCEPT = "penalized intercept"
COUNTED = "penalty counted in the error"
COPIED = "validation rows copied from training"
SORTED = "split of sorted rows"
LUCK = "few rows or outliers"

# Each cause, with what to do about it.
CAUSES = {
    IGNORED: "check that each value reaches the fit",
    INVERTED: "look for a reversed list, or a setting that means 1 / lambda",
    INTERCEPT: "leave the intercept out of the penalty, and check that there is one",
    COUNTED: "report the loss alone, without lambda * R",
    "solver stopped early": "let the fit converge, and scale the features",
    "mismatched errors": "use the same metric and rows throughout, and do not round",
    COPIED: "deal each row to one part only",
    SORTED: "shuffle before splitting, unless the order is time",
    "parts from different sources": "check that both were collected and prepared alike",
    LUCK: "see whether it happens again with another split",
    "narrow grid": "widen the grid",
}


@dataclass(frozen=True)
class Finding:
    """Something seen, with its causes, the likeliest first.

    The level is "impossible" for a correct pipeline, "unlikely" given sampling noise, or "advice".

    >>> print(Finding("advice", "The best value is the largest.", ("narrow grid",)))
    Advice: The best value is the largest.
      Likely cause: narrow grid (widen the grid).
    """

    level: Level
    message: str
    causes: tuple[str, ...]

    def __str__(self) -> str:
        first, *others = (f"{cause} ({CAUSES[cause]})." for cause in self.causes)
        lines = [f"{self.level.capitalize()}: {self.message}", f"  Likely cause: {first}"]
        return "\n".join(lines + [f"  Or: {other}" for other in others])


class Skipped(Exception):
    """Raised by a check that cannot be made. The message says what it lacks."""
