"""The plays of every station, and each track's standing in it."""

from collections.abc import Sequence
from typing import NamedTuple

from skipplay.library.track import Track, TrackId
from skipplay.radio.choosers import LONGEST_GAP
from skipplay.radio.plays import Standing, Verdict
from skipplay.stations import tracks
from skipplay.stations.pick import Origin, Pick
from skipplay.stations.store import PlayNumber, StationId, Store, TrackRef

_ANCHOR = "seed OR verdict = 'loved'"
_STEERS = "(seed OR origin IS NULL OR origin NOT IN ('queue', 'album'))"
_RESUMES_IT = "id = (SELECT station FROM plays WHERE id = ?1) AND playing = ?1"


class Logged(NamedTuple):
    number: PlayNumber
    station: StationId
    ref: TrackRef
    track: Track
    origin: Origin | None
    at: float
    heard_s: float
    seed: bool
    played: bool
    verdict: Verdict | None
    loved: bool  # the track, now


class Brief(NamedTuple):
    """What a chooser needs of a play."""

    number: PlayNumber
    track: TrackId | None
    verdict: Verdict | None
    at: float
    seed: bool
    played: bool
    idle: int
    steers: bool


def begin(store: Store, station: StationId, number: PlayNumber, pick: Pick, at: float) -> None:
    """A track sounds. If that play is in the log already, it goes on."""
    if get(store, number) is None:
        _add(store, station, number, pick.track, pick.origin, at, played=True)
    store.db.execute("UPDATE stations SET playing = ?, position_s = 0 WHERE id = ?", [number, station])


def add_seed(store: Store, station: StationId, number: PlayNumber, track: Track, at: float, *, played: bool) -> None:
    ref = _add(store, station, number, track, Origin.SEED, at, played=played)
    verdict = standing(store, station, ref).verdict_for(Verdict.ACCEPTED)
    store.db.execute("UPDATE plays SET seed = 1, verdict = ? WHERE id = ?", [verdict, number])
    settle(store, ref, station)


def add_typical(store: Store, station: StationId, number: PlayNumber, track: Track, at: float) -> None:
    """It counts as accepted, unless the station has a verdict on it."""
    known = tracks.find(store, track)
    if known is None or standing(store, station, known).verdict is None:
        ref = _add(store, station, number, track, Origin.SEED, at, played=False)
        store.db.execute("UPDATE plays SET verdict = 'accepted' WHERE id = ?", [number])
        settle(store, ref, station)


def note_fit(store: Store, number: PlayNumber, fit: float | None) -> None:
    store.db.execute("UPDATE plays SET fit = ? WHERE id = ?", [fit, number])


def note_progress(store: Store, number: PlayNumber, *, position_s: float, heard_s: float) -> None:
    store.db.execute("UPDATE plays SET heard_s = ? WHERE id = ?", [heard_s, number])
    store.db.execute(f"UPDATE stations SET position_s = ?2 WHERE {_RESUMES_IT}", [number, position_s])


def end(store: Store, number: PlayNumber) -> None:
    """Resuming its station no longer returns to it."""
    store.db.execute(f"UPDATE stations SET playing = NULL WHERE {_RESUMES_IT}", [number])


def drop(store: Store, play: Logged) -> None:
    end(store, play.number)
    store.db.execute("DELETE FROM plays WHERE id = ?", [play.number])
    settle(store, play.ref, play.station)


def settle(store: Store, ref: TrackRef, station: StationId) -> None:
    """After any change to a track's plays in a station."""
    store.db.execute("DELETE FROM standings WHERE station = ? AND track = ?", [station, ref])
    store.db.execute("INSERT INTO standings SELECT * FROM latest WHERE station = ? AND track = ?", [station, ref])


def standing(store: Store, station: StationId, ref: TrackRef) -> Standing:
    row = store.db.execute(
        "SELECT verdict, seed FROM standings WHERE station = ? AND track = ? AND verdict NOT NULL", [station, ref]
    ).fetchone()
    return Standing(Verdict(row[0]), bool(row[1])) if row else Standing()


def get(store: Store, number: PlayNumber) -> Logged | None:
    return next(iter(_plays(store, "plays.id = ?", [number])), None)


def last_played(store: Store, station: StationId, before: int = 2**62) -> Logged | None:
    clauses = "station = ? AND played AND plays.id < ? ORDER BY plays.id DESC LIMIT 1"
    return next(iter(_plays(store, clauses, [station, before])), None)


def recent(store: Store, station: StationId, count: int) -> list[Logged]:
    clauses = "station = ? AND (played OR verdict NOT NULL) ORDER BY plays.id DESC LIMIT ?"
    return _plays(store, clauses, [station, count])[::-1]


def history(store: Store, station: StationId | None) -> list[Logged]:
    return _plays(store, "played AND station = coalesce(?, station) ORDER BY plays.id", [station])


def latest(store: Store, page: slice) -> tuple[list[Logged], int]:
    """That page of all that was played, the latest first; and how many plays there are."""
    numbers = "SELECT id FROM plays WHERE played ORDER BY id DESC LIMIT ? OFFSET ?"
    plays = _plays(store, f"plays.id IN ({numbers}) ORDER BY plays.id DESC", [page.stop - page.start, page.start])
    return plays, store.db.execute("SELECT count(*) FROM plays WHERE played").fetchone()[0]


def judged(store: Store, ref: TrackRef) -> list[Logged]:
    """A track's plays with a verdict, in every station."""
    return _plays(store, "track = ? AND verdict NOT NULL", [ref])


def has_liked(store: Store) -> bool:
    return bool(store.db.execute("SELECT 1 FROM stations WHERE accepted").fetchone())


def seeds(store: Store, station: StationId, count: int) -> list[Track]:
    anchors = f"SELECT play FROM standings INDEXED BY anchors WHERE station = ? AND ({_ANCHOR})"
    return [play.track for play in _plays(store, f"plays.id IN ({anchors}) AND seed LIMIT ?", [station, count])]


def unanalysed(store: Store, station: StationId) -> list[Track]:
    rows = store.db.execute(
        f"SELECT {tracks.COLUMNS} FROM tracks CROSS JOIN standings ON track = ref WHERE id IS NULL AND station = ?",
        [station],
    )
    return list(map(tracks.from_row, rows))


def for_chooser(store: Store, station: StationId, memory: int | None) -> list[Brief]:
    """Oldest first: the last plays, with the seeds and loves or, for an endless `memory`, each track's verdict."""
    standings = "WHERE station = ?1" if memory is None else f"INDEXED BY anchors WHERE station = ?1 AND ({_ANCHOR})"
    rows = store.db.execute(
        f"""SELECT plays.id, tracks.id, verdict, at, seed, played, idle, {_STEERS}
            FROM plays CROSS JOIN tracks ON ref = track WHERE plays.id IN (
                SELECT (
                    SELECT max(id) FROM plays INDEXED BY plays_by_track
                    WHERE track = standings.track AND station = ?1 AND verdict NOT NULL AND {_STEERS}
                ) FROM standings {standings}
                UNION SELECT * FROM (SELECT id FROM plays WHERE station = ?1 AND {_STEERS} ORDER BY id DESC LIMIT ?2)
                UNION SELECT * FROM (SELECT id FROM plays WHERE station = ?1 ORDER BY id DESC LIMIT {LONGEST_GAP})
            ) ORDER BY 1""",
        [station, (memory or 0) + LONGEST_GAP],
    )
    return [
        Brief(number, track, verdict and Verdict(verdict), at, bool(seed), bool(played), idle, bool(steers))
        for number, track, verdict, at, seed, played, idle, steers in rows
    ]


def heard_since(store: Store, since: float, count: int) -> list[tuple[TrackId | None, float]]:
    """In any station, with the time of each."""
    return store.db.execute(
        """SELECT tracks.id, at FROM plays CROSS JOIN tracks ON ref = track
           WHERE at > ? AND played AND heard_s > 0 ORDER BY at DESC LIMIT ?""",
        [since, count],
    ).fetchall()


def _add(
    store: Store,
    station: StationId,
    number: PlayNumber,
    track: Track,
    origin: Origin | None,
    at: float,
    *,
    played: bool,
) -> TrackRef:
    ref = tracks.remember(store, track)
    store.db.execute(
        "INSERT INTO plays (id, station, track, at, seed, played, origin) VALUES (?, ?, ?, ?, ?, ?, ?)",
        [number, station, ref, at, standing(store, station, ref).seed, played, origin],
    )
    settle(store, ref, station)
    return ref


def _plays(store: Store, clauses: str, arguments: Sequence[object]) -> list[Logged]:
    rows = store.db.execute(
        f"""SELECT plays.id, station, ref, origin, at, heard_s, seed, played, verdict, loved_at, {tracks.COLUMNS}
            FROM plays CROSS JOIN tracks ON ref = track WHERE {clauses}""",
        arguments,
    )
    return [
        Logged(
            number=number,
            station=station,
            ref=ref,
            track=tracks.from_row(track),
            origin=origin and Origin(origin),
            at=at,
            heard_s=heard_s,
            seed=bool(seed),
            played=bool(played),
            verdict=verdict and Verdict(verdict),
            loved=loved_at is not None,
        )
        for number, station, ref, origin, at, heard_s, seed, played, verdict, loved_at, *track in rows
    ]
