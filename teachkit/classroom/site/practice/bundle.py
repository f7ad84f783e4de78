"""The Python that a page carries: the runner, the checks of its own set, and what they import."""

import ast
import io
import zipfile
from collections.abc import Iterable
from pathlib import Path

import teachkit
from teachkit.classroom.site.practice.requirements import LIBRARIES, list_imported_names

ROOT = Path(teachkit.__file__).parents[1]
RUNNER = "teachkit.classroom.site.practice.runner"
# In place of the package's own, whose other names stand on scikit-learn.
INIT = "from teachkit.exercises.notebook import check, hint, tally\n"


def find_imports(module: str) -> tuple[set[Path], set[str]]:
    """The files of teachkit that a module loads, and the libraries that they need beyond NumPy."""
    paths: set[Path] = set()
    missing: set[str] = set()
    pending = [module]
    while pending:
        name = pending.pop()
        library = name.partition(".")[0]
        if library != "teachkit":
            missing |= {library} - LIBRARIES
            continue
        path = _find_module_file(name)
        if path.parent.name == "teachkit" and path.stem == "__init__":
            missing.add("the rest of teachkit")
        elif path not in paths:
            paths.add(path)
            tree = ast.parse(path.read_bytes())
            # A check may import as it runs. What other modules import late, a check never reaches.
            nodes = ast.walk(tree) if name == module else tree.body
            pending += [each for node in nodes for each in list_imported_names(node)]
    return paths, missing


def build_bundle(modules: Iterable[str]) -> bytes:
    """A zip that is the same at every build."""
    paths = {path for module in [RUNNER, *modules] for path in find_imports(module)[0]}
    sources = {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in sorted(paths)}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, source in (sources | {"teachkit/__init__.py": INIT.encode()}).items():
            archive.writestr(zipfile.ZipInfo(name), source, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _find_module_file(name: str) -> Path:
    """The file of a module, or of the module that holds a name."""
    base = ROOT.joinpath(*name.split("."))
    found = [path for path in (base.with_suffix(".py"), base / "__init__.py") if path.is_file()]
    return found[0] if found else _find_module_file(name.rpartition(".")[0])
