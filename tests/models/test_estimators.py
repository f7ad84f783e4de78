import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.exceptions import DataConversionWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures
from sklearn.utils.estimator_checks import check_estimator

import teachkit as tk

MODELS = [tk.Ridge(), tk.Lasso(), tk.ElasticNet(), tk.Logistic(), tk.Logistic(penalty="l1")]
X, y = np.arange(8.0).reshape(4, 2), np.array([0, 1, 0, 1])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", [*MODELS, tk.Polynomial()], ids=repr)
def test_scikit_learns_checks(estimator):
    results = check_estimator(estimator, on_fail=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []
    assert len(results) > 30


def test_grid_search():
    grid = {"polynomial__degree": [0, 1, 5], "ridge__lam": [1e-5, 10]}
    search = GridSearchCV(make_pipeline(tk.Polynomial(), tk.Ridge()), grid)
    best = search.fit(*tk.datasets.noisy_curve()).best_params_
    assert best == {"polynomial__degree": 5, "ridge__lam": 1e-5}


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_column_of_y_is_the_same_as_a_vector(model):
    with pytest.warns(DataConversionWarning):
        predicted = model.fit(X, y[:, None]).predict(X)
    assert np.array_equal(predicted, model.fit(X, y).predict(X))


@pytest.mark.parametrize(
    ("model", "X", "y", "message"),
    [
        (tk.Ridge(), X * [1, np.nan], y, "X contains NaN.*SimpleImputer"),
        (tk.Logistic(), X + np.inf, y, "X contains NaN or infinity.*Correct"),
        (tk.Lasso(), X, [1, 2, np.nan, 4], "y is missing .*Drop"),
        (tk.Ridge(), X, y[:3], "X has 4 rows but y has 3.*one value"),
        (tk.Ridge(), X, list("abab"), "y holds labels.*Logistic"),
        (tk.Ridge(), [["u"]] * 4, y, "X holds text.*OneHotEncoder"),
        (tk.Ridge(-1), X, y, "lam must be .* 0 or more.*Use 0"),
        (tk.Lasso(np.nan), X, y, "lam must be finite"),
        (tk.Lasso([1, 2]), X, y, "lam must be one number.*sweep"),
        (tk.ElasticNet(l1_ratio=2), X, y, "l1_ratio must be from 0"),
        (tk.Logistic(penalty="L3"), X, y, 'penalty must be "l2" or "l1"'),
        (tk.Logistic(), X, [1] * 4, "y holds only one class.*stratify"),
        (tk.Polynomial(2.5), X, y, "degree must be a whole number"),
        (tk.Polynomial(1000), X, y, "limit is 20,000. Lower the degree"),
    ],
)
def test_errors_name_the_argument_and_the_remedy(model, X, y, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X, y)


def test_polynomial_ignores_units_and_origin():
    X = np.random.default_rng(0).normal(size=(20, 2))
    moved = X * [1e-6, 1.8] + [0, 2000]
    assert_allclose(
        tk.Polynomial(5).fit_transform(moved), tk.Polynomial(5).fit_transform(X), atol=1e-9
    )


def test_polynomial_names_its_columns():
    table = pd.DataFrame(X, columns=["a", "b"])
    features = tk.Polynomial(2).set_output(transform="pandas").fit_transform(table)
    assert list(features) == ["a", "b", "a^2", "a b", "b^2"]


@pytest.mark.parametrize(("degree", "p"), [(0, 2), (1, 3), (7, 1), (4, 4)])
def test_the_products_and_their_names_are_scikit_learns(degree, p):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(30, p)), columns=list("wxyz")[:p])
    theirs = make_pipeline(
        MinMaxScaler((-1, 1)), PolynomialFeatures(degree, include_bias=degree == 0)
    )
    ours = tk.Polynomial(degree)
    assert_allclose(ours.fit_transform(X), theirs.fit_transform(X), atol=1e-12)
    assert list(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())


def test_a_huge_sparse_table_is_refused_before_it_is_made_dense():
    with pytest.raises(ValueError, match="max_features"):
        tk.Ridge().fit(sparse.eye(20_000, format="csr"), np.arange(20_000))


def test_a_fit_on_arrays_does_not_wait_for_pandas():
    code = "import sys, teachkit as tk; tk.Ridge().fit([[0], [1]], [0, 1]).predict([[2]]); "
    subprocess.run([sys.executable, "-c", code + "assert 'pandas' not in sys.modules"], check=True)
