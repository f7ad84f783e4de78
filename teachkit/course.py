"""Copying the course into a working folder, without ever overwriting a learner's work."""

import hashlib
import json
from pathlib import Path

from teachkit.files import write_file_atomically

RECORD = ".teachkit-copied.json"  # the fingerprint of each file as it was copied
FIRST_PAGE = "00-start-here.ipynb"


def source() -> Path:
    """The course's notebooks."""
    return bundled("notebooks")


def bundled(name: str) -> Path:
    """A folder that ships inside the installed package or, in a checkout, beside it."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


def copy_course(
    folder: Path, solutions: bool = False, restored_prefix: str | None = None
) -> list[str]:
    """Bring `folder` up to date, and return what the learner should be told.

    A new notebook is copied and an untouched one is updated. A changed one is left alone. One that
    was deleted or renamed stays away, unless its file name starts with `restored_prefix`.
    """
    record_file, messages, copied = folder / RECORD, [], 0
    try:
        record = dict(json.loads(record_file.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        record = {}  # with no record, every existing file counts as changed

    patterns = ["*.ipynb", "exercises/*.ipynb"] + ["solutions/*.ipynb"] * solutions
    for original in sorted(path for pattern in patterns for path in source().glob(pattern)):
        name, new = original.relative_to(source()).as_posix(), _fingerprint(original)
        target = folder / name
        present = _fingerprint(target) if target.exists() else None
        is_restored = restored_prefix is not None and original.name.startswith(restored_prefix)
        was_removed = present is None and name in record
        if was_removed and not (is_restored or name.startswith("solutions/")):
            continue
        if present == new:
            record[name] = new
        elif present in (None, record.get(name)):
            write_file_atomically(target, original.read_bytes())
            record[name], copied = new, copied + 1
        elif record.get(name) != new:
            messages.append(
                f"A newer {name} exists. Yours has changes, so it was kept. "
                "To get the new one, rename yours, and run: "
                f'teachkit restore "{folder}" --only {original.stem}'
            )
    write_file_atomically(record_file, json.dumps(record, indent=1).encode())
    return [f"Copied {copied} notebooks into {folder}."] * bool(copied) + messages


def _fingerprint(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
