"""The digest that release 0.1.0 took of a file. Its stores name tracks by it, so this must never change."""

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


def former_digest(container: InputContainer, path: str) -> bytes:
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


def _last_position(container: InputContainer, seconds: float, path: str) -> int:
    """Where the last packet starts."""
    # The second try is for a file that ends before its header says.
    for start_s in (max(0.0, seconds - 0.5), max(0.0, seconds * 0.9 - 5)):
        positions = (packet.pos for packet in packets_from(container, start_s))
        if last := deque((at for at in positions if at is not None), maxlen=1):
            return last[0]
    return os.path.getsize(path)
