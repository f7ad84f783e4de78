"""Run notebooks again and store their outputs: `python run.py refresh [NOTEBOOK ...]`.

A notebook in solutions/ also has its blank version in exercises/ written anew.
"""

import os
import sys
import time
from pathlib import Path
from subprocess import DEVNULL

import nbformat
from nbclient import NotebookClient

from teachkit import course, questions
from teachkit.classroom.assignments.blanks import (
    NOTEBOOK_METADATA,
    add_nbgrader_metadata,
    build_blank_notebook,
)
from teachkit.saving import drop_live_view


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    try:
        questions.in_notebook(notebook)
    except ValueError as error:
        sys.exit(f"{path.name}: {error}")
    if path.parent.name == "solutions":
        add_nbgrader_metadata(notebook)
        store(
            build_blank_notebook(notebook), path.parent.parent / "exercises" / path.name, run=False
        )
    store(notebook, path, run=True)


def store(notebook: nbformat.NotebookNode, path: Path, run: bool) -> None:
    notebook.metadata = nbformat.from_dict(NOTEBOOK_METADATA)
    if run:
        client = NotebookClient(
            notebook, record_timing=False, store_widget_state=False, coalesce_streams=True
        )
        client.execute(cwd=str(path.parent), stderr=DEVNULL)
        notebook.metadata = nbformat.from_dict(NOTEBOOK_METADATA)  # without this machine's versions
    for cell in notebook.cells:
        if cell.cell_type == "code":
            for output in cell.outputs:
                keep_still_picture(output)
    nbformat.write(notebook, path)


def keep_still_picture(output: nbformat.NotebookNode) -> None:
    """Drop an explorer's widgets, which are dead without their kernel."""
    if output.output_type == "error":  # raised while a result was being displayed
        raise RuntimeError("\n".join(output.traceback))
    drop_live_view(output)


if __name__ == "__main__":
    os.environ["TQDM_DISABLE"] = "1"
    os.environ.pop("MPLBACKEND", None)  # it would keep figures out of the notebook
    everything = [*course.source().glob("*.ipynb"), *course.source().glob("solutions/*.ipynb")]
    for path in [Path(name).resolve() for name in sys.argv[1:]] or sorted(everything):
        began = time.perf_counter()
        refresh(path)
        print(f"{path.name}: {time.perf_counter() - began:.1f} s")
