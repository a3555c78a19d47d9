"""The words that describe each track: its genre and mood tags, and what is heard in it."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from skipplay.arrays import Ints, Mask, from_commas
from skipplay.library import terms
from skipplay.library.index import Index
from skipplay.library.snapshot import Snapshot
from skipplay.query import hearing, vocabulary
from skipplay.query.vocabulary import squeezed
from skipplay.text import bare, printable

# The network hears the last two in much classical music.
_UNTELLING = ("vocals", "catchy", "beautiful", "progressive rock", "easy listening")
_HEARD = {
    name: word for name, word in (vocabulary.GENRES | vocabulary.MOODS).items() if word.heard and name not in _UNTELLING
}


class Traits(NamedTuple):
    words: list[str]
    is_genre: Mask
    held: csc_array  # tracks x words, 1 where the word describes the track
    tagged: csc_array  # the same for the tags alone, in columns of their own

    def column(self, word: str) -> int | None:
        return next((at for at, each in enumerate(self.words) if squeezed(each) == squeezed(word)), None)


def of(snapshot: Snapshot, index: Index, slots: Ints) -> Traits:
    """A genre is heard only in a track that has no such tag, as in a query."""
    genres, moods = (_tagged(snapshot, index, slots, field) for field in ("genre", "mood"))
    is_untagged = np.ones(len(slots), bool)
    for tracks in genres.values():
        is_untagged[tracks] = False
    heard_genres, heard_moods = list[tuple[str, Ints]](), list[tuple[str, Ints]]()
    for name, said in zip(_HEARD, hearing.described(snapshot, list(_HEARD.values()), slots), strict=True):
        if name in vocabulary.GENRES:
            heard_genres.append((name, np.flatnonzero(said & is_untagged)))
        else:
            heard_moods.append((name, np.flatnonzero(said)))
    spelled: dict[str, str] = {}
    holders: dict[str, Ints] = {}
    for name, tracks in (*genres.items(), *heard_genres, *moods.items(), *heard_moods):
        if len(tracks):
            word = spelled.setdefault(squeezed(name), name)
            holders[word] = np.union1d(holders[word], tracks) if word in holders else tracks
    is_genre = np.array([word in genres or word in vocabulary.GENRES for word in holders], bool)
    tagged = _columns([*genres.values(), *moods.values()], len(slots))
    return Traits(list(holders), is_genre, _columns(list(holders.values()), len(slots)), tagged)


def _columns(holders: list[Ints], tracks: int) -> csc_array:
    ends = np.cumsum([0, *map(len, holders)], dtype=np.int32)
    rows = np.concatenate([ends[:0], *holders], dtype=np.int32)
    return csc_array((np.ones(len(rows), np.float32), rows, ends), (tracks, len(holders)))


def _tagged(snapshot: Snapshot, index: Index, slots: Ints, field: str) -> dict[str, Ints]:
    """Each tag as a file spells it, with the positions in `slots` of the tracks that have it."""
    position = np.full(max(index.last_file(), snapshot.files.max()) + 2, -1)  # the extra place is for newer files
    position[snapshot.files[slots]] = np.arange(len(slots))
    found = {}
    for value, listed in terms.grouped(index, field):
        files = from_commas(listed).clip(max=len(position) - 1)
        files = files[position[files] >= 0]
        if len(files) and (track := index.by_file(int(files[0]))):
            spellings = (tag for tag in (*track.tags.genres, *track.tags.moods) if bare(tag, " ") == value)
            found[printable(next(spellings, str(value)).lower())] = position[files]
    return found
