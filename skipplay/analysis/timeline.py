"""Recorded streams and chained Ogg files, whose times cannot be trusted, and which are read without seeking."""

import mmap
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise

import av
from av.container import InputContainer

from skipplay.analysis.container import decoded, lasting, packets_from

_PAST_THE_FIRST_PAGE = 260  # packets, for in Ogg those of the first page count from 0
_LATE_S = 1
_LARGEST_OGG_PAGE = 65_307
_BEGINS_A_STREAM = re.compile(rb"OggS\x00\x02")
_SAME_LINK_BYTES = 512  # streams that begin together


def has_odd_timeline(container: InputContainer) -> bool:
    """Its times start late, as in a recorded stream, or start again in each link of a chained Ogg."""
    if not container.format.name.startswith(("ogg", "matroska")):
        return False
    head = list(islice(packets_from(container, 0), _PAST_THE_FIRST_PAGE))
    if head and (head[-1].pts or 0) * (head[-1].time_base or 0) > 2 * lasting(container, head) + _LATE_S:
        return True
    return container.format.name == "ogg" and _is_chained(container.name)


def frames_in_turn(path: str) -> Iterator[av.AudioFrame]:
    """Each link of a chain is opened by itself, or FFmpeg would decode it with the first one's codebooks."""
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        found = [page.start() for page in _BEGINS_A_STREAM.finditer(data)] if data[:4] == b"OggS" else []
        starts = [0, *(start for before, start in pairwise(found) if start - before > _SAME_LINK_BYTES), len(data)]
    for start, end in pairwise(starts):
        url = f"subfile,,start,{start},end,{end},,:{os.path.abspath(path)}"
        with suppress(av.FFmpegError, IndexError), av.open(url, options={"format_whitelist": "ogg,matroska"}) as link:
            stream = link.streams.audio[0]
            yield from decoded(stream, link.demux(stream))


def _is_chained(path: str) -> bool:
    """Its last page has another serial number than its first."""
    with open(path, "rb") as file:
        first = file.read(18)
        file.seek(max(0, file.seek(0, os.SEEK_END) - _LARGEST_OGG_PAGE))
        _, found, last = file.read().rpartition(b"OggS\0")
    return bool(found) and last[9:13] != first[14:]
