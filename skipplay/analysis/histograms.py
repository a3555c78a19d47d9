"""Spectrum and periodicity histograms (toolbox paper §2.2-2.3).

The paper leaves out the details. The tempo range, the resonance model and the numbers of levels are the
toolbox's own. Its windows are 12 s or longer; these are 6 s, to fit an excerpt.
"""

import numpy as np

from skipplay.analysis.passages import FRAMES, passage_frames
from skipplay.analysis.sone import sonogram
from skipplay.analysis.sound import FRAME_RATE, Sound
from skipplay.analysis.summary import with_square
from skipplay.arrays import Floats

BPM = np.arange(40, 241, 5)
_LOUDNESS_LEVELS, _STRENGTH_LEVELS = 25, 30
_STRONGEST = 2.0  # about one value in a hundred of real music exceeds it
_PREFERRED_HZ, _DAMPING = 2.08, 4.0  # Moelants's resonance model


def spectrum_histogram(sound: Sound) -> Floats:
    """Levels x bands: the share of frames in which each band reaches each level of loudness."""
    loudness = sound.shared(sonogram)
    return _reaching(loudness / loudness.max().clip(1e-9), _LOUDNESS_LEVELS)


def periodicity_histogram(sound: Sound) -> Floats:
    """Levels x the 40 steps between tempos: the share of windows in which each reaches each strength."""
    return _reaching(tempo_strengths(sound) / _STRONGEST, _STRENGTH_LEVELS)


def tempo_strengths(sound: Sound) -> Floats:
    """Windows x 40: how sharply a comb filter's response changes from each tempo to the next."""
    loudness = sound.shared(sonogram)
    windows = (loudness / loudness.max().clip(1e-9))[passage_frames(sound)].reshape(-1, FRAMES, loudness.shape[1])
    attacks = np.gradient(windows, axis=1).clip(0) * np.hanning(FRAMES)[:, None]
    spectra = np.abs(np.fft.rfft(attacks, axis=1))[:, 1:].transpose(0, 2, 1)
    hz = BPM / 60
    resonance = ((_PREFERRED_HZ**2 - hz**2) ** 2 + _DAMPING * hz**2) ** -0.5 - (_PREFERRED_HZ**4 + hz**4) ** -0.5
    response = spectra @ _combs() * (resonance / resonance.max())
    strengths: Floats = np.abs(np.diff(response)).sum(axis=1)
    return strengths


def flat_spectrum(sound: Sound) -> Floats:
    return with_square(spectrum_histogram(sound))


def flat_periodicity(sound: Sound) -> Floats:
    return with_square(periodicity_histogram(sound))


def _combs() -> Floats:
    """Frequencies x tempos: the gain of a windowed train of pulses, each summing to 1."""
    hz, seconds = np.fft.rfftfreq(FRAMES, 1 / FRAME_RATE)[1:], FRAMES / FRAME_RATE
    combs = []
    for bpm in BPM:
        pulses = np.arange(0, seconds, 60 / bpm)
        gain = np.abs(np.exp(2j * np.pi * np.outer(hz, pulses)) @ np.sin(np.pi * pulses / seconds) ** 2)
        combs.append(gain / gain.sum())
    return np.transpose(combs)


def _reaching(values: Floats, levels: int) -> Floats:
    shares: Floats = (values >= (np.arange(1, levels + 1) / (levels + 1))[:, None, None]).mean(axis=1)
    return shares
