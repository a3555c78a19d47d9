"""The points of the measure neural: what the network heard, joined with the texture, both fitted to one library.

A track that the network has not heard yet gets a guess from its texture, so that all lie in one space.
"""

from typing import NamedTuple

import numpy as np

from skipplay.analysis.layout import BLOCKS, HIDDEN, NETWORK_PARTS
from skipplay.arrays import Floats, Ints, Mask
from skipplay.similarity.embedding import Projection, fit_projection, principal_axes, unit

DIMENSIONS = 128
_TEXTURE = sum(BLOCKS)
_BLOCKS_A_PART = 12  # a part of the network's counts as this many of the texture's blocks
# The fit shrinks what differs between one artist's tracks, and mood is among that. The hidden layer as it is keeps it.
_AS_HEARD = 0.5
_BROAD_FIRST = 0.3  # a direction counts for more the more of the library it spans, by this power
_RIDGE = 0.3


class NeuralProjection(NamedTuple):
    texture: Projection
    guess: Floats  # from the texture's point, and a 1, to the network's features
    joint: Projection
    axes: Floats  # x DIMENSIONS

    def __call__(self, features: Floats) -> Floats:
        """Tracks x (the texture, then the network's features or zeros), to tracks x DIMENSIONS of unit length."""
        return unit(self.joined(self.completed(features)) @ self.axes)

    def completed(self, features: Floats) -> Floats:
        unheard, completed = ~is_heard(features), features.astype(np.float32)
        completed[unheard, _TEXTURE:] = _with_a_one(self.texture(completed[unheard, :_TEXTURE])) @ self.guess
        return completed

    def joined(self, features: Floats) -> Floats:
        hidden = (features - self.joint.centre)[:, _TEXTURE : _TEXTURE + HIDDEN]
        return np.hstack([self.joint(features), _AS_HEARD**0.5 * unit(hidden)])


def is_heard(features: Floats) -> Mask:
    return np.asarray(features[:, _TEXTURE:].any(axis=1))


def fit_neural(features: Floats, groups: Ints) -> NeuralProjection:
    """At least one of these tracks must have been heard."""
    heard = is_heard(features)
    texture = fit_projection(features[:, :_TEXTURE], BLOCKS, groups)
    known = _with_a_one(texture(features[heard, :_TEXTURE]))
    ridge = np.diag([*[_RIDGE] * (known.shape[1] - 1), 0])
    guess = np.linalg.solve(known.T @ known + ridge, known.T @ features[heard, _TEXTURE:]).astype(np.float32)
    partial = NeuralProjection(texture, guess, texture, np.empty(0))
    features = partial.completed(features)
    blocks = [len(block) for part in NETWORK_PARTS for block in np.array_split(np.arange(part), _BLOCKS_A_PART)]
    partial = partial._replace(joint=fit_projection(features, (*BLOCKS, *blocks), groups))
    points = partial.joined(features)
    axes = principal_axes(points, min(DIMENSIONS, len(points)))
    axes = axes * np.linalg.norm(points @ axes, axis=0) ** _BROAD_FIRST
    return partial._replace(axes=np.pad(axes, ((0, 0), (0, DIMENSIONS - axes.shape[1]))).astype(np.float32))


def _with_a_one(points: Floats) -> Floats:
    return np.pad(points, ((0, 0), (0, 1)), constant_values=1)
