"""Stations, their logs, bans and the library's folders. A caller wraps its changes in `with store.db`."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

from skipplay import database, places
from skipplay.errors import SkipplayError
from skipplay.library import names
from skipplay.library.track import Place, Track
from skipplay.radio.plays import Standing, Verdict
from skipplay.stations.schema import MIGRATIONS

_TRACK = "tracks.id, path, start_s, end_s, title, artists, album, duration_s"


class Station(NamedTuple):
    id: int
    name: str | None
    label: str  # the name, or the first seed
    used_at: float
    position_s: float


class Logged(NamedTuple):
    id: int
    station: int
    track: Track
    at: float
    heard_s: float
    seed: bool
    played: bool
    attended: bool
    verdict: Verdict | None


class Ban(NamedTuple):
    id: int
    track: Track | None
    artist: str | None

    @property
    def name(self) -> str:
        return self.track.name if self.track else str(self.artist)


def store_file() -> str:
    return os.path.join(places.state_folder(), "stations.db")


class Store:
    def __init__(self) -> None:
        places.private(places.state_folder())
        try:
            self.db = database.connect(store_file(), MIGRATIONS)
        except sqlite3.DatabaseError as error:
            if not database.is_damage(error):
                raise
            raise SkipplayError(
                f"{store_file()} is damaged and is left untouched; "
                "restore it from a backup, or move it away to start afresh"
            ) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()

    def folders(self) -> list[str]:
        return [os.fsdecode(path) for (path,) in self.db.execute("SELECT path FROM folders ORDER BY rowid")]

    def add_folder(self, path: str) -> None:
        self.db.execute("INSERT OR IGNORE INTO folders VALUES (?)", [os.fsencode(path)])

    def remove_folder(self, path: str) -> bool:
        return bool(self.db.execute("DELETE FROM folders WHERE path = ?", [os.fsencode(path)]).rowcount)

    def preference(self, key: str, default: float) -> float:
        row = self.db.execute("SELECT value FROM preferences WHERE key = ?", [key]).fetchone()
        return float(row[0]) if row else default

    def set_preference(self, key: str, value: float) -> None:
        self.db.execute("INSERT OR REPLACE INTO preferences VALUES (?, ?)", [key, value])

    def stations(self, clauses: str = "ORDER BY used_at DESC", arguments: Sequence[object] = ()) -> list[Station]:
        found = []
        for station, name, used_at, position_s in self.db.execute(
            f"SELECT * FROM stations {clauses}", arguments
        ).fetchall():
            first = None if name else self._one("station = ? ORDER BY plays.id", [station])
            found.append(
                Station(
                    station,
                    name,
                    name or (f"{first.track.name} radio" if first else "New station"),
                    used_at,
                    position_s,
                )
            )
        return found

    def station(self, station: int) -> Station:
        return self.stations("WHERE id = ?", [station])[0]

    def last_station(self) -> Station | None:
        return next(iter(self.stations("ORDER BY used_at DESC, id DESC LIMIT 1")), None)

    def new_station(self, name: str | None, at: float) -> int:
        return int(self.db.execute("INSERT INTO stations (name, used_at) VALUES (?, ?)", [name, at]).lastrowid or 0)

    def rename(self, station: int, name: str) -> None:
        self.db.execute("UPDATE stations SET name = ? WHERE id = ?", [name, station])

    def delete(self, station: int) -> None:
        self.db.execute("DELETE FROM stations WHERE id = ?", [station])

    def note_progress(self, station: int, play: int, *, position_s: float, heard_s: float, at: float) -> None:
        self.db.execute("UPDATE stations SET used_at = ?, position_s = ? WHERE id = ?", [at, position_s, station])
        self.db.execute("UPDATE plays SET heard_s = ? WHERE id = ?", [heard_s, play])

    def add_play(self, station: int, track: Track, at: float, *, as_seed: bool = False, played: bool = True) -> int:
        ref = self._remember(track)
        seed = as_seed or self._standing(station, ref).seed
        verdict = self._standing(station, ref).verdict_for(Verdict.ACCEPTED) if as_seed else None
        play = self.db.execute(
            "INSERT INTO plays (station, track, at, seed, played, verdict) VALUES (?, ?, ?, ?, ?, ?)",
            [station, ref, at, seed, played, verdict],
        ).lastrowid
        if played:
            self.db.execute("UPDATE stations SET used_at = ?, position_s = 0 WHERE id = ?", [at, station])
        if verdict:
            self._settle(station, ref)
        return int(play or 0)

    def judge(self, play: int, verdict: Verdict | None, *, attended: bool = True) -> None:
        station, ref = self._owner(play)
        (last,) = self.db.execute("SELECT coalesce(max(judged), 0) FROM plays WHERE station = ?", [station]).fetchone()
        self.db.execute(
            """UPDATE plays SET earlier_verdict = verdict, earlier_judged = judged, verdict = ?, attended = ?,
               judged = ? WHERE id = ?""",
            [verdict, attended, last + 1 if verdict else None, play],
        )
        self._settle(station, ref)

    def overrule(self, play: int, verdict: Verdict | None) -> None:
        """Make this the track's verdict in its station, whatever was said at its later plays."""
        station, ref = self._owner(play)
        self.db.execute(
            "UPDATE plays SET verdict = NULL, judged = NULL WHERE track = ? AND station = ? AND (id > ? OR ?)",
            [ref, station, play, verdict is None],
        )
        self.judge(play, verdict)

    def take_back(self, play: Logged) -> None:
        self.db.execute(
            """UPDATE plays SET verdict = earlier_verdict, judged = earlier_judged, attended = 1,
               earlier_verdict = CASE WHEN seed THEN 'accepted' END, earlier_judged = NULL WHERE id = ?""",
            [play.id],
        )
        self._settle(*self._owner(play.id))
        self.db.execute("DELETE FROM bans WHERE play = ?", [play.id])

    def drop_if_unjudged(self, play: int) -> None:
        self.db.execute("DELETE FROM plays WHERE id = ? AND verdict IS NULL", [play])

    def standing(self, play: int) -> Standing:
        return self._standing(*self._owner(play))

    def tally(self, station: int) -> tuple[int, int]:
        """How many tracks are accepted, and how many skipped."""
        total, skipped = self.db.execute(
            "SELECT count(*), total(verdict = 'skipped') FROM standings WHERE station = ?", [station]
        ).fetchone()
        return total - int(skipped), int(skipped)

    def play(self, play: int) -> Logged | None:
        return self._one("plays.id = ?", [play])

    def last_played(self, station: int, before: int = 2**62) -> Logged | None:
        return self._one("station = ? AND played AND plays.id < ? ORDER BY plays.id DESC", [station, before])

    def last_judged(self, station: int) -> Logged | None:
        return self._one("station = ? AND judged IS NOT NULL ORDER BY judged DESC", [station])

    def log(self, station: int, after: int = 0) -> list[Logged]:
        return list(self.plays("station = ? AND plays.id > ? ORDER BY plays.id", [station, after]))

    def plays(self, clauses: str, arguments: Sequence[object] = ()) -> Iterator[Logged]:
        rows = self.db.execute(
            f"""SELECT plays.id, station, at, heard_s, seed, played, attended, verdict, {_TRACK}
                FROM plays CROSS JOIN tracks ON ref = track WHERE {clauses}""",
            arguments,
        )
        for play, station, at, heard_s, seed, played, attended, verdict, *track in rows:
            yield Logged(
                play,
                station,
                _track(track),
                at,
                heard_s,
                bool(seed),
                bool(played),
                bool(attended),
                verdict and Verdict(verdict),
            )

    def bans(self) -> list[Ban]:
        rows = self.db.execute(f"SELECT bans.id, artist, {_TRACK} FROM bans LEFT JOIN tracks ON ref = track ORDER BY 1")
        return [Ban(ban, None if artist else _track(track), artist) for ban, artist, *track in rows]

    def ban(self, play: int | None, artist: str | None = None) -> None:
        """An artist, or else the play's track."""
        ref = self._owner(play)[1] if play and not artist else None
        if not self.db.execute("SELECT 1 FROM bans WHERE track IS ? AND artist IS ?", [ref, artist]).fetchone():
            self.db.execute("INSERT INTO bans (track, artist, play) VALUES (?, ?, ?)", [ref, artist, play])

    def is_banned(self, track: Track) -> bool:
        artists = set(map(names.key, track.artists))
        return any(ban.track.same_as(track) if ban.track else names.key(ban.name) in artists for ban in self.bans())

    def lift(self, ban: int) -> None:
        self.db.execute("DELETE FROM bans WHERE id = ?", [ban])

    def unidentified(self) -> list[tuple[int, Track]]:
        rows = self.db.execute(f"SELECT ref, {_TRACK} FROM tracks WHERE id IS NULL")
        return [(ref, _track(track)) for ref, *track in rows]

    def identify(self, ref: int, track: Track) -> None:
        """Hand what was said of a file not yet analysed to the track that it turned out to be."""
        known = self._remember(track)
        stations = self.db.execute("SELECT DISTINCT station FROM plays WHERE track = ?", [ref]).fetchall()
        for table in ("plays", "bans"):
            self.db.execute(f"UPDATE {table} SET track = ? WHERE track = ?", [known, ref])
        for (station,) in stations:
            self._settle(station, ref)
            self._settle(station, known)
        self.db.execute("DELETE FROM tracks WHERE ref = ? AND id IS NULL", [ref])

    def _one(self, clauses: str, arguments: Sequence[object]) -> Logged | None:
        return next(iter(list(self.plays(f"{clauses} LIMIT 1", arguments))), None)

    def _owner(self, play: int) -> tuple[int, int]:
        station, ref = self.db.execute("SELECT station, track FROM plays WHERE id = ?", [play]).fetchone()
        return station, ref

    def _standing(self, station: int, ref: int) -> Standing:
        row = self.db.execute(
            "SELECT verdict, seed FROM standings WHERE station = ? AND track = ?", [station, ref]
        ).fetchone()
        return Standing(Verdict(row[0]), bool(row[1])) if row else Standing()

    def _settle(self, station: int, ref: int) -> None:
        self.db.execute("DELETE FROM standings WHERE station = ? AND track = ?", [station, ref])
        self.db.execute(
            """INSERT INTO standings SELECT station, track, verdict, seed AND verdict != 'skipped' FROM plays
               INDEXED BY plays_by_track WHERE track = ? AND station = ? AND verdict NOT NULL
               ORDER BY id DESC LIMIT 1""",
            [ref, station],
        )

    def _remember(self, track: Track) -> int:
        path, start_s, end_s = os.fsencode(track.place.path), *track.place[1:]
        if track.id is None:
            row = self.db.execute(
                "SELECT ref FROM tracks WHERE id IS NULL AND path = ? AND start_s = ?", [path, start_s]
            )
        else:
            row = self.db.execute("SELECT ref FROM tracks WHERE id = ?", [track.id])
        (ref,) = row.fetchone() or (None,)
        ((ref,),) = self.db.execute(
            """INSERT INTO tracks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
               path = excluded.path, title = excluded.title, artists = excluded.artists, album = excluded.album
               RETURNING ref""",
            [
                ref,
                track.id,
                path,
                start_s,
                end_s,
                track.title,
                json.dumps(track.artists),
                track.album,
                track.duration_s,
            ],
        ).fetchall()
        return int(ref)


def _track(row: Sequence[Any]) -> Track:
    track_id, path, start_s, end_s, title, artists, album, duration_s = row
    return Track(
        Place(os.fsdecode(path), start_s, end_s), track_id, title, tuple(json.loads(artists)), album, duration_s
    )
