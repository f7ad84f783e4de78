"""Logistic regression, for two classes or more (lesson 6)."""

from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from scipy.special import expit as sigmoid  # 1 / (1 + exp(-z)), with no overflow
from scipy.special import softmax
from sklearn.base import ClassifierMixin

from teachkit.models.algebra import center, row_space, whitening
from teachkit.models.linear import LinearModel
from teachkit.models.newton import Newton
from teachkit.models.validation import encode_classes
from teachkit.notices import notify

MOST_WEIGHTS = 10_000  # the Hessian has this many rows and columns


class Logistic(ClassifierMixin, LinearModel):
    """Minimize mean log loss + lam * sum(theta²), or sum(|theta|) with `penalty="l1"`.

    A row's score is z = x @ theta + intercept, and its probability is p = sigmoid(z).
    More than two classes get a score each, and a row each in `coef_`; then p = softmax(z).

    On n rows this is scikit-learn's `LogisticRegression` with `alpha=2 * n * lam` for L2, and
    `alpha=n * lam` for L1. Before its version 1.10, pass `C=1 / alpha`.

    >>> model = Logistic(lam=0.125).fit([[-2], [-1], [1], [2]], ["cat", "cat", "dog", "dog"])
    >>> model.coef_.round(3).tolist(), model.predict([[3]]).tolist()
    ([[1.007]], ['dog'])
    """

    def __init__(self, lam: float = 0.01, penalty: str = "l2") -> None:
        self.lam = lam
        self.penalty = penalty

    def decision_function(self, X: Any) -> np.ndarray:
        """The score z: the log odds of the second class or, with more classes, one for each."""
        z = self._scores(X)
        return z[0] if len(z) == 1 else z.T

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class, in the order of `classes_`."""
        z = self.decision_function(X)
        return sigmoid([-z, z]).T if z.ndim == 1 else softmax(z, axis=1)

    def predict_log_proba(self, X: Any) -> np.ndarray:
        """The logarithm of `predict_proba`, exact even where a probability rounds to 0."""
        return log_probabilities(self._scores(X)).T

    def _decide(self, z: np.ndarray) -> np.ndarray:
        two = len(self.classes_) == 2
        return self.classes_[(z[..., 0, :] > 0).astype(int) if two else z.argmax(axis=-2)]

    @staticmethod
    def _log_loss(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> tuple[float, Any, Any]:
        """The mean log loss, its gradient, and p. `y` has a row of 0s and 1s for each class."""
        z = theta.reshape(-1, X.shape[1]) @ X.T
        log_p = log_probabilities(z)
        loss = -np.vdot(y, log_p) / len(X)  # for two classes, y log p + (1 - y) log(1 - p)
        p, y = np.exp(log_p[-len(z) :]), y[-len(z) :]
        gradient = (p - y) @ X / len(X)
        return loss, gradient.ravel(), p

    @staticmethod
    def _hessian(X: np.ndarray, p: np.ndarray) -> np.ndarray:
        """The second derivatives of the mean log loss."""

        def gram(weights: np.ndarray) -> np.ndarray:  # Xᵀ diag(weights) X / n
            weighted = X * np.sqrt(weights / len(X))[:, None]
            return weighted.T @ weighted

        if (k := len(p)) == 1:
            return gram(p[0] * (1 - p[0]))
        blocks = np.zeros((k, X.shape[1], k, X.shape[1]))  # one for each pair of classes
        for a, b in combinations(range(k), 2):
            blocks[a, :, b] = blocks[b, :, a] = -gram(p[a] * p[b])
        for a in range(k):  # the probabilities add up to 1, so each row of blocks adds up to 0
            blocks[a, :, a] = -blocks[a].sum(axis=1)
        return blocks.reshape(k * X.shape[1], -1)

    def _minimize(self, X: np.ndarray, labels: np.ndarray, lams: np.ndarray) -> np.ndarray:
        """Theta for each lambda, by Newton's method. Its last column is the intercept."""
        k = 1 if len(self.classes_) == 2 else len(self.classes_)
        if k * (X.shape[1] + 1) > MOST_WEIGHTS:
            raise ValueError(
                f"{X.shape[1]:,} features and {len(self.classes_):,} classes need more than the "
                f"{MOST_WEIGHTS:,} weights that Logistic takes. Use fewer features or classes."
            )
        X = np.vstack([X.T, np.ones(len(X))]).T
        y = np.equal.outer(range(len(self.classes_)), labels).astype(float)
        start, penalized = np.zeros((k, X.shape[1])), np.ones((k, X.shape[1]))
        start[:, -1], penalized[:, -1] = constant_scores(np.bincount(labels)), 0
        loss, hessian = partial(self._log_loss, X, y), partial(self._hessian, X)
        newton = Newton(loss, hessian, penalized.ravel(), l1=self.penalty == "l1")
        return newton.path(lams, start.ravel()).reshape(len(lams), k, -1)

    def _fit_path(self, X: np.ndarray, y: np.ndarray, lams: np.ndarray) -> tuple[Any, Any]:
        if self.penalty not in ("l1", "l2"):
            raise ValueError(f'penalty must be "l2" or "l1", not {self.penalty!r}.')
        self.classes_, labels = encode_classes(y)
        fits = {}
        for some in filter(len, (lams[lams > 0], lams[lams == 0])):
            origin, basis = _coordinates(X, some[0], self.penalty)
            features = X - origin if basis is None else (X - origin) @ basis
            for lam, theta in zip(some, self._minimize(features, labels, some), strict=True):
                coef = theta[:, :-1] if basis is None else theta[:, :-1] @ basis.T
                fits[lam] = coef, theta[:, -1] - coef @ origin
        if 0 in fits and (self._decide(fits[0][0] @ X.T + fits[0][1][:, None]) == y).all():
            notify(
                "The classes are separable, so at lam=0 no weights are best: larger ones "
                "always lower the loss. The fit stopped early. Use a lam above 0."
            )
        coefs, intercepts = map(np.array, zip(*(fits[lam] for lam in lams), strict=True))
        if len(self.classes_) > 2:  # adding one number to every class's score changes nothing
            intercepts -= intercepts.mean(axis=1, keepdims=True)
        return coefs, intercepts


def log_probabilities(z: np.ndarray) -> np.ndarray:
    """From a row for each score, to a row of log probabilities for each class, with no overflow."""
    if len(z) == 1:  # log sigmoid(-z) and log sigmoid(z)
        return np.minimum([-z[0], z[0]], 0) - np.log1p(np.exp(-np.abs(z)))
    shifted = z - z.max(axis=0)
    return shifted - np.log(np.exp(shifted).sum(axis=0))


def constant_scores(counts: np.ndarray) -> np.ndarray:
    """The scores that predict each class's share: the answer for a huge lambda."""
    logs = np.log(counts)
    return np.diff(logs) if len(counts) == 2 else logs - logs.mean()


def _coordinates(X: np.ndarray, lam: float, penalty: str) -> tuple[np.ndarray, Any]:
    """An origin for the features, and perhaps a basis, that give the same fit with less trouble."""
    if lam == 0:  # with no penalty, any basis will do
        centered, mean = center(X)
        return mean, whitening(centered)
    sample = np.sort(X[:: 1 + len(X) // 50], axis=0)
    median = sample[len(sample) // 2]  # unlike the mean, it stays with the rows if one is far off
    return median, row_space(X - median) if penalty == "l2" and X.shape[1] > len(X) else None
