import numpy as np
import pytest
from numpy.testing import assert_allclose
from scikit import their_logistic
from sklearn.preprocessing import scale

import teachkit as tk
from teachkit.notices import Notice


def problem(seed, classes, n=120, p=6):
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(n, p)) + 0.5 * rng.normal(size=(n, 1))) * rng.uniform(0.5, 2, p) + 1
    logits = (X - 1) @ rng.normal(size=(p, classes)) / 2
    return X, (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)


def assert_optimal(model, X, y):
    k = len(model.coef_)
    errors = (model.predict_proba(X) - (np.asarray(y)[:, None] == model.classes_))[:, -k:]
    gradient, w = errors.T @ X / len(y), model.coef_
    penalty = model.lam * (np.sign(w) if model.penalty == "l1" else 2 * w)
    sizes = np.broadcast_to(np.abs(X).max(axis=0), w.shape)
    assert_allclose(errors.mean(axis=0), 0, atol=1e-8)
    assert_allclose(((gradient + penalty) / sizes)[w != 0], 0, atol=1e-8)
    assert (np.abs(gradient[w == 0]) <= model.lam + 1e-8).all()


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_a_huge_penalty_leaves_the_class_shares(penalty):
    X = np.arange(4.0)[:, None]
    assert_allclose(
        tk.Logistic(1e6, penalty).fit(X, [1, 0, 1, 1]).predict_proba(X)[:, 1], 0.75, 1e-6
    )


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_separable_classes(penalty):
    X, y = [[-2], [-1], [1], [2]], [0, 0, 1, 1]
    assert tk.Logistic(0.125).fit(X, y).coef_[0, 0] == pytest.approx(1.00659, abs=1e-5)
    with pytest.warns(Notice, match="separable"):
        model = tk.Logistic(0, penalty).fit(X, y)
    assert np.isfinite(model.predict_log_proba(X)).all()
    assert model.predict(X).tolist() == y


@pytest.mark.parametrize("labels", [["cat", "dog"], [False, True], [-1, 7]])
def test_any_labels(labels):
    model = tk.Logistic().fit([[0], [1], [5], [6]], np.repeat(labels, 2))
    assert model.predict([[0], [6]]).tolist() == labels


@pytest.mark.parametrize("classes", [2, 3, 4])
@pytest.mark.parametrize("lam", [0, 1e-4, 0.01, 1])
def test_l2_agrees_with_scikit_learn(classes, lam):
    X, y = problem(classes, classes, n=300)
    alpha = 2 * len(y) * lam or 1e-14
    theirs = their_logistic(alpha, solver="newton-cg", tol=1e-12, max_iter=1000).fit(X, y)
    ours = tk.Logistic(lam).fit(X, y)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-6)
    assert_allclose(
        ours.coef_ - ours.coef_[:1] * (classes > 2),
        theirs.coef_ - theirs.coef_[:1] * (classes > 2),
        atol=1e-6,
    )


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("classes", [2, 3])
def test_l1_agrees_with_scikit_learn(classes):
    X, y = problem(0, classes)
    theirs = their_logistic(len(y) * 0.03, l1_ratio=1, solver="saga", tol=1e-12)
    if "penalty" in theirs.get_params():
        theirs.set_params(penalty="elasticnet")
    theirs.set_params(max_iter=10**5, random_state=0).fit(X, y)
    assert_allclose(tk.Logistic(0.03, "l1").fit(X, y).coef_, theirs.coef_, atol=1e-6)


@pytest.mark.parametrize("penalty", ["l1", "l2"])
@pytest.mark.parametrize(
    ("classes", "n", "p"), [(2, 200, 8), (2, 25, 60), (3, 25, 30), (4, 150, 5)]
)
@pytest.mark.parametrize("seed", range(3))
def test_every_point_of_a_path_is_optimal(penalty, classes, n, p, seed):
    X, y = problem(seed, classes, n, p)
    X = np.column_stack([X, X[:, 0], np.full(n, 0.1)])
    path = tk.Logistic(penalty=penalty).path(X, y, np.logspace(-7, 2, 19))
    for i in range(19):
        assert_optimal(path.model(i), X, y)
    assert_optimal(tk.Logistic(1e-6, penalty).fit(X, y), X, y)


@pytest.mark.parametrize("penalty", ["l1", "l2"])
@pytest.mark.parametrize("prepare", [scale, np.asarray])
def test_nearly_separable_real_data(penalty, prepare):
    X, y = tk.datasets.breast_cancer()
    X = prepare(X)
    path = tk.Logistic(penalty=penalty).path(X, y, np.logspace(-10, 3, 14))
    for i in range(14):
        assert_optimal(path.model(i), X, y)


def test_an_unpenalized_tiny_column_counts():
    X, y = problem(0, 2)
    tiny = X * [1e-20, 1, 1, 1, 1, 1e12]
    expected = tk.Logistic(0).fit(X, y).predict_proba(X)
    assert_allclose(tk.Logistic(0).fit(tiny, y).predict_proba(tiny), expected, atol=1e-7)


@pytest.mark.filterwarnings("ignore::teachkit.notices.Notice")
@pytest.mark.parametrize("penalty", ["l1", "l2"])
@pytest.mark.parametrize("seed", range(16))
def test_heavy_tails_mixed_units_and_partly_separable_classes(penalty, seed):
    rng = np.random.default_rng(seed)
    n, p = rng.integers(8, 60), rng.integers(1, 20)
    X = rng.standard_t(1, (n, p)) * 10.0 ** rng.integers(-2, 4, p) * (rng.random((n, p)) < 0.6)
    y = np.arange(n) % rng.integers(2, 5)
    path = tk.Logistic(penalty=penalty).path(X, y, [0, 1e-9, 1e-6, 1e-3])
    losses = [tk.metrics.log_loss.of(path.model(i), X, y) for i in range(4)]
    assert (np.diff(losses) > -1e-8).all()
    assert_optimal(path.model(3), X, y)


def test_with_no_penalty_the_fit_ignores_the_basis(data_file):
    data_file("5year.arff")
    X, y = tk.datasets.bankruptcy()  # with huge outliers, and columns that all but repeat
    X, y = X.fillna(X.median()).to_numpy(), y.to_numpy()
    raw, scaled = (tk.Logistic(0).fit(Z, y).predict_proba(Z) for Z in (X, scale(X)))
    assert_allclose(raw, scaled, atol=1e-6)
    assert_optimal(tk.Logistic(0).fit(X, y), X, y)


def test_with_nothing_to_go_on_it_predicts_the_class_shares():
    assert_allclose(
        tk.Logistic(0).fit([[3]] * 4, [1, 0, 1, 1]).predict_proba([[3]]), [[0.25, 0.75]]
    )


@pytest.mark.parametrize("penalty", ["l1", "l2"])
@pytest.mark.parametrize(("classes", "p"), [(2, 200), (5, 40)])
def test_a_large_problem_is_optimal_too(penalty, classes, p):
    X, y = problem(0, classes, n=5000, p=p)
    rare = np.arange(5000)[:, None] // 2 == np.arange(3)
    X = np.column_stack([X, X[:, 0], np.ones(5000), rare, ~rare[:, 0]])
    path = tk.Logistic(penalty=penalty).path(X, y, np.logspace(-7, 1, 9))
    for i in range(9):
        assert_optimal(path.model(i), X, y)


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_one_value_a_billion_times_its_neighbors(penalty):
    X, y = problem(0, 2)
    X[0, 0] = 1e9 * np.sign(tk.Logistic().fit(X, y).coef_[0, 0] * (y[0] - 0.5))
    model = tk.Logistic(0.01, penalty).fit(X, y)  # that row is certain, and so has no say
    without = tk.Logistic(0.01 * 120 / 119, penalty).fit(X[1:], y[1:])
    assert_allclose(model.coef_, without.coef_, atol=1e-6)


@pytest.mark.parametrize("penalty", ["l1", "l2"])
@pytest.mark.parametrize("seed", range(6))
def test_huge_values_in_rows_of_different_classes(penalty, seed):
    """Their classes' weights must all but tie, which hardly changes from a million on."""
    X, y = problem(seed, 4, p=2)
    rows, objectives = [np.flatnonzero(y == label)[0] for label in np.unique(y)[:2]], []
    for huge in (1e6, 1e9):
        X[rows, 0] = huge
        model = tk.Logistic(0.01, penalty).fit(X, y)
        sizes = np.abs(model.coef_) if penalty == "l1" else model.coef_**2
        objectives.append(tk.metrics.log_loss.of(model, X, y) + 0.01 * sizes.sum())
    assert objectives[1] == pytest.approx(objectives[0], abs=1e-5)
