"""Fluctuation patterns: how strongly each band's loudness swings, and how fast (thesis §2.2.4)."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from skipplay.analysis.sound import FRAME_RATE, Sound
from skipplay.analysis.summary import with_square
from skipplay.arrays import Floats

_FIRST_BANDS = [0, 1, 2, 4, 6, 8, 10, 12, 14, 18, 23, 29]
_WINDOW = 128
_HZ = np.arange(1, 32) * FRAME_RATE / _WINDOW
_FELT_STRENGTH = (_WINDOW / (_HZ / 4 + 4 / _HZ)).astype(np.float32)  # peaks at 4 Hz


def pattern(sound: Sound) -> Floats:
    """12 bands x 30 modulation frequencies up to 10 Hz."""
    return pattern_of(sound.by_excerpt(sound.mel_db))


def pattern_of(excerpts_db: list[Floats]) -> Floats:
    """The median pattern of the 3 s windows of each excerpt (frames x mel bands)."""
    longest = max(map(len, excerpts_db))
    windows = []
    for db in excerpts_db:
        if len(db) >= min(_WINDOW, longest):
            bands = np.add.reduceat(db, _FIRST_BANDS, axis=1)
            if len(bands) < _WINDOW:
                bands = np.pad(bands, ((_WINDOW - len(bands), 0), (0, 0)))
            windows.append(sliding_window_view(bands, _WINDOW, axis=0)[:: _WINDOW // 2])
    strength = np.abs(np.fft.rfft(np.concatenate(windows), norm="forward")[..., 1:32]) * _FELT_STRENGTH
    ranked = np.sort(_blur(12) @ np.abs(np.diff(strength)) @ _blur(30).T, axis=0)
    median: Floats = (ranked[len(ranked) // 2] + ranked[(len(ranked) - 1) // 2]) / 2
    return median


def flat(sound: Sound) -> Floats:
    return with_square(sound.shared(pattern))


def gravity(sound: Sound) -> float:
    """The centre of the pattern along the modulation frequencies (eq. 2.38); low feels slow."""
    by_frequency = sound.shared(pattern).sum(axis=0)
    return float(by_frequency @ np.arange(1, 31) / max(by_frequency.sum(), 1e-15))


def bass(sound: Sound) -> float:
    """The fluctuation above 1 Hz in the two lowest bands (eq. 2.35)."""
    return float(sound.shared(pattern)[:2, 2:].sum())


@cache
def _blur(size: int) -> Floats:
    offsets = np.abs(np.subtract.outer(np.arange(size), np.arange(size)))
    weights = np.array([1, 0.5, 0.25, 0.1, 0.05, 0], np.float32)[np.minimum(offsets, 5)]
    blur: Floats = weights / weights.sum(axis=1, keepdims=True)
    return blur
