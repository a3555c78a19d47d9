"""Static playlists, chosen as the player would choose."""

import secrets
import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skipplay.config.settings import Settings
from skipplay.errors import SkipplayError
from skipplay.library.index import reading
from skipplay.library.snapshot import Snapshot
from skipplay.library.track import Track
from skipplay.radio.path import between
from skipplay.radio.plays import Verdict
from skipplay.radio.radio import AGAIN
from skipplay.stations.course import NOT_ANALYSED, Course, identify_played, outlook_for
from skipplay.stations.store import Logged, Station, Store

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
    seeds: Sequence[Track],
    station: Station | None,
    length: Length,
) -> list[Track]:
    """The seeds, then what would play if each track were accepted. It never repeats a track, and stores nothing."""
    length.check()
    with reading(snapshot.folder) as index:
        identify_played(store, index)
    # A playlist is heard later, so what the station accepted is due again, however recent.
    log = [play._replace(at=0) for play in store.log(station.id)] if station else []
    log += [Logged(0, 0, seed, time.time(), 0, True, True, True, Verdict.ACCEPTED) for seed in seeds]
    course = Course(snapshot, settings.heuristic, secrets.randbits(32))
    course.advance(log, None)
    course.look_around(settings.changed({"repeat_after": "52 weeks"}), store)
    tracks, turn = list(seeds[: length.tracks]), course.turn
    while not length.is_reached(tracks):
        pick, turn = course.branch(turn, Verdict.ACCEPTED)
        course.turn = turn
        if pick is None or pick.reason in (AGAIN, NOT_ANALYSED):
            break
        tracks.append(pick.track)
    return tracks


def path(
    snapshot: Snapshot, settings: Settings, store: Store, first: Track, last: Track, length: Length
) -> list[Track]:
    length.check()
    start, end = snapshot.slots([first.id, last.id]).tolist()
    if start == end or length.tracks == 1:
        raise SkipplayError("a path joins two different tracks; give another --to, and -n of 2 or more")
    allowed = outlook_for(snapshot, settings, store, [start, end], time.time()).allowed
    seconds = snapshot.catalog.seconds

    def route(count: int) -> list[int]:
        return between(snapshot.distances, snapshot.catalog, allowed, settings.rules, start, end, count)

    slots = route(length.tracks or 8)
    for _ in range(2 if length.minutes else 0):  # the tracks' lengths are known only once they are chosen
        slots = route(max(2, round(60 * (length.minutes or 0) / float(np.mean(seconds[slots])))))
    with reading(snapshot.folder) as index:
        return [first, *filter(None, (snapshot.track(index, slot) for slot in slots[1:-1])), last]
