"""An explorer as files, so that a page can show it with no Python behind it.

The file "setup" holds `Explorer.setup()`. Every other holds a stretch of the longest slider, and
is named after the position of its first frame. All are gzipped JSON.
"""

import gzip
import itertools
import json
import math
from collections.abc import Iterator
from typing import Any

from teachkit.explore.engine.explorer import Explorer, Position
from teachkit.notices import progress

MOST_FRAMES = 50_000
FILE_BYTES = 24_000  # 20 ms at 10 Mbit/s, which is what a position not yet fetched must wait


def files(explorer: Explorer, draft: bool = False) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content. A draft has only the stretch where the controls start."""
    setup, sizes = explorer.setup(), [len(c.values) for c in explorer.controls.values()]
    if "points" in setup:
        raise ValueError("Points can be put anywhere, so this explorer needs Python to draw it.")
    if math.prod(sizes) > MOST_FRAMES:
        raise ValueError(
            f"This explorer has {math.prod(sizes):,} positions, and a page holds at most "
            f"{MOST_FRAMES:,}. Give its controls fewer stops."
        )
    along = sizes.index(max(sizes))

    def stretch(first: Position, length: int) -> bytes:
        stops = range(first[along], min(first[along] + length, sizes[along]))
        return _packed([_frame(explorer, [*first[:along], i, *first[along + 1 :]]) for i in stops])

    start = list(explorer.start)
    start[along] = 0
    pieces = math.ceil(len(stretch(start, sizes[along])) / FILE_BYTES)
    length = math.ceil(sizes[along] / pieces)
    start[along] = explorer.start[along] // length * length

    yield "setup", _packed(setup | {"along": along, "length": length})
    firsts = (range(0, size, length if c == along else 1) for c, size in enumerate(sizes))
    for position in progress([start] if draft else list(itertools.product(*firsts)), "Drawing"):
        yield "-".join(map(str, position)), stretch(position, length)


def get_first_file(setup: bytes) -> str:
    """Return the name of the file that holds the initial position, given the file "setup"."""
    fields = json.loads(gzip.decompress(setup))
    position = list(fields["start"])
    position[fields["along"]] -= position[fields["along"]] % fields["length"]
    return "-".join(map(str, position))


def _frame(explorer: Explorer, position: Position) -> dict[str, Any]:
    try:
        return explorer.frame(position)
    except Exception as error:
        reason = f"{type(error).__name__}: {error}"
        raise ValueError(f"Could not draw {explorer.values(position)}. {reason}") from error


def _packed(data: Any) -> bytes:
    return gzip.compress(json.dumps(data).encode(), compresslevel=6, mtime=0)
