"""Loudness in sone for each critical band: the toolbox's model of the ear."""

import numpy as np

from skipplay.analysis.sound import FRAME, RATE, Sound
from skipplay.arrays import Floats

# The upper edges of Zwicker's critical bands.
BARK_EDGES_HZ = (
    *(100, 200, 300, 400, 510, 630, 770, 920, 1080, 1270, 1480, 1720),
    *(2000, 2320, 2700, 3150, 3700, 4400, 5300, 6400, 7700, 9500, 12000),
)


def sonogram(sound: Sound) -> Floats:
    """Frames x 23 bands."""
    khz = np.fft.rfftfreq(FRAME, 1 / RATE)[1:] / 1000
    bands = np.eye(len(BARK_EDGES_HZ))[np.searchsorted(BARK_EDGES_HZ, 1000 * khz)]
    apart = np.subtract.outer(*[np.arange(len(BARK_EDGES_HZ))] * 2).T  # the masked band less the masking one
    weights = 10 ** (outer_ear_db(khz)[:, None] / 10) * bands @ 10 ** (spreading_db(apart) / 10)
    return sone(10 * np.log10(np.maximum(sound.power[:, 1:] @ weights.astype(np.float32), 1)))


def outer_ear_db(khz: Floats) -> Floats:
    """Terhardt 1979."""
    gain: Floats = -3.64 * khz**-0.8 + 6.5 * np.exp(-0.6 * (khz - 3.3) ** 2) - 0.001 * khz**4
    return gain


def spreading_db(bark: Floats) -> Floats:
    """Schroeder, Atal and Hall 1979: masking reaches further up than down."""
    spread: Floats = 15.81 + 7.5 * (bark + 0.474) - 17.5 * np.sqrt(1 + (bark + 0.474) ** 2)
    return spread


def sone(db: Floats) -> Floats:
    """Bladon and Lindblom 1981: 1 at 40 dB, and double for each 10 dB more."""
    return np.where(db >= 40, 2 ** ((db - 40) / 10), (db / 40) ** 2.642)
