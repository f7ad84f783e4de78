"""A hyperparameter's name, its values, and which way they point: to simpler models or not."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from teachkit.notices import suggest

LARGER_IS_SIMPLER = {
    *("lam", "alpha", "ccp_alpha", "dropout", "n_neighbors"),
    *("min_samples_leaf", "min_samples_split", "min_impurity_decrease"),
}
SMALLER_IS_SIMPLER = {
    *("degree", "hidden", "hidden_layer_sizes", "epochs", "C", "gamma"),
    *("max_depth", "max_leaf_nodes", "k", "n_components", "n_knots"),
}
QUANTITIES = {
    *("lam", "lambda", "alpha", "ccp_alpha", "C", "gamma", "dropout", "l1_ratio", "epsilon"),
    *("learning_rate", "min_impurity_decrease", "reg_param", "var_smoothing", "threshold"),
}


def bare(name: str) -> str:
    """`lam` from a pipeline's `ridge__lam`."""
    return name.rpartition("__")[2]


def full_name(model: Any, name: str) -> str:
    """Find a hyperparameter's step: `lam` in a pipeline may be `ridge__lam`."""
    known = model.get_params()
    matches = [name] if name in known else [key for key in known if key.endswith("__" + name)]
    if len(matches) > 1:
        raise ValueError(f"Several steps have {name!r}. Name one of {matches}.")
    if not matches:
        hint = suggest(name, sorted({bare(key) for key in known}))
        raise ValueError(f"The model has no hyperparameter {name!r}. {hint}")
    return matches[0]


def simpler_side(name: str) -> str | None:
    """The side of an ascending axis that underfits: "left", "right", or None if unknown."""
    if bare(name) in LARGER_IS_SIMPLER:
        return "right"
    return "left" if bare(name) in SMALLER_IS_SIMPLER else None


def size(value: Any) -> float:
    """A value as a number: None is "no limit", and a list of layers counts its units."""
    if value is None:
        return np.inf
    if isinstance(value, tuple | list) and all(isinstance(item, Real) for item in value):
        return float(sum(value))
    return float(value) if isinstance(value, Real) else 0.0


def simplest(grid: dict[str, np.ndarray], among: np.ndarray) -> tuple[int, ...]:
    """The position of the simplest model among those marked. Each name in `grid` is an axis."""
    ranks = []
    for name, values in grid.items():
        sizes = np.array([size(v) for v in values] if values.dtype == object else values, float)
        order = np.argsort(-sizes if simpler_side(name) == "right" else sizes, kind="stable")
        ranks.append(order.argsort())
    first = np.where(among, sum(np.ix_(*ranks)), np.inf).argmin()
    return tuple(map(int, np.unravel_index(first, among.shape)))


def as_grid(name: str, values: Any) -> np.ndarray:
    """The values as an array: of numbers if they are all of one kind, otherwise of objects."""
    if isinstance(values, str) or not np.iterable(values):
        raise ValueError(f"{name} must be a list of values to try, such as {name}=[{values!r}].")
    values = values.tolist() if isinstance(values, np.ndarray) else list(values)
    if len(values) == 0:
        raise ValueError(f"{name} is an empty grid. Give at least one value to try.")
    kinds = set(map(type, values))
    # max_features=1 is one feature, and 1.0 is all of them. So only a quantity may mix the two.
    one_kind = len({issubclass(kind, Integral) for kind in kinds}) == 1 or bare(name) in QUANTITIES
    if one_kind and all(issubclass(kind, Real) and kind is not bool for kind in kinds):
        return np.array(values)
    return np.fromiter(values, dtype=object)
