"""A few plain numbers about a track, for the map's charts and for telling two songs of one name apart."""

import numpy as np

from skipplay.analysis import fluctuation, tonality
from skipplay.analysis.sound import BANDS, Sound
from skipplay.analysis.summary import mean
from skipplay.arrays import Floats


def profile(sound: Sound) -> Floats:
    """The values that `layout.QUALITIES` names, then 12 pitch classes as a centred unit vector."""
    levels = mean(sound.mel_db)
    amplitudes = np.sqrt(mean(sound.mel_power))
    pitches = mean(sound.shared(tonality.chroma))
    pitches -= pitches.mean()
    qualities = [
        fluctuation.bass(sound),
        fluctuation.gravity(sound),
        amplitudes @ np.arange(BANDS) / (amplitudes.sum() + 1e-9),
        levels.mean(),
    ]
    return np.concatenate([qualities, pitches / (np.linalg.norm(pitches) + 1e-9)])
