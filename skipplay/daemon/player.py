"""The player's state, and every way in which it changes. One loop owns it; its callers hold `lock`."""

import asyncio
import logging
import os
import sqlite3
import time
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from skipplay.audio import Audio, End, Ended, Moved
from skipplay.config.settings import Settings
from skipplay.daemon.forecast import Forecast
from skipplay.daemon.indexing import Indexing
from skipplay.daemon.planner import Planner, Situation
from skipplay.errors import SkipplayError
from skipplay.library.track import Place, Track
from skipplay.radio.plays import Verdict
from skipplay.stations.pick import Pick
from skipplay.stations.store import Store

HEARD_ENOUGH = 0.8
UNATTENDED_AFTER = 8  # tracks that ended by themselves, with no command between
_MOST_FAILURES = 5
_FIRST_FILES_S = 8
_SAVE_EVERY_S = 15
_QUEUE_AFTER_S = 0.01  # opening the following file can wait until the listener has had their reply
_ALL_FAIL = f"{_MOST_FAILURES} tracks in a row could not be played; check the library's drive, then press play"
_CANNOT_SAVE = "cannot save the station ({}); free some disk space, then press play"
NOTHING_TO_PLAY = (
    "there is nothing else to play; add music with --library DIR, or see skipplay bans and skipplay failed"
)


@dataclass(frozen=True)
class Now:
    track: Track
    play: int
    reason: str = ""
    entry: int | None = None  # None: it could not be loaded, and `play` tries again
    paused: bool = False
    position_s: float = 0
    heard_s: float = 0

    @property
    def heard_enough(self) -> bool:
        return bool(self.track.duration_s and self.heard_s >= HEARD_ENOUGH * self.track.duration_s)


class Player:
    def __init__(
        self, settings: Settings, store: Store, audio: type[Audio], clock: Callable[[], float], chance: int
    ) -> None:
        self.settings, self.store, self._clock = settings, store, clock
        self.lock = asyncio.Lock()
        self.listeners: list[Callable[[], None]] = []
        self.station: int | None = None
        self.now: Now | None = None
        self.queue: tuple[Pick, ...] = ()
        self.trouble: str | None = None
        self.edits = self.ban_edits = self.seeks = self._unattended = self._cut_short = 0
        self.volume = store.preference("volume", 100)
        self.audio = audio(self._on_audio, output=settings.audio_output, replaygain=settings.replaygain)
        self.audio.set_volume(self.volume)
        self.forecast = Forecast(Planner(clock, chance), self._on_plan)
        self.indexing = Indexing(settings, self._on_index)
        self._unplayable: frozenset[Place] = frozenset()  # analysed, perhaps, but refused by mpv
        self._news = asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()

    def changed(self) -> None:
        self._news.set()
        for listener in self.listeners:
            listener()

    def attend(self) -> None:
        """Somebody is there."""
        self._unattended = self._cut_short = 0

    def current(self) -> Now:
        if self.now is None:
            raise SkipplayError(self.trouble or "nothing is playing; run skipplay play, or skipplay start --seed FILE")
        return self.now

    def replan(self, *, edited: bool = False, bans: bool = False) -> None:
        self.edits, self.ban_edits = self.edits + edited, self.ban_edits + bans
        if self.station is not None:
            play = self.now.play if self.now else None
            self.forecast.update(
                Situation(self.station, play, self.edits, self.ban_edits, self.settings, self.queue, self._unplayable)
            )

    async def until(self, done: Callable[[], bool], timeout_s: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout_s):
                while not done():
                    self._news.clear()
                    await self._news.wait()

    async def open_station(self, seeds: Sequence[Track], station: int | None, name: str | None) -> None:
        """Play the first seed, in `station` or a new one. If it cannot be played, nothing changes."""
        loaded = await self._try(seeds[0])
        with self._changing(sounding=False):
            self._save()
            self.station = station or self.store.new_station(name, self._clock())
            play = self.store.add_play(self.station, seeds[0], self._clock(), as_seed=True)
        self.now, self.queue = Now(seeds[0], play, "the seed"), ()
        self._take(loaded)
        self.add_seeds(seeds[1:])

    def add_seeds(self, seeds: Sequence[Track]) -> None:
        assert self.station is not None
        with self.store.db:
            for seed in seeds:
                self.store.add_play(self.station, seed, self._clock(), as_seed=True, played=False)
        self.replan(edited=True)

    async def resume(self, station: int | None, locate: Callable[[Track], Track]) -> None:
        """With no station, open one with no seed. `locate` finds a track that may have moved."""
        with self._changing():
            self._save()
            self.station = station or self.store.new_station(None, self._clock())
            position_s, last = self.store.station(self.station).position_s, self.store.last_played(self.station)
            self.now = last and Now(locate(last.track), last.id, "resumed", None, False, position_s, last.heard_s)
            self._save()
        self.queue = ()
        self.replan(edited=True)
        if self.now is None or self.store.is_banned(self.now.track) or not await self._load():
            await self.move_on(None)

    async def move_on(
        self, intent: Verdict | None, *, ended: bool = False, ban: Callable[[int], None] | None = None
    ) -> None:
        """Give the current track its verdict, and play what follows. `ban` stores a ban along with it."""
        if self.now and self.now.entry is None and not ban:
            intent = None  # it never sounded
        if intent is Verdict.SKIPPED and not ban and self.current().heard_enough:
            intent = Verdict.ACCEPTED
        for _ in range(_MOST_FAILURES):
            if ban:
                with self.store.db:
                    self.store.judge(self.current().play, Verdict.SKIPPED)
                    ban(self.current().play)
                self.replan(bans=True)
            pick, now = await self._pick(intent), self.now
            if pick is None and now and now.entry and not ban:
                pick = Pick(now.track, "there is nothing else to play yet")
            with self._changing():
                verdict = now and not ban and self.store.standing(now.play).verdict_for(intent)
                if now and verdict:
                    self.store.judge(now.play, verdict, attended=self._unattended <= UNATTENDED_AFTER)
                self._begin(pick)
            if pick is None:
                self.audio.stop()
                self.trouble = NOTHING_TO_PLAY
                return
            follower = self.audio.follower(pick.track.place) if ended else None
            if follower:
                self._take(follower)
            if follower or await self._load():
                return
            intent, ended, ban = None, False, None
        self._halt(_ALL_FAIL)

    async def play_now(self, pick: Pick) -> None:
        """The track that it interrupts gets no verdict."""
        loaded = await self._try(pick.track)
        with self._changing(sounding=False):
            self.station = self.station or self.store.new_station(None, self._clock())
            self._begin(pick)
        self._take(loaded)

    def love(self) -> None:
        with self.store.db:
            self.store.judge(self.current().play, Verdict.LOVED)
        self.replan()

    def ban_elsewhere(self, artist: str) -> None:
        """An artist who is not playing."""
        with self.store.db:
            self.store.ban(None, artist)
        self.replan(bans=True)

    def set_queue(self, queue: tuple[Pick, ...]) -> None:
        self.queue = queue
        self.replan()

    async def undo(self, locate: Callable[[Track], Track]) -> None:
        last = None if self.station is None else self.store.last_judged(self.station)
        if last is None:
            raise SkipplayError("this station has no verdict to take back")
        staying = self.now is not None and self.now.play == last.id
        with self._changing():
            self.store.take_back(last)
            if not staying:
                if self.now:  # it was only ever offered because of that verdict
                    self.store.drop_if_unjudged(self.now.play)
                latest, track = self.store.last_played(last.station), locate(last.track)
                play = (
                    last.id
                    if latest and latest.id == last.id
                    else self.store.add_play(last.station, track, self._clock())
                )
                self.now = Now(track, play, "undone")
        self.replan(edited=True, bans=True)
        if not staying and not await self._load():
            await self.move_on(None)

    async def set_paused(self, paused: bool) -> None:
        if self.now is None and not paused and self.station is not None:
            await self.move_on(None)
        now = self.now = replace(self.current(), paused=paused)
        if now.entry is not None:
            self.audio.set_paused(paused)
        elif not paused and not await self._load():
            await self.move_on(None)
        with self.store.db:
            self._save()

    async def seek(self, position_s: float) -> None:
        now, position_s = self.current(), max(0, position_s)
        if now.track.duration_s and position_s >= now.track.duration_s:
            await self.move_on(None)
            return
        self.now = replace(now, position_s=position_s)
        if now.entry is not None:
            await self.audio.seek(now.entry, now.track.place.start_s + position_s)
        self.now, self.seeks = replace(self.current(), position_s=position_s), self.seeks + 1

    def set_volume(self, level: float) -> None:
        self.volume = min(100, max(0, level))
        self.audio.set_volume(self.volume)
        with self.store.db:
            self.store.set_preference("volume", self.volume)

    async def configure(self, settings: Settings) -> None:
        if settings.audio_output != self.settings.audio_output:
            self.audio.set_output(settings.audio_output)
            if self.now:
                self.now = replace(self.now, paused=self.now.paused and self.now.entry is not None)
                await self._load()
        if settings != self.settings:
            self.settings = settings
            self.replan()

    def leave_station(self) -> None:
        self.audio.stop()
        self.station, self.now, self.queue, self.trouble = None, None, (), None
        self.forecast.clear()

    async def close(self) -> None:
        with suppress(sqlite3.Error), self.store.db:
            self._save()
        self.forecast.clear()
        self.now = None
        await self.indexing.close()
        self.audio.close()

    async def _pick(self, intent: Verdict | None) -> Pick | None:
        """With nothing to play, wait a moment for a scan: this may be a first run, or the index may be behind."""
        if not await self.forecast.pick(intent) and not self.indexing.active:
            self.indexing.scan(self.indexing.roots)
        deadline = time.monotonic() + _FIRST_FILES_S
        while True:
            pick = await self.forecast.pick(intent)
            if pick or time.monotonic() > deadline or not (self.indexing.active or self.forecast.reloading):
                return pick
            await self.until(lambda: bool(self.forecast.plan.upcoming), 0.2)

    @contextmanager
    def _changing(self, *, sounding: bool = True) -> Iterator[None]:
        """The store and the player change together or not at all. `sounding`: the old track is still loaded."""
        before = self.station, self.now, self.queue
        try:
            with self.store.db:
                yield
        except sqlite3.Error as error:
            self.station, self.now, self.queue = before
            self.replan()
            if not sounding:
                self._halt(_CANNOT_SAVE.format(error))
            raise

    def _begin(self, pick: Pick | None) -> None:
        assert self.station is not None
        self._save()
        self.now = pick and Now(pick.track, self.store.add_play(self.station, pick.track, self._clock()), pick.reason)
        if pick and pick.track.id is None:
            self.indexing.hurry(pick.track)
        if pick in self.queue[:1]:
            self.queue = self.queue[1:]
        self.replan()

    async def _try(self, track: Track) -> int | End:
        loaded = await self.audio.play(track.place)
        if loaded in (End.UNPLAYABLE, End.FINISHED):
            if self.now:
                await self._load()
            raise SkipplayError(f"cannot play {track.place.path}: {End.UNPLAYABLE.value}; choose another file")
        return loaded

    async def _load(self) -> bool:
        """False if the file is at fault, so that another should be tried."""
        now = self.now = replace(self.current(), entry=None)
        loaded = await self.audio.play(now.track.place, now.position_s, paused=now.paused)
        if loaded in (End.UNPLAYABLE, End.FINISHED):
            logging.warning("cannot play %r", now.track.place.path)
            self.indexing.scan([os.path.dirname(now.track.place.path)])
            self._unplayable |= {now.track.place}
            self.replan()
            return False
        self._take(loaded)
        return True

    def _take(self, loaded: int | End) -> None:
        if isinstance(loaded, End):
            self._halt(loaded.value)
            return
        now = self.current()
        if now.track.duration_s is None and (end_s := now.track.place.end_s or self.audio.duration_s()):
            now = replace(now, track=now.track._replace(duration_s=end_s - now.track.place.start_s))
        self.now, self.trouble = replace(now, entry=loaded), None
        self._on_plan()

    def _halt(self, why: str) -> None:
        logging.warning("paused: %s", why)
        self.audio.stop()
        self.now, self.trouble = self.now and replace(self.now, entry=None, paused=True), why

    def _save(self) -> None:
        if self.now and self.station is not None:
            now = self.now
            self.store.note_progress(
                self.station, now.play, position_s=now.position_s, heard_s=now.heard_s, at=self._clock()
            )

    def _on_index(self) -> None:
        if self.forecast.note_edition(self.indexing.progress.edition):
            self._unplayable = frozenset()  # the library changed, so they may be mended or back
        if self.station is not None and self.forecast.ready and not self.forecast.plan.upcoming:
            self.replan()  # the scan may have found a first file
        self.changed()

    def _on_plan(self) -> None:
        plan, now = self.forecast.plan, self.now
        if now and plan.current and plan.current.id and now.track.id is None:
            now = self.now = replace(
                now,
                track=plan.current._replace(
                    place=now.track.place, duration_s=plan.current.duration_s or now.track.duration_s
                ),
            )
        asyncio.get_running_loop().call_later(_QUEUE_AFTER_S, self._queue_next)
        if now is None and plan.upcoming and self.station and not self.store.last_played(self.station):
            self._later(self._start_if_idle())
        self.changed()

    def _queue_next(self) -> None:
        if self.now and self.now.entry is not None and self.forecast.ready:
            self.audio.queue(next((pick.track.place for pick in self.forecast.plan.upcoming), None))

    def _on_audio(self, event: Moved | Ended) -> None:
        now = self.now
        if isinstance(event, Ended):
            self._later(self._on_end(event))
        elif now and event.entry == now.entry:
            position_s = max(0, event.position_s - now.track.place.start_s)
            step_s = position_s - now.position_s
            self.now = replace(now, position_s=position_s, heard_s=now.heard_s + (step_s if 0 < step_s < 2 else 0))
            if position_s // _SAVE_EVERY_S != now.position_s // _SAVE_EVERY_S:
                with suppress(sqlite3.Error), self.store.db:  # a full disk is reported when a verdict is at stake
                    self._save()
            if int(position_s) != int(now.position_s):
                self.changed()

    async def _on_end(self, event: Ended) -> None:
        now = self.now
        if now is None or event.entry != now.entry:
            return
        if event.how is End.NO_DEVICE and (now.heard_s or not await self.audio.has_device()):
            self._halt(event.how.value)
            return
        # mpv reports a file that was cut short as ending normally.
        finished = event.how is End.FINISHED and now.position_s >= HEARD_ENOUGH * (now.track.duration_s or 0) - 1.5
        self._unattended += 1
        self._cut_short = 0 if finished or now.heard_s > _SAVE_EVERY_S else self._cut_short + 1
        if self._cut_short >= _MOST_FAILURES:
            self._halt(_ALL_FAIL)
            return
        if not finished:
            self.now = replace(now, entry=None)
        await self.move_on(Verdict.ACCEPTED if finished else None, ended=True)

    async def _start_if_idle(self) -> None:
        """A station opened before there was any music begins by itself. One that ran dry waits for `play`."""
        if self.now is None and self.station is not None and not self.store.last_played(self.station):
            await self.move_on(Verdict.ACCEPTED)

    def _later(self, work: Coroutine[None, None, None]) -> None:
        async def locked() -> None:
            async with self.lock:
                try:
                    await work
                except sqlite3.Error as error:
                    self._halt(_CANNOT_SAVE.format(error))
                except SkipplayError as error:
                    self._halt(str(error))
            self.changed()

        task = asyncio.create_task(locked())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
