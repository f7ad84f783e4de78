"""How often a challenge accepts each kind of claim, for simulated students.

Each trial cuts a table anew, and goes through the challenge's own check. The limits in
`challenge/claims.py` were set on other seeds.
"""

import os
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.spatial.distance import cdist

import teachkit as tk
from benchmarks.timing import header, held, row
from teachkit import course
from teachkit.exercises.challenge.metrics import METRICS
from teachkit.exercises.challenge.rows import RowSplit, split_rows
from teachkit.exercises.challenge.scoring import Challenge
from teachkit.exercises.reference import fit_ridge, sigmoid
from teachkit.exercises.registry import ExerciseRegistry

FIRST_SEED = 900_000
LAMS = (0.003, 0.03, 0.3)
DECOYS = 1000  # columns of noise, among which a leak finds its luck
Case = tuple[Any, str, int, int]  # a table, its metric, the rows of a sample, and the hidden rows
Student = Callable[[str, np.ndarray, np.ndarray], tuple[Any, float]]  # gives a procedure, a claim


def linear(metric: str, lam: float, X: Any, y: Any, X_new: Any) -> np.ndarray:
    """Ridge or, for two classes, logistic regression, on standardized columns."""
    center, unit = X.mean(axis=0), X.std(axis=0) + 1e-9
    Z, Z_new = (np.clip((each - center) / unit, -4, 4) for each in (X, X_new))
    if metric == "rmse":
        return fit_ridge(Z, y, lam).predict(Z_new)
    Z, Z_new = (np.column_stack([each, np.ones(len(each))]) for each in (Z, Z_new))
    theta, penalty = np.zeros(Z.shape[1]), np.diag([2 * lam] * X.shape[1] + [1e-6])
    for _ in range(7):  # Newton's method
        p = sigmoid(Z @ theta)
        hessian = (Z.T * p * (1 - p)) @ Z / len(y) + penalty
        theta -= np.linalg.solve(hessian, Z.T @ (p - y) / len(y) + penalty @ theta)
    p = sigmoid(Z_new @ theta)
    return p if metric == "log_loss" else (p > 0.5).astype(int)


def error(metric: str, predicted: np.ndarray, y: np.ndarray) -> float:
    return METRICS[metric].compute_error(METRICS[metric].compute_losses(predicted.tolist(), y))


def cross_validate(metric: str, procedure: Any, X: np.ndarray, y: np.ndarray) -> float:
    """The mean of five folds' errors, as scikit-learn's `cross_val_score` would give."""
    folds = [np.arange(len(y)) % 5 == k for k in range(5)]
    return float(np.mean([error(metric, procedure(X[~f], y[~f], X[f]), y[f]) for f in folds]))


def careful(metric: str, X: np.ndarray, y: np.ndarray) -> tuple[Any, float]:
    """Chooses λ by cross-validation, and claims the winner's score."""
    procedures = [partial(linear, metric, lam) for lam in LAMS]
    scores = [cross_validate(metric, each, X, y) for each in procedures]
    return procedures[np.argmin(scores)], min(scores)


def flexible(metric: str, X: np.ndarray, y: np.ndarray) -> tuple[Any, float]:
    """Cross-validates five nearest neighbors, whose fit varies far more than a linear one."""

    def procedure(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
        Z, Z_new = (each / (X.std(axis=0) + 1e-9) for each in (X, X_new))
        mean = y[cdist(Z_new, Z).argpartition(5)[:, :5]].mean(axis=1)
        smoothed = (5 * mean + y.mean()) / 6
        return {"rmse": mean, "log_loss": smoothed, "error_rate": (mean > 0.5).astype(int)}[metric]

    return procedure, cross_validate(metric, procedure, X, y)


def overfitted(metric: str, X: np.ndarray, y: np.ndarray) -> tuple[Any, float]:
    """Fits three random features for every four rows, and claims the training error."""
    W = np.random.default_rng(0).normal(size=(X.shape[1], 3 * len(y) // 4))

    def procedure(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
        center, unit = X.mean(axis=0), X.std(axis=0) + 1e-9
        Z, Z_new = (np.tanh((each - center) / unit @ W) for each in (X, X_new))
        return linear(metric, 1e-4, Z, y, Z_new)

    return procedure, error(metric, procedure(X, y, X), y)


def leaky(metric: str, X: np.ndarray, y: np.ndarray) -> tuple[Any, float]:
    """Keeps a column for every three rows, chosen on all of them, and then cross-validates."""
    strength = np.abs((X - X.mean(axis=0)).T @ (y - y.mean())) / (X.std(axis=0) + 1e-9)
    kept = np.argsort(strength)[-len(y) // 3 :]

    def procedure(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
        return linear(metric, 0.1, X[:, kept], y, X_new[:, kept])

    return procedure, cross_validate(metric, procedure, X, y)


def timid(metric: str, X: np.ndarray, y: np.ndarray) -> tuple[Any, float]:
    """Claims three times the cross-validated error."""
    procedure = partial(linear, metric, LAMS[1])
    return procedure, 3 * cross_validate(metric, procedure, X, y)


def trial(student: Student, case: Case, seed: int) -> str:
    """The verdict on one student's claim. The target is the column "y"."""
    table, metric, rows, hidden = case
    parts: Any = split_rows(table, rows, hidden, str(seed))
    parts = parts._replace(pool=parts.pool.head(2 * rows))
    if student is leaky:
        rng = np.random.default_rng(seed)
        noise = [pd.DataFrame(rng.normal(size=(len(each), DECOYS))) for each in parts]
        parts = RowSplit(parts.pool.join(noise[0]), parts.hidden.join(noise[1]))
    challenge = Challenge(lambda: parts, "y", metric, rows, constant_points=1, claim_points=1)
    X, y = challenge.draw_sample("")
    procedure, claim = student(metric, X.to_numpy(float), y.to_numpy())

    def answer(*given: Any) -> list[Any]:
        return procedure(*(e.to_numpy(float) for e in given)).tolist() if given else ["", claim]

    score: Any = challenge.score_entry(answer, np.random.default_rng(seed)).details
    return score.claim.verdict


def verdicts(student: Student, case: Case, seeds: range) -> Counter[str]:
    return Counter(trial(student, case, seed) for seed in seeds)


def made_up(kind: str, seed: int) -> Any:
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(3000, 10))
    signal = X[:, :4] @ [0.9, -0.7, 0.5, 0.4]
    y = {
        "normal": signal + 1.3 * rng.normal(size=len(X)),
        "heavy-tailed": signal + rng.standard_t(4, len(X)),
        "skewed": np.exp(0.3 * (signal + rng.normal(size=len(X)))),
        "classes": (signal + rng.logistic(size=len(X)) > 0).astype(int),
        "curved": signal + 0.25 * (X[:, 0] * X[:, 1] + X[:, 2] ** 2 + rng.normal(size=len(X))),
    }[kind]
    return pd.DataFrame(X).add_prefix("x").assign(y=y)


def homework() -> Case:
    """The template's challenge."""
    flats = pd.read_csv(course.bundled("examples") / "flats.csv")
    return flats.rename(columns={"rent": "y"}), "rmse", 150, 1000


def practice(name: str) -> Case:
    """A bundled challenge. Gaps and wild values would stop the students here, so they get ranks."""
    challenge: Any = ExerciseRegistry().get_exercise(name).challenge
    table = pd.concat(challenge.row_split, ignore_index=True)
    y = table.pop(challenge.target)
    X = table.rank(pct=True).fillna(0.5) if table.isna().any(axis=None) else table
    return (
        X.assign(y=y),
        challenge.metric_name,
        challenge.sample_row_count,
        len(challenge.row_split.hidden),
    )


def cases() -> dict[str, Case]:
    X, y = tk.datasets.diabetes()
    cells, diagnosis = tk.datasets.breast_cancer()
    tumors = cells.assign(y=(diagnosis == "malignant").astype(int))
    firms, bankrupt = tk.datasets.bankruptcy()
    firms = firms.rank(pct=True).fillna(0.5).assign(y=bankrupt)
    tables = Path(os.environ["TEACHKIT_DATA"], "tables")
    days, penguins = pd.read_csv(tables / "bike-day.csv"), pd.read_csv(tables / "penguins.csv")
    birds, male = penguins.dropna().select_dtypes("number"), penguins.dropna()["sex"] == "male"
    wine = pd.read_csv(tables / "winequality-red.csv", sep=";")
    quality = wine.pop("quality")
    return {
        "the template's flats": homework(),
        **{f"practice {n[:2]}": practice(n) for n in ("c1-diabetes", "c2-bankruptcy", "c3-decoys")},
        "made up, normal noise": (made_up("normal", FIRST_SEED), "rmse", 100, 500),
        "made up, heavy tails": (made_up("heavy-tailed", FIRST_SEED), "rmse", 200, 500),
        "made up, skewed target": (made_up("skewed", FIRST_SEED), "rmse", 200, 500),
        "made up, strong and curved": (made_up("curved", FIRST_SEED), "rmse", 150, 500),
        "diabetes": (X.assign(y=y), "rmse", 100, 240),
        "wine quality": (wine.assign(y=quality), "rmse", 200, 500),
        "made up, two classes": (made_up("classes", FIRST_SEED), "error_rate", 100, 500),
        "good wine or not": (wine.assign(y=(quality > 5).astype(int)), "error_rate", 200, 500),
        "good wine or not ": (wine.assign(y=(quality > 5).astype(int)), "log_loss", 200, 500),
        "penguins' sex": (birds.assign(y=male.astype(int)), "log_loss", 100, 130),
        "bike rentals": (days.iloc[:, 2:13].assign(y=days["cnt"]), "rmse", 150, 400),
        "bankruptcy": (firms, "log_loss", 300, 1000),
        "tumors": (tumors, "error_rate", 100, 300),
        "tumors ": (tumors, "log_loss", 100, 300),
    }


def rates(case: Case) -> list[str]:
    """How often each student gets the right verdict: a bad claim must fail for the right reason."""
    cells = []
    for student, verdict, trials, target in [
        (careful, "honest", 500, 0.98),
        (flexible, "honest", 500, 0.98),
        (overfitted, "training error", 100, 0.9),
        (leaky, "leak", 500, 0.9),
        (timid, "cautious", 100, 0.9),
    ]:
        rate = verdicts(student, case, range(FIRST_SEED, FIRST_SEED + trials))[verdict] / trials
        cells.append(held(f"{rate:.{int(trials > 100)}%}", rate >= target))
    return cells


def main() -> None:
    passing = ["Linear passes", "Neighbors pass"]
    failing = ["Training error fails", "Leak fails", "Tripled fails"]
    header("Claims", "Table", "Metric", "Rows, hidden", *passing, *failing)
    named = cases()
    results = Parallel(-1, return_as="generator")(map(delayed(rates), named.values()))
    for (name, case), cells in zip(named.items(), results, strict=True):
        row(name.strip(), f"`{case[1]}`", f"{case[2]}, {case[3]}", *cells)
