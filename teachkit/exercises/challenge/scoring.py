"""A challenge's two checks: a trial on the student's own rows, and the score on the hidden ones."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from teachkit.exercises.catalog import CheckPart, Exercise
from teachkit.exercises.challenge import claims
from teachkit.exercises.challenge.claims import Losses
from teachkit.exercises.challenge.metrics import METRICS
from teachkit.exercises.challenge.rows import RowSplit, normalize_id, shuffle_rows
from teachkit.exercises.details import ChallengeScore, ClaimAssessment, ClaimVerdict
from teachkit.exercises.feedback import Credit, Mistake, numbers, require, unpack
from teachkit.notices import number, one_of

if TYPE_CHECKING:
    import pandas as pd

type Procedure = Callable[..., object]  # fit_predict(X, y, X_new)
CONSTANT_MODEL = "the constant model"
BASELINE_MARGIN = 0.01  # of a baseline's error, so that a copy of it cannot win by rounding
MIN_IMPROVEMENT = 0.05  # over the constant model's error, for a claim to count
BLANK_ID_MESSAGE = (
    "Your id is blank, so these rows are not your own. Type it in, and run all cells again."
)


class Baseline(NamedTuple):
    procedure: Procedure
    points: int


@dataclass
class Challenge:
    """A table, a metric and baselines. Each baseline is fitted to the student's own sample."""

    load_rows: Callable[[], RowSplit]
    target: str
    metric_name: str
    sample_row_count: int
    constant_points: int
    claim_points: int
    baselines: dict[str, Baseline] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.metric = METRICS[one_of(self.metric_name, METRICS, "metric")]

    def build_exercise(
        self, name: str, variable: str, hints: Sequence[str], practice: bool = False
    ) -> Exercise:
        """Return the exercise. With `practice`, the learner's own check scores the hidden rows."""
        points = self.constant_points + self.claim_points
        points += sum(baseline.points for baseline in self.baselines.values())
        scoring = CheckPart(points, self.score_entry, hidden=not practice)
        parts = [scoring] if practice else [CheckPart(0, self.validate_entry), scoring]
        return Exercise(name, variable, points, hints, parts, challenge=self)

    @cached_property
    def row_split(self) -> RowSplit:
        return self.load_rows()

    def draw_sample(self, student_id: str, offset: int = 0) -> tuple[pd.DataFrame, pd.Series]:
        """Return X and y for `student_id`, from row `offset` of their shuffled pool."""
        pool = shuffle_rows(self.row_split.pool, normalize_id(student_id))
        X = pool[offset : offset + self.sample_row_count].reset_index(drop=True)
        return X, X.pop(self.target)

    def validate_entry(self, answer: Procedure, rng: np.random.Generator) -> Credit:
        """Check that the entry runs. No error is reported: estimating it is the student's task."""
        student_id, claim = _read_entry(answer)
        X, y = self.draw_sample(student_id)
        self._compute_losses(answer, student_id, X[::5], y[::5])
        if claim is None:
            raise Mistake("Your procedure works. Now state your claim.")
        warning = "" if student_id else BLANK_ID_MESSAGE
        return Credit(0, f"You claim {self._format_error(claim)}. {warning}")

    def score_entry(self, answer: Procedure, rng: np.random.Generator) -> Credit:
        """Score the entry on the hidden rows, against the baselines and against its claim."""
        student_id, claim = _read_entry(answer)  # before the procedure receives any hidden row
        if (hidden := self.row_split.hidden) is None:
            raise ValueError("The hidden rows are not loaded.")
        X, y = self.draw_sample(student_id)
        X_new, y_new = hidden.drop(columns=self.target), hidden[self.target]
        fit, control = self._compute_losses(answer, student_id, X_new, y_new)
        error, total = self.metric.compute_error(fit.hidden), 0
        lines = [f"On {len(y_new):,} hidden rows, your procedure has {self._format_error(error)}."]

        baseline_errors = {}
        constant = Baseline(self._predict_constant, self.constant_points)
        for label, baseline in ({CONSTANT_MODEL: constant} | self.baselines).items():
            predicted = np.asarray(baseline.procedure(X.copy(), y.copy(), X_new.copy())).tolist()
            try:
                losses = self.metric.compute_losses(predicted, y_new.to_numpy())
            except Mistake as mistake:  # the instructor's, and so a fault of the check
                raise ValueError(f"The baseline {label!r} is at fault. {mistake}") from None
            baseline_error = baseline_errors[label] = self.metric.compute_error(losses)
            is_better = error <= (1 - BASELINE_MARGIN) * baseline_error
            total += (points := baseline.points if is_better else 0)
            verb = "beats" if is_better else f"is not {BASELINE_MARGIN:.0%} better than"
            lines.append(
                f"It {verb} {label}, at {number(baseline_error)}: {points} of {baseline.points}."
            )

        beats_constant = error <= (1 - MIN_IMPROVEMENT) * baseline_errors[CONSTANT_MODEL]
        score = ChallengeScore(student_id, self.metric.label, error, beats_constant)
        if claim is None:
            lines.append(f"You made no claim: 0 of {self.claim_points}.")
            return Credit(total, "\n".join(lines), score)
        low, high = claims.compute_honest_range(fit, control, self.metric)
        verdict = claims.classify_claim(claim, low, high, self.metric.compute_error(fit.sample))
        points = self.claim_points if verdict is ClaimVerdict.HONEST and beats_constant else 0
        lines.append(f"You claimed {number(claim)}. {claims.VERDICT_MESSAGES[verdict]}")
        if verdict is ClaimVerdict.HONEST and not beats_constant:
            lines[-1] += (
                f" But it counts only for a model {MIN_IMPROVEMENT:.0%} better than the constant."
            )
        honest_range = f"From {number(low)} to {number(high)} was honest"
        lines.append(f"{honest_range}. The claim earns {points} of {self.claim_points}.")
        score = replace(score, claim=ClaimAssessment(claim, verdict, low))
        return Credit(total + points, "\n".join(lines), score)

    def _compute_losses(
        self, answer: Procedure, student_id: str, X_new: pd.DataFrame, y_new: pd.Series
    ) -> tuple[Losses, Losses]:
        """Return the losses of the fit to the student's sample, and of a fit to other pool rows."""
        import pandas as pd

        X, y = self.draw_sample(student_id)
        X_all, y_all = pd.concat([X_new, X], ignore_index=True), np.concatenate([y_new, y])

        def split_losses(predicted: object) -> Losses:
            return Losses(*np.split(self.metric.compute_losses(predicted, y_all), [len(y_new)]))

        fit = split_losses(predicted := answer(X, y, X_all))
        require(
            answer(X, self.metric.alter_target(y), X_all) != predicted,
            "Your predictions stay the same when `y` changes. Fit the model inside the function, "
            "to the `X` and `y` that it is given.",
        )
        other_sample = self.draw_sample(student_id, offset=self.sample_row_count)
        return fit, split_losses(answer(*other_sample, X_all))

    def _predict_constant(self, X: pd.DataFrame, y: pd.Series, X_new: pd.DataFrame) -> list[object]:
        return [self.metric.fit_constant(y)] * len(X_new)

    def _format_error(self, error: float) -> str:
        article = "a" if self.metric_name == "log_loss" else "an"
        return f"{article} {self.metric.label} of {number(error)}"


def _read_entry(answer: Procedure) -> tuple[str, float | None]:
    """Return the id and the claim, which an `Entry` gives when it is called with no arguments."""
    try:
        student_id, claim = unpack(answer(), "id", "claim")
    except Mistake:
        raise Mistake("Check a `tk.Entry` of your id, your function and one number.") from None
    if claim is not None:
        claim = float(numbers(claim, (), "The claim"))
        require(claim >= 0, "The claim is an error, so it is 0 or more. Is its sign flipped?")
        require(claim < 1e50, "The claim must be a finite number.")
    return normalize_id(student_id), claim
