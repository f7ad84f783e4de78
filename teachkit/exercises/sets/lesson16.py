"""Lesson 16: scores for rare classes."""

from typing import Any

import numpy as np

from teachkit.exercises.catalog import exercise
from teachkit.exercises.feedback import compare, pick, unpack

READY_MADE = ["sklearn", "teachkit.metrics", "teachkit.selection"]


@exercise(
    "16-rarer",
    "score_that_falls",
    points=1,
    is_code=False,
    hints=[
        "Which rows does each score look at: the positive ones, the negative ones, or both?",
        "There will be ten times as many healthy people for each one who is ill.",
    ],
)
def rarer(answer: Any, rng: np.random.Generator) -> None:
    mistakes = {
        "recall": "Recall looks only at the people who are ill, and they are flagged as before.",
        "false positive rate": "That looks only at the healthy, and they are flagged as before.",
        "roc auc": "The ROC curve is made of two rates, each of which looks within one class.",
    }
    pick(answer, "precision", mistakes)


@exercise(
    "16-f1",
    "precision_recall_f1",
    points=2,
    forbid=READY_MADE,
    hints=[
        "`np.sum(flagged & (y == 1))` counts the true positives.",
        "Precision divides that by the flagged rows, and recall by the positive rows.",
        "If no positive row is caught, return three zeros before you divide.",
    ],
)
def f1(answer: Any, rng: np.random.Generator) -> None:
    for _ in range(2):
        caught, alarms, missed = rng.integers(2, 6), rng.integers(12, 20), rng.integers(7, 11)
        kinds = rng.permutation(np.repeat([0, 1, 2, 3], np.r_[60, alarms, missed, caught]))
        precision, recall = caught / (caught + alarms), caught / (caught + missed)
        right = precision, recall, 2 * precision * recall / (precision + recall)
        mistakes = {
            "Precision and recall are swapped. Precision divides by the flagged rows.": (
                recall,
                precision,
                right[2],
            ),
            "F1 is their harmonic mean, not their ordinary mean.": (
                precision,
                recall,
                (precision + recall) / 2,
            ),
            "F1 is half what it should be. A factor of 2 is missing.": (*right[:2], right[2] / 2),
        }
        otherwise = "Return the precision, the recall and F1, in that order."
        compare(answer(kinds // 2, kinds % 2 == 1), right, mistakes, otherwise)
    for flagged in (kinds < 0, kinds == 1):
        otherwise = "When no positive row is caught, all three are 0."
        compare(answer(kinds // 2, flagged), [0, 0, 0], {}, otherwise, "With nothing caught, it")


@exercise(
    "16-bins",
    "calibration_bins",
    points=2,
    forbid=READY_MADE,
    hints=[
        "`np.argsort(p)` puts the rows in order of their probability.",
        "Put `p` and `y` both in that order, and reshape each to `(count, -1)`.",
    ],
)
def bins(answer: Any, rng: np.random.Generator) -> None:
    for count, size in ((4, 15), (5, 8)):
        p = rng.uniform(0, 1, count * size) ** 2
        y = (p + rng.normal(0, 0.1, len(p)) > 0.3).astype(int)
        order = p.argsort()
        predicted, observed = unpack(answer(y, p, count), "the predictions", "the shares")
        mean_p, mean_y = (values[order].reshape(count, size).mean(axis=1) for values in (p, y))
        mistakes = {
            "The rows are not sorted. Put them in order of p first.": p.reshape(count, -1).mean(1),
            "Start with the bin of the lowest probabilities.": mean_p[::-1],
            "Return the mean predictions first, and then the shares.": mean_y,
        }
        otherwise = "Cut the sorted rows into bins with equal numbers of rows, and average each."
        compare(predicted, mean_p, mistakes, otherwise, "The list of predictions")
        mistakes = {"Put y in the same order as p.": y.reshape(count, size).mean(axis=1)}
        compare(observed, mean_y, mistakes, "Average y in each bin.", "The list of shares")


@exercise(
    "16-auc",
    "auc_from_scratch",
    points=3,
    forbid=READY_MADE,
    hints=[
        "Separate the scores into those of the positive rows and those of the negative rows.",
        "`positives[:, None] > negatives` compares every pair at once.",
        "Add half of the share of pairs whose two scores are equal.",
    ],
)
def auc(answer: Any, rng: np.random.Generator) -> None:
    for n in (40, 90):
        y = rng.permutation(np.arange(n) < n // 5).astype(int)
        scores = np.round(rng.uniform(0, 0.7, n) + 0.3 * y, 1)
        scores[y.argmax()] = scores[y.argmin()] = 0.6  # a tie, whatever was drawn
        gaps = scores[y == 1, None] - scores[y == 0]
        right = np.mean(gaps > 0) + np.mean(gaps == 0) / 2
        mistakes = {
            "A tie counts as half a win, and here it counts as a loss.": np.mean(gaps > 0),
            "A tie counts as half a win, and here it counts as a whole one.": np.mean(gaps >= 0),
            "That is the chance that the negative row scores higher.": 1 - right,
            "That is a count. Divide it by the number of pairs.": right * gaps.size,
        }
        otherwise = "Compare every positive row with every negative one."
        compare(answer(y, scores), right, mistakes, otherwise)


@exercise(
    "16-threshold",
    "best_f1_threshold",
    points=3,
    forbid=["sklearn.model_selection", "teachkit.selection"],
    hints=[
        "For each threshold, flag the rows with `p > threshold`, and compute F1.",
        "F1 is twice the rows caught, divided by the flagged rows plus the positive rows.",
        "`np.argmax` gives the position of the first of the best.",
    ],
)
def threshold(answer: Any, rng: np.random.Generator) -> None:
    for best in rng.permutation([1, 2, 3]).tolist():
        thresholds = np.sort(rng.choice(np.arange(1, 95), 8, replace=False)) / 100
        # Levels that many rows stand exactly on, with their numbers of positives and negatives.
        # The level after `best` is empty, so that two thresholds tie.
        levels = {0: (1, 150), best: (0, 40), best + 2: (9, 12), best + 3: (3, 0)}
        p = np.repeat(thresholds[list(levels)], [sum(counts) for counts in levels.values()])
        y = np.concatenate([np.repeat([1, 0], counts) for counts in levels.values()])
        order = rng.permutation(len(y))
        mistakes = {
            "Flag p > threshold, not p >= threshold, and of equal F1s take the lowest threshold.": (
                thresholds[best + 1]
            ),
            "That has the best accuracy, or precision. Choose by F1.": thresholds[best + 2],
            "That is a position in the list. Return the threshold itself.": best,
        }
        otherwise = "Return the threshold with the highest F1. Where nothing is flagged, F1 is 0."
        compare(answer(y[order], p[order], thresholds), thresholds[best], mistakes, otherwise)
