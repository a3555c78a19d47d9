"""Islands of Music: the layout, with its terrain, weather and labels."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from skipplay.analysis.layout import QUALITIES
from skipplay.arrays import Floats, Ints
from skipplay.atlas.labels import Label, Labeller
from skipplay.atlas.layout import lay_out
from skipplay.atlas.library import Library
from skipplay.config.settings import AUTO, Settings
from skipplay.errors import SkipplayError
from skipplay.library.index import reading
from skipplay.library.track import Track

LAYER_NAMES = ("timbre alone", "timbre, mostly", "the whole sound", "rhythm, mostly", "rhythm alone")
MIDDLE = len(LAYER_NAMES) // 2
SEA_LEVEL = 0.4
_GENRE_CHARTS = 24

Spot = tuple[float, float]  # x and y, from 0 to 1


class Island(NamedTuple):
    spot: Spot  # of its peak
    label: Label
    tracks: Ints  # positions in the library


class Survey(NamedTuple):
    islands: list[Island]  # largest first
    island_of_cell: Ints  # -1 where the nearest peak is under the sea


def open_atlas(settings: Settings, measure: str = AUTO, *, afresh: bool = False) -> "Atlas":
    return Atlas(Library(settings, measure), afresh=afresh)


class Atlas:
    def __init__(self, library: Library, *, afresh: bool = False) -> None:
        self.library, self.snapshot, self.slots = library, library.snapshot, library.slots
        with reading(self.snapshot.folder) as index:
            self.layout = lay_out(self.snapshot, index, self.slots, afresh=afresh)
        self.spots = self.layout.spots()
        self.cells = self.layout.units[..., 0]
        self.heights = np.array([_terrain(votes) for votes in self.layout.heights()])
        self._surveys: dict[int, Survey] = {}

    @cached_property
    def weather(self) -> list[str]:
        """The names of the charts on offer. Any other word that describes tracks has one too, if asked for by name."""
        traits = self.library.traits
        sizes = np.diff(traits.held.indptr) * traits.is_genre
        genres = [traits.words[at] for at in np.argsort(-sizes, kind="stable")[:_GENRE_CHARTS] if sizes[at]]
        return list(dict.fromkeys([*QUALITIES, *genres]))

    def chart(self, name: str) -> Floats:
        """Layers x rows x columns in 0 to 1: a quality's mean rank, or a genre's share."""
        if name in QUALITIES:
            ranks = self.snapshot.qualities[self.slots, QUALITIES.index(name)].argsort().argsort()
            values = (ranks + 0.5) / len(ranks)
        elif (column := self.library.traits.column(name)) is not None:
            values = self.library.traits.held[:, [column]].toarray()[:, 0]
        else:
            raise SkipplayError(f"there is no chart called {name}; choose islands, {', '.join(self.weather)}")

        def spread(weights: Floats | None) -> Floats:
            sums = [np.bincount(cells, weights, self.heights[0].size) for cells in self.cells]
            smooth: Floats = ndimage.gaussian_filter(np.reshape(sums, self.heights.shape).astype(float), (0, 0.7, 0.7))
            return smooth

        means: Floats = spread(values) / spread(None).clip(1e-9)
        return means

    def survey(self, layer: int) -> Survey:
        """The slow part, done when it is first needed."""
        if layer not in self._surveys:
            self._surveys[layer] = self._survey(layer)
        return self._surveys[layer]

    def at(self, layer: int, x: float, y: float, most: int) -> tuple[list[Track], int, str]:
        """The nearest tracks, how many lie in that cell, and its island's words."""
        rows, columns = self.heights.shape[1:]
        cell = min(rows - 1, int(y * rows)) * columns + min(columns - 1, int(x * columns))
        across, down = self.spots[layer].T
        away = ((across - x) * columns) ** 2 + ((down - y) * rows) ** 2 + (self.cells[layer] != cell)
        nearest = np.argpartition(away, min(most, len(away) - 1))[:most]
        with reading(self.snapshot.folder) as index:
            tracks = [self.snapshot.track(index, slot) for slot in self.slots[nearest[np.argsort(away[nearest])]]]
        islands, island_of_cell = self.survey(layer)
        words = str(islands[island_of_cell[cell]].label) if island_of_cell[cell] >= 0 else ""
        return list(filter(None, tracks)), int((self.cells[layer] == cell).sum()), words

    def spots_of(self, ids: Sequence[int], blend: float) -> dict[int, Spot]:
        at = np.flatnonzero(np.isin(self.layout.ids, ids))
        return dict(
            zip(self.layout.ids[at].tolist(), map(tuple, blended(self.spots[:, at], blend).tolist()), strict=True)
        )

    @cached_property
    def _labeller(self) -> Labeller:
        return Labeller(self.library)

    def _survey(self, layer: int) -> Survey:
        """A cell belongs to the peak that is found by walking uphill."""
        height = self.heights[layer]
        order = np.argsort(height, axis=None, kind="stable")
        rank = np.argsort(order).reshape(height.shape)
        peaks = order[ndimage.maximum_filter(rank, 3, mode="nearest").ravel()]
        while (peaks[peaks] != peaks).any():
            peaks = peaks[peaks]
        of_track = peaks[self.cells[layer]]
        sizes = np.bincount(of_track, minlength=height.size) * (height.ravel() > SEA_LEVEL)
        summits = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)].tolist()
        groups = [np.flatnonzero(of_track == peak) for peak in summits]
        rows, columns = height.shape
        islands = [
            Island(((peak % columns + 0.5) / columns, (peak // columns + 0.5) / rows), label, group)
            for peak, label, group in zip(summits, self._labeller.labels(groups) if groups else [], groups, strict=True)
        ]
        island_of_peak = np.full(height.size, -1)
        island_of_peak[summits] = np.arange(len(summits))
        return Survey(islands, island_of_peak[peaks])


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
