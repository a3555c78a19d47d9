"""The analysed library at one moment: its catalog and its distances."""

import math
import os
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from skipplay.analysis.layout import QUALITIES
from skipplay.arrays import Floats, Ints
from skipplay.library import manifest as manifests
from skipplay.library.embeddings import embedding_of
from skipplay.library.index import DamagedIndex, Index, Reader, index_file
from skipplay.library.manifest import CATALOG, LOGITS, MATRIX, Manifest
from skipplay.library.tables import RECORD, FileTable
from skipplay.library.track import Track, TrackId
from skipplay.radio.catalog import Catalog
from skipplay.radio.plays import NO_SLOT, Slot
from skipplay.similarity.distances import Block, Dense, Distances
from skipplay.similarity.learned import Learned
from skipplay.similarity.matrix import Precomputed
from skipplay.similarity.measures import G1C, G1C_PLUS, Measure
from skipplay.similarity.recipe import Recipe


def load(index: Index, measure: Measure, *, or_best: bool = False) -> "Snapshot":
    """With `or_best`, a default measure stands in while the one asked for covers fewer tracks."""
    while True:
        listed = manifests.listed(index)
        manifest = manifests.intact(index)
        choices = (measure, G1C_PLUS, G1C) if or_best else (measure,)
        try:
            if manifest == listed or manifests.listed(index) == listed:
                return Snapshot(index.folder, manifest, max(choices, key=lambda each: _coverage(manifest, each)))
        except FileNotFoundError:  # the indexer replaced a file just now
            continue


def coverage(index: Index, measure: Measure) -> int:
    """How many tracks a snapshot would have."""
    return _coverage(manifests.intact(index), measure)


def _tables(measure: Measure) -> list[str]:
    return [embedding_of(measure).table if kind == "texture" else kind for kind in measure.kinds]


def _coverage(manifest: Manifest, measure: Measure) -> int:
    needed = [CATALOG, *_tables(measure)]
    if not all(name in manifest for name in (*needed, *([embedding_of(measure).fit] if measure.learned else []))):
        return 0
    return min(manifest[name].rows for name in needed)


class Snapshot:
    """Holds its files open, so it stays whole whatever the indexer does next."""

    def __init__(self, folder: str, manifest: Manifest, measure: Measure) -> None:
        self.folder, self.manifest, self.measure = folder, manifest, measure
        self.reader = Reader(folder)
        size = _coverage(manifest, measure)
        names = _tables(measure) if size else []
        self.tables = {name: FileTable(folder, manifest[name], size) for name in names}
        heard = manifest.get(LOGITS)
        self.logits = FileTable(folder, heard, min(size, heard.rows)) if heard else None  # of the network's tags
        records = (
            np.fromfile(os.path.join(folder, manifest[CATALOG].file), RECORD, size) if size else np.zeros(0, RECORD)
        )
        if len(records) < size:
            raise DamagedIndex
        self.ids, self.files = records["id"].copy(), records["file"].copy()
        self._analysed = np.ones(size, bool)
        for name in names:
            self._analysed[[hole for hole in manifest[name].holes if hole < size]] = False
        profiles = self.tables["profile"][:] if size else np.zeros((0, len(QUALITIES) + 12), np.float32)
        self.qualities: Floats = profiles[:, : len(QUALITIES)]
        artists = records["keys"]["artists"].T
        self.catalog = Catalog(
            available=records["available"] & self._analysed,
            seconds=records["seconds"].copy(),
            christmas=records["keys"]["christmas"].copy(),
            artists=np.ascontiguousarray(artists[artists.any(axis=1)]),
            album=records["keys"]["album"].copy(),
            song=records["keys"]["song"].copy(),
            pitches=profiles[:, len(QUALITIES) :].T,
        )
        self.distances = self._distances() if size else Dense(np.zeros((0, 0), np.float32))

    def __len__(self) -> int:
        return len(self.ids)

    def slots(self, ids: Iterable[int | None] | Ints) -> Ints:
        """Each track's row, or NO_SLOT."""
        wanted = ids if isinstance(ids, np.ndarray) else np.array([track or 0 for track in ids], np.int64)
        if not len(self):
            return np.full(len(wanted), NO_SLOT)
        slots = self._by_id[self._sorted_ids.searchsorted(wanted).clip(max=len(self) - 1)]
        return np.where((self.ids[slots] == wanted) & self._analysed[slots], slots, NO_SLOT)

    @property
    def embedding(self) -> Floats:
        """Of a learned measure: tracks x (the point, then its extras)."""
        return self.tables[embedding_of(self.measure).table][:]

    def is_damaged(self) -> bool:
        """Whether the cache has been deleted, or a file cut short, since it was opened."""
        cut_short = any(table.size() < self.manifest[name].size for name, table in self.tables.items())
        return cut_short or (bool(self.tables) and not os.path.exists(index_file(self.folder)))

    def slot(self, track_id: TrackId | None) -> Slot:
        at = int(self._sorted_ids.searchsorted(track_id or 0))
        found = at < len(self) and self._sorted_ids[at] == track_id and self._analysed[self._by_id[at]]
        return Slot(int(self._by_id[at])) if found else NO_SLOT

    def track(self, index: Index, slot: int) -> Track | None:
        track = index.by_file(int(self.files[slot]))
        return track if track and track.id == self.ids[slot] else None  # the file may hold other audio by now

    @cached_property
    def _by_id(self) -> Ints:
        return np.argsort(self.ids)

    @cached_property
    def _sorted_ids(self) -> Ints:
        return self.ids[self._by_id]

    def _distances(self) -> Distances:
        entry = self.manifest.get(MATRIX)
        base: Block
        if self.measure.spreads == G1C.spreads and entry and entry.rows >= len(self):
            base = Precomputed(FileTable(self.folder, entry, len(self), row_bytes=4 * math.isqrt(entry.size // 4)))
        else:
            base = Recipe(self.measure, self.tables, np.flatnonzero(self._analysed))
        if not self.measure.learned:
            return base
        return Learned(self.embedding, base, self.manifest[embedding_of(self.measure).fit].rows)
