"""Replacing the solutions in a notebook with stubs.

A solution stands between `### BEGIN SOLUTION` and `### END SOLUTION`, as nbgrader expects.
Comments that explain it go between the markers too.
"""

import copy
import re

from nbformat import NotebookNode

from teachkit.exercises.registry import ExerciseRegistry

SOLUTION_PATTERN = re.compile(r"^( *)### BEGIN SOLUTION\n(.*?)### END SOLUTION", re.M | re.S)
CHECK_PATTERN = re.compile(r'^tk\.check\("([^"]+)"', re.M)
NOTEBOOK_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def build_blank_notebook(solutions: NotebookNode) -> NotebookNode:
    """Return a copy of `solutions` with stubs for answers, and no outputs."""
    notebook = copy.deepcopy(solutions)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = remove_solutions(cell.source)
            cell.outputs, cell.execution_count = [], None
    return notebook


def remove_solutions(code: str) -> str:
    return SOLUTION_PATTERN.sub(_build_stub, code)


def _build_stub(region: re.Match[str]) -> str:
    indent, solution = region.groups()
    if indent:
        return f"{indent}raise NotImplementedError  # replace this line with your code"
    assignments = re.findall(r"""^(\w+) ?= ?(r?(?:"{3}|'{3}))?""", solution, re.M)
    if not assignments:
        return "# your code here"
    variable, is_text = assignments[-1]
    if is_text:
        return f'{variable} = r"""\n\n"""  # write your answer between the quotes'
    return f"{variable} = None  # replace None with your answer"


def add_nbgrader_metadata(notebook: NotebookNode) -> None:
    """Label each check cell of a bundled set, and the answer cells before it, for nbgrader."""
    defaults = dict.fromkeys(["grade", "solution", "locked", "task"], False) | {"schema_version": 3}
    answer_cells = []
    for cell in notebook.cells:
        if SOLUTION_PATTERN.search(cell.source):
            answer_cells.append(cell)
        elif cell.cell_type == "code" and (match := CHECK_PATTERN.search(cell.source)):
            name, points = match[1], ExerciseRegistry().get_exercise(match[1]).points
            if not answer_cells:
                raise ValueError(f"No cell with ### BEGIN SOLUTION comes before {name}'s check.")
            for index, answer_cell in enumerate(answer_cells):
                label = {"grade_id": f"{name}-answer{index or ''}", "solution": True}
                answer_cell.metadata["nbgrader"] = defaults | label
            label = {"grade_id": name, "grade": True, "locked": True, "points": points}
            cell.metadata["nbgrader"], answer_cells = defaults | label, []
