"""A challenge's points, and the ways in which a student might try to game them."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import teachkit as tk
from benchmarks import claims
from teachkit.exercises.challenge.metrics import METRICS
from teachkit.exercises.challenge.rows import (
    RowSplit,
    deserialize_table,
    serialize_table,
    shuffle_rows,
    split_rows,
)
from teachkit.exercises.challenge.scoring import Baseline, Challenge
from teachkit.exercises.evaluator import evaluate_answer
from teachkit.exercises.invocation import invoke_answer
from teachkit.exercises.registry import ExerciseRegistry


def fitting(columns):
    def fit_predict(X, y, X_new):
        return claims.linear("rmse", 0, X[columns].to_numpy(), y.to_numpy(), X_new[columns].values)

    return fit_predict


GOOD, WEAK = fitting(["x0", "x1", "x2", "x3"]), fitting(["x0"])
ROWS = split_rows(claims.made_up("normal", 5), 200, 500, "seed")
CHALLENGE = Challenge(lambda: ROWS, "y", "rmse", 200, 1, 4, {"one column": Baseline(WEAK, 2)})
EXERCISE = CHALLENGE.build_exercise("t-t", "entry", [])


def scored(procedure, claim, hidden=True, seed=0):
    entry = tk.Entry("ada", procedure, claim)
    return evaluate_answer(
        EXERCISE, lambda arguments: invoke_answer(entry, arguments), seed, hidden
    )


def test_the_hidden_error_is_that_of_a_fit_to_the_students_rows():
    X, y = CHALLENGE.draw_sample("ada")
    expected = metrics.root_mean_squared_error(ROWS.hidden.y, GOOD(X, y, ROWS.hidden))
    first, again = scored(GOOD, 1.3), scored(GOOD, 1.3, seed=1)
    assert first.details.hidden_error == pytest.approx(expected) and first.details == again.details
    assert (first.status, first.points) == ("correct", 7)
    assert scored(GOOD, expected).ok


@pytest.mark.parametrize(
    ("procedure", "claim", "points", "message"),
    [
        (GOOD, 1e6, 3, "too high to be luck"),
        (GOOD, 1.9, 3, "too high to be luck"),
        (GOOD, 0, 3, "too low to be luck"),
        (GOOD, None, 3, "no claim"),
        (WEAK, 1.6, 5, "not 1% better than one column"),
        (lambda X, y, new: WEAK(X, y, new) * 1.0001, 1.6, 5, "not 1% better than one column"),
        (lambda X, y, new: [y.mean()] * len(new), 1.85, 0, "honest. But it counts only"),
        # One wild prediction makes the range of honest claims vast.
        (lambda X, y, new: np.r_[1e4, GOOD(X, y, new)[1:]], 400, 0, "counts only"),
        (lambda X, y, new: GOOD(*CHALLENGE.draw_sample("bo"), new), 1.3, 0, "inside the function"),
        (GOOD, -1.3, 0, "sign flipped"),
        (GOOD, np.inf, 0, "finite"),
        (GOOD, np.nan, 0, "0 or more"),
        (GOOD, [1, 2], 0, "one number"),
        (GOOD, lambda: 1.3, 0, "one number"),
        (lambda X, y, new: y, 1.3, 0, "should be an array of shape"),
        (lambda X, y, new: new.x0 * np.nan, 1.3, 0, "NaN"),
    ],
)
def test_what_an_entry_earns(procedure, claim, points, message):
    result = scored(procedure, claim)
    assert result.points == points and message in result.message


def test_the_claim_is_fixed_before_the_procedure_meets_a_hidden_row():
    claim = [9.0]

    def adjusting(X, y, X_new):
        claim[0] = 1.3
        return GOOD(X, y, X_new)

    assert scored(adjusting, claim).details.claim.value == 9 and claim == [1.3]


def test_a_wrong_shape_cannot_spell_out_a_hidden_row():
    def spelling(X, y, X_new):
        return np.zeros(5000 + int(100 * X_new.x0[0]))

    assert str(len(spelling(0, 0, ROWS.hidden))) not in scored(spelling, 1.3).message
    assert "has shape" in scored(spelling, 1.3, hidden=False).message


def test_the_students_own_check_gives_no_error_away():
    low, high = (scored(procedure, 0.5, hidden=False) for procedure in (GOOD, WEAK))
    assert repr(low) == repr(high) and low.status == "received" and not low.details


def test_the_metrics_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    y, p = rng.integers(2, size=50), rng.random(50)
    labels, guessed = rng.choice(["a", "b", "c"], (2, 50))
    assert claims.error("log_loss", p, y) == pytest.approx(metrics.log_loss(y, p))
    assert claims.error("error_rate", guessed, labels) == pytest.approx(
        metrics.zero_one_loss(labels, guessed)
    )


@pytest.mark.parametrize("metric", METRICS)
def test_no_prediction_makes_the_check_fail_itself(metric):
    table = claims.made_up("classes", 0)
    rows = RowSplit(table[:200], table[200:300])
    exercise = Challenge(lambda: rows, "y", metric, 100, 1, 1).build_exercise("t-t", "", [], True)
    for cell in ("?", None, [], [0.2, 0.8], {}, 10**400, np.inf, 1e200, 0.5, 7):
        for predicted in (cell, [cell] * 200):
            entry = tk.Entry("", lambda *_, p=predicted: p, 0.3)
            result = evaluate_answer(
                exercise, lambda arguments, e=entry: invoke_answer(e, arguments), 0
            )
            assert result.status == "not yet", result


def test_an_id_gives_the_same_rows_in_every_release():
    assert shuffle_rows(pd.Series(range(8)), "ada").tolist() == [5, 1, 2, 7, 4, 3, 0, 6]
    table = pd.DataFrame({"code": ["007", None], "n": [1, 2], "x": [0.1 + 0.2, np.nan]})
    assert serialize_table(back := deserialize_table(serialize_table(table))) == serialize_table(
        table
    )
    assert back.code[0] == "007" and back.x[0] == 0.1 + 0.2 and back.n.dtype == int


@pytest.mark.parametrize(("kind", "metric"), [("normal", "rmse"), ("classes", "error_rate")])
def test_claims_are_calibrated(kind, metric):
    """A small copy of `python run.py bench claims`, on other seeds."""
    case, seeds = (claims.made_up(kind, 7000)[:1200], metric, 100, 500), range(7000, 7100)
    assert claims.verdicts(claims.careful, case, seeds)["honest"] >= 98
    assert claims.verdicts(claims.flexible, case, seeds[:50])["honest"] >= 49
    assert claims.verdicts(claims.timid, case, seeds[:20])["cautious"] >= 18
    assert claims.verdicts(claims.overfitted, case, seeds[:20])["training error"] >= 18
    assert claims.verdicts(claims.leaky, case, seeds[:20])["leak"] >= 18


def test_the_cross_validation_of_a_fit_that_memorizes_is_not_called_a_leak():
    """With more terms than rows, five-fold scores lie below the final fit's error."""
    model = make_pipeline(tk.Polynomial(3), StandardScaler(), tk.Ridge(0.001))

    def cubic(metric, X, y):
        def procedure(X, y, X_new):
            return model.fit(X, y).predict(X_new)

        return procedure, claims.cross_validate(metric, procedure, X, y)

    assert claims.verdicts(cubic, claims.homework(), range(7000, 7030))["honest"] >= 29


def test_the_pessimism_of_five_folds_is_not_called_caution():
    """With 55 columns for 100 rows, five-fold scores lie well above the final fit's error."""
    table = claims.made_up("normal", 7000)[:700]
    table = table.join(pd.DataFrame(np.random.default_rng(0).normal(size=(700, 45))))

    def student(metric, X, y):
        procedure = partial(claims.linear, metric, 0.01)
        return procedure, claims.cross_validate(metric, procedure, X, y)

    assert claims.verdicts(student, (table, "rmse", 100, 500), range(100))["cautious"] <= 2


def test_the_third_practice_challenge_catches_the_leak_that_it_suggests():
    X, y = tk.sample("c3-decoys", "ada")
    kept = X.corrwith(y).abs().nlargest(60).index

    def leaky(X, y, X_new):
        return claims.linear("error_rate", 0.01, X[kept].values, y, X_new[kept].values)

    claim = claims.cross_validate("error_rate", leaky, X, y.to_numpy())
    assert "too low to be luck" in tk.check("c3-decoys", tk.Entry("ada", leaky, claim)).message


@pytest.mark.parametrize("name", ["c1-diabetes", "c2-bankruptcy", "c3-decoys"])
def test_a_practice_challenge_keeps_its_hidden_rows_apart(name):
    pool, hidden = ExerciseRegistry().get_exercise(name).challenge.row_split
    assert not pd.concat([pool, hidden]).duplicated().any()
    assert "tk.Entry" in tk.check(name, lambda X, y, X_new: y).message
