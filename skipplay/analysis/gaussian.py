"""G1: a track's MFCC frames as one Gaussian (thesis §2.2.3.4)."""

import numpy as np

from skipplay.analysis import summary
from skipplay.analysis.sound import Sound
from skipplay.arrays import Floats

# Quiet tracks leave bands at the 0 dB floor, and so a covariance that cannot be inverted.
_SMALLEST_VARIANCE = 1e-3
_UPPER = np.triu_indices(19)
_TWICE_OFF_DIAGONAL = np.where(_UPPER[0] == _UPPER[1], 1, 2)


def gaussian(sound: Sound) -> Floats:
    frames = sound.mfcc.astype(np.float64)
    return packed(summary.mean(frames), summary.covariance(frames) * len(frames) / (len(frames) - 1))


def packed(mean: Floats, covariance: Floats) -> Floats:
    """Two halves of 210 numbers. The symmetric KL term of a and b is a₁·b₂ + a₂·b₁."""
    variances, axes = np.linalg.eigh(covariance)
    variances = np.maximum(variances, _SMALLEST_VARIANCE)
    moment = (axes * variances) @ axes.T + np.outer(mean, mean)
    inverse = (axes / variances) @ axes.T
    pulled = inverse @ mean
    return np.concatenate(
        [inverse[_UPPER] * _TWICE_OFF_DIAGONAL, -2 * pulled, [mean @ pulled], moment[_UPPER], mean, [1]]
    )
