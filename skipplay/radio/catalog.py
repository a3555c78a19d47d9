"""What the filters know about each track. Names are numbers here, and 0 is "unknown"."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np

from skipplay.arrays import Floats, Ints, Mask

_PAIRS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Catalog:
    available: Mask
    seconds: Floats
    christmas: Mask
    artists: Ints  # credits x tracks
    album: Ints
    song: Ints
    pitches: Floats  # 12 x tracks, unit columns

    def __len__(self) -> int:
        return len(self.available)

    def subset(self, ids: Ints | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[..., ids] for field in fields(self)))

    def by_artists(self, artists: Ints) -> Mask:
        found = np.zeros(len(self), bool)
        for artist in set(artists.ravel().tolist()) - {0}:
            for credit in self.artists:
                found |= credit == artist
        return found

    def same_song(self, track: int) -> Ints:
        """The track and its other releases."""
        if not self.song[track]:
            return np.array([track])
        named = np.flatnonzero(self.song == self.song[track])
        releases: Ints = named[self._alike(np.array([track]), named)]
        return releases

    def same_songs(self, tracks: Ints) -> Iterator[tuple[Ints, Ints]]:
        """For many tracks: batches of positions in `tracks`, each paired with another release of that track."""
        songs, by_song = self._shared_songs
        first, last = (np.searchsorted(songs, self.song[tracks], side) for side in ("left", "right"))
        counts = last - first
        for batch in np.array_split(np.arange(len(tracks)), 1 + int(counts.sum()) // _PAIRS_AT_ONCE):
            positions = np.repeat(batch, counts[batch])
            named = by_song[first[positions] + np.arange(len(positions)) - np.searchsorted(positions, positions)]
            alike = self._alike(tracks[positions], named) & (named != tracks[positions])
            yield positions[alike], named[alike]

    @cached_property
    def _shared_songs(self) -> tuple[Ints, Ints]:
        """The song and the track of those that have a namesake, in order of song."""
        order = np.argsort(self.song)
        songs = self.song[order]
        repeats = np.flatnonzero((songs[1:] == songs[:-1]) & (songs[1:] != 0))
        shared = np.union1d(repeats, repeats + 1)
        return songs[shared], order[shared]

    def _alike(self, tracks: Ints, namesakes: Ints) -> Mask:
        """Length and key tell two pieces called "Prelude" apart."""
        alike: Mask = np.abs(self.seconds[namesakes] - self.seconds[tracks]) <= 2 + 0.04 * self.seconds[tracks]
        alike &= (self.pitches[:, tracks] * self.pitches[:, namesakes]).sum(axis=0) > 0.9
        alike |= namesakes == tracks
        return alike
