import numpy as np
import pytest
from prose import numbers, printed
from pytest import approx

import teachkit as tk
from teachkit.explore.lesson15 import grid_or_random
from teachkit.explore.lesson15.lambda_and_degree import LAMBDAS, LEVELS, errors


def test_the_grid_removes_nearly_half_of_what_can_be_removed():
    first, _, in_turns = printed(15, "first = min")
    second, _, best, *_ = printed(15, "unravel_index")
    assert first != second and 0.4 < (in_turns - best) / (in_turns - 0.09) < 0.5
    assert best < printed(15, "drawn = ")[-1] < min(in_turns, 1.06 * best)
    missed, of, typical, worst = printed(15, "misses = []")
    assert missed > of / 2 and typical < 10 and worst > 100


def test_the_maps_answers():
    found = errors(20, 2)
    assert found.curve(lam=1e-8).best == 3 and found.curve(lam=1).best == 12
    assert found.curve(lam=1).validation.min() > 0.4
    lam = found.curve(degree=12).best
    assert lam == approx(0.00316, rel=0.01) and found.curve(lam=lam).best == 3
    assert found.best == {"lam": approx(0.001), "degree": 3}
    palest = found.validation < LEVELS[0]
    assert palest[LAMBDAS <= 0.001, 2].all() and palest[lam == LAMBDAS, 2:].all()
    assert not palest[0, -1] and errors(200, 2).validation[0, -1] < LEVELS[0]


def test_the_best_degree_rises_with_lambda_and_more_turns_help_in_most_samples():
    surfaces, arrived = [errors(20, seed) for seed in range(12)], 0
    free, heavy = ([found.curve(lam=lam).best for found in surfaces] for lam in (1e-8, 1))
    assert np.median(heavy) > np.median(free)
    for found in surfaces:
        lam = 1
        for _ in range(5):
            curve = found.curve(degree=found.curve(lam=lam).best)
            lam = curve.best
        arrived += curve.validation.min() < 1.01 * found.validation.min()
    assert arrived > len(surfaces) / 2


def test_the_searches_answers():
    at = tk.explore.grid_or_random().at
    assert numbers(at().caption())[2:] == [0.05, 0.024] and numbers(at().caption())[0] == 5
    assert numbers(at(weight=1).caption())[2:] == [0.076, 0.104]
    grid, random = (grid_or_random.averages(name, 0.03) for name in ("grid", "random"))
    assert random[3] < grid[-1] < random[2]  # with 25, 64 and 16 candidates
    ends = [
        [numbers(at(search=s, problem=k).caption())[1] for s in ("grid", "random")]
        for k in range(1, 11)
    ]
    assert set(np.argmin(ends, axis=1)) == {0, 1}


@pytest.mark.parametrize("i", range(7))
def test_along_one_setting_the_averages_follow_their_theory(i):
    n = grid_or_random.BUDGETS[i]
    assert grid_or_random.averages("grid", 0)[i] == approx(1 / (4 * n**0.5), rel=0.05)
    assert grid_or_random.averages("random", 0)[i] == approx(
        (n + 3) / (2 * (n + 1) * (n + 2)), rel=0.06
    )


def test_more_candidates_improve_the_report_more_than_the_model():
    _, claimed, real = np.reshape(printed(15, "counts, scores"), (4, 3)).T
    assert (np.diff(claimed) < 0).all() and claimed[-1] < 0.08 < 0.09 < real.min()
    assert real[1] - real[-1] < 0.003 < real[0] - real[1] and 0.95**60 < 0.05


def test_pairing_shows_what_the_error_bars_hide():
    ridge, ridge_error, lasso, lasso_error, mean, error, wins, _ = printed(15, "by_fold = {}")
    assert ridge - lasso < min(ridge_error, lasso_error) and mean > 2 * error and wins >= 8
    assert error < lasso_error / 3
    parts, gains = tk.split(*tk.datasets.sparse_linear(n=125, noise=2, seed=4), (0.8, 0.2)), []
    fresh = tk.Parts(train=tk.datasets.sparse_linear(n=20_000, noise=2, seed=99)).train
    for model in (tk.Ridge(), tk.Lasso()):
        gains.append(fresh.score(tk.kfold(model, parts, 10, lam=np.logspace(-2, 1, 10)).best_model))
    assert gains[1] < gains[0]  # the lasso really is the better one
