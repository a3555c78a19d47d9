"""The artists nearest to one: by what is written about them, by their sound, or by both."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from skipplay.arrays import Floats, Ints
from skipplay.artists import terms, texts
from skipplay.artists.roster import Roster
from skipplay.errors import SkipplayError
from skipplay.library.index import Index
from skipplay.library.snapshot import Snapshot
from skipplay.query import traits

_WORDS = 5
_MANY_TRACKS = 0.4  # of an artist's, that a word must describe


class Neighbour(NamedTuple):
    artist: str
    distance: float
    words: list[str]  # that the two share
    tracks: int


class Neighbours(NamedTuple):
    page: list[Neighbour]
    total: int
    has_text: bool  # the artist who was asked about


def neighbours(snapshot: Snapshot, index: Index, name: str, by: str, page: slice) -> Neighbours:
    """`by` is text, sound or both."""
    roster = Roster(snapshot, np.flatnonzero(snapshot.catalog.available))
    own = roster.find(index, name)
    with texts.opened() as store:
        weights = terms.weighted(store.frequencies(roster, index))
        has_text = np.diff(weights.indptr) > 0
        if by == "text" and not has_text[own]:
            raise SkipplayError(
                f"there is no text about {name}; run skipplay artists fetch, add an artist.nfo, or use --by sound"
            )
        others = np.flatnonzero(has_text) if by == "text" else np.arange(len(roster.keys))
        others = others[others != own]
        by_text = (1 - weights @ weights[[own]].toarray()[0])[others]
        distances = by_text if by == "text" else (1 - roster.sounds @ roster.sounds[own])[others]
        if by == "both" and has_text[own]:
            written = has_text[others]
            distances[written] = _joined(distances[written], by_text[written])
        order = np.argsort(distances, kind="stable")[page]
        shown = others[order]
        written_words = _shared_terms(weights, own, shown, store)
    if by == "text":
        shared = written_words
    else:
        heard_words = _shared_traits(roster, index, own, shown)
        shared = [written or heard for written, heard in zip(written_words, heard_words, strict=True)]
    found = zip(
        roster.names(index, shown), distances[order].tolist(), shared, roster.sizes[shown].tolist(), strict=True
    )
    listed = [Neighbour(artist, round(max(0, distance), 4), words, size) for artist, distance, words, size in found]
    return Neighbours(listed, len(others), bool(has_text[own]))


def _joined(sound: Floats, text: Floats) -> Floats:
    """Their mean, with each text distance as the sound's of the same rank: so one without text needs no penalty."""
    first, after = (np.searchsorted(np.sort(text), text, side) for side in ("left", "right"))
    joined: Floats = (sound + np.sort(sound)[(first + after - 1) // 2]) / 2
    return joined


def _shared_terms(weights: csr_array, own: int, others: Ints, store: texts.Texts) -> list[list[str]]:
    """What both texts have, as one group against the whole library's texts as another."""
    mine = weights[[own]]
    words = store.words(mine.indices)
    worth = terms.worth(words)
    everyones = weights.sum(axis=0)
    library = np.append(everyones[mine.indices], everyones.sum() - everyones[mine.indices].sum())
    shared = []
    for theirs in weights[others][:, mine.indices].toarray():
        both = np.minimum(mine.data, theirs)
        merit = terms.merits(np.array([np.append(both, mine.data.sum() - both.sum()), library]))[0, :-1] * worth
        shared.append([words[at] for at in np.argsort(-merit, kind="stable")[:_WORDS] if merit[at] > 0])
    return shared


def _shared_traits(roster: Roster, index: Index, own: int, others: Ints) -> list[list[str]]:
    """The words that describe many tracks of both, genres first."""
    artists = np.append(own, others)
    members = roster.members[artists]
    tracks = np.unique(members.indices)
    known = traits.of(roster.snapshot, index, roster.slots[tracks])
    shares = (members[:, tracks] @ known.held).toarray() / roster.sizes[artists, None]
    return [
        [known.words[at] for at in np.lexsort((-both, ~known.is_genre)) if both[at] >= _MANY_TRACKS][:_WORDS]
        for both in np.minimum(shares[0], shares[1:])
    ]
