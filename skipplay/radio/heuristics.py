"""The thesis's heuristics A to D (§3.4.3)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from skipplay.arrays import Floats, Ints, Mask
from skipplay.radio.catalog import Catalog
from skipplay.radio.choosers import Choice
from skipplay.radio.plays import Play, Slot
from skipplay.similarity.distances import Distances, batches


class Nearest(NamedTuple):
    """For every track, the distance to the nearest of a set, and which one that is."""

    members: frozenset[int]
    distance: Floats
    member: Ints

    @classmethod
    def empty(cls, size: int) -> Self:
        return cls(frozenset(), np.full(size, np.inf, np.float32), np.zeros(size, np.int32))

    def of(self, tracks: Sequence[int], distances: Distances) -> "Nearest":
        """A set that only grew costs one row a new member."""
        members = frozenset(tracks)
        if members == self.members:
            return self
        base = self if self.members <= members else self._without(self.members - members, distances)
        distance, member = base.distance.copy(), base.member.copy()
        for batch in batches(np.array(sorted(members - base.members), int), len(distances)):
            for track, row in zip(batch, distances.rows(batch), strict=True):
                member[row < distance] = track
                np.minimum(distance, row, out=distance)
        return Nearest(members, distance, member)

    def _without(self, leaving: frozenset[int], distances: Distances) -> "Nearest":
        """Reads the rows of the tracks that lose their nearest member, unless starting afresh reads fewer."""
        staying, bereft = (
            np.array(sorted(self.members - leaving), int),
            np.flatnonzero(np.isin(self.member, list(leaving))),
        )
        if len(bereft) >= len(staying):
            return self.empty(len(distances))
        distance, member = self.distance.copy(), self.member.copy()
        for batch in batches(bereft, len(distances)):
            rows = distances.rows(batch)[:, staying]
            distance[batch], member[batch] = rows.min(axis=1), staying[rows.argmin(axis=1)]
        return Nearest(self.members - leaving, distance, member)


@dataclass(frozen=True)
class Heuristic:
    distances: Distances
    anchors: Callable[[list[Play]], list[Play]]  # which of the accepted tracks count
    minds_skips: bool
    accepted: Nearest
    skipped: Nearest
    latest: Mapping[int, Play] = field(default_factory=dict)  # oldest verdict first
    memory = None

    def after(self, plays: Sequence[Play]) -> Self:
        latest = dict(self.latest)
        for play in plays:
            if play.verdict:
                latest.pop(play.track, None)
                latest[play.track] = play
        accepted = self.anchors([play for play in latest.values() if play.verdict != "skipped"])
        skipped = [track for track, play in latest.items() if play.verdict == "skipped" and self.minds_skips]
        return replace(
            self,
            latest=latest,
            accepted=self.accepted.of([play.track for play in accepted], self.distances),
            skipped=self.skipped.of(skipped, self.distances),
        )

    def choose(self, candidates: Mask, variety: float, nudges: Floats, random: np.random.Generator) -> Choice | None:
        if not self.accepted.members:
            return None
        cost = self.accepted.distance
        clear = candidates & (cost < self.skipped.distance)
        if not clear.any():
            clear, cost = candidates, cost / np.maximum(self.skipped.distance, 1e-12)
        track = Slot(int(np.where(clear, cost, np.inf).argmin()))
        away = (Slot(int(self.skipped.member[track])),) if self.skipped.members else ()
        return Choice(track, (Slot(int(self.accepted.member[track])),), away)

    def fit(self, track: Slot) -> None:
        return None


def _heuristic(
    anchors: Callable[[list[Play]], list[Play]], *, minds_skips: bool = False
) -> Callable[[Distances, Catalog], Heuristic]:
    def start(distances: Distances, _catalog: Catalog) -> Heuristic:
        nothing = Nearest.empty(len(distances))
        return Heuristic(distances, anchors, minds_skips, nothing, nothing)

    return start


near_the_seed = _heuristic(lambda accepted: [play for play in accepted if play.seed] or accepted[:1])
near_the_last = _heuristic(lambda accepted: accepted[-1:])
near_any = _heuristic(lambda accepted: accepted)
near_any_and_clear_of_skips = _heuristic(lambda accepted: accepted, minds_skips=True)
