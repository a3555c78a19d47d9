"""Each track as a point, under any measure: for what groups tracks or lays them out."""

import numpy as np
from scipy.sparse import csr_array

from skipplay.arrays import Floats, Ints
from skipplay.library.snapshot import Snapshot
from skipplay.similarity.distances import Distances, batches
from skipplay.similarity.embedding import principal_axes, unit
from skipplay.similarity.learned import EXTRAS

_KEPT = 48
_LANDMARKS = 96
_SAMPLE = 4000


class Points:
    """Of the tracks in `slots`, by their positions there. A learned measure's own table serves, with no copy."""

    def __init__(self, snapshot: Snapshot, slots: Ints) -> None:
        if snapshot.measure.learned:
            self._table, self._rows, self._columns = snapshot.embedding, slots, slice(-EXTRAS)
        else:
            table = from_distances(snapshot.distances, slots)
            self._table, self._rows, self._columns = table, np.arange(len(slots)), slice(None)

    def of(self, tracks: Ints | slice) -> Floats:
        return self._table[self._rows[tracks], self._columns]

    def sums(self, members: csr_array) -> Floats:
        """For each row of groups x tracks."""
        by_row = csr_array(
            (members.data, self._rows[members.indices], members.indptr), (members.shape[0], len(self._table))
        )
        sums: Floats = (by_row @ self._table)[:, self._columns]
        return sums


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
