"""A station's state as a function of its log, and the track that follows from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from skipplay.arrays import Floats, Ints, Mask
from skipplay.radio.catalog import Catalog
from skipplay.radio.choosers import LONGEST_GAP, Choice, Chooser, Rules, new_chooser
from skipplay.radio.filters import spaced
from skipplay.radio.plays import UNPLACED, Play
from skipplay.similarity.distances import Distances

_NEVER, _HEARD, _SKIPPED = range(3)  # also the order in which tracks come back
AGAIN = "heard longest ago"


class Outlook(NamedTuple):
    """What a choice depends on besides the station's log."""

    rules: Rules
    allowed: Mask
    leaning: Floats
    now: float


class RecentRows:
    """Keeps the last few single rows: each is wanted for both verdicts on its track."""

    def __init__(self, distances: Distances) -> None:
        self._distances = distances
        self._row = lru_cache(8)(lambda track: distances.rows(np.array([track])))

    def __len__(self) -> int:
        return len(self._distances)

    def rows(self, ids: Ints) -> Floats:
        return self._row(int(ids[0])).copy() if len(ids) == 1 else self._distances.rows(ids)


@dataclass(frozen=True)
class Radio:
    distances: Distances
    catalog: Catalog
    chooser: Chooser
    standing: Ints
    heard_at: Floats
    recent: tuple[int, ...] = ()

    @classmethod
    def new(cls, distances: Distances, catalog: Catalog, chooser: str) -> Self:
        distances = RecentRows(distances)
        standing, heard_at = np.full(len(catalog), _NEVER, np.int8), np.zeros(len(catalog))
        return cls(distances, catalog, new_chooser(chooser, distances, catalog), standing, heard_at)

    def after(self, plays: Sequence[Play]) -> Self:
        standing, heard_at = self.standing.copy(), self.heard_at.copy()
        placed = [play for play in plays if play.track != UNPLACED]
        for play in placed:
            if play.played:
                song = self.catalog.same_song(play.track)
                heard_at[song] = play.at
                if play.verdict:
                    standing[song] = _HEARD if play.verdict.liked else _SKIPPED
                elif standing[play.track] == _NEVER:
                    standing[song] = _HEARD
        recent = (*self.recent, *(play.track for play in plays if play.played))[-LONGEST_GAP:]
        return replace(self, chooser=self.chooser.after(placed), standing=standing, heard_at=heard_at, recent=recent)

    def next(self, outlook: Outlook, random: np.random.Generator) -> Choice | None:
        """None only if no track at all is allowed."""
        rested = (self.standing <= _HEARD) & (self.heard_at <= outlook.now - outlook.rules.repeat_after_s)
        candidates = self._not_the_last(outlook.allowed & ((self.standing == _NEVER) | rested))
        if not candidates.any():
            return self._heard_longest_ago(outlook)
        candidates = spaced(candidates, self.catalog, self.recent, outlook.rules)
        choice = self.chooser.choose(candidates, outlook.rules.variety, outlook.leaning, random)
        return choice or self._far_away(candidates, random)

    def _not_the_last(self, tracks: Mask) -> Mask:
        if self.recent and self.recent[-1] != UNPLACED:
            tracks[self.catalog.same_song(self.recent[-1])] = False
        return tracks

    def _heard_longest_ago(self, outlook: Outlook) -> Choice | None:
        others = self._not_the_last(outlook.allowed.copy())
        tracks = others if others.any() else outlook.allowed
        if not tracks.any():
            return None
        best = tracks & (self.standing == self.standing[tracks].min())
        best = spaced(best, self.catalog, self.recent, outlook.rules)
        return Choice(int(np.where(best, self.heard_at, np.inf).argmin()), note=AGAIN)

    def _far_away(self, candidates: Mask, random: np.random.Generator) -> Choice:
        """One of the tenth farthest from the last few tracks. The very farthest are mostly oddities."""
        tracks = np.flatnonzero(candidates)
        rows = [self.distances.rows(np.array([track]))[0] for track in self.recent[-5:] if track != UNPLACED]
        if rows:
            tracks = tracks[np.argsort(np.min(rows, axis=0)[tracks])[-(len(tracks) // 10 + 1) :]]
        return Choice(int(random.choice(tracks)), note="looking for something you like")
