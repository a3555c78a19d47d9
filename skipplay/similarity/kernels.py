"""Distances between two tables of one feature, each at most one matrix product."""

import numpy as np

from skipplay.arrays import Floats

_KL_TO_ITSELF = 38
_KL_SCALE = 450


def gaussian(a: Floats, b: Floats) -> Floats:
    """G1, squashed as in eq. 2.42 and shifted so that a track is at 0 from itself."""
    values: Floats = (np.roll(a, a.shape[1] // 2, axis=1) / -_KL_SCALE) @ b.T
    # Rounding can undershoot the least value, and denormal results would slow everything after.
    np.clip(values, -60, -_KL_TO_ITSELF / _KL_SCALE, out=values)
    np.exp(values, out=values)
    np.subtract(np.exp(np.float32(-_KL_TO_ITSELF / _KL_SCALE)), values, out=values)
    return values


def euclidean(a: Floats, b: Floats) -> Floats:
    """For rows that end with their own squared length."""
    query = -2 * a
    query[:, -1] = 1
    values: Floats = query @ b.T
    values += a[:, -1:]
    np.maximum(values, 0, out=values)
    np.sqrt(values, out=values)
    return values


def absolute(a: Floats, b: Floats) -> Floats:
    values: Floats = a - b[:, 0]
    np.abs(values, out=values)
    return values
