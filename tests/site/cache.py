"""Third-party files that tests need, fetched once into a folder that git ignores."""

import contextlib
import tempfile
from pathlib import Path

import pytest

CACHE = Path(__file__).parents[2] / ".site_cache"


def cached(name, fill):
    """The folder that `fill(folder)` makes. The test is skipped if that fails."""
    if not (CACHE / name).is_dir():
        CACHE.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            try:
                fill(Path(scratch, name))
            except OSError as error:
                pytest.skip(f"{name} could not be fetched: {error}")
            with contextlib.suppress(OSError):  # another test process was quicker
                Path(scratch, name).rename(CACHE / name)
    return CACHE / name
