"""Writing files atomically."""

import contextlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

PRIVATE_FILE_MODE, PRIVATE_DIRECTORY_MODE = 0o600, 0o700


def write_file_atomically(
    path: Path,
    content: bytes,
    private: bool = False,
    precondition: Callable[[], bool] | None = None,
) -> bool:
    """Replace the content of `path`, or leave it unchanged if the write is interrupted.

    An existing file keeps its mode and group, and a symbolic link is followed.
    With `private`, a new file is readable by its owner only.
    If `precondition` returns False just before the replacement, write nothing and return False.
    """
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{path.name}.partial")
    temporary_path.unlink(missing_ok=True)
    exists = path.exists()
    temporary_path.touch(PRIVATE_FILE_MODE if private or exists else 0o666)
    try:
        temporary_path.write_bytes(content)
        if exists:
            shutil.copymode(path, temporary_path)
            if hasattr(os, "chown"):
                with contextlib.suppress(PermissionError):  # the user is not in that group
                    os.chown(temporary_path, -1, path.stat().st_gid)
        if precondition and not precondition():
            return False
        temporary_path.replace(path)
        return True
    finally:
        temporary_path.unlink(missing_ok=True)
