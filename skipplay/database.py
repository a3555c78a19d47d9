"""Opening an SQLite file, bringing it to the current format, and saying why it cannot be used."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path

from skipplay import places
from skipplay.errors import SkipplayError
from skipplay.processes import Lock

OLDEST_SQLITE = (3, 34)  # for the trigram index
MEMORY = ":memory:"
_BUSY_TIMEOUT_S = 30


def check_version() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise SkipplayError(f"SQLite {needed} or later is needed, and Python has {sqlite3.sqlite_version}; upgrade it")


def connect(
    path: str, migrations: Sequence[str], before_upgrade: Callable[[sqlite3.Connection], object] = lambda _: None
) -> sqlite3.Connection:
    """Migration n takes format n - 1 to n. A released one never changes."""
    check_version()
    file = path if path == MEMORY else places.private_file(path)
    connection = sqlite3.connect(file, timeout=_BUSY_TIMEOUT_S, check_same_thread=False)
    try:
        if format_of(connection) > len(migrations):
            raise SkipplayError(
                f"{path} was written by a newer skipplay (format {format_of(connection)}; this one reads "
                f"{len(migrations)}) and is left untouched; upgrade skipplay"
            )
        if format_of(connection) < len(migrations):
            with nullcontext() if path == MEMORY else Lock(path + ".lock"):  # two programs may start at once
                _migrate(connection, migrations, before_upgrade)
        # In WAL mode this survives a killed process, and never corrupts the file.
        connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")
    except BaseException:
        connection.close()
        raise
    return connection


@contextmanager
def disposable(name: str, migrations: Sequence[str]) -> Iterator[sqlite3.Connection]:
    """For a file in the cache. One that turns out damaged is removed, so the next use begins afresh."""
    path = os.path.join(places.private(places.cache_folder()), name)
    try:
        with closing(connect(path, migrations)) as connection:
            yield connection
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        for suffix in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError):
                os.remove(path + suffix)
        raise SkipplayError(f"{path} was damaged, and has been removed; try again") from None


def connect_to_read(path: str) -> sqlite3.Connection:
    """It writes nothing beside the file, so that may lie on a read-only disk."""
    mode = "mode=ro" if os.path.exists(path + "-wal") else "immutable=1"
    return sqlite3.connect(f"{Path(path).as_uri()}?{mode}", uri=True)


def format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def copy(connection: sqlite3.Connection, path: str) -> None:
    """Write the database as it is at one moment to one whole file, for its owner alone, or write nothing."""
    partial = f"{path}.{os.getpid()}.part"
    try:
        with closing(sqlite3.connect(places.private_file(partial))) as target:
            connection.backup(target)
            target.execute("PRAGMA journal_mode = DELETE")
        os.replace(partial, path)
    finally:
        if os.path.exists(partial):
            os.remove(partial)


def is_whole(connection: sqlite3.Connection) -> bool:
    """Reads every page. An error that is not damage, such as a full disk, is raised."""
    try:
        return bool(connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",))
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return False
        raise


def is_damage(error: BaseException) -> bool:
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_busy(error: BaseException) -> bool:
    return _code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def explained(error: sqlite3.Error) -> str:
    """The cause and its remedy."""
    if is_busy(error):
        return "another program has it locked; close that program"
    if _code(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return f"{error}; free some disk space, or run skipplay doctor"
    if _code(error) in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
        return f"{error}; check that its disk and its folder can be written"
    return f"{error}; run skipplay doctor"


def _code(error: BaseException) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _migrate(
    connection: sqlite3.Connection, migrations: Sequence[str], before_upgrade: Callable[[sqlite3.Connection], object]
) -> None:
    if format_of(connection) < len(migrations):
        before_upgrade(connection)
    connection.executescript("PRAGMA page_size = 16384; PRAGMA journal_mode = WAL")
    for done in range(format_of(connection), len(migrations)):
        connection.executescript(f"BEGIN IMMEDIATE; {migrations[done]}; PRAGMA user_version = {done + 1}; COMMIT")
