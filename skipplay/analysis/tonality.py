"""Texture features of the fine spectrum: how peaky it is, how long its peaks last, and their harmony."""

from itertools import pairwise

import numpy as np

from skipplay.analysis.passages import passages
from skipplay.analysis.sound import RATE, Sound, power_spectrum
from skipplay.analysis.summary import log_covariance, mean, pooling, quantiles
from skipplay.arrays import Floats

_SIZE = 2048
_EDGES = [hz * _SIZE // RATE for hz in (40, 200, 400, 800, 1600, 3200, 5000, 8000)]
_HZ = np.fft.rfftfreq(_SIZE, 1 / RATE)[: _EDGES[-1]]
_OCTAVES = pooling(_EDGES)
_BASS_BANDS = pooling([2, 3, 4, 5, 6, 8, 10, 13, 17, 21, 26])
_PITCHED = _HZ[_HZ < 3000]
_PITCH_CLASSES = np.eye(12, dtype=np.float32)[np.round(12 * np.log2(_PITCHED.clip(1) / 440)).astype(int) % 12]
_PITCH_CLASSES[_PITCHED < 100] = 0
# The spectrum's envelope: the means of groups of bins, joined by straight lines.
_GROUPS = pooling([*range(0, _EDGES[-1] - 8, 16), _EDGES[-1]])
_BINS = np.arange(_EDGES[-1])
_JOINED = np.array([np.interp(_BINS, _BINS @ _GROUPS, row) for row in np.eye(_GROUPS.shape[1])], np.float32)


def fine_power(sound: Sound) -> Floats:
    """Passages x 64 frames x bins up to 8 kHz; a frame sums to 1 on average."""
    heard = sound.shared(passages)
    power = power_spectrum(heard.samples, _SIZE, _EDGES[-1])
    power /= power.sum() / len(power) + 1e-20
    return power.reshape(len(heard.db), -1, _EDGES[-1])


def chroma(sound: Sound) -> Floats:
    """Passages x frames x 12 pitch classes, from A."""
    pitches: Floats = np.sqrt(sound.shared(fine_power)[..., : len(_PITCHED)]) @ _PITCH_CLASSES
    return pitches


def blocks(sound: Sound) -> list[Floats]:
    power = sound.shared(fine_power)
    db = np.log(power + 1e-9)
    db *= 10 / np.log(10).item()
    ripple = db - db @ _GROUPS @ _JOINED
    bass = db[..., : len(_BASS_BANDS)] @ _BASS_BANDS
    pitched = np.s_[..., : len(_PITCHED)]
    peaks = (np.maximum(ripple[pitched], 0) * np.sqrt(np.sqrt(power[pitched]))) @ _PITCH_CLASSES
    return [
        *_contrast(db),
        *_sustain(ripple),
        _intervals(sound.shared(chroma)),
        _chords(peaks),
        quantiles(bass, [0.1, 0.5, 0.9]),
        log_covariance(bass),
    ]


def _contrast(db: Floats) -> list[Floats]:
    """Each octave's valleys, and its peaks above them."""
    levels = np.empty((*db.shape[:2], 2, len(_EDGES) - 1), np.float32)
    for octave, (low, high) in enumerate(pairwise(_EDGES)):
        ranked = np.sort(db[..., low:high])
        lower, upper = (high - low) // 2, max(2, (high - low) // 10)
        levels[..., 1, octave] = valley = np.einsum("...b->...", ranked[..., :lower]) / lower
        levels[..., 0, octave] = np.einsum("...b->...", ranked[..., -upper:]) / upper - valley
    both = levels.reshape(*db.shape[:2], -1)
    return [quantiles(levels[:, :, 0], [0.1, 0.5, 0.9]), log_covariance(both), log_covariance(np.diff(both, axis=1))]


def _sustain(ripple: Floats) -> list[Floats]:
    """How much of the fine structure is still there a moment later."""

    def product(a: Floats, b: Floats) -> Floats:
        by_bin: Floats = np.einsum("pfb,pfb->b", a, b) / (a.shape[0] * a.shape[1])
        return by_bin @ _OCTAVES[-len(by_bin) :]

    energy = product(ripple, ripple) + 1e-6
    slope = np.diff(ripple)
    shape = [product(slope[:, 1:], slope[:, :-1]), product(ripple[..., 2:], ripple[..., :-2])]
    return [
        np.array([product(ripple[:, lag:], ripple[:, :-lag]) for lag in (1, 2, 4, 10, 24)]) / energy,
        np.array([*shape, mean(ripple) ** 2 @ _OCTAVES]) / energy,
        quantiles((ripple[:, 1:] * ripple[:, :-1]) @ _OCTAVES / energy, [0.1, 0.5, 0.9]),
    ]


def _intervals(pitches: Floats) -> Floats:
    """Magnitudes of the transform over pitch classes, which are the same in every key."""
    shares = pitches / (pitches.sum(axis=-1, keepdims=True) + 1e-6)
    intervals = np.abs(np.fft.rfft(shares))[..., 1:]
    key = np.abs(np.fft.rfft(mean(shares)))[1:] + 0.01
    change = [np.abs(shares[:, lag:] - shares[:, :-lag]).mean() for lag in (1, 5)]
    logs: Floats = np.log(np.concatenate([mean(intervals), intervals.std(axis=(0, 1)), key, change]) + 1e-4)
    return logs


def _chords(peaks: Floats) -> Floats:
    """For each interval: its strength, and how steady it is overall and over three lags."""
    waves = np.fft.rfft(peaks / (np.linalg.norm(peaks, axis=-1, keepdims=True) + 1e-6))[..., 1:]
    strength = mean(np.abs(waves) ** 2) + 1e-6
    steady = [mean((waves[:, lag:] * waves[:, :-lag].conj()).real) for lag in (1, 4, 16)]
    return np.array([np.log(strength), *(np.array([np.abs(waves.mean(axis=(0, 1))) ** 2, *steady]) / strength)])
