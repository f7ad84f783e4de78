"""Dealing rows into folds, in the way that the parts were split (lesson 13)."""

from typing import Any

import numpy as np
from sklearn.base import is_classifier
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    StratifiedGroupKFold,
    StratifiedKFold,
    TimeSeriesSplit,
)

from teachkit.inputs import whole_number
from teachkit.selection.parts import Part, Parts
from teachkit.selection.search import Search

Round = tuple[np.ndarray, np.ndarray]  # the positions of the training and the validation rows


def deal_folds(
    search: Search, parts: Parts, rows: Part, folds: Any, seed: int, argument: str = "folds"
) -> list[Round]:
    """The rounds of cross-validation on `rows`. `argument` is what the user calls `folds`."""
    if isinstance(folds, type) or np.iterable(folds):
        raise ValueError(f"{argument} must be a whole number, or a splitter such as KFold(5).")
    if hasattr(folds, "split"):
        return _by_splitter(folds, rows, argument)
    k, shuffled = whole_number(folds, argument, least=2), {"shuffle": True, "random_state": seed}

    def require(needed: int, found: int, what: str) -> None:
        if found < needed:
            raise ValueError(
                f"For {argument}={k}, {needed} {what} are needed, but the rows to be dealt have "
                f"only {found}. Lower {argument}, or hold out fewer rows."
            )

    if parts.kind == "time":  # deal whole moments, so that none is on both sides
        moments = np.arange(len(rows)) if rows.moments is None else rows.moments
        distinct, places = np.unique(moments, return_inverse=True)
        what = "rows" if len(distinct) == len(rows) else "distinct times"
        require(k + 1, len(distinct), what)  # the first block is only ever trained on
        return [
            (np.flatnonzero(places <= past[-1]), np.flatnonzero(np.isin(places, ahead)))
            for past, ahead in TimeSeriesSplit(k).split(distinct)
        ]
    stratified = is_classifier(search.model) and parts.stratified is not False
    if stratified:
        rarest = int(np.unique(rows.y, return_counts=True)[1].min())
        if stratified := bool(parts.stratified or rarest >= k):
            require(k, rarest, "rows of each class")
    if rows.groups is None:
        require(k, len(rows), "rows")
        splitter = StratifiedKFold if stratified else KFold
    else:
        require(k, len(set(rows.groups)), "groups")
        splitter = StratifiedGroupKFold if stratified else GroupKFold
    return list(splitter(k, **shuffled).split(rows.y, rows.y, rows.groups))


def _by_splitter(splitter: Any, rows: Part, argument: str) -> list[Round]:
    """The user's splitter sees the rows in time order or else as they were before the split."""
    order = np.argsort(rows.rows if rows.moments is None else rows.moments, kind="stable")
    ordered = rows.take(order)
    rounds = [(order[a], order[b]) for a, b in splitter.split(ordered.X, ordered.y, ordered.groups)]
    if len(rounds) < 2:
        raise ValueError(f"{argument} must give 2 splits or more. For one, use tk.sweep.")
    return rounds
