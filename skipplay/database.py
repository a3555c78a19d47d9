"""Opening an SQLite file and bringing it to the current format."""

import sqlite3
from collections.abc import Sequence
from contextlib import nullcontext

from skipplay import places
from skipplay.errors import SkipplayError
from skipplay.processes import Lock

_BUSY_TIMEOUT_S = 30


def connect(path: str, migrations: Sequence[str]) -> sqlite3.Connection:
    """Migration n takes format n - 1 to n. A released one never changes."""
    connection = sqlite3.connect(path if path == ":memory:" else places.private_file(path), timeout=_BUSY_TIMEOUT_S)
    try:
        version = _version(connection)
        if version > len(migrations):
            raise SkipplayError(
                f"{path} was written by a newer skipplay (format {version}; this one reads {len(migrations)}) "
                "and is left untouched; upgrade skipplay"
            )
        if version < len(migrations):
            _migrate(connection, path, migrations)
        # In WAL mode this survives a killed process, and never corrupts the file.
        connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")
    except BaseException:
        connection.close()
        raise
    return connection


def is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _migrate(connection: sqlite3.Connection, path: str, migrations: Sequence[str]) -> None:
    # Two programs may start at once.
    with nullcontext() if path == ":memory:" else Lock(path + ".lock"):
        connection.executescript("PRAGMA page_size = 16384; PRAGMA journal_mode = WAL")
        for done in range(_version(connection), len(migrations)):
            connection.executescript(f"BEGIN IMMEDIATE; {migrations[done]}; PRAGMA user_version = {done + 1}; COMMIT")


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])
