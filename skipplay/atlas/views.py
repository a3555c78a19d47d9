"""Each track as a point: under the measure, by timbre alone and by rhythm alone. No tag enters here."""

import numpy as np

from skipplay.analysis.layout import TIMBRE_BLOCKS
from skipplay.arrays import Floats, Ints
from skipplay.library import points
from skipplay.library import snapshot as snapshots
from skipplay.library.embeddings import load_fit
from skipplay.library.index import Index
from skipplay.library.manifest import FIT
from skipplay.library.snapshot import Snapshot
from skipplay.library.tables import stored_features
from skipplay.similarity.distances import batches
from skipplay.similarity.embedding import DIMENSIONS, Projection
from skipplay.similarity.measures import G1C_PLUS, Measure
from skipplay.similarity.recipe import Recipe


def layers(snapshot: Snapshot, index: Index, slots: Ints) -> list[Floats]:
    """Five views, from timbre through the measure itself to rhythm."""
    middle = points.reduced(points.Points(snapshot, slots).of(slice(None)))
    timbre, rhythm = _aspects(snapshot, index, slots) or (middle, middle)
    timbre_side, rhythm_side = (np.hstack([middle, aspect]) * 0.5**0.5 for aspect in (timbre, rhythm))
    return [timbre, timbre_side, middle, rhythm_side, rhythm]


def _aspects(snapshot: Snapshot, index: Index, slots: Ints) -> tuple[Floats, Floats] | None:
    """From whatever has been analysed; with nothing to tell the two apart, the slider does nothing."""
    richest = snapshot if snapshot.measure == G1C_PLUS else snapshots.load(index, G1C_PLUS, or_best=True)
    if len(richest) <= slots.max():
        return None
    if not richest.measure.learned:
        recipes = (Recipe(Measure(name, {name: 1}), richest.tables) for name in ("g1", "fp"))
        timbre, rhythm = (points.reduced(points.from_distances(recipe, slots)) for recipe in recipes)
        return timbre, rhythm
    projection, split = load_fit(richest.folder, richest.manifest[FIT]).projection, sum(TIMBRE_BLOCKS)
    assert isinstance(projection, Projection)
    both = np.empty((2, len(slots), DIMENSIONS), np.float32)
    for rows in batches(np.arange(len(slots)), len(projection.centre)):
        values = projection.standardised(stored_features(index, "texture", slots[rows]))
        for aspect, part in enumerate((np.s_[:split], np.s_[split:])):
            both[aspect, rows] = values[:, part] @ projection.axes[part]
    return points.reduced(both[0]), points.reduced(both[1])
