import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics as reference
from sklearn.dummy import DummyClassifier, DummyRegressor

import teachkit as tk
from benchmarks.intervals import coverage, intervals, truth, world
from teachkit import metrics
from teachkit.metrics.intervals import loss_interval


@pytest.mark.parametrize("seed", range(5))
def test_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    y, guess = rng.normal(size=(2, 50))
    mse = reference.mean_squared_error(y, guess)
    assert [m(y, guess) for m in (metrics.mse, metrics.half_mse, metrics.rmse)] == pytest.approx(
        [mse, mse / 2, mse**0.5]
    )
    y, guess = rng.choice(list("abc"), size=(2, 50), p=[0.6, 0.2, 0.2])
    p = rng.dirichlet([1, 1, 1], 50)
    assert metrics.log_loss(y, p) == pytest.approx(reference.log_loss(y, p))
    assert metrics.accuracy(y, guess) == pytest.approx(reference.accuracy_score(y, guess))
    assert metrics.error_rate(y, guess) == pytest.approx(reference.zero_one_loss(y, guess))
    balanced = 1 - reference.balanced_accuracy_score(y, guess)
    assert metrics.balanced_error(y, guess) == pytest.approx(balanced)


@pytest.mark.parametrize(
    "metric", [m for m in metrics.METRICS.values() if m is not metrics.f1], ids=repr
)
def test_never_broadcasts(metric):
    y, guess = np.array([0, 1, 1]), np.array([0.25, 1, 0.5])
    assert metric(y[:, None], guess) == metric(y, guess[:, None]) == metric(y, guess)
    with pytest.raises(ValueError, match="3 rows and predicted has 1"):
        metric(y, guess[:1])


@pytest.mark.parametrize("metric", metrics.METRICS.values(), ids=repr)
@pytest.mark.parametrize("classes", [2, 3])
def test_the_baseline_is_the_constant_model(metric, classes):
    train, test = np.random.default_rng(0).choice(3, size=(2, 41), p=[0.5, 0.2, 0.3]) % classes
    dummy = {
        "mae": DummyRegressor(strategy="median"),
        "f1": DummyClassifier(strategy="constant", constant=1) if classes == 2 else None,
    }.get(metric.name) or (DummyClassifier if metric.for_classes else DummyRegressor)()
    assert metric.baseline(train, test) == pytest.approx(
        metric.of(dummy.fit(train, train), test, test)
    )


def test_log_loss_is_not_clipped():
    model = tk.Logistic(0.125).fit([[-2], [-1], [1], [2]], [0, 0, 1, 1])
    assert metrics.log_loss.of(model, [[1000]], np.array([0])) == pytest.approx(1006.59, abs=0.01)


@pytest.mark.parametrize("wrong", [0, 3, 40])
def test_a_rate_gets_wilsons_interval(wrong):
    X, y = np.zeros((40, 1)), np.arange(40) < wrong
    never = DummyClassifier().fit(X, np.zeros(40, bool))
    score = tk.Parts((X, y), test=(X, y)).test.score(never, "error_rate")
    expected = binomtest(wrong, 40).proportion_ci(method="wilson")
    assert score.interval() == pytest.approx(tuple(expected), abs=1e-12)


@pytest.mark.parametrize("case", ["mse", "grouped", "grouped rate", "balanced"])
def test_intervals_cover_the_truth(case):
    rng, hits = np.random.default_rng(0), []
    y, groups = np.arange(200) < 20, np.arange(200) // 5
    for _ in range(1000):
        shared = rng.normal(size=40)[groups]
        metric, losses, together, truth = {
            "mse": (metrics.mse, rng.normal(size=200) ** 2, None, 1),
            "grouped": (metrics.mse, shared**2 + rng.random(200), groups, 1.5),
            "grouped rate": (metrics.error_rate, 1.0 * (shared > 0.8416), groups, 0.2),
            "balanced": (
                metrics.balanced_error,
                1.0 * (rng.random(200) < 0.1 + 0.2 * y),
                None,
                0.2,
            ),
        }[case]
        low, high = loss_interval(
            metric, losses, y, np.arange(200) if together is None else together, 0.975
        )
        hits.append(low <= truth <= high)
    assert 0.92 < np.mean(hits) < 0.98


def test_log_loss_never_guesses_which_classes_the_columns_are():
    p = [[0.9, 0.05, 0.05], [0.05, 0.9, 0.05]]
    assert metrics.log_loss([1, 2], p, classes=[1, 2, 3]) == pytest.approx(0.105, abs=1e-3)
    for y, table in (([1, 2], p), ([0, 1], p), ([1, 1], [[0.9, 0.1]] * 2)):
        with pytest.raises(ValueError, match="classes=model.classes_"):
            metrics.log_loss(y, table)
    assert metrics.log_loss([1, 1], [0.9, 0.9]) == pytest.approx(0.105, abs=1e-3)


SCORERS = {"mae": "neg_mean_absolute_error"}
SCORERS |= {name: name for name in ("r2", "roc_auc", "average_precision", "f1")}


@pytest.mark.parametrize("name", SCORERS)
def test_scores_directions_and_baselines_are_those_of_scikit_learns_scorers(name):
    classify, scorer = metrics.find(name).for_classes, reference.get_scorer(SCORERS[name])
    parts = tk.split(*world(300, 0, classify))
    model, lams = (tk.Logistic(penalty="l1") if classify else tk.Lasso()), [1e-3, 0.1, 1e3]
    ours, theirs = (tk.sweep(model, parts, metric, lam=lams) for metric in (name, scorer))
    expected = [scorer(m, parts.validation.X, parts.validation.y) for m in ours.models]
    for curve in (ours, theirs):
        assert curve.validation == pytest.approx(np.multiply(expected, -1 if name == "mae" else 1))
        assert expected[curve.best_index] == max(expected) and curve.best < 1e3
        assert tk.audit(curve).ok and curve.plot().get_ylabel() in repr(curve)
    ours, theirs = (parts.test.score(ours.best_model, metric) for metric in (name, scorer))
    assert (ours, ours.baseline) == pytest.approx((theirs, theirs.baseline))
    assert repr(pickle.loads(pickle.dumps(theirs))) == repr(theirs)


@pytest.mark.parametrize(
    ("name", "theirs"), [("roc_auc", "roc_auc_ovr"), ("f1", "f1_macro"), ("recall_macro",) * 2]
)
def test_more_classes_are_averaged(name, theirs):
    X, y = world(200, 0, classify=False)
    part = tk.Parts((X, np.array(list("abc"))[np.digitize(y, [-1, 1])])).train
    model = tk.Logistic().fit(part.X, part.y)
    assert part.score(model, name) == pytest.approx(reference.get_scorer(theirs)(model, X, part.y))


@pytest.mark.parametrize(("fitted", "scored"), [(3, 2), (2, 3)])
def test_f1_when_one_side_lacks_a_class(fitted, scored):
    y = np.arange(90) % 3
    X = np.eye(3)[y]
    model = tk.Logistic().fit(X[y < fitted], y[y < fitted])
    X, y = X[y < scored], y[y < scored]
    assert metrics.f1.of(model, X, y) == reference.f1_score(y, model.predict(X), average="macro")
    with pytest.raises(ValueError, match="stratify=True"):
        metrics.roc_auc.of(model, X, y)


def test_a_flawless_score_on_few_rows_is_no_certainty():
    y = np.arange(100) < 10
    model = tk.Logistic().fit(X := 9.0 * y[:, None], y)
    low, high = tk.Parts((X, y), test=(X, y)).test.score(model, "recall").interval()
    assert 0.6 < low < 0.05 ** (1 / 10) and high == pytest.approx(1)  # ten hits in a row


def test_the_positive_class_is_never_guessed():
    X, y = world(200, 0, classify=True)

    def score(labels, metric):
        part = tk.Parts((X, np.array(labels)[y])).train
        return part.score(tk.Logistic().fit(part.X, part.y), metric)

    for metric in (metrics.f1, metrics.average_precision):
        expected = pytest.approx(score([0, 1], metric))
        assert score(["no", "yes"], metric) == expected
        assert score(["ok", "fraud"], metric.for_class("fraud")) == expected
        with pytest.raises(ValueError, match=r"for_class\('fraud'\)"):
            score(["ok", "fraud"], metric)
    assert score(["ok", "fraud"], "roc_auc") == pytest.approx(score([0, 1], "roc_auc"))


def test_metrics_that_cannot_be_computed_say_why():
    X, y = world(50, 0, classify=True)
    with pytest.raises(ValueError, match="stratify=True"):
        tk.sweep(tk.Logistic(), tk.Parts((X, y), (X[y == 0], y[y == 0])), "roc_auc", lam=[1])
    with pytest.raises(TypeError, match="make_scorer"):
        metrics.find(reference.f1_score)


def plain_roc_auc(positive, scores):
    return np.mean(scores[positive, None] > scores[~positive])


def plain_average_precision(positive, scores):
    places = 1 + np.flatnonzero(positive[np.argsort(-scores)])
    return np.mean(np.arange(1, len(places) + 1) / places)


def plain_f1(positive, said):
    return 2 * np.sum(positive & said) / (positive.sum() + said.sum())


PLAIN = {"roc_auc": plain_roc_auc, "average_precision": plain_average_precision, "f1": plain_f1}


@pytest.mark.parametrize(("name", "grouped"), [*((name, False) for name in SCORERS), ("r2", True)])
def test_intervals_of_scores_cover_the_truth(name, grouped):
    """The 7,500 scores come from the textbook formulas, which skip scikit-learn's checks."""
    metric = metrics.find(name)
    quick = replace(metric, function=PLAIN[name]) if name in PLAIN else metric
    assert intervals(quick, 200, grouped, runs=3) == pytest.approx(
        intervals(metric, 200, grouped, runs=3)
    )
    assert 0.9 <= coverage(truth(metric, grouped), intervals(quick, 200, grouped, runs=150)) <= 0.99
