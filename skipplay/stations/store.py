"""Opening stations.db. The other modules of this package are its queries."""

import os
import secrets
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NewType, Self

from skipplay import database, places
from skipplay.errors import NOT_STORED, SkipplayError
from skipplay.processes import Lock
from skipplay.stations.schema import MIGRATIONS

StationId = NewType("StationId", int)
PlayNumber = NewType("PlayNumber", int)
TrackRef = NewType("TrackRef", int)  # a recording's row in the store, whatever its id

_APPLICATION_ID_AT = 68


def store_file() -> str:
    return os.path.join(places.state_folder(), "stations.db")


class Store:
    """For one thread."""

    def __init__(self) -> None:
        self.path = store_file()
        places.private(places.state_folder())
        if not os.path.exists(self.path):
            _create(self.path)
        if not os.path.getsize(self.path):  # opening it would delete the log beside it
            raise _unusable("is empty")
        self._inode = os.stat(self.path).st_ino
        self._header: int | None = None  # a descriptor to read the file's mark by
        self._marks: set[bytes] = set()
        try:
            if os.access(places.state_folder(), os.W_OK):
                self.db = database.connect(self.path, MIGRATIONS, _back_up)
            else:
                self.db = database.connect_to_read(self.path)
        except sqlite3.DatabaseError as error:
            if not database.is_damage(error):
                raise
            raise _unusable("is damaged") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """One transaction, which every change must be in."""
        self.check_in_place()
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield

    def check_in_place(self) -> None:
        """SQLite would go on writing to a file that is gone."""
        try:
            status = os.stat(self.path)
            in_place = status.st_ino == self._inode and status.st_size > 0 and not self._is_overwritten()
        except FileNotFoundError:
            in_place = False
        if not in_place:
            raise SkipplayError(
                f"{self.path} was deleted, emptied or replaced, so nothing can be stored; "
                "run skipplay restore FILE with a backup, or quit and start again",
                NOT_STORED,
            )

    def check_whole(self) -> None:
        """Reads every page."""
        if not database.is_whole(self.db):
            raise _unusable("is damaged")

    def wait_for_locks(self, seconds: float) -> None:
        self.db.execute(f"PRAGMA busy_timeout = {round(1000 * seconds)}")

    def make_whole(self) -> None:
        """Move what is in the write-ahead log into the file, so that a copy of that one file holds everything."""
        self.check_in_place()
        if self._header is None:  # it stays open, since closing it would drop SQLite's locks
            self._header = os.open(self.path, os.O_RDONLY)
        mark = secrets.randbits(31)
        self._marks |= {self._mark(), mark.to_bytes(4)}
        self.db.execute(f"PRAGMA application_id = {mark}")
        is_busy, _, _ = self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if not is_busy:
            self._marks = {mark.to_bytes(4)}

    def close(self) -> None:
        """SQLite would write its log into a file that has been copied over the store, so then it is left open."""
        if self._is_overwritten() and os.path.exists(self.path) and os.stat(self.path).st_ino == self._inode:
            remove_log(self.path)
        else:
            self.db.close()

    def next_numbers(self) -> tuple[StationId, PlayNumber]:
        last = dict(self.db.execute("SELECT name, seq FROM sqlite_sequence").fetchall())
        return StationId(last.get("stations", 0) + 1), PlayNumber(last.get("plays", 0) + 1)

    def _is_overwritten(self) -> bool:
        """`make_whole` puts a new mark in the file's header each time, and an earlier copy has another."""
        return self._header is not None and self._mark() not in self._marks

    def _mark(self) -> bytes:
        assert self._header is not None
        return os.pread(self._header, 4, _APPLICATION_ID_AT)


def remove_log(path: str) -> None:
    """SQLite would apply a write-ahead log that is left over to whatever file takes that name."""
    for suffix in ("-wal", "-shm"):
        if os.path.exists(path + suffix):
            os.remove(path + suffix)


def _create(path: str) -> None:
    """It appears whole or not at all, so an empty file is never a new store."""
    with Lock(path + ".lock"), tempfile.TemporaryDirectory(dir=os.path.dirname(path)) as folder:
        if not os.path.exists(path):
            new = os.path.join(folder, "new")
            database.connect(new, MIGRATIONS).close()
            remove_log(path)
            os.replace(new, path)


def _back_up(connection: sqlite3.Connection) -> None:
    if not (before := database.format_of(connection)):
        raise _unusable("is empty")
    if places.is_locked(places.lock_file()):
        raise SkipplayError("an earlier release of skipplay is still playing; run skipplay quit, then this again")
    database.copy(connection, os.path.join(places.state_folder(), f"stations.format-{before}.db"))


def _unusable(why: str) -> SkipplayError:
    remedy = "run skipplay restore FILE with a backup, or move it away to start afresh"
    return SkipplayError(f"{store_file()} {why} and is left untouched; {remedy}", NOT_STORED)
