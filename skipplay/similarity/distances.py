"""What a measure looks like from outside, and what it reads."""

from collections.abc import Iterator
from typing import Protocol, runtime_checkable

import numpy as np

from skipplay.arrays import Floats, Ints

_BATCH_VALUES = 2_000_000


class Distances(Protocol):
    """Symmetric, never negative, and 0 from a track to itself. Tracks are numbered from 0."""

    def __len__(self) -> int: ...

    def rows(self, ids: Ints) -> Floats:
        """len(ids) x len(self), in a new array."""


@runtime_checkable
class HasSmooth(Protocol):
    """Local scaling helps a nearest neighbour but harms a regression, so such distances offer a form without it."""

    @property
    def smooth(self) -> Distances: ...


class Block(Distances, Protocol):
    def between(self, ids: Ints, among: Ints | slice) -> Floats:
        """len(ids) x the tracks `among`, in a new array."""


class Table(Protocol):
    """One row of numbers a track. An array is one, and so is a file that reads rows on demand."""

    def __len__(self) -> int: ...

    def __getitem__(self, ids: Ints | slice, /) -> Floats: ...


class Dense:
    """Distances held whole in memory."""

    def __init__(self, matrix: Floats, smooth: Floats | None = None) -> None:
        self.matrix, self._smooth = matrix, smooth

    @property
    def smooth(self) -> Distances:
        return self if self._smooth is None else Dense(self._smooth)

    def __len__(self) -> int:
        return len(self.matrix)

    def rows(self, ids: Ints) -> Floats:
        return self.matrix[ids]


def smoothed(distances: Distances) -> Distances:
    return distances.smooth if isinstance(distances, HasSmooth) else distances


def batches(ids: Ints, width: int) -> Iterator[Ints]:
    """Split `ids` so that the rows of a batch take a few megabytes."""
    step = max(1, _BATCH_VALUES // max(1, width))
    for start in range(0, len(ids), step):
        yield ids[start : start + step]


def square(distances: Distances, ids: Ints) -> Floats:
    """The distances among `ids`."""
    # In order, so that a slow kernel can see that both sides are the same tracks.
    unique, position = np.unique(ids, return_inverse=True)
    matrix = np.concatenate([distances.rows(batch).take(unique, axis=1) for batch in batches(unique, len(distances))])
    return matrix[position].take(position, axis=1)
