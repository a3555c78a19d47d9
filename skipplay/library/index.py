"""Reading the index: which files there are, and what is known about them."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any, NamedTuple, TypeVar

from skipplay import database, places
from skipplay.analysis.formats import SILENT, TOO_SHORT, VIDEO
from skipplay.config.settings import Settings
from skipplay.errors import SkipplayError
from skipplay.library import layouts
from skipplay.library.schema import ANALYSED, ARRIVING, FAILED, LACKING, MIGRATIONS, PENDING
from skipplay.library.track import Place, Tags, Track, TrackId

IN_LIBRARY = "away = 0 AND excluded = 0 AND loose = 0"
PLAYABLE = f"{IN_LIBRARY} AND state NOT IN ({FAILED}, {ARRIVING})"
_TRACKS = """
    SELECT folders.path, relative, name, start_s, end_s, track, tags, seconds, stamp,
        (SELECT data FROM features WHERE kind = 'profile' AND features.track = files.track)
    FROM files JOIN folders ON folders.id = folder LEFT JOIN tracks ON tracks.id = track
"""

T = TypeVar("T")


class Counts(NamedTuple):
    found: int = 0
    analysed: int = 0
    failed: int = 0
    excluded: int = 0
    pending: int = 0

    def __str__(self) -> str:
        return ", ".join(f"{count} {name}" for name, count in self._asdict().items())


def index_folder(settings: Settings) -> str:
    """Features from other excerpts cannot be compared, so each choice of excerpts has its own index."""
    return os.path.join(places.cache_folder(), f"{settings.excerpts}x{settings.excerpt_seconds:g}")


def index_file(folder: str) -> str:
    return os.path.join(folder, "index.db")


def tags_from_json(text: str | None) -> Tags:
    if not text:
        return Tags()
    fields: list[Any] = [tuple(value) if isinstance(value, list) else value for value in json.loads(text)]
    return Tags(*fields)


def relative_path(folder: bytes, name: bytes) -> str:
    return os.fsdecode(os.path.join(folder, name))


def damage_mark(folder: str) -> str:
    """A file that whoever meets damage leaves for the indexer, which then begins afresh."""
    return os.path.join(folder, "damaged")


class DamagedIndex(SkipplayError):
    def __init__(self) -> None:
        super().__init__("the index is damaged; skipplay index builds it again, and nothing is lost")


class Reader:
    """A connection that is kept open, for one thread at a time. A missing or damaged index reads as empty."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._index: Index | None = None

    @contextmanager
    def __call__(self) -> Iterator["Index"]:
        folder = self._folder
        try:
            if self._index is None:
                usable = os.path.exists(index_file(folder)) and not os.path.exists(damage_mark(folder))
                file = index_file(folder) if usable else database.MEMORY
                self._index = Index(database.connect(file, MIGRATIONS), folder)
            yield self._index
        except sqlite3.DatabaseError as error:
            if not database.is_damage(error):
                raise
            places.private_file(damage_mark(folder))
            raise DamagedIndex from error

    def close(self) -> None:
        if self._index:
            self._index.db.close()

    __del__ = close


@contextmanager
def reading(folder: str) -> Iterator["Index"]:
    with closing(Reader(folder)) as reader, reader() as index:
        yield index


def consult(folder: str, query: Callable[["Index"], T]) -> T:
    """For what must go on without the index: if it turns out damaged, the answer is that of an empty one."""
    with suppress(DamagedIndex), reading(folder) as index:
        return query(index)
    with reading(folder) as index:
        return query(index)


class Index:
    def __init__(self, connection: sqlite3.Connection, folder: str) -> None:
        self.db = connection
        self.folder = folder

    def meta(self, key: str) -> Any:
        row = self.db.execute("SELECT value FROM meta WHERE key = ?", [key]).fetchone()
        return row and json.loads(row[0])

    def counts(self) -> Counts:
        analysed, failed = self._count(ANALYSED), self._count(FAILED) + self._count(LACKING)
        pending = self._count(PENDING) + self.arriving()
        (excluded,) = self.db.execute("SELECT count(*) FROM files WHERE away = 0 AND excluded = 1").fetchone()
        return Counts(analysed + failed + pending + excluded, analysed, failed, excluded, pending)

    def has_pending(self) -> bool:
        return bool(self.db.execute(f"SELECT 1 FROM files WHERE {IN_LIBRARY} AND state = {PENDING}").fetchone())

    def no_music(self) -> int:
        """How many of the files that failed are sound effects, silence or videos."""
        query = f"SELECT count(*) FROM files WHERE {IN_LIBRARY} AND state = {FAILED} AND reason IN (?, ?, ?)"
        return int(self.db.execute(query, [TOO_SHORT, SILENT, VIDEO]).fetchone()[0])

    def arriving(self) -> int:
        return self._count(ARRIVING)

    def size(self) -> int:
        """How many tracks have been analysed, present or not."""
        return int(self.db.execute("SELECT coalesce(max(slot) + 1, 0) FROM tracks").fetchone()[0])

    def failures(self, limit: int = -1) -> list[tuple[str, str]]:
        """With what the scan passed over."""
        rows = self.db.execute(
            f"""SELECT path, name, reason FROM files JOIN folders ON folders.id = folder
                WHERE {IN_LIBRARY} AND state IN (?, ?)
                UNION ALL SELECT path, name, reason FROM passed_over CROSS JOIN folders ON folders.id = folder
                WHERE signature NOT NULL ORDER BY path, name LIMIT ?""",
            [FAILED, LACKING, limit],
        )
        return [(relative_path(path, name), reason) for path, name, reason in rows]

    def failure(self, path: str) -> str | None:
        row = self.db.execute(
            """SELECT reason FROM files JOIN folders ON folders.id = folder
               WHERE path = ? AND name = ? AND state IN (?, ?)""",
            [*os.path.split(os.fsencode(path)), FAILED, LACKING],
        ).fetchone()
        return row[0] if row else None

    def by_file(self, file: int) -> Track | None:
        return next(self._tracks("WHERE files.id = ?", [file]), None)

    def by_files(self, files: Sequence[int]) -> list[Track]:
        """In the order given."""
        clauses = "JOIN json_each(?) ON files.id = value ORDER BY json_each.key"
        return list(self._tracks(clauses, [json.dumps(files)]))

    def by_id(self, track_id: TrackId) -> Track | None:
        """At its best place, if a file that is there holds it. The id may be the one that release 0.1.0 gives it."""
        clauses = """WHERE track IN (SELECT id FROM tracks WHERE id = ?1 OR former_id = ?1) AND +away = 0
                     ORDER BY loose, files.id"""
        return next(self._tracks(clauses, [track_id]), None)

    def within(self, path: str) -> list[tuple[int, TrackId | None]]:
        """The number and the track of a file, or of each one below a folder."""
        encoded = os.fsencode(path).rstrip(b"/")
        return self.db.execute(
            """SELECT files.id, track FROM folders CROSS JOIN files ON folders.id = folder
               WHERE path = ? OR (path >= ? AND path < ?) OR (path = ? AND name = ?)""",
            [encoded, encoded + b"/", encoded + b"0", *os.path.split(encoded)],  # "0" follows "/"
        ).fetchall()

    def playable(self, files: Sequence[int]) -> list[int]:
        """Those of these files that can play, in the order given."""
        rows = self.db.execute(
            f"""SELECT files.id FROM json_each(?) CROSS JOIN files ON files.id = value
                WHERE {PLAYABLE} ORDER BY json_each.key""",
            [json.dumps(files)],
        )
        return [file for (file,) in rows]

    def unplayable(self) -> str:
        """The files that cannot play, with commas between."""
        return self.db.execute(f"SELECT group_concat(id) FROM files WHERE NOT ({PLAYABLE})").fetchone()[0] or ""

    def tracks_of(self, files: Sequence[int]) -> list[TrackId]:
        """Of those of these files that can play and have been read."""
        rows = self.db.execute(
            f"""SELECT track FROM json_each(?) CROSS JOIN files ON files.id = value
                WHERE {PLAYABLE} AND track NOT NULL""",
            [json.dumps(files)],
        )
        return [track for (track,) in rows]

    def last_file(self) -> int:
        return int(self.db.execute("SELECT coalesce(max(id), 0) FROM files").fetchone()[0])

    def at(self, path: str, stamp: str | None = None) -> list[Track]:
        """The analysed tracks in a file, in order; with `stamp`, only if it has not changed since."""
        # The plus signs keep SQLite from walking the index of all present files.
        found = self._tracks(
            """WHERE path = ? AND name = ? AND +track IS NOT NULL AND +away = 0 AND instr(read_stamp, ?) = 1
               ORDER BY start_s, loose DESC""",
            [*os.path.split(os.fsencode(path)), stamp or ""],
        )
        return list({track.place.start_s: track for track in found}.values())

    def at_place(self, place: Place, stamp: str | None = None) -> Track | None:
        return next((track for track in self.at(place.path, stamp) if track.place.start_s == place.start_s), None)

    def locate(self, track: Track) -> Track | None:
        """The present view of a track, once it is analysed: where it was if it is still there, or else elsewhere."""
        if track.id is None:
            return self.at_place(track.place, track.stamp)
        here = self.at_place(track.place)
        return here if here and here.id == track.id else self.by_id(track.id)

    def sits_out_since(self, track_id: TrackId) -> int:
        """For a track whose whole library folder is away: how many tracks there were when it left. Otherwise 0."""
        row = self.db.execute(
            """SELECT max(tracks_then) FROM files JOIN folders AS own ON own.id = folder
               WHERE track = ? AND NOT loose AND NOT EXISTS (
                   SELECT 1 FROM folders CROSS JOIN files ON folders.id = folder WHERE root = own.root AND +away = 0
               )""",
            [track_id],
        ).fetchone()
        return int(row[0] or 0)

    def lookalikes(self, name: str, stamp: str) -> list[Track]:
        """The files that are there, analysed or not, with this name or this stamp."""
        return list(self._tracks("WHERE +away = 0 AND (name = ? OR stamp = ?)", [os.fsencode(name), stamp]))

    def all_tracks(self) -> list[Track]:
        return list(self._tracks(f"WHERE {PLAYABLE} AND track IS NOT NULL ORDER BY path, name, start_s"))

    def tags_of(self, files: Sequence[int]) -> dict[int, Tags]:
        query = "SELECT files.id, tags FROM json_each(?) CROSS JOIN files ON files.id = value"
        return {file: tags_from_json(tags) for file, tags in self.db.execute(query, [json.dumps(sorted(files))])}

    def names_in(self, files: Sequence[int]) -> list[Any]:
        """The title, the artists and the album of each, as lists. For a whole library, this is the quick way."""
        (listed,) = self.db.execute(
            """SELECT group_concat(coalesce(json_extract(tags, '$[0]', '$[1]', '$[2]'), '["", [], ""]'))
               FROM json_each(?) LEFT JOIN files ON files.id = value""",
            [json.dumps(files)],
        ).fetchone()
        return list(json.loads(f"[{listed}]"))

    def folders(self) -> list[tuple[bytes, bytes]]:
        """The root and the path of each folder with music that is there."""
        return self.db.execute("SELECT root, path FROM folders WHERE signature NOT NULL AND root != x''").fetchall()

    def unanalysed(self, count: int) -> list[Track]:
        """The files that the indexer will reach last, so that they stay the same while it works."""
        return list(
            self._tracks(
                f"WHERE {IN_LIBRARY} AND state = {PENDING} AND track IS NULL ORDER BY turn DESC LIMIT ?", [count]
            )
        )

    def _count(self, state: int) -> int:
        return int(self.db.execute(f"SELECT count(*) FROM files WHERE {IN_LIBRARY} AND state = {state}").fetchone()[0])

    def _tracks(self, clauses: str, arguments: Sequence[object] = ()) -> Iterator[Track]:
        rows = self.db.execute(_TRACKS + clauses, arguments)
        for path, relative, name, start_s, end_s, track, stored, seconds, stamp, profile in rows:
            tags = tags_from_json(stored) if stored else layouts.from_path(relative_path(relative, name))
            yield Track(
                Place(relative_path(path, name), start_s, end_s),
                track,
                title=tags.title,
                artists=tags.artists,
                album=tags.album,
                duration_s=seconds,
                stamp=" ".join(stamp.split()[:2]),  # a CUE track's also holds its tags
                profile=profile or b"",
                tags=tags,
            )
