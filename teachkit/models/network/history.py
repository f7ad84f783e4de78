"""The losses after each epoch, and the rule that stops training early."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pandas as pd

from teachkit.notices import count, number

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(repr=False)
class History:
    """Losses without the penalty or dropout. Epochs count from 1, so `train[0]` is epoch 1's.

    `validation` stays empty if no rows were held out.

    >>> history = History(patience=5)
    >>> for train, validation in [(3, 3), (2, 1), (1, 2)]:
    ...     history.record(train, validation)
    >>> history
    Trained for 3 epochs, and kept the weights of epoch 2
    MSE there: training 2, validation 1
    """

    label: str = "MSE"
    patience: int | None = None
    train: list[float] = field(default_factory=list, init=False)
    validation: list[float] = field(default_factory=list, init=False)
    best_epoch: int = field(default=0, init=False)  # the first with the lowest validation loss

    def record(self, train: float, validation: float | None = None) -> None:
        """Add one epoch."""
        self.train.append(train)
        if validation is not None:
            lowest = self.validation[self.best_epoch - 1] if self.best_epoch else math.inf
            self.validation.append(validation)
            if validation < lowest:
                self.best_epoch = self.epochs

    @property
    def epochs(self) -> int:
        """How many epochs were run."""
        return len(self.train)

    @property
    def out_of_patience(self) -> bool:
        """Whether `patience` epochs in a row have passed without a new lowest loss."""
        return self.patience is not None and self.epochs - self.best_epoch >= self.patience

    @property
    def kept_epoch(self) -> int:
        """Whose weights the network ends with: the best if it stops early, else the last."""
        return self.epochs if self.patience is None else self.best_epoch

    def to_frame(self) -> pd.DataFrame:
        """The history as a table, with one row for each epoch."""
        held_out = {"validation": self.validation} if self.validation else {}
        return pd.DataFrame({"epoch": range(1, self.epochs + 1), "train": self.train, **held_out})

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the losses against the epoch."""
        from teachkit import plots

        return plots.history(self, ax)

    def __repr__(self) -> str:
        if not self.kept_epoch:
            return "No epoch has been kept yet"
        i = self.kept_epoch - 1
        held_out = f", validation {number(self.validation[i])}" if self.validation else ""
        return (
            f"Trained for {count(self.epochs, 'epoch')}, and kept the weights of epoch {i + 1:,}\n"
            f"{self.label} there: training {number(self.train[i])}{held_out}"
        )
