import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from sklearn.base import is_classifier, is_regressor
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import teachkit as tk
from teachkit.models.network import network as network_module
from teachkit.models.network import steps
from teachkit.models.network.history import History
from teachkit.models.network.layers import Layers
from teachkit.notices import Notice

X, LABELS = tk.datasets.moons(n=80, seed=0)
TARGETS = {
    "quantity": np.sin(2 * X[:, 0]) + X[:, 1],
    "two classes": np.array(["cat", "dog"])[LABELS],
    "three classes": np.array(list("abc"))[LABELS + (X[:, 0] > 0)],
}
QUANTITY = TARGETS["quantity"]
every_target = pytest.mark.parametrize("y", TARGETS.values(), ids=TARGETS)


@pytest.mark.parametrize("outputs", ["quantity", 1, 3])
@pytest.mark.parametrize("hidden", [(), (5,), (4, 3, 5)])
@pytest.mark.parametrize(("lam", "dropout"), [(0, 0), (0.3, 0.4)])
def test_gradients_against_finite_differences(outputs, hidden, lam, dropout):
    rng = np.random.default_rng(0)
    if outputs == "quantity":
        outputs, y, loss = 1, QUANTITY, steps.squared_loss
    else:
        y, loss = rng.integers(max(outputs, 2), size=len(X)), steps.log_loss
    layers = Layers([2, *hidden, outputs])
    theta = rng.normal(size=layers.theta.shape)

    def at(point):
        layers.theta[:] = point
        return layers.gradient(X, y, loss, lam, dropout, np.random.default_rng(1))

    slopes = [(at(theta + h)[0] - at(theta - h)[0]) / 2e-6 for h in 1e-6 * np.eye(len(theta))]
    assert_allclose(at(theta)[1], slopes, atol=1e-6, rtol=1e-6)


@every_target
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_training_follows_scikit_learns_mlp_from_the_same_start(y):
    """The forward pass, loss, penalty and Adam all have to agree for this to hold."""
    lam, regression = 0.01, y is QUANTITY
    y = y / y.std() if regression else y
    ours = tk.Network((7, 5), lam=lam, epochs=40).fit(X, y)

    start = Layers(ours.layers_.sizes)
    first = tk.Network((7, 5), epochs=1, learning_rate=1e-300).fit(X, y)
    start.theta[:] = first.layers_.theta
    pairs = iter(start.unpack(start.theta))
    theirs = (MLPRegressor if regression else MLPClassifier)(
        hidden_layer_sizes=(7, 5),
        alpha=len(X) * lam * (1 if regression else 2),
        learning_rate_init=0.01,
        epsilon=1e-8 / (2 if regression else 1),  # its regression loss is half of ours
        max_iter=40,
        n_iter_no_change=40,
    )
    theirs._init_coef = lambda *_: tuple(array.copy() for array in next(pairs))
    theirs.fit(X, y)

    for a, b in zip(
        ours.coefs_ + ours.intercepts_, theirs.coefs_ + theirs.intercepts_, strict=True
    ):
        assert_allclose(a, b, atol=1e-6)
    method = "predict" if regression else "predict_proba"
    assert_allclose(getattr(ours, method)(X), getattr(theirs, method)(X), atol=1e-6)


@every_target
def test_with_no_hidden_layer_it_reaches_the_linear_models_optimum(y):
    y = 100 + 30 * y if y is QUANTITY else y
    network = tk.Network((), lam=0.1, epochs=600, learning_rate=0.03).fit(X, y)
    linear = (tk.Ridge if is_regressor(network) else tk.Logistic)(0.1).fit(X, y)
    method = "predict" if is_regressor(network) else "predict_proba"
    assert_allclose(getattr(network, method)(X), getattr(linear, method)(X), atol=1e-3)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("task", ["regression", "classification"])
def test_scikit_learns_checks(task):
    results = check_estimator(tk.Network(task=task, epochs=60), on_fail=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []
    assert len(results) > 40


@every_target
@pytest.mark.parametrize("batch_size", [256, 30])
def test_the_defaults_learn(y, batch_size):
    network = tk.Network(batch_size=batch_size).fit(X, y)
    loss = tk.metrics.find(None, network)
    assert loss.of(network, X, y) < loss.baseline(y, y) / 2
    assert_array_equal(pickle.loads(pickle.dumps(network)).predict(X), network.predict(X))


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_the_targets_units_do_not_matter(unit):
    plain, scaled = (tk.Network(epochs=50).fit(X, y) for y in (QUANTITY, unit * (QUANTITY + 5)))
    assert_allclose(scaled.predict(X) / unit - 5, plain.predict(X), atol=1e-6)


def test_the_biases_go_free():
    assert tk.Network(lam=1).fit(X, np.full(80, 10.0)).predict(X) == approx(10)
    heavy = tk.Network(lam=1e6).fit([[0], [1], [2], [3]], [1, 0, 1, 1])
    assert heavy.predict_proba([[9]])[0, 1] == approx(0.75, abs=0.001)


def test_validation_losses_3_1_2_and_patience_5_keep_epoch_2(monkeypatch):
    losses, record = iter([3, 1, 2]), History.record
    monkeypatch.setattr(History, "record", lambda self, a, _: record(self, a, next(losses)))
    network = tk.Network(patience=5, epochs=3)
    seen = [network.predict(X) for _ in network.stages(X, QUANTITY, (X, QUANTITY))]
    assert_array_equal(network.predict(X), seen[1])
    assert not np.array_equal(seen[1], seen[2])


@pytest.mark.parametrize("seed", range(4))
def test_early_stopping_ends_as_a_shorter_run_would(seed):
    held_out, settings = tk.datasets.moons(200, seed=99), {"dropout": 0.2, "batch_size": 50}
    stopped = tk.Network((32, 32), patience=7, seed=seed, **settings).fit(X, LABELS, held_out)
    history = stopped.history_
    assert history.epochs - 7 == history.kept_epoch == np.argmin(history.validation) + 1
    shorter = tk.Network((32, 32), seed=seed, epochs=history.kept_epoch, **settings).fit(X, LABELS)
    assert_array_equal(stopped.predict_proba(X), shorter.predict_proba(X))


def test_dropout_of_a_half_doubles_the_kept_units_in_training_only():
    layers, seen = Layers([1, 1, 1]), []
    layers.theta[:] = 1, 0, 1, 0  # passes a positive input straight through

    def spy(scores, y):
        seen.append(scores)
        return steps.squared_loss(scores, y)

    rows = np.full((4000, 1), 3.0)
    layers.gradient(rows, rows[:, 0], spy, 0, 0.5, np.random.default_rng(0))
    assert set(seen[0].ravel()) == {0, 6} and seen[0].mean() == approx(3, abs=0.2)
    assert_array_equal(layers.scores(rows), rows)
    network = tk.Network(dropout=0.5, epochs=20).fit(X, QUANTITY)
    assert_array_equal(network.predict(X), network.predict(X))


@every_target
def test_the_history_leaves_out_penalty_and_dropout(y):
    parts = tk.split(pd.DataFrame(X, columns=["a", "b"]), y, stratify=y is not QUANTITY)
    network = tk.Network(dropout=0.5, lam=0.1, epochs=20)
    history = network.fit(parts.train.X, parts.train.y, parts.validation).history_
    assert history.train[-1] == approx(parts.train.score(network))
    assert history.validation[-1] == approx(parts.validation.score(network))
    assert history.to_frame().shape == (20, 3)
    assert_array_equal(history.plot().lines[1].get_ydata(), history.validation)


def test_the_rows_that_are_set_aside_are_not_fitted():
    def first_epochs(y):
        return tk.Network(patience=99, epochs=5).fit(X[:10], y).history_

    plain = first_epochs(QUANTITY[:10])
    changed = [first_epochs(QUANTITY[:10] + change) for change in np.eye(10)]
    assert sum(history.train == plain.train for history in changed) == 2
    assert all(history.validation != plain.validation for history in changed)


def test_a_sweeps_validation_set_plays_no_part_in_stopping():
    parts, models = tk.split(X, QUANTITY), []
    for _ in range(2):
        models.append(tk.sweep(tk.Network(), parts, "mse", patience=[3]).best_model)
        parts.validation.y[:] *= -1
    assert_array_equal(*(model.predict(X) for model in models))
    with pytest.raises(TypeError, match="validation is the test set"):
        tk.Network(patience=3).fit(X, QUANTITY, parts.test)


@pytest.mark.parametrize(
    ("values", "task", "notice"),
    [
        ([0.5, 1.5], "regression", False),
        ([1.0, 2.0, 3.0], "regression", False),
        (np.array([0.5, 1, 2], dtype=object), "regression", False),
        ([0.0, 1.0], "classification", False),
        ([-1, 1], "classification", False),
        ([True, False], "classification", False),
        (["1", "2", "3"], "classification", False),
        ([0, 1, 2], "classification", True),
        (range(21), "regression", True),
    ],
)
def test_the_target_settles_the_task(values, task, notice):
    y, network = np.resize(values, 80), tk.Network(epochs=1)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        network.fit(X, y)
    loss = tk.metrics.find(None, make_pipeline(StandardScaler(), network))
    assert loss.name == {"regression": "mse", "classification": "log_loss"}[task]
    assert network.task_ == task and [w.category for w in caught] == [Notice] * notice
    assert is_classifier(network) == hasattr(network, "predict_proba") == (task != "regression")


def test_a_stated_task_wins_and_a_refit_may_change_an_unstated_one():
    assert is_regressor(tk.Network(task="regression", epochs=1).fit(X, LABELS))
    network = tk.Network(epochs=1).fit(X, LABELS).fit(X, QUANTITY)
    assert is_regressor(network) and not hasattr(network, "classes_")
    assert is_classifier(network.fit(X, TARGETS["two classes"]))
    with pytest.raises(ValueError, match="Give it task="):
        tk.metrics.find(None, tk.Network())
    with pytest.raises(ValueError, match="does not suit a classifier"):
        tk.sweep(tk.Network(), tk.split(X, LABELS), "mse", lam=[0])


def test_sweeping_architectures():
    parts = tk.split(*tk.datasets.moons(n=300, noise=0.15))
    curve = tk.sweep(tk.Network(), parts, hidden=[(1,), (16,)], metric="error_rate")
    assert curve.best == (16,) and parts.test.score(curve.best_model, "error_rate") < 0.1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"hidden": (4, 0)}, "size in hidden must be a whole number"),
        ({"hidden": 2.5}, "size in hidden must be a whole number"),
        ({"hidden": [(2, 3), 4]}, "size in hidden must be a whole number"),
        ({"seed": -1}, "seed must be a whole number"),
        ({"dropout": 1}, "dropout must be .* below 1"),
        ({"lam": -1}, "lam must be .* 0 or more"),
        ({"lam": [1, 2]}, "lam must be one number"),
        ({"patience": 0}, "patience must be a whole number"),
        ({"epochs": 0}, "epochs must be"),
        ({"batch_size": 0}, "batch_size must be"),
        ({"learning_rate": 0}, "learning_rate must be above 0"),
        ({"task": "classify"}, "task must be"),
        ({"patience": 3, "holdout": 1}, "holdout must be a fraction"),
        ({"patience": 3, "holdout": 0.001}, "too few.*Pass validation="),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        tk.Network(**settings).fit(X, LABELS)


def test_bad_rows_are_named():
    with pytest.raises(ValueError, match="validation holds the class 2"):
        tk.Network().fit(X, LABELS, (X, LABELS + 1))
    with pytest.raises(ValueError, match="validation has no rows"):
        tk.Network().fit(X, LABELS, (X[:0], LABELS[:0]))
    with pytest.raises(TypeError, match="validation must be"):
        tk.Network().fit(X, LABELS, 0.2)
    with pytest.raises(ValueError, match="only one class"):
        tk.Network().fit(X, ["a"] * 80)
    with pytest.raises(ValueError, match="overflowed. Standardize"), np.errstate(all="ignore"):
        tk.Network().fit(X, QUANTITY * 1e200)
    with pytest.raises(ValueError, match="fitted tk.Network"):
        tk.plots.history(tk.Network())


@pytest.mark.parametrize("scale", [0.5, 1000])
def test_validation_rows_that_missed_the_pipelines_steps_are_refused(scale):
    parts = tk.split(scale * X, LABELS)
    train, held = parts.train, parts.validation
    model = make_pipeline(StandardScaler(), tk.Network(patience=3))
    wrong = [held, (held.X, held.y)] + [(held.X.copy(), held.y.copy())] * (scale > 1)
    for validation in wrong:
        with pytest.raises(ValueError, match=r"steps\.transform\(X_val\)"):
            model.fit(train.X, train.y, network__validation=validation)
    steps = model[:-1].fit(train.X, train.y)
    model.fit(train.X, train.y, network__validation=(steps.transform(held.X), held.y))
    assert min(model[-1].history_.validation) == approx(held.score(model))


@pytest.mark.parametrize("kind", ["groups", "time"])
@pytest.mark.parametrize("caller", ["fit", "sweep", "kfold", "learning_curve", "pickled", "copied"])
def test_the_rows_set_aside_follow_the_split(kind, caller, monkeypatch):
    seen, set_aside = [], network_module.set_aside
    monkeypatch.setattr(
        network_module, "set_aside", lambda *a: seen.append(set_aside(*a)) or seen[-1]
    )
    labels = np.random.default_rng(0).permutation(80) // 2  # the target tells each row's label
    parts = tk.split(X, labels + 0.5, **{kind: labels})
    model = make_pipeline(StandardScaler(), tk.Network(patience=1, epochs=1))
    if caller in ("fit", "pickled"):
        train = parts.train if caller == "fit" else pickle.loads(pickle.dumps(parts.train))
        model.fit(train.X, train.y)
    elif caller == "copied":
        model.fit(parts.train.X.copy(), pd.Series(parts.train.y.tolist()))
    else:
        getattr(tk, caller)(model, parts, **{"sizes": [30]} if "curve" in caller else {"lam": [0]})
    assert seen
    for (_, fitted), (_, watched) in seen:
        assert not set(fitted) & set(watched)
        assert kind == "groups" or fitted.max() < watched.min()
