"""Newton's method for a penalized loss, along a path of lambdas.

Each step goes to the minimum of a quadratic that has the loss's gradient and Hessian. The Hessian
is the costly part, so it is kept, and corrected by the BFGS update, while the steps shrink fast.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import lapack

from teachkit.models.algebra import cholesky, cholesky_solve
from teachkit.models.lasso import Lasso
from teachkit.notices import notify

TOLERANCE = 1e-15  # stop when a step would gain less than this share of the objective
DAMPING = 1e-13  # keeps the Hessian invertible; it shortens steps, but does not move the optimum
MOST_STEPS = 1000
SHRINK = 10  # the Hessian is kept while each step gains this many times less than the last


class Point(NamedTuple):
    theta: np.ndarray
    loss: float
    gradient: np.ndarray
    p: np.ndarray  # the probabilities, which the Hessian is made from


class Newton:
    """Minimizes loss(theta) + lam * R(theta), where R counts the entries marked in `penalized`."""

    H: np.ndarray  # the Hessian in use
    measured_at: Point  # where it was last exact

    def __init__(
        self, loss: Callable[..., Any], hessian: Callable[..., Any], penalized: Any, l1: bool
    ) -> None:
        self.loss, self.hessian, self.penalized, self.l1 = loss, hessian, penalized, l1

    def path(self, lams: np.ndarray, start: np.ndarray) -> np.ndarray:
        """The best theta for each lambda. From the largest down, each is a warm start."""
        point, solved = self.at(start), dict[float, np.ndarray]()
        self.measure_hessian(point)
        for lam in sorted(set(lams.tolist()), reverse=True):
            if len(solved) > 1 and lam > 0:
                guess = self.at(extrapolate(solved, lam))
                point = min(point, guess, key=lambda each: self.objective(each, lam))
            point, solved[lam] = self.minimize(point, lam)
        return np.array([solved[lam] for lam in lams])

    def minimize(self, point: Point, lam: float) -> tuple[Point, np.ndarray]:
        """The last point visited, and the theta one tiny step beyond it."""
        objective, last_gain, damping = self.objective(point, lam), math.inf, DAMPING
        for _ in range(MOST_STEPS):
            step, gain = self.newton_step(point, lam, damping)
            if gain <= TOLERANCE * objective + 1e-24:
                return point, point.theta + step
            new, reached, shortened = self.line_search(point, step, lam, objective)
            stalled = point is self.measured_at and reached >= objective
            if stalled or (lam == 0 and new.loss < 1e-10):  # only rounding, or separable classes
                return new, new.theta
            if not shortened and 0.9 < gain / last_gain < 1:  # crawling: the damping holds it back
                damping /= 10
            if shortened or gain > last_gain / SHRINK:
                self.measure_hessian(new)
            else:
                self.H = bfgs_update(self.H, point, new)
            point, objective, last_gain = new, reached, gain
        notify(
            f"At lam={lam:.3g} the loss was still falling after {MOST_STEPS} steps, so the "
            "weights are not exact. Scale the features, or use a larger lam."
        )
        return point, point.theta

    def newton_step(self, point: Point, lam: float, damping: float) -> tuple[np.ndarray, float]:
        """The step to the minimum of the quadratic, and about how much it should gain."""
        l2 = 0 if self.l1 else 2 * lam * self.penalized
        extra = damping * len(self.H) * self.H.diagonal() + 1e-30
        while (R := cholesky(self.H + np.diag(l2 + extra))) is None:
            extra = 100 * np.abs(extra)
        if self.l1 and lam > 0:  # a quadratic plus absolute values is a lasso problem
            z = R @ point.theta - lapack.dtrtrs(R, point.gradient, trans=1)[0]
            step = Lasso.active_set(R, z, 2 * lam * self.penalized, 0, point.theta) - point.theta
        else:
            step = -cholesky_solve(R, point.gradient + l2 * point.theta)
        return step, np.square(R @ step).sum()

    def line_search(
        self, point: Point, step: np.ndarray, lam: float, objective: float
    ) -> tuple[Point, float, bool]:
        """Halve the step until the objective does not rise. Also says if that was needed."""
        for halvings in range(200):
            new = self.at(point.theta + step / 2.0**halvings)
            if (reached := self.objective(new, lam)) <= objective * (1 + 1e-13) + 1e-15:
                return new, reached, halvings > 0
        return point, objective, True

    def measure_hessian(self, point: Point) -> None:
        self.H, self.measured_at = self.hessian(point.p), point

    def at(self, theta: np.ndarray) -> Point:
        return Point(theta, *self.loss(theta))

    def objective(self, point: Point, lam: float) -> float:
        sizes = np.abs(point.theta) if self.l1 else point.theta**2
        return point.loss + lam * (self.penalized @ sizes)


def bfgs_update(H: np.ndarray, old: Point, new: Point) -> np.ndarray:
    """Make the Hessian agree with how the gradient changed over a step."""
    step, change = new.theta - old.theta, new.gradient - old.gradient
    expected = H @ step
    was, now = step @ expected, step @ change  # the curvature along the step
    if not 0 < was / 100 < now < 100 * was:  # too far apart to be more than rounding
        return H
    return H - expected[:, None] * (expected / was) + change[:, None] * (change / now)


def extrapolate(solved: dict[float, np.ndarray], lam: float) -> np.ndarray:
    """Guess theta by continuing Lagrange's polynomial in log(lam) through the last few answers."""
    known = {math.log(each / lam): solved[each] for each in list(solved)[-9:]}
    weights = [math.prod(b / (b - a) for b in known if b != a) for a in known]
    return np.dot(weights, list(known.values()))
