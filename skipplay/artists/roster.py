"""The artists of some tracks, in numbered rows."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from skipplay.arrays import Floats, Ints
from skipplay.errors import SkipplayError
from skipplay.library import names
from skipplay.library.index import Index
from skipplay.library.points import Points
from skipplay.library.snapshot import Snapshot
from skipplay.query.vocabulary import squeezed
from skipplay.similarity.embedding import unit
from skipplay.text import bare, nearest


class Roster:
    """A track with no artist stands for itself, in a row after the named ones."""

    def __init__(self, snapshot: Snapshot, slots: Ints) -> None:
        self.snapshot, self.slots = snapshot, slots
        credits = snapshot.catalog.artists[:, slots]
        credit, credited = np.nonzero(credits)
        self.keys, artist = np.unique(credits[credit, credited], return_inverse=True)  # of the named ones
        alone = np.flatnonzero(~credits.any(axis=0))
        rows, columns = np.append(artist, len(self.keys) + np.arange(len(alone))), np.append(credited, alone)
        self.members = csr_array(  # artists x positions in `slots`
            (np.ones(len(rows), np.float32), (rows, columns)), (len(self.keys) + len(alone), len(slots))
        )
        self.sizes: Ints = np.diff(self.members.indptr)

    def __len__(self) -> int:
        return len(self.sizes)

    def tracks_of(self, artists: Sequence[int] | Ints) -> Ints:
        """Their positions in `slots`, artist by artist."""
        tracks: Ints = self.members[artists].indices
        return tracks

    def find(self, index: Index, name: str) -> int:
        """By the whole name, or by words that only one name has."""
        if (key := names.key(name)) in self.keys:
            return int(self.keys.searchsorted(key))
        everyone = self.names(index, range(len(self.keys)))
        fitting = [each for each in everyone if squeezed(each) == squeezed(name)]
        fitting = fitting or [each for each in everyone if f" {bare(name)} " in f" {bare(each)} "]
        if len(fitting) == 1:
            return everyone.index(fitting[0])
        close = fitting[:5] or nearest(name, everyone, cutoff=0.7)
        hint = f"did you mean {' or '.join(close)}?" if close else "skipplay list artists shows the names"
        raise SkipplayError(f"no analysed artist is called {name}; {hint}")

    def names(self, index: Index, artists: Sequence[int] | Ints) -> list[str]:
        """Empty for one whose file has just been forgotten."""
        files = self.snapshot.files[self.slots[self.members.indices[self.members.indptr[artists]]]].tolist()
        known = index.tags_of(files)
        return [
            self._name(artist, known[file].artists, known[file].title) if file in known else ""
            for artist, file in zip(artists, files, strict=True)
        ]

    def works(self, index: Index, artist: int) -> list[str]:
        """Their titles and albums."""
        known = index.tags_of(self.snapshot.files[self.slots[self.tracks_of([artist])]].tolist())
        return [work for tags in known.values() for work in (tags.title, tags.album)]

    @cached_property
    def points(self) -> Points:
        return Points(self.snapshot, self.slots)

    @cached_property
    def sounds(self) -> Floats:
        """The direction of each one's tracks."""
        return unit(self.points.sums(self.members))

    def _name(self, artist: int, credited: Sequence[str], title: str) -> str:
        if len(credited) > 1 and artist < len(self.keys):
            credited = [name for name in credited if names.key(name) == self.keys[artist]]
        return credited[0] if credited else title
