"""python -m benchmarks.islands LABELS.tsv: how purely the map's cells hold one genre."""

import sys

import numpy as np

from skipplay.atlas.atlas import LAYER_NAMES
from skipplay.atlas.layout import lay_out
from skipplay.config.settings import Settings
from skipplay.evaluation import collection, labels
from skipplay.library.index import reading


def purity(cells, genres):
    counts = np.zeros((cells.max() + 1, genres.max() + 1))
    np.add.at(counts, (cells, genres), 1)
    return counts.max(axis=1).sum() / len(cells)


with collection.workspace(sys.argv[2] if sys.argv[2:] else None) as folder:
    snapshot, entries, slots, _ = collection.index_entries(labels.read(sys.argv[1]), Settings(), folder, lambda _: None)
    with reading(snapshot.folder) as index:
        layout = lay_out(snapshot, index, slots, afresh=True)
genres = np.unique([entry.genre for entry in entries], return_inverse=True)[1]
print(f"{len(slots) / layout.shape.prod():.1f} tracks a cell")
for name, units in zip(LAYER_NAMES, layout.units, strict=True):
    print(f"{name:14} {purity(units[:, 0], genres):.1%}")
print(f"{'shuffled':14} {purity(np.random.default_rng(0).permutation(layout.units[0, :, 0]), genres):.1%}")
