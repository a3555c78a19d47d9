"""A blind listening test of two measures (thesis §2.3.6.3)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skipplay.arrays import Mask
from skipplay.library.index import reading
from skipplay.library.snapshot import Snapshot
from skipplay.library.track import Track


class Trial(NamedTuple):
    seed: Track
    neighbours: tuple[Track, Track]  # in the order shown
    swapped: bool  # the second measure's neighbour is shown first


def draw_trials(
    first: Snapshot, second: Snapshot, allowed: Mask, count: int, random: np.random.Generator
) -> list[Trial]:
    """Seeds for which the measures' nearest neighbours by other artists differ."""
    trials: list[Trial] = []
    catalog = first.catalog.subset(slice(len(allowed)))
    with reading(first.folder) as index:
        for seed in random.permutation(np.flatnonzero(allowed))[: 20 * count]:
            others = allowed & ~catalog.by_artists(catalog.artists[:, seed])
            others[catalog.same_song(seed)] = False
            rows = [each.distances.rows(np.array([seed]))[0, : len(allowed)] for each in (first, second)]
            slots = [seed, *(np.where(others, row, np.inf).argmin() for row in rows)]
            tracks = [track for slot in slots if (track := first.track(index, int(slot)))]
            if others.any() and len(set(tracks)) == 3:
                swapped = bool(random.integers(2))
                trials.append(Trial(tracks[0], (tracks[1 + swapped], tracks[2 - swapped]), swapped))
            if len(trials) == count:
                break
    return trials


def conclusion(names: Sequence[str], trials: Sequence[Trial], ratings: Sequence[tuple[int, int]]) -> str:
    """Mean ratings, and the Wilcoxon signed-rank test of their difference."""
    from scipy.stats import wilcoxon

    if not ratings:
        return "No trial was finished."
    by_measure = np.array(
        [pair[::-1] if trial.swapped else pair for trial, pair in zip(trials, ratings, strict=False)]
    ).T
    p = float(wilcoxon(*by_measure).pvalue) if (by_measure[0] != by_measure[1]).any() else 1
    means = by_measure.mean(axis=1)
    verdict = f"{names[means.argmax()]} was rated higher" if p < 0.05 else "the difference could be chance"
    return (
        f"{len(ratings)} trials: {names[0]} {means[0]:.2f}, {names[1]} {means[1]:.2f}. Wilcoxon p = {p:.3f}: {verdict}."
    )
