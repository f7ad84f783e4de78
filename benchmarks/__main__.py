"""Run every part of the benchmark, or those named on the command line."""

import argparse
import importlib
import os
import platform
import sys
from importlib.metadata import version
from pathlib import Path

PARTS = ["sweeps", "refits", "sliders", "grading", "store", "lessons", "tables", "intervals"]
PARTS += ["site", "practice", "claims"]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
chosen = parser.parse_args().parts or PARTS
if unknown := set(chosen) - set(PARTS):
    parser.error(f"there is no part {unknown.pop()!r}. Choose from {', '.join(PARTS)}.")

# One thread each, for teachkit and its peers alike, as on Binder.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
sys.path.append(str(Path(__file__).parents[1] / "tests"))  # for its JupyterLab driver

packages = [
    "numpy",
    "scikit-learn",
    "glum",
    "mlxtend",
    "jupyterlab",
    "ipykernel",
    "bqplot",
    "nbgrader",
]
print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()},")
print(", ".join(f"{name} {version(name)}" for name in packages))
for part in chosen:
    importlib.import_module(f"benchmarks.{part}").main()
