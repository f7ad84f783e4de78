"""What is to be predicted: the task, and the rows that can be used for it."""

import numpy as np
import pandas as pd

from teachkit.notices import count, one_of
from teachkit.tables.checks.plan import Plan
from teachkit.tables.kinds import as_floats, kind_of, missing_codes
from teachkit.tables.words import listed

TASKS = ("regression", "classification")
MOST_CLASSES, FEWEST_ROWS = 20, 15


def check_target(plan: Plan, task: str | None) -> None:
    """Set aside the rows with no target, and settle the task."""
    column, name = plan.table[plan.target], repr(plan.target)
    y = column.dropna()
    if len(y) < FEWEST_ROWS:
        raise ValueError(
            f"The target {name} has a value in {len(y):,} of {count(len(column), 'row')}, and "
            f"{FEWEST_ROWS} are needed. "
            + ("Choose another target." if len(column) >= FEWEST_ROWS else "Add rows.")
        )
    if absent := len(column) - len(y):
        plan.note("no target", f"{absent:,} of {len(column):,} rows have no {name}.", plan.target)
        plan.table = plan.table[column.notna()]
        plan.lines.append(f"table = table.dropna(subset=[{name}])")
    if y.dtype.kind in "mM":
        raise ValueError(f"The target {name} holds times. Make it a number, such as of days.")
    if kind_of(y) == "number":
        if infinite := as_floats(y).isna().sum():
            raise ValueError(f"The target {name} is infinite in {count(infinite, 'row')}.")
        if plan.target not in plan.keep and (codes := missing_codes(y.to_numpy(float))):
            raise ValueError(
                f"The target {name} is {' or '.join(map(str, codes))} in {y.isin(codes).sum():,} "
                f"of {len(y):,} rows, far from all its other values. If that means no value, pass "
                f"missing={codes}. If it is a true value, pass keep=[{name}]."
            )
    if (k := y.nunique()) < 2:
        raise ValueError(f"The target {name} needs two different values or more, and has {k}.")

    task, plan.reason = _infer_task(y, k) if task is None else (task, "as you asked")
    plan.classifies = one_of(task, TASKS, "task") == "classification"
    if not plan.classifies and kind_of(y) == "text":
        raise ValueError(
            f"The target {name} holds labels such as {y.iloc[0]!r}, and regression needs numbers. "
            "Use task='classification'."
        )
    if plan.classifies and k > MOST_CLASSES:
        raise ValueError(
            f"The target {name} has {k:,} different values, and the limit is {MOST_CLASSES} "
            "classes. Merge some, choose another target or, for numbers, use task='regression'."
        )
    if plan.classifies and (y.dtype == "category" or (y.dtype.kind == "f" and (y % 1).any())):
        plan.table = plan.table.astype({plan.target: str})  # scikit-learn refuses 0.5 as a class
        plan.lines.append(f"table = table.astype({{{name}: str}})")


def _infer_task(y: pd.Series, k: int) -> tuple[str, str]:
    if kind_of(y) == "text":
        return "classification", "the target holds labels"
    if k == 2:
        return "classification", "the target has two values"
    if k <= 10 and set(y.unique()) in (set(range(k)), set(range(1, k + 1))):
        return "classification", f"the target looks like codes for {k} classes"
    return "regression", f"the target is a number with {k:,} different values"


def check_classes(plan: Plan, distinct: np.ndarray) -> None:
    """Set aside classes with too few `distinct` rows to reach three parts, and report rare ones."""
    y = plan.table[plan.target]
    counts = y[distinct].value_counts()
    if tiny := counts.index[counts < 3].tolist():
        if len(counts) - len(tiny) < 2:
            raise ValueError(f"The target {plan.target!r} needs two classes of 3 different rows.")
        plan.note(
            "rare classes",
            f"{listed(tiny)} cannot be in all three parts, which takes 3 different rows. "
            f"That leaves out {count(y.isin(tiny).sum(), 'row')}.",
        )
        plan.table = plan.table[~y.isin(tiny)]
        plan.lines.append(f"table = table[~table[{plan.target!r}].isin({tiny!r})]")
    counts, n = plan.table[plan.target].value_counts(), len(plan.table)
    if len(rare := counts[(counts < 10) | (counts < 0.2 * n / len(counts))]):
        plan.note(
            "rare classes",
            f"{listed(rare.index)}: {rare.sum():,} of {n:,} rows. Always answering "
            f"{str(counts.index[0])!r} is {counts.iloc[0] / n:.0%} accurate, so do not judge by "
            "accuracy, and expect little certainty about what is rare.",
        )
