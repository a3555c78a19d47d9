"""The batch self-organising map (§3.2.3), as a stack of aligned layers (§3.2.5). A plain map is a stack of one."""

from collections.abc import Sequence

import numpy as np

from skipplay.arrays import Floats, Ints
from skipplay.similarity.distances import batches
from skipplay.similarity.embedding import principal_axes

Shape = tuple[int, int]  # rows, columns
FINAL_RADIUS = 0.4  # in cells; any wider, and a cell holds much that is like its neighbours
_STEPS = 24
_LAYER_TIE = 0.35  # how much a layer's neighbour counts in it


def grid(shape: Shape) -> Floats:
    """Units x (row, column)."""
    return np.indices(shape, np.float32).reshape(2, -1).T


def train(layers: Sequence[Floats], shape: Shape, final_radius: float = FINAL_RADIUS) -> list[Floats]:
    """Model vectors for each layer's view of the same items. The middle layer gives all their orientation."""
    middle = layers[len(layers) // 2]
    units = _initial_units(middle, shape)[None]
    for radius in np.geomspace(max(1, max(shape) / 4), final_radius, _STEPS):
        units = best_units(middle, models([middle], units, shape, radius)[0])[:, 0][None]
    units = units.repeat(len(layers), axis=0)
    for radius in np.geomspace(1.5 * final_radius, final_radius, 5 if len(layers) > 1 else 0):
        stack = models(layers, units, shape, radius)
        units = np.array([best_units(points, model)[:, 0] for points, model in zip(layers, stack, strict=True)])
    return models(layers, units, shape, final_radius)


def models(layers: Sequence[Floats], units: Ints, shape: Shape, radius: float) -> list[Floats]:
    """One batch step (eq. 3.1-3.4), given each item's unit in each layer."""
    from scipy.sparse import csr_array

    count, items = shape[0] * shape[1], units.shape[1]
    rows, columns = (
        np.exp(-(np.subtract.outer(np.arange(n), np.arange(n)) ** 2) / (2 * radius**2)) + 1e-9 for n in shape
    )
    stack = []
    for layer, points in enumerate(layers):
        ties = np.repeat(_LAYER_TIE ** ((np.arange(len(layers)) - layer) ** 2), items).astype(np.float32)
        partition = csr_array((ties, (units.ravel(), np.tile(np.arange(items), len(layers)))), (count, items))
        sums = np.column_stack([partition @ points, partition.sum(axis=1)]).reshape(*shape, -1)
        spread = (columns @ np.tensordot(rows, sums, 1)).reshape(count, -1)  # the Gaussian neighbourhood is separable
        stack.append((spread[:, :-1] / spread[:, -1:]).astype(np.float32))
    return stack


def best_units(points: Floats, model: Floats, count: int = 1) -> Ints:
    """Items x count, best first."""
    best = np.empty((len(points), min(count, len(model))), np.int32)
    for rows in batches(np.arange(len(points)), 4 * len(model)):
        fit = points[rows] @ model.T
        fit -= 0.5 * (model**2).sum(axis=1)
        for rank in range(best.shape[1]):
            best[rows, rank] = unit = fit.argmax(axis=1)
            fit[np.arange(len(rows)), unit] = -np.inf
    return best


def _initial_units(points: Floats, shape: Shape) -> Ints:
    """By rank along the two strongest directions, the strongest along the columns."""
    centred = points - points.mean(axis=0)
    along = centred @ principal_axes(centred, 2)
    ranks = along.argsort(axis=0, kind="stable").argsort(axis=0)
    units: Ints = ranks[:, -1] * shape[0] // len(points) * shape[1] + ranks[:, 0] * shape[1] // len(points)
    return units
