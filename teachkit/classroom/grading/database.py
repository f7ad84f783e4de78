"""Opening and locking the SQLite file of the grade store."""

import secrets
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from teachkit.files import PRIVATE_FILE_MODE

FORMAT_VERSION = 3  # formats 1 and 2 were CSV files
APPLICATION_ID = 0x746B6974  # "tkit"
LOCK_TIMEOUT_SECONDS = 120


@contextmanager
def lock_database(
    path: Path, initialize: Callable[[sqlite3.Connection], None]
) -> Iterator[sqlite3.Connection]:
    """Yield a connection in a transaction, which commits unless the block raises.

    No other process can use the database until the block ends, even after a commit.
    A new database gets its schema and the call of `initialize` in one transaction.
    """
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(PRIVATE_FILE_MODE)
    try:
        with closing(
            sqlite3.connect(path, timeout=LOCK_TIMEOUT_SECONDS, autocommit=True)
        ) as connection:
            connection.execute("PRAGMA foreign_keys = ON")
            # In this order: a connection that waits in exclusive mode could deadlock another.
            connection.execute("BEGIN EXCLUSIVE")
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            if _is_empty(connection, path):
                _create_schema(connection)
                initialize(connection)
                commit_transaction(connection)
            yield connection
            connection.execute("COMMIT")
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):  # a bug, not a fault of the file
        raise
    except sqlite3.DatabaseError as error:
        is_busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        advice = "Close the program that has it open." if is_busy else "No grade was changed."
        raise ValueError(f"{path} cannot be used ({error}). {advice}") from None


def commit_transaction(connection: sqlite3.Connection) -> None:
    """Commit the transaction, and begin the next without releasing the lock."""
    connection.execute("COMMIT")
    connection.execute("BEGIN EXCLUSIVE")


def _is_empty(connection: sqlite3.Connection, path: Path) -> bool:
    """Return whether the database has no tables. Raise if they are not this format's."""
    if not connection.execute("SELECT 1 FROM sqlite_schema").fetchone():
        return True
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise ValueError(f"{path} is another program's database. Give another --out.")
    if (version := connection.execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
        raise ValueError(f"{path} was written by a newer teachkit (format {version}). Update.")
    return False


def _create_schema(connection: sqlite3.Connection) -> None:
    # With autocommit=True, `executescript` leaves the open transaction alone.
    connection.executescript(Path(__file__).with_name("schema.sql").read_text("utf-8"))
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    connection.execute("INSERT INTO store (salt) VALUES (?)", [secrets.token_hex(16)])
