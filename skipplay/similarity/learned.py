"""The measures g1c+ and neural: the library's own embedding, joined with G1C, both corrected for hubs.

A track's row depends only on itself and on the fit, so new tracks are appended and old rows stay.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from skipplay.analysis.layout import BLOCKS
from skipplay.arrays import Floats, Ints
from skipplay.similarity.distances import Block, Distances
from skipplay.similarity.embedding import Projection, fit_projection, unit
from skipplay.similarity.neural import NeuralProjection, fit_neural

EXTRAS = 4  # after the point: its hub scale, its shortlist's reach, and its G1C distances' mean and spread
_ENOUGH_TO_LEARN = 200  # tracks; G1C carries a library that is smaller
_LANDMARKS = 1500
_G1C_LANDMARKS = 256
_NEIGHBOURS = 10
_PULL_NEIGHBOURS = 20
_PULL = 0.5
_LOCAL_SCALING = 0.35
_DAMPING = 0.25  # the power of the spread of its cosines by which a point is shortened, in the smooth form
_SPREAD_SAMPLE = 4000
# G1C reads 3 kB a track, so it is asked only about roughly this many tracks that the embedding finds nearest.
_SHORTLIST = 384
_G1C_SAY = 0.06
_FLOOR = 0.01  # so that G1C still orders tracks that the embedding cannot tell apart


class Fit(NamedTuple):
    projection: Projection | NeuralProjection
    ids: Ints  # the landmarks: a fixed sample of the library
    groups: Ints
    points: Floats
    pulled: Floats
    library_size: Ints

    def rows(self, ids: Ints, features: Floats, groups: Ints, g1c: Block) -> Floats:
        """Tracks x (the point, then EXTRAS)."""
        points = _pulled(self.projection(features), ids, groups, self)
        distances = 1 - points @ self.pulled.T
        distances[ids[:, None] == self.ids] = 1
        distances.sort()
        radius = distances[:, :_NEIGHBOURS].mean(axis=1).clip(0.05)
        rank = max(1, _SHORTLIST * len(self.ids) // int(self.library_size))
        reach = distances[:, rank] + _FLOOR if rank < len(self.ids) else np.full(len(ids), 9)
        sample = g1c.between(ids, self.ids[:_G1C_LANDMARKS])
        return np.column_stack([points, radius**-_LOCAL_SCALING, reach, sample.mean(axis=1), sample.std(axis=1) + 1e-3])


def fit(ids: Ints, features: Floats, groups: Ints, library_size: int) -> Fit:
    """`features` are the texture, and for neural the network's after it."""
    is_neural = features.shape[1] > sum(BLOCKS)
    projection = fit_neural(features, groups) if is_neural else fit_projection(features, BLOCKS, groups)
    picked = np.random.default_rng(0).permutation(len(ids))[:_LANDMARKS]
    points = projection(features[picked])
    plain = Fit(projection, ids[picked], groups[picked], points, points, np.array(library_size))
    return plain._replace(pulled=_pulled(points, plain.ids, plain.groups, plain))


def _pulled(points: Floats, ids: Ints, groups: Ints, landmarks: Fit) -> Floats:
    """Moved towards the nearest landmarks by other artists, which keeps the style and drops the signature."""
    count = min(_PULL_NEIGHBOURS, len(landmarks.ids) // 20)
    if not count or isinstance(landmarks.projection, NeuralProjection):  # which has little signature to drop
        return points
    closeness = points @ landmarks.points.T
    closeness[(ids[:, None] == landmarks.ids) | ((groups[:, None] == landmarks.groups) & (landmarks.groups != 0))] -= 2
    nearest = np.argpartition(closeness, -count)[:, -count:]
    return unit(points + _PULL * landmarks.points[nearest].mean(axis=1))


class _Smooth:
    """From the points alone. One that is fairly like a great part of the library counts a little less for any."""

    def __init__(self, table: Floats) -> None:
        self._table = table
        sample = table[:: max(1, len(table) // _SPREAD_SAMPLE), :-EXTRAS]
        covariance = (sample.T @ sample / len(sample)).astype(np.float32)
        blocks = np.array_split(table[:, :-EXTRAS], 1 + len(table) // _SPREAD_SAMPLE)
        spreads = np.concatenate([np.sqrt(((points @ covariance) * points).sum(axis=1)) for points in blocks]) + 1e-9
        self._lengths = (spreads / np.median(spreads)) ** -_DAMPING

    def __len__(self) -> int:
        return len(self._table)

    def rows(self, ids: Ints) -> Floats:
        rows = _cosines(self._table, ids)
        rows *= self._lengths * -self._lengths[ids, None]
        rows += 1
        rows.clip(_FLOOR, out=rows)
        rows[np.arange(len(ids)), ids] = 0
        return rows


def _cosines(table: Floats, ids: Ints) -> Floats:
    query = table[ids]
    query[:, -EXTRAS:] = 0
    return query @ table.T


class Learned:
    def __init__(self, table: Floats, g1c: Block, fitted_on: int) -> None:
        self._table = table
        self._scale, self._reach, self._mean, self._spread = table[:, -EXTRAS:].T.copy()
        self._g1c = g1c
        self._typical = float(np.median(self._scale[:5000])) if len(table) else 1
        self._g1c_say = float(np.interp(fitted_on, [5, _ENOUGH_TO_LEARN], [1, _G1C_SAY]))
        self._fitted_on = fitted_on

    @property
    def smooth(self) -> Distances:
        return self._smooth if self._fitted_on >= _ENOUGH_TO_LEARN else self

    @cached_property
    def _smooth(self) -> Distances:
        return _Smooth(self._table)

    def __len__(self) -> int:
        return len(self._table)

    def rows(self, ids: Ints) -> Floats:
        """A product of the two distances, so that a copy in another codec stays close whatever G1C makes of it."""
        rows = _cosines(self._table, ids)
        np.subtract(1 + _FLOOR, rows, out=rows)
        for track, row in zip(ids, rows, strict=True):
            # G1C's say fades out within both tracks' reach, which keeps the distances symmetric.
            near = np.flatnonzero(row < np.minimum(self._reach, self._reach[track]))
            say = self._g1c_say * (4 - 4 * row[near] / np.minimum(self._reach[near], self._reach[track])).clip(0, 1)
            row[near] *= (1 - 0.85 * self._mutual_proximity(track, near)) ** say
            row *= self._scale  # local scaling: a track in a crowd is not near to everything
            row *= self._scale[track] / self._typical**2
            row[track] = 0
        return rows

    def _mutual_proximity(self, track: int, others: Ints) -> Floats:
        """The chance that a third track is farther from both (Schnitzer et al. 2012), with logistic tails."""
        distances = self._g1c.between(np.array([track]), others)[0]
        seen_from = [(distances - self._mean[side]) / self._spread[side] for side in (track, others)]
        chance: Floats = np.prod(0.5 - 0.5 * np.tanh(0.85 * np.array(seen_from)), axis=0)
        return chance
