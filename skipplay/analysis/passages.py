"""A sound as equal passages of six seconds at a normalised level: the input of the texture features."""

from typing import NamedTuple

import numpy as np

from skipplay.analysis.sound import FRAME, Sound
from skipplay.arrays import Floats, Ints

FRAMES = 256
BANDS = 34  # the mel bands up to 9 kHz


class Passages(NamedTuple):
    samples: Floats
    power: Floats  # passages x FRAMES x BANDS; a frame sums to 1 on average
    db: Floats


def passage_frames(sound: Sound) -> Ints:
    """No passage straddles two excerpts. A sound with none so long is repeated to fill one."""
    count = len(sound.mel_power)
    frames = np.concatenate([run[: len(run) // FRAMES * FRAMES] for run in sound.by_excerpt(np.arange(count))])
    return frames if len(frames) else np.arange(max(1, count // FRAMES) * FRAMES) % count


def passages(sound: Sound) -> Passages:
    frames = passage_frames(sound)
    power = sound.mel_power[frames, :BANDS].reshape(-1, FRAMES, BANDS)
    power /= power.sum() / len(frames) + 1e-20
    # The floor, 70 dB down, hides dither and the holes that an encoder leaves.
    return Passages(sound.samples.reshape(-1, FRAME)[frames].ravel(), power, 10 * np.log10(power + 1e-7))
