"""A notebook that shows N points after Restart and Run All is graded N.

Each habit runs both ways: in a new Jupyter kernel, and through `teachkit grade`.
"""

import re

import nbformat
import pytest
from submissions import write

from teachkit.classroom.site.executor import create_client

START = "import numpy as np\nimport teachkit as tk"
RIGHT = "def soft_threshold(b, lam):\n    return np.sign(b) * np.maximum(abs(b) - lam / 2, 0)"
WRONG = "def soft_threshold(b, lam):\n    return b"
CHECK, TALLY = 'tk.check("04-soft-threshold", soft_threshold)', 'tk.tally("04")'
DIRECTION = 'tk.check("04-direction", {})'
OTHER = RIGHT.replace("soft_threshold", "soft_threshold2")
GUARDED = "try:\n    import teachkit as tk\nexcept ImportError:\n    {} install teachkit\n"

# The points, and the cells between the imports and the tally.
HABITS = {
    "guarded installs": (
        2,
        [
            "del tk, np",
            GUARDED.format("%pip") + "import numpy as np",
            GUARDED.format("!pip"),
            RIGHT,
            CHECK,
        ],
    ),
    "second attempt and a literal": (
        3,
        [
            WRONG,
            OTHER,
            CHECK.replace("d)", "d2)"),
            "lambda_move = 'raise'",
            DIRECTION.format("'lower'"),
        ],
    ),
    "abandoned right answers": (
        0,
        [
            RIGHT,
            "lambda_move = 'lower'",
            CHECK.replace(" soft_threshold", " lambda b, lam: b"),
            DIRECTION.format("'keep'"),
        ],
    ),
    "printed and assigned": (
        3,
        [
            OTHER,
            f"print({CHECK.replace('d)', 'd2)')})",
            "result = " + DIRECTION.format("'lower'"),
            "assert result.ok",
        ],
    ),
    "a loop, keywords and another name": (
        3,
        [
            OTHER,
            "from teachkit import check as test\n"
            "for key, value in {'direction': 'lower', 'soft-threshold': soft_threshold2}.items():\n"
            "    test(answer=value, name=f'04-{key}')",
        ],
    ),
    "cells switched off": (
        2,
        [
            RIGHT,
            f"%%script false --no-raise-error\n{WRONG}",
            f"%%writefile old.py\n{WRONG}",
            f"%%markdown\n{WRONG}",
            CHECK,
        ],
    ),
    "a module of one's own": (
        2,
        [f"%%writefile helpers.py\nimport numpy as np\n{RIGHT}", "from helpers import *", CHECK],
    ),
    "an old answer in a string": (2, [f"%pwd\n{RIGHT}\n'''\n{WRONG}\n'''\n!echo", CHECK]),
    "timed and captured": (
        3,
        [
            f"%%capture\n{OTHER}",
            f"%%time\n{CHECK.replace('d)', 'd2)')}",
            "%time move = 'lower'",
            DIRECTION.format("move"),
        ],
    ),
    "the shell, help and await": (
        1,
        [
            "lines = !echo lower",
            "np.sign?",
            "import asyncio\nawait asyncio.sleep(0)",
            "lines[0]",
            DIRECTION.format("_"),
        ],
    ),
    "pasted with prompts": (1, [">>> move = 'lower'", "    " + DIRECTION.format("move")]),
    "changed after its check": (2, [RIGHT, CHECK, WRONG]),
    "checked twice": (
        1,
        [RIGHT, CHECK, WRONG, CHECK, DIRECTION.format("'keep'"), DIRECTION.format("'lower'")],
    ),
    "a check that is never reached": (
        2,
        [RIGHT, CHECK, f"if False:\n    {CHECK.replace(' soft_threshold', ' max')}"],
    ),
}


@pytest.fixture(scope="module")
def graded(grade, tmp_path_factory):
    """For each habit: the score that the kernel showed, and the row in the grade file."""
    folder, shown = tmp_path_factory.mktemp("rule") / "class", {}
    notebooks = {name: [START, *cells, TALLY] for name, (_, cells) in HABITS.items()}
    notebooks["played with afterwards"] = [START, RIGHT, CHECK, TALLY, WRONG, CHECK]
    for name, cells in notebooks.items():
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
        with create_client(notebook) as client:
            client.execute(cwd=str(tmp_path_factory.mktemp("kernel")))
        shown[name] = re.search(r"Score so far: (\d+)", nbformat.writes(notebook))[1]
        write(folder, {f"{name}.ipynb": nbformat.writes(notebook).encode()})
    notebook.cells[1].source = RIGHT.replace("lam / 2", "half(lam)")  # as if `half` was deleted
    write(
        folder,
        {"stale.ipynb": nbformat.writes(notebook).encode().replace(b"return b", b"return half(b)")},
    )
    return shown, grade(folder), folder


@pytest.mark.parametrize("name", [*HABITS, "played with afterwards"])
def test_the_grade_is_what_the_notebook_showed(graded, name):
    shown, rows, _ = graded
    assert rows[name]["score"] == shown[name] == str(HABITS.get(name, [2])[0])


def test_a_grade_below_the_stored_tally_is_explained(graded, grade, capsys, tmp_path):
    _, rows, folder = graded
    pages = {
        n: (folder.parent / "grades-feedback" / r["feedback"]).read_text("utf-8")
        for n, r in rows.items()
    }
    assert [name for name, page in pages.items() if "less than you saw" in page] == ["stale"]
    assert re.search("<li>04-soft-threshold: .*NameError: name &#x27;half", pages["stale"])
    grade(folder / "stale.ipynb", out=tmp_path / "grades.csv")
    assert (
        "stale: The notebook showed 2, but run from the top it earns 0" in capsys.readouterr().out
    )
