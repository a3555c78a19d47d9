"""Verdicts follow the recording: what was said of an id with no file goes to the file that took its place."""

from collections.abc import Iterator

import numpy as np

from skipplay.library.index import Index
from skipplay.library.recordings import find_again
from skipplay.library.snapshot import Snapshot
from skipplay.library.track import Track
from skipplay.stations import bans, tracks
from skipplay.stations.merging import merge
from skipplay.stations.store import Store, TrackRef


def follow_library(store: Store, snapshot: Snapshot, index: Index, most: int | None = None) -> bool:
    """Looks for at `most` so many tracks, the banned and the newest first. Returns whether that was all."""
    lost = _lost(store, snapshot)
    found = list(_successors(store, snapshot, index, lost[:most]))
    if found:
        with store.changing():
            for ref, track in found:
                merge(store, ref, track)
    return most is None or len(lost) <= most


def _lost(store: Store, snapshot: Snapshot) -> list[TrackRef]:
    refs, ids = np.fromiter(tracks.identified(store), np.dtype((np.int64, 2))).T
    available = np.append(snapshot.catalog.available, False)  # the extra place is that of NO_SLOT
    lost = [*tracks.unidentified(store), *refs[~available[snapshot.slots(ids)]].tolist()]
    banned = bans.banned_tracks(store)
    return sorted(lost, key=lambda ref: (ref not in banned, -ref))


def _successors(
    store: Store, snapshot: Snapshot, index: Index, lost: list[TrackRef]
) -> Iterator[tuple[TrackRef, Track]]:
    banned = bans.banned_tracks(store)
    for ref in lost:
        known = tracks.get(store, ref)
        successor = find_again(snapshot, index, known) if known else None
        if known and successor and successor.id != known.id:
            own = tracks.find(store, successor)
            both = {ref, own or ref}
            # Two copies, of which the listener loves one and has banned the other, stay apart.
            if len(both) == 1 or not (both & banned and any(tracks.is_loved(store, each) for each in both)):
                yield ref, successor
