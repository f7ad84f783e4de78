"""What a page does with a learner's code. The runner is plain Python, so it needs no browser."""

import json
import random
import textwrap

import numpy as np
import pytest
from submissions import notebook

from teachkit.classroom.execution.process import ExecutionSettings
from teachkit.classroom.execution.sandboxes import Sandbox
from teachkit.classroom.execution.scoring import grade_file
from teachkit.classroom.site.contents import read_notebook
from teachkit.classroom.site.practice import runner
from teachkit.classroom.site.practice.plan import plan_cells
from teachkit.exercises import notebook as kernel
from teachkit.exercises.registry import ExerciseRegistry
from tests.site.practicing import blank, solutions

SETUP = "import numpy as np\nfrom sklearn.metrics import r2_score\nimport teachkit as tk"
MSE = "def mean_squared_miss(y, p):\n    return {}\n"
RIGHT, BY_HELPER = MSE.format("np.mean((y - p) ** 2)"), MSE.format("helper((y - p) ** 2)")
HELPER = "def helper(values):\n    return values.mean()\n"


@pytest.fixture(autouse=True)
def new_worker(monkeypatch):
    for name in ("_latest_results", "_hint_counts"):
        monkeypatch.setattr(kernel, name, type(getattr(kernel, name))())


def ask(**request):
    events = []
    reply = json.loads(runner.respond(json.dumps(request), events.append))
    return reply | {"printed": "".join(json.loads(each).get("printed", "") for each in events)}


def check(answer, above="", below=""):
    return ask(check="01-mse", cells=[SETUP, above, answer, below], own=2)


@pytest.mark.parametrize(
    ("cells", "status", "words"),
    [
        ([BY_HELPER, HELPER], "correct", ""),
        ([BY_HELPER, f"1 / 0\n{HELPER}"], "correct", ""),
        ([BY_HELPER, "", HELPER], "correct", ""),
        ([BY_HELPER], "not yet", "NameError"),
        ([RIGHT, "def broken(:"], "correct", ""),
        ([BY_HELPER, f"{HELPER}def broken(:"], "not checked", "def broken(:"),
        ([BY_HELPER, "def helper(values): return tk.Ridge"], "not checked", "tk.Ridge"),
        ([MSE.format("r2_score(y, p)")], "not checked", "sklearn"),
        ([MSE.format("y[99]")], "not yet", "line 2 of its cell"),
        ([MSE.format("(y")], "not checked", "line 2 of its cell"),
        ([f"{RIGHT}type Newer[T = int] = T"], "not checked", "SyntaxError"),
        ([f"{RIGHT}input()"], "correct", "EOFError"),
        ([f"{RIGHT}raise SystemExit"], "correct", "line 3 of its cell"),
        (["def renamed(y, p): ..."], "not yet", "Keep the name"),
    ],
)
def test_verdicts(cells, status, words):
    reply = check(*cells)
    assert reply["status"] == status and words in reply["html"]


def test_a_verdict_depends_on_the_cells_below_only_if_it_needed_them():
    assert check(BY_HELPER, above=HELPER)["read"] == 3
    assert check(BY_HELPER, below=HELPER)["read"] == 4


def test_deleted_code_leaves_nothing_behind():
    seed = np.random.seed
    assert check(f"{HELPER}np.random.seed = 0\n{BY_HELPER}")["status"] == "correct"
    assert np.random.seed is seed and check(BY_HELPER)["status"] == "not yet"


def test_only_the_answers_own_output_is_shown_and_not_without_end():
    assert check(f"{RIGHT}print(1)\n'a' * 2", above="print('above')")["printed"] == "1\n'aa'\n"
    flood = check("for i in range(10_000): print(i)")["printed"]
    assert len(flood) < runner.MAX_PRINTED + 50 and flood.endswith("not shown.")


def test_leading_space_and_display_work_as_in_a_notebook():
    reply = check(textwrap.indent(f"{RIGHT}display('a', 2)", " "))
    assert (reply["status"], reply["printed"]) == ("correct", "'a'\n2\n")


@pytest.mark.parametrize("seed", range(3))
def test_the_grader_agrees_on_any_mix_of_answers(seed):
    rng = random.Random(seed)
    path = blank(rng.choice(["06", "08", "11", "12"]))
    cells, right = plan_cells(read_notebook(path)), solutions(path)
    sources = [cells[i].code if i in cells else "" for i in range(len(right))]
    slips = ["", "", "\n1 / 0", "\nnp = None", "\nlen = 3", "\nprint(undefined)"]
    answers = [i for i, cell in cells.items() if cell.exercise]
    for i in answers:
        wrong = right[i].replace("return", "return 1,")
        sources[i] = rng.choice([right[i]] * 3 + [wrong, sources[i]]) + rng.choice(slips)
    on_page = [text if i in answers or i < answers[0] else "" for i, text in enumerate(sources)]
    shown = [ask(check=cells[i].name, cells=on_page, own=i)["points"] for i in answers]
    [result] = grade_file(
        lambda: notebook(sources), ExecutionSettings(ExerciseRegistry(), Sandbox(), seed)
    )
    assert shown == [each.points for each in result.checks] and any(shown)
