"""The current plan, on the loop's side: asks the planner when something changed, and drops stale answers."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress

from skipplay.daemon.planner import AHEAD, Plan, Planner, Situation
from skipplay.errors import SkipplayError
from skipplay.radio.plays import Verdict
from skipplay.stations.pick import Pick

_LONGEST_WAIT_S = 30
_HEAD_START_S = 0.025  # for the new track to load, before the work that can wait takes a core


class Forecast:
    def __init__(self, planner: Planner, changed: Callable[[], None]) -> None:
        self.plan = Plan()
        self.error: str | None = None
        self._changed = changed
        self._planner = planner
        self._situation: Situation | None = None
        self._ready = asyncio.Event()
        self._ready.set()
        self._planning: asyncio.Task[None] | None = None
        self._reloading: asyncio.Task[None] | None = None
        self._edition = self._loaded_edition = ""

    @property
    def ready(self) -> bool:
        return self._ready.is_set()

    @property
    def complete(self) -> bool:
        """Whether the list of upcoming tracks is as long as it will get."""
        return len(self.plan.upcoming) == AHEAD or self._planning is None or self._planning.done()

    @property
    def reloading(self) -> bool:
        return self._edition != self._loaded_edition

    def update(self, situation: Situation) -> None:
        """The old plan is void from now on."""
        self._situation, self.plan = situation, Plan(measure=self.plan.measure)
        self._ready.clear()
        self._restart()
        self.note_edition(self._edition)

    def clear(self) -> None:
        for task in filter(None, (self._planning, self._reloading)):
            task.cancel()
        self._situation, self.plan = None, Plan()
        self._ready.set()

    def note_edition(self, edition: str) -> bool:
        """Returns whether the library changed. The old plan stands until the new one is there."""
        is_new, self._edition = edition != self._edition, edition
        if self.reloading and self._situation and (self._reloading is None or self._reloading.done()):
            self._reloading = asyncio.create_task(self._reload())
        return is_new

    async def settled(self, timeout_s: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout_s):
                await self._ready.wait()

    async def pick(self, intent: Verdict | None) -> Pick | None:
        try:
            async with asyncio.timeout(_LONGEST_WAIT_S):
                await self._ready.wait()
                if intent is None:
                    return (
                        await self._planner.without_verdict(self._situation)
                        if self._situation and not self.error
                        else None
                    )
        except TimeoutError:
            raise SkipplayError(
                "still choosing the next track; check that the library's drive answers, then try again"
            ) from None
        return self.plan.if_skipped if intent is Verdict.SKIPPED else next(iter(self.plan.upcoming), None)

    def _restart(self) -> None:
        if self._planning:
            self._planning.cancel()
        assert self._situation is not None
        self._planning = asyncio.create_task(self._plan(self._situation))
        self._planning.add_done_callback(lambda _: self._changed())

    async def _plan(self, situation: Situation) -> None:
        try:
            plan: Plan | None = await self._planner.plan(situation)
            self.error, pause_s = None, _HEAD_START_S
            while plan:
                if plan != self.plan or not self.ready:
                    self.plan = plan
                    self._ready.set()
                    self._changed()
                await asyncio.sleep(pause_s)
                plan, pause_s = await self._planner.look_further(situation), 0
        except Exception as error:  # as for a connection: the music must outlive a damaged cache or a bug
            logging.exception("cannot choose")
            self.error = f"cannot choose the next track: {error}; run skipplay doctor"
            self._ready.set()
            self._changed()

    async def _reload(self) -> None:
        while self.reloading and self._situation:
            began, edition = time.monotonic(), self._edition
            try:
                await self._planner.reload(self._situation)
            except Exception:
                logging.exception("cannot read the library")
            self._loaded_edition = edition
            self._ready.clear()
            self._restart()
            await asyncio.sleep(2 * (time.monotonic() - began))  # leave most of a core to the listener
