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
from skipplay.radio.plays import NO_SLOT, Play, Slot, Verdict
from skipplay.radio.taste import LOVE_GAP, LOVED_TRACK
from skipplay.radio.theme import PULL, Theme
from skipplay.similarity.distances import Distances, smoothed

_NEVER, _HEARD, _SKIPPED = range(3)  # also the order in which tracks come back
_LOVED = 100.0  # the nudge for a loved track: ahead of everything else, once it has rested
AGAIN = "heard longest ago"
_NONE = np.zeros(0, int)


class Outlook(NamedTuple):
    """What a choice depends on besides the station's log."""

    rules: Rules
    allowed: Mask
    nudges: Floats
    now: float
    loves: Ints = _NONE  # from any station
    theme: Theme | None = None


class RecentRows:
    """Keeps the last few single rows: each is wanted for both verdicts on its track."""

    def __init__(self, distances: Distances) -> None:
        self._distances = distances
        self._row = lru_cache(8)(lambda track: distances.rows(np.array([track])))

    @property
    def smooth(self) -> Distances:
        return smoothed(self._distances)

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
    lately: tuple[Play, ...] = ()  # the last that were played
    loved: frozenset[Slot] = frozenset()

    @classmethod
    def new(cls, distances: Distances, catalog: Catalog, chooser: str) -> Self:
        distances = RecentRows(distances)
        standing, heard_at = np.full(len(catalog), _NEVER, np.int8), np.zeros(len(catalog))
        return cls(distances, catalog, new_chooser(chooser, distances, catalog), standing, heard_at)

    @property
    def recent(self) -> list[Slot]:
        return [play.track for play in self.lately]

    def after(self, plays: Sequence[Play]) -> Self:
        standing, heard_at = self.standing.copy(), self.heard_at.copy()
        placed = [play for play in plays if play.track != NO_SLOT]
        loved = set(self.loved)
        for play in placed:
            if play.verdict is Verdict.LOVED and play.steers:
                loved.add(play.track)
            elif play.verdict and play.steers:
                loved.discard(play.track)
            if play.played:
                song = self.catalog.same_song(play.track)
                heard_at[song] = play.at
                if play.verdict:
                    standing[song] = _HEARD if play.verdict.liked else _SKIPPED
                elif standing[play.track] == _NEVER:
                    standing[song] = _HEARD
        lately = (*self.lately, *(play for play in plays if play.played))[-LONGEST_GAP:]
        chooser = self.chooser.after([play for play in placed if play.steers])
        return replace(
            self, chooser=chooser, standing=standing, heard_at=heard_at, lately=lately, loved=frozenset(loved)
        )

    def resumed(self, plays: Sequence[Play], tracks: Ints, skipped: Mask, heard_at: Floats) -> Self:
        """After a long log, of which `plays` is what the chooser needs, and the arrays list every track heard."""
        standing, latest = np.full(len(self.catalog), _NEVER, np.int8), np.zeros(len(self.catalog))
        own = np.where(skipped, _SKIPPED, _HEARD)
        standing[tracks], latest[tracks] = own, heard_at
        for positions, releases in self.catalog.same_songs(tracks):
            np.maximum.at(latest, releases, heard_at[positions])
            is_latest = heard_at[positions] == latest[releases]
            standing[releases[is_latest]] = own[positions[is_latest]]
        placed = [play for play in plays if play.track != NO_SLOT and play.steers]
        verdicts = {play.track: play.verdict for play in placed if play.verdict}
        return replace(
            self,
            chooser=self.chooser.after(placed),
            standing=standing,
            heard_at=latest,
            lately=tuple(play for play in plays if play.played)[-LONGEST_GAP:],
            loved=frozenset(track for track, verdict in verdicts.items() if verdict is Verdict.LOVED),
        )

    def next(self, outlook: Outlook, random: np.random.Generator) -> Choice | None:
        """None only if no track at all is allowed."""
        rested = (self.standing <= _HEARD) & (self.heard_at <= outlook.now - outlook.rules.repeat_after_s)
        candidates = self._not_the_last(outlook.allowed & ((self.standing == _NEVER) | rested))
        nudges = outlook.nudges.copy()
        if theme := self._theme(outlook):
            inside = self._not_the_last(
                outlook.allowed & (theme.fit > 0) & (candidates | (self.heard_at < theme.since))
            )
            if inside.any():
                candidates = inside
                nudges += PULL * theme.fit
        if not candidates.any():
            return self._heard_longest_ago(outlook)
        candidates = spaced(candidates, self.catalog, self.recent, outlook.rules)
        if not any(track in outlook.loves for track in self.recent[-LOVE_GAP:]):
            nudges[outlook.loves] += LOVED_TRACK
        nudges[list(self.loved)] += _LOVED
        choice = self.chooser.choose(candidates, outlook.rules.variety, nudges, random)
        return choice or self._far_away(candidates, random)

    def fit(self, track: Slot, outlook: Outlook) -> float | None:
        """The chance that a track suits the station, as the chooser and the station's words see it.

        None where a verdict would say nothing of taste, as on a station that offers one artist alone.
        """
        fit, theme = None if track == NO_SLOT else self.chooser.fit(track), self._theme(outlook)
        if fit is None:
            return None
        on_offer = outlook.allowed & (theme.fit > 0) if theme else outlook.allowed
        if not (on_offer & ~self.catalog.by_artists(self.catalog.artists[:1, track])).any():
            return None
        return max(fit, float(theme.fit[track])) if theme else fit

    def _theme(self, outlook: Outlook) -> Theme | None:
        return outlook.theme if outlook.theme and outlook.theme.holds_after(self.lately) else None

    def _not_the_last(self, tracks: Mask) -> Mask:
        if self.recent and self.recent[-1] != NO_SLOT:
            tracks[self.catalog.same_song(self.recent[-1])] = False
        return tracks

    def _heard_longest_ago(self, outlook: Outlook) -> Choice | None:
        others = self._not_the_last(outlook.allowed.copy())
        tracks = others if others.any() else outlook.allowed
        if not tracks.any():
            return None
        best = tracks & (self.standing == self.standing[tracks].min())
        best = spaced(best, self.catalog, self.recent, outlook.rules)
        return Choice(Slot(int(np.where(best, self.heard_at, np.inf).argmin())), note=AGAIN)

    def _far_away(self, candidates: Mask, random: np.random.Generator) -> Choice:
        """One of the tenth farthest from the last few tracks. The very farthest are mostly oddities."""
        tracks = np.flatnonzero(candidates)
        rows = [self.distances.rows(np.array([track]))[0] for track in self.recent[-5:] if track != NO_SLOT]
        if rows:
            tracks = tracks[np.argsort(np.min(rows, axis=0)[tracks])[-(len(tracks) // 10 + 1) :]]
        return Choice(Slot(int(random.choice(tracks))), note="looking for something you like")
