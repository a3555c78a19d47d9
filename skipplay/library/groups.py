"""groups.db in the cache: the ids that `browse` has shown, each of which stands for the seeds of a group."""

import hashlib
import json
import os
from collections.abc import Sequence

from skipplay import database, places
from skipplay.library.track import TrackId

_MIGRATIONS = ["CREATE TABLE groups (id INTEGER PRIMARY KEY, tracks TEXT NOT NULL)"]


def id_of(tracks: Sequence[int]) -> int:
    return int.from_bytes(hashlib.blake2b(json.dumps(tracks).encode(), digest_size=8).digest(), "big", signed=True)


def keep(groups: Sequence[Sequence[int]]) -> None:
    with database.disposable(_file(), _MIGRATIONS) as db, db:
        db.executemany(
            "INSERT OR IGNORE INTO groups VALUES (?, ?)", [(id_of(each), json.dumps(each)) for each in groups]
        )


def tracks_of(group: int) -> list[TrackId]:
    if not os.path.exists(_file()):
        return []
    with database.disposable(_file(), _MIGRATIONS) as db:
        query = "SELECT value FROM groups, json_each(tracks) WHERE groups.id = ?"
        return [track for (track,) in db.execute(query, [group])]


def _file() -> str:
    return os.path.join(places.cache_folder(), "groups.db")
