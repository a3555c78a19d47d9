"""Which tracks play as an album, and so how one leads to the next."""

import os
from collections.abc import Sequence
from itertools import pairwise, takewhile

from skipplay.library.names import album_folder, count_in
from skipplay.library.track import Place, Track
from skipplay.playback.backend import Join
from skipplay.stations.pick import Pick

LONGEST = 100  # tracks in either direction


def around(before: Sequence[Pick], pick: Pick, after: Sequence[Pick]) -> tuple[Place, ...]:
    """The tracks that it plays in a row with, if that is an album."""
    earlier = takewhile(lambda pair: _share_a_gain(pair[1], pair[0]), pairwise([pick, *before[: -LONGEST - 1 : -1]]))
    later = takewhile(lambda pair: _share_a_gain(*pair), pairwise([pick, *after[:LONGEST]]))
    row = [*reversed([each for _, each in earlier]), pick, *(each for _, each in later)]
    places = tuple(dict.fromkeys(each.track.place for each in row))
    return places if len(places) > 1 else ()


def join(first: Pick, second: Pick) -> Join:
    one, other = first.track, second.track
    if one.place == other.place or one.place.runs_into(other.place):
        return Join.EXACT
    if not _lie_together(one, other):
        return Join.MIX
    if first.is_queued and second.is_queued:
        return Join.EXACT
    return Join.CUT if _are_in_turn(one, other) else Join.MIX


def _share_a_gain(first: Pick, second: Pick) -> bool:
    """With no album tag, only numbers tell an album from a folder of singles."""
    one, other = first.track, second.track
    is_album = one.album or one.place.path == other.place.path or _are_in_turn(one, other)
    return first.is_queued and second.is_queued and bool(is_album) and _lie_together(one, other)


def _lie_together(one: Track, other: Track) -> bool:
    alike = one.album == other.album and (one.album or one.artists == other.artists)
    return bool(alike) and album_folder(one.place.path)[0] == album_folder(other.place.path)[0]


def _are_in_turn(one: Track, other: Track) -> bool:
    first, second = (track.tags.number or count_in([os.path.basename(track.place.path)]) for track in (one, other))
    return second == first + 1
