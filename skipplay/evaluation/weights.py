"""Searching for a recipe's weights (thesis §2.3.5)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

import numpy as np

from skipplay.arrays import Floats, Mask
from skipplay.config.settings import CUSTOM, Settings
from skipplay.errors import SkipplayError
from skipplay.evaluation.collection import artist_keys, index_entries
from skipplay.evaluation.labels import Entry
from skipplay.library.progress import Progress
from skipplay.similarity.distances import square
from skipplay.similarity.measures import Measure
from skipplay.similarity.recipe import Recipe

LARGEST = 4000  # one matrix a component is held in memory
_STEPS = 10


class Scored(NamedTuple):
    matrices: Mapping[str, Floats]  # each divided by its spread
    same_genre: Mask
    barred: Floats  # infinite between tracks by one artist

    def accuracy(self, weights: Mapping[str, float]) -> float:
        """Of the nearest neighbour's genre, with the artist filter."""
        total = sum((weight * self.matrices[name] for name, weight in weights.items() if weight), self.barred)
        return float(self.same_genre[np.arange(len(total)), total.argmin(axis=1)].mean())


def prepare(
    entries: Sequence[Entry],
    components: Sequence[str],
    settings: Settings,
    workspace: str,
    report: Callable[[Progress], None],
) -> Scored:
    if not 2 <= len(entries) <= LARGEST:
        raise SkipplayError(f"a search over weights takes 2 to {LARGEST:,} tracks a collection, not {len(entries):,}")
    settings = replace(settings, measure=CUSTOM, weights=dict.fromkeys(components, 1))
    settings.recipe.check_usable(len(entries))
    snapshot, kept, slots, _ = index_entries(entries, settings, workspace, report)
    genres, artists = np.array([entry.genre for entry in kept]), artist_keys(kept)
    matrices = {name: square(Recipe(Measure(name, {name: 1}), snapshot.tables), slots) for name in components}
    return Scored(
        {name: matrix / (matrix.std() or 1) for name, matrix in matrices.items()},
        genres[:, None] == genres,
        np.where(artists[:, None] == artists, np.float32(np.inf), np.float32(0)),
    )


def search(collection: Scored) -> dict[str, float]:
    """From the best single component, move a tenth of the weight at a time for as long as that helps."""
    names = list(collection.matrices)
    options = [{name: _STEPS * (name == alone) for name in names} for alone in names]
    best, score = options[0], -1.0
    while options and (scores := [collection.accuracy(option) for option in options]) and max(scores) > score:
        best, score = options[int(np.argmax(scores))], max(scores)
        options = [best | {a: best[a] - 1, b: best[b] + 1} for a, b in permutations(names, 2) if best[a]]
    return {name: tenths / _STEPS for name, tenths in best.items() if tenths}
