"""Excerpts of an audio file as mono samples."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import cast

import av
import av.filter
import numpy as np
from av.container import InputContainer

from skipplay.analysis.container import (
    decoded,
    is_length_guessed,
    lasting,
    packets_from,
    stated_seconds,
)
from skipplay.analysis.formats import Unusable
from skipplay.analysis.sound import RATE, SHORTEST_S, Sound
from skipplay.analysis.timeline import frames_in_turn, has_odd_timeline
from skipplay.arrays import Floats

# After a seek, a lossy decoder needs a few frames before its output is right, and MP3's also its bit reservoir.
_RUN_UP_S, _RESERVOIR_BITS = 0.07, 4096
_FILTER_TAIL_S = 0.005
# Resampling frame by frame doubles the cost of decoding, and FFmpeg's FIFO slows as it grows.
_BATCH_SAMPLES = 16384
_SILENT_PEAK = 10 ** (-66 / 20)
_PROBE_S, _MOST_PROBES = 0.1, 400


def decode(
    container: InputContainer,
    *,
    excerpts: int,
    excerpt_seconds: float,
    start_s: float = 0,
    end_s: float | None = None,
) -> tuple[Sound, float]:
    """Return evenly spread excerpts of `start_s` to `end_s`, and that part's real length in seconds."""

    def read(seconds: float) -> tuple[list[Floats], bool]:
        spans = _spans(seconds, excerpts, excerpt_seconds)
        pieces = [_read(container, start_s + first / RATE, count) for first, count in spans]
        return pieces, all(len(piece) >= 0.9 * count > 0 for piece, (_, count) in zip(pieces, spans, strict=True))

    container.streams.audio[0].codec_context.thread_count = 1
    if not (start_s or end_s) and has_odd_timeline(container):
        return _without_seeking(container.name, excerpts, excerpt_seconds)
    seconds = min(end_s or math.inf, stated_seconds(container)) - start_s
    pieces, complete = read(seconds)
    if not complete or is_length_guessed(container):
        seconds = min(end_s or math.inf, _counted_seconds(container)) - start_s
    if not complete:
        pieces, _ = read(seconds)
    if seconds > 2 * excerpts * excerpt_seconds and any(map(_is_half_silent, pieces)):
        pieces = _where_it_sounds(container, start_s, seconds, excerpts, excerpt_seconds) or pieces
    if stated_seconds(container) >= SHORTEST_S and not any(len(piece) for piece in pieces):
        raise Unusable("no sound could be decoded")
    return Sound(pieces), seconds


def _spans(seconds: float, excerpts: int, excerpt_seconds: float) -> list[tuple[int, int]]:
    """(first sample, count) of each excerpt. A single one starts on the thesis's very sample."""
    total, each = round(seconds * RATE), round(excerpt_seconds * RATE)
    if total <= excerpts * each:
        return [(0, max(0, total))]
    return [(max(0, math.ceil(total * (n + 0.5) / excerpts - each / 2) - 1), each) for n in range(excerpts)]


def _counted_seconds(container: InputContainer) -> float:
    packets = packets_from(container, 0)
    if container.format.name.startswith("mpc"):  # its packets state no length
        return sum(frame.samples / frame.rate for frame in decoded(container.streams.audio[0], packets))
    return lasting(container, packets)


def _is_half_silent(piece: Floats) -> bool:
    middle = len(piece) // 2
    return any(len(half) and max(half.max(), -half.min()) < _SILENT_PEAK for half in (piece[:middle], piece[middle:]))


def _where_it_sounds(
    container: InputContainer, start_s: float, seconds: float, excerpts: int, excerpt_seconds: float
) -> list[Floats]:
    """Excerpts that are spread over the stretches with sound, as for a hidden track after minutes of silence."""
    step_s = max(excerpt_seconds / 2, seconds / _MOST_PROBES)
    times = np.arange(start_s, start_s + seconds - _PROBE_S, step_s)
    sounds = np.array([not _is_half_silent(_read(container, at, round(_PROBE_S * RATE))) for at in times])
    steps = math.ceil(excerpt_seconds / step_s)
    starts = times[:-steps][sounds[:-steps] & sounds[steps:]]
    if not len(starts):
        starts = times[sounds]
    chosen = dict.fromkeys(starts[(2 * n + 1) * len(starts) // (2 * excerpts)] for n in range(excerpts) if len(starts))
    return [_read(container, at, round(min(excerpt_seconds, start_s + seconds - at) * RATE)) for at in chosen]


def _without_seeking(path: str, excerpts: int, excerpt_seconds: float) -> tuple[Sound, float]:
    seconds, passed_s = sum(frame.samples / frame.rate for frame in frames_in_turn(path)), 0.0

    def counted() -> Iterator[av.AudioFrame]:
        nonlocal passed_s
        for frame in frames_in_turn(path):
            passed_s += frame.samples / frame.rate
            yield frame

    pieces, frames = [], counted()
    for first, count in _spans(seconds, excerpts, excerpt_seconds):
        frame = next((frame for frame in frames if passed_s > first / RATE), None)
        pieces.append(_samples(frame, frames, 0, count))
    return Sound(pieces), seconds


def _read(container: InputContainer, start_s: float, count: int) -> Floats:
    """Up to `count` samples from `start_s`."""
    stream = container.streams.audio[0]
    seek_s = max(0.0, start_s - _RUN_UP_S - min(0.2, _RESERVOIR_BITS / (stream.codec_context.bit_rate or math.inf)))
    frames = decoded(stream, packets_from(container, seek_s))
    frame, early_s = next(frames, None), 0.0
    if start_s and frame and frame.time is not None:
        early_s = min(max(0.0, start_s - frame.time), start_s - seek_s + frame.samples / frame.rate)
    return _samples(frame, frames, early_s, count)


def _samples(frame: av.AudioFrame | None, frames: Iterator[av.AudioFrame], early_s: float, count: int) -> Floats:
    """Up to `count`, from `early_s` into that frame."""
    pieces: list[Floats] = [np.zeros(0, np.float32)]
    left_s = early_s + count / RATE + _FILTER_TAIL_S
    while frame is not None:  # once, unless the rate or the channels change midway
        frame, left_s = _resample(frame, frames, left_s, pieces)
    return np.concatenate(pieces)[round(early_s * RATE) :][:count]


def _resample(
    first: av.AudioFrame, rest: Iterator[av.AudioFrame], left_s: float, pieces: list[Floats]
) -> tuple[av.AudioFrame | None, float]:
    """Add `left_s` of frames to `pieces`, as mono at RATE. Stops early at a frame in another format, and returns it."""
    graph, fifo = av.filter.Graph(), av.AudioFifo()
    graph.threads = 1
    graph.link_nodes(
        graph.add_abuffer(sample_rate=first.rate, format=first.format, layout=first.layout),
        # In one step, FFmpeg would resample every channel before mixing them.
        graph.add("aresample", "ochl=mono:osf=fltp:rematrix_maxval=1"),
        graph.add("aresample", f"{RATE}:osf=fltp:filter_size=16"),
        graph.add("abuffersink"),
    ).configure()

    def pull() -> None:
        mono = cast(av.AudioFrame, graph.pull())
        pieces.append(np.frombuffer(cast(bytes, mono.planes[0]), np.float32, mono.samples))

    frames, write, longest, other = chain([first], rest), fifo.write, max(1024, first.samples), None
    while left_s > 0 and other is None:
        try:
            # This runs a thousand times a track, so it does as little as it can.
            for frame in islice(frames, math.ceil(min(_BATCH_SAMPLES, left_s * first.rate) / longest)):
                frame.pts = None
                write(frame)
        except ValueError:
            other = frame
        if (batch := fifo.read()) is None:
            break
        graph.push(batch)
        left_s -= batch.samples / first.rate
        with suppress(av.BlockingIOError):
            pull()
    graph.push(None)
    with suppress(av.EOFError):
        while True:
            pull()
    return other if other is not first else None, left_s
