import itertools

import numpy as np
from prose import numbers, printed
from pytest import approx
from sklearn.pipeline import make_pipeline

import teachkit as tk
from teachkit.explore.lesson05 import break_the_rules, three_curves

LAMS = np.logspace(-4, 4, 9)


def test_the_table_shows_the_three_rules():
    *cells, variance = printed(5, "variance of the training targets")
    _, train, validation, fresh = np.reshape(cells, (9, 4)).T
    assert validation == approx(fresh, rel=0.2) and fresh.argmin() == validation.argmin()
    gaps, best = validation - train, validation.argmin()
    assert (np.diff(train) >= 0).all() and variance == approx(train[-1], abs=0.02)
    assert (gaps > 0).all() and gaps.argmax() == 0 and gaps.argmin() >= 6
    assert 0 < best < 8 and gaps[best] > 2 * gaps[-1]


def test_equal_steps_miss_the_valley_for_most_seeds():
    def misses(seed):
        parts = tk.split(*tk.datasets.sparse_linear(100, 40, 8, noise=3, seed=seed))
        grids = LAMS, np.linspace(1e-4, 1e4, 9)
        ratios, steps = (tk.sweep(tk.Ridge(), parts, lam=g).validation.min() for g in grids)
        return ratios < 0.95 * steps

    assert np.mean([misses(seed) for seed in range(50)]) >= 0.8


def test_three_curves():
    errors, baselines = three_curves.all_errors(100, 0.4, 0)
    train, validation, test = errors.swapaxes(0, 1)
    assert (np.diff(train) > 0).all() and train[:, -1] == approx(baselines, rel=0.01)
    luck = (validation - test).std(axis=0) / np.sqrt(three_curves.SAMPLES)
    assert (np.abs((validation - test).mean(axis=0)) < 2 * luck).all()
    stars = three_curves.LAMBDAS[validation.argmin(axis=1)]
    assert np.mean((stars > 0.099) & (stars < 2)) > 0.8 and stars[:12].max() > 100
    at = tk.explore.three_curves().at
    for sample in (5, 7):
        _, on_train, on_validation, *_ = numbers(at(sample=sample).caption())
        assert on_validation < on_train
        assert validation[sample].min() > 0.99 * validation[sample, -1]
        assert test[sample, validation[sample].argmin()] > 2 * test[sample].min()
    assert (np.diff(validation[7]) < 0).all()


def test_three_curves_at_the_extremes():
    assert (three_curves.all_errors(100, 0, 0)[0][:, 1].argmin(axis=1) == 0).all()
    noise_only = three_curves.all_errors(100, 1, 0)[0][:, 1].mean(axis=0)
    star = noise_only.argmin()
    assert noise_only[0] > 2.5 and three_curves.LAMBDAS[star] == approx(31.6, abs=0.1)
    assert noise_only[star:].max() < 1.001 * noise_only[star]
    train, validation, _ = three_curves.all_errors(1000, 0.4, 0)[0].mean(axis=0)
    assert (validation - train).max() < 0.07 and validation[0] < 1.02 * validation.min()


def test_the_gap_shrinks_faster_than_its_luck():
    _, mean, spread, below = np.reshape(printed(5, "def gap("), (3, 4)).T
    assert mean[:-1] / mean[1:] == approx([10, 10], rel=0.3)
    assert 3 < min(spread[:-1] / spread[1:]) < max(spread[:-1] / spread[1:]) < 4.6
    assert below[0] < below[1] < below[2] and 40 < below[2] < 55


def test_rule_one_holds_at_every_setting():
    *controls, _ = tk.explore.break_the_rules().controls.values()
    for setting in itertools.product(*(control.values for control in controls)):
        assert break_the_rules.trials(*setting, 0).rules_kept()[:, 0].all(), setting


def test_few_rows_move_the_curve_and_not_the_bars():
    few, more = (break_the_rules.trials(n, 0, "shuffled", 0) for n in (15, 100))
    few_held, more_held = few.rules_kept(), more.rules_kept()
    assert (few_held[:, 1].sum(), more_held[:, 1].sum()) == (60, 62)
    assert few_held.sum(axis=0) == approx(more_held.sum(axis=0), abs=3)
    for trials, mostly in [(few, [0.01, 0.4]), (more, [0.06, 0.13])]:
        at_star = trials.validation.min(axis=1)
        assert np.percentile(at_star, [10, 90]) == approx(mostly, rel=0.1)


def test_breaking_the_other_two():
    def counts(n, outliers=0, order="shuffled"):
        return break_the_rules.trials(n, outliers, order, 0).rules_kept().sum(axis=0)

    assert counts(2000)[2] == 12 and counts(300, 0.01)[1] == 38
    first = break_the_rules.trials(300, 0.01, "shuffled", 0).curve(0)
    assert first.validation.min() > 3 * first.train[first.best_index]
    assert counts(300, order="noisy rows first")[1] == 0
    trials = break_the_rules.trials(300, 0, "sorted by y", 0)
    assert trials.rules_kept().mean(axis=0).min() > 0.95
    assert min(trials.validation[:, -1] / trials.train[:, -1]) > 3


def test_the_three_curves_are_what_a_sweep_finds():
    X, signal = tk.datasets.sparse_linear(150, 40, 8, noise=0, seed=3)
    luck = np.random.default_rng(3).standard_normal(150)
    parts = tk.split(X, 0.6**0.5 * signal / signal.std() + 0.4**0.5 * luck)
    curve = tk.sweep(tk.Ridge(), parts, lam=three_curves.LAMBDAS)
    errors, baselines = three_curves.all_errors(150, 0.4, 0)
    assert errors[3, 0] == approx(curve.train) and errors[3, 1] == approx(curve.validation)
    assert errors[3, 2, curve.best_index] == approx(parts.test.score(curve.best_model))
    assert baselines[3] == approx(curve.baseline)


def test_a_trial_is_what_a_sweep_finds():
    rng = np.random.default_rng([0, 3])
    x, noise = rng.random(100), rng.normal(0, 0.3, 100)
    parts = tk.split(x, np.sin(2 * np.pi * x) + noise, shuffle=False)
    curve = tk.sweep(
        make_pipeline(tk.Polynomial(10), tk.Ridge()), parts, lam=break_the_rules.LAMBDAS
    )
    trial = break_the_rules.trials(100, 0, "shuffled", 0).curve(3)
    assert trial.train == approx(curve.train) and trial.validation == approx(curve.validation)


def test_the_trace_of_a_counted_penalty():
    healthy, counted = printed(5, "the second rise")
    assert 50 < healthy <= 100 and 8 < counted <= 10
