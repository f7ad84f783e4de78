"""Small phrases for the messages about a table."""

from collections.abc import Iterable
from typing import Any

from teachkit.notices import suggest


def listed(names: Iterable[Any], most: int = 5) -> str:
    """The first few names, in quotes.

    >>> listed("abcd", most=2)
    "'a', 'b' and 2 more"
    """
    quoted = [repr(str(name)) for name in names]
    if len(quoted) > most:
        quoted[most:] = [f"{len(quoted) - most} more"]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), quoted[-1]]))


def as_list(values: Any) -> list[str]:
    """One name or several, as a list."""
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return [str(each) for each in (values if several else [values]) if each is not None]


def find_column(name: Any, columns: Iterable[str], argument: str) -> str:
    """The column with this name, in any letter case.

    >>> find_column("PRICE", ["size", "Price"], "target")
    'Price'
    """
    name, columns = str(name), list(columns)
    if name in columns:
        return name
    alike = [column for column in columns if column.casefold() == name.strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    hint = f"It could be {listed(alike)}." if alike else suggest(name, columns)
    raise ValueError(f"{argument}: there is no column {name!r}. {hint}")
