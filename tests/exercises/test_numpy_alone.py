"""The checks must run where NumPy is the only library, as in a browser."""

import subprocess
import sys

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LinearRegression, Ridge

from teachkit.exercises.reference import fit_ridge, sigmoid
from teachkit.exercises.registry import ExerciseRegistry

PROGRAM = """
import sys

class NumPyAlone:
    def find_spec(self, name, path, target=None):
        # lazy_loader is the one file of pure Python through which teachkit offers its names.
        allowed = {"numpy", "teachkit", "lazy_loader", *sys.stdlib_module_names}
        if name.partition(".")[0] not in allowed and not name.startswith("_sysconfigdata"):
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, NumPyAlone())

import importlib, pkgutil
import teachkit as tk
from teachkit import exercises
from teachkit.exercises.registry import ExerciseRegistry

for module in pkgutil.walk_packages(exercises.__path__, "teachkit.exercises."):
    importlib.import_module(module.name)
assert tk.check("00-average", lambda values: sum(values) / len(values)).ok
for number in ExerciseRegistry().list_set_names():
    for each in ExerciseRegistry().get_set(number).exercises:
        assert tk.check(each.name, (lambda *_: -7) if each.is_code else -7).status == "not yet"
        tk.hint(each.name)
    tk.tally(number)
assert not {"scipy", "pandas", "sklearn"} & set(sys.modules)
"""


def test_every_set_loads_and_runs_with_no_other_library():
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", PROGRAM], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    assert done.stdout.count(b"Score so far: 0 of") == len(ExerciseRegistry().list_set_names())


@pytest.mark.parametrize("shape", [(30, 4), (5, 8)])
def test_the_reference_agrees_with_scikit_learn(shape):
    rng, lams = np.random.default_rng(0), [0, 0.01, 3]
    X, y, new = rng.normal(2, 3, shape), rng.normal(9, 1, shape[0]), rng.normal(size=shape)
    for lam, on_path in zip(lams, fit_ridge(X, y, lams).predict(new), strict=True):
        expected = (Ridge(len(y) * lam) if lam else LinearRegression()).fit(X, y).predict(new)
        np.testing.assert_allclose([on_path, fit_ridge(X, y, lam).predict(new)], [expected] * 2)
    np.testing.assert_allclose(sigmoid(X * 300), expit(X * 300), atol=1e-15)
