"""A small embedding of the texture features, fitted to one library with no genre labels.

Tracks by one artist, or from one album, are taken to belong together, so the directions in which
they differ are shrunk. A track with no such company is paired with its nearest neighbours instead.
"""

from typing import NamedTuple

import numpy as np

from skipplay.arrays import Floats, Ints

_COMPONENTS = 300
DIMENSIONS = 96
_TRUST = 0.65
_CLIP = 4


class Projection(NamedTuple):
    centre: Floats
    scale: Floats
    axes: Floats  # features x DIMENSIONS
    offset: Floats

    def __call__(self, textures: Floats) -> Floats:
        """Tracks x DIMENSIONS, of unit length."""
        return unit(self.standardised(textures) @ self.axes - self.offset)

    def standardised(self, textures: Floats) -> Floats:
        values: Floats = (textures.astype(np.float32) - self.centre) / self.scale
        return values.clip(-_CLIP, _CLIP, out=values)


def fit_projection(textures: Floats, blocks: tuple[int, ...], groups: Ints) -> Projection:
    """`blocks` are the lengths of the feature blocks. `groups` gives each track's group, 0 for none."""
    textures = textures.astype(np.float32)
    count = len(textures)
    # The constant keeps a feature that hardly varies in a small library from being blown up.
    plain = Projection(textures.mean(axis=0), textures.std(axis=0) + 1e-3, np.empty(0), np.empty(0))
    weights = np.repeat(
        np.array(blocks, np.float32) ** -0.35, blocks
    )  # a long block counts more, but not in proportion
    values = plain.standardised(textures) * weights
    middle = values.mean(axis=0)
    values -= middle
    axes = principal_axes(values, min(_COMPONENTS, count))
    points = values @ axes

    # A few tracks say little about which differences matter.
    shrink = _whitening(_differences(points, groups), _TRUST * min(1, count / 200))
    axes = axes @ shrink @ principal_axes(points @ shrink, min(DIMENSIONS, count))
    axes = np.pad(axes, ((0, 0), (0, DIMENSIONS - axes.shape[1]))).astype(np.float32)
    return plain._replace(axes=axes * weights[:, None], offset=middle @ axes)


def principal_axes(centred: Floats, count: int) -> Floats:
    """Columns x count, strongest first, by a randomised range finder with a fixed seed."""
    width = min(count + 20, *centred.shape)
    basis = np.random.default_rng(0).standard_normal((centred.shape[1], width), np.float32)
    for _ in range(4):
        basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
    inside = centred @ basis
    axes: Floats = basis @ np.linalg.eigh(inside.T @ inside)[1][:, ::-1][:, :count]
    return axes


def unit(points: Floats) -> Floats:
    scaled: Floats = points / (np.linalg.norm(points, axis=1, keepdims=True) + 1e-9)
    return scaled


def _differences(points: Floats, groups: Ints) -> Floats:
    """For each track, how it differs from the tracks that it belongs with."""
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    sums = np.zeros((len(sizes), points.shape[1]), np.float32)
    np.add.at(sums, group, points)
    # One name on a large share of the library says nothing about what belongs together.
    company = (groups != 0) & (sizes[group] > 1) & (sizes[group] <= max(2, len(points) // 4))
    differences: Floats = (points - sums[group] / sizes[group, None])[company]
    alone = np.flatnonzero(~company)
    if len(differences) >= len(points) / 2 or len(points) < 5:
        return differences
    directions = unit(points)
    closeness = directions[alone] @ directions.T
    closeness[np.arange(len(alone)), alone] = -2
    nearest = np.argpartition(closeness, -3)[:, -3:]
    apart = (directions[alone, None] - directions[nearest]).reshape(-1, points.shape[1])
    return np.concatenate([differences, apart * np.linalg.norm(points, axis=1).mean() / 6**0.5])


def _whitening(differences: Floats, trust: float) -> Floats:
    size = differences.shape[1]
    within = differences.T @ differences
    values, axes = np.linalg.eigh(trust * size * within / (np.trace(within) + 1e-12) + (1 - trust) * np.eye(size))
    shrink: Floats = (axes / np.sqrt(values)).astype(np.float32)
    return shrink
