"""Keeping the index current: when to run the indexer's process, and what it reports."""

import asyncio
import json
import logging
import os
import pickle
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from skipplay.config.settings import Settings
from skipplay.library.index import Counts, index_folder
from skipplay.library.indexer import Pass, Progress
from skipplay.library.track import Track

if TYPE_CHECKING:
    from skipplay.library.watch import Watch

_QUIET_S = 1  # a folder is scanned once nothing has been written to it for this long
_CHECK_S = 5
_POLL_S = 60
_RESCAN_S = 3600
_MOST_HINTS = 50
_LONG_BACKLOG = 300
_MOST_CRASHES = 3


def _what_to_index(settings: Settings) -> object:
    return settings.recipe, settings.paths, settings.genres, settings.matrix_budget_mib, index_folder(settings)


class Indexing:
    def __init__(self, settings: Settings, changed: Callable[[], None]) -> None:
        self.progress = Progress(Counts(), "")
        self.roots: tuple[str, ...] = ()
        self.error: str | None = None
        self._settings, self._changed = settings, changed
        self._seeds: Sequence[Track] = ()
        self._to_scan: set[str] | None = None  # None: no pass is wanted
        self._interrupted = False
        self._scanned = asyncio.Event()
        self._hints: dict[str, float] = {}
        self._process: asyncio.subprocess.Process | None = None
        self._runner: asyncio.Task[None] | None = None
        self._watcher: asyncio.Task[None] | None = None

    @property
    def active(self) -> bool:
        return self._runner is not None and not self._runner.done()

    def follow(self, roots: tuple[str, ...], settings: Settings, seeds: Sequence[Track] = ()) -> None:
        """`seeds` still need analysing. The indexer resumes where it stopped, so a change simply restarts it."""
        moved = roots != self.roots
        elsewhere = index_folder(settings) != index_folder(self._settings)
        if moved or seeds or _what_to_index(settings) != _what_to_index(self._settings):
            self.roots, self._settings, self._seeds = roots, settings, [*self._seeds, *seeds]
            self._interrupt()
            self.scan(roots if moved or elsewhere else ())
        if moved:
            if self._watcher:
                self._watcher.cancel()
            self._watcher = asyncio.create_task(self._watch(roots))

    def hurry(self, track: Track) -> None:
        """A track is playing before its turn to be analysed."""
        if self.active:
            work = Pass(index_folder(self._settings), self._settings, None, seeds=[track])
            asyncio.get_running_loop().run_in_executor(None, work.hand_over_seeds)

    def scan(self, folders: Sequence[str]) -> None:
        self._to_scan = (self._to_scan or set()) | set(folders)
        self._scanned.set()
        if not self.active:
            self.progress = self.progress._replace(scanning=bool(folders))
            self._runner = asyncio.create_task(self._run())

    async def close(self) -> None:
        for task in filter(None, (self._watcher, self._runner)):
            task.cancel()
        self._interrupt()
        if self._process:
            await self._process.wait()

    def _interrupt(self) -> None:
        self._interrupted = True
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()

    async def _run(self) -> None:
        crashes = 0
        while self._to_scan is not None:
            only, seeds, self._to_scan, self._seeds = self._to_scan, self._seeds, None, ()
            whole = len(only) > _MOST_HINTS or bool(only and only >= set(self.roots))
            work = Pass(
                index_folder(self._settings), self._settings, self.roots or None, None if whole else sorted(only), seeds
            )
            self._interrupted = False
            killed = await self._run_process(work) < 0
            crashes += killed and not self._interrupted
            if killed and crashes < _MOST_CRASHES:
                self._to_scan, self._seeds = (self._to_scan or set()) | only, [*seeds, *self._seeds]
            elif killed:
                self.error = "the indexer keeps being killed, perhaps for lack of memory; skipplay rescan tries again"
        self.progress = self.progress._replace(scanning=False, left_s=None)
        asyncio.get_running_loop().call_soon(self._changed)

    async def _run_process(self, work: Pass) -> int:
        pipe = asyncio.subprocess.PIPE
        command = ["-P", "-m", "skipplay.library.service", str(os.getpid())]
        process = self._process = await asyncio.create_subprocess_exec(
            sys.executable, *command, stdin=pipe, stdout=pipe, stderr=asyncio.subprocess.STDOUT
        )
        assert process.stdin is not None and process.stdout is not None
        process.stdin.write(pickle.dumps(work))
        process.stdin.close()
        complaint = ""
        async for line in process.stdout:
            if line.startswith(b"[[") and line.endswith(b"\n"):
                counts, *rest = json.loads(line)
                self.progress = Progress(Counts(*counts), *rest)
                self._changed()
            else:
                logging.warning("indexer: %s", complaint := line.decode(errors="replace").rstrip())
        self.error = f"indexing stopped: {complaint}" if await process.wait() > 0 else None
        return await process.wait()

    async def _watch(self, roots: tuple[str, ...]) -> None:
        loop = asyncio.get_running_loop()

        def start() -> "Watch":
            from skipplay.library.watch import Watch

            return Watch(roots, lambda folder: loop.call_soon_threadsafe(self._hint, folder))

        def mounted() -> object:
            from skipplay.library.watch import mounts

            return mounts(roots)

        while True:
            seen = await asyncio.to_thread(mounted)
            starting = asyncio.ensure_future(asyncio.to_thread(start))
            try:
                watch = await asyncio.shield(starting)
                scanned_at = time.monotonic()
                while await asyncio.to_thread(mounted) == seen:
                    with suppress(TimeoutError):  # a scan that finds a drive away must not be missed
                        await asyncio.wait_for(self._scanned.wait(), _CHECK_S)
                    self._scanned.clear()
                    if time.monotonic() - scanned_at > (_POLL_S if watch.needs_polling else _RESCAN_S):
                        self.scan(roots)
                        scanned_at = time.monotonic()
                    if self.progress.scanning:  # the wait counts from the end of a slow scan
                        scanned_at = time.monotonic()
            finally:
                starting.add_done_callback(
                    lambda done: done.cancelled() or loop.run_in_executor(None, done.result().close)
                )
            self.scan(roots)

    def _hint(self, folder: str) -> None:
        if not self._hints:
            asyncio.get_running_loop().call_later(_QUIET_S, self._scan_quiet_folders)
        self._hints[folder] = time.monotonic()

    def _scan_quiet_folders(self) -> None:
        quiet = [folder for folder, at in self._hints.items() if time.monotonic() - at >= 0.75 * _QUIET_S]
        for folder in quiet:
            del self._hints[folder]
        if self._hints:
            asyncio.get_running_loop().call_later(_QUIET_S / 4, self._scan_quiet_folders)
        if quiet:
            if self.progress.counts.pending > _LONG_BACKLOG and not self.progress.scanning:
                self._interrupt()  # new files need not wait for hours
            self.scan(quiet)
