"""What the map and the tree are made from."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from skipplay.arrays import Ints
from skipplay.artists import texts
from skipplay.artists.roster import Roster
from skipplay.config.settings import AUTO, Settings
from skipplay.errors import SkipplayError
from skipplay.library import snapshot as snapshots
from skipplay.library.index import index_folder, reading
from skipplay.query import traits
from skipplay.radio.filters import Bans, offerable
from skipplay.similarity.embedding import principal_axes

_MOST_TERMS = 2000
_SEEDS = 5
_SEEDS_AMONG = 500


class Written(NamedTuple):
    """The terms that most of the artists' texts share."""

    words: list[str]
    frequency: csr_array  # artists x words


class Library:
    """Under the best measure that is installed, unless one is named; and without the jingles and the long mixes."""

    def __init__(self, settings: Settings, measure: str = AUTO) -> None:
        with reading(index_folder(settings)) as index:
            self.snapshot = snapshots.load(index, settings.changed({"measure": measure}).recipe, or_best=True)
        self.slots = np.flatnonzero(offerable(self.snapshot.catalog, settings.rules, Bans(), christmas=True))
        if len(self.slots) < 2:
            held = "only one analysed track" if len(self.slots) else "no analysed tracks"
            raise SkipplayError(f"the library has {held}, too few to arrange; run skipplay index DIR")
        self.ids = self.snapshot.ids[self.slots]

    def seeds(self, tracks: Ints, genres: Sequence[int]) -> list[int]:
        """Ids that stand for those of these tracks that are of these genres, if any is.

        They are the most central of each fifth, along the direction in which the tracks differ most.
        """
        tracks = tracks[:: 1 + len(tracks) // _SEEDS_AMONG]
        if len(of_the_genres := tracks[self.described[tracks].toarray()[:, genres].any(axis=1)]):
            tracks = of_the_genres
        centred = self.roster.points.of(tracks)
        centred -= centred.mean(axis=0)
        along = centred @ principal_axes(centred, 1)[:, 0]
        fifths = np.array_split(np.argsort(along), min(_SEEDS, len(tracks)))
        middle_first = sorted(fifths, key=lambda fifth: abs(along[fifth].mean()))
        central = [
            part[((centred[part] - centred[part].mean(axis=0)) ** 2).sum(axis=1).argmin()] for part in middle_first
        ]
        return list(dict.fromkeys(self.ids[tracks[central]].tolist()))

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.snapshot, self.slots)

    @cached_property
    def traits(self) -> traits.Traits:
        with reading(self.snapshot.folder) as index:
            return traits.of(self.snapshot, index, self.slots)

    @cached_property
    def described(self) -> csr_array:
        """The traits, track by track."""
        return self.traits.held.tocsr()

    @cached_property
    def written(self) -> Written:
        with reading(self.snapshot.folder) as index, texts.opened() as store:
            frequency = store.frequencies(self.roster, index)
            holders = np.bincount(frequency.indices, minlength=frequency.shape[1])
            shared = np.argsort(-holders, kind="stable")[:_MOST_TERMS]
            shared = np.sort(shared[holders[shared] > 1])
            return Written(store.words(shared), frequency[:, shared])
