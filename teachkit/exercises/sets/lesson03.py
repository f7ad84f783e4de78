"""Lesson 3: the validation set."""

from typing import Any

import numpy as np
from numpy.polynomial import Polynomial

from teachkit.exercises.catalog import exercise
from teachkit.exercises.feedback import compare, numbers, pick, require, unpack
from teachkit.exercises.sets.lesson01 import Rows, joined, polynomial_errors, wave_rows

SETS = "training", "validation", "test"


@exercise(
    "03-kinds",
    "kinds_of_number",
    points=1,
    is_code=False,
    hints=[
        "Which of these does fitting find, and which must you fix before it can start?",
        "A hyperparameter need not be a degree. It is any setting that limits what a fit can do.",
    ],
)
def kinds(answer: Any, rng: np.random.Generator) -> None:
    a, b, c = unpack(answer, "the kind of A", "the kind of B", "the kind of C")
    reason = "A: fitting finds the intercept, along with the other coefficients."
    pick(a, "parameter", {"hyperparameter": reason})
    reason = "B: the number of features is fixed before fitting. Training error would keep all."
    pick(b, "hyperparameter", {"parameter": reason})
    reason = "C: least squares finds each feature's coefficient from the training rows."
    pick(c, "parameter", {"hyperparameter": reason})


@exercise(
    "03-curve",
    "degree_and_score",
    points=2,
    is_code=False,
    hints=[
        "Each set has one job. Which one chooses, and which one reports?",
        "Find the lowest point of the dashed line, and read the dotted line at that degree.",
    ],
)
def curve(answer: Any, rng: np.random.Generator) -> None:
    degree, score = unpack(answer, "the degree", "the MSE to report")
    mistakes: dict[str, Any] = {
        "Degree 8 has the lowest training error, as the highest degree always does.": 8,
        "Degree 5 has the lowest test error, but the test set must not choose.": 5,
    }
    compare(degree, 3, mistakes, "Choose the lowest validation error.", "The degree")
    mistakes = {
        "That is the winner's validation error, which is optimistic.": 0.3,
        "That is the winner's training error.": 0.2,
        "That is the lowest test error, but it belongs to another model.": 0.4,
    }
    otherwise = "The degree is right. Report its error on the rows that had no say."
    compare(score, 0.5, mistakes, otherwise, "The MSE", tolerance=0.08)


@exercise(
    "03-split",
    "three_way_rows",
    points=3,
    forbid=["teachkit.selection.split", "sklearn.model_selection"],
    hints=[
        "`np.random.default_rng(seed).permutation(n)` gives the row numbers in a random order.",
        "Shuffle once, and cut twice. The second cut comes after the first two shares together.",
        "Let the test set be everything after the second cut, so that rounding loses no row.",
    ],
)
def three_way(answer: Any, rng: np.random.Generator) -> None:
    for fractions in ((0.6, 0.2, 0.2), (0.5, 0.3, 0.2), (0.7, 0.1, 0.2)):
        n = 10 * int(rng.integers(50, 80)) + 3  # so that no share is a whole number of rows
        seed = int(rng.integers(10_000))
        first, again, other = (
            _membership(answer(n, fractions, each), n) for each in (seed, seed, seed + 1)
        )
        for name, inside, share in zip(SETS, first, fractions, strict=True):
            require(
                abs(inside.sum() - share * n) <= 2,
                f"With n = {n} and fractions {fractions}, the {name} set should have about "
                f"{share * n:.0f} rows, but it has {inside.sum()}.",
            )
        # After a shuffle, a row's successor is in its set with probability `share`; in a block, 1.
        for name, inside, share in zip(SETS, first, fractions, strict=True):
            require(
                inside[1:][inside[:-1]].mean() < (1 + share) / 2,
                f"The {name} set is a block of neighboring rows. Shuffle before you cut.",
            )
        require((first == again).all(), "The same seed gave two different splits. Use `seed`.")
        require(
            (first != other).any(axis=1).all(),
            "Another seed gave the same rows. Let `seed` decide the shuffle.",
        )


def _membership(result: Any, n: int) -> np.ndarray:
    """Whether each set holds each row, after insisting that every row is in exactly one."""
    parts = [numbers(rows, what="Each set") for rows in unpack(result, *SETS)]
    for rows in parts:
        valid = rows.ndim == 1 and np.isin(rows, np.arange(n)).all()
        require(valid, "Each set should be a flat array of row numbers, from 0 to n - 1.")
        repeats = len(np.unique(rows)) < len(rows)
        require(not repeats, "A set repeats a number. Return row numbers, each of them once.")
    inside = np.array([np.isin(np.arange(n), rows) for rows in parts])
    homes = inside.sum(axis=0)
    require(homes.max() <= 1, "Some rows are in two sets. Shuffle once, and cut that one order.")
    require(homes.min() == 1, "Some rows are in no set. Give the last set all that remain.")
    return inside


@exercise(
    "03-optimism",
    "average_optimism",
    points=3,
    hints=[
        "`validation.argmin(axis=1)` gives the winner of each contest.",
        "Look up that same candidate in `fresh`. It is seldom the best one there.",
    ],
)
def optimism(answer: Any, rng: np.random.Generator) -> None:
    for contests, candidates in ((20, 8), (12, 30), (15, 15)):
        quality = rng.uniform(1, 1.3, candidates)
        errors: np.ndarray = quality * rng.gamma(10, 0.1, (2, contests, candidates))
        validation, fresh = errors
        validation[[0, 1], [0, -1]] = 0.9 * validation.min()  # the first and the last win too
        gaps = fresh - validation
        right = gaps[np.arange(contests), validation.argmin(axis=1)].mean()
        mistakes = {
            "The sign is reversed. Subtract the validation error from the fresh one.": -right,
            "The fresh rows got to choose a winner of their own. Follow validation's winner.": (
                np.mean(fresh.min(axis=1) - validation.min(axis=1))
            ),
            "That averages over all candidates. Optimism comes from taking the best.": gaps.mean(),
            "The winner is the candidate with the lowest error, not the highest.": (
                gaps[np.arange(contests), validation.argmax(axis=1)].mean()
            ),
        }
        otherwise = "In each row, take the winner's fresh error minus its validation error."
        compare(answer(validation, fresh), right, mistakes, otherwise)


@exercise(
    "03-choose",
    "choose_refit_test",
    points=4,
    forbid=["teachkit.selection", "sklearn.model_selection"],
    hints=[
        "Fit each degree with `Polynomial.fit(*train, degree)`, and score it on `validation`.",
        "`np.argmin` gives a position in `degrees`, which is not yet a degree.",
        "Join the two sets with `np.concatenate`, fit the winner again, and only then use `test`.",
    ],
)
def choose(answer: Any, rng: np.random.Generator) -> None:
    for degrees in ([1, 2, 3, 5, 7], [1, 2, 4, 5, 6, 7], [1, 2, 3, 4, 5, 6, 7]):
        train, validation, test, best = _telling_problem(rng, degrees)
        x = rng.uniform(0, 1, 500)
        decoy = x, Polynomial.fit(*train, degrees[0])(x)  # on which the lowest degree wins
        (chosen, score), (other, _) = (
            unpack(answer(train, validation, rows, degrees), "the degree", "the test MSE")
            for rows in (test, decoy)
        )
        require(
            numbers(chosen, (), "The degree") == numbers(other, (), "The degree"),
            "The degree was chosen on the test set: changing the test rows changed it. "
            "Choose on the validation rows.",
        )
        mistakes: dict[str, Any] = {
            "That is the highest degree, which wins on rows that it was fitted to. Fit on the "
            "training rows alone, and compare on the validation rows.": degrees[-1],
            "That is the winner's position in the list. Return its degree.": degrees.index(best),
        }
        otherwise = "That degree does not have the lowest validation MSE. Try every one."
        compare(chosen, best, mistakes, otherwise, "The degree")
        both = joined(train, validation)
        mistakes = {
            "The winner was not refitted on the training and validation rows together.": (
                polynomial_errors(train, test, [best])
            ),
            "That is the validation MSE, which is optimistic. Report the test MSE.": (
                polynomial_errors(train, validation, [best])
            ),
            "The refit includes the test rows, so they no longer test anything.": (
                polynomial_errors(joined(both, test), test, [best])
            ),
            "That is the test MSE of the last degree tried, not of the winner.": (
                polynomial_errors(both, test, degrees[-1:])
            ),
        }
        otherwise = "The degree is right, but that is not the test MSE of the refitted winner."
        right = polynomial_errors(both, test, [best])[0]
        compare(score, right, mistakes, otherwise, "The test MSE", 1e-5)


def _telling_problem(rng: np.random.Generator, degrees: list[int]) -> tuple[Rows, Rows, Rows, int]:
    """Three sets and a clear winner, which neither the test set nor a search cut short finds."""
    while True:
        train, validation, test = (wave_rows(n, rng) for n in (30, 15, 15))
        errors = polynomial_errors(train, validation, degrees)
        i, (lowest, second) = errors.argmin(), np.sort(errors)[:2]
        seen = polynomial_errors(joined(train, validation), validation, degrees)
        on_test = polynomial_errors(train, test, degrees).argmin()
        if (
            second > 1.02 * lowest
            and (np.diff(errors[: i + 1]) > 0).any()
            and i < seen.argmin() == len(degrees) - 1
            and on_test not in (0, i)
        ):
            return train, validation, test, degrees[i]
