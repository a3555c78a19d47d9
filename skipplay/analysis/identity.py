"""A track's identity: a digest of a few pieces of its encoded audio, untouched by tags or names."""

import hashlib
import os
from collections import deque
from itertools import islice

from av.container import InputContainer

from skipplay.analysis.container import packets_from, stated_seconds

# Retagging these renumbers or rewrites the framing around the audio, so bytes cannot be compared.
_PAGED = ("ogg", "matroska")
_PROBES = 5
_PROBE_BYTES = 2048


def identify(container: InputContainer, path: str) -> bytes:
    """Read some tens of kilobytes, however long the file. A copy cut short gets another digest."""
    digest = hashlib.blake2b(digest_size=16)
    seconds = stated_seconds(container)
    head = list(islice(packets_from(container, 0), 8))
    for packet in head:
        digest.update(packet)
    if container.format.name.startswith(_PAGED):
        digest.update(f"{seconds:.2f}".encode())
        for share in (0.3, 0.6):
            for packet in islice(packets_from(container, seconds * share), 8):
                digest.update(packet)
    else:
        first = (head[0].pos or 0) if head else 0
        length = _last_position(container, seconds, path) - first
        digest.update(str(length).encode())
        with open(path, "rb", buffering=0) as file:
            for probe in range(_PROBES):
                file.seek(first + max(0, length) * probe // _PROBES)
                digest.update(file.read(max(0, min(_PROBE_BYTES, length // _PROBES))))
    return digest.digest()


def track_id(digest: bytes, start_s: float = 0, end_s: float | None = None) -> int:
    """The id of a whole file, or of one part of it: a signed 64-bit number, as SQLite holds."""
    if start_s or end_s:
        digest = hashlib.blake2b(digest + f"{start_s:.3f}-{end_s or 0:.3f}".encode()).digest()
    return int.from_bytes(digest[:8], "big", signed=True)


def _last_position(container: InputContainer, seconds: float, path: str) -> int:
    """Where the last packet starts, which leaves out any tags after it."""
    # The second try is for a file that ends before its header says.
    for start_s in (max(0.0, seconds - 0.5), max(0.0, seconds * 0.9 - 5)):
        positions = (packet.pos for packet in packets_from(container, start_s))
        if last := deque((at for at in positions if at is not None), maxlen=1):
            return last[0]
    return os.path.getsize(path)
