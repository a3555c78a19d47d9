"""python -m benchmarks.islands LABELS.tsv: which genres the map's cells and islands and the tree's groups hold."""

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.harness import Installed
from skipplay.atlas.atlas import LAYER_NAMES, MIDDLE, Atlas
from skipplay.atlas.library import Library
from skipplay.atlas.tree import Tree
from skipplay.config import file
from skipplay.evaluation import labels
from skipplay.library.index import reading


def purity(cells, genres):
    counts = np.zeros((cells.max() + 1, len(set(genres))))
    np.add.at(counts, (cells, np.unique(genres, return_inverse=True)[1]), 1)
    return counts.max(axis=1).sum() / len(cells)


def mix(genres):
    return ", ".join(f"{genre} {count / len(genres):.0%}" for genre, count in Counter(genres).most_common())


genre_of = {os.path.realpath(entry.path): entry.genre for entry in labels.read(sys.argv[1])}
with tempfile.TemporaryDirectory(prefix="sp") as home:
    os.environ["SKIPPLAY_HOME"] = home
    Installed(Path(home)).out("index", os.path.commonpath(genre_of), timeout=3600)
    tree = Tree(Library(file.load()))
    atlas = Atlas(tree.library)
    if tree.library.traits.tagged.nnz:
        sys.exit("these files have genre tags, which the tree would see; use a copy without them")
    with reading(atlas.snapshot.folder) as index:
        genres = np.array([genre_of[atlas.snapshot.track(index, slot).place.path] for slot in atlas.slots])
    print(f"{atlas.snapshot.measure.name}, {len(genres) / atlas.layout.shape.prod():.1f} tracks a cell")
    for name, cells in zip(LAYER_NAMES, atlas.cells, strict=True):
        print(f"  {name:16} {purity(cells, genres):.1%}")
    print(f"  {'shuffled':16} {purity(np.random.default_rng(0).permutation(atlas.cells[0]), genres):.1%}\nIslands")
    for island in atlas.survey(MIDDLE).islands:
        print(f"  {island.label!s:44} {mix(genres[island.tracks])}")
    print("The top of the tree")
    for group in tree.root.children:
        print(f"  {group.label!s:44} {mix(genres[tree.roster.tracks_of(group.artists)])}")
