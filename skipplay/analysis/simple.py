"""The thesis's simple features (§2.2.5): one number each. Gravity and bass, which G1C uses, are in `fluctuation`."""

import numpy as np

from skipplay.analysis.fluctuation import pattern
from skipplay.analysis.sound import BANDS, RATE, Sound

_TINY = 1e-15


def zero_crossings(sound: Sound) -> float:
    """A second (eq. 2.27)."""
    return float(np.abs(np.diff(np.sign(sound.samples))).mean() / 2 * RATE)


def rms(sound: Sound) -> float:
    return float(np.sqrt(np.mean(sound.samples**2)))


def noisiness(sound: Sound) -> float:
    """Eq. 2.29, for each ten frames so that the length plays no part. Noise is flat, and scores low."""
    db = 10 * np.log10(np.maximum(sound.power[: len(sound.power) // 10 * 10, 10:], 1))
    return float(np.abs(np.diff(db.reshape(-1, 10, db.shape[1]).mean(axis=1))).sum(axis=1).mean())


def loudness(sound: Sound) -> float:
    return float(sound.mel_db.mean())


def percussiveness(sound: Sound) -> float:
    return float(np.abs(np.concatenate([np.diff(db, axis=0) for db in sound.by_excerpt(sound.mel_db)])).mean())


def centroid(sound: Sound) -> float:
    """In mel bands, counted from 1 (eq. 2.32)."""
    levels = sound.mel_db.sum(axis=0)
    return float(levels @ np.arange(1, BANDS + 1) / max(levels.sum(), _TINY))


def fp_max(sound: Sound) -> float:
    return float(sound.shared(pattern).max())


def fp_sum(sound: Sound) -> float:
    return float(sound.shared(pattern).sum())


def aggressiveness(sound: Sound) -> float:
    """Eq. 2.36; the less aggressive, the higher."""
    return float(sound.shared(pattern)[1:, :4].sum() / max(fp_max(sound), _TINY))


def low_dominance(sound: Sound) -> float:
    """Eq. 2.37. The floor is far above the thesis's, where one track with no treble would swamp all spreads."""
    bands = sound.shared(pattern).sum(axis=1)
    return float(bands[:3].sum() / max(bands[8:].sum(), bands.sum() / 100, _TINY))


def focus(sound: Sound) -> float:
    """Eq. 2.40; low if the fluctuation sits in a few places."""
    return float(sound.shared(pattern).mean() / max(fp_max(sound), _TINY))
