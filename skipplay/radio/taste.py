"""What all stations together say of each track and artist. A skip counts as far as the track should have fitted."""

from typing import NamedTuple

import numpy as np

from skipplay.arrays import Floats, Ints, Mask
from skipplay.radio.catalog import Catalog
from skipplay.radio.plays import NO_SLOT

DAY_S = 86400
KEPT_IF_FITTING = 0.85  # the chance that a track that fits, and is not disliked, is let play
HALF_LIFE_DAYS = 60
# The skips at which a fade begins, and at which it is whole. One skip may be of the wrong station, not the artist.
TRACK_FADES, ARTIST_FADES = (0, 4), (1, 3)
# In units of liking, where a whole fade costs 1: what a love adds to its track, and to all of its artist's.
LOVED_TRACK, LOVED_ARTIST = 0.35, 0.05
LOVE_GAP = 3  # other tracks between two that come up for being loved
# What a track loses for having just been heard in any station, and the days in which that falls to a third.
JUST_HEARD, REST_DAYS = 0.15, 2
FADED, GONE = 0.3, 0.7  # more than one skip can do; and enough to keep a track out of a station's words


class Evidence(NamedTuple):
    """One entry a verdict."""

    tracks: Ints
    skipped: Mask
    fit: Floats  # the chance that the track suited its station
    age_days: Floats


class Dislikes(NamedTuple):
    keys: Ints
    fade: Floats  # from 0 to 1


def for_rest(size: int, heard: Ints, age_days: Floats | Ints) -> Floats:
    """Nudges against the tracks that were heard lately."""
    nudges = np.zeros(size + 1, np.float32)  # the extra place is that of NO_SLOT
    np.minimum.at(nudges, heard, -JUST_HEARD * np.exp(-age_days / REST_DAYS))
    return nudges[:-1]


def dislikes(evidence: Evidence, artists: Ints) -> tuple[Dislikes, Dislikes]:
    """Of the tracks, and of the artists; `artists` has that of each verdict.

    A skip weighs by how surprising it is, and one bad track does not fade its artist. An acceptance only makes up for a
    skip: a bonus would draw an artist into stations that they do not suit.
    """
    surprise = np.log(1 - KEPT_IF_FITTING * evidence.fit) / np.log(1 - KEPT_IF_FITTING)
    skips = np.where(evidence.skipped, surprise, -1) * 0.5 ** (evidence.age_days / HALF_LIFE_DAYS)
    tracks, first, track = np.unique(evidence.tracks, return_index=True, return_inverse=True)
    by_track = np.bincount(track, skips, len(tracks))
    names, name = np.unique(artists[first], return_inverse=True)
    by_artist = np.bincount(name, by_track.clip(max=1), len(names)) * (names != 0)
    return _dislikes(tracks, by_track, TRACK_FADES), _dislikes(names, by_artist, ARTIST_FADES)


def nudges(catalog: Catalog, evidence: Evidence, loved: Ints) -> Floats:
    """For each track of the catalog, whose slots `evidence` and `loved` hold. A loved track never fades."""
    artists = catalog.artists[0] if len(catalog.artists) else np.zeros(len(catalog), int)
    evidence = Evidence._make(column[evidence.tracks != NO_SLOT] for column in evidence)
    of_tracks, of_artists = dislikes(evidence, artists[evidence.tracks])
    fade = _spread(of_artists.keys, of_artists.fade, artists)
    fade[of_tracks.keys] = np.maximum(fade[of_tracks.keys], of_tracks.fade)
    fade[loved] = 0
    admired = np.setdiff1d(artists[loved], 0)
    return _spread(admired, np.full(len(admired), LOVED_ARTIST), artists) - fade


def _dislikes(keys: Ints, skips: Floats | Ints, fades: tuple[int, int]) -> Dislikes:
    fading = skips > fades[0]
    return Dislikes(keys[fading], np.interp(skips[fading], fades, (0, 1)))


def _spread(keys: Ints, values: Floats, over: Ints) -> Floats:
    """The value of each of `over`, or 0. The keys are in order."""
    if not len(keys):
        return np.zeros(len(over), np.float32)
    at = keys.searchsorted(over).clip(max=len(keys) - 1)
    return np.where(keys[at] == over, values[at], 0).astype(np.float32)
