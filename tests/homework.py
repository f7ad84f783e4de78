"""A small assignment for the tests. Each secret in it holds a word that a search can find."""

import json

import nbformat
import numpy as np
from submissions import write

from teachkit import cli

CELLS = {
    "start": "import numpy as np\nimport teachkit as tk",
    "text": "md:# Homework\n<!-- SECRET note -->Good luck.",
    "note": "md:### HIDDEN\nA SECRET rubric.",
    "declare": """### PUBLIC
from teachkit.exercises.feedback import compare, pick, require
hw = tk.Assignment("hw1", data=["data/unit.txt"])
hw.reuse("04-direction")
hw.exercise("spread", "spread", points=4, hints=["Largest less smallest."])
hw.exercise("word", "word", points=1, is_code=False)
hw.written("why", "why", points=3)""",
    "unit": "unit = float(open('data/unit.txt').read())",
    "spread": """def spread(values):
    ### BEGIN SOLUTION
    return unit_free(np.max(values) - np.min(values))  # SECRET
    ### END SOLUTION

def unit_free(value):
    return value""",
    "public": """### PUBLIC
@hw.public("spread", points=1)
def example(answer, rng):
    compare(answer([1, 4]), 3, {"That is the largest.": 4}, "Not the spread.")""",
    "hidden": """### HIDDEN
@hw.hidden("spread", points=2)
def SECRET_order(answer, rng):
    values = [987654, *rng.uniform(1, 9, 3)]
    compare(answer(values), spread(values), {}, "The values may be in any order.")

@hw.hidden("spread", points=1)
def SECRET_single(answer, rng):
    compare(answer([987654]), 0, {}, "One value has no spread.")

@hw.hidden("word", points=1)
def SECRET_word(answer, rng):
    pick(answer, "up", {"down": "It rises."})""",
    "check": 'assert unit == 2\ntk.check("hw1-spread", spread)',
    "word": '### BEGIN SOLUTION\nword = "up"\n### END SOLUTION\ntk.check("hw1-word", word)',
    "challenge": """### PUBLIC
hw.challenge("line", "entry", "table.csv", "y", metric="rmse", rows=100, hidden_rows=120)

@hw.baseline("line", points=2)
def one_column(X, y, X_new):
    return np.polyval(np.polyfit(X.a, y, 1), X_new.a)""",
    "id": 'student_id = ""\nX, y = tk.sample("hw1-line", student_id)',
    "model": """def fit_predict(X, y, X_new):
    ### BEGIN SOLUTION
    A, B = (np.c_[t.a, t.b.fillna(0), t.kind == "p", np.ones(len(t))] for t in (X, X_new))
    return B @ np.linalg.lstsq(A, y)[0]  # SECRET
    ### END SOLUTION""",
    "claim": """### BEGIN SOLUTION
folds = [np.arange(100) % 5 == k for k in range(5)]
claim = np.mean([(fit_predict(X[~f], y[~f], X[f]) - y[f]).to_numpy() ** 2 for f in folds]) ** 0.5
### END SOLUTION""",
    "entry": 'entry = tk.Entry(student_id, fit_predict, claim)\ntk.check("hw1-line", entry)',
    "why": '### BEGIN SOLUTION\nwhy = """A SECRET reason."""\n### END SOLUTION',
    "last": 'tk.check("hw1-why", why)',
}
ANSWERS = {
    "start": CELLS["start"],
    "direction": 'tk.check("hw1-direction", "lower")',
    **{name: CELLS[name] for name in ["unit", "spread", "check", "word"]},
    **{name: CELLS[name] for name in ["id", "model", "claim", "entry", "why", "last"]},
}


def table():
    rng = np.random.default_rng(0)
    a, b, noise = rng.normal(size=(3, 340))
    kinds = rng.choice(["p", "q"], 340)
    y = 500 + 3 * a + 2 * b + (kinds == "p") + noise
    gaps = ["" if i % 90 == 0 else f"{value:.2f}" for i, value in enumerate(b)]
    lines = [f"{p:.2f},{q},{k},{t:.5f}\n" for p, q, k, t in zip(a, gaps, kinds, y, strict=True)]
    return "".join(["a,b,kind,y\n", *lines]).encode()


def source(folder, **changes):
    """Write the source notebook and its files. A change is a cell's new text, or (old, new)."""
    cells = []
    for name, text in CELLS.items():
        change = changes.get(name, text)
        if isinstance(change, tuple):
            assert change[0] in text
            change = text.replace(*change)
        if change.startswith("md:"):
            cells.append(nbformat.v4.new_markdown_cell(change[3:]))
        else:
            output = nbformat.v4.new_output("stream", text="SECRET output")
            cells.append(nbformat.v4.new_code_cell(change, outputs=[output]))
        cells[-1].metadata.note = "SECRET"
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"note": "SECRET"})
    files = {"lines.ipynb": json.dumps(notebook).encode(), "data/unit.txt": b"2"}
    return write(folder, files | {"table.csv": table()}) / "lines.ipynb"


def assign(folder, **changes):
    cli.main(["assign", str(source(folder, **changes)), "--out", str(folder / "hw1")])
    return folder / "hw1"


def answers(student_id, why="Because.", **changes):
    """A student's code cells."""
    own = {"id": CELLS["id"].replace('""', repr(student_id)), "why": f"why = {why!r}"}
    return [text.replace("SECRET", "") for text in (ANSWERS | own | changes).values()]


def secrets_of(folder):
    """Text that no student may see: the marked words, the seed, and the hidden targets."""
    targets = json.loads((folder / "private/hw1-line.json").read_bytes())["y"]
    seed = json.loads((folder / "assignment.json").read_bytes())["seed"]
    return ["SECRET", "987654", seed, *(str(y) for y in targets if len(str(y)) == 9)]
