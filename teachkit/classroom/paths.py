"""Classifying a file by its path."""

import re

SYSTEM_NAMES = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")


def is_notebook(path: str) -> bool:
    """Return whether `path` names a notebook. A browser may have appended an extension."""
    return path.lower().removesuffix(".json").removesuffix(".txt").endswith(".ipynb")


def is_data_file(path: str) -> bool:
    return bool(re.search(r"(?i)\.([ct]sv|xlsx?|ods|arff|np[yz]|pkl|png|jpe?g|gif|svg)$", path))


def is_system_file(path: str) -> bool:
    """Return whether `path` is hidden or generated, as Jupyter's checkpoints are."""
    return any(part.startswith(".") or part in SYSTEM_NAMES for part in path.split("/"))


def remove_extension(file_name: str) -> str:
    return re.sub(r"(?i)(\.ipynb)?\.\w{1,5}$", "", file_name)
