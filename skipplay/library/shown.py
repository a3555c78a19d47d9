"""shown.db in the cache: what `browse` and `map` last wrote, and the seeds that each id of a group stands for."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress

from skipplay import database
from skipplay.library.track import TrackId

_MIGRATIONS = [
    """
    CREATE TABLE groups (id INTEGER PRIMARY KEY, tracks TEXT NOT NULL);
    CREATE TABLE outputs (name TEXT PRIMARY KEY, made_from TEXT NOT NULL, output BLOB NOT NULL)
    """
]


def group_id(tracks: Sequence[int]) -> int:
    return int.from_bytes(hashlib.blake2b(json.dumps(tracks).encode(), digest_size=8).digest(), "big", signed=True)


def keep_groups(groups: Sequence[Sequence[int]]) -> None:
    rows = [(group_id(tracks), json.dumps(tracks)) for tracks in groups]
    with _opened() as db, db:
        db.executemany("INSERT OR IGNORE INTO groups VALUES (?, ?)", rows)


def tracks_of(group: int) -> list[TrackId]:
    with _opened() as db:
        query = "SELECT value FROM groups, json_each(tracks) WHERE groups.id = ?"
        return [track for (track,) in db.execute(query, [group])]


def output(name: str, made_from: str) -> bytes | None:
    with _opened() as db:
        row = db.execute("SELECT output FROM outputs WHERE name = ? AND made_from = ?", [name, made_from]).fetchone()
    return bytes(row[0]) if row else None


def keep_output(name: str, made_from: str, made: bytes) -> None:
    with suppress(sqlite3.OperationalError), _opened() as db, db:  # with no room to keep it, it is still shown
        db.execute("DELETE FROM outputs WHERE made_from != ?", [made_from])
        db.execute("REPLACE INTO outputs VALUES (?, ?, ?)", [name, made_from, made])


def forget_outputs() -> None:
    with _opened() as db, db:
        db.execute("DELETE FROM outputs")


def _opened() -> AbstractContextManager[sqlite3.Connection]:
    return database.disposable("shown.db", _MIGRATIONS)
