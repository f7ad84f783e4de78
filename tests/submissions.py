"""Submissions for the tests, made from lesson 4's solutions."""

import csv
import json
import re
import zipfile

from teachkit import course
from teachkit.exercises.registry import ExerciseRegistry

SOLUTIONS = course.source() / "solutions" / "04-regularization.ipynb"
FULL = sum(each.points for each in ExerciseRegistry().get_set("04").exercises)


# The published answer uses scikit-learn, whose import would take most of the tests' time.
PIPELINE = """\
def choose_lambda(train, validation, test, lams):
    center, unit = train[0].mean(0), train[0].std(0)
    Z, n = (train[0] - center) / unit, len(train[1])
    fits = [np.linalg.solve(Z.T @ Z + n * lam * np.eye(len(unit)), Z.T @ train[1]) for lam in lams]
    errors = lambda X, y: np.mean((fits @ ((X - center) / unit).T + train[1].mean() - y) ** 2, 1)
    best = errors(*validation).argmin()
    return lams[best], errors(*test)[best]"""


def code_of(path):
    cells = json.loads(path.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def solved():
    """The source of each code cell."""
    cells = ["import numpy as np\nimport teachkit as tk", *code_of(SOLUTIONS)[1:]]
    return replacing("def choose_lambda", PIPELINE, cells)


def replacing(start, source, cells=None):
    """The solutions, with another source for the cell that begins with `start`."""
    cells = cells or solved()
    assert sum(cell.startswith(start) for cell in cells) == 1
    return [source if cell.startswith(start) else cell for cell in cells]


def notebook(cells, kernel="python3"):
    shell = {"cell_type": "code", "id": "same", "metadata": {}, "outputs": []}
    metadata = {"kernelspec": {"name": kernel}}
    cells = [shell | {"source": source} for source in cells]
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}).encode()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else notebook(content))
    return folder


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes) else notebook(content))
    return path


def read_csv(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **dialect))


def edit_csv(path, key, changes, **dialect):
    """Type into a spreadsheet: `changes` holds new cells, by the row's `key` cell."""
    rows = [row | changes.get(row[key], {}) for row in read_csv(path)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, dict.fromkeys(c for row in rows for c in row), **dialect)
        writer.writeheader()
        writer.writerows(rows)


def read_scores(directory):
    return {row["student"]: row["score"] for row in read_csv(directory / "grades.csv")}


def read_feedback(directory, student):
    [name] = [r["feedback"] for r in read_csv(directory / "grades.csv") if r["student"] == student]
    return (directory / "grades-feedback" / name).read_text("utf-8")


def get_section(printed, heading):
    """Return the lines of the summary under the heading that starts with `heading`."""
    match = re.search(rf"(?m)^{heading}.*:\n((?:  .*\n)+)", printed)
    return [line.strip() for line in match[1].splitlines()] if match else []
