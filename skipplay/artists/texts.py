"""artists.db in the cache: the articles that were fetched, and the terms of those and of the artist.nfo files."""

import json
import os
import sqlite3
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from skipplay import database
from skipplay.arrays import Ints
from skipplay.artists import nfo, terms
from skipplay.artists.roster import Roster
from skipplay.library import names, nfo_files, shown
from skipplay.library.index import Index

_MIGRATIONS = [
    """
    -- With no title, the artist has no article that is surely theirs.
    CREATE TABLE articles (
        artist INTEGER PRIMARY KEY, name TEXT NOT NULL, fetched REAL NOT NULL, title TEXT, text TEXT
    );

    CREATE TABLE words (id INTEGER PRIMARY KEY, word TEXT NOT NULL UNIQUE);

    -- The source is a file's path, or the number of an article. `counts` holds pairs of int32: a word, and how often.
    CREATE TABLE counted (source PRIMARY KEY, stamp TEXT NOT NULL, artist INTEGER NOT NULL, counts BLOB NOT NULL)
    """
]
_ASK_AGAIN_S = 90 * 86400  # about an artist who had no article


class Article(NamedTuple):
    title: str
    text: str


@contextmanager
def opened() -> Iterator["Texts"]:
    with database.disposable("artists.db", _MIGRATIONS) as db:
        yield Texts(db)


class Texts:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def asked(self) -> dict[int, bool]:
        """The artists that need no asking about, and whether each has an article."""
        query = "SELECT artist, title NOT NULL FROM articles WHERE title NOT NULL OR fetched > ?"
        return dict(self._db.execute(query, [time.time() - _ASK_AGAIN_S]))

    def keep(self, name: str, article: Article | None) -> None:
        shown.forget_outputs()  # the map and the tree are named by these words too
        artist, (title, text) = names.key(name), article or (None, None)
        with self._db:
            self._db.execute("REPLACE INTO articles VALUES (?, ?, ?, ?, ?)", [artist, name, time.time(), title, text])
            self._count(artist, "", artist, terms.counted(text or ""))

    def frequencies(self, roster: Roster, index: Index) -> csr_array:
        """The roster's artists x the numbers of words."""
        files = nfo_files.stamps(index)
        self._read_new(files, roster, index)
        row_of = {key: row for row, key in enumerate(roster.keys.tolist())}
        texts = sorted(
            (row_of[artist], counts)
            for source, artist, counts in self._db.execute("SELECT source, artist, counts FROM counted")
            if artist in row_of and (source == artist or source in files)
        )
        pairs = np.frombuffer(b"".join(counts for _, counts in texts), np.int32).reshape(-1, 2)
        lengths = np.bincount([row for row, _ in texts], [len(counts) // 8 for _, counts in texts], len(roster))
        frequency = csr_array(
            (pairs[:, 1].astype(np.float32), pairs[:, 0].copy(), np.append(0, lengths.cumsum()).astype(np.int32)),
            (len(roster), pairs[:, 0].max(initial=0) + 1),
        )
        frequency.sum_duplicates()
        return frequency

    def words(self, numbers: Ints | Sequence[int]) -> list[str]:
        query = "SELECT word FROM json_each(?) CROSS JOIN words ON words.id = value ORDER BY json_each.key"
        return [word for (word,) in self._db.execute(query, [json.dumps(list(map(int, numbers)))])]

    def _read_new(self, files: dict[bytes, str], roster: Roster, index: Index) -> None:
        """A file is about the artist that it names; or, if the library has none of that name, the folder's."""
        artists, rows = set(roster.keys.tolist()), self._db.execute("SELECT source, stamp, artist FROM counted")
        known = {source: stamp for source, stamp, artist in rows if artist in artists}
        with self._db:
            for path, stamp in files.items():
                if known.get(path) != stamp:
                    name, counts = nfo.read(path)
                    artist = names.key(name) if names.key(name) in artists else _owner(path, roster, index)
                    self._count(path, stamp, artist, counts)

    def _count(self, source: bytes | int, stamp: str, artist: int, counts: Counter[str]) -> None:
        listed = json.dumps(list(counts))
        self._db.execute("INSERT OR IGNORE INTO words (word) SELECT value FROM json_each(?)", [listed])
        query = "SELECT words.id, word FROM json_each(?) CROSS JOIN words ON word = value"
        pairs = sorted((number, counts[word]) for number, word in self._db.execute(query, [listed]))
        packed = np.array(pairs, np.int32).tobytes()
        self._db.execute("REPLACE INTO counted VALUES (?, ?, ?, ?)", [source, stamp, artist, packed])


def _owner(path: bytes, roster: Roster, index: Index) -> int:
    """The artist of most of the tracks in a file's folder, or else 0."""
    slots = roster.snapshot.slots(track for _, track in index.within(os.fsdecode(os.path.dirname(path))))
    leads = Counter(roster.snapshot.catalog.artists[:1, slots[slots >= 0]].ravel().tolist())
    return next((artist for artist, count in leads.most_common(1) if 2 * count > leads.total()), 0)
