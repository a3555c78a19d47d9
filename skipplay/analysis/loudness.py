"""EBU R128 loudness, by FFmpeg's meter. Importing this imports no NumPy, since the first track waits for it."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

import av
import av.filter
from av.container import InputContainer

from skipplay.analysis.container import frames_between

STEP_S, WINDOW_S = 0.1, 0.4  # of the momentary loudness
_UNFILLED = 3  # the first readings, which cover less than a window
_GATE_LUFS = -70  # what the meter reads for silence
_EXCERPT_S = 1
_BATCH_SAMPLES = 8192


class Reading:
    """Iterating gives the momentary loudness of each window in LUFS, and brings `lufs` and `seconds` up to date."""

    def __init__(self, frames: Iterable[av.AudioFrame]) -> None:
        self._frames = iter(frames)
        self.lufs: float | None = None  # integrated; None for silence
        self.seconds = 0.0

    def __iter__(self) -> Iterator[float]:
        for count, frame in enumerate(_metered(self._frames)):
            self.seconds += frame.samples / frame.rate
            values = frame.metadata
            if count >= _UNFILLED and "lavfi.r128.M" in values:
                momentary, integrated = float(values["lavfi.r128.M"]), float(values["lavfi.r128.I"])
                self.lufs = integrated if _GATE_LUFS < integrated < math.inf else None
                yield -math.inf if math.isnan(momentary) else momentary


def estimate(container: InputContainer, start_s: float, seconds: float, excerpts: int) -> float | None:
    """In LUFS. Many short excerpts come closer to the whole than a few long ones."""
    firsts = [start_s + seconds * (n + 0.5) / excerpts - _EXCERPT_S / 2 for n in range(excerpts)]
    spans = [(first, first + _EXCERPT_S) for first in firsts]
    if seconds <= excerpts * _EXCERPT_S:
        spans = [(start_s, start_s + seconds)]
    reading = Reading(chain.from_iterable(frames_between(container, *span) for span in spans))
    for _ in reading:
        pass
    return reading.lufs


def together(parts: Iterable[tuple[float, float]]) -> float | None:
    """The loudness of these (LUFS, seconds), one after the other."""
    weighed = [(10 ** (lufs / 10) * seconds, seconds) for lufs, seconds in parts if seconds > 0]
    return 10 * math.log10(sum(each for each, _ in weighed) / sum(each for _, each in weighed)) if weighed else None


def _metered(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    if (first := next(frames, None)) is None:
        return
    graph, fifo = av.filter.Graph(), av.AudioFifo()
    graph.threads = 1
    graph.link_nodes(
        graph.add_abuffer(sample_rate=first.rate, format=first.format, layout=first.layout),
        graph.add("ebur128", "metadata=1:dualmono=1"),  # mono sounds from both speakers
        graph.add("abuffersink"),
    ).configure()

    def flushed() -> Iterator[av.AudioFrame]:
        if batch := fifo.read():
            graph.push(batch)
        with suppress(av.BlockingIOError):
            while isinstance(frame := graph.pull(), av.AudioFrame):
                yield frame

    with suppress(ValueError):  # the rate or the channels change midway, and the reading ends there
        for frame in chain([first], frames):
            frame.pts = None
            fifo.write(frame)
            if fifo.samples >= _BATCH_SAMPLES:
                yield from flushed()
    yield from flushed()
