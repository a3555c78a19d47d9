"""Static playlists, chosen as the player would choose."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skipplay.config.settings import Settings
from skipplay.drives import SPIN_UP_S, Drives
from skipplay.errors import SkipplayError
from skipplay.library.index import reading
from skipplay.library.snapshot import Snapshot
from skipplay.library.track import Track
from skipplay.radio.path import between
from skipplay.radio.plays import Play, Verdict
from skipplay.radio.radio import AGAIN, Radio
from skipplay.stations.bans import Bans
from skipplay.stations.directory import Station
from skipplay.stations.outlook import outlook_for
from skipplay.stations.past import heard_tracks, stored_plays
from skipplay.stations.picker import Picker
from skipplay.stations.store import Store
from skipplay.stations.wish import Found, Wish

LONGEST = 5000


class Length(NamedTuple):
    tracks: int | None
    minutes: float | None

    def is_reached(self, tracks: Sequence[Track]) -> bool:
        if self.tracks:
            return len(tracks) >= self.tracks
        return sum(track.duration_s or 0 for track in tracks) >= 60 * (self.minutes or 0)

    def check(self) -> None:
        if (self.tracks or (self.minutes or 0) / 4) > LONGEST:
            raise SkipplayError(
                f"a playlist holds at most {LONGEST} tracks or {4 * LONGEST} minutes; ask for a shorter one"
            )


def from_seeds(
    snapshot: Snapshot,
    settings: Settings,
    store: Store,
    found: Found,
    station: Station | None,
    length: Length,
) -> list[Track]:
    """The seeds, then what would play if nobody pressed a key. It never repeats a track, and stores nothing."""
    length.check()
    now, random = time.time(), np.random.default_rng()
    radio = Radio.new(snapshot.distances, snapshot.catalog, settings.heuristic)
    plays = []
    if station:
        plays = list(stored_plays(store, snapshot, station.id, radio).values())
        heard = heard_tracks(store, snapshot, station.id)
        # A playlist is heard later, so what the station accepted is due again, however recent.
        radio = radio.resumed(plays, heard["slot"], heard["skipped"], np.where(heard["skipped"], now, 0))
    tracks = list((found.tracks or found.typical[:1])[: length.tracks])
    opening = [Play(snapshot.slot(each.id), Verdict.ACCEPTED, now, played=each in tracks) for each in found.typical]
    opening += [Play(snapshot.slot(seed.id), Verdict.ACCEPTED, now, seed=True) for seed in found.tracks]
    radio = radio.after(opening)
    seeds, bans = [play.track for play in (*plays, *opening) if play.seed], Bans(store)
    outlook = outlook_for(snapshot, settings.changed({"repeat_after": "52 weeks"}), store, seeds, now, bans, found.wish)
    picker = Picker(snapshot, outlook, bans, (), Drives(patience_s=SPIN_UP_S))
    while not length.is_reached(tracks):
        choice = radio.next(outlook, random)
        if choice is None or choice.note == AGAIN:
            break
        if pick := picker.pick(choice):
            tracks.append(pick.track)
            radio = radio.after([Play(choice.track, Verdict.ACCEPTED, now, idle=len(tracks))])
    return tracks


def path(
    snapshot: Snapshot, settings: Settings, store: Store, first: Track, last: Track, length: Length, wish: Wish | None
) -> list[Track]:
    length.check()
    start, end = snapshot.slots([first.id, last.id]).tolist()
    if start == end or length.tracks == 1:
        raise SkipplayError("a path joins two different tracks; give another --to, and -n of 2 or more")
    allowed = outlook_for(snapshot, settings, store, [start, end], time.time(), wish=wish).allowed
    seconds = snapshot.catalog.seconds

    def route(count: int) -> list[int]:
        return between(snapshot.distances, snapshot.catalog, allowed, settings.rules, start, end, count)

    slots = route(length.tracks or 8)
    for _ in range(2 if length.minutes else 0):  # the tracks' lengths are known only once they are chosen
        slots = route(max(2, round(60 * (length.minutes or 0) / float(np.mean(seconds[slots])))))
    with reading(snapshot.folder) as index:
        return [first, *filter(None, (snapshot.track(index, slot) for slot in slots[1:-1])), last]
