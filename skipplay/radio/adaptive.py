"""The chooser `adaptive`: liking is a Gaussian process over the tracks, and each verdict is a noisy look at it.

The listener's mood may have changed at any run of skips. Each such story, and the one with no change, counts by how
well it explains the verdicts. All of it is a function of the seeds, the loves and the last plays.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from skipplay.arrays import Floats, Ints, Mask
from skipplay.radio.catalog import Catalog
from skipplay.radio.choosers import Choice
from skipplay.radio.likeness import Likeness
from skipplay.radio.plays import Play, Slot, Verdict
from skipplay.similarity.distances import Distances, smoothed

LIKING = {Verdict.SKIPPED: -1, Verdict.ACCEPTED: 1, Verdict.LOVED: 2}
UNHEARD = -0.5  # the liking of a track that is like nothing judged: most of a library is wrong for one station
NOISE = 0.5  # the variance of a verdict, where that of liking is 1
PATIENCE = 10  # after this many endings with no key, an ending has twice the noise; it grows with the square
CARRIED_OVER = 0.2  # the correlation between liking before and after a change of mood
CHANGE_ODDS = -2.8  # the log odds of a change at a run of skips, before the evidence
CONFIDENCE = 2  # how much harder than a Gaussian would the evidence decides between stories
# At the default variety, in units of liking: what an artist loses by the root of their recent plays; and chance.
FATIGUE, CHANCE = 0.09, 0.01
FITTING = (0.2, 0.7)  # the liking above UNHEARD at which a track surely does not suit the station, and surely does

# How many of the latest votes of each kind count. The kinds never crowd each other out.
ROOM = {"seed": 12, "loved": 8, "attended": 32, "unattended": 8}
_SHORTLIST = 512


@dataclass(frozen=True)
class Adaptive:
    likeness: Likeness
    catalog: Catalog
    anchors: Mapping[Slot, Play] = field(default_factory=dict)  # the seeds and loves, however old; oldest first
    plays: tuple[Play, ...] = ()
    memory = 200

    def after(self, plays: Sequence[Play]) -> Self:
        anchors = dict(self.anchors)
        for play in plays:
            if play.verdict:
                anchors.pop(play.track, None)
            if _kind(play) in ("seed", "loved"):
                anchors[play.track] = play
        return replace(self, anchors=anchors, plays=(*self.plays, *plays)[-self.memory :])

    def votes(self) -> list[Play]:
        """One for each track, oldest first. What ended with nobody there never replaces what the listener said."""
        latest = dict(self.anchors)
        for play in self.plays:
            if play.verdict and not (_kind(play) == "unattended" and play.track in latest):
                latest.pop(play.track, None)
                latest[play.track] = play
        room, votes = dict(ROOM), []
        for play in reversed(latest.values()):
            room[_kind(play)] -= 1
            if room[_kind(play)] >= 0:
                votes.append(play)
        return votes[::-1]

    def choose(self, candidates: Mask, variety: float, nudges: Floats, random: np.random.Generator) -> Choice | None:
        if self._belief is None:
            return None
        voters, liking, weights = self._belief
        tracks = np.flatnonzero(candidates)
        scores = (self.likeness.weighted(voters, weights) + nudges)[tracks]
        if len(tracks) > _SHORTLIST:
            best = np.sort(np.argpartition(scores, -_SHORTLIST)[-_SHORTLIST:])
            tracks, scores = tracks[best], scores[best]
        daring = 2 * variety if variety <= 0.5 else 8 ** (2 * variety - 1)
        scores += daring * (CHANCE * random.standard_exponential(len(tracks)) - FATIGUE * np.sqrt(self._plays(tracks)))
        track = tracks[scores.argmax()]

        others = voters != track
        order = np.argsort(-self.likeness.between(voters, np.array([track]))[:, 0])
        near, away = (voters[order][(others & side)[order]].tolist() for side in (liking > 0, liking < 0))
        return Choice(Slot(int(track)), tuple(near[:2]), tuple(away[:1]))

    def fit(self, track: Slot) -> float:
        if self._belief is None:
            return 0
        voters, _, weights = self._belief
        return float(np.interp(weights @ self.likeness.between(voters, np.array([track]))[:, 0], FITTING, (0, 1)))

    @cached_property
    def _belief(self) -> tuple[Ints, Ints, Floats] | None:
        """The tracks that vote, with the liking and the weight of each. None while none is liked."""
        votes = self.votes()
        liking = np.array([LIKING[vote.verdict or Verdict.SKIPPED] for vote in votes])
        if not (liking > 0).any():
            return None
        voters = np.array([vote.track for vote in votes])
        idle = np.array([0 if vote.track in self.anchors else vote.idle for vote in votes])
        noise = NOISE * (1 + (idle / PATIENCE) ** 2)
        return voters, liking, _weights(self.likeness.between(voters, voters), liking, noise)

    def _plays(self, tracks: Ints) -> Ints:
        """How often the most played of each track's artists has come up."""
        played = np.sort(self.catalog.artists[:, [play.track for play in self.plays if play.played]], axis=None)
        played, artists = played[played != 0], self.catalog.artists[:, tracks]
        counts: Ints = (played.searchsorted(artists, "right") - played.searchsorted(artists)).max(axis=0, initial=0)
        return counts


def start(distances: Distances, catalog: Catalog) -> Adaptive:
    return Adaptive(Likeness(smoothed(distances), sum(ROOM.values())), catalog)


def _kind(play: Play) -> str:
    if play.verdict is Verdict.LOVED:
        return "loved"
    if play.seed and play.verdict is Verdict.ACCEPTED:
        return "seed"
    return "attended" if play.idle <= PATIENCE else "unattended"


def _weights(likeness: Floats, liking: Ints, noise: Floats) -> Floats:
    """How much each vote's likeness to a track adds to the liking expected for it now, over all stories."""
    covariance = (likeness + likeness.T).astype(float) / 2
    # Few measures are Euclidean, and a covariance must have no negative direction.
    noise = noise - min(0, np.linalg.eigvalsh(covariance)[0])
    skipped = liking < 0
    changes = np.array([0, *(1 + np.flatnonzero(~skipped[:-2] & skipped[1:-1] & skipped[2:]))])
    since = np.arange(len(liking)) >= changes[:, None]  # stories x votes
    stories = covariance * np.where(since[:, :, None] == since[:, None], 1, CARRIED_OVER) + np.diag(noise)
    surprises = liking - UNHEARD
    solved = np.linalg.solve(stories, surprises)
    evidence = -(solved @ surprises + np.linalg.slogdet(stories)[1]) / 2
    belief = np.exp(CONFIDENCE * (evidence - evidence.max() + CHANGE_ODDS * (changes > 0)))
    weights: Floats = belief / belief.sum() @ (solved * np.where(since, 1, CARRIED_OVER))
    return weights
