"""The tracks and artists that are never offered."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from skipplay.library import names
from skipplay.library.track import Track, TrackId
from skipplay.stations import tracks
from skipplay.stations.acts import Act
from skipplay.stations.store import Store, TrackRef

_SAME_LENGTH_S = 0.5


class Ban(NamedTuple):
    number: int
    track: Track | None
    artist: str | None

    @property
    def name(self) -> str:
        return self.track.name if self.track else str(self.artist)


class Bans:
    """As they stand at one moment."""

    def __init__(self, store: Store, unstored: Sequence[Track | str] = ()) -> None:
        """`unstored` are tracks and artists whose ban the store may not have yet."""
        self.listed = [
            Ban(number, None if artist else tracks.from_row(track), artist)
            for number, artist, *track in store.db.execute(
                f"""SELECT bans.id, artist, {tracks.COLUMNS} FROM bans LEFT JOIN tracks ON ref = track
                    WHERE NOT lifted ORDER BY 1"""
            )
        ]
        rows = store.db.execute("SELECT ids.id FROM bans JOIN ids USING (track) WHERE NOT lifted")
        self.ids: set[TrackId] = {track_id for (track_id,) in rows}
        self._tracks = [ban.track for ban in self.listed if ban.track]
        self.artist_names = [ban.artist for ban in self.listed if ban.artist]
        for banned in unstored:
            if isinstance(banned, str):
                self.artist_names.append(banned)
            elif banned.id is None:
                self._tracks.append(banned)
            else:
                self.ids.add(banned.id)
        self.artists = set(map(names.key, self.artist_names))

    def name(self, track: Track) -> bool:
        """Whether one is certainly on this track or its artist."""
        if track.id in self.ids or (self.artists and not self.artists.isdisjoint(map(names.key, track.known_as))):
            return True
        return any(None in (banned.id, track.id) and banned.place == track.place for banned in self._tracks)

    def cover(self, track: Track) -> bool:
        """A file that is not analysed yet is covered if it so much as resembles a banned track."""
        return self.name(track) or (track.id is None and any(_resembles(track, banned) for banned in self._tracks))


def impose(act: Act, *, track: TrackRef | None = None, artist: str | None = None) -> None:
    db = act.store.db
    if not db.execute("SELECT 1 FROM bans WHERE track IS ? AND artist IS ? AND NOT lifted", [track, artist]).fetchone():
        ban = db.execute("INSERT INTO bans (track, artist, lifted) VALUES (?, ?, 1)", [track, artist]).lastrowid
        act.set("lifted", ban or 0, False)


def lift(store: Store, bans: Sequence[Ban]) -> None:
    act = Act(store, f"the lifting of the ban on {bans[0].name}")
    for ban in bans:
        act.set("lifted", ban.number, True)


def banned_tracks(store: Store) -> set[TrackRef]:
    return {ref for (ref,) in store.db.execute("SELECT track FROM bans WHERE track NOT NULL AND NOT lifted")}


def _resembles(track: Track, banned: Track) -> bool:
    if track.place == banned.place or track.name == banned.name or (track.stamp and track.stamp == banned.stamp):
        return True
    if track.duration_s and banned.duration_s:
        return abs(track.duration_s - banned.duration_s) <= _SAME_LENGTH_S
    return os.path.basename(track.place.path) == os.path.basename(banned.place.path)
