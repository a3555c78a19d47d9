"""Four small synthesisers. An artist fixes the instruments, and a track the notes."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from skipplay.arrays import Floats

RATE = 22050
_MINOR, _MAJOR = np.array([0, 3, 5, 7, 10, 12]), np.array([0, 2, 4, 7, 9, 12, 14, 16])


def _tone(semitone: float, seconds: float, partials: list[float], decay: float) -> Floats:
    time = np.arange(int(seconds * RATE), dtype=np.float32) / RATE
    turn = np.float32(2 * np.pi * 220 * 2 ** (semitone / 12)) * time
    wave = sum(level * np.sin(n * turn) for n, level in enumerate(partials, 1))
    tone: Floats = wave * np.exp(-decay * time) * np.minimum(1, 200 * np.minimum(time, seconds - time))
    return tone


def _hiss(notes: Generator, seconds: float, decay: float) -> Floats:
    noise = np.diff(notes.standard_normal(int(seconds * RATE) + 1, np.float32))
    return noise * np.exp(-decay * np.arange(len(noise), dtype=np.float32) / RATE)


def _kick(hz: float) -> Floats:
    time = np.arange(RATE // 4) / RATE
    kick: Floats = np.sin(2 * np.pi * hz * (time + 0.06 * (1 - np.exp(-40 * time)))) * np.exp(-14 * time)
    return kick


def _lay(mix: Floats, step_s: float, sound: Callable[[int], Floats], offset_s: float = 0) -> None:
    for step, start in enumerate(np.arange(offset_s * RATE, len(mix), step_s * RATE).astype(int)):
        piece = sound(step)[: len(mix) - start]
        mix[start : start + len(piece)] += piece


def club(mix: Floats, artist: Generator, notes: Generator) -> None:
    beat, kick, bright = (
        60 / (artist.uniform(120, 130) + notes.uniform(-2, 2)),
        _kick(artist.uniform(45, 60)),
        artist.uniform(0.2, 0.6),
    )
    riff = [
        _tone(note, beat / 2, [1, bright, bright / 2], 7) for note in notes.choice(_MINOR, 8) - notes.integers(16, 24)
    ]
    _lay(mix, beat, lambda _: kick)
    _lay(mix, beat, lambda _: 0.08 * _hiss(notes, 0.1, 50), beat / 2)
    _lay(mix, beat, lambda step: 0.4 * riff[step % 8], beat / 2)


def piano(mix: Floats, artist: Generator, notes: Generator) -> None:
    beat, soft, key = (
        artist.uniform(0.35, 0.5) + notes.uniform(0, 0.05),
        artist.uniform(0.3, 0.5),
        int(notes.integers(-3, 6)),
    )
    keys = [_tone(note + key, 1.6, [soft**n for n in range(5)], 3) for note in (*_MAJOR, -12, -5, -8)]
    _lay(mix, beat, lambda _: notes.uniform(0.5, 1) * keys[notes.integers(8)])
    _lay(mix, 4 * beat, lambda _: keys[notes.integers(8, 11)])


def metal(mix: Floats, artist: Generator, notes: Generator) -> None:
    beat, drive = 60 / (artist.uniform(165, 190) + notes.uniform(-4, 4)), artist.uniform(6, 14)
    roots = notes.choice(_MINOR, 4) - notes.integers(14, 22)
    chords = [
        np.tanh(drive * (_tone(root, beat / 2, [1, 0.5], 4) + _tone(root + 7, beat / 2, [1, 0.5], 4))) for root in roots
    ]
    _lay(mix, beat / 2, lambda step: 0.5 * chords[step // 4 % 4])
    _lay(mix, 2 * beat, lambda _: 0.25 * _hiss(notes, 0.3, 14), beat)
    _lay(mix, beat, lambda _: 0.06 * _hiss(notes, 0.4, 3))


def ambient(mix: Floats, artist: Generator, notes: Generator) -> None:
    length, air, key = artist.uniform(5, 7), artist.uniform(0.05, 0.3), notes.integers(-10, 2)
    pads = [_tone(note + key, length, [1, air], 0) + _tone(note + key + 0.06, length, [1], 0) for note in _MAJOR[:6]]
    swell = np.hanning(len(pads[0]))
    _lay(mix, length / 4, lambda _: swell * pads[notes.integers(6)])


STYLES = {"club": club, "piano": piano, "metal": metal, "ambient": ambient}


def compose(style: str, artist: int, track: int, seconds: float) -> Floats:
    """Mono samples at RATE; the same arguments give the same music."""
    mix, number = np.zeros(int(seconds * RATE), np.float32), list(STYLES).index(style)
    notes = np.random.default_rng([number, artist, track, 1])
    STYLES[style](mix, np.random.default_rng([number, artist]), notes)
    mix *= 0.5 / np.abs(mix).max()
    mix += 0.001 * notes.standard_normal(len(mix), np.float32)  # every recording has some hiss
    return mix
