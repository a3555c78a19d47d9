"""Signals with known properties, and audio files made of them."""

import os

import numpy as np

from skipplay.analysis.sound import RATE
from skipplay.demo.library import write_audio
from skipplay.demo.styles import compose

# Suffix, encoder and options of every format that the bundled FFmpeg can write.
FORMATS = {
    # The LAME in PyAV 19.2 fails on these signals in stereo at 44.1 kHz.
    "mp3": ("mp3", "libmp3lame", {"rate": 48000, "layout": "stereo", "bit_rate": 128000}),
    "flac": ("flac", "flac", {"rate": 44100, "layout": "stereo"}),
    "vorbis": ("ogg", "vorbis", {"rate": 44100, "layout": "stereo"}),
    "opus": ("opus", "libopus", {"rate": 48000}),
    "aac": ("m4a", "aac", {"rate": 44100}),
    "adts": ("aac", "aac", {"rate": 44100}),
    "alac": ("m4a", "alac", {"rate": 44100}),
    "wav": ("wav", "pcm_s16le", {}),
    "aiff": ("aiff", "pcm_s16be", {"rate": 44100}),
    "wma": ("wma", "wmav2", {"rate": 44100, "bit_rate": 96000}),
    "wavpack": ("wv", "wavpack", {"rate": 44100}),
    "matroska": ("mka", "flac", {}),
    "8 kHz": ("wav", "pcm_s16le", {"rate": 8000}),
    "24 bit 192 kHz": ("wav", "pcm_s24le", {"rate": 192000, "layout": "stereo"}),
    "5.1 centre only": ("flac", "flac", {"rate": 48000, "layout": "5.1"}),
}


def tone(hz, seconds=6, level=0.5):
    return (level * np.sin(2 * np.pi * hz * np.arange(int(seconds * RATE)) / RATE)).astype(np.float32)


def noise(seconds=6, level=0.1, seed=0):
    return level * np.random.default_rng(seed).standard_normal(int(seconds * RATE), np.float32)


def pulsing(hz, seconds=12, carrier=None):
    return (noise(seconds) if carrier is None else carrier) * (0.55 + tone(hz, seconds, 0.45))


def clicks(bpm, seconds=12):
    since_beat = np.arange(int(seconds * RATE)) / RATE % (60 / bpm)
    return (noise(seconds, 0.3) * np.exp(-60 * since_beat)).astype(np.float32)


def frozen_signals():
    """What tests/data/g1c.json was computed from. A linear congruential generator keeps them the same for ever."""
    state, values = 1, []
    for _ in range(8 * RATE):
        state = (1103515245 * state + 12345) % 2**31
        values.append(state / 2**30 - 1)
    hiss = np.array(values, np.float32)
    swell = 0.55 + tone(4, 8, 0.45)
    return [
        0.3 * hiss,
        0.3 * hiss * swell,
        0.1 * hiss + tone(110, 8) * swell,
        0.1 * np.convolve(hiss, np.ones(4), "same") * swell**2,
    ]


def for_the_network():
    """What tests/data/musicnn.json was computed from, with `ridges`."""
    return frozen_signals()[2] * 0.5 + sum(tone(hz, 8, 0.06) for hz in (220, 277, 330, 1760))


def ridges():
    """A patch of log-mel levels."""
    frames, bands = np.mgrid[:187, :96]
    return (3 - bands / 50 + np.sin(frames / 5 + bands**2 / 40) + 0.5 * (frames % 31 < 3)).astype(np.float32)


def song(path, number=0, *, style="piano", seconds=21, form="flac at 22 kHz", gain=1, **tags):
    """A file whose audio depends on `number` and `style` alone."""
    _, codec, options = FORMATS.get(form, ("flac", "flac", {}))
    write_audio(os.fspath(path), gain * compose(style, 50 + number, number, seconds), tags, codec=codec, **options)
    return path
