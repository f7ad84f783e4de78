"""Which columns the model gets. Identifiers aside, only training rows decide that."""

import re

import numpy as np
import pandas as pd
from scipy.stats import hypergeom, skew

from teachkit.notices import progress
from teachkit.tables.checks.leaks import find_leaks
from teachkit.tables.checks.plan import Plan
from teachkit.tables.kinds import as_floats, kind_of, missing_codes
from teachkit.tables.words import listed

ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|key)$|^id[\W_])|[a-z](Id|ID)$")


def find_identifiers(plan: Plan) -> list[str]:
    """Columns that name rows and do not describe them. They would also hide duplicate rows."""
    found = []
    for name, column in progress(plan.table.items(), "checks", plan.table.shape[1]):
        if name not in (plan.target, *plan.keep) and (why := _identifies(name, column)):
            message = f"{name!r} {why}, so it is left out. To use it, pass keep=[{name!r}]."
            plan.note("identifier", message, name)
            found.append(name)
    return found


def _identifies(name: str, column: pd.Series) -> str | None:
    values, kind = column.dropna(), kind_of(column)
    if kind == "date" or (kind == "number" and not (as_floats(values) % 1 == 0).all()):
        return None
    k = values.nunique()
    if kind == "number" and k == len(column) and np.ptp(as_floats(values)) < 2 * k:
        return "counts the rows"
    if k >= 10 and k > 0.9 * len(values) and (kind == "text" or ID_NAME.search(name)):
        return "is different in nearly every row"
    if k > 20 and ID_NAME.search(name):
        return f"names things that have several rows (if new ones matter, pass groups={name!r})"
    return None


def check_columns(plan: Plan) -> None:
    """Leave out those that never vary or that give the target away, and report on the rest."""
    X, y = plan.parts.train.X, plan.parts.train.y
    out = plan.leave_out = [name for name in X if name in plan.leave_out]
    if flat := [name for name in X if name not in out and X[name].nunique(dropna=False) < 2]:
        plan.note("constant", f"left out {listed(flat)}: the same in every training row.", *flat)
        out += flat
    if len(out) == X.shape[1]:
        why = [f.message for f in plan.findings if f.kind not in ("no target", "rare classes")]
        raise ValueError(" ".join([f"No column is left to predict {plan.target!r} from.", *why]))

    for columns, how, certain in find_leaks(X.drop(columns=out), y, plan.classifies):
        names = [name for name in columns if name not in plan.keep]
        if certain and names and len(out) + len(names) < X.shape[1]:
            out += names
            advice = f"Left out. If known before the target is, pass keep={names!r}."
        else:
            advice = f"Still in use. If not known before the target is, pass drop={columns!r}."
        plan.note("leak", f"{listed(columns)} {how}. {advice}", *columns)

    X = X.drop(columns=out)
    if plan.classifies:
        _report_telling_gaps(plan, X, y)
    elif y.min() > 0 and 1.5 < skew(y.astype(float)) > 2 * abs(skew(np.log(y.astype(float)))):
        message = f"{plan.target!r} has a long upper tail. Compare log=True with log=False."
        plan.note("skewed target", message, plan.target)
    numbers = {name: as_floats(X[name]) for name in X if kind_of(X[name]) == "number"}
    if endless := [name for name in numbers if numbers[name].count() < X[name].count()]:
        plan.note("infinite values", f"in {listed(endless)} they count as missing.", *endless)
    if codes := {n: own for n in numbers if (own := missing_codes(numbers[n].to_numpy()))}:
        plan.note(
            "missing codes",
            f"in {listed(codes)}, a value lies far from all others, and is flagged like a gap. "
            f"If it means no value, pass missing={sorted(set().union(*codes.values()))}.",
            *codes,
        )


def _report_telling_gaps(plan: Plan, X: pd.DataFrame, y: np.ndarray) -> None:
    """Columns that are missing far more often in one class than in the rest, beyond chance."""
    by_class = X.isna().groupby(y)
    gaps, sizes = by_class.sum(), by_class.size()
    own, rest = gaps.div(sizes, axis=0), (gaps.sum() - gaps).div(len(y) - sizes, axis=0)
    chance = hypergeom.sf(gaps - 1, len(y), gaps.sum(), sizes.to_numpy()[:, None])  # Fisher's test
    telling = (chance < 0.002 / max(1, gaps.any().sum())) & (own > 3 * rest) & (own > rest + 0.1)
    if names := [*(own - rest)[telling].max().dropna().sort_values(ascending=False).index]:
        label = (own - rest)[telling][name := names[0]].idxmax()
        plan.note(
            "missing values",
            f"the gaps in {listed(names)} mark a class. {name!r} is missing in "
            f"{own.at[label, name]:.0%} of the class {str(label)!r}, and {rest.at[label, name]:.0%}"
            f" of the rest. If that comes from how the data were collected, pass drop={names!r}.",
            *names,
        )
