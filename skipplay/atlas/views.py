"""Each track as a point: under the measure, by timbre alone and by rhythm alone. No tag enters here."""

import numpy as np

from skipplay.analysis.layout import TIMBRE_BLOCKS
from skipplay.arrays import Floats, Ints
from skipplay.library import snapshot as snapshots
from skipplay.library.embeddings import load_fit
from skipplay.library.index import Index
from skipplay.library.manifest import FIT
from skipplay.library.snapshot import Snapshot
from skipplay.library.tables import stored_features
from skipplay.similarity.distances import Distances, batches
from skipplay.similarity.embedding import DIMENSIONS, Projection, principal_axes, unit
from skipplay.similarity.learned import EXTRAS
from skipplay.similarity.measures import G1C_PLUS, Measure
from skipplay.similarity.recipe import Recipe

_KEPT = 24
_LANDMARKS = 96
_SAMPLE = 4000


def own(snapshot: Snapshot, slots: Ints) -> Floats:
    if snapshot.measure.learned:
        return _reduced(snapshot.embedding[slots][:, :-EXTRAS])
    return _from_distances(snapshot.distances, slots)


def layers(snapshot: Snapshot, index: Index, slots: Ints) -> list[Floats]:
    """Five views, from timbre through the measure itself to rhythm."""
    middle = own(snapshot, slots)
    timbre, rhythm = _aspects(snapshot, index, slots) or (middle, middle)
    timbre_side, rhythm_side = (np.hstack([middle, aspect]) * 0.5**0.5 for aspect in (timbre, rhythm))
    return [timbre, timbre_side, middle, rhythm_side, rhythm]


def _aspects(snapshot: Snapshot, index: Index, slots: Ints) -> tuple[Floats, Floats] | None:
    """From whatever has been analysed; with nothing to tell the two apart, the slider does nothing."""
    richest = snapshot if snapshot.measure == G1C_PLUS else snapshots.load(index, G1C_PLUS, or_best=True)
    if len(richest) <= slots.max():
        return None
    if not richest.measure.learned:
        timbre, rhythm = (Recipe(Measure(name, {name: 1}), richest.tables) for name in ("g1", "fp"))
        return _from_distances(timbre, slots), _from_distances(rhythm, slots)
    projection, split = load_fit(richest.folder, richest.manifest[FIT]).projection, sum(TIMBRE_BLOCKS)
    assert isinstance(projection, Projection)
    points = np.empty((2, len(slots), DIMENSIONS), np.float32)
    for rows in batches(np.arange(len(slots)), len(projection.centre)):
        values = projection.standardised(stored_features(index, "texture", slots[rows]))
        for aspect, part in enumerate((np.s_[:split], np.s_[split:])):
            points[aspect, rows] = values[:, part] @ projection.axes[part]
    return _reduced(points[0]), _reduced(points[1])


def _from_distances(distances: Distances, slots: Ints) -> Floats:
    """Tracks are alike if they rank a fixed sample of the library alike."""
    landmarks = slots[:: max(1, len(slots) // _LANDMARKS)]
    rows = np.concatenate([distances.rows(batch)[:, slots] for batch in batches(landmarks, len(distances))])
    ranks = rows.T.argsort(axis=1).argsort(axis=1).astype(np.float32)
    return _reduced(np.exp(-6 * ranks / len(landmarks)))


def _reduced(points: Floats) -> Floats:
    centred = points - points.mean(axis=0)
    return unit(centred @ principal_axes(centred[:: max(1, len(points) // _SAMPLE)], _KEPT))
