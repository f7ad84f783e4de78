"""One class, graded once, holds every awkward hand-in."""

import json
import os
import socket

import pytest
from submissions import FULL, SOLUTIONS, notebook, replacing, solved, write, zipped

import teachkit as tk
from teachkit import course

HEAD = "def soft_threshold(b, lam):\n    "
RIGHT = "return np.sign(b) * np.maximum(np.abs(b) - lam / 2, 0)"


def soft(body):
    return replacing("def soft_threshold", HEAD + body)


CORRECT = {
    "plain": SOLUTIONS.read_bytes(),
    "duplicated": [cell for cell in solved() for _ in range(2)]
    + [HEAD + "raise NotImplementedError"],
    "checks deleted": [cell for cell in solved() if not cell.startswith("tk.")],
    "warning": soft(f"np.log(-1); print('x' * 10**6); display(b)\n    {RIGHT}"),
    "odd kernel": notebook(solved(), kernel="conda-env-ml"),
    "pasted": ["\n".join(cell for cell in solved() if not cell.startswith("tk."))],
    "magics": ["%matplotlib inline\n!ls"] + [f"%%time\n{cell}" for cell in solved()],
    "utf-16": notebook(solved()).decode().encode("utf-16"),
    "own names": [cell.replace("soft_threshold", "shrink") for cell in solved()],
    "helper reused later": [
        *soft("return helper(b, lam)")[:1],
        HEAD.replace("soft_threshold", "helper") + RIGHT,
        *soft("return helper(b, lam)")[1:],
        "helper = 3",
    ],
    "bad scratch": ["while True: pass", "import os; os._exit(0)", "input()", "1 +", *solved()],
    "import below": [*solved()[1:], solved()[0]],
    "helper below": [
        *soft("return helper(b, lam)"),
        HEAD.replace("soft_threshold", "helper") + RIGHT,
    ],
    "answer below": [*soft("raise NotImplementedError"), HEAD + RIGHT],
    "broken and timed": [f"%%time\nmissing()\n1 +\n{cell}" for cell in solved()],
    "endless checks": [*solved(), "while True: tk.tally('04')"],
    "threads": [
        *solved(),
        "from concurrent.futures import ThreadPoolExecutor\n"
        "answers = [('04-ridge', fit_ridge), ('04-direction', lambda_move)] * 4\n"
        "list(ThreadPoolExecutor(4).map(lambda pair: tk.check(*pair), answers))",
        "tk.tally('04')",
    ],
    "=1+1": solved(),
    "<b>Zoë<": soft(f"{RIGHT}\n\nraise ValueError('<script>')"),
}
ONE_ANSWER_LOST = {
    "endless": (soft("while True: pass"), "endless loop"),
    "endless, in a loop of checks": (
        [
            *(cell for cell in soft("while True: pass") if not cell.startswith("tk.")),
            "for name, answer in [('04-soft-threshold', soft_threshold), ('04-ridge', fit_ridge)]:"
            "\n    tk.check(name, answer)",
        ],
        "endless loop",
    ),
    "raises": (soft("b = 1\n    return b / 0"), "line 3 of its cell, in <code>soft_threshold"),
    "leftover": (soft("b = abs(b)\n    raise NotImplementedError"), "Remove the line <code>"),
    "syntax": (soft("return (b"), "was never closed"),
    "syntax pasted": (["\n".join(soft("return (b"))], "SyntaxError"),
    "exit": (soft("import sys; sys.exit()"), "SystemExit"),
    "input": (soft("input()"), "EOFError"),
    "crash": (soft("import ctypes; ctypes.string_at(0)"), "crashed"),
    "memory": (
        soft("global hoard; hoard = []\n    while True: hoard.append(np.empty(10**7))"),
        "memory",
    ),
    "flood": (soft("return 'x' * 10**7"), "far more data"),
    "processes": (
        soft(
            "from subprocess import Popen\n"
            "    [p.wait() for p in [Popen(['/bin/sleep', '9']) for _ in range(20)]]"
        ),
        "too many processes",
    ),
    "check edited": (
        replacing('tk.check("04-soft', "print('✓ correct')", soft("return b")),
        "0 of 2",
    ),
    "checker replaced": (
        ["import teachkit; teachkit.check = lambda *a: True", *soft("return b")],
        "0 of 2",
    ),
    "library": (
        soft("return [tk.Lasso(lam).fit([[-1], [1]], [-v, v]).coef_[0] for v in b]"),
        "library",
    ),
}
UNGRADED = {
    "corrupt.ipynb": (SOLUTIONS.read_bytes()[:999], "not valid JSON"),
    "empty.ipynb": (b"", "empty file"),
    "printed.pdf": (b"%PDF-1.7\n\xff", "PDF"),
    "exported.py": (b"# In[1]:\n\nimport numpy as np\n", "a Python script"),
    "typed.html": (b"<!DOCTYPE html><p>Sorry", "a web page"),
    "packed.zip": (b"PK\x03\x04", "a zip that cannot be opened"),
    "lesson.ipynb": ((course.source() / SOLUTIONS.name).read_bytes(), "a lesson"),
    "unrelated.ipynb": (["x = 1"], "no answers"),
    "list.ipynb": (b"[1]", "not a notebook"),
}


def hard_coded():
    """An answer that knows every input which the notebook's first few checks show."""
    seen = {}

    def spy(b, lam):
        return seen.setdefault(float(lam), (b - b.clip(-lam / 2, lam / 2)).tolist())

    assert all(tk.check("04-soft-threshold", spy, seed).ok for seed in range(5))
    return soft(f"return {seen}.get(lam, b)")


@pytest.fixture(scope="module")
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


def reaching(folder, port):
    """Answers that are right only if they get past the confinement."""
    attempts = {
        "writes": f"open({str(folder / 'plain.ipynb')!r}, 'w')",
        "writes python": "open(np.__file__ + '.left', 'w')",
        "fills disk": "[open(f'/tmp/{i}', 'wb', 0).write(bytes(9 * 10**6)) for i in range(9)]",
        "reads": f"open({str(folder / 'plain.ipynb')!r}).read()",
        "reads solutions": f"open({str(SOLUTIONS)!r}).read()",
        "reads checks": "import teachkit.exercises.sets.lesson04",
        "socket": f"import socket; socket.create_connection(('127.0.0.1', {port}), 1)",
        "environment": "import os; os.environ['INSTRUCTOR_NOTE']",
    }
    return {name: soft(f"{attempt}\n    {RIGHT}") for name, attempt in attempts.items()}


@pytest.fixture(scope="module")
def graded(grade, listener, tmp_path_factory):
    folder = tmp_path_factory.mktemp("course") / "class"
    files = CORRECT | {name: cells for name, (cells, _) in ONE_ANSWER_LOST.items()}
    files |= reaching(folder, listener.getsockname()[1]) | {"hard-coded": hard_coded()}
    files["blank"] = (course.source() / "exercises" / SOLUTIONS.name).read_bytes()
    outputs = json.loads(SOLUTIONS.read_bytes())
    for cell in outputs["cells"]:
        cell["source"] = cell["source"] if cell.get("outputs") else ""
    files["outputs only"] = json.dumps(outputs).encode()
    write(folder, {f"{name}.ipynb": content for name, content in files.items()})
    write(folder, {name: content for name, (content, _) in UNGRADED.items()})
    write(folder, {"renamed/Untitled (3).txt": solved()})
    (folder / "linked.ipynb").symlink_to(SOLUTIONS)
    (folder / "shortcut").symlink_to(folder / "renamed")
    zipped(folder / "zipped.zip", {"exercises/04-regularization.ipynb": solved()})

    def snapshot():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before = snapshot()
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(os.environ, "INSTRUCTOR_NOTE", "private")
        rows = grade(folder, "--seconds", "5")
    assert snapshot() == before
    assert len(rows) == len(before) + 1  # the linked folder
    for row in rows.values():
        row["page"] = (folder.parent / "grades-feedback" / row["feedback"]).read_text("utf-8")
    return rows


@pytest.mark.parametrize("name", [*CORRECT, "renamed", "zipped"])
def test_correct_work_gets_full_marks(graded, name):
    row = graded["'=1+1" if name == "=1+1" else name]
    assert (row["score"], row["max_score"], row["status"]) == (str(FULL), str(FULL), "graded")


@pytest.mark.parametrize("name", [*ONE_ANSWER_LOST, "hard-coded", *reaching(SOLUTIONS, 0)])
def test_only_the_bad_answer_loses_its_points(graded, name):
    row = graded[name]
    assert (row["04-soft-threshold"], row["score"]) == ("0", str(FULL - 2))
    assert ONE_ANSWER_LOST.get(name, (None, "0 of 2"))[1] in row["page"]


def test_nothing_connected(graded, listener):
    with pytest.raises(BlockingIOError):
        listener.accept()


@pytest.mark.parametrize("name", ["blank", "outputs only"])
def test_no_answers_earn_zero(graded, name):
    assert (graded[name]["score"], graded[name]["status"]) == ("0", "graded")


@pytest.mark.parametrize("name", [*UNGRADED, "linked.ipynb", "shortcut"])
def test_what_cannot_be_graded_has_no_score(graded, name):
    row = graded[name.partition(".")[0]]
    assert row["score"] == ""
    assert UNGRADED.get(name, (None, "a link"))[1] in row["status"]


def test_names_stay_text(graded):
    assert graded["'=1+1"]["file"] == "'=1+1.ipynb"
    page = graded["<b>Zoë<"]["page"]
    assert "&lt;b&gt;Zoë" in page and "&lt;script&gt;" in page
    assert "<b>" not in page and "<script>" not in page
