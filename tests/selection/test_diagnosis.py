"""The advice is tested by taking it, on problems whose cause is known."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scikit import their_logistic
from sklearn.compose import make_column_transformer
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import teachkit as tk
from teachkit.explore.lesson09.clinic import PATIENTS, records, treat
from teachkit.selection.diagnose import REMEDIES
from teachkit.selection.parts import Part, Parts

CURES = {"B": "polynomial features", "C": "smaller λ", "D": "more features"}
SEEDS = range(30)


def case(patient, seed, classify):
    """The model, its parts with 200 validation rows, and 1,800 fresh rows."""
    parts = records(patient, seed)
    train, held = parts.train, parts.validation
    if classify:
        train, held = (Part(p.X, p.y > patient.bend, p.rows) for p in (train, held))
    model = (tk.Logistic if classify else tk.Ridge)(patient.lam)
    return model, Parts(train, held.take(slice(200)), held.take([])), held.take(slice(200, None))


def fresh_error(patient, seed, classify):
    model, parts, fresh = case(patient, seed, classify)
    return fresh.score(model.fit(parts.train.X, parts.train.y))


@pytest.mark.parametrize(("classify", "target"), [(False, None), (False, 1), (True, None)])
@pytest.mark.parametrize("name", PATIENTS)
def test_the_first_remedy_lowers_the_error_on_fresh_rows(name, classify, target):
    patient, named, helped = PATIENTS[name], 0, 0
    for seed in SEEDS:
        model, parts, _ = case(patient, seed, classify)
        result = tk.diagnose(model, parts, target=target)
        assert sorted(result.remedies) == sorted(REMEDIES)
        first = result.remedies[0]
        named += result.problem == ("bias" if name in CURES else "variance")
        before, after = (fresh_error(p, seed, classify) for p in (patient, treat(patient, first)))
        helped += after < 0.95 * before
    assert min(named, helped) >= 0.9 * len(SEEDS)


def test_a_model_on_target_needs_nothing():
    parts = tk.split(*tk.datasets.sparse_linear(2000, 5))
    result = tk.diagnose(tk.Ridge(), parts, target=1.2)
    assert result.problem == "neither" and "more rows" not in repr(result)
    assert "bias or noise" in " ".join(repr(tk.diagnose(tk.Ridge(), parts)).split())


def test_accuracy_is_read_as_an_error_rate():
    parts = tk.split(*tk.datasets.moons(500, noise=0.1))
    result = tk.diagnose(tk.Logistic(), parts, "accuracy", target=0.99)
    assert (result.metric, result.target) == ("error_rate", approx(0.01))
    assert (result.problem, result.remedies[0]) == ("bias", "polynomial features")


@pytest.mark.filterwarnings("ignore:'C' was deprecated")
@pytest.mark.parametrize("model", [LogisticRegression(C=1e-3), their_logistic(1e3)])
def test_scikit_learns_c_runs_the_other_way_from_its_alpha(model):
    X, y = tk.datasets.sparse_linear(1000, 5)
    assert tk.diagnose(model, tk.split(X, y > 0)).remedies[0] == "smaller λ"


def test_a_quantile_named_alpha_is_no_penalty():
    parts = tk.split(*tk.datasets.noisy_curve())
    assert "larger λ" not in tk.diagnose(GradientBoostingRegressor(n_estimators=5), parts).trials


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("metric", [None, "balanced_error"])
@pytest.mark.parametrize("last", [tk.Logistic(), DecisionTreeClassifier(random_state=0), SVC()])
def test_a_table_with_text_gaps_and_a_rare_class(last, metric):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"size": rng.normal(size=200), "kind": rng.choice(list("abc"), 200)})
    X.loc[:190:9, "size"] = np.nan  # not in a rare row, which no tree could then tell apart
    parts = tk.split(X, np.repeat(["a", "b", "rare"], [120, 77, 3]), stratify=True)
    steps = make_column_transformer((SimpleImputer(), ["size"]), (OneHotEncoder(), ["kind"]))
    model = make_pipeline(steps, last)
    result = tk.diagnose(model, parts, metric)
    assert parts.test.looks == 0 and not hasattr(steps, "transformers_")
    model.fit(parts.train.X, parts.train.y)
    assert result.validation == approx(parts.validation.score(model, metric))
    assert "nan" not in repr(result).split() and len(result.to_frame()) == 6
    if isinstance(last, DecisionTreeClassifier):  # it memorizes labels that are pure chance
        assert result.problem == "variance"


@pytest.mark.parametrize("target", [-1, np.nan, "low", 95])
def test_an_impossible_target_is_named(target):
    with pytest.raises(ValueError, match="target must be a possible accuracy"):
        tk.diagnose(tk.Logistic(), tk.split(*tk.datasets.moons()), "accuracy", target=target)


@pytest.mark.parametrize("metric", [None, "error_rate", "roc_auc"])
@pytest.mark.parametrize("model", [tk.Logistic(), DecisionTreeClassifier()])
def test_well_separated_classes_leave_nothing_to_fix(model, metric):
    y = np.arange(300) % 3
    X = 10 * np.eye(3)[y] + np.random.default_rng(0).normal(size=(300, 3))
    result = tk.diagnose(model, tk.split(X, y), metric)
    assert result.problem == "neither" and "nothing is left to fix" in result.reason


def test_a_target_in_the_other_metrics():
    parts = tk.split(*tk.datasets.noisy_curve(500))
    for metric, hard, easy in (("r2", 0.8, 0.2), ("mae", 0.25, 0.6)):
        problems = [tk.diagnose(tk.Ridge(), parts, metric, target=t).problem for t in (hard, easy)]
        assert problems == ["bias", "neither"]
    with pytest.raises(ValueError, match="Give the target in a metric such as 'log_loss'"):
        tk.diagnose(tk.Logistic(), tk.split(*tk.datasets.moons()), "f1", target=0.9)
