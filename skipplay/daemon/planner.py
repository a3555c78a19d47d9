"""Choosing ahead, off the event loop. Nothing here touches the player's state."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from skipplay.config.settings import Settings
from skipplay.library.index import index_folder, reading
from skipplay.library.track import Place, Track
from skipplay.radio.plays import Verdict
from skipplay.stations.pick import Pick
from skipplay.stations.store import Store

if TYPE_CHECKING:
    from skipplay.stations.course import Course

AHEAD = 5
_A, _S = Verdict.ACCEPTED, Verdict.SKIPPED
# The futures worth having ready, most pressing first: the list to show, then the turn after a skip.
_FUTURES = [
    *([_A] * depth for depth in range(2, AHEAD + 1)),
    [_S, _S],
    [_A, _S],
    *([_S] + [_A] * depth for depth in range(1, AHEAD + 1)),
]

T = TypeVar("T")


class Situation(NamedTuple):
    station: int
    play: int | None
    edits: int  # counts the changes to the log other than adding to its end
    bans: int  # counts the changes to the bans
    settings: Settings
    queue: tuple[Pick, ...]
    unplayable: frozenset[Place]

    @property
    def basis(self) -> tuple[object, ...]:
        """While this stays the same, a course can simply be advanced."""
        return self.station, self.edits, self.settings.measure, self.settings.heuristic, index_folder(self.settings)


class Plan(NamedTuple):
    upcoming: tuple[Pick, ...] = ()
    if_skipped: Pick | None = None
    current: Track | None = None  # as now known: it may have been analysed since it began
    measure: str | None = None  # the one in use


@dataclass
class _Tuned:
    course: "Course"
    basis: tuple[object, ...]
    seen: int = 0  # the plays up to here are in the course, except for `open_play`
    open_play: int | None = None
    outlook: tuple[object, ...] = ()

    def catch_up(self, store: Store, situation: Situation) -> None:
        log = store.log(situation.station, min(self.seen, (self.open_play or 2**62) - 1))
        fresh = [play for play in log if play.id > self.seen or play.id == self.open_play]
        current = next((play for play in fresh if play.id == situation.play), None)
        # The player may be further on by now. What it has not told of yet is left for the next call.
        closed = [
            play for play in fresh if play is not current and not (play.played and play.id > (situation.play or 2**62))
        ]
        self.course.advance(closed, current, situation.queue)
        self.seen, self.open_play = max([self.seen, situation.play or 0, *(play.id for play in closed)]), situation.play
        outlook = (situation.bans, situation.unplayable, situation.settings, time.localtime(self.course.clock())[:3])
        if outlook != self.outlook:
            self.course.look_around(situation.settings, store, situation.unplayable)
            self.outlook = outlook


class Planner:
    def __init__(self, clock: Callable[[], float], chance: int) -> None:
        self._clock, self._chance = clock, chance
        self._thinker = ThreadPoolExecutor(1, "planner")
        self._builder = ThreadPoolExecutor(1, "builder")
        self._tuned: _Tuned | None = None

    async def plan(self, situation: Situation) -> Plan:
        """Both possible next tracks. Quick, unless the log was edited or the measure changed."""
        return await self._think(lambda: self._plan(situation))

    async def look_further(self, situation: Situation) -> Plan | None:
        """One small step, so that a new verdict never waits long. None when all is worked out."""
        return await self._think(lambda: self._further(situation))

    async def without_verdict(self, situation: Situation) -> Pick | None:
        def choose() -> Pick | None:
            course = self._course(situation, catch_up=False)
            return course.branch(course.turn, None)[0]

        return await self._think(choose)

    async def reload(self, situation: Situation) -> None:
        """Read the library again while the old course keeps serving."""

        def build() -> _Tuned:
            tuned = self._build(situation)
            for first, second in product((_A, _S), repeat=2):  # so that a skip right after the swap is as quick as any
                tuned.course.branch(tuned.course.branch(tuned.course.turn, first)[1], second)
            return tuned

        tuned = await asyncio.get_running_loop().run_in_executor(self._builder, build)

        def swap() -> None:
            self._tuned = tuned

        await self._think(swap)

    async def _think(self, job: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thinker, job)

    @cached_property
    def _store(self) -> Store:
        return Store()  # the thinker thread's own

    def _build(self, situation: Situation) -> _Tuned:
        from skipplay.library import snapshot  # NumPy loads here, after the seed has begun to play
        from skipplay.stations.course import Course, identify_played

        settings = situation.settings
        with Store() as store, reading(index_folder(settings)) as index:
            identify_played(store, index)
            course = Course(
                snapshot.load(index, settings.recipe, or_best=True),
                settings.heuristic,
                self._chance + situation.station,
                self._clock,
            )
            tuned = _Tuned(course, situation.basis)
            tuned.catch_up(store, situation)
        return tuned

    def _course(self, situation: Situation, *, catch_up: bool) -> "Course":
        if self._tuned is None or self._tuned.basis != situation.basis:
            self._tuned = self._build(situation)
        elif catch_up or self._tuned.open_play != situation.play:
            self._tuned.catch_up(self._store, situation)
        return self._tuned.course

    def _plan(self, situation: Situation, *, catch_up: bool = True) -> Plan:
        course = self._course(situation, catch_up=catch_up)
        course.branch(course.turn, _A)
        if_skipped = course.branch(course.turn, _S)[0]
        return Plan(
            tuple(course.known_ahead(course.turn)[:AHEAD]), if_skipped, course.turn.track, course.snapshot.measure.name
        )

    def _further(self, situation: Situation) -> Plan | None:
        course = self._course(situation, catch_up=False)
        for future in _FUTURES:
            turn = course.turn
            for intent in future:
                known = intent in turn.branches
                pick, turn = course.branch(turn, intent)
                if not known:
                    return self._plan(situation, catch_up=False)
                if pick is None:
                    break
        return None
