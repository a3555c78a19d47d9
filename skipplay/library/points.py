"""Each track as a point, under any measure: for what groups tracks or lays them out."""

import numpy as np

from skipplay.arrays import Floats, Ints
from skipplay.library.snapshot import Snapshot
from skipplay.similarity.distances import Distances, batches
from skipplay.similarity.embedding import principal_axes, unit
from skipplay.similarity.learned import EXTRAS

_KEPT = 48
_LANDMARKS = 96
_SAMPLE = 4000


def of(snapshot: Snapshot, slots: Ints) -> Floats:
    if snapshot.measure.learned:
        return snapshot.embedding[slots, :-EXTRAS]
    return from_distances(snapshot.distances, slots)


def from_distances(distances: Distances, slots: Ints) -> Floats:
    """Tracks are alike if they rank a fixed sample of the library alike."""
    landmarks = slots[:: max(1, len(slots) // _LANDMARKS)]
    rows = np.concatenate([distances.rows(batch)[:, slots] for batch in batches(landmarks, len(distances))])
    ranks = rows.T.argsort(axis=1).argsort(axis=1).astype(np.float32)
    nearness = np.exp(-6 * ranks / len(landmarks))
    return unit(nearness - nearness.mean(axis=0))


def reduced(points: Floats) -> Floats:
    """To their broadest directions, at unit length."""
    sample = points[:: max(1, len(points) // _SAMPLE)]
    centre = sample.mean(axis=0)
    axes = principal_axes(sample - centre, _KEPT)
    return unit(points @ axes - centre @ axes)
