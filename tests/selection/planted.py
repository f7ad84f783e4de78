"""Healthy pipelines, and the same pipelines with one bug each, for measuring `audit`.

Run it for a table of rates: `python tests/selection/planted.py FIRST_SEED HOW_MANY`.
"""

import sys
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.base import clone, is_classifier
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import teachkit as tk
from teachkit.selection.audit.findings import COPIED, COUNTED, IGNORED, INTERCEPT, INVERTED, SORTED
from teachkit.selection.parts import Parts

BUGS = [IGNORED, INVERTED, INTERCEPT, COUNTED, COPIED, SORTED]
COUNTS = ["error_rate", "accuracy", "balanced_error"]


@dataclass
class Problem:
    X: Any
    y: Any
    steps: list
    model: Any
    metric: str
    lams: np.ndarray
    seed: int

    def split(self):
        return tk.split(
            self.X, self.y, seed=self.seed, stratify=is_classifier(self.model) and self.seed % 2 > 0
        )

    def sweep(self, model=None, parts=None, **grid):
        pipeline = make_pipeline(*self.steps, self.model if model is None else model)
        return tk.sweep(pipeline, parts or self.split(), self.metric, **grid or {"lam": self.lams})


def problem(seed, most_rows=10_000):
    """Data, a model, a metric and a grid, all drawn from the seed."""
    rng = np.random.default_rng(seed)
    n = int(np.exp(rng.uniform(np.log(60), np.log(most_rows))))
    kind = rng.choice(["wave", "linear", "heavy", "coded", "diabetes", "moons", "odds", "cancer"])
    steps, p = [StandardScaler()], int(rng.integers(4, 25))
    if kind == "wave":
        X, y = tk.datasets.noisy_curve(n, seed=seed)
        steps = [tk.Polynomial(int(rng.integers(3, 13)))]
    elif kind == "moons":
        X, y = tk.datasets.moons(n, seed=seed)
        steps = [tk.Polynomial(int(rng.integers(1, 5))), *steps]
    elif kind in ("diabetes", "cancer"):
        X, y = tk.datasets.diabetes() if kind == "diabetes" else tk.datasets.breast_cancer()
        X, y = X.to_numpy(), y.to_numpy()
    else:
        X, y = tk.datasets.sparse_linear(n, p, seed=seed)
        y = y + rng.uniform(-10, 10)
        if kind == "heavy":
            X, y = np.exp(X), y + 3 * rng.standard_t(2, n)
        elif kind == "coded":  # so few distinct rows that many repeat
            X, y = X[:, :3].round(), (y / 2).round()
        elif kind == "odds":
            y = (y > np.quantile(y, rng.uniform(0.5, 0.8))).astype(int)
    if kind in ("moons", "odds", "cancer"):
        model = tk.Logistic(penalty=str(rng.choice(["l2", "l1"])))
        metric = rng.choice(["log_loss"] * 3 + COUNTS)
    else:
        model = [tk.Ridge(), tk.Lasso(), tk.ElasticNet()][rng.integers(3)]
        metric = rng.choice(["mse", "half_mse", "rmse"])
    low, high = rng.integers(-8, -3), rng.integers(2, 5)
    lams = np.logspace(low, high, (high - low) * rng.integers(1, 4) + 1)
    return Problem(X, y, steps, model, str(metric), lams, seed)


def healthy(case):
    """Named curves with no bug in them."""
    rng, curve = np.random.default_rng(case.seed), case.sweep()
    yield from views(curve).items()
    start = rng.integers(len(case.lams) - 1)
    yield "narrow grid", case.sweep(lam=case.lams[start : start + rng.integers(2, 8)])
    yield "unscaled", replace(case, steps=case.steps[:-1]).sweep()
    # Groups and times that are tied to a feature, so that the parts really differ.
    order = (case.X[:, -1] + rng.normal(0, case.X[:, -1].std(), len(case.y))).argsort().argsort()
    yield "groups", case.sweep(parts=tk.split(case.X, case.y, groups=order * 12 // len(order)))
    yield "time", case.sweep(parts=tk.split(case.X, case.y, time=order))
    if is_classifier(case.model):
        logistic = LogisticRegression()  # which takes alpha from scikit-learn 1.10, and C before
        strengths = (
            {"alpha": [1, 100, 1e4]} if hasattr(logistic, "alpha") else {"C": [1e-4, 0.01, 1]}
        )
        others = [
            (DecisionTreeClassifier(random_state=0), {"max_depth": [1, 3, 9]}),
            (KNeighborsClassifier(), {"n_neighbors": [1, 5, 25]}),
            (logistic, strengths),
        ]
    else:
        others = [
            (DecisionTreeRegressor(random_state=0), {"max_depth": [1, 3, 9]}),
            (KNeighborsRegressor(), {"n_neighbors": [1, 5, 25]}),
            (Ridge(), {"alpha": [0.01, 1, 100]}),
            (GradientBoostingRegressor(loss="huber", n_estimators=3), {"alpha": [0.1, 0.9]}),
        ]
    model, grid = others[rng.integers(len(others))]
    yield "other models", case.sweep(model, **grid)


def views(curve):
    """The same errors, handed over with less and less to go with them."""
    arrays = curve.values, curve.train, curve.validation, curve.name, curve.metric
    return {
        "sweep": curve,
        "arrays + data": tk.Curve(*arrays, data=tuple((p.X, p.y) for p in curve.data)),
        "arrays + baseline": tk.Curve(*arrays, baseline=curve.baseline),
        "arrays": tk.Curve(*arrays),
    }


def miswired(model, wire):
    """The model, with its lambda passed through `wire` on the way to the solver."""

    class Miswired(type(model)):
        def _fit_path(self, X, y, lams):
            return super()._fit_path(X, y, wire(lams))

    return Miswired(**model.get_params())


class OnesRidge(tk.Ridge):
    """The intercept as a column of ones, which is then penalized with the rest."""

    def _fit_path(self, X, y, lams):
        A = np.column_stack([X, np.ones(len(X))])
        w = np.array([Ridge(len(y) * lam, fit_intercept=False).fit(A, y).coef_ for lam in lams])
        return w[:, :-1], w[:, -1]


class OnesLogistic(tk.Logistic):
    def _fit_path(self, X, y, lams):
        self.classes_, labels = np.unique(y, return_inverse=True)
        A = np.column_stack([X, np.ones(len(X))])

        def objective(w, lam):
            z = A @ w
            value = np.mean(np.logaddexp(0, z) - labels * z) + lam * w @ w
            return value, A.T @ (expit(z) - labels) / len(y) + 2 * lam * w

        start = np.zeros(A.shape[1])
        w = np.array([minimize(objective, start, (lam,), "L-BFGS-B", True).x for lam in lams])
        return w[:, None, :-1], w[:, None, -1]


def with_penalty(case):
    """Errors that are the objective, where they should be the loss."""
    curve, train = case.sweep(), case.split().train
    features = clone(make_pipeline(*case.steps)).fit_transform(train.X)
    coefs = case.model.path(features, train.y, case.lams).coef.reshape(len(case.lams), -1)
    l1 = isinstance(case.model, tk.Lasso) or getattr(case.model, "penalty", "") == "l1"
    r = getattr(case.model, "l1_ratio", float(l1))
    fee = case.lams * (r * np.abs(coefs) + (1 - r) * coefs**2).sum(axis=1)
    add = {"rmse": lambda e: np.sqrt(e**2 + fee), "half_mse": lambda e: e + fee / 2}
    add = add.get(case.metric, lambda e: e + fee)
    curve = replace(curve, train=add(curve.train), validation=add(curve.validation))
    curve.best_model = case.sweep(lam=[curve.best]).best_model
    return curve


def buggy(case, bug):
    """The curve of this problem with one bug planted."""
    rng, classes, parts = np.random.default_rng(case.seed), is_classifier(case.model), case.split()
    if bug == IGNORED:
        return case.sweep(miswired(case.model, lambda lams: np.full_like(lams, 0.01)))
    if bug == INVERTED:
        return case.sweep(miswired(case.model, np.reciprocal))
    if bug == INTERCEPT:
        return case.sweep(OnesLogistic() if classes else OnesRidge())
    if bug == COUNTED:  # nobody adds a penalty to a count of mistakes
        return with_penalty(replace(case, metric="log_loss") if classes else case)
    if bug == COPIED:  # the whole training set, a sample of it, or a slice that overlaps it
        rows, m = parts.development, len(parts.validation)
        n = len(rows) - m
        copies = [np.arange(n), rng.choice(n, m, replace=False), np.arange(m) + n - m // 2]
        held_out = rows.take(copies[rng.integers(3)])
        return case.sweep(parts=Parts(parts.train, held_out, parts.test.reveal()))
    # Sorted by the target, with the common class last so that training has both.
    key = (case.y == max(set(case.y), key=list(case.y).count)) if classes else case.y
    order = np.argsort(key, kind="stable")
    parts = tk.split(case.X[order], case.y[order], shuffle=False)
    return case.sweep(parts=parts)


def names(report, bug):
    """Whether the report raises the alarm, with this bug as a likeliest cause."""
    return any(f.level != "advice" and f.causes[0] == bug for f in report.findings)


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    rates = defaultdict(list)
    for case in map(problem, range(first, first + count)):
        for name, curve in healthy(case):
            report = tk.audit(curve)
            rates["healthy", name, ""].append((not report.ok, bool(report.findings)))
        for bug in BUGS:
            for name, curve in views(buggy(case, bug)).items():
                report = tk.audit(curve)
                mentioned = any(finding.causes[0] == bug for finding in report.findings)
                kind = "count" if curve.metric in COUNTS else "loss"
                rates[bug, name, kind].append((names(report, bug), mentioned))
    print(f"{'':38}{'given':19}{'metric':7}{'runs':>5}{'alarm':>8}{'or advice':>11}")
    for (what, name, kind), hits in sorted(rates.items()):
        alarm, either = np.mean(hits, axis=0)
        print(f"{what:38}{name:19}{kind:7}{len(hits):5}{alarm:8.1%}{either:11.1%}")
