"""Where each track lies on the map. Once laid out it is kept, and new tracks are fitted in."""

import os
import zipfile
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from skipplay import places
from skipplay.arrays import Floats, Ints
from skipplay.atlas import som, views
from skipplay.library.index import Index
from skipplay.library.snapshot import Snapshot

_TRACKS_A_CELL = 8.2
_MOST_CELLS = 640
_ASPECT = 1.5
_TRAINING_SAMPLE = 6000
_VOTES = 3  # each track's votes in the smoothed data histogram (§3.2.4.1)


class Layout(NamedTuple):
    ids: Ints
    units: Ints  # layers x tracks x _VOTES, best first
    shape: Ints
    arranged_for: Ints  # how many tracks the measure knew well

    @property
    def grid_shape(self) -> som.Shape:
        return int(self.shape[0]), int(self.shape[1])

    def heights(self) -> Floats:
        """Layers x rows x columns."""
        votes = np.tile(np.arange(self.units.shape[2], 0, -1.0), self.units.shape[1])
        sums = [np.bincount(units.ravel(), votes, int(self.shape.prod())) for units in self.units]
        return np.reshape(sums, (-1, *self.shape))

    def spots(self) -> Floats:
        """Layers x tracks x (x, y) in 0 to 1: within the best unit, leaning to the runners-up."""
        rows, columns = self.grid_shape
        down, across = np.divmod(self.units.astype(np.int16), np.int16(columns))

        def along(cells: Ints, count: int, modulus: int) -> Floats:
            best = cells[..., 0]
            lean = sum((cells[..., rank] - best).clip(-1, 1) for rank in range(1, _VOTES)) / np.float32(3 * _VOTES)
            scatter = (0.55 * (self.ids % modulus / modulus - 0.5)).astype(np.float32)
            shares: Floats = (best + lean + scatter + 0.5) / count
            return shares

        return np.stack([along(across, columns, 1013), along(down, rows, 1009)], axis=2)


def lay_out(snapshot: Snapshot, index: Index, slots: Ints, *, afresh: bool) -> Layout:
    """The layout of `slots`, in their order. It is arranged anew when asked, or once the library has tripled."""
    path, ids = os.path.join(snapshot.folder, f"map-{snapshot.measure.name}.npz"), snapshot.ids[slots]
    kept = None if afresh else _load(path)
    known = _well_known(snapshot, slots)
    if kept and known > 3 * kept.arranged_for:
        kept = None
    if kept and np.array_equal(kept.ids, ids):
        return kept
    placed = np.isin(ids, kept.ids if kept else [])
    if kept is None or placed.mean() < 0.2:
        layout = _arranged(views.layers(snapshot, index, slots), ids, known)
    elif not placed.all():
        layers, old = views.layers(snapshot, index, slots), _subset(kept, ids[placed])
        # The old tracks' places give the model vectors, even if the embedding was refitted since.
        stack = som.models([points[placed] for points in layers], old.units[..., 0], kept.grid_shape, som.FINAL_RADIUS)
        new = _units([points[~placed] for points in layers], stack)
        layout = kept._replace(ids=np.append(kept.ids, ids[~placed]), units=np.concatenate([kept.units, new], axis=1))
    else:
        return _subset(kept, ids)
    with suppress(OSError):  # with no room to keep it, it is still shown
        partial = f"{path}.{os.getpid()}"
        with open(places.private_file(partial), "wb") as out:
            np.savez(out, *layout)
        os.replace(partial, path)
    return _subset(layout, ids)


def _well_known(snapshot: Snapshot, slots: Ints) -> int:
    """A track that the network has yet to hear lies at a guess."""
    if not (snapshot.measure.listens and snapshot.logits):
        return len(slots)
    return int(np.count_nonzero(~np.isnan(snapshot.logits[:][slots[slots < len(snapshot.logits)], 0])))


def _arranged(layers: list[Floats], ids: Ints, known: int) -> Layout:
    cells = min(_MOST_CELLS, max(12, len(ids) / _TRACKS_A_CELL))
    rows = round((cells / _ASPECT) ** 0.5)
    shape = rows, int(cells // rows)
    sample = np.argsort(ids)[:_TRAINING_SAMPLE]  # ids are random
    stack = som.train([points[sample] for points in layers], shape)
    return Layout(ids, _units(layers, stack), np.array(shape), np.array(known))


def _units(layers: list[Floats], stack: list[Floats]) -> Ints:
    return np.array([som.best_units(points, model, _VOTES) for points, model in zip(layers, stack, strict=True)])


def _subset(layout: Layout, ids: Ints) -> Layout:
    order = np.argsort(layout.ids)
    return layout._replace(ids=ids, units=layout.units[:, order[np.searchsorted(layout.ids, ids, sorter=order)]])


def _load(path: str) -> Layout | None:
    try:
        with open(path, "rb") as file, np.load(file) as stored:
            return Layout(*stored.values())
    except (OSError, ValueError, EOFError, TypeError, zipfile.BadZipFile):
        return None
