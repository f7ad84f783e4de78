"""Testing whether sampling noise explains the distance between a claim and the hidden error.

Most of that noise is the difficulty of the student's rows. It is measured with a control variate:
their procedure, fitted to other rows, and scored on their rows and on the hidden ones. This gives
the expected cross-validation error. A claim is honest if it lies between that and the hidden
error, within a few standard errors.
`python run.py bench claims` measures how often each kind of claim passes.
"""

from typing import NamedTuple

import numpy as np

from teachkit.exercises.challenge.metrics import Metric
from teachkit.exercises.details import ClaimVerdict


class Margins(NamedTuple):
    """Set by simulation. More is allowed above, since cross-validation trains on fewer rows."""

    below: float  # standard errors
    above: float
    floor: float  # times the squared mean loss, added to each row's variance
    pessimism: float = 0  # the share of the gap to the training loss that is also allowed above
    unstable: float = 0  # the share by which a fit that memorizes its rows may claim less


MARGINS = {
    "RMSE": Margins(1.6, 5.0, floor=1, pessimism=0.5, unstable=0.3),
    "log loss": Margins(1.75, 3.5, floor=1),
    "error rate": Margins(3.0, 3.5, floor=0),
}
MIN_UNEXPLAINED_SHARE = 0.1  # of the variance, for the choice and the averaging of folds
INTERPOLATION_LOSS_RATIO = 0.05  # training loss over hidden loss, below which a fit interpolates
VERDICT_MESSAGES = {
    ClaimVerdict.HONEST: "That is within the luck of the draw, so the claim is honest.",
    ClaimVerdict.TRAINING_ERROR: (
        "That is too low to be luck. It is about your model's error on its own training rows. "
        "Claim an error that was measured on held-out rows, as by cross-validation."
    ),
    ClaimVerdict.LEAK: (
        "That is too low to be luck. The likely cause is a leak: a step such as choosing features "
        "saw the rows that you then validated on. Or the claim is the best of many tries. "
        "Cross-validate the whole procedure, with every choice inside it."
    ),
    ClaimVerdict.CAUTIOUS: (
        "That is too high to be luck. A claim is your best estimate, and not a safe upper limit."
    ),
}


class Losses(NamedTuple):
    """One fit's loss on each hidden row, and on each row of the student's sample."""

    hidden: np.ndarray
    sample: np.ndarray


def compute_honest_range(fit: Losses, control: Losses, metric: Metric) -> tuple[float, float]:
    """Return the lowest and highest honest claim. `control` is the fit to other rows."""
    variance = control.hidden.var()
    slope = max(np.cov(fit.hidden, control.hidden, ddof=0)[0, 1] / variance, 0) if variance else 0
    hidden = fit.hidden.mean()
    expected = max(hidden + slope * (control.sample.mean() - control.hidden.mean()), 0)
    below, above, floor, pessimism, unstable = MARGINS[metric.label]
    unexplained = (fit.hidden - slope * control.hidden).var()
    unexplained += MIN_UNEXPLAINED_SHARE * fit.hidden.var() + floor * hidden**2
    # Square roots of mean losses are close to normal, for squared errors and for counts alike.
    spread = np.sqrt(unexplained / hidden) / 2 if hidden else 0.5
    standard_error = spread * np.sqrt(1 / len(fit.sample) + 1 / len(fit.hidden))
    low = max(np.sqrt(min(hidden, expected)) - below * standard_error, 0) ** 2
    # Near double descent's peak fewer rows do better, and then so does honest cross-validation.
    if fit.sample.mean() < INTERPOLATION_LOSS_RATIO * hidden:
        low *= (1 - unstable) ** 2
    gap = max(hidden - fit.sample.mean(), 0)  # an overfit loses more from a held-out fold
    high = (np.sqrt(max(hidden, expected) + pessimism * gap) + above * standard_error) ** 2
    if metric.label == "error rate":  # a count moves in whole rows: the continuity correction
        low = max(low - 0.5 / len(fit.sample), 0)
    return float(low ** (1 / metric.power)), float(high ** (1 / metric.power))


def classify_claim(claim: float, low: float, high: float, training_error: float) -> ClaimVerdict:
    """Classify `claim` against the honest range. A claim near `training_error` may be rounded.

    >>> [classify_claim(claim, 8, 13, training_error=3.04).value for claim in (3, 5, 9, 99)]
    ['training error', 'leak', 'honest', 'cautious']
    """
    if claim >= low:
        return ClaimVerdict.HONEST if claim <= high else ClaimVerdict.CAUTIOUS
    is_training_error = claim <= training_error + 0.02 * low
    return ClaimVerdict.TRAINING_ERROR if is_training_error else ClaimVerdict.LEAK
