"""What the filters know about each track. Names are numbers here, and 0 is "unknown"."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from skipplay.arrays import Floats, Ints, Mask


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
        """The track and its other releases. Length and key tell two pieces called "Prelude" apart."""
        if not self.song[track]:
            return np.array([track])
        named = np.flatnonzero(self.song == self.song[track])
        alike = np.abs(self.seconds[named] - self.seconds[track]) <= 2 + 0.04 * self.seconds[track]
        alike &= self.pitches[:, track] @ self.pitches[:, named] > 0.9
        releases: Ints = named[alike | (named == track)]
        return releases
