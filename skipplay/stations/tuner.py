"""A station tuned in on one snapshot of the library. It follows the player, and works out the plans."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import islice

import numpy as np

from skipplay.drives import Drives, Reach
from skipplay.library.recordings import find_again
from skipplay.library.snapshot import Snapshot
from skipplay.library.track import Place, Track
from skipplay.radio.lookahead import Future, Lookahead
from skipplay.radio.plays import NO_SLOT, Play, Verdict
from skipplay.radio.radio import AGAIN, Radio
from skipplay.stations import log
from skipplay.stations.bans import Bans
from skipplay.stations.outlook import outlook_for
from skipplay.stations.past import HEARD, heard_tracks, stored_plays
from skipplay.stations.pick import Pick
from skipplay.stations.picker import Picker
from skipplay.stations.plan import AHEAD, ENDINGS_KEPT, Current, Ending, Plan, Situation
from skipplay.stations.store import Store

_MOST_TRIES = 200


class _Way(Enum):
    """In which a play may end."""

    HEARD_OUT = auto()
    ACCEPT = auto()
    SKIP = auto()
    NEXT = auto()


_SHOWN = [_Way.HEARD_OUT] * AHEAD
# The futures worth having ready besides the list that is shown, most pressing first.
_WORTH_FORESEEING = (
    [_Way.SKIP, _Way.SKIP],
    [_Way.SKIP, _Way.HEARD_OUT],
    [_Way.HEARD_OUT, _Way.SKIP],
    [_Way.ACCEPT, _Way.SKIP],
    [_Way.ACCEPT, _Way.HEARD_OUT],
    [_Way.SKIP, *_SHOWN],
    [_Way.NEXT],
)


class Tuner:
    """One thread at a time may use it."""

    def __init__(
        self, snapshot: Snapshot, situation: Situation, drives: Drives, chance: int, clock: Callable[[], float]
    ) -> None:
        self.snapshot, self._drives, self._clock = snapshot, drives, clock
        self._basis = _basis(situation)
        self._told = list(situation.endings)
        self._looked_at: object = None
        self._checked: set[Track] = set()
        with Store() as store:
            radio, self._seeds = self._resume(store, situation)
            self._played_unanalysed = {track.place for track in log.unanalysed(store, situation.station)}
        self._note_played(situation.endings)
        self._lookahead = Lookahead(radio, chance + situation.station)
        self._look_around(situation)

    def follow(self, situation: Situation) -> bool:
        """Take in the plays that have ended or been undone. False if only a new tuner can."""
        endings = situation.endings
        if _basis(situation) != self._basis or (not self._told and len(endings) == ENDINGS_KEPT):
            return False
        while self._told and self._told[-1] not in endings:
            self._told.pop()
            if not self._lookahead.take_back():
                return False
        for ending in endings[endings.index(self._told[-1]) + 1 if self._told else 0 :]:
            self._lookahead.tell(self._play(ending))
            self._note_played([ending])
        self._told = list(endings)
        self._look_around(situation)
        return True

    def plans(self, situation: Situation) -> Iterator[Plan]:
        """First both possible next tracks, then again after each small step, so that a verdict never waits long."""
        if_skipped = next(self._ahead(situation, [_Way.SKIP]), None)
        next(self._ahead(situation, _SHOWN[:1]), None)
        known = tuple(self._ahead(situation, _SHOWN, only_known=True))
        plan = Plan(situation, known, if_skipped, complete=len(known) in (0, AHEAD), measure=self.snapshot.measure.name)
        yield (plan := self._with_views(plan._replace(fit=self._fit(situation))))
        self._lookahead.tidy()
        for pick in islice(self._ahead(situation, _SHOWN), len(known), None):
            upcoming = (*plan.upcoming, pick)
            yield (plan := plan._replace(upcoming=upcoming, complete=len(upcoming) == AHEAD))
        yield (plan := plan._replace(complete=True))
        for ways in _WORTH_FORESEEING if situation.current else ():
            for _ in self._ahead(situation, ways):
                yield plan

    def _resume(self, store: Store, situation: Situation) -> tuple[Radio, set[int]]:
        """The store may be ahead of the situation or behind it, so the situation's own plays take the place of its."""
        snapshot = self.snapshot
        radio = Radio.new(snapshot.distances, snapshot.catalog, situation.settings.heuristic)
        told = {ending.number: self._play(ending) for ending in situation.endings}
        unended = (situation.current and situation.current.number) or max(told, default=2**62) + 1
        stored = stored_plays(store, snapshot, situation.station, radio)
        plays = {number: play for number, play in stored.items() if number < unended or not play.played}
        plays |= {number: play for number, play in told.items() if play.track != NO_SLOT or number not in plays}
        lately = [(play.track, play.verdict is Verdict.SKIPPED, play.at) for play in told.values() if play.verdict]
        heard = np.append(heard_tracks(store, snapshot, situation.station), np.array(lately, HEARD))
        heard = heard[heard["slot"] != NO_SLOT]
        radio = radio.resumed([plays[number] for number in sorted(plays)], heard["slot"], heard["skipped"], heard["at"])
        return radio, {play.track for play in stored.values() if play.seed}

    def _look_around(self, situation: Situation) -> None:
        """Read the bans, the settings and the calendar again, if any has changed."""
        now = self._clock()
        looking_at = (
            situation.looks,
            situation.settings,
            situation.wish,
            situation.unplayable,
            time.localtime(now)[:3],
        )
        if looking_at != self._looked_at:
            seeds = self._seeds
            if situation.current and situation.current.seed:
                seeds.add(self.snapshot.slot(situation.current.track.id))
            with Store() as store:
                bans = Bans(store, situation.banned)
                outlook = outlook_for(self.snapshot, situation.settings, store, seeds, now, bans, situation.wish)
            self._picker = Picker(self.snapshot, outlook, bans, situation.unplayable, self._drives)
            self._is_limited = bool(situation.wish.only)  # then a track must be analysed to be known to fit
            self._lookahead.present.forget_choices()
            self._looked_at, self._checked = looking_at, set()

    def _ahead(self, situation: Situation, ways: Iterable[_Way], *, only_known: bool = False) -> Iterator[Pick]:
        """What follows as each play from the current one on ends in these ways: the queue, then the radio."""
        future, current, queue = self._lookahead.present, situation.current, iter(situation.queue)
        played, idle = set(self._played_unanalysed), current.idle if current else 0
        for step, way in enumerate(ways):
            if current:
                idle = idle + 1 if way is _Way.HEARD_OUT else 0
                verdict = {_Way.SKIP: current.if_skipped, _Way.NEXT: current.if_neither}.get(way, current.if_accepted)
                slot = self.snapshot.slot(current.track.id)
                play = Play(slot, verdict, self._clock(), current.seed, idle=idle, steers=current.steers)
                if only_known and step and not _is_worked_out(future.foreseen(play)):
                    return
                future = future.after(play)
                played.add(current.track.place)
            pick = next(queue, None) or self._choose(future, played)
            if pick is None:
                return
            yield pick
            current = Current(None, pick.track, steers=not pick.is_queued)

    def _choose(self, future: Future, played: set[Place]) -> Pick | None:
        for _ in range(_MOST_TRIES):
            choice = self._lookahead.choose(future, self._picker.outlook._replace(now=self._clock()))
            has_run_out = choice is None or choice.note == AGAIN
            if has_run_out and not self._is_limited and (pick := self._picker.unanalysed(played)):
                return pick
            if choice is None:
                return None
            if pick := self._picker.pick(choice):
                return pick
        return None

    def _fit(self, situation: Situation) -> float | None:
        slot = self.snapshot.slot(situation.current.track.id) if situation.current else NO_SLOT
        return self._lookahead.present.radio.fit(slot, self._picker.outlook)

    def _with_views(self, plan: Plan) -> Plan:
        situation = plan.situation
        tracks = {pick.track for pick in (*situation.queue, *situation.astray)}
        if situation.current and not self._picker.has_picked(situation.current.track):
            tracks.add(situation.current.track)
        renewed, replaced = {}, {}
        if unchecked := tracks - self._checked:
            with self.snapshot.reader() as index:
                for track in unchecked:
                    same, here = find_again(self.snapshot, index, track), index.at_place(track.place)
                    if same and same != track:
                        renewed[track] = same
                    elif not same and here and here.stamp != track.stamp and self.snapshot.slot(here.id) != NO_SLOT:
                        replaced[track] = here
        self._checked = tracks - set(renewed) - set(replaced)
        missing = [pick for pick in situation.astray if pick.track not in situation.unplayable]
        found = [pick for pick in missing if self._drives.reach(pick.track.place.path) is Reach.THERE]
        return plan._replace(renewed=tuple(renewed.items()), replaced=tuple(replaced.items()), found=tuple(found))

    def _note_played(self, endings: Iterable[Ending]) -> None:
        tracks = (ending.track for ending in endings)
        self._played_unanalysed.update(track.place for track in tracks if self.snapshot.slot(track.id) == NO_SLOT)

    def _play(self, ending: Ending) -> Play:
        slot = self.snapshot.slot(ending.track.id)
        return Play(slot, ending.verdict, ending.at, ending.seed, idle=ending.idle, steers=ending.steers)


def _basis(situation: Situation) -> Sequence[object]:
    return situation.station, situation.edits, situation.settings.heuristic


def _is_worked_out(future: Future | None) -> bool:
    return future is not None and future.choice is not None
