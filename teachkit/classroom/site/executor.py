"""Executing the notebooks for their outputs and frames. A run is reused until an input changes."""

import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import nbformat
import pooch
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from traitlets.config import Config

from teachkit.classroom.execution.sandboxes import PACKAGE_DIRECTORY, list_site_packages
from teachkit.classroom.grading.serialization import compute_hash
from teachkit.classroom.site import kernel
from teachkit.classroom.site.contents import read_notebook

KERNEL_ENVIRONMENT = {"TQDM_DISABLE": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
KERNEL_MODULE = f"__import__({kernel.__name__!r}, fromlist=['start'])"
RUN_FILE = "run.json"

type FileStates = dict[str, list[int] | None]


@dataclass(frozen=True)
class NotebookRun:
    """A notebook with fresh outputs or, if a file is missing, with those that it stores."""

    notebook: nbformat.NotebookNode
    frames_directory: Path | None = None
    missing_file_message: str = ""


def execute_notebooks(paths: Sequence[Path], is_draft: bool) -> dict[Path, NotebookRun]:
    """Execute the notebooks at `paths`, one on each core."""
    cache_directory = pooch.os_cache("teachkit") / "site"
    distributions = sorted(
        path.name for each in list_site_packages() for path in each.glob("*-info")
    )
    sources = [path for path in sorted(PACKAGE_DIRECTORY.rglob("*.py")) if _affects_outputs(path)]
    source_hashes = [compute_hash(path.read_bytes()) for path in sources]
    environment = [sys.version, distributions, source_hashes, os.environ.get("TEACHKIT_DATA")]

    def execute(path: Path) -> NotebookRun:
        directory = cache_directory / compute_hash([str(path), is_draft])[:16]
        return _load_or_execute(path, directory, compute_hash(environment), is_draft)

    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        return dict(zip(paths, pool.map(execute, paths), strict=True))
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def create_client(notebook: nbformat.NotebookNode, **options: Any) -> Iterator[NotebookClient]:
    """Yield a client that reaches its kernel by Unix sockets, where there are any.

    A TCP port is chosen a second before the kernel binds it, and another kernel may take it first.
    """
    with tempfile.TemporaryDirectory() as directory:
        sockets = {"transport": "ipc", "ip": f"{directory}/kernel"} if os.name == "posix" else {}
        config = Config({"KernelManager": sockets})
        yield NotebookClient(notebook, kernel_name="python3", config=config, **options)


def _load_or_execute(path: Path, cache: Path, environment_hash: str, is_draft: bool) -> NotebookRun:
    notebook = read_notebook(path)
    code_cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    sources = [cell.source for cell in code_cells]
    directory = cache / compute_hash([environment_hash, sources])[:16]
    run = json.loads((directory / RUN_FILE).read_bytes()) if directory.exists() else None
    if not run or run["is_volatile"] or run["files"] != _get_file_states(run["files"]):
        print(f"Running {path.name}", flush=True)
        shutil.rmtree(cache, ignore_errors=True)
        cache.mkdir(parents=True)
        staging = Path(tempfile.mkdtemp(dir=cache))
        try:
            outputs = _execute_notebook(path, staging, is_draft)
        except FileNotFoundError as error:
            return NotebookRun(notebook, missing_file_message=str(error))
        used_paths, is_volatile = json.loads((staging / kernel.INPUTS_FILE).read_bytes())
        inputs = _select_inputs([*used_paths, *_list_literal_paths(sources, path.parent)], cache)
        run = {"outputs": outputs, "files": _get_file_states(inputs), "is_volatile": is_volatile}
        (staging / RUN_FILE).write_text(json.dumps(run), encoding="utf-8")
        staging.rename(directory)
    for cell, outputs in zip(code_cells, run["outputs"], strict=True):
        cell.outputs = nbformat.from_dict(outputs)
    return NotebookRun(notebook, directory)


def _execute_notebook(
    path: Path, directory: Path, is_draft: bool
) -> list[list[nbformat.NotebookNode]]:
    """Return each code cell's outputs."""
    notebook, new_cell = read_notebook(path), nbformat.v4.new_code_cell
    notebook.cells.insert(0, new_cell(f"{KERNEL_MODULE}.start({str(directory)!r}, {is_draft})"))
    notebook.cells.append(new_cell(f"{KERNEL_MODULE}.finish({str(directory)!r})"))
    for cell in notebook.cells:
        cell.get("outputs", []).clear()
    environment = {k: v for k, v in os.environ.items() if k != "MPLBACKEND"} | KERNEL_ENVIRONMENT
    try:
        with create_client(notebook, coalesce_streams=True) as client:
            client.execute(cwd=str(path.parent), env=environment, stderr=DEVNULL)
    except CellExecutionError:
        pass  # reported below, along with errors that were raised while a result was displayed
    except DeadKernelError:
        raise ValueError(f"Python stopped while it ran {path.name}.") from None
    for number, cell in enumerate(notebook.cells):
        for output in cell.get("outputs", []):
            if output.output_type != "error" or "raises-exception" in cell.metadata.get("tags", []):
                continue
            if output.ename in ("NoData", FileNotFoundError.__name__):
                raise FileNotFoundError(output.evalue.replace("Then run this cell again. ", ""))
            raise ValueError(
                f"{path.name}, cell {number}, which begins {cell.source[:40]!r}, raised "
                f"{output.ename}: {output.evalue}"
            )
    return [cell.outputs for cell in notebook.cells[1:-1] if cell.cell_type == "code"]


def _affects_outputs(path: Path) -> bool:
    return "classroom" not in path.relative_to(PACKAGE_DIRECTORY).parts or path.name == "kernel.py"


def _list_literal_paths(sources: list[str], directory: Path) -> list[str]:
    """Return each string literal as a path: compiled libraries open files with no audit event."""
    literals = re.findall(r"""["']([^"'\n\0]{1,200}\.\w{1,10})["']""", "\n".join(sources))
    return [os.path.join(directory, literal) for literal in literals]


def _select_inputs(paths: list[str], cache: Path) -> list[str]:
    """Leave out the files of installed packages, which are hashed by version, and of the system."""
    roots = [*list_site_packages(), Path(os.__file__).parent, PACKAGE_DIRECTORY, cache]
    prefixes = tuple(f"{root}{os.sep}" for root in [*roots, "/proc", "/sys", "/dev"])
    return [path for path in paths if not path.startswith(prefixes) and "__pycache__" not in path]


def _get_file_states(paths: Sequence[str] | FileStates) -> FileStates:
    states: FileStates = {}
    for path in paths:
        try:
            status = os.stat(path)
            states[path] = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        except OSError:
            states[path] = None
    return states
