"""Made-up data on which a random split misleads.

With the same seed, asking for more rows or patients keeps the first ones and adds more.
"""

from itertools import accumulate
from typing import Any

import numpy as np

from teachkit.inputs import whole_number


def true_demand(X: Any) -> np.ndarray:
    """The truth behind `cooling_demand`, in megawatts.

    It rises by 4 for each degree from 16 °C to 33 °C, where every air conditioner is running
    flat out, and is level on either side. The two corners are rounded.

    >>> true_demand([5, 25, 45]).round().tolist()
    [20.0, 56.0, 88.0]
    """
    degrees = np.ravel(X)
    return 20 + 4 * (np.logaddexp(0, degrees - 16) - np.logaddexp(0, degrees - 33))


def cooling_demand(
    n: int = 100, low: float = 20, high: float = 30, noise: float = 3.0, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Temperatures uniform from `low` to `high` °C, and y = `true_demand` + normal noise.

    >>> X, y = cooling_demand(n=30, low=38, high=42)
    >>> X.shape, bool(X.min() >= 38)
    ((30, 1), True)
    """
    if not (np.isfinite([low, high]).all() and low <= high):
        raise ValueError(f"low and high must be finite, with low the smaller, not {low}, {high}.")
    for_x, for_noise = np.random.default_rng(seed).spawn(2)
    X = for_x.uniform(low, high, (whole_number(n, "n", least=1), 1))
    return X, true_demand(X) + noise * for_noise.standard_normal(n)


def repeated_measures(
    patients: int = 30, visits: int = 8, seed: int = 0
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """X, y and each row's patient number, with one row for each visit, patient by patient.

    A patient's three features barely change between visits. y is 0.6 times their sum, plus a
    level of the patient's own (standard deviation 0.8), plus noise (0.25).

    >>> X, y, patient = repeated_measures(patients=2, visits=3)
    >>> X.shape, patient.tolist()
    ((6, 3), [0, 0, 0, 1, 1, 1])
    """
    patients, visits = whole_number(patients, "patients", 1), whole_number(visits, "visits", 1)
    for_patient, for_visit = np.random.default_rng(seed).spawn(2)
    patient = np.repeat(np.arange(patients), visits)
    lasting = for_patient.standard_normal((patients, 4))[patient]
    passing = for_visit.standard_normal((len(patient), 4))
    X = lasting[:, :3] + 0.1 * passing[:, :3]
    return X, 0.6 * X.sum(axis=1) + 0.8 * lasting[:, 3] + 0.25 * passing[:, 3], patient


def drifting_series(n: int = 240, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """One row a day. The only feature is the day's number, from 0.

    y is a steady rise of 0.02 a day, plus a slow wander around it, plus noise (0.2).

    >>> X, y = drifting_series(n=3)
    >>> X.tolist()
    [[0.0], [1.0], [2.0]]
    """
    day = np.arange(whole_number(n, "n", least=1), dtype=float)
    steps, noise = np.random.default_rng(seed).standard_normal((n, 2)).T
    levels = accumulate((0.14 * steps).tolist(), lambda level, step: 0.95 * level + step)
    wander = np.array([*levels])
    return day[:, None], 0.02 * day - 2.4 + wander + 0.2 * noise
