from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold, validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import teachkit as tk
from teachkit.notices import Notice

LAMS = [1e-4, 0.01, 1, 100]


def wave(n=100):
    return tk.split(*tk.datasets.noisy_curve(n))


def refitted(model, parts, name, values, scoring):
    both, n = parts.development, len(parts.train)
    cv = [(np.arange(n), np.arange(n, len(both)))]
    options = {"param_name": name, "param_range": values, "cv": cv, "scoring": scoring}
    return np.abs(validation_curve(model, both.X, both.y, **options))[..., 0]


@pytest.mark.parametrize(
    ("model", "name", "values"),
    [
        (tk.Ridge(), "lam", LAMS),
        (make_pipeline(tk.Lasso()), "lasso__lam", LAMS),
        (make_pipeline(tk.Polynomial(6), StandardScaler(), tk.Lasso()), "lasso__lam", LAMS),
        (make_pipeline(tk.Polynomial(), tk.Ridge(0)), "polynomial__degree", [0, 1, 3, 9]),
        (make_pipeline(StandardScaler(), tk.Polynomial(), Ridge()), "polynomial__degree", [1, 3]),
        (make_pipeline(StandardScaler(), make_pipeline(tk.Ridge())), "pipeline__ridge__lam", LAMS),
        (DecisionTreeRegressor(random_state=0), "max_depth", [1, 3, None]),
    ],
)
@pytest.mark.parametrize("n", [100, 4000])
def test_is_the_same_as_refitting(model, name, values, n):
    parts, before = wave(n), repr(model)
    curve = tk.sweep(model, parts, **{name.split("__")[-1]: values})
    expected = refitted(model, parts, name, values, "neg_mean_squared_error")
    assert_allclose([curve.train, curve.validation], expected, atol=1e-9)
    assert parts.validation.score(curve.best_model) == pytest.approx(expected[1].min())
    assert clone(curve.best_model).get_params()[name] == curve.best
    assert repr(model) == before
    assert not hasattr(model, "n_features_in_")


@pytest.mark.parametrize(("metric", "scoring"), [(None, "neg_log_loss"), ("accuracy", "accuracy")])
def test_classifiers(metric, scoring):
    parts = tk.split(*tk.datasets.breast_cancer(), stratify=True)
    model = make_pipeline(StandardScaler(), tk.Logistic())
    curve = tk.sweep(model, parts, metric, lam=LAMS[1:])
    expected = refitted(model, parts, "logistic__lam", LAMS[1:], scoring)
    assert_allclose([curve.train, curve.validation], expected, atol=1e-6)
    assert curve.best == 0.01


@pytest.mark.parametrize("grid", [[0.1, 1, 10], [10, 0.1, 1]])
@pytest.mark.parametrize("constant", [0.1, 10])
def test_ties_go_to_the_simpler_model(grid, constant):
    parts = tk.split(np.arange(30), np.full(30, constant))
    curve = tk.sweep(tk.Ridge(), parts, lam=grid)
    assert (curve.best, curve.values.tolist()) == (10, [0.1, 1, 10])
    assert tk.sweep(DecisionTreeRegressor(), parts, max_depth=[None, 5, 2]).best == 2


def test_rounding_does_not_break_a_tie():
    x = np.linspace(0, 1, 30)
    model = make_pipeline(tk.Polynomial(), tk.Ridge(0))
    assert tk.sweep(model, tk.split(x, x**2), degree=range(9)).best == 2


def test_preprocessing_sees_training_rows_only():
    X, y = tk.datasets.sparse_linear(features=4)
    X[::7, 0] = np.nan
    parts = tk.split(X, y)
    parts.test = None
    model = make_pipeline(SimpleImputer(), StandardScaler(), tk.Ridge())
    best = tk.sweep(model, parts, lam=LAMS).best_model
    for learned in (best[0].statistics_, best[1].mean_):
        assert_allclose(learned, np.nanmean(parts.train.X, axis=0))


def test_an_edge_is_pointed_out_unless_nothing_lies_beyond():
    assert "edge of the grid" in repr(tk.sweep(tk.Ridge(), wave(), lam=[1, 10]))
    assert "edge" not in repr(tk.Curve([0, 1], [1, 2], [1, 2]))
    assert "edge" not in repr(tk.Curve([1, 2, 3], [1, 2, 3], [2, 1, 2]))


def test_workers_give_the_same_curve():
    tree = DecisionTreeRegressor(random_state=0)
    one, two = (tk.sweep(tree, wave(), n_jobs=n, max_depth=[1, 2, 3]) for n in (1, 2))
    assert one.to_frame().equals(two.to_frame())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lam": []}, "lam is an empty grid"),
        ({"lam": 0.1}, "lam must be a list"),
        ({"lam": [1, -1]}, "lam must be .* 0 or more"),
        ({"lamda": [1]}, "no hyperparameter 'lamda'. Did you mean 'lam'"),
        ({"lam": [1], "metric": "MSE"}, "no metric 'MSE'. Did you mean 'mse'"),
        ({"lam": [1], "metric": "accuracy"}, "does not suit a regression model"),
        ({}, "Name one hyperparameter"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        tk.sweep(tk.Ridge(), wave(), **options)


def test_a_two_way_split_cannot_be_swept():
    with pytest.raises(AttributeError, match="three fractions"):
        tk.sweep(tk.Ridge(), tk.split(range(10), range(10), (0.7, 0.3)), lam=[1])


@pytest.mark.parametrize(
    ("name", "values", "label"),
    [
        ("lam", [0, 1e-3, 1], "← overfits        λ        underfits →"),
        ("degree", [1, 2, 3], "← underfits        degree        overfits →"),
        ("hidden", [(9,), (2,), (4, 4)], "hidden"),
        ("kernel", ["$x^$", "b", "c"], "kernel"),
    ],
)
def test_plot_says_which_side_underfits(name, values, label):
    ax = tk.Curve(values, [3, 2, 0], [1, 2, np.inf], name).plot()
    ax.figure.canvas.draw()
    assert ax.get_xlabel() == label
    assert ax.lines[0].get_ydata().tolist() == [3, 2, 0]


def test_a_network_takes_its_metric_from_the_target():
    network = tk.Network(epochs=20)
    assert tk.sweep(network, tk.split(*tk.datasets.moons()), hidden=[(2,)]).metric == "log_loss"
    assert tk.sweep(network, wave(), hidden=[(2,)]).metric == "mse"


def test_one_lambda_and_one_validation_row():
    assert tk.sweep(tk.Ridge(), wave(5), lam=[1]).validation.shape == (1,)


def test_it_says_when_no_value_is_best():
    parts = tk.split(*tk.datasets.moons(400))
    with pytest.warns(Notice, match="infinite at every value"):
        tk.sweep(DecisionTreeClassifier(random_state=0), parts, "log_loss", max_depth=[20, 30])


def test_each_value_keeps_its_type():
    parts, tree = tk.split(*tk.datasets.sparse_linear()), DecisionTreeRegressor(random_state=0)
    grid = [1, 3, 0.5, 1.0]
    curve = tk.sweep(tree, parts, max_features=grid)
    assert list(map(repr, curve.values)) == list(map(repr, grid))
    expected = refitted(tree, parts, "max_features", grid, "neg_mean_squared_error")
    assert_allclose(curve.validation, expected[1])
    assert repr(tk.kfold(tree, parts, max_features=grid).best_model.max_features) in map(repr, grid)
    assert tk.sweep(tk.Ridge(), parts, lam=[1, 0.5, 0]).values.tolist() == [0, 0.5, 1]


def test_another_metric_needs_no_refitting():
    parts = tk.split(*tk.datasets.moons(300))
    model = make_pipeline(tk.Polynomial(5), tk.Logistic())
    again = tk.sweep(model, parts, lam=LAMS).scored_by("f1")
    curve = tk.sweep(model, parts, "f1", lam=LAMS)
    assert repr(again) == repr(curve) and again.best_model[-1].lam == curve.best


def test_refitting_the_best_model_leaves_the_others_alone():
    parts = wave()
    curve = tk.sweep(make_pipeline(tk.Polynomial(5), tk.Ridge()), parts, lam=LAMS)
    curve.best_model.fit(3 * parts.development.X, parts.development.y)
    assert_allclose(curve.scored_by("mse").validation, curve.validation)


def test_a_pipeline_that_caches_its_steps(tmp_path):
    steps = tk.Polynomial(5), StandardScaler(), tk.Ridge()
    cached, plain = (make_pipeline(*steps, memory=memory) for memory in (str(tmp_path), None))
    assert repr(tk.sweep(cached, wave(), lam=LAMS)) == repr(tk.sweep(plain, wave(), lam=LAMS))


def test_a_switch_has_no_edge_and_is_drawn_by_name():
    curve = tk.sweep(Ridge(), wave(), fit_intercept=[False, True])
    assert curve.best is True and curve.edge is None
    assert [label.get_text() for label in curve.plot().get_xticklabels()] == ["False", "True"]


def test_a_slice_of_a_surface_can_be_audited_by_its_rows():
    X, y = tk.datasets.noisy_curve()
    parts = tk.Parts((X, y), (X[:50], y[:50]))
    surface = tk.sweep(make_pipeline(tk.Polynomial(), tk.Ridge()), parts, lam=LAMS, degree=[3, 5])
    assert "are also training rows" in repr(tk.audit(surface.curve(degree=3)))


@pytest.mark.parametrize(
    ("model", "grid"),
    [
        (
            make_pipeline(tk.Polynomial(), tk.Ridge()),
            {"ridge__lam": LAMS, "polynomial__degree": [1, 3, 9]},
        ),
        (
            make_pipeline(tk.Polynomial(), Ridge()),
            {"polynomial__degree": [1, 5], "ridge__alpha": LAMS},
        ),
        (tk.ElasticNet(), {"lam": LAMS, "l1_ratio": [0.1, 0.9]}),
        (
            DecisionTreeRegressor(random_state=0),
            {"max_depth": [1, 3, None], "min_samples_leaf": [1, 9]},
        ),
    ],
)
def test_two_hyperparameters_are_a_grid_search(model, grid):
    parts, short = wave(), {name.split("__")[-1]: values for name, values in grid.items()}
    both = parts.development
    for ours, cv in (
        (tk.sweep(model, parts, **short), [(np.arange(60), np.arange(60, 80))]),
        (tk.kfold(model, parts, 3, **short), KFold(3, shuffle=True, random_state=0)),
    ):
        search = GridSearchCV(model, grid, scoring="neg_mean_squared_error", cv=cv).fit(
            both.X, both.y
        )
        theirs = zip(
            search.cv_results_["params"], search.cv_results_["mean_test_score"], strict=True
        )
        expected = {tuple(params[name] for name in grid): -score for params, score in theirs}
        assert_allclose(
            ours.to_frame()["validation"], [expected[pair] for pair in product(*grid.values())]
        )
        assert expected[tuple(ours.best.values())] == pytest.approx(-search.best_score_)
        assert [ours.best_model.get_params()[name] for name in grid] == list(ours.best.values())
        ours.plot().figure.canvas.draw()
        assert f"{len(expected)} pairs" in repr(ours)
    assert_allclose(ours.best_model.predict(both.X), search.predict(both.X))
