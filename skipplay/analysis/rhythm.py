"""Texture features of rhythm, from the onsets in eight bands."""

import numpy as np

from skipplay.analysis.fluctuation import pattern_of
from skipplay.analysis.passages import BANDS, FRAMES, passages
from skipplay.analysis.sound import FRAME_RATE, Sound
from skipplay.analysis.summary import covariance, log_bank, pooling
from skipplay.arrays import Floats

EIGHT_BANDS = pooling([0, 2, 4, 7, 10, 14, 20, 27, BANDS])
_HZ = np.fft.rfftfreq(FRAMES, 1 / FRAME_RATE)
_FINE_RATES = log_bank(_HZ, 0.4, 20, 20)
_COARSE_RATES = log_bank(_HZ, 0.3, 24, 8)
_WINDOW = np.hanning(FRAMES).astype(np.float32)
_LOW_MIDDLE_HIGH = pooling([0, 2, 6, 8]).T
_LOG_LAGS = np.geomspace(4, 120, 96)


def blocks(sound: Sound) -> list[Floats]:
    db = sound.shared(passages).db
    onsets = np.maximum(db[:, 2:] - db[:, :-2], 0) @ EIGHT_BANDS
    onsets -= onsets.mean(axis=1, keepdims=True)
    spectra = _spectra(onsets)
    echoes = np.fft.irfft(spectra)[:, : FRAMES // 2]
    echoes /= echoes[:, :1].clip(1e-9)
    beats = echoes[:, 8:100]
    # Along the logarithm of the lag, another tempo is only a shift, which magnitudes do not see.
    stretched = [np.interp(_LOG_LAGS, np.arange(FRAMES // 2), row) for row in _LOW_MIDDLE_HIGH @ echoes]
    spread = np.sqrt(np.diag(covariance(onsets))) + 1e-6
    later, earlier = onsets[:, 2:].reshape(-1, 8), onsets[:, :-2].reshape(-1, 8)
    return [
        np.log1p(np.sqrt(spectra) @ _FINE_RATES),
        np.array([beats.max(axis=1), beats.std(axis=1), beats.min(axis=1)]),
        np.sqrt(np.abs(np.fft.rfft(stretched * np.hanning(len(_LOG_LAGS))))[:, :32]),
        later.T @ earlier / len(later) / np.outer(spread, spread),
        np.log1p(pattern_of(list(db))).reshape(12, 10, 3).mean(axis=-1),
    ]


def modulation(series: Floats) -> Floats:
    """Series x 8 rates: how strongly each of passages x frames x series swings."""
    strength: Floats = np.log1p(_spectra(series - series.mean(axis=1, keepdims=True)) @ _COARSE_RATES)
    return strength


def _spectra(series: Floats) -> Floats:
    windowed = series.transpose(0, 2, 1) * (_WINDOW[: series.shape[1]] * FRAMES)
    spectra: Floats = (np.abs(np.fft.rfft(windowed, FRAMES, norm="forward")) ** 2).mean(axis=0)
    return spectra
