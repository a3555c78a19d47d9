"""A track's identity: a digest of a few pieces of its encoded audio.

It does not depend on the file's name, on tags before or after the audio, or on how FFmpeg cuts the audio
into packets. It reads some tens of kilobytes however long the file, and a copy cut short gets another.
"""

import hashlib
import os
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from av.container import InputContainer

from skipplay.analysis.container import Packet, packets_from, stated_seconds

# Retagging or remuxing these rewrites the framing around the audio, so only the packets' contents count.
_PAGED = ("ogg", "matroska")
# In these, nothing says where the audio ends: it runs up to the tags, which FFmpeg may hand out as a packet.
_BARE = ("aac", "ape", "flac", "mp3", "mpc", "mpc8", "wv")
_PROBES, _PROBE_BYTES = 6, 2048
_HEAD_PACKETS, _PROBE_PACKETS = 48, 4
_FIRST_PROBE_S = 7
_INTO_A_PACKET_S = 0.311  # far from the edges of Opus's packets, which containers round differently


def digest(container: InputContainer, path: str) -> bytes:
    pieces = _packets(container) if container.format.name.startswith(_PAGED) else _bytes(container, path)
    return hashlib.blake2b(b"".join(pieces), digest_size=16).digest()


def track_id(of_file: bytes, start_s: float = 0, end_s: float | None = None) -> int:
    """The id of a whole file, or of one part of it: a signed 64-bit number, as SQLite holds."""
    if start_s or end_s:
        of_file = hashlib.blake2b(of_file + f"{start_s:.3f}-{end_s or 0:.3f}".encode()).digest()
    return int.from_bytes(of_file[:8], "big", signed=True)


def _packets(container: InputContainer) -> Iterator[bytes]:
    """The first packets, the last ones, and a few at fixed times between, which no estimate of the length moves."""
    head = list(islice(packets_from(container, -1), _HEAD_PACKETS))  # an encoder's delay lies before 0
    yield from map(bytes, head)
    origin_s = float((head[0].pts or 0) * (head[0].time_base or 0)) if head else 0
    probe_s = _FIRST_PROBE_S
    while probe_s + _INTO_A_PACKET_S < stated_seconds(container):
        yield from map(bytes, islice(packets_from(container, origin_s + probe_s + _INTO_A_PACKET_S), _PROBE_PACKETS))
        probe_s *= 3
    yield from map(bytes, _last_packets(container))


def _bytes(container: InputContainer, path: str) -> Iterator[bytes]:
    """The audio's length in bytes, and evenly spread pieces from its first byte to its last."""
    start = next((packet.pos or 0 for packet in packets_from(container, 0)), 0)
    with open(path, "rb", buffering=0) as file:
        end = _before_trailing_tags(file)
        if container.format.name not in _BARE and (last := _last_packets(container)):
            end = min(end, (last[-1].pos or end) + last[-1].size)
        length = max(0, end - start)
        yield str(length).encode()
        size = min(_PROBE_BYTES, length)
        for probe in range(_PROBES):
            file.seek(start + (length - size) * probe // (_PROBES - 1))
            yield file.read(size)


def _last_packets(container: InputContainer) -> deque[Packet]:
    seconds = stated_seconds(container)
    # The second try is for a file that ends before its header says.
    for start_s in (seconds - 1, seconds * 0.9 - 5):
        if last := deque(packets_from(container, max(0.0, start_s)), _PROBE_PACKETS):
            break
    return last


def _before_trailing_tags(file: BinaryIO) -> int:
    """Taggers append ID3v1, Lyrics3, APEv2 and ID3v2, in any order."""
    end = file.seek(0, os.SEEK_END)
    while True:
        start = file.seek(max(0, end - 5200))  # the longest tag that does not state its size is Lyrics3 v1
        size = _last_tag_size(file.read(end - start))
        if not 0 < size <= end:
            return end
        end -= size


def _last_tag_size(tail: bytes) -> int:
    if tail[-32:].startswith(b"APETAGEX"):
        has_header = tail[-9] & 0x80
        return int.from_bytes(tail[-20:-16], "little") + (32 if has_header else 0)
    if tail.endswith(b"LYRICS200") and tail[-15:-9].isdigit():
        return int(tail[-15:-9]) + 15
    if tail.endswith(b"LYRICSEND") and b"LYRICSBEGIN" in tail:
        return len(tail) - tail.rindex(b"LYRICSBEGIN")
    if tail[-10:].startswith(b"3DI\x04"):
        return sum(byte << 7 * place for place, byte in enumerate(reversed(tail[-4:]))) + 20
    if tail[-128:].startswith(b"TAG"):
        return 128 + (227 if tail[-355:].startswith(b"TAG+") else 0)
    return 0
