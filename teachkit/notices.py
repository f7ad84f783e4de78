"""How teachkit speaks to the learner: numbers, suggestions, notices and progress."""

import difflib
import html
import math
import sys
import threading
import warnings
from collections.abc import Collection, Iterable, Iterator
from numbers import Integral, Real
from typing import Any

_one_bar, _one_notice = threading.Lock(), threading.RLock()


class Notice(UserWarning):
    """A result is valid but easy to misread. Filter it like any other warning."""


def notify(message: str) -> None:
    """Issue a Notice every time it applies, as a plain note with no file path or red box."""
    with _one_notice:
        usual, warnings.formatwarning = warnings.formatwarning, _present  # type: ignore[assignment]
        try:
            warnings.warn_explicit(message, Notice, filename="teachkit", lineno=0)
        finally:
            warnings.formatwarning = usual


def number(value: Any, digits: int = 3) -> str:
    """Write a number to so many significant digits, and anything else as it is.

    >>> number(0.091234), number(2914.7), number(1e-8), number((8, 8))
    ('0.0912', '2,915', '1e-8', '(8, 8)')
    """
    if isinstance(value, bool) or not isinstance(value, Real):
        return str(value)
    if isinstance(value, Integral) or 10**digits - 0.5 <= math.fabs(value) < 1e7:
        return f"{value:,.0f}"
    return f"{value:,.{digits}g}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")


def count(n: int, noun: str) -> str:
    """A number with its noun.

    >>> count(1, "row"), count(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def suggest(word: Any, choices: Iterable[Any]) -> str:
    """End an error message with the nearest choices or, if none is near, a list of them.

    >>> suggest("lamda", ["degree", "lam"])
    "Did you mean 'lam'?"
    """
    by_lower = {str(choice).lower(): str(choice) for choice in choices}
    if near := difflib.get_close_matches(str(word).lower(), by_lower):
        return f"Did you mean {' or '.join(repr(by_lower[name]) for name in near)}?"
    names = [repr(name) for name in by_lower.values()]
    return f"Choose from {', '.join(names[:20])}{', ...' if len(names) > 20 else '.'}"


def one_of(word: Any, choices: Collection[Any], noun: str) -> Any:
    """Insist that the word is among the choices. The error suggests the nearest."""
    if word not in choices:
        raise ValueError(f"There is no {noun} {word!r}. {suggest(word, choices)}")
    return word


def progress[T](items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Pass the items through, and show a bar if that takes over a second.

    Only the outermost loop has one: not a fit inside a sweep, and not a worker process.
    """
    from multiprocessing import current_process

    from tqdm import tqdm

    if current_process().name != "MainProcess" or not _one_bar.acquire(blocking=False):
        yield from items
        return
    try:
        file = _CellLine() if _in_cell() else sys.stderr
        with tqdm(items, desc=label, total=total, delay=1, leave=False, file=file) as bar:
            yield from bar
    finally:
        _one_bar.release()


class _CellLine:
    """A line in a cell's output that each write replaces. On stderr it would be a red box."""

    encoding = "utf-8"
    handle: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        data = {"text/plain": text.strip()} if text.strip() else {}
        if self.handle:
            self.handle.update(data, raw=True)
        elif data:
            self.handle = display(data, raw=True, display_id=True)


def _in_cell() -> bool:
    """Whether stderr goes to a notebook cell, and has not been redirected."""
    return type(sys.stderr).__module__ == "ipykernel.iostream"


def _present(message: Any, *_: Any) -> str:
    """Stands in for `warnings.formatwarning`, which is called only if the warning is to be seen."""
    if not _in_cell():
        return f"Note: {message}\n"
    from IPython.display import display

    look = 'class="tex2jax_ignore mathjax_ignore"'  # a $ in a column's name is no formula
    quote = f"<blockquote {look}><b>Note.</b> {html.escape(str(message))}</blockquote>"
    display({"text/plain": f"Note: {message}", "text/html": quote}, raw=True)
    return ""
