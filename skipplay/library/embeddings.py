"""The tables that are derived from features by a fit to the library: one for g1c+, and one for neural."""

import os
from typing import NamedTuple

import numpy as np

from skipplay.arrays import Floats, Ints
from skipplay.library.index import Index
from skipplay.library.manifest import EMBEDDING, FIT, NEURAL, NEURAL_FIT, Entry, new_file
from skipplay.library.tables import stored_features
from skipplay.similarity.embedding import Projection
from skipplay.similarity.learned import Fit
from skipplay.similarity.measures import Measure
from skipplay.similarity.neural import NeuralProjection


class Embedding(NamedTuple):
    table: str  # this and the next are names in the manifest
    fit: str
    kinds: tuple[str, ...]

    def features(self, index: Index, slots: Ints) -> Floats:
        return np.hstack([stored_features(index, kind, slots) for kind in self.kinds])


OF_TEXTURE = Embedding(EMBEDDING, FIT, ("texture",))
OF_NETWORK = Embedding(NEURAL, NEURAL_FIT, ("texture", "network"))


def embedding_of(measure: Measure) -> Embedding:
    return OF_NETWORK if measure.listens else OF_TEXTURE


def save_fit(folder: str, name: str, fit: Fit, tracks: int) -> Entry:
    file, projection = new_file(name), fit.projection
    if isinstance(projection, NeuralProjection):
        arrays = [*projection.texture, *projection.joint, projection.guess, projection.axes]
    else:
        arrays = list(projection)
    with open(os.open(os.path.join(folder, file), os.O_WRONLY | os.O_CREAT, 0o600), "wb") as out:
        np.savez(out, *arrays, *fit[1:])
        out.flush()
        os.fsync(out.fileno())
    return Entry.of(folder, file, tracks)


def load_fit(folder: str, entry: Entry) -> Fit:
    with np.load(os.path.join(folder, entry.file)) as stored:
        arrays = list(stored.values())
    each, split = len(Projection._fields), len(arrays) - len(Fit._fields) + 1
    texture = Projection(*arrays[:each])
    if split == each:
        return Fit(texture, *arrays[split:])
    guess, axes = arrays[2 * each : split]
    return Fit(NeuralProjection(texture, guess, Projection(*arrays[each : 2 * each]), axes), *arrays[split:])
