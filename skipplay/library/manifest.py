"""The list of the flat files that the player reads, and how much of each is valid.

They are derived from the index. A file is written first and listed after, so a crash between the two
loses nothing, and a file that does not match its entry is built again.
"""

import os
import secrets
import zlib
from typing import NamedTuple, Self

from skipplay.library.index import Index

CATALOG, FIT, EMBEDDING, MATRIX = "catalog", "fit", "embedding", "matrix"
NEURAL_FIT, NEURAL, LOGITS = "neural-fit", "neural", "logits"
# A refit is rare: each doubling during a long pass, and after a pass that grew the library by a fifth.
REFIT_DURING, REFIT_AFTER = 2.0, 1.2
_SEALED_BYTES = 4096


class Entry(NamedTuple):
    file: str
    rows: int
    size: int  # bytes
    seal: int  # a checksum of the first bytes
    holes: list[int]  # rows of zeros: tracks that were away when the feature was first needed

    @classmethod
    def of(cls, folder: str, file: str, rows: int, holes: list[int] | None = None) -> Self:
        path = os.path.join(folder, file)
        size = os.path.getsize(path)
        return cls(file, rows, size, _seal(path, size), holes or [])

    def is_intact(self, folder: str) -> bool:
        path = os.path.join(folder, self.file)
        try:
            return os.path.getsize(path) >= self.size and _seal(path, self.size) == self.seal
        except OSError:
            return False


Manifest = dict[str, Entry]


def listed(index: Index) -> Manifest:
    return {name: Entry(*fields) for name, fields in (index.meta("manifest") or {}).items()}


def intact(index: Index) -> Manifest:
    return {name: entry for name, entry in listed(index).items() if entry.is_intact(index.folder)}


def new_file(name: str) -> str:
    """Never a name used before: the player may still have the old file open."""
    return f"{name}.{secrets.token_hex(4)}.bin"


def remove_unlisted(folder: str, manifest: Manifest) -> None:
    kept = {entry.file for entry in manifest.values()}
    for file in os.listdir(folder):
        if file.endswith(".bin") and file not in kept:
            os.remove(os.path.join(folder, file))


def _seal(path: str, size: int) -> int:
    with open(path, "rb") as file:
        return zlib.crc32(file.read(min(size, _SEALED_BYTES)))
