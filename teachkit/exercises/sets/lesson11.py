"""Lesson 11: dropout and early stopping."""

from typing import Any

import numpy as np

from teachkit.exercises.catalog import exercise
from teachkit.exercises.feedback import close, compare, numbers, require, unpack


@exercise(
    "11-history",
    "restored_epoch",
    points=1,
    is_code=False,
    hints=[
        "Go along the validation row. Count the epochs since the last new low.",
        "Once that count reaches 3, training is over, and the later epochs never happen.",
    ],
)
def history(answer: Any, rng: np.random.Generator) -> None:
    mistakes = {
        "That is the low before the first rise. A patience of 3 waits out that bump.": 2,
        "That is where training stops. Which epoch's weights are restored?": 7,
        "That is the lowest validation loss in the table, but training never gets there.": 9,
        "That is the lowest training loss. Early stopping watches the validation loss.": 10,
    }
    compare(answer, 4, mistakes, "Find the last new low before patience runs out.", "The epoch")


@exercise(
    "11-decay",
    "weight_decay_step",
    points=2,
    hints=[
        "The objective's slope is the loss's slope plus the penalty's.",
        "The slope of lam * w² is 2 * lam * w. Which parameters are in the penalty?",
    ],
)
def decay(answer: Any, rng: np.random.Generator) -> None:
    for shape in ((3, 4), (5, 2), (2, 6)):
        (W, W_slope), (b, b_slope) = rng.normal(size=(2, *shape)), rng.normal(size=(2, shape[1]))
        rate, lam = rng.uniform(0.05, 0.3, 2)
        new_W, new_b = unpack(answer(W, b, W_slope, b_slope, rate, lam), "W", "b")
        plain, shrink = W - rate * W_slope, 2 * rate * lam
        mistakes: dict[str, np.ndarray] = {
            "The weights do not decay. Add the penalty's slope.": plain,
            "The decay is half as strong as it should be: the slope of w² is 2w.": (
                plain - shrink * W / 2
            ),
            "The decay is not multiplied by the learning rate.": plain - 2 * lam * W,
            "The penalty makes the weights grow. Step against its slope.": plain + shrink * W,
            "The decay uses the new weights. Take both slopes before the step.": (
                plain * (1 - shrink)
            ),
        }
        otherwise = "W should move by -learning_rate times the objective's slope."
        compare(new_W, plain - shrink * W, mistakes, otherwise, "W")
        mistakes = {
            "The biases are being penalized. Leave them free.": b - rate * b_slope - shrink * b,
            "The biases have not moved. They still descend on the loss.": b,
        }
        otherwise = "b should move by -learning_rate times its slope."
        compare(new_b, b - rate * b_slope, mistakes, otherwise, "b")


@exercise(
    "11-dropout",
    "apply_dropout",
    points=3,
    forbid=["teachkit.models"],
    hints=[
        "If `training` is false, there is nothing to do.",
        "`np.random.default_rng(seed).random(h.shape) >= rate` is true for the values to keep.",
        "A share 1 - rate survives. What must they be divided by, for the mean to stay the same?",
    ],
)
def dropout(answer: Any, rng: np.random.Generator) -> None:
    for rate in (rng.uniform(0.15, 0.35), rng.uniform(0.65, 0.8), 0.0):
        h = rng.uniform(0.5, 3, (80, 50)) * rng.choice([-1, 1], (80, 50))
        seed = int(rng.integers(1_000_000))
        out = numbers(answer(h, rate, True, seed), h.shape)
        kept = out != 0
        if rate == 0:
            require(close(out, h), "At a rate of 0, every value should stay as it is.")
            continue
        require(not kept.all(), "Nothing is dropped in training.")
        require(
            (kept != kept[0]).any() and (kept.T[0] != kept.T).any(),
            "Whole rows or columns are dropped together. Draw a chance for every value.",
        )
        share = 1 - kept.mean()  # its standard deviation is under 0.008
        require(
            abs(share - (1 - rate)) > 0.06, "rate is the chance to drop a value, not to keep it."
        )
        require(abs(share - rate) < 0.06, f"At rate {rate:.2f}, {share:.0%} of values are dropped.")
        mistakes = {
            "The kept values are not rescaled, so the next layer gets too little.": h[kept],
            "The kept values are divided by rate. Divide by the share that is kept.": h[kept]
            / rate,
            "The kept values are shrunk. They must grow to make up for the rest.": (
                h[kept] * (1 - rate)
            ),
        }
        compare(out[kept], h[kept] / (1 - rate), mistakes, "Divide each kept value by 1 - rate.")

        again, other = (numbers(answer(h, rate, True, s), h.shape) for s in (seed, seed + 1))
        require(close(again, out), "The same seed gave another result. Draw from `seed`.")
        require(not close(other, out), "Another seed drops the same values. Draw from `seed`.")
        predicted = numbers(answer(h, rate, False, seed), h.shape)
        require(predicted.all(), "Units are dropped in prediction. Dropout is for training only.")
        require(close(predicted, h), "Prediction needs no rescaling: training has seen to that.")


@exercise(
    "11-patience",
    "early_stopping_epochs",
    points=3,
    forbid=["teachkit.models"],
    hints=[
        "Loop with `enumerate(losses, start=1)`. Remember the lowest loss so far, and its epoch.",
        "Update them only if the loss is strictly lower. Stop if `epoch - best >= patience`.",
        "If the loop ends by itself, you must still return the best epoch, and the last.",
    ],
)
def patience(answer: Any, rng: np.random.Generator) -> None:
    for wait in (3, 5, 2, 1):
        # Lows with bumps between that patience outlasts, a long wait, and a valley never reached.
        lows = np.sort(rng.uniform(1, 2, rng.integers(3, 6)))[::-1]
        bumps = [np.r_[low, low + np.sort(rng.uniform(0.1, 1, wait - 1))[::-1]] for low in lows]
        rise = lows[-1] + np.sort(rng.uniform(0.01, 0.09, 3))[::-1]
        losses = np.concatenate([*bumps, rise, [0.5, 0.6]])
        best = (len(lows) - 1) * wait + 1
        tied = losses.copy()
        tied[best] = lows[-1]  # the epoch after the best one equals it
        for run in (losses, tied, losses[: best + wait - 1]):
            last = min(best + wait, len(run))
            mistakes = {
                "Epochs count from 1, not from 0.": (best - 1, last - 1),
                "The last epoch is kept. Restore the best one.": (last, last),
                "That waits one epoch too long. Stop when the wait equals the patience.": (
                    (best, last + 1)
                ),
                "That stops one epoch too soon.": (best, last - 1),
                "That low comes after patience has run out. Training never gets there.": (
                    (len(losses) - 1, last)
                ),
                "Training runs past the end of its patience. Compare each loss with the lowest "
                "so far, not with the one before.": (len(losses) - 1, len(losses)),
            }
            kept, stopped = unpack(answer(run.tolist(), wait), "kept epoch", "last epoch")
            require(
                run is not tied or kept != best + 1,
                "A tie is taken for a new low. Only a strictly lower loss counts.",
            )
            otherwise = "Those are not the epochs. Does each new low start the wait afresh?"
            compare([kept, stopped], (best, last), mistakes, otherwise)


@exercise(
    "11-restore",
    "descend_with_patience",
    points=4,
    hints=[
        "Which rows should the watched loss come from?",
        "`theta -= ...` changes the array in place. What does that do to `best`?",
        "Save `theta.copy()`, and compute the loss from `X_validation` and `y_validation`.",
    ],
)
def restore(answer: Any, rng: np.random.Generator) -> None:
    for wait in (3, 8, 5):
        train, validation, rate, thetas, best = _overfitting_run(rng, wait)
        result = answer(train, validation, rate, wait, len(thetas))
        mistakes = {
            "Those are the weights of the epoch at which training stopped, not of the best. "
            "Save a copy: the update changes theta in place.": thetas[best + wait],
            "Training never stopped. Watch the validation loss: the training loss keeps falling.": (
                thetas[-1]
            ),
            "Those weights are from one epoch before the best.": thetas[best - 1],
            "Those weights are from one epoch after the best.": thetas[best + 1],
        }
        otherwise = "Those are not the best epoch's weights. Step on the training rows only."
        compare(result, thetas[best], mistakes, otherwise, "theta")
    result = answer(train, validation, rate, wait, best + 2)  # the epochs run out first
    otherwise = "If the epochs run out before the patience does, still return the best weights."
    compare(result, thetas[best], {}, otherwise, "theta")
    train, validation, thetas, best, gap = _run_with_two_valleys(rng)
    result = answer(train, validation, 1.0, 5, len(thetas))
    mistakes = {"Those weights come after patience has run out. Stop the loop there.": thetas[-1]}
    compare(result, thetas[best], mistakes, "Those are not the best epoch's weights.", "theta")
    # The second valley begins one epoch too late for this patience, and just in time for the next.
    for wait, right, message in (
        (gap - 1, best, "That waits one epoch too long. Stop when the wait equals the patience."),
        (gap, -1, "That stops before the patience has run out, and misses a new low."),
    ):
        result = answer(train, validation, 1.0, wait, len(thetas))
        compare(result, thetas[right], {}, message, "theta")


def _run_with_two_valleys(rng: np.random.Generator) -> tuple[Any, ...]:
    """Three weights are learned one after another. The second hurts, and the third helps again."""
    speeds, goal = np.array([0.5, 0.05, 0.005]), np.array([2, 1.5, 2]) * rng.uniform(1, 2)
    X, truth = np.diag(np.sqrt(1.5 * speeds)), goal * [1, 0, 1]
    thetas = goal * (1 - (1 - speeds) ** np.arange(1, 401)[:, None])  # at a learning rate of 1
    losses = np.mean((thetas - truth) ** 2, axis=1)
    best = int(np.argmax(np.diff(losses) > 0))
    gap = int(np.argmax(losses < losses[best])) - best  # epochs until the next new low
    return (X, X @ goal), (np.eye(3), truth), thetas, best, gap


def _overfitting_run(rng: np.random.Generator, wait: int) -> tuple[Any, ...]:
    """Rows on which gradient descent has one clear turning point, and its theta at each epoch."""
    while True:
        X = rng.normal(size=(60, 15))
        y = X @ rng.normal(0, 0.5, 15) + rng.normal(0, 1.5, 60)
        rate, theta, thetas = rng.uniform(0.02, 0.05), np.zeros(15), np.empty((80, 15))
        for row in thetas:
            row[:] = theta = theta - rate * 2 * X[:20].T @ (X[:20] @ theta - y[:20]) / 20
        changes = np.diff(np.mean((thetas @ X[20:].T - y[20:]) ** 2, axis=1))
        best = int(np.argmax(changes > 0))
        rises = changes[best:][:wait].min() > 1e-6 and changes[best:].cumsum().min() > 0
        if 3 <= best < 40 and changes[:best].max() < -1e-6 and rises:
            return (X[:20], y[:20]), (X[20:], y[20:]), rate, thetas, best
