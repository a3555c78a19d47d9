"""The recordings that the store knows, each as it was last seen, so that it reads the same with no cache."""

import json
import os
from collections.abc import Iterator, Sequence
from typing import Any

from skipplay.library.track import Place, Track, TrackId
from skipplay.stations.store import Store, TrackRef

COLUMNS = "tracks.id, path, start_s, end_s, title, artists, album, duration_s, stamp, profile"


def from_row(row: Sequence[Any]) -> Track:
    track_id, path, start_s, end_s, title, artists, album, duration_s, stamp, profile = row
    return Track(
        Place(os.fsdecode(path), start_s, end_s),
        track_id,
        title=title,
        artists=tuple(json.loads(artists)),
        album=album,
        duration_s=duration_s,
        stamp=stamp,
        profile=profile,
    )


def as_row(track: Track) -> list[object]:
    path, start_s, end_s = track.place
    names = [track.title, json.dumps(track.artists), track.album]
    return [track.id, os.fsencode(path), start_s, end_s, *names, track.duration_s, track.stamp, track.profile]


def get(store: Store, ref: TrackRef) -> Track | None:
    """None if it has been merged into another since."""
    row = store.db.execute(f"SELECT {COLUMNS} FROM tracks WHERE ref = ?", [ref]).fetchone()
    return from_row(row) if row else None


def find(store: Store, track: Track) -> TrackRef | None:
    """By any id that it has had or, while it has none, by its file."""
    if track.id is None:
        row = store.db.execute(
            "SELECT ref FROM tracks WHERE id IS NULL AND path = ? AND start_s = ? AND stamp IN (?, '')",
            [os.fsencode(track.place.path), track.place.start_s, track.stamp],
        ).fetchone()
    else:
        row = store.db.execute("SELECT track FROM ids WHERE id = ?", [track.id]).fetchone()
    return TrackRef(row[0]) if row else None


def remember(store: Store, track: Track) -> TrackRef:
    ref = find(store, track)
    if ref is None:
        blank = "INSERT INTO tracks (path, start_s, title, artists, album) VALUES (x'', 0, '', '[]', '')"
        ref = TrackRef(store.db.execute(blank).lastrowid or 0)
    describe(store, ref, track)
    return ref


def describe(store: Store, ref: TrackRef, track: Track) -> None:
    """Its earlier ids still lead to it."""
    columns = COLUMNS.removeprefix("tracks.")
    store.db.execute(f"UPDATE tracks SET ({columns}) = ({', '.join('?' * 10)}) WHERE ref = ?", [*as_row(track), ref])
    if track.id is not None:
        store.db.execute("INSERT OR IGNORE INTO ids VALUES (?, ?)", [track.id, ref])


def is_loved(store: Store, ref: TrackRef) -> bool:
    return bool(store.db.execute("SELECT loved_at NOT NULL FROM tracks WHERE ref = ?", [ref]).fetchone()[0])


def loved(store: Store) -> list[Track]:
    """The latest love first."""
    return list(where(store, "loved_at NOT NULL ORDER BY loved_at DESC").values())


def where(store: Store, clauses: str) -> dict[TrackRef, Track]:
    rows = store.db.execute(f"SELECT ref, {COLUMNS} FROM tracks WHERE {clauses}")
    return {ref: from_row(row) for ref, *row in rows}


def identified(store: Store) -> Iterator[tuple[TrackRef, TrackId]]:
    return store.db.execute("SELECT ref, id FROM tracks WHERE id NOT NULL")


def unidentified(store: Store) -> list[TrackRef]:
    return [ref for (ref,) in store.db.execute("SELECT ref FROM tracks WHERE id IS NULL")]
