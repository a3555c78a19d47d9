"""Islands of Music: the layout, with its terrain, weather and labels."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from skipplay.analysis.layout import QUALITIES
from skipplay.arrays import Floats, Ints
from skipplay.atlas import words
from skipplay.atlas.layout import lay_out
from skipplay.atlas.words import Words
from skipplay.config.settings import Settings
from skipplay.errors import SkipplayError
from skipplay.library import snapshot as snapshots
from skipplay.library.index import Index, index_folder, reading
from skipplay.library.snapshot import Snapshot
from skipplay.library.track import Track
from skipplay.radio.filters import Bans, offerable
from skipplay.text import printable

LAYER_NAMES = ("timbre", "mostly timbre", "the measure", "mostly rhythm", "rhythm")
MIDDLE = len(LAYER_NAMES) // 2
SEA_LEVEL = 0.4
_GENRE_CHARTS = 24

Spot = tuple[float, float]  # x and y, from 0 to 1
Region = tuple[Ints, dict[int, list[str]], dict[int, int]]


class Island(NamedTuple):
    spot: Spot  # of its peak
    words: list[str]
    tracks: int


def open_atlas(settings: Settings, *, afresh: bool = False) -> "Atlas":
    with reading(index_folder(settings)) as index:
        snapshot = snapshots.load(index, settings.recipe, or_best=True)
        return Atlas(snapshot, index, available(snapshot, settings), afresh=afresh)


def available(snapshot: Snapshot, settings: Settings) -> Ints:
    """Without the jingles and the long mixes, which would make poor seeds."""
    slots = np.flatnonzero(offerable(snapshot.catalog, settings.rules, Bans(), christmas=True))
    if len(slots) < 2:
        held = "only one analysed track" if len(slots) else "no analysed tracks"
        raise SkipplayError(f"the library has {held}, too few to arrange; run skipplay index DIR")
    return slots


class Atlas:
    def __init__(self, snapshot: Snapshot, index: Index, slots: Ints, *, afresh: bool = False) -> None:
        self.snapshot, self.slots = snapshot, slots
        self.layout = lay_out(snapshot, index, self.slots, afresh=afresh)
        self.spots = self.layout.spots()
        self.cells = self.layout.units[..., 0]
        self.heights = np.array([_terrain(votes) for votes in self.layout.heights()])
        self._labelled: list[Region] = []

    @cached_property
    def words(self) -> Words:
        with reading(self.snapshot.folder) as index:
            return words.gather(self.snapshot, index, self.slots)

    def label(self) -> list[Region]:
        """The slow part, done when it is first needed."""
        self._labelled = self._labelled or [self._label(layer) for layer in range(len(LAYER_NAMES))]
        return self._labelled

    @cached_property
    def weather(self) -> list[str]:
        """The names of the charts on offer. Rarer genres have one too, if asked for by name."""
        genres = Counter(genre.lower() for tags in self.words.tags for genre in tags.genres)
        return list(dict.fromkeys([*QUALITIES, *(printable(genre) for genre, _ in genres.most_common(_GENRE_CHARTS))]))

    def chart(self, name: str) -> Floats:
        """Layers x rows x columns in 0 to 1: a quality's mean rank, or a genre's share."""
        if name in QUALITIES:
            values = words.ranks(self.snapshot.qualities[self.slots, QUALITIES.index(name)])
        elif name.lower() in self.words.terms[: self.words.written]:
            values = self.words.counts[:, [self.words.terms.index(name.lower())]].toarray()[:, 0]
        else:
            raise SkipplayError(f"there is no chart called {name}; choose islands, {', '.join(self.weather)}")

        def spread(weights: Floats | None) -> Floats:
            sums = [np.bincount(cells, weights, self.heights[0].size) for cells in self.cells]
            smooth: Floats = ndimage.gaussian_filter(np.reshape(sums, self.heights.shape).astype(float), (0, 0.7, 0.7))
            return smooth

        means: Floats = spread(values) / spread(None).clip(1e-9)
        return means

    def islands(self, layer: int) -> list[Island]:
        """One for each peak above the sea, largest first."""
        rows, columns = self.heights.shape[1:]
        _, labels, sizes = self.label()[layer]
        peaks = [peak for peak in labels if self.heights[layer].flat[peak] > SEA_LEVEL]
        found = [
            Island(((peak % columns + 0.5) / columns, (peak // columns + 0.5) / rows), labels[peak], sizes[peak])
            for peak in peaks
        ]
        return sorted(found, key=lambda island: -island.tracks)

    def at(self, layer: int, x: float, y: float, most: int) -> tuple[list[Track], int, str]:
        """The nearest tracks, how many lie in that cell, and its island's words."""
        rows, columns = self.heights.shape[1:]
        cell = min(rows - 1, int(y * rows)) * columns + min(columns - 1, int(x * columns))
        away = (((self.spots[layer] - (x, y)) * (columns, rows)) ** 2).sum(axis=1) + (self.cells[layer] != cell)
        nearest = np.argpartition(away, min(most, len(away) - 1))[:most]
        with reading(self.snapshot.folder) as index:
            tracks = [self.snapshot.track(index, slot) for slot in self.slots[nearest[np.argsort(away[nearest])]]]
        peaks, labels, _ = self.label()[layer]
        return (
            list(filter(None, tracks)),
            int((self.cells[layer] == cell).sum()),
            ", ".join(labels.get(peaks[cell], [])),
        )

    def spots_of(self, ids: Sequence[int], blend: float) -> dict[int, Spot]:
        at = np.flatnonzero(np.isin(self.layout.ids, ids))
        return dict(
            zip(self.layout.ids[at].tolist(), map(tuple, blended(self.spots[:, at], blend).tolist()), strict=True)
        )

    def _label(self, layer: int) -> Region:
        """Each cell's peak, found by walking uphill; and each peak's words and number of tracks."""
        height = self.heights[layer]
        order = np.argsort(height, axis=None, kind="stable")
        rank = np.argsort(order).reshape(height.shape)
        peaks = order[ndimage.maximum_filter(rank, 3, mode="nearest").ravel()]
        while (peaks[peaks] != peaks).any():
            peaks = peaks[peaks]
        of_track = peaks[self.cells[layer]]
        groups = {peak: np.flatnonzero(of_track == peak) for peak in np.unique(of_track).tolist()}
        labels = self.words.labels(words.membership(list(groups.values()), len(self.slots)))
        return peaks, dict(zip(groups, labels, strict=True)), {peak: len(group) for peak, group in groups.items()}


def blended(stack: Floats, blend: float) -> Floats:
    """Between the two layers on either side of `blend`."""
    below = min(int(blend), len(stack) - 2)
    between: Floats = stack[below] + (blend - below) * (stack[below + 1] - stack[below])
    return between


def _terrain(votes: Floats) -> Floats:
    """From 0 to 1, with a little over half of the map above SEA_LEVEL."""
    # A map's edge units draw extra votes, which would wall the sea in.
    smooth = ndimage.gaussian_filter(votes, max(0.45, votes.shape[1] / 40), mode="constant", cval=0.5 * votes.mean())
    low, shore, high = np.quantile(smooth, [0, 0.45, 1])
    heights: Floats = np.interp(smooth, [low - 1e-6, shore, high + 1e-6], [0, SEA_LEVEL, 0.92])
    return heights
