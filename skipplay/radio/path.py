"""A smooth path from one track to another."""

import numpy as np

from skipplay.arrays import Mask
from skipplay.radio.catalog import Catalog
from skipplay.radio.choosers import Rules
from skipplay.radio.filters import spaced
from skipplay.similarity.distances import Distances


def between(
    distances: Distances, catalog: Catalog, allowed: Mask, rules: Rules, start: int, end: int, count: int
) -> list[int]:
    """Up to `count` tracks, both ends included. Each is near the one before, and at its share of the way."""
    from_start, from_end = distances.rows(np.array([start, end]))
    whole = from_start[end]
    progress = 0.5 + (from_start - from_end) / (2 * whole + 1e-9)
    detour = from_start + from_end
    tracks, free = [start], allowed.copy()
    free[catalog.same_song(end)] = False
    for step in range(1, count - 1):
        free[catalog.same_song(tracks[-1])] = False
        if not free.any():
            break
        candidates = spaced(free, catalog, tracks, rules)
        if count - 1 - step <= rules.artist_gap:
            candidates = spaced(candidates, catalog, [end], rules)
        stride = distances.rows(np.array(tracks[-1:]))[0]
        cost = stride + 0.5 * detour + 3 * whole * np.abs(progress - step / (count - 1))
        tracks.append(int(np.where(candidates, cost, np.inf).argmin()))
    return [*tracks, end]
