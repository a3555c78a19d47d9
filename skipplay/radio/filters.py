"""Which tracks may be offered at all, and which may come next. One path for every chooser and command."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from skipplay.arrays import Mask
from skipplay.radio.catalog import Catalog
from skipplay.radio.choosers import Rules
from skipplay.radio.plays import NO_SLOT

_ENOUGH_TO_PLAY = 10


class Bans(NamedTuple):
    tracks: Collection[int] = ()
    artists: Collection[int] = ()


def offerable(catalog: Catalog, rules: Rules, bans: Bans, *, christmas: bool) -> Mask:
    """Bans always hold. The length and Christmas rules give way where they would leave too little."""
    allowed = catalog.available.copy()
    if bans.artists:
        allowed &= ~np.isin(catalog.artists, list(bans.artists)).any(axis=0)
    for track in bans.tracks:
        allowed[catalog.same_song(track)] = False
    usual_length = (catalog.seconds >= rules.shortest_s) & (catalog.seconds <= rules.longest_s)
    for wanted in (usual_length, ~catalog.christmas | christmas):
        kept = np.count_nonzero(allowed & wanted)
        if kept >= _ENOUGH_TO_PLAY or kept >= max(2, np.count_nonzero(allowed) / 2):
            allowed &= wanted
    return allowed


def spaced(candidates: Mask, catalog: Catalog, recent: Sequence[int], rules: Rules) -> Mask:
    """The artist filter (§3.4.5) and the album gap. If no candidate passes, the album gap goes first, then both."""

    def last(gap: int) -> list[int]:
        return [track for track in recent[max(0, len(recent) - gap) :] if track != NO_SLOT]

    by_others = candidates & ~catalog.by_artists(catalog.artists[:, last(rules.artist_gap)])
    other_albums = np.ones(len(catalog), bool)
    for album in set(catalog.album[last(rules.album_gap)].tolist()) - {0}:
        other_albums &= catalog.album != album
    for passing in (by_others & other_albums, by_others, candidates & other_albums):
        if passing.any():
            return passing
    return candidates
