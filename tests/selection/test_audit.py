"""`audit` on healthy and on buggy pipelines. planted.py measures the rates on many more seeds."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scikit import STRENGTH, their_logistic
from scipy.io import arff
from sklearn.base import clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LogisticRegression, QuantileRegressor, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVR

import teachkit as tk
from teachkit.selection.parts import Parts

planted = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("planted.py"))))
LAMS = np.logspace(-4, 4, 9)


def causes(report):
    return [finding.causes[0] for finding in report.findings if finding.level != "advice"]


def test_healthy_pipelines_raise_few_alarms():
    cases = map(planted.problem, range(1000, 1024))
    alarms = [not tk.audit(curve).ok for case in cases for _, curve in planted.healthy(case)]
    assert np.mean(alarms) <= 0.01


@pytest.mark.parametrize("bug", planted.BUGS)
def test_each_bug_is_named(bug):
    cases = [planted.problem(seed, most_rows=1000) for seed in range(2000, 2025)]
    assert np.mean([planted.names(tk.audit(planted.buggy(c, bug)), bug) for c in cases]) >= 0.95


@pytest.mark.parametrize("bug", planted.BUGS)
def test_each_bug_is_named_in_a_learners_own_arrays(bug):
    view = "arrays + data" if bug in (planted.COPIED, planted.SORTED) else "arrays + baseline"
    for seed in range(20):
        X, y = tk.datasets.sparse_linear(200, seed=seed)
        case = planted.Problem(X, y + 3, [StandardScaler()], tk.Ridge(), "rmse", LAMS, seed)
        assert bug in causes(tk.audit(planted.views(planted.buggy(case, bug))[view]))


def test_it_says_what_it_could_not_check():
    report = tk.audit(tk.Curve([0.01, 1, 100], [1, 2, 5], [4, 3, 6]))
    assert report.ok and report.findings == []
    assert "baseline=" in report.skipped["limit"] and "data=" in report.skipped["shared rows"]
    assert "Not checked: shared rows, similar parts (needs data=" in repr(report)


def test_advice_leaves_the_report_ok():
    report = tk.audit(tk.Curve([0.01, 1, 100], [1, 2, 5], [0.2, 1, 4]))
    assert report.ok and "less than half" in repr(report) and "widen the grid" in repr(report)


def test_rule_one_is_not_demanded_where_it_is_no_theorem():
    values, dipping, validation = [0.01, 1, 100], [0.2, 0.19, 0.4], [0.3, 0.25, 0.4]
    assert not tk.audit(tk.Curve(values, dipping, validation)).ok
    for options in ({"metric": "error_rate"}, {"name": "gamma"}, {"best_model": tk.Network()}):
        assert tk.audit(tk.Curve(values, dipping, validation, **options)).ok


def test_flat_curves_with_an_innocent_cause():
    X, y = tk.datasets.sparse_linear(100)
    for model, target, lams in (
        (tk.Lasso(), y, [100, 1000]),
        (tk.Ridge(), y, [1e-20, 1e-18]),
        (tk.Ridge(), np.full(100, 0.1), LAMS),
        (tk.Ridge(), y, [1]),
        (tk.Ridge(), X[:, 0], [0, *LAMS]),
    ):
        assert tk.audit(tk.sweep(model, tk.split(X, target), lam=lams)).ok


def test_a_learners_loop_over_scikit_learn():
    X, y = tk.datasets.breast_cancer()
    parts = tk.split(StandardScaler().fit_transform(X), y)
    data = parts.train, parts.validation

    def report(alphas):
        models = [their_logistic(a, max_iter=999).fit(data[0].X, data[0].y) for a in alphas]
        errors = ([part.score(model) for model in models] for part in data)
        return tk.audit(tk.Curve(LAMS, *errors, metric="log_loss", data=data))

    assert report(2 * len(parts.train) * LAMS).ok
    assert causes(report(1 / LAMS)) == [planted.INVERTED]


def test_a_penalty_on_scikit_learns_scale_makes_a_hump():
    X, y = tk.datasets.sparse_linear(100)
    models = [Ridge(100 * lam).fit(X, y) for lam in LAMS]
    train = [tk.metrics.mse(y, m.predict(X)) + m.alpha * m.coef_ @ m.coef_ for m in models]
    assert set(causes(tk.audit(tk.Curve(LAMS, train, np.add(train, 1))))) == {planted.COUNTED}


def test_a_wrong_limit_is_seen_before_it_is_reached():
    lams = np.logspace(-4, 2, 13)
    train = 1 + 4 * (lams / (1 + lams)) ** 2  # ridge on one standardized feature: the limit is 5
    assert train.max() < 4.98 and tk.audit(tk.Curve(lams, train, train + 1, baseline=5)).ok
    assert causes(tk.audit(tk.Curve(lams, train, train + 1, baseline=4.98))) == [planted.INTERCEPT]


def test_rows_in_order_of_a_feature_are_a_bug_only_in_a_random_split():
    X, y = tk.datasets.sparse_linear(300)
    curve = tk.sweep(tk.Ridge(), tk.split(X, y, time=X[:, 7]), lam=LAMS)
    assert tk.audit(curve).ok and "column 7" in repr(tk.audit(curve))
    assert causes(tk.audit(planted.views(curve)["arrays + data"])) == [planted.SORTED]


def test_validation_rows_that_are_far_easier():
    X, y = tk.datasets.sparse_linear(500, noise=0)
    y += np.random.default_rng(0).normal(size=500) * np.repeat([1, 0.1], [300, 200])
    curve = tk.sweep(tk.Ridge(), tk.split(X, y, shuffle=False), lam=LAMS)
    assert tk.audit(curve).ok
    curve.split = "random"
    assert causes(tk.audit(curve)) == ["parts from different sources"]


def test_heavy_tails_and_natural_duplicates(data_file):
    firms = pd.DataFrame(arff.loadarff(data_file("5year.arff"))[0])
    wines = pd.read_csv(data_file("tables/winequality-red.csv"), sep=";")
    for table, last in ((firms, tk.Logistic()), (wines, tk.Ridge())):
        X, y = table.iloc[:, :-1], table.iloc[:, -1].astype(int)
        model = make_pipeline(SimpleImputer(), StandardScaler(), last)
        for seed in range(2):
            assert tk.audit(tk.sweep(model, tk.split(X, y, seed=seed), lam=LAMS[1:])).ok


def test_text_dates_and_missing_values():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "size": np.where(rng.random(400) < 0.1, np.nan, rng.normal(size=400)),
            "town": rng.choice(np.array(["Ash", "Birch", "Cedar", None]), 400),
            "grade": pd.Categorical(rng.choice(["a", "b"], 400)),
            "day": pd.date_range("2020-01-01", periods=400, tz="UTC").where(rng.random(400) < 0.9),
            "count": pd.array([None, *rng.integers(0, 50, 399)], dtype="Int64"),
            "tags": [[i % 3] for i in range(400)],
            "empty": np.nan,
        }
    )
    y = X["size"].fillna(0) + rng.normal(size=400)
    prepare = make_column_transformer(
        (SimpleImputer(), make_column_selector("size")), (OneHotEncoder(), ["grade"])
    )
    model, parts = make_pipeline(prepare, tk.Ridge()), tk.split(X, y)
    report = tk.audit(tk.sweep(model, parts, lam=LAMS))
    assert report.ok and not report.skipped
    copied = Parts(parts.train, parts.train.take(np.arange(80)), parts.test.reveal())
    assert causes(tk.audit(tk.sweep(model, copied, lam=LAMS))) == [planted.COPIED]
    curve = tk.sweep(model, tk.split(X, y, shuffle=False), lam=LAMS)
    assert "column 'day'" in repr(tk.audit(curve))


def test_a_large_healthy_table_passes():
    curve = tk.sweep(tk.Ridge(), tk.split(*tk.datasets.sparse_linear(100_000, 50)), lam=LAMS)
    assert tk.audit(curve).ok


def test_bad_input_names_the_remedy():
    X, y, errors = np.ones((4, 2)), np.ones(4), ([1], [1], [2])
    with pytest.raises(TypeError, match=r"tk\.Curve"):
        tk.audit([1, 2, 3])
    with pytest.raises(ValueError, match=r"data must be \(\(X_train"):
        tk.Curve(*errors, data=(X, y))
    with pytest.raises(ValueError, match="same columns"):
        tk.Curve(*errors, data=((X, y), (X[:, :1], y)))
    with pytest.raises(ValueError, match="Did you mean 'groups'"):
        tk.Curve(*errors, split="group")


def test_a_steady_trend_split_by_date_is_no_alarm():
    days = np.arange(60)
    y = days + np.random.default_rng(0).normal(0, 0.1, 60)
    parts = tk.split(days, y, time=days.astype("datetime64[D]"))
    assert tk.audit(tk.sweep(tk.Ridge(), parts, lam=LAMS)).ok


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    ("model", "name"),
    [(Ridge(), "alpha"), (Lasso(), "alpha")]
    + [(LogisticRegression(max_iter=1000), name) for name in sorted({"C", STRENGTH})],
)
@pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.ConvergenceWarning", "ignore::FutureWarning"
)
def test_alpha_and_c_are_checked_as_lam_is(model, name, seed):
    X, y = tk.datasets.sparse_linear(100 * (1 + seed), 10, seed=seed)
    parts = tk.split(X, y > 1 if isinstance(model, LogisticRegression) else y + 3, seed=seed)
    curve = tk.sweep(model, parts, **{name: LAMS})
    assert tk.audit(curve).ok and not tk.audit(curve).skipped
    inverted = tk.audit(tk.Curve(LAMS[::-1], curve.train, curve.validation, name, curve.metric))
    assert causes(inverted) == [planted.INVERTED] and "Lambda here is" in repr(inverted)
    without = clone(model).set_params(fit_intercept=False)
    assert planted.INTERCEPT in causes(tk.audit(tk.sweep(without, parts, **{name: LAMS})))


def test_an_alpha_or_c_that_is_no_such_penalty_is_left_alone():
    X, y = tk.datasets.sparse_linear(100, 5)
    for model, grid in ((SVR(), {"C": LAMS[:6]}), (QuantileRegressor(), {"alpha": LAMS})):
        report = tk.audit(tk.sweep(model, tk.split(X, y), **grid))
        assert report.ok and type(model).__name__ in report.skipped["direction"]
