"""Opening an audio file with FFmpeg, and nothing that merely points at one."""

import math
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, dropwhile
from operator import attrgetter
from typing import TypeAlias

import av
from av.container import InputContainer

from skipplay.analysis.formats import DEMUXERS, Unusable

Packet: TypeAlias = "av.Packet[av.AudioStream]"

# Without fastseek, FFmpeg reads an MP3 from its start to reach each excerpt.
_OPTIONS = {"format_whitelist": ",".join(DEMUXERS), "fflags": "+fastseek"}


@contextmanager
def open_audio(path: str) -> Iterator[InputContainer]:
    """Yield a container with an audio stream. OSError means that the file itself is out of reach."""
    with open(path, "rb") as file:
        if not file.read(1):
            raise Unusable("the file is empty")
    try:
        # An absolute path cannot be mistaken for a protocol such as `concat:`.
        container = av.open(os.path.abspath(path), options=_OPTIONS)
    except av.FFmpegError as error:
        raise Unusable("not audio in a format that skipplay reads") from error
    with container:
        if not container.streams.audio or container.streams.audio[0].codec_context is None:
            raise Unusable("the file holds no audio stream that can be decoded")
        yield container


def stated_seconds(container: InputContainer) -> float:
    """The length that the header claims, or 0."""
    stream = container.streams.audio[0]
    if stream.duration and stream.time_base:
        return max(0.0, float(stream.duration * stream.time_base))
    return max(0.0, (container.duration or 0) / av.time_base)


def lasting(container: InputContainer, packets: Iterable[Packet]) -> float:
    """In seconds."""
    return float(sum(packet.duration or 0 for packet in packets) * (container.streams.audio[0].time_base or 0))


def packets_from(container: InputContainer, start_s: float) -> Iterator[Packet]:
    """The audio packets from `start_s` on. Damage ends them; it is not an error."""
    stream = container.streams.audio[0]
    target = int(start_s / (stream.time_base or 1))
    try:
        container.seek(target, stream=stream)
    except av.FFmpegError:
        if start_s > 0:
            return
    try:
        packets = filter(attrgetter("size"), container.demux(stream))
        # Some formats seek to a page up to a second early, which need not be decoded.
        yield from dropwhile(lambda each: target > 0 and (each.pts or target) + (each.duration or 1) <= target, packets)
    except (av.FFmpegError, IndexError):  # PyAV raises IndexError when a stream appears midway
        return


def decoded(stream: av.AudioStream, packets: Iterator[Packet]) -> Iterator[av.AudioFrame]:
    while True:
        with suppress(av.FFmpegError):  # a player steps over a bad packet too
            yield from chain.from_iterable(map(stream.codec_context.decode, packets))
            return


def frames_between(container: InputContainer, start_s: float, end_s: float | None) -> Iterator[av.AudioFrame]:
    """To the nearest frame."""
    left_s = math.inf if end_s is None else end_s - start_s
    for frame in decoded(container.streams.audio[0], packets_from(container, start_s)):
        left_s -= frame.samples / frame.rate
        yield frame
        if left_s <= 0:
            return
