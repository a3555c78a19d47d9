"""Reading the index: which files there are, and what is known about them."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from skipplay import database, places
from skipplay.config.settings import Settings
from skipplay.library import names
from skipplay.library.schema import ANALYSED, FAILED, MIGRATIONS, PENDING
from skipplay.library.track import Place, Tags, Track
from skipplay.text import folded, nearest

IN_LIBRARY = "away = 0 AND excluded = 0 AND loose = 0"
PLAYABLE = f"{IN_LIBRARY} AND state != {FAILED}"
_TRACKS = """
    SELECT path, relative, name, start_s, end_s, track, tags, seconds
    FROM files JOIN folders ON folders.id = folder LEFT JOIN tracks ON tracks.id = track
"""
_RANKED = 400


class Counts(NamedTuple):
    found: int = 0
    analysed: int = 0
    failed: int = 0
    excluded: int = 0
    pending: int = 0


def index_folder(settings: Settings) -> str:
    """Features from other excerpts cannot be compared, so each choice of excerpts has its own index."""
    return os.path.join(places.cache_folder(), f"{settings.excerpts}x{settings.excerpt_seconds:g}")


def index_file(folder: str) -> str:
    return os.path.join(folder, "index.db")


def tags_from_json(text: str | None) -> Tags:
    if not text:
        return Tags()
    title, artists, album, album_artist, genres, moods = json.loads(text)
    return Tags(title, tuple(artists), album, album_artist, tuple(genres), tuple(moods))


def relative_path(folder: bytes, name: bytes) -> str:
    return os.fsdecode(os.path.join(folder, name))


@contextmanager
def reading(folder: str) -> Iterator["Index"]:
    """A missing or damaged index reads as empty. The indexer rebuilds it."""
    connection = None
    try:
        if os.path.exists(index_file(folder)):
            connection = database.connect(index_file(folder), MIGRATIONS)
    except sqlite3.DatabaseError as error:
        if not database.is_damage(error):
            raise
    with closing(connection or database.connect(":memory:", MIGRATIONS)) as opened:
        yield Index(opened, folder)


class Index:
    def __init__(self, connection: sqlite3.Connection, folder: str) -> None:
        self.db = connection
        self.folder = folder

    def meta(self, key: str) -> Any:
        row = self.db.execute("SELECT value FROM meta WHERE key = ?", [key]).fetchone()
        return row and json.loads(row[0])

    def counts(self) -> Counts:
        query = "SELECT count(*) FROM files WHERE away = 0 AND excluded = ? AND loose = 0"
        states = (ANALYSED, FAILED, PENDING)
        each = [f"({query.replace('?', '0')} AND state = {state})" for state in states]
        analysed, failed, pending, excluded = self.db.execute(f"SELECT {', '.join(each)}, ({query})", [1]).fetchone()
        return Counts(analysed + failed + pending + excluded, analysed, failed, excluded, pending)

    def size(self) -> int:
        """How many tracks have been analysed, present or not."""
        return int(self.db.execute("SELECT coalesce(max(slot) + 1, 0) FROM tracks").fetchone()[0])

    def failures(self, limit: int = -1) -> list[tuple[str, str]]:
        rows = self.db.execute(
            f"""SELECT path, name, reason FROM files JOIN folders ON folders.id = folder
                WHERE {IN_LIBRARY} AND state = ? ORDER BY path, name LIMIT ?""",
            [FAILED, limit],
        )
        return [(relative_path(path, name), reason) for path, name, reason in rows]

    def failure(self, path: str) -> str | None:
        row = self.db.execute(
            "SELECT reason FROM files JOIN folders ON folders.id = folder WHERE path = ? AND name = ? AND state = ?",
            [*os.path.split(os.fsencode(path)), FAILED],
        ).fetchone()
        return row[0] if row else None

    def by_file(self, file: int) -> Track | None:
        return next(self._tracks("WHERE files.id = ?", [file]), None)

    def by_id(self, track_id: int) -> Track | None:
        """At its best place: one that is there, and in the library."""
        return next(self._tracks("WHERE track = ? ORDER BY away, loose, files.id", [track_id]), None)

    def at(self, path: str, stamp: str | None = None) -> list[Track]:
        """The analysed tracks in a file, in order; with `stamp`, only if it has not changed since."""
        # The plus signs keep SQLite from walking the index of all present files.
        found = self._tracks(
            """WHERE path = ? AND name = ? AND +track IS NOT NULL AND +away = 0 AND instr(read_stamp, ?) = 1
               ORDER BY start_s, loose DESC""",
            [*os.path.split(os.fsencode(path)), stamp or ""],
        )
        return list({track.place.start_s: track for track in found}.values())

    def all_tracks(self) -> list[Track]:
        return list(self._tracks(f"WHERE {PLAYABLE} AND track IS NOT NULL ORDER BY path, name, start_s"))

    def all_tags(self) -> Iterator[tuple[int, str, Tags]]:
        """(slot, folder, tags) of each playable file."""
        rows = self.db.execute(
            f"""SELECT slot, path, tags FROM files NOT INDEXED  -- in the order on disk
                CROSS JOIN folders ON folders.id = folder CROSS JOIN tracks ON tracks.id = track WHERE {PLAYABLE}"""
        )
        return ((slot, os.fsdecode(path), tags_from_json(tags)) for slot, path, tags in rows)

    def unanalysed(self, count: int) -> list[Track]:
        """The files that the indexer will reach last, so that they stay the same while it works."""
        return list(
            self._tracks(
                f"WHERE {IN_LIBRARY} AND state = {PENDING} AND track IS NULL ORDER BY turn DESC LIMIT ?", [count]
            )
        )

    def search(self, query: str, count: int) -> list[Track]:
        """Tracks whose tags or path hold every word, ignoring case and accents. Whole words in the name come first."""
        words = sorted(set(folded(query).split()), key=len, reverse=True)[:12]
        if not words:
            return []
        query = f"""SELECT file, text FROM words CROSS JOIN files ON files.id = file
                    WHERE {" AND ".join(["instr(text, ?)"] * len(words))} AND {PLAYABLE} LIMIT {_RANKED}"""
        rows = set(self.db.execute(query, words))
        if len(rows) == _RANKED:  # too many to rank, so make sure that "One" is not lost among those with "Alone"
            rows.update(self.db.execute(query, [f" {word} " for word in words]))

        def rank(row: tuple[int, str]) -> tuple[int, int, str]:
            name, album, rest = row[1].split("\n")
            hits = [
                (f" {word} " in text) + (f" {word}" in text) + (word in text)
                for word in words
                for text in (name, name, album, rest)
            ]
            return -sum(hits), len(name), name

        return [track for file, _ in sorted(rows, key=rank)[:count] if (track := self.by_file(file))]

    def near_matches(self, query: str, count: int = 3) -> list[Track]:
        """For words that match nothing: what they match once each is respelled or dropped."""
        respelled = []
        for word in folded(query).split()[:6]:
            vocabulary: set[str] = set()
            for piece in (word, word[:3], word[-3:], word[:2]):
                rows = self.db.execute("SELECT text FROM words WHERE instr(text, ?) LIMIT 200", [piece])
                vocabulary.update(known for (text,) in rows for known in text.split())
            respelled += nearest(word, vocabulary, 1)
        for kept in range(len(respelled), 0, -1):
            if tracks := self.search(" ".join(respelled[:kept]), count):
                return tracks
        return []

    def _tracks(self, clauses: str, arguments: Sequence[object] = ()) -> Iterator[Track]:
        for path, relative, name, start_s, end_s, track, stored, seconds in self.db.execute(
            _TRACKS + clauses, arguments
        ):
            tags = tags_from_json(stored) if stored else names.from_path(relative_path(relative, name))
            place = Place(relative_path(path, name), start_s, end_s)
            yield Track(place, track, tags.title, tags.artists, tags.album, seconds)
