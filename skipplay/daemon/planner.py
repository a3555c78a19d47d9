"""Choosing ahead, off the loop. One thread plans, and another reads a new edition while the old one keeps serving."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from skipplay.config.settings import Settings
from skipplay.drives import Drives
from skipplay.errors import SkipplayError
from skipplay.library import manifest
from skipplay.library.index import DamagedIndex, Index, consult, index_folder
from skipplay.stations.plan import Plan, Situation
from skipplay.stations.store import Store

if TYPE_CHECKING:
    from skipplay.library.snapshot import Snapshot
    from skipplay.stations.tuner import Tuner

_HEAD_START_S = 0.025  # for the new track to load, before the work that can wait takes a core
_LOST_AT_FIRST = 300  # tracks that are looked for before a first plan; the rest wait for the second thread
_LOCK_WAIT_S = 0.25


class _Shelf(NamedTuple):
    """The library as it was read."""

    snapshot: "Snapshot"
    source: object  # what it was read for
    edition: str | None  # None: it should be read again
    tuner: "Tuner | None" = None


class Planner:
    """`flush` waits a moment for the store to catch up, and `repair` asks for a pass of the indexer."""

    def __init__(
        self,
        report: Callable[[Plan], None],
        drives: Drives,
        *,
        flush: Callable[[], object],
        repair: Callable[[], object],
        chance: int,
    ) -> None:
        self._report, self._drives, self._flush, self._repair, self._chance = report, drives, flush, repair, chance
        self._situation: Situation | None = None
        self._shelf: _Shelf | None = None
        self._fresh: _Shelf | None = None
        self._reloading = False
        self._wake = threading.Event()
        threading.Thread(target=self._run, name="planner", daemon=True).start()

    def ask(self, situation: Situation | None) -> None:
        """Work on any earlier one stops."""
        self._situation = situation
        self._wake.set()

    def snapshot_for(self, settings: Settings) -> "Snapshot | None":
        """The library as it is being chosen from, if it is. Its `reader` is not for other threads."""
        shelf = self._fresh or self._shelf
        return shelf.snapshot if self._situation and shelf and shelf.source == _source(settings) else None

    def _run(self) -> None:
        while True:
            self._wake.wait()
            self._wake.clear()
            if (situation := self._situation) is None:
                continue
            try:
                try:
                    self._plan(situation)
                except DamagedIndex:
                    self._shelf = None
                    self._repair()
                    self._plan(situation)
            except Exception as error:  # the music must outlive a damaged cache or a bug
                logging.warning("cannot choose: %s", error, exc_info=not isinstance(error, SkipplayError))
                self._shelf = None
                why = f"cannot choose the next track: {error}; run skipplay doctor"
                self._report(Plan(situation, edition=situation.edition, error=why))

    def _plan(self, situation: Situation) -> None:
        if self._fresh:
            self._shelf, self._fresh = self._fresh, None
        if self._shelf is None or self._shelf.source != _source(situation.settings):
            self._shelf = self._read(situation, _LOST_AT_FIRST)
        shelf, tuner = self._shelf, self._shelf.tuner
        if tuner is None or not tuner.follow(situation):
            tuner = self._tune(shelf.snapshot, situation)
            self._shelf = shelf._replace(tuner=tuner)
        if shelf.edition != situation.edition and not self._reloading:
            self._reloading = True
            threading.Thread(target=self._reload, args=[shelf, situation], name="reload", daemon=True).start()
        told = None
        for plan in tuner.plans(situation):
            if plan != told:
                self._report(plan._replace(edition=shelf.edition))
            if self._wake.wait(0 if told else _HEAD_START_S):
                return
            told = plan
        if shelf.snapshot.is_damaged():  # what has been read of it still serves
            self._repair()

    def _reload(self, old: _Shelf, situation: Situation) -> None:
        began = time.monotonic()
        try:
            unchanged = old.snapshot.manifest == consult(old.snapshot.folder, manifest.intact)
            if unchanged and old.edition is not None:
                self._fresh = (self._shelf or old)._replace(edition=situation.edition)
            else:
                shelf, latest = self._read(situation, None), self._situation or situation
                tuner = self._tune(shelf.snapshot, latest)
                for _ in tuner.plans(latest):  # so that a skip right after the swap is as quick as any
                    pass
                self._fresh = shelf._replace(tuner=tuner)
        except Exception as error:
            logging.warning("cannot read the library: %s", error, exc_info=not isinstance(error, SkipplayError))
            self._fresh = old._replace(edition=situation.edition, tuner=None)
        self._wake.set()
        time.sleep(2 * (time.monotonic() - began))  # leave most of a core to the listener
        self._reloading = False
        if self._situation and self._situation.edition != situation.edition:
            self._wake.set()

    def _read(self, situation: Situation, most_lost: int | None) -> _Shelf:
        from skipplay.library import snapshot  # NumPy loads here, after the seed has begun to play
        from skipplay.stations import handover

        def read(index: Index) -> _Shelf:
            loaded, done = snapshot.load(index, situation.settings.recipe, or_best=True), True
            if loaded.manifest != manifest.listed(index):
                self._repair()
            with suppress(sqlite3.OperationalError), Store() as store:  # locked or full: the next edition tries again
                store.wait_for_locks(_LOCK_WAIT_S)
                done = handover.follow_library(store, loaded, index, most_lost)
            return _Shelf(loaded, _source(situation.settings), situation.edition if done else None)

        self._flush()
        return consult(index_folder(situation.settings), read)

    def _tune(self, snapshot: "Snapshot", situation: Situation) -> "Tuner":
        from skipplay.stations.tuner import Tuner

        self._flush()
        return Tuner(snapshot, situation, self._drives, self._chance, time.time)


def _source(settings: Settings) -> object:
    return index_folder(settings), settings.recipe
