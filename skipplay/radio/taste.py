"""What all stations together say of each track and artist. A skip counts as far as the track should have fitted.

Each is taken to be either disliked or not, and every verdict moves the odds. Old verdicts weigh less and less.
"""

from typing import NamedTuple

import numpy as np

from skipplay.arrays import Floats, Ints, Mask
from skipplay.radio.catalog import Catalog
from skipplay.radio.plays import NO_SLOT

PRIOR_ODDS = -4.0  # the log odds that an artist or a track is disliked, before any verdict
KEPT_IF_FITTING = 0.85  # the chance that a track that fits, and is not disliked, is let play
ACCEPTANCE = -1.6  # the log odds that one adds: a disliked track is let play a fifth as often
DAY_S, HALF_LIFE_DAYS = 86400, 60
# In units of liking: what a certain dislike costs; and what a love adds to its track, and to its artist's others.
FADE, LOVED_TRACK, LOVED_ARTIST = 1.0, 0.35, 0.05
LOVE_GAP = 3  # other tracks between two that come up for being loved
# What a track loses for having just been heard in any station, and the days in which that falls to a third.
JUST_HEARD, REST_DAYS = 0.15, 2

_ONE_SKIP = -np.log(1 - KEPT_IF_FITTING)


class Evidence(NamedTuple):
    """One entry a verdict."""

    tracks: Ints
    skipped: Mask
    fit: Floats  # the chance that the track suited its station
    age_days: Floats


class Dislikes(NamedTuple):
    """How far the chance of a dislike has moved from where it began: up to 1."""

    keys: Ints
    fade: Floats


def is_faded(nudges: Floats) -> Mask:
    """By more than having just been heard."""
    return nudges < -JUST_HEARD - 0.01


def for_rest(size: int, heard: Ints, age_days: Floats | Ints) -> Floats:
    """Nudges against the tracks that were heard lately."""
    nudges = np.zeros(size + 1, np.float32)  # the extra place is that of NO_SLOT
    np.minimum.at(nudges, heard, -JUST_HEARD * np.exp(-age_days / REST_DAYS))
    return nudges[:-1]


def dislikes(evidence: Evidence, artists: Ints) -> tuple[Dislikes, Dislikes]:
    """Of the tracks, and of the artists; `artists` has that of each verdict. One bad track does not fade its artist."""
    odds = np.where(evidence.skipped, -np.log(1 - KEPT_IF_FITTING * evidence.fit), ACCEPTANCE)
    tracks, first, track = np.unique(evidence.tracks, return_index=True, return_inverse=True)
    by_track = np.bincount(track, odds * 0.5 ** (evidence.age_days / HALF_LIFE_DAYS), len(tracks))
    names, name = np.unique(artists[first], return_inverse=True)
    by_artist = np.bincount(name, by_track.clip(max=_ONE_SKIP), len(names))
    return Dislikes(tracks, _fade(by_track)), Dislikes(names[names != 0], _fade(by_artist[names != 0]))


def nudges(catalog: Catalog, evidence: Evidence, loved: Ints) -> Floats:
    """For each track of the catalog, whose slots `evidence` and `loved` hold. A loved track never fades."""
    artists = catalog.artists[0] if len(catalog.artists) else np.zeros(len(catalog), int)
    evidence = Evidence._make(column[evidence.tracks != NO_SLOT] for column in evidence)
    of_tracks, of_artists = dislikes(evidence, artists[evidence.tracks])
    fade = _looked_up(of_artists, artists)
    fade[of_tracks.keys] = np.maximum(fade[of_tracks.keys], of_tracks.fade)
    fade[loved] = 0
    admired = np.setdiff1d(artists[loved], 0)
    return _looked_up(Dislikes(admired, np.full(len(admired), LOVED_ARTIST)), artists) - FADE * fade


def _fade(odds: Floats | Ints) -> Floats:
    """Acceptances only make up for skips: a bonus would draw an artist into stations that they do not suit."""
    chance: Floats = (np.tanh((PRIOR_ODDS + odds.clip(min=0)) / 2) - np.tanh(PRIOR_ODDS / 2)) / 2
    return chance


def _looked_up(known: Dislikes, keys: Ints) -> Floats:
    if not len(known.keys):
        return np.zeros(len(keys), np.float32)
    at = known.keys.searchsorted(keys).clip(max=len(known.keys) - 1)
    return np.where(known.keys[at] == keys, known.fade[at], 0).astype(np.float32)
