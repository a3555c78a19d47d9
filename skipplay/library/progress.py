"""What the indexer reports."""

from collections.abc import Sequence
from typing import NamedTuple

from skipplay.library import manifest
from skipplay.library.index import Counts, Index


class Progress(NamedTuple):
    counts: Counts
    edition: str  # changes whenever the player has something new to read
    scanning: bool = False
    left_s: float | None = None
    arriving: int = 0  # files that are still being written
    hanging: Sequence[str] = ()  # drives that the scan had to leave out
    unheard: int = 0  # during the slow stage, the tracks that it has yet to do
    no_music: int = 0  # of the files that failed


def edition_of(index: Index) -> str:
    entries = manifest.listed(index)
    names = (manifest.CATALOG, manifest.MATRIX, manifest.NEURAL, manifest.LOGITS)
    return " ".join(f"{entries[name].file}:{entries[name].rows}" for name in names if name in entries)


def progress_of(index: Index, *, scanning: bool = False) -> Progress:
    return Progress(index.counts(), edition_of(index), scanning, arriving=index.arriving(), no_music=index.no_music())
