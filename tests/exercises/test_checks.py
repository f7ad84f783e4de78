"""Every exercise against the answers in answersNN.py. TEACHKIT_SEEDS=50 tries more inputs."""

import copy
import os
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import teachkit as tk
from teachkit.exercises import catalog
from teachkit.exercises.evaluator import evaluate_answer
from teachkit.exercises.invocation import invoke_answer
from teachkit.exercises.registry import ExerciseRegistry
from teachkit.exercises.replies import ForbiddenCall, Value

EXERCISES = [each for each in ExerciseRegistry().list_exercises() if not each.challenge]
SEEDS = range(int(os.environ.get("TEACHKIT_SEEDS", 2)))
every_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda each: each.name)


def answers(kind, exercise):
    file = Path(__file__).with_name(f"answers{exercise.name[:2]}.py")
    return runpy.run_path(str(file))[kind][exercise.name]


@every_exercise
def test_different_right_answers_pass(exercise):
    right = answers("RIGHT", exercise)
    assert len(right) >= 1 + exercise.is_code
    for answer in right:
        for seed in SEEDS:
            assert (result := tk.check(exercise.name, answer, seed)).ok, (result, seed)


@every_exercise
def test_each_typical_mistake_gets_its_own_message(exercise):
    wrong = answers("WRONG", exercise)
    assert len(wrong) >= 2
    for seed in SEEDS:
        messages = [tk.check(exercise.name, answer, seed).message for answer, _ in wrong]
        for message, (_, expected) in zip(messages, wrong, strict=True):
            assert expected in message, seed
        assert len(set(messages)) == len(wrong)


@every_exercise
def test_nonsense_earns_nothing(exercise):
    for value in ("?", [], [[], []], [None, None], {"a": 1}, np.nan, -1e300, object()):
        answer = (lambda *_, value=value: value) if exercise.is_code else value
        assert tk.check(exercise.name, answer).status == "not yet", value
    assert tk.check(exercise.name, None).status == "not attempted"
    assert len(exercise.hints) >= 2


def test_answers_have_names_of_their_own():
    assert len({each.variable for each in ExerciseRegistry().list_exercises()}) == len(
        ExerciseRegistry().list_exercises()
    )


def test_an_answer_that_stops_or_raises_gets_a_message():
    assert "SystemExit" in tk.check("00-average", lambda _: sys.exit()).message
    assert "ZeroDivisionError" in tk.check("00-average", lambda _: 1 / 0).message
    assert "must be a function" in tk.check("00-average", 3).message
    assert "`return` missing" in tk.check("00-average", lambda _: None).message


def test_an_answer_may_change_its_arguments_or_warn():
    def destructive(b, lam):
        np.log(b)
        b -= np.clip(b, -lam / 2, lam / 2)
        return b

    assert tk.check("04-soft-threshold", destructive).ok


def test_hints_come_one_at_a_time(capsys):
    for shown in (1, 2, 3, 3):
        tk.hint("04-ridge")
        assert len(capsys.readouterr().out.splitlines()) == shown


@pytest.mark.parametrize("columns", [slice(-1), slice(1, None)])
@pytest.mark.parametrize("name", ["10-question", "13-leak"])
def test_ignoring_a_column_fails_on_every_seed(name, columns):
    right = answers("RIGHT", ExerciseRegistry().get_exercise(name))[0]

    def partly(X, *rest):
        result = right(X[:, columns], *rest)
        return (result[0] + (columns.start or 0), result[1]) if name == "10-question" else result

    assert {tk.check(name, partly, seed).status for seed in range(12)} == {"not yet"}


def test_a_grid_that_rounding_can_spoil_fails_on_every_seed():
    by_arange = answers("WRONG", ExerciseRegistry().get_exercise("05-grid"))[1][0]
    assert all("too far" in tk.check("05-grid", by_arange, seed).message for seed in range(40))


def spoil(value, rng):
    """A result with some part of it replaced, wrapped or cut short."""
    if isinstance(value, list) and value and rng.random() < 0.6:
        i = rng.integers(len(value))
        return [*value[:i], spoil(value[i], rng), *value[i + 1 :]]
    others = [None, "?", [], {}, [value], [value, value], True, 0.5, -1, 10**400, np.inf, np.nan]
    if isinstance(value, list):
        others += [value[1:], [[each] for each in value]] * 3
    return others[rng.integers(len(others))]


@every_exercise
def test_no_result_makes_a_check_fail_itself(exercise):
    """A check that raises gives no mark at all, so a malformed result must be a `Mistake`."""
    right, replies, rng = answers("RIGHT", exercise)[0], [], np.random.default_rng(0)

    def ask(arguments):
        replies.append(invoke_answer(right, copy.deepcopy(arguments)))
        return copy.deepcopy(replies[-1])

    assert evaluate_answer(exercise, ask, 0).ok
    for _ in range(6 * len(SEEDS)):
        spoiled, i = copy.deepcopy(replies), rng.integers(len(replies))
        spoiled[i] = Value(spoil(replies[i].value, rng))
        result = evaluate_answer(exercise, lambda _, left=spoiled: left.pop(0), 0)
        assert result.status != "faulty check", (result, repr(spoiled[i])[:200])


@pytest.mark.parametrize("typo", ["np.abss(x)", "np.sum(x, axs=0)", "xx", "[][0]"])
def test_a_fault_in_a_check_is_not_the_learners(typo):
    def check(answer, rng):
        eval(typo, {"np": np, "x": answer(1)})

    result = evaluate_answer(
        catalog.exercise("99-a", "a", 1, [])(check), lambda a: invoke_answer(abs, a), 0
    )
    assert result.status == "faulty check"
    assert f"test_checks.py, line {check.__code__.co_firstlineno + 1}" in result.message


def test_a_leftover_raise_is_named():
    def above(values):
        values = values * 2
        raise NotImplementedError

    def below(values):
        raise NotImplementedError
        return np.mean(values)

    def blank(values):
        """Return the average."""
        raise NotImplementedError()

    for answer, name in [(above, "above"), (below, "below"), (lambda v: above(v), "above")]:
        message = tk.check("00-average", answer).message
        assert f"Remove the line `raise NotImplementedError` from `{name}`" in message
    assert tk.check("00-average", blank).status == "not attempted"
    assert "`blank`, which you have not" in tk.check("00-average", lambda v: blank(v)).message


def test_an_error_shows_its_line_and_code_is_set_as_code():
    def average(values):
        return np.reshape(values, 99) < 1

    result = tk.check("00-average", average)
    assert f"line {average.__code__.co_firstlineno + 1} of its cell" in result.message
    assert "<code>return np.reshape(values, 99) &lt; 1</code>" in result._repr_html_()
    assert "`" not in result._repr_html_()


@pytest.mark.parametrize("name", [1, "04", None, len])
def test_a_hint_needs_an_exercises_name(name):
    with pytest.raises(ValueError, match='such as "04-ridge"'):
        tk.hint(name)


def test_what_one_exercise_allows_another_still_forbids():
    def answer():
        return np.median([1, 2, 3])

    replies = [
        invoke_answer(answer, [], forbid) for forbid in (["sklearn"], ["median"], [], ["median"])
    ]
    assert [isinstance(reply, ForbiddenCall) for reply in replies] == [False, True, False, True]
