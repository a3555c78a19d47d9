"""A station's stored past in the radio's terms, at a cost that hardly grows with its length."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from skipplay.library.snapshot import Snapshot
from skipplay.radio.plays import NO_SLOT, Play
from skipplay.radio.radio import Radio
from skipplay.stations import columns, log
from skipplay.stations.store import PlayNumber, StationId, Store

HEARD = np.dtype([("slot", "i8"), ("skipped", "?"), ("at", "f8")])


def stored_plays(store: Store, snapshot: Snapshot, station: StationId, radio: Radio) -> dict[PlayNumber, Play]:
    """Those that the radio's chooser needs, oldest first."""
    stored = log.for_chooser(store, station, radio.chooser.memory)
    return {
        play.number: Play(slot, play.verdict, play.at, play.seed, play.played, play.idle, play.steers)
        for play, slot in zip(stored, snapshot.slots(play.track for play in stored).tolist(), strict=True)
    }


def heard_tracks(store: Store, snapshot: Snapshot, station: StationId) -> NDArray[Any]:
    """A HEARD record for each analysed track that it has played."""
    signed_ms = "max(1, CAST(1000 * heard_at AS INT)) * (1 - 2 * (verdict IS 'skipped'))"
    source = "standings CROSS JOIN ids USING (track) WHERE station = ? AND heard_at NOT NULL"
    ids, times = columns.read(store, ["id", signed_ms], source, [station])
    heard = np.empty(len(ids), HEARD)
    heard["slot"], heard["skipped"], heard["at"] = snapshot.slots(ids), times < 0, np.abs(times) / 1000
    analysed: NDArray[Any] = heard[heard["slot"] != NO_SLOT]
    return analysed
