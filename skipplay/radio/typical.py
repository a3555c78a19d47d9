"""Drawing typical members of a set of tracks."""

from itertools import chain, zip_longest

import numpy as np

from skipplay.arrays import Floats
from skipplay.radio.catalog import Catalog
from skipplay.radio.plays import Slot
from skipplay.radio.radio import Outlook
from skipplay.radio.taste import FADED
from skipplay.similarity.distances import Distances, smoothed

_SAMPLED = 8  # members that stand for the set
_POOL = 0.25  # the share of the set that is drawn from
_LEAST_POOL = 12


def draw(
    distances: Distances, catalog: Catalog, outlook: Outlook, heard_at: Floats, count: int, random: np.random.Generator
) -> list[Slot]:
    """From the outlook's theme, or from all that it allows: by different artists, and the longest unheard first."""
    fit = outlook.allowed * (outlook.theme.fit if outlook.theme else 1.0)
    members = np.flatnonzero(fit)
    if not len(members):
        return []
    sample = random.choice(members, min(_SAMPLED, len(members)), replace=False)
    remoteness = np.median(smoothed(distances).rows(sample)[:, members], axis=0)
    centrality = 1 - remoteness.argsort().argsort() / len(members)
    faded = outlook.nudges < -FADED
    ranked = members[np.lexsort((-centrality - fit[members], faded[members]))]
    pool = random.permutation(ranked[: max(_LEAST_POOL, count, round(_POOL * len(members)))])
    pool = pool[np.lexsort((heard_at[pool], faded[pool]))][: _SAMPLED * count]
    by_artist: dict[tuple[int, ...], list[Slot]] = {}
    for track in pool.tolist():
        artists = catalog.artists[:, track]
        by_artist.setdefault(tuple(artists) if artists.any() else (track,), []).append(track)
    in_turns = [track for track in chain(*zip_longest(*by_artist.values())) if track is not None]
    return sorted(in_turns, key=lambda track: bool(faded[track]))[:count]
