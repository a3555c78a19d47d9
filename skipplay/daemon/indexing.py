"""Keeping the index current: when to run the indexer's process, and what it reports."""

import asyncio
import json
import logging
import os
import pickle
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from skipplay.config.settings import Settings
from skipplay.daemon.threads import in_thread
from skipplay.daemon.watching import Watching
from skipplay.drives import Drives
from skipplay.library import focus
from skipplay.library.index import Counts, index_folder
from skipplay.library.indexer import Pass
from skipplay.library.progress import Progress
from skipplay.library.track import Track, TrackId
from skipplay.player.state import Library

_MOST_HINTS = 50
_LONG_BACKLOG = 300
_MOST_CRASHES = 3
_TRY_AGAIN_S = 10  # for files that were still being written, and for drives that did not answer


def _what_to_index(settings: Settings) -> object:
    how = settings.recipe, settings.tag_encoding, settings.matrix_budget_mib
    return *how, settings.paths, settings.genres, index_folder(settings)


class Indexing:
    def __init__(self, settings: Settings, drives: Drives, report: Callable[[Library], None]) -> None:
        self.progress = Progress(Counts(), "")
        self.roots: tuple[str, ...] = ()
        self.error: str | None = None
        self.active = False
        self._settings, self._drives, self._report = settings, drives, report
        self._loop = asyncio.get_running_loop()
        self._away: frozenset[str] = frozenset()
        self._seeds: Sequence[Track] = ()
        self._to_scan: set[str] | None = None  # None: no pass is wanted
        self._focus: list[TrackId] = []
        self._interrupted = False
        self._process: subprocess.Popen[bytes] | None = None
        self._runner: asyncio.Task[None] | None = None
        self._retry: asyncio.TimerHandle | None = None
        self._watching: Watching | None = None

    @property
    def busy(self) -> bool:
        """With the quick stage, and so there may soon be more to play."""
        return self.active and (not self.progress.unheard or self._to_scan is not None)

    def focus_on(self, tracks: Sequence[Track]) -> None:
        """The slow stage goes on near these."""

        def write(folder: str, ids: list[TrackId]) -> None:
            with suppress(OSError):
                focus.write(folder, ids)

        ids = [track.id for track in tracks if track.id is not None]
        if self.active and self._settings.recipe.listens and ids != self._focus:
            self._focus = ids
            in_thread(partial(write, index_folder(self._settings), ids))

    def follow(self, roots: tuple[str, ...], settings: Settings, seeds: Sequence[Track] = ()) -> None:
        """`seeds` still need analysing. The indexer resumes where it stopped, so a change simply restarts it."""
        moved = roots != self.roots
        elsewhere = index_folder(settings) != index_folder(self._settings)
        if moved or seeds or _what_to_index(settings) != _what_to_index(self._settings):
            self.roots, self._settings, self._seeds = roots, settings, [*self._seeds, *seeds]
            self._interrupt()
            self.scan(roots if moved or elsewhere else ())
        if moved:
            if self._watching:
                self._watching.close()
            self._watching = Watching(roots, self._drives, scan=self._scan_soon, came_or_went=self._set_away)

    def hurry(self, track: Track) -> None:
        """A track is playing before its turn to be analysed."""

        def hand_over(work: Pass) -> None:
            with suppress(sqlite3.Error, OSError):  # its turn will come anyway
                work.hand_over_seeds()

        if self.busy:
            in_thread(partial(hand_over, Pass(index_folder(self._settings), self._settings, None, seeds=[track])))

    def scan(self, folders: Sequence[str]) -> None:
        self._to_scan = (self._to_scan or set()) | set(folders)
        if self._watching:  # a scan that finds a drive away must not be missed
            self._watching.check_now()
        if not self.active:
            self.active, self.progress = True, self.progress._replace(scanning=bool(folders))
            self._runner = asyncio.create_task(self._run())
        elif self.progress.unheard:  # the slow stage never holds up anything else
            self._interrupt()
        self.announce()

    def announce(self) -> None:
        hanging = self._drives.hanging.union(self.progress.hanging)
        self._report(Library(self.progress.edition, self.busy, self._away, hanging))

    def close(self) -> None:
        for running in (self._runner, self._retry):
            if running:
                running.cancel()
        if self._watching:
            self._watching.close()
        self._interrupt()

    def _set_away(self, roots: frozenset[str]) -> None:
        self._away = roots
        self.announce()

    def _scan_soon(self, folders: Sequence[str]) -> None:
        if self.progress.counts.pending > _LONG_BACKLOG and not self.progress.scanning:
            self._interrupt()  # a change need not wait for hours
        self.scan(folders)

    def _interrupt(self) -> None:
        self._interrupted = True
        if self._process:
            self._process.kill()

    async def _run(self) -> None:
        crashes = 0
        while self._to_scan is not None:
            only, seeds, self._to_scan, self._seeds = self._to_scan, self._seeds, None, ()
            whole = len(only) > _MOST_HINTS or bool(only and only >= set(self.roots))
            work = Pass(
                index_folder(self._settings),
                self._settings,
                self.roots or None,
                only=None if whole else sorted(only),
                seeds=seeds,
                in_background=True,
            )
            self._interrupted = False
            status, complaint = await in_thread(partial(self._run_process, work))
            if self.progress.unheard:  # the quick stage was over
                only, seeds, self.progress = set(), (), self.progress._replace(unheard=0)
            self.error = f"indexing stopped: {complaint}" if status > 0 else None
            if status < 0 and not self._interrupted:
                crashes += 1
            if status < 0 and crashes < _MOST_CRASHES:
                self._to_scan, self._seeds = (self._to_scan or set()) | only, [*seeds, *self._seeds]
            elif status < 0:
                self.error = "the indexer keeps being killed, perhaps for lack of memory; skipplay rescan tries again"
        self._try_again_later()
        self.active, self.progress = False, self.progress._replace(scanning=False, left_s=None)
        self.announce()

    def _try_again_later(self) -> None:
        is_due = self._retry is not None and self._retry.when() > self._loop.time()
        if (self.progress.arriving or self.progress.hanging) and not is_due:
            self._retry = self._loop.call_later(_TRY_AGAIN_S, self.scan, self.roots if self.progress.hanging else ())

    def _run_process(self, work: Pass) -> tuple[int, str]:
        """On a thread: starting a process closes its copies of mpv's files, and that hangs if their drive does."""
        command, complaint = [sys.executable, "-P", "-m", "skipplay.library.service", str(os.getpid())], ""
        try:
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        except OSError as error:
            return 1, str(error)
        assert process.stdin is not None and process.stdout is not None
        self._process = process
        if self._interrupted:
            process.kill()
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(pickle.dumps(work))
        with process.stdout:
            for line in process.stdout:
                if line.startswith(b"[[") and line.endswith(b"\n"):
                    counts, *rest = json.loads(line)
                    self._loop.call_soon_threadsafe(self._set_progress, Progress(Counts(*counts), *rest))
                else:
                    complaint = line.decode(errors="replace").rstrip()
                    logging.warning("indexer: %s", complaint)
        return process.wait(), complaint

    def _set_progress(self, progress: Progress) -> None:
        self.progress = progress
        if progress.unheard and self._to_scan is not None:
            self._interrupt()
        elif progress.unheard:
            self._try_again_later()
        if progress.scanning and self._watching:
            self._watching.scanned_at = time.monotonic()
        self.announce()
