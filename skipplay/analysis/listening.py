"""The feature `network`: what MSD_musicnn hears in a few patches of a sound."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from skipplay.analysis import model
from skipplay.analysis.features import PATCH_SAMPLES, PATCHES
from skipplay.analysis.musicnn import BANDS, PATCH, Network
from skipplay.analysis.sound import RATE, Sound
from skipplay.arrays import Floats

# The network was trained on frames of 512 samples at 16 kHz. At RATE, these last as long, so nothing is resampled.
_FRAME, _THEIR_FRAME = 704, 512
_TOP_HZ = 8000


def heard(sound: Sound) -> Floats:
    """As `layout.NETWORK_PARTS` lays it out. A sound that is shorter than a patch is repeated."""
    samples = np.resize(sound.samples, max(PATCH_SAMPLES, len(sound.samples)))
    starts = np.linspace(0, len(samples) - PATCH_SAMPLES, PATCHES).round().astype(int)
    patches = np.array([log_mel(samples[start : start + PATCH_SAMPLES])[:PATCH] for start in starts])
    pooled, hidden, _ = network().listen(patches)
    return np.concatenate([hidden.mean(axis=0), hidden.std(axis=0), pooled.mean(axis=0)])


@cache
def network() -> Network:
    return Network(model.read())


def log_mel(samples: Floats) -> Floats:
    """Frames x BANDS, half overlapping, as the network's makers compute them."""
    window, filters = _tables()
    frames = sliding_window_view(samples, _FRAME)[:: _FRAME // 2] * window
    # With any other norm, NumPy transforms float32 through float64.
    magnitudes = np.abs(np.fft.rfft(frames, norm="forward")[:, : len(filters)])
    levels: Floats = np.log10(1 + 1e4 * (magnitudes * magnitudes) @ filters)
    return levels


@cache
def _tables() -> tuple[Floats, Floats]:
    """A periodic Hann window, and Slaney's mel triangles: linear up to 1 kHz, logarithmic above, of equal area."""
    hz = np.fft.rfftfreq(_FRAME, 1 / RATE)
    hz, octave = hz[hz <= _TOP_HZ, None], 27 * np.log(2) / np.log(6.4)  # in mels
    mels = np.linspace(0, 15 + octave * np.log2(_TOP_HZ / 1000), BANDS + 2)
    corners = 1000 * np.where(mels < 15, mels / 15, 2 ** ((mels - 15) / octave))
    low, centre, high = corners[:-2], corners[1:-1], corners[2:]
    triangles = np.minimum((hz - low) / (centre - low), (high - hz) / (high - centre)).clip(0) * 2 / (high - low)
    return (_THEIR_FRAME * np.hanning(_FRAME + 1)[:-1]).astype(np.float32), triangles.astype(np.float32)
