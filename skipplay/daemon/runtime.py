"""Takes one event at a time: the rules, then the store, then the other effects. Nothing here blocks the loop."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from skipplay.config.settings import MPD, Settings
from skipplay.daemon.indexing import Indexing
from skipplay.daemon.journal import PATIENCE_S, Entry, Journal
from skipplay.daemon.planner import Planner
from skipplay.drives import Drives
from skipplay.errors import NOT_STORED, SkipplayError
from skipplay.playback.backend import Backend, Moved, Report
from skipplay.player import effects, events, moves, rules, storing
from skipplay.player.effects import Change, Effect, Order, Step
from skipplay.player.events import Command, News
from skipplay.player.state import State
from skipplay.stations.store import Store

SLOW_DISK = "the disk that holds stations.db does not answer"
_FOLLOW_AFTER_S = 0.01  # opening the following file can wait until the listener has had their reply
_LONGEST_EDIT_S = 0.7
# These are acknowledged only once they are stored.
_MUST_BE_STORED = (events.Judge, events.Love, events.BanTrack, events.BanArtist, events.AddSeeds)

T = TypeVar("T")
NewBackend = Callable[[Callable[[Report], None], Drives], Backend]


class Runtime:
    def __init__(self, configured: Settings, settings: Settings, new_backend: NewBackend, chance: int) -> None:
        self.configured = configured  # as the config was last read
        self.listeners: list[Callable[[], None]] = []
        self._loop = asyncio.get_running_loop()
        self._turns: asyncio.Queue[Callable[[], Awaitable[None]]] = asyncio.Queue()
        self._waiting: dict[asyncio.Future[State], Callable[[State], object]] = {}
        self._following: asyncio.TimerHandle | None = None
        self.journal = Journal(self.post)
        with Store() as store:
            kept = storing.kept(store)
        self.state = State(
            settings, kept.volume, kept.next_station, kept.next_play, repeat=kept.repeat, queue=kept.queue
        )
        self.drives = Drives(lambda: self._loop.call_soon_threadsafe(self.indexing.announce))
        self.indexing: Indexing = Indexing(settings, self.drives, self._put)
        self.backend = new_backend(self.post, self.drives)
        if settings.player == MPD:
            self.state = replace(self.state, volume=100)  # until it tells its own
        else:
            self.backend.set_volume(self.state.volume)
        self.backend.set_crossfade(settings.crossfade)
        repair = partial(self._loop.call_soon_threadsafe, self.indexing.scan, ())
        self.planner = Planner(self.post, self.drives, flush=self.flush_from_thread, repair=repair, chance=chance)
        self._task = asyncio.create_task(self._run())

    @property
    def sleep_s(self) -> int | None:
        """How long the sleep timer has left."""
        left_s = (self.state.sleep_at or 0) - time.time()
        return math.ceil(left_s) if left_s > 0 else None

    def post(self, news: News) -> None:
        """From any thread."""
        self._loop.call_soon_threadsafe(self._put, news)

    async def submit(self, command: Command) -> State:
        """Returns the state that it led to, or raises why it was refused."""
        return await self._in_turn(lambda: self._obey(command))

    async def edit(self, job: Callable[[State], Future[tuple[T, Command]]]) -> T:
        """For a command that changes the store first. No event comes between that and the player's own change."""

        async def turn() -> asyncio.Future[tuple[T, Command]]:
            if self.journal.slow:
                raise SkipplayError(f"{SLOW_DISK}; try again when it does", NOT_STORED)
            edited = asyncio.wrap_future(job(self.state))
            await asyncio.wait([edited], timeout=_LONGEST_EDIT_S)
            if not edited.done():  # the music and the other commands cannot wait any longer
                return asyncio.ensure_future(late(edited))
            await self._obey(edited.result()[1])
            return edited

        async def late(edited: asyncio.Future[tuple[T, Command]]) -> tuple[T, Command]:
            await self.submit((await edited)[1])
            return edited.result()

        return (await (await self._in_turn(turn)))[0]

    async def until(self, holds: Callable[[State], object], timeout_s: float) -> State:
        """The first state of which it holds, or else the one at the end of that time."""
        if holds(self.state):
            return self.state
        future = self._loop.create_future()
        self._waiting[future] = holds
        try:
            await asyncio.wait([future], timeout=timeout_s)
        finally:
            del self._waiting[future]
        return future.result() if future.done() else self.state

    async def caught_up(self) -> None:
        """Wait a moment for the store to have all that has happened, and for the state to have what it says."""
        if not self.journal.slow:
            await asyncio.wait([asyncio.wrap_future(self.journal.flushed())], timeout=PATIENCE_S)
        if not self._turns.empty():
            await self._in_turn(partial(asyncio.sleep, 0))

    def flush_from_thread(self) -> None:
        with suppress(TimeoutError):
            self.journal.flushed().result(PATIENCE_S)

    async def close(self) -> None:
        await self.submit(events.Quit())
        self.indexing.close()
        closed = asyncio.wrap_future(self.journal.close())
        await asyncio.wait([closed, self._loop.run_in_executor(None, self.backend.close)], timeout=PATIENCE_S)

    def _put(self, news: News) -> None:
        self._turns.put_nowait(partial(self._hear, news))

    async def _in_turn(self, turn: Callable[[], Awaitable[T]]) -> T:
        result: asyncio.Future[T] = self._loop.create_future()

        async def run() -> None:
            try:
                result.set_result(await turn())
            except Exception as error:
                result.set_exception(error)

        self._turns.put_nowait(run)
        return await asyncio.shield(result)

    async def _run(self) -> None:
        while True:
            turn = await self._turns.get()
            try:
                await turn()
            except Exception:  # a bug costs one event
                logging.exception("an event failed")

    async def _hear(self, news: News) -> None:
        before = self.state.now
        step = rules.step(self.state, news, time.time())
        self._write(step, refusable=False)
        same_second = isinstance(news, Moved) and before and int(before.position_s) == int(news.position_s)
        self._adopt(step, announce=not same_second)

    async def _obey(self, command: Command) -> State:
        step = rules.step(self.state, command, time.time())
        if not isinstance(command, _MUST_BE_STORED):
            self._write(
                step,
                refusable=False,
                always=isinstance(command, events.Edited | events.Undone | events.Resume | events.Attend),
            )
            self._adopt(step)
            return step.state
        # The next track loads while the verdict is stored, unless the store is already known to be in trouble.
        early = [effect for effect in step.effects if isinstance(effect, effects.Load) and not self.journal.trouble]
        for effect in early:
            self._do(effect)
        try:
            stored = await self._commit(step)
        except SkipplayError:
            await self._hear(events.Refused(command, step.state.ticket if early else None))
            raise
        self._adopt(step._replace(effects=tuple(effect for effect in step.effects if effect not in early)))
        if not stored:
            cause = self.journal.trouble or SLOW_DISK
            raise SkipplayError(f"that took effect, but is not stored yet: {cause}", NOT_STORED)
        return step.state

    async def _commit(self, step: Step) -> bool:
        """Returns whether its changes are in the store. If not, they will be; or else this raises."""
        entry = self._write(step, refusable=not self.journal.slow)
        if entry is None:
            return True
        stored = asyncio.wrap_future(entry.stored)
        await asyncio.wait([stored], timeout=PATIENCE_S if entry.refusable else 0)
        entry.refusable = False
        return stored.done() and stored.result()

    def _write(self, step: Step, *, refusable: bool, always: bool = False) -> Entry | None:
        """With `always`, the store is read back even if there is nothing to write."""
        changes = [effect for effect in step.effects if isinstance(effect, Change)]
        if not changes and not always:
            return None
        entry = Entry(changes, step.state, refusable)
        self.journal.write(entry)
        return entry

    def _adopt(self, step: Step, *, announce: bool = True) -> None:
        before, self.state = moves.situation(self.state), step.state
        for effect in step.effects:
            self._do(effect)
        if (situation := moves.situation(self.state)) != before:
            self.planner.ask(situation)
            self.indexing.focus_on(moves.liked_lately(self.state))
        for future, holds in self._waiting.items():
            if not future.done() and holds(self.state):
                future.set_result(self.state)
        for listener in self.listeners if announce else ():
            listener()

    def _do(self, effect: Effect) -> None:
        if isinstance(effect, effects.Expect | effects.Load | effects.Stop) and self._following:
            self._following.cancel()
        if isinstance(effect, effects.Expect):
            self._following = self._loop.call_later(_FOLLOW_AFTER_S, effects.carry_out, effect, self.backend)
        elif isinstance(effect, Order):
            effects.carry_out(effect, self.backend)
        elif isinstance(effect, effects.Scan):
            self.indexing.scan(self.indexing.roots if effect.folder is None else [effect.folder])
        elif isinstance(effect, effects.Analyse):
            self.indexing.hurry(effect.track)
