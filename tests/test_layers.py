"""Imports run one way: from the instructor's tools, to the course's content, to the library."""

import ast
import graphlib
from pathlib import Path

import pytest

import teachkit

PACKAGE = Path(teachkit.__file__).parent
LIBRARY = ["notices", "inputs", "metrics", "selection/parts", "selection/dealing"]
LIBRARY += ["selection/split", "models", "datasets", "selection", "plots", "tables"]
LAYERS = [
    "files",
    *LIBRARY,
    "questions",
    "saving",
    "explore",
    "exercises",
    "course",
    "classroom",
    "cli",
]
DRAWING = {"matplotlib", "ipywidgets", "anywidget"}
FILES = [
    path.relative_to(PACKAGE).with_suffix("")
    for path in sorted(PACKAGE.rglob("*.py"))
    if not (path.parent == PACKAGE and path.name.startswith("__"))
]


def rank(parts):
    """The position of the first layer that holds this module."""
    return next(i for i, name in enumerate(LAYERS) if f"{'/'.join(parts)}/".startswith(f"{name}/"))


def imported(path):
    """What a file imports as it loads. A `.plot()` method imports later, and is not counted."""
    for node in ast.parse(path.read_text("utf-8")).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            base = [node.module] if isinstance(node, ast.ImportFrom) else []
            yield from (".".join([*base, alias.name]).split(".") for alias in node.names)


@pytest.mark.parametrize("file", FILES, ids=Path.as_posix)
def test_a_file_imports_only_from_the_layers_before_it(file):
    own = rank(file.parts)
    for top, *rest in imported(PACKAGE / file.with_suffix(".py")):
        if top == "teachkit":  # by its public name, the whole library may be meant
            assert (rank(rest) if rest else len(LIBRARY) + 1) <= own, rest
        assert top not in DRAWING or own >= LAYERS.index("plots")


def test_each_explorer_is_filed_under_its_lesson_and_its_name():
    from teachkit import explore

    for name in explore.__all__:
        if name.islower():
            _, _, lesson, file = getattr(explore, name).__module__.split(".")
            assert file == name
            [notebook] = PACKAGE.parent.glob(f"notebooks/{lesson.removeprefix('lesson')}-*.ipynb")
            assert f"tk.explore.{name}(" in notebook.read_text("utf-8")


CLASSROOM_LAYERS = ["assignments", "submissions", "execution", "grading", "lms", "commands"]


def test_classroom_and_exercises_have_no_import_cycle():
    """Imports inside functions count too."""
    modules = {
        ".".join(["teachkit", *file.parts]).removesuffix(".__init__"): file
        for file in FILES
        if file.parts[0] in ("classroom", "exercises") and "site" not in file.parts
    }
    graph = {module: set() for module in modules}
    for module, file in modules.items():
        for node in ast.walk(ast.parse((PACKAGE / file.with_suffix(".py")).read_text("utf-8"))):
            for alias in node.names if isinstance(node, ast.ImportFrom) else []:
                name = f"{node.module}.{alias.name}"
                graph[module] |= {name if name in modules else node.module} & modules.keys()
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(modules) > 80

    ranks = {f"teachkit.classroom.{name}.": rank for rank, name in enumerate(CLASSROOM_LAYERS)}

    def get_rank(module):
        return next((rank for prefix, rank in ranks.items() if module.startswith(prefix)), -1)

    for module in graph.keys() - {"teachkit.classroom.hand_in"}:
        assert max(map(get_rank, graph[module]), default=-1) <= get_rank(module), module
