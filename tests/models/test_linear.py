import re

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import linear_model
from sklearn.pipeline import make_pipeline

import teachkit as tk

REGRESSORS = [tk.Ridge, tk.Lasso, tk.ElasticNet]
NIST = {"Norris": 1, "Pontius": 2, "Filip": 10, "Longley": None}
NIST |= {f"Wampler{i}": 5 for i in range(1, 6)}


def problem(seed):
    """Tall or wide, with correlated columns of unequal size that are not centered."""
    rng = np.random.default_rng(seed)
    n, p = rng.integers(8, 80), rng.integers(1, 40)
    X = (rng.normal(size=(n, p)) + rng.normal(size=(n, 1))) * rng.uniform(0.2, 5, p) + 3
    return X, X @ rng.normal(size=p) + rng.normal(size=n), 10 ** rng.uniform(-3, 1)


def assert_optimal(model, X, y, ratio=1.0, tolerance=1e-6):
    residual, w = y - model.predict(X), model.coef_
    pull = 2 * (X - X.mean(0)).T @ residual / len(y) - 2 * model.lam * (1 - ratio) * w
    pull /= model.lam * ratio
    assert abs(residual.mean()) < 1e-9
    assert_allclose(pull[w != 0], np.sign(w[w != 0]), atol=tolerance)
    assert (np.abs(pull[w == 0]) <= 1 + tolerance).all()


@pytest.mark.parametrize("repeats", [1, 2, 50])
def test_slopes_known_by_hand(repeats):
    X = np.repeat([-1.0, -1, 1, 1], repeats)[:, None]
    y = 2 * X[:, 0]
    assert tk.Ridge(1).fit(X, y).coef_[0] == pytest.approx(1)
    assert tk.Lasso(1).fit(X, y).coef_[0] == pytest.approx(1.5)
    assert tk.Lasso(4).fit(X, y).coef_[0] == 0


@pytest.mark.parametrize("kind", REGRESSORS)
@pytest.mark.parametrize("lam", [0, 1e-6, 1, 1e9])
def test_the_intercept_is_free(kind, lam):
    X = problem(0)[0]
    assert (kind(lam).fit(X, np.full(len(X), 10)).predict(X + 1) == 10).all()


@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_scikit_learn(seed):
    X, y, lam = problem(seed)
    exact = {"tol": 1e-14, "max_iter": 10**6}
    pairs = [
        (tk.Ridge(lam), linear_model.Ridge(len(y) * lam, solver="svd")),
        (tk.Lasso(lam), linear_model.LassoLars(lam / 2, max_iter=10**4)),
        (tk.ElasticNet(lam, 0.4), linear_model.ElasticNet(0.8 * lam, l1_ratio=0.25, **exact)),
    ]
    for ours, theirs in pairs:
        assert_allclose(ours.fit(X, y).coef_, theirs.fit(X, y).coef_, atol=1e-6)
        assert ours.intercept_ == pytest.approx(theirs.intercept_, abs=1e-6)


@pytest.mark.parametrize("kind", REGRESSORS)
@pytest.mark.parametrize("seed", range(5))
def test_a_path_is_the_separate_fits(kind, seed):
    X, y, _ = problem(seed)
    lams = [1, 1e-3, 0, 100, 0.1, 0.1]
    path = kind().path(X, y, lams)
    for i, lam in enumerate(lams):
        assert_allclose(path.predict(X)[i], kind(lam).fit(X, y).predict(X), atol=1e-7)
        assert path.model(i).lam == lam


@pytest.mark.parametrize("first", [1, 2001])
def test_degree_nine_passes_through_ten_points(first):
    X, y = first + np.arange(10.0)[:, None], np.arange(10) % 2
    models = [make_pipeline(tk.Polynomial(d), tk.Ridge(0)).fit(X, y) for d in range(16)]
    errors = np.array([tk.metrics.mse(y, model.predict(X)) for model in models])
    assert errors[0] == pytest.approx(0.25)
    assert (errors[9:] < 1e-12).all()
    assert (np.diff(errors) < 1e-12).all()


@pytest.mark.parametrize("name", NIST)
@pytest.mark.parametrize("kind", [tk.Ridge, tk.Lasso])
def test_nist_certified_values(name, kind, data_file):
    path, degree = data_file(f"nist/{name}.dat"), NIST[name]
    text, table = path.read_text(), np.loadtxt(path, skiprows=60)
    certified = [float(value) for value in re.findall(r"^\s+B\d+\s+(\S+)", text, re.M)]
    y, X = table[:, 0], table[:, 1:]
    model = kind(0).fit(X ** np.arange(1, degree + 1) if degree else X, y)
    assert_allclose([model.intercept_, *model.coef_], certified, rtol=1e-5)

    squares = float(re.search(r"^Residual\s+\d+\s+(\S+)", text, re.M)[1])
    model = make_pipeline(tk.Polynomial(degree or 1), kind(0)).fit(X, y)
    found = np.sum((y - model.predict(X)) ** 2)
    assert found == pytest.approx(squares, rel=1e-8, abs=1e-26 * (y @ y))


@pytest.mark.parametrize("lam", [1e-12, 1e-3, 10])
def test_ridge_on_columns_of_wildly_different_size(lam):
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(30, 4))
    X, y = Z * [1e-6, 1, 1e9, 1e18], Z.sum(axis=1) + rng.normal(size=30)
    with mpmath.workdps(120):
        A = mpmath.matrix(np.column_stack([X, np.ones(30)]).tolist())
        penalty = mpmath.diag([30 * mpmath.mpf(lam)] * 4 + [0])
        exact = mpmath.lu_solve(A.T * A + penalty, A.T * mpmath.matrix(y.tolist()))
    assert_allclose(tk.Ridge(lam).fit(X, y).coef_, [float(w) for w in exact[:4]], rtol=1e-6)


@pytest.mark.parametrize("kind", REGRESSORS)
@pytest.mark.parametrize("n", [6, 40, 20_000])
def test_constant_repeated_and_tiny_columns(kind, n):
    rng = np.random.default_rng(1)
    Z, y = rng.normal(size=(n, 8)), rng.normal(size=n)
    X = np.column_stack([np.full(n, 0.1), Z[:, 0], Z[:, :-1], 1e-20 * Z[:, -1]])
    reference = linear_model.LinearRegression().fit(Z, y).predict(Z)
    assert_allclose(kind(0).fit(X, y).predict(X), reference, atol=1e-8)
    assert np.isfinite(kind(0.01).fit(X, y).coef_).all()
    assert kind(0).fit(X, y).coef_[0] == pytest.approx(0, abs=1e-12)


def test_wide_least_squares_has_the_smallest_norm():
    X, y = tk.datasets.sparse_linear(n=10, features=30)
    assert_allclose(tk.Ridge(0).fit(X, y).coef_, np.linalg.pinv(X - X.mean(0), 1e-10) @ y)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("degree", [15, 25])
def test_lasso_is_optimal_on_a_high_degree(seed, degree):
    X, y = tk.datasets.noisy_curve(20, seed=seed)
    X, lams = tk.Polynomial(degree).fit_transform(X), np.logspace(-8, 0, 9)
    path = tk.Lasso().path(X, y, lams)
    for i, lam in enumerate(lams):
        for model in (path.model(i), tk.Lasso(lam).fit(X, y)):
            assert_optimal(model, X, y, tolerance=1e-6 + 1e-10 / lam)


@pytest.mark.parametrize("seed", range(30))
def test_l1_is_optimal_with_repeated_and_binary_columns(seed):
    X, y, lam = problem(seed)
    X = np.column_stack([X, X[:, :3], X[:, :5] > 3, X[:, :5] <= 3])
    assert_optimal(tk.Lasso(lam).fit(X, y), X, y)
    assert_optimal(tk.ElasticNet(lam, 0.7).fit(X, y), X, y, ratio=0.7)


@pytest.mark.parametrize("lam", [1e-12, 1e-5, 0.1])
@pytest.mark.parametrize("seed", range(3))
def test_wide_ridge_agrees_with_scikit_learn(lam, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(20, 50)) + rng.normal(size=(20, 1)), rng.normal(size=20)
    theirs = linear_model.Ridge(20 * lam, solver="svd").fit(X, y).coef_
    for ours in (tk.Ridge(lam).fit(X, y).coef_, tk.Ridge().path(X, y, [lam, 1]).coef[0]):
        assert_allclose(ours, theirs, atol=1e-9)
