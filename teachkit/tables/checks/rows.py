"""How to deal the rows: by time, by groups or at random, and with copies kept together."""

import re
from typing import Any

import numpy as np
import pandas as pd

from teachkit.inputs import column_for
from teachkit.notices import count
from teachkit.selection.dealing import copy_numbers, in_blocks, is_sorted
from teachkit.selection.parts import Part, Parts
from teachkit.selection.split import split
from teachkit.tables.checks.plan import Plan
from teachkit.tables.kinds import kind_of
from teachkit.tables.words import find_column, listed

TIME_NAME = re.compile(r"(?i)(^|[\W_])(year|date|time|timestamp|day|week|month|quarter|wave)$")
YEAR = r"(?:FY ?)?(?:19|20)\d\d(?:\D.*)?"  # also 2019/20 and 2019Q3


def split_rows(plan: Plan, ids: list[str], time: Any, groups: Any, seed: int) -> None:
    """Make the parts, without the identifiers `ids`."""
    table, unused = plan.table, [plan.target, *ids]
    X, y = table.drop(columns=unused), table[plan.target]
    plan.lines.append(f"X, y = table.drop(columns={unused!r}), table[{plan.target!r}]")
    if groups is not None and time not in (None, False):
        raise ValueError("Pass time or groups, not both: they deal the rows differently.")
    dated = (name for name in X if kind_of(X[name]) == "date" and is_sorted(X[name]))
    if time is None and groups is None and (time := next(dated, None)):
        plan.note(
            "time order",
            f"the rows are sorted by {time!r}, so the model learns from the earliest and is "
            "tested on the latest. To shuffle them, pass time=False.",
            str(time),
        )
    copies = np.count_nonzero(~first_copies(table.drop(columns=ids)))
    fate = "Copies stay on one side of the split."
    options: dict[str, Any] = {"seed": seed} | ({"stratify": True} if plan.classifies else {})
    deal: Any = split
    columns = {}  # the arguments that are a column of the table

    if time is True:
        how, options = "in file order", {"shuffle": False}
        fate = "In file order, copies can fall on both sides: remove them if they are errors."
    elif time or groups is not None:
        argument = "time" if time else "groups"
        name = columns[argument] = find_column(time or groups, table, argument)
        if gaps := table[name].isna().sum():
            raise ValueError(f"{argument}: {name!r} is missing in {count(gaps, 'row')}. Drop them.")
        if time and kind_of(table[name]) == "text":
            raise ValueError(f"time: {name!r} holds text. Name a column of dates or numbers.")
        if name in ids:
            fate = f"They differ in {name!r}, and can fall on both sides of the split."
        how = f"by time, in {name!r}" if time else f"by {name!r}"
        if time or (plan.classifies and table[name].groupby(y).nunique().min() < 3):
            options = {} if time else {"seed": seed}
    else:
        how = "at random" + ", stratified" * plan.classifies
        deal = split_with_copies if copies else split
        _report_order(plan)
    if copies:
        compared = f"every column but {listed(ids)}" if ids else "every column"
        message = f"{copies:,} of {len(y):,} rows agree with an earlier one in {compared}."
        plan.note("duplicates", f"{message} {fate}")

    parts = deal(X, y, **options, **{key: table[name] for key, name in columns.items()})
    call = [f"{key}={value!r}" for key, value in options.items()]
    call += [f"{key}=table[{name!r}]" for key, name in columns.items()]
    plan.lines.append(f"parts = {'tk.' * (deal is split)}{deal.__name__}(X, y, {', '.join(call)})")
    if plan.classifies and (unseen := sorted(set(y) - set(parts.train.y))):
        raise ValueError(
            f"Split {how}, the training rows lack the class {listed(unseen)}. Merge rare "
            "classes or, for a stratified split, pass time=False and no groups."
        )
    plan.parts, plan.dealt = parts, how


def split_with_copies(X: pd.DataFrame, y: Any, seed: int = 0, *, stratify: bool = False) -> Parts:
    """Split the distinct rows 60/20/20, and send each copy where its original went.

    >>> X = pd.DataFrame({"x": [*range(10), *range(10)]})
    >>> parts = split_with_copies(X, X["x"])
    >>> len(parts.train), set(parts.train.y) & set(parts.validation.y)
    (12, set())
    """
    y = column_for(X, y, "y")
    numbers = copy_numbers([pd.Series(y), *(X[name] for name in X)])
    originals = np.unique(numbers, return_index=True)[1]
    dealt = split(originals, y[originals], seed=seed, stratify=stratify)
    order = np.random.default_rng(seed).permutation(len(y))
    whole = Part(X, y, np.arange(len(y)), numbers)
    sides = dealt.train, dealt.validation, dealt.test.reveal()
    return Parts(
        *(whole.take(order[np.isin(numbers[order], s.rows)]) for s in sides), kind="groups"
    )


def first_copies(table: pd.DataFrame) -> np.ndarray:
    """Which rows repeat no earlier one. All, if there are so few values that rows must agree."""
    rng, n = np.random.default_rng(0), len(table)
    first = ~pd.Series(copy_numbers(table[name] for name in table)).duplicated().to_numpy()
    by_chance = n - 1 - copy_numbers(table[name].iloc[rng.permutation(n)] for name in table).max()
    return first | (by_chance > max((~first).sum() / 2, n / 20))


def _report_order(plan: Plan) -> None:
    """What the order of the rows suggests, when they are about to be shuffled."""
    X, y = plan.table.drop(columns=plan.target), plan.table[plan.target]
    if by_target := in_blocks(y) if plan.classifies else is_sorted(y):
        plan.note(
            "sorted rows",
            "the rows are sorted by the target, so cutting the file in three would give unlike "
            "parts. They are shuffled.",
        )
    if times := [name for name, column in X.items() if _tells_time(name, column)]:
        by = True if kind_of(X[times[0]]) == "text" else times[0]
        plan.note(
            "time order",
            f"the split ignores {listed(times)}. If you will predict later rows from earlier ones, "
            f"pass time={by!r}.",
            *times,
        )
    elif not (plan.classifies or by_target):
        alike = y.rank().autocorr() > max(0.5, 4 / np.sqrt(len(y)))
        if alike and not any(X[name].nunique() <= 10 and in_blocks(X[name]) for name in X):
            plan.note(
                "time order",
                "neighboring rows have similar targets, which flatters a shuffled split. If the "
                "rows are in time order, pass time=True. If they come in groups, pass groups=.",
            )


def _tells_time(name: str, column: pd.Series) -> bool:
    """Whether these are dates, or else years or the like by which the rows are sorted."""
    if kind_of(column) == "date":
        return True
    if not is_sorted(column := column.dropna(), distinct=2):
        return False
    return bool(TIME_NAME.search(name) or column.astype(str).str.fullmatch(YEAR).all())
