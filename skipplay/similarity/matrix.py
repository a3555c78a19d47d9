"""The precomputed distance matrix: a square of float32 with room to grow."""

import numpy as np

from skipplay.arrays import Floats, Ints
from skipplay.similarity.distances import Block, Table

_ROWS = 384
_COLUMNS = 768


def grow(matrix: Floats, recipe: Block, filled: int) -> None:
    """Add the rows and columns from `filled` to len(recipe). Each pair is computed once, in cache-sized tiles."""
    for top in range(filled, len(recipe), _ROWS):
        bottom = min(top + _ROWS, len(recipe))
        for left in range(0, bottom, _COLUMNS):
            right = min(left + _COLUMNS, bottom)
            tile = recipe.between(np.arange(top, bottom), slice(left, right))
            matrix[top:bottom, left:right] = tile
            matrix[left:right, top:bottom] = tile.T


class Precomputed:
    def __init__(self, matrix: Table) -> None:
        """Its rows may be longer than it is, by the room to grow."""
        self._matrix = matrix

    def __len__(self) -> int:
        return len(self._matrix)

    def rows(self, ids: Ints) -> Floats:
        return self._matrix[ids][:, : len(self)]

    def between(self, ids: Ints, among: Ints | slice) -> Floats:
        return self.rows(ids)[:, among]
