"""Ways to deal rows into parts other than a plain shuffle, and the patterns that call for them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd


def apportion(total: int, shares: np.ndarray) -> np.ndarray:
    """Whole numbers that add up to `total`, as near to the shares as they can be."""
    exact = np.round(total * shares / shares.sum(), 6)
    sizes = np.floor(exact).astype(int)
    sizes[np.argsort(sizes - exact, kind="stable")[: total - sizes.sum()]] += 1
    return sizes


def deal_classes(labels: np.ndarray, sizes: np.ndarray, rng: np.random.Generator) -> list[Any]:
    """Deal the rarest class first, so that the common ones make up for its rounding."""
    classes, codes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    if counts.min() < len(sizes):
        raise ValueError(
            f"To stratify, {len(sizes)} rows of each class are needed, but "
            f"{classes.tolist()[counts.argmin()]!r} has {counts.min()}. Merge rare classes or, "
            "if y is a quantity, leave stratify out."
        )
    order, part_of, room = rng.permutation(len(labels)), np.empty(len(labels), int), sizes.copy()
    members = np.split(order[np.argsort(codes[order], kind="stable")], np.cumsum(counts)[:-1])
    for rows in sorted(members, key=len):
        portions = apportion(len(rows), np.maximum(room, 1e-9))
        for empty in np.flatnonzero(portions == 0):
            portions[[portions.argmax(), empty]] += -1, 1
        part_of[rows] = np.repeat(np.arange(len(sizes)), portions)
        room -= portions
    return _shuffled_parts(part_of, rng)


def deal_groups(groups: np.ndarray, sizes: np.ndarray, rng: np.random.Generator) -> list[Any]:
    """Line the groups up in random order, and cut the line between groups."""
    names, codes = np.unique(groups, return_inverse=True)
    places = rng.permutation(len(names))[codes]
    return _shuffled_parts(_cut_between(places, sizes, "groups"), rng)


def deal_groups_and_classes(
    groups: np.ndarray, labels: np.ndarray, sizes: np.ndarray, rng: np.random.Generator
) -> list[Any]:
    """Give each group to the part that is furthest from its share of that group's classes."""
    classes, labels = np.unique(labels, return_inverse=True)
    codes = np.unique(groups, return_inverse=True)[1]
    if len(classes) > 1000:
        raise ValueError(
            f"There are {len(classes):,} classes. If y is a quantity, leave stratify out."
        )
    counts = np.zeros((codes.max() + 1, len(classes)))
    np.add.at(counts, (codes, labels), 1)
    totals, order = counts.sum(axis=0), rng.permutation(len(counts))
    rarest = np.where(counts > 0, totals, np.inf).min(axis=1)
    wanted = np.outer(sizes / sizes.sum(), totals)
    held, part_of = np.zeros_like(wanted), np.empty(len(counts), int)
    for group in order[np.argsort(rarest[order], kind="stable")]:
        rows = counts[group]
        fullness = (held + rows / 2) / wanted @ (rows / totals)
        lacking = (held == 0) @ (rows / totals)  # having none of a class at all comes first
        part_of[group] = np.lexsort((fullness, -lacking))[0]
        held[part_of[group]] += rows
    if not held.all():
        scarce = held.min(axis=0).argmin()
        raise ValueError(
            f"To stratify, each class must be in {len(sizes)} groups or more, and "
            f"{classes.tolist()[scarce]!r} is in {np.count_nonzero(counts[:, scarce])}. "
            "Merge rare classes, or leave stratify out."
        )
    return _shuffled_parts(part_of[codes], rng)


def deal_in_order(moments: np.ndarray, sizes: np.ndarray) -> list[Any]:
    """Earliest rows first. Rows that share a moment stay together."""
    if isinstance(moments[0], str):
        raise ValueError("time holds text, which may not sort by date. Use pd.to_datetime first.")
    places = np.unique(moments, return_inverse=True)[1]
    part_of = _cut_between(places, sizes, "distinct times")
    return np.split(np.argsort(places, kind="stable"), np.cumsum(np.bincount(part_of))[:-1])


def copy_numbers(columns: Iterable[pd.Series]) -> np.ndarray:
    """A number for each row, from 0 in order of appearance, which only its copies share."""
    numbers: Any = 0
    for column in columns:
        codes, values = pd.factorize(column, use_na_sentinel=False)
        numbers, distinct = pd.factorize(numbers * len(values) + codes)
        if len(distinct) == len(column):
            break
    return numbers


def is_sorted(column: pd.Series, distinct: int = 10) -> bool:
    """Whether the column only rises or only falls, through so many values or more."""
    in_order = column.is_monotonic_increasing or column.is_monotonic_decreasing
    return in_order and column.nunique() >= distinct


def in_blocks(column: pd.Series) -> bool:
    """Whether equal values all stand together."""
    codes, values = pd.factorize(column)
    return len(values) > 1 and np.count_nonzero(np.diff(codes)) == len(values) - 1


def _cut_between(places: np.ndarray, sizes: np.ndarray, what: str) -> np.ndarray:
    """Each row's part, when rows stand at places 0, 1, 2, ... and no place may be divided."""
    ends, k = np.cumsum(np.bincount(places)), len(sizes)
    if len(ends) < k:
        raise ValueError(f"For {k} parts, {k} {what} are needed, but there are only {len(ends)}.")
    cuts = [-1]
    for i, wanted in enumerate(np.cumsum(sizes)[:-1]):
        nearest = np.abs(ends - wanted).argmin()
        cuts.append(np.clip(nearest, cuts[-1] + 1, len(ends) - k + i))  # leave no part empty
    return np.searchsorted(cuts[1:], places)


def _shuffled_parts(part_of: np.ndarray, rng: np.random.Generator) -> list[Any]:
    order = rng.permutation(len(part_of))
    return [order[part_of[order] == part] for part in range(part_of.max() + 1)]
