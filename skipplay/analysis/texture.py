"""The features that the learned measure embeds: timbre, dynamics, rhythm and tonality.

All are taken at a normalised level and below 9 kHz, where encoders keep the sound whole, so that
neither loudness nor bitrate shows in them.
"""

import numpy as np

from skipplay.analysis import rhythm, tonality
from skipplay.analysis.passages import BANDS, passages
from skipplay.analysis.sound import Sound, cosine_basis
from skipplay.analysis.summary import log_covariance, mean, pooling, quantiles
from skipplay.arrays import Floats

_TWELVE_BANDS = pooling([0, 2, 4, 6, 9, 12, 15, 18, 21, 24, 27, 30, BANDS])


def texture(sound: Sound) -> Floats:
    """The blocks of `layout.BLOCKS`, one after another."""
    return np.concatenate([np.ravel(block) for block in blocks(sound)])


def blocks(sound: Sound) -> list[Floats]:
    heard = sound.shared(passages)
    cepstra = heard.db @ cosine_basis(BANDS, 20)
    bands = heard.db @ _TWELVE_BANDS
    return [
        *_timbre(cepstra),
        *_dynamics(bands, np.sqrt(heard.power) @ rhythm.EIGHT_BANDS),
        *tonality.blocks(sound),
        rhythm.modulation(cepstra[..., :12]),
        rhythm.modulation(bands),
        *rhythm.blocks(sound),
    ]


def _timbre(cepstra: Floats) -> list[Floats]:
    """The spectrum's shape, and how it moves over 23 ms, 93 ms and 370 ms."""
    by_four = sum(cepstra[:, n::4, :14] for n in range(1, 4)) + cepstra[:, ::4, :14]
    by_sixteen = sum(by_four[:, n::4, :12] for n in range(1, 4)) + by_four[:, ::4, :12]
    return [
        mean(cepstra)[1:],
        log_covariance(cepstra),
        log_covariance(np.diff(cepstra[..., :14], axis=1)),
        log_covariance(np.diff(by_four / 4, axis=1)),
        log_covariance(by_sixteen / 16),
    ]


def _dynamics(bands_db: Floats, amplitudes: Floats) -> list[Floats]:
    """How far each band's level ranges, and how sharply it rises and falls."""
    levels = quantiles(bands_db, [0.5, 0.05, 0.25, 0.75, 0.95])
    steps = [quantiles(bands_db[:, lag:] - bands_db[:, :-lag], [0.03, 0.2, 0.8, 0.97]) for lag in (1, 4)]
    relative = amplitudes / (mean(amplitudes) + 1e-5)
    swing = [np.sqrt(mean((relative - mean(relative)) ** 2)), mean(np.abs(np.diff(relative, axis=1)))]
    return [
        levels[1:] - levels[0],
        np.log(np.abs(steps) + 0.1),
        np.log(np.add(swing, 1e-3)),
        log_covariance(relative, 0.003),
    ]
