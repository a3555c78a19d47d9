"""Opening an audio file with FFmpeg, and nothing that merely points at one."""

import math
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, dropwhile, islice
from operator import attrgetter
from typing import TypeAlias

import av
from av.container import InputContainer

from skipplay.analysis.formats import DEMUXERS, LARGEST_TAG, Unusable, id3_size

Packet: TypeAlias = "av.Packet[av.AudioStream]"

# Without fastseek, FFmpeg reads an MP3 from its start to reach each excerpt.
_OPTIONS = {"format_whitelist": ",".join(DEMUXERS), "fflags": "+fastseek"}
# FFmpeg expects no such tag before these.
_BEHIND_ID3 = {b"MAC ": "ape", b"MPCK": "mpc8", b"MP+": "mpc", b"wvpk": "wv", b"tBaK": "tak"}


@contextmanager
def open_audio(path: str) -> Iterator[InputContainer]:
    """Yield a container with an audio stream. OSError means that the file itself is out of reach."""
    with open(path, "rb") as file:
        if not (start := file.read(10)):
            raise Unusable("the file is empty")
        file.seek(tag_size := id3_size(start))
        magic = file.read(4) if tag_size else b""
    kind = next((kind for known, kind in _BEHIND_ID3.items() if magic.startswith(known)), None)
    skipped = {"skip_initial_bytes": str(tag_size)} if kind or tag_size > LARGEST_TAG else {}
    try:
        # An absolute path cannot be mistaken for a protocol such as `concat:`.
        container = av.open(os.path.abspath(path), format=kind, options=_OPTIONS | skipped)
    except av.FFmpegError as error:
        raise Unusable("not audio in a format that skipplay reads") from error
    with container:
        if not container.streams.audio or container.streams.audio[0].codec_context is None:
            raise Unusable("the file holds no audio stream that can be decoded")
        yield container


def tags_of(container: InputContainer) -> dict[str, str]:
    """Outside Ogg, a stream's title is a name such as "Stereo"."""
    own = container.streams.audio[0].metadata
    is_ogg = container.format.name == "ogg"
    return {name: text for name, text in own.items() if is_ogg or name != "title"} | container.metadata


def is_video(container: InputContainer) -> bool:
    return any(not stream.disposition & av.stream.Disposition.attached_pic for stream in container.streams.video)


def is_length_guessed(container: InputContainer) -> bool:
    """FFmpeg takes that of Musepack from its last block, and that of a stream with no header from its bitrate."""
    name, stream = container.format.name, container.streams.audio[0]
    if name not in ("mp3", "aac") or not (bit_rate := stream.codec_context.bit_rate):
        return name.startswith("mpc")
    starts = [share * stated_seconds(container) for share in (0.25, 0.5, 0.75)]
    sample = [packet for start_s in starts for packet in islice(packets_from(container, start_s), 16)]
    ratio = bit_rate * lasting(container, sample) / max(1, 8 * sum(packet.size for packet in sample))
    return abs(ratio - 1) > (0.25 if stream.start_time else 0.005)  # only an encoder's header gives a start time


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
