"""The network MSD_musicnn (Pons and Serra 2019), in NumPy.

Weight decay left nine in ten of its first filters at zero. Their outputs are constants, so only the rest are computed.
"""

import math
from typing import NamedTuple

import numpy as np

from skipplay.analysis.convolutions import slide
from skipplay.arrays import Floats, Ints

BANDS, PATCH = 96, 187  # a patch is 3 s
# Frames, bands and filters of each convolution: two for timbre, three for time, and three that follow those.
_FRONT = ((7, 38, 204), (7, 67, 204), (128, 1, 51), (64, 1, 51), (32, 1, 51))
_MIDDLE = ((7, 561, 64), (7, 64, 64), (7, 64, 64))
_DENSE = ((1506, 200), (200, 50))
_NORM, _NORM_PARTS = "batch_normalization", ("beta", "gamma", "moving_mean", "moving_variance")
_EPSILON = 1e-3
_DEAD = 1e-3  # the norm of a filter: the dead are under 0.00001, and the living over 0.005


class Heard(NamedTuple):
    """One row a patch."""

    pooled: Floats  # the maximum and the mean of each map, but for the dead ones in front
    hidden: Floats  # the 200 activations that the tags are read from
    logits: Floats  # of its 50 tags


class _Norm(NamedTuple):
    scale: Floats
    shift: Floats

    def __call__(self, values: Floats) -> Floats:
        return values * self.scale + self.shift


class _Convolution:
    """With its rectifier, its norm, and the maximum over frequency. Time keeps its length."""

    def __init__(self, kernel: Floats, bias: Floats, norm: _Norm, bands: int | None = None) -> None:
        """`bands` are those of its input, where it does not span them all."""
        self.alive = np.flatnonzero(np.linalg.norm(kernel.reshape(-1, len(bias)), axis=0) > _DEAD)
        self.constant = norm(np.maximum(bias, 0))
        self._bias, self._norm = bias[self.alive], _Norm(norm.scale[self.alive], norm.shift[self.alive])
        # What follows the filter is monotone, so one extreme decides. A flipped filter makes it the maximum.
        self._sign = np.copysign(np.float32(1), self._norm.scale)
        self._slide = slide(kernel[..., self.alive] * self._sign, bands or kernel.shape[1])

    def __call__(self, patch: Floats) -> Floats:
        """Bands x frames, to living filters x frames."""
        extremes = self._slide(patch).T * self._sign
        return self._norm(np.maximum(extremes + self._bias, 0)).T


class Network:
    def __init__(self, checkpoint: bytes) -> None:
        weights = _tensors(checkpoint)

        def norm(number: int) -> _Norm:
            beta, gamma, mean, variance = (weights[f"{_name(_NORM, number)}/{part}"] for part in _NORM_PARTS)
            scale = gamma / np.sqrt(variance + np.float32(_EPSILON))
            return _Norm(scale, beta - mean * scale)

        def layer(kind: str, number: int) -> tuple[Floats, Floats]:
            return weights[f"{_name(kind, number)}/kernel"], weights[f"{_name(kind, number)}/bias"]

        count = len(_FRONT) + len(_MIDDLE)
        self._front = [_Convolution(*layer("conv2d", n), norm(n + 1), BANDS) for n in range(len(_FRONT))]
        front_alive = _alive(self._front)
        first, *rest = [(*layer("conv2d", n), norm(n + 1)) for n in range(len(_FRONT), count)]
        # Weight decay also took the weights by which the next layer would read the dead maps.
        self._middle = [_Convolution(first[0][:, front_alive], *first[1:]), *(_Convolution(*each) for each in rest)]
        self._constants = np.repeat(np.concatenate([layer.constant for layer in self._front + self._middle]), 2)
        front_width = sum(len(layer.constant) for layer in self._front)
        varying = np.concatenate([front_alive, np.arange(front_width, len(self._constants) // 2)])
        self._varying = (2 * varying[:, None] + np.arange(2)).ravel()
        self._norms = norm(0), norm(count + 1), norm(count + 2)
        self._dense = layer("dense", 0), layer("dense", 1)

    def listen(self, patches: Floats) -> Heard:
        """Patches x frames x BANDS of log-mel levels."""
        pooled = np.tile(self._constants, (len(patches), 1))
        pooled[:, self._varying] = [self._pooled(self._norms[0](patch.T)) for patch in patches]
        to_hidden, hidden_bias = self._dense[0]
        hidden = np.maximum(self._norms[1](pooled) @ to_hidden + hidden_bias, 0)
        return Heard(pooled[:, self._varying], hidden, self.logits(hidden))

    def logits(self, hidden: Floats) -> Floats:
        """This is linear, so the mean of a track's hidden layer gives the mean of its logits."""
        to_tags, tag_bias = self._dense[1]
        return self._norms[2](hidden) @ to_tags + tag_bias

    def _pooled(self, patch: Floats) -> Floats:
        stages = [np.concatenate([layer(patch) for layer in self._front])]
        for number, layer in enumerate(self._middle):
            maps = np.repeat(layer.constant[:, None], patch.shape[1], axis=1)
            maps[layer.alive] = layer(stages[-1])
            stages.append(maps + stages[-1] if number else maps)
        maps = np.concatenate(stages)
        return np.column_stack([maps.max(axis=1), maps.mean(axis=1)]).ravel()


def _alive(layers: list[_Convolution]) -> Ints:
    """Among the maps of all these layers."""
    starts = np.cumsum([0, *(len(layer.constant) for layer in layers)])
    return np.concatenate([start + layer.alive for start, layer in zip(starts, layers, strict=False)])


def _name(kind: str, number: int) -> str:
    return f"{kind}_{number}" if number else kind


def _tensors(checkpoint: bytes) -> dict[str, Floats]:
    """A TensorFlow checkpoint's data holds them in order of name, each trained one with its optimiser's two."""
    shapes: dict[str, tuple[int, ...]] = {"beta1_power": (), "beta2_power": ()}
    for kind, table in (("conv2d", _FRONT + _MIDDLE), ("dense", _DENSE)):
        for number, kernel in enumerate(table):
            shapes |= {f"{_name(kind, number)}/kernel": kernel, f"{_name(kind, number)}/bias": kernel[-1:]}
    widths = [1, *(kernel[-1] for kernel in _FRONT + _MIDDLE), *(kernel[0] for kernel in _DENSE)]
    for number, width in enumerate(widths):
        shapes |= {f"{_name(_NORM, number)}/{part}": (width,) for part in _NORM_PARTS}
    values, tensors, start = np.frombuffer(checkpoint, "<f4"), {}, 0
    for name, shape in sorted(shapes.items()):
        size, is_trained = math.prod(shape), "moving" not in name and "power" not in name
        tensors[name] = values[start : start + size].reshape(shape).copy()
        start += 3 * size if is_trained else size
    return tensors
