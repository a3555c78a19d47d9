"""The chooser `adaptive`: every verdict votes, and a surprising run of skips is read as a change of mood.

Distances are turned into closeness, in standard deviations of the voting track's own row, so the
constants hold for any measure. docs/choosing.md says how they were found.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, TypeVar

import numpy as np

from skipplay.arrays import Floats, Mask
from skipplay.radio.catalog import Catalog
from skipplay.radio.choosers import Choice
from skipplay.radio.plays import Play, Slot, Verdict
from skipplay.similarity.distances import Distances, batches

# A vote has a sharp part, felt by its near neighbours, and a broad part, felt everywhere.
SHARPNESS = 4.8
PUSH, PUSH_SHARE_IGNORED, PUSH_FLOOR = 0.7, 0.065, 0.25
BROAD_PULL, BROAD_PUSH = 0.2, 0.27
ACCEPT_AGEING, SKIP_AGEING = math.exp(-1 / 120), math.exp(-1 / 70)
LOVE, UNATTENDED, ANCHOR_FLOOR = 3.0, 0.1, 0.3
# Surprise is the log odds that a run of skips means a new mood; doubt is its sigmoid.
SKIP_RATE_IN_A_NEW_MOOD, DOUBT_AT, DOUBT_SLOPE = 0.85, 4.0, 1.45
DRAIN, FLIGHT = 1.8, 2.3
# At the default variety.
FATIGUE, FATIGUE_GROWTH, FATIGUE_AGEING, NOISE = 0.1, 0.32, 0.99, 0.1
MEMORY = {"anchor": 12, "accepted": 22, "skipped": 30, "unattended": 4}
UNATTENDED_AFTER = 8  # tracks that ended by themselves, with no command between
_FINALISTS = 32

T = TypeVar("T")


class Vote(NamedTuple):
    track: Slot
    kind: str  # a key of MEMORY; anchors are seeds and loved tracks, which never fade entirely
    strength: float
    freshness: float
    in_run: bool  # one of the skips since the last accepted track
    closeness: Floats
    sharp: Floats

    @property
    def weight(self) -> float:
        return self.strength * max(self.freshness, ANCHOR_FLOOR if self.kind == "anchor" else 0)


@dataclass(frozen=True)
class Adaptive:
    distances: Distances
    catalog: Catalog
    fatigue: Floats  # how often each track's artists have come up lately
    votes: tuple[Vote, ...] = ()
    surprise: float = 0
    accepts: float = 0  # of the recent trials; a trial is closed by an accepted track
    trials: float = 0
    run: int = 0
    memory = 200

    def after(self, plays: Sequence[Play]) -> Self:
        """A long log costs no more than a short one: only what the memory can hold is read."""
        fatigue = self.fatigue
        for play in [play for play in plays if play.played][-self.memory :]:
            fatigue = fatigue * FATIGUE_AGEING + self.catalog.by_artists(self.catalog.artists[:, play.track])
        state = replace(self, fatigue=fatigue)
        said = {play.track: play for play in plays if play.verdict and _kind(play) != "unattended"}
        latest = {play.track: play for play in plays if play.verdict} | said
        voting = _remembered([(_kind(play), play) for play in plays if latest.get(play.track) is play])
        for batch in batches(np.arange(len(voting)), len(self.catalog)):
            rows = self.distances.rows(np.array([voting[at].track for at in batch]))
            for at, row in zip(batch, rows, strict=True):
                state = state._with_vote(voting[at], _closeness(row, voting[at].track))
        return state

    def choose(self, candidates: Mask, variety: float, nudges: Floats, random: np.random.Generator) -> Choice | None:
        liked = self._drained()
        if not liked:
            return None
        skipped = [vote for vote in self.votes if vote.kind == "skipped"]
        pull = self._sum([(vote.weight, vote.sharp) for vote in liked]) + 1e-20
        push = self._sum([(vote.weight, vote.sharp) for vote in skipped])
        score = np.log(pull) - PUSH * np.log(push + PUSH_SHARE_IGNORED * pull + PUSH_FLOOR)

        per_accept = BROAD_PULL / sum(vote.weight for vote in liked)
        per_skip = BROAD_PUSH / (sum(vote.weight for vote in skipped) + 2)
        flight = FLIGHT * self._doubt / max(1, sum(vote.in_run for vote in skipped))
        broad = [(per_accept * vote.weight, vote.closeness) for vote in liked]
        broad += [(-per_skip * vote.weight - flight * vote.in_run, vote.closeness) for vote in skipped]
        score += self._sum(broad) + nudges

        daring = 2 * variety if variety <= 0.5 else 8 ** (2 * variety - 1)
        score -= daring * FATIGUE * (1 + FATIGUE_GROWTH * math.log(min(20, len(liked)))) * np.sqrt(self.fatigue)
        tracks = np.flatnonzero(candidates)
        if len(tracks) > _FINALISTS:
            tracks = np.sort(tracks[np.argpartition(score[tracks], -_FINALISTS)[-_FINALISTS:]])
        track = int(tracks[(score[tracks] + daring * NOISE * random.standard_exponential(len(tracks))).argmax()])
        return Choice(Slot(track), _strongest(liked, track, 2), _strongest(skipped, track, 1))

    @property
    def _doubt(self) -> float:
        return 1 / (1 + math.exp(DOUBT_SLOPE * (DOUBT_AT - self.surprise))) if self.surprise else 0

    def _drained(self) -> list[Vote]:
        """The accepted tracks, each weakened by the doubt and by how near it is to the run of skips."""
        liked = [vote for vote in self.votes if vote.kind != "skipped"]
        run = [vote for vote in self.votes if vote.in_run]
        if not run or not liked:
            return liked
        tracks = np.array([vote.track for vote in liked])
        near = np.mean([vote.closeness[tracks] for vote in run], axis=0).clip(0)
        kept = np.exp(-DRAIN * self._doubt * near**2).tolist()
        return [vote._replace(strength=max(1e-9, vote.strength * k)) for vote, k in zip(liked, kept, strict=True)]

    def _with_vote(self, play: Play, closeness: Floats) -> Self:
        kind = _kind(play)
        votes, state = [vote for vote in self.votes if vote.track != play.track], self
        if kind == "unattended" and any(vote.track == play.track and vote.kind != kind for vote in self.votes):
            return self  # what the listener said of this track stands
        if kind == "skipped":
            expected = min(0.9, (self.accepts + 0.5) / (self.trials + 1.5))
            surprise = max(0, self.surprise + math.log(SKIP_RATE_IN_A_NEW_MOOD / (1 - expected)))
            state = replace(self, surprise=min(50, surprise), run=self.run + 1)
        elif kind != "unattended":  # an accepted track ends the run, and what the run drained stays drained
            drained = {vote.track: vote for vote in self._drained()}
            votes = [drained.get(vote.track) or vote._replace(in_run=False) for vote in votes]
            if not play.seed:
                state = replace(self, accepts=0.9 * self.accepts + 1, trials=0.9 * self.trials + 1 + self.run)
            state = replace(state, surprise=0, run=0)
        if kind != "unattended" and not play.seed:
            ageing = {"skipped": SKIP_AGEING}
            votes = [vote._replace(freshness=vote.freshness * ageing.get(vote.kind, ACCEPT_AGEING)) for vote in votes]
        strength = LOVE if play.verdict is Verdict.LOVED else UNATTENDED if kind == "unattended" else 1
        votes.append(Vote(play.track, kind, strength, 1, kind == "skipped", closeness, np.exp(SHARPNESS * closeness)))
        return replace(state, votes=tuple(_remembered([(vote.kind, vote) for vote in votes])))

    def _sum(self, terms: list[tuple[float, Floats]]) -> Floats:
        total, term = np.zeros((2, len(self.catalog)), np.float32)
        for weight, row in terms:
            total += np.multiply(row, weight, out=term)
        result: Floats = total
        return result


def start(distances: Distances, catalog: Catalog) -> Adaptive:
    return Adaptive(distances, catalog, np.zeros(len(catalog), np.float32))


def _kind(play: Play) -> str:
    if play.verdict is Verdict.SKIPPED:
        return "skipped"
    if play.seed or play.verdict is Verdict.LOVED:
        return "anchor"
    return "accepted" if play.idle <= UNATTENDED_AFTER else "unattended"


def _remembered(items: list[tuple[str, T]]) -> list[T]:
    """The latest of each kind, in order. Kinds never crowd each other out."""
    room, kept = dict(MEMORY), []
    for kind, item in reversed(items):
        room[kind] -= 1
        if room[kind] >= 0:
            kept.append(item)
    return kept[::-1]


def _closeness(row: Floats, track: int) -> Floats:
    sample = row[:: len(row) // 4096 + 1]
    closeness: Floats = (sample.mean() - row) / (sample.std() + 1e-9)
    closeness[track] = -np.inf
    closeness[track] = closeness.max()  # a track that may return is no likelier than its best neighbour
    return closeness.clip(-6, 10, out=closeness)


def _strongest(votes: list[Vote], track: int, count: int) -> tuple[Slot, ...]:
    others = [vote for vote in votes if vote.track != track]
    return tuple(vote.track for vote in sorted(others, key=lambda vote: -vote.weight * vote.sharp[track])[:count])
