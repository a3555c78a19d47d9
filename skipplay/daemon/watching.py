"""Noticing that the library's folders have changed, come or gone."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from skipplay.daemon.threads import in_thread
from skipplay.drives import Drives

if TYPE_CHECKING:
    from skipplay.library.watch import Watch

_QUIET_S = 1  # a folder is scanned once nothing has been written to it for this long
_CHECK_S, _CHECK_WHILE_AWAY_S = 5, 1
_POLL_S = 60
_RESCAN_S = 3600


class Watching:
    """`scan` is told which folders to look at, and `came_or_went` which roots are missing now."""

    def __init__(
        self,
        roots: tuple[str, ...],
        drives: Drives,
        *,
        scan: Callable[[Sequence[str]], None],
        came_or_went: Callable[[frozenset[str]], None],
    ) -> None:
        self.scanned_at = time.monotonic()  # the wait for the next whole scan counts from here
        self._roots, self._drives, self._scan, self._came_or_went = roots, drives, scan, came_or_went
        self._hints: dict[str, float] = {}
        self._in_doubt = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        self._task = asyncio.create_task(self._run())

    def check_now(self) -> None:
        self._in_doubt.set()

    def close(self) -> None:
        self._task.cancel()

    async def _run(self) -> None:
        seen = await in_thread(self._mounted)
        while True:
            self._came_or_went(frozenset(self._roots) - set(seen) - set(filter(self._drives.hangs, self._roots)))
            starting = in_thread(partial(self._watch, list(seen)))
            try:
                seen = await self._until_changed(seen, starting)
            finally:
                starting.add_done_callback(lambda started: in_thread(started.result().close))
            self._scan(self._roots)

    async def _until_changed(self, seen: dict[str, object], watch: "asyncio.Future[Watch]") -> dict[str, object]:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(
                    self._in_doubt.wait(), _CHECK_S if len(seen) == len(self._roots) else _CHECK_WHILE_AWAY_S
                )
            self._in_doubt.clear()
            if (now := await in_thread(self._mounted)) != seen:
                return now
            blind = not watch.done() or watch.result().needs_polling
            if time.monotonic() - self.scanned_at > (_POLL_S if blind else _RESCAN_S):
                self.scanned_at = time.monotonic()
                self._scan(self._roots)

    def _mounted(self) -> dict[str, object]:
        from skipplay.library.watch import mounted  # watchdog loads off the loop

        return mounted(self._roots, self._drives)

    def _watch(self, roots: Sequence[str]) -> "Watch":
        from skipplay.library.watch import Watch

        return Watch(roots, lambda folder: self._loop.call_soon_threadsafe(self._hint, folder))

    def _hint(self, folder: str) -> None:
        if not self._hints:
            self._loop.call_later(_QUIET_S, self._scan_quiet_folders)
        self._hints[folder] = time.monotonic()

    def _scan_quiet_folders(self) -> None:
        quiet = [folder for folder, at in self._hints.items() if time.monotonic() - at >= 0.75 * _QUIET_S]
        for folder in quiet:
            del self._hints[folder]
        if self._hints:
            self._loop.call_later(_QUIET_S / 4, self._scan_quiet_folders)
        if quiet:
            self._scan(quiet)
