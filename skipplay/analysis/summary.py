"""Ways to sum up many frames in a few numbers."""

import numpy as np

from skipplay.arrays import Floats


def with_square(values: Floats) -> Floats:
    """Flattened, then its squared length, which makes Euclidean distances one matrix product."""
    flat = values.ravel()
    return np.append(flat, flat @ flat)


def covariance(frames: Floats) -> Floats:
    """Of the last axis, over all the others."""
    rows = frames.reshape(-1, frames.shape[-1])
    rows = rows - mean(rows)
    return rows.T @ rows / len(rows)


def log_covariance(frames: Floats, floor: float = 0.1) -> Floats:
    """The upper triangle of the covariance's matrix logarithm, where Euclidean distance makes sense."""
    values, axes = np.linalg.eigh(covariance(frames))
    logarithm = (axes * np.log(values.clip(0) + floor)) @ axes.T
    order = np.arange(len(values))
    triangle: Floats = logarithm[order[:, None] <= order]
    return triangle


def mean(frames: Floats) -> Floats:
    """Over all axes but the last. A product is several times faster than `ndarray.mean` here."""
    rows = frames.reshape(-1, frames.shape[-1])
    return np.full(len(rows), 1 / len(rows), rows.dtype) @ rows


def quantiles(frames: Floats, shares: list[float]) -> Floats:
    """Shares x the last axis, over all the others."""
    columns = frames.reshape(-1, frames.shape[-1]).T.copy()
    columns.sort()
    return columns[:, [int(share * (columns.shape[1] - 1)) for share in shares]].T


def pooling(edges: list[int]) -> Floats:
    """A matrix that averages the columns between each two edges."""
    groups = np.repeat(np.eye(len(edges) - 1), np.diff(edges), axis=0)
    matrix: Floats = np.pad(groups / groups.sum(axis=0), ((edges[0], 0), (0, 0))).astype(np.float32)
    return matrix


def log_bank(axis: Floats, low: float, high: float, count: int) -> Floats:
    """A matrix that averages values along `axis` in triangles evenly spaced in its logarithm."""
    corners = np.geomspace(low, high, count + 2)
    bank = np.array([np.interp(axis, corners[n : n + 3], [0, 1, 0]) for n in range(count)]).T
    matrix: Floats = (bank / bank.sum(axis=0).clip(1e-9)).astype(np.float32)
    return matrix
