"""Any measure's distances as a covariance: 1 from a track to itself, and little at an average distance."""

import numpy as np

from skipplay.arrays import Floats, Ints
from skipplay.similarity.distances import Distances, batches

FALLOFF = 2.5  # at a track's average distance, likeness is e to the minus this
_SPARE_ROWS = 20  # for the tracks of the futures that are being explored


class Likeness:
    """It keeps the rows that were last asked for, in one block, and all the futures of a station share it."""

    def __init__(self, distances: Distances, most_at_once: int) -> None:
        self._distances = distances
        self._block = np.empty((most_at_once + _SPARE_ROWS, len(distances)), np.float32)
        self._kept: dict[int, int] = {}  # track to row, the longest unused first

    def between(self, tracks: Ints, others: Ints) -> Floats:
        return self._block[self._rows(tracks)[:, None], others]

    def weighted(self, tracks: Ints, weights: Floats) -> Floats:
        """For every track, the sum of its likeness to each of these."""
        rows = self._rows(tracks)
        by_row = np.zeros(len(self._kept), np.float32)
        by_row[rows] = weights
        return by_row @ self._block[: len(by_row)]

    def _rows(self, tracks: Ints) -> Ints:
        kept, wanted = self._kept, tracks.tolist()
        for track in filter(kept.__contains__, wanted):
            kept[track] = kept.pop(track)
        for batch in batches(np.array([track for track in wanted if track not in kept]), len(self._distances)):
            for track, distances in zip(batch.tolist(), self._distances.rows(batch), strict=True):
                row = len(kept) if len(kept) < len(self._block) else kept.pop(next(iter(kept)))
                np.exp(distances * np.float32(-FALLOFF / (distances.mean() + 1e-9)), out=self._block[row])
                kept[track] = row
        return np.array([kept[track] for track in wanted])
