"""A small neural network in NumPy. Its pieces are the other files of this folder."""

from collections.abc import Iterator, Sequence
from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from teachkit.inputs import as_lambdas, whole_number
from teachkit.models.logistic import constant_scores, log_probabilities
from teachkit.models.network import steps
from teachkit.models.network.adam import Adam, batches
from teachkit.models.network.history import History
from teachkit.models.network.holdout import Rows, given_rows, set_aside
from teachkit.models.network.layers import Layers
from teachkit.models.network.task import EitherTask
from teachkit.models.validation import as_features, dense, encode_classes, training_rows
from teachkit.notices import progress
from teachkit.selection.parts import Part

for_classes = available_if(lambda network: network.task_so_far() != "regression")


class Network(EitherTask):
    """Descend on mean loss + lam * sum(weights²), through layers of ReLU units. Biases go free.

    `hidden` gives the units in each layer, and `dropout` the chance that each is silenced in a
    training step. With `patience`, training stops after that many epochs in a row with no new
    lowest held-out loss, and the best weights are restored. Standardize the features first.

    The loss is the MSE for a quantity, and the log loss for classes. Unless `task` says
    "regression" or "classification": text, booleans, two integers, or just 0.0 and 1.0 are
    classes, and other floats a quantity. Other integers are guessed at, with a notice: classes
    if they take 3 to 20 values.

    A fit leaves `history_`, and each layer's weights and biases in `coefs_` and `intercepts_`.

    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> Network(hidden=(16,)).fit(X, ["same", "differ", "differ", "same"]).predict(X).tolist()
    ['same', 'differ', 'differ', 'same']
    """

    def __init__(
        self,
        hidden: int | Sequence[int] = (16,),
        dropout: float = 0.0,
        lam: float = 0.0,
        patience: int | None = None,
        seed: int = 0,
        *,
        task: str = "auto",
        epochs: int = 300,
        learning_rate: float = 0.01,
        batch_size: int = 256,
        holdout: float = 0.2,
    ) -> None:
        self.hidden, self.dropout, self.lam = hidden, dropout, lam
        self.patience, self.seed, self.task = patience, seed, task
        self.epochs, self.learning_rate = epochs, learning_rate
        self.batch_size, self.holdout = batch_size, holdout

    def fit(self, X: Any, y: Any, validation: Any = None) -> Self:
        """Train on these rows, and record the loss on `validation`: a part, or a pair (X, y).

        With `patience` and no `validation`, a `holdout` share of these rows is watched and not
        fitted. So a sweep's validation set plays no part in the stopping. If y equals a part's
        `.y`, that share follows the split: whole groups, or the latest rows. Else it is random.
        """
        for _ in progress(self.stages(X, y, validation), "epochs", self.epochs):
            pass
        return self

    def stages(self, X: Any, y: Any, validation: Any = None) -> Iterator[int]:
        """Fit, but pause after each epoch and yield its number, so that you can look.

        >>> list(Network(epochs=3).stages([[0], [1]], [0.5, 2.5]))
        [1, 2, 3]
        """
        hidden = self._check_settings()
        (X, y), watched = self._rows(X, y, validation)
        rng, regression = np.random.default_rng(self.seed), self.task_ == "regression"
        loss: steps.Loss = steps.squared_loss if regression else steps.log_loss
        constant = (
            y.mean(keepdims=True)
            if regression
            else constant_scores(np.bincount(y, minlength=len(self.classes_)).clip(0.5))
        )

        layers = self.layers_ = Layers([X.shape[1], *hidden, len(constant)])
        layers.start(X, constant, rng)
        self.coefs_, self.intercepts_ = map(list, zip(*layers.unpack(layers.theta), strict=True))
        history = self.history_ = History("MSE" if regression else "log loss", self.patience)

        # The last layer steps in the target's units, so one learning rate suits dollars or cents.
        spread, stride = y.std() if regression else 1.0, np.ones_like(layers.theta)
        for last in layers.unpack(stride)[-1]:
            last[:] = spread
        unitless = stride / (spread**2 or 1)

        adam, best = Adam(self.learning_rate), layers.theta.copy()
        for epoch in range(1, self.epochs + 1):
            for rows in batches(len(y), self.batch_size, rng):
                _, gradient = layers.gradient(X[rows], y[rows], loss, self.lam, self.dropout, rng)
                layers.theta += stride * adam.step(unitless * gradient)
            history.record(*(loss(layers.scores(a), b)[0] for a, b in [(X, y), *watched]))
            if not np.isfinite(history.train[-1]):
                raise ValueError("The loss overflowed. Standardize X, or lower learning_rate.")
            if history.kept_epoch == epoch:
                best[:] = layers.theta
            yield epoch
            if history.out_of_patience:
                break
        layers.theta[:] = best

    def predict(self, X: Any) -> np.ndarray:
        """The predicted value, or the most probable class, of each row. No unit is dropped."""
        scores = self._scores(X)
        if self.task_ == "regression":
            return scores[:, 0]
        return self.classes_[log_probabilities(scores.T).argmax(axis=0)]

    @for_classes
    def predict_log_proba(self, X: Any) -> np.ndarray:
        """The logarithm of `predict_proba`, exact even where a probability rounds to 0."""
        return log_probabilities(self._scores(X).T).T

    @for_classes
    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class, in the order of `classes_`."""
        return np.exp(self.predict_log_proba(X))

    def _scores(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "layers_")
        return self.layers_.scores(dense(as_features(self, X)))

    def _rows(self, X: Any, y: Any, validation: Any) -> tuple[Rows, list[Rows]]:
        """The rows to fit, and the rows to watch if there are any."""
        for learned in ("task_", "classes_", "layers_"):  # the last fit may have had another task
            self.__dict__.pop(learned, None)
        part = Part.holding(y)
        X, y = training_rows(self, X, y)
        self.task_ = self._settled(y)
        if classify := self.task_ == "classification":
            self.classes_, labels = encode_classes(y)
        rows = X, labels if classify else y.astype(float)
        if validation is not None:
            return rows, [given_rows(self, validation, X, part)]
        if self.patience is None:
            return rows, []
        rows, watched = set_aside(rows, self.holdout, classify, self.seed, part or Part.like(y))
        return rows, [watched]

    def _check_settings(self) -> list[int]:
        """Refuse what makes no sense, and return the hidden layers' sizes."""
        if not (isinstance(self.dropout, Real) and 0 <= self.dropout < 1):
            raise ValueError(f"dropout must be 0 or more and below 1, not {self.dropout!r}.")
        if not (isinstance(self.learning_rate, Real) and 0 < self.learning_rate < np.inf):
            raise ValueError(f"learning_rate must be above 0, not {self.learning_rate!r}.")
        if not isinstance(self.lam, Real):
            raise ValueError("lam must be one number. To try several, use tk.sweep.")
        as_lambdas(self.lam)
        if self.seed is not None:
            whole_number(self.seed, "seed", least=0)
        whole_number(self.epochs, "epochs", least=1)
        whole_number(self.batch_size, "batch_size", least=1)
        if self.patience is not None:
            whole_number(self.patience, "patience", least=1)
        sizes = np.array(self.hidden, dtype=object, ndmin=1).tolist()
        return [whole_number(size, "Each layer's size in hidden", least=1) for size in sizes]
