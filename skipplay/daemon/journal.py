"""The one thread that writes stations.db. It keeps what the store cannot take yet, in order, until it can."""

import logging
import queue
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from skipplay import database
from skipplay.daemon.threads import fulfil
from skipplay.errors import NOT_STORED, SkipplayError
from skipplay.player import storing
from skipplay.player.effects import Change
from skipplay.player.events import Command, News, StoreTrouble
from skipplay.player.state import State
from skipplay.stations import backups
from skipplay.stations.store import Store

PATIENCE_S = 0.4
_LOCK_WAIT_S = 0.25
_REST_S = 1

T = TypeVar("T")


@dataclass
class Entry:
    """Changes that go in together. `stored` ends with whether they are in, or with the error that refused them."""

    changes: Sequence[Change]
    state: State  # that they lead to
    refusable: bool  # if the disk will not take them, they are dropped; a lock is only waited out
    stored: Future[bool] = field(default_factory=Future)


class Journal:
    def __init__(self, report: Callable[[News], None]) -> None:
        self._report = report
        self._jobs: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._backlog: deque[Entry] = deque()
        self.trouble: str | None = None
        self._working_since: float | None = None
        self._written = self._closed = False
        opened: Future[None] = Future()
        threading.Thread(target=self._run, args=[opened], name="journal", daemon=True).start()
        opened.result()

    @property
    def slow(self) -> bool:
        """The disk has not answered for a while, so nobody should wait for it."""
        since = self._working_since
        return since is not None and time.monotonic() - since > PATIENCE_S

    def write(self, entry: Entry) -> None:
        self._jobs.put(lambda: self._take(entry))

    def run(self, job: Callable[[Store], T]) -> Future[T]:
        """After all that has been written, or not at all."""

        def in_turn() -> T:
            try:
                self._catch_up()
                self._written = True
                return job(self._store)
            except sqlite3.Error as error:
                raise SkipplayError(self._note(error), NOT_STORED) from error

        return self._submit(in_turn)

    def flushed(self) -> Future[None]:
        """Once everything so far has been tried."""
        return self._submit(lambda: None)

    def restore(self, path: str) -> Future[tuple[str, Command]]:
        def swap() -> tuple[str, Command]:
            with suppress(sqlite3.Error, SkipplayError):  # the store may be why a backup is needed
                self._catch_up()
                self._store.make_whole()
            done = backups.restore(path)
            self._store.close()
            self._backlog.clear()
            self._open()
            self._set_trouble(None)
            return done, storing.kept(self._store)

        return self._submit(swap)

    def close(self) -> Future[None]:
        def close() -> None:
            self._closed = True
            try:
                self._catch_up()
                self._store.make_whole()
            except (sqlite3.Error, SkipplayError) as error:
                logging.warning("%d changes were not stored: %s", len(self._backlog), error)
            self._store.close()

        return self._submit(close)

    def _submit(self, job: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        self._jobs.put(lambda: fulfil(future, job))
        return future

    def _open(self) -> None:
        self._store = Store()
        self._store.wait_for_locks(_LOCK_WAIT_S)
        self._written = True  # so that it gets a mark of its own

    def _run(self, opened: Future[None]) -> None:
        try:
            self._open()
        except Exception as error:
            opened.set_exception(error)
            return
        opened.set_result(None)
        while not self._closed:
            try:
                job = self._jobs.get(timeout=_REST_S)
            except queue.Empty:
                job = self._rest
            self._working_since = time.monotonic()
            job()
            self._working_since = None

    def _take(self, entry: Entry) -> None:
        self._backlog.append(entry)
        try:
            self._catch_up()
        except (sqlite3.Error, SkipplayError, OSError) as error:
            cause = self._note(error)
            if entry.refusable and not database.is_busy(error):
                self._backlog.pop()
                entry.stored.set_exception(SkipplayError(cause, NOT_STORED))
            else:
                entry.stored.set_result(False)

    def _catch_up(self) -> None:
        while self._backlog:
            entry = self._backlog[0]
            try:
                with self._store.changing():
                    for change in entry.changes:
                        storing.apply(self._store, change)
                    stored = storing.read_back(self._store, entry.state)
            except (sqlite3.IntegrityError, LookupError):  # it can never go in, and must not hold up the rest
                logging.exception("a change does not fit the store")
                self._backlog.popleft()
                if entry.refusable and not entry.stored.done():
                    cause = f"{self._store.path} would not take that, and may be damaged; run skipplay doctor"
                    entry.stored.set_exception(SkipplayError(cause, NOT_STORED))
                continue
            self._backlog.popleft()
            self._written = True
            self._report(stored)
            if self.trouble and not self._backlog:
                self._set_trouble(None)
            if not entry.stored.done():
                entry.stored.set_result(True)

    def _rest(self) -> None:
        """Try again, notice trouble before a verdict meets it, and keep the one file whole."""
        try:
            self._catch_up()
            with self._store.changing():
                pass
            if self._written:
                self._store.wait_for_locks(0)  # a reader must not hold up the next verdict
                self._store.make_whole()
            self._written = False
            self._set_trouble(None)
        except (sqlite3.Error, SkipplayError, OSError) as error:
            self._note(error)

    def _note(self, error: Exception) -> str:
        cause = str(error)
        if isinstance(error, sqlite3.Error):
            cause = f"cannot write {self._store.path}: {database.explained(error)}"
        self._set_trouble(cause)
        return cause

    def _set_trouble(self, cause: str | None) -> None:
        self._store.wait_for_locks(0 if cause else _LOCK_WAIT_S)
        if cause != self.trouble:
            logging.info("the store: %s", cause or "it can be written again")
            self.trouble = cause
            self._report(StoreTrouble(cause))
