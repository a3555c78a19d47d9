"""Excerpts of an audio file as mono samples."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import cast

import av
import numpy as np
from av.container import InputContainer

from skipplay.analysis.container import packets_from, stated_seconds
from skipplay.analysis.formats import Unusable
from skipplay.analysis.sound import RATE, Sound
from skipplay.arrays import Floats

# After a seek, a lossy decoder needs a few frames before its output is right, and MP3's also its bit reservoir.
_RUN_UP_S, _RESERVOIR_BITS = 0.07, 4096
_FILTER_TAIL_S = 0.005
# Resampling frame by frame doubles the cost of decoding, and FFmpeg's FIFO slows as it grows.
_BATCH_SAMPLES = 16384


def decode(
    container: InputContainer,
    *,
    excerpts: int,
    excerpt_seconds: float,
    start_s: float = 0,
    end_s: float | None = None,
) -> tuple[Sound, float]:
    """Return evenly spread excerpts of `start_s` to `end_s`, and that part's real length in seconds."""
    reader = _Reader(container)
    seconds = min(end_s or math.inf, stated_seconds(container)) - start_s
    spans = _spans(seconds, excerpts, excerpt_seconds)
    pieces = [reader.read(start_s + at / RATE, count) for at, count in spans]
    complete = seconds > 0 and all(len(piece) >= 0.9 * span[1] for piece, span in zip(pieces, spans, strict=True))
    if not complete or reader.length_was_guessed_badly():
        seconds = min(end_s or math.inf, _counted_seconds(container)) - start_s
    if not complete:
        pieces = [reader.read(start_s + at / RATE, n) for at, n in _spans(seconds, excerpts, excerpt_seconds)]
    if not any(len(piece) for piece in pieces):
        raise Unusable("no sound could be decoded")
    return Sound(pieces), seconds


def _spans(seconds: float, excerpts: int, excerpt_seconds: float) -> list[tuple[int, int]]:
    """(first sample, count) of each excerpt. A single one starts on the thesis's very sample."""
    total, each = round(seconds * RATE), round(excerpt_seconds * RATE)
    if total <= excerpts * each:
        return [(0, max(0, total))]
    return [(max(0, math.ceil(total * (n + 0.5) / excerpts - each / 2) - 1), each) for n in range(excerpts)]


def _counted_seconds(container: InputContainer) -> float:
    ticks = sum(packet.duration or 0 for packet in packets_from(container, 0))
    return float(ticks * (container.streams.audio[0].time_base or 0))


@dataclass
class _Reader:
    container: InputContainer
    bytes_read: int = 0
    seconds_read: float = 0

    def read(self, start_s: float, count: int) -> Floats:
        """Up to `count` samples from `start_s`."""
        run_up_s = _RUN_UP_S + min(0.2, _RESERVOIR_BITS / (self.container.streams.audio[0].bit_rate or math.inf))
        seek_s = max(0.0, start_s - run_up_s)
        frames = self._frames(seek_s, start_s - seek_s + count / RATE + _FILTER_TAIL_S)
        first = next(frames, None)
        if first is None:
            return np.zeros(0, np.float32)
        early_s = start_s - first.time if start_s and first.time is not None else 0
        early = round(min(max(0.0, early_s), start_s - seek_s + first.samples / first.rate) * RATE)
        return np.concatenate([np.zeros(0, np.float32), *_resampled(first, frames)])[early : early + count]

    def length_was_guessed_badly(self) -> bool:
        """A VBR MP3 with no header gets its length from the bitrate of its first frames."""
        stated = self.container.streams.audio[0].bit_rate
        if self.container.format.name not in ("mp3", "aac") or not stated or not self.seconds_read:
            return False
        return not 0.8 < 8 * self.bytes_read / self.seconds_read / stated < 1.25

    def _frames(self, start_s: float, seconds: float) -> Iterator[av.AudioFrame]:
        decoder = self.container.streams.audio[0].codec_context
        if not decoder.is_open:
            decoder.thread_count = 1
        done, first_s = 0.0, None
        for packet in packets_from(self.container, start_s):
            try:
                frames = decoder.decode(packet)
            except av.FFmpegError:
                continue  # a player steps over a bad packet too
            self.bytes_read += packet.size
            for frame in frames:
                length_s = frame.samples / frame.rate
                if first_s is None:
                    first_s = length_s  # most of the first frame may lie before the start
                done += length_s
                yield frame
            if done >= seconds + (first_s or 0):
                break
        self.seconds_read += done


def _resampled(first: av.AudioFrame, rest: Iterable[av.AudioFrame]) -> Iterator[Floats]:
    converter = _Converter(first)
    for frame in rest:
        frame.pts = None
        try:
            converter.fifo.write(frame)
        except ValueError:  # the rate or the channels changed midway
            yield from converter.drain(last=True)
            converter = _Converter(frame)
        if converter.fifo.samples >= _BATCH_SAMPLES:
            yield from converter.drain()
    yield from converter.drain(last=True)


class _Converter:
    """Frames of one format to mono at RATE."""

    def __init__(self, first: av.AudioFrame) -> None:
        self.graph = graph = av.filter.Graph()
        graph.threads = 1
        graph.link_nodes(
            graph.add_abuffer(sample_rate=first.rate, format=first.format, layout=first.layout),
            # In one step, FFmpeg would resample every channel before mixing them.
            graph.add("aresample", "ochl=mono:osf=flt:rematrix_maxval=1"),
            graph.add("aresample", f"{RATE}:filter_size=16"),
            graph.add("abuffersink"),
        ).configure()
        self.fifo = av.AudioFifo()
        first.pts = None
        self.fifo.write(first)

    def drain(self, *, last: bool = False) -> Iterator[Floats]:
        if (batch := self.fifo.read()) is not None:
            self.graph.push(batch)
        if last:
            self.graph.push(None)
        while True:
            try:
                frame = self.graph.pull()
            except (av.BlockingIOError, av.EOFError):
                return
            assert isinstance(frame, av.AudioFrame)
            yield np.frombuffer(cast(bytes, frame.planes[0]), np.float32, frame.samples)
