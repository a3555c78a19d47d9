"""The daemon's look-ups, off the loop: the library's folders, the store, and the tracks that a command names."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from skipplay.daemon.runtime import Runtime
from skipplay.daemon.threads import in_thread
from skipplay.errors import SkipplayError
from skipplay.library import seeds
from skipplay.library.index import DamagedIndex, Index, index_folder, reading
from skipplay.library.track import Track
from skipplay.player.state import LONGEST_QUEUE
from skipplay.protocol.commands import Request
from skipplay.stations import roots
from skipplay.stations.old_ids import by_old_id
from skipplay.stations.store import Store

_WORDS_WAIT_S = 15
_LONGEST_LOOK_S = 15  # a disk may have to spin up

T = TypeVar("T")


async def looked_up(job: Callable[[], T]) -> T:
    try:
        return await asyncio.wait_for(in_thread(job), _LONGEST_LOOK_S)
    except TimeoutError:
        raise SkipplayError("a drive does not answer; skipplay doctor says which") from None


class Finder:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self.seed_folder: str | None = None  # the library, if there is no other

    async def follow_library(self, new_seeds: Sequence[Track] = ()) -> str | None:
        """Have the library and these tracks analysed. Returns a note if the library had to be guessed."""
        settings = self._runtime.state.settings
        library = await self.from_store(lambda store: roots.library(settings, store, self.seed_folder))
        self._runtime.indexing.follow(library.folders, self._runtime.state.settings, new_seeds)
        return library.note

    async def from_store(self, query: Callable[[Store], T]) -> T:
        def ask() -> T:
            self._runtime.flush_from_thread()
            with Store() as store:
                return query(store)

        return await looked_up(ask)

    async def from_index(self, query: Callable[[Index], T]) -> T:
        """One that turns out damaged reads as empty, and is built again."""

        def ask() -> T:
            with reading(index_folder(self._runtime.state.settings)) as index:
                return query(index)

        try:
            return await looked_up(ask)
        except DamagedIndex:
            self._runtime.indexing.scan(self._runtime.indexing.roots)
            return await looked_up(ask)

    async def tracks_named(self, request: Request) -> list[Track]:
        """Has those analysed that need it. For `start`, that waits until its seed sounds."""
        if request.name == "start":
            if folders := await looked_up(lambda: roots.checked(request.options.get("library", []), request.cwd)):
                await self.from_store(lambda store: roots.remember(store, folders))
            return await self._resolve(request.options.get("seed", []), request.cwd, seeds.MOST_FROM_ONE)
        if request.name not in ("play", "queue", "station add", "unlove") or not request.words:
            return []
        most = LONGEST_QUEUE + 1 if request.name == "queue" else seeds.MOST_FROM_ONE
        tracks = await self._resolve([" ".join(request.words)], request.cwd, most)
        await self.follow_library([track for track in tracks if track.id is None])
        return tracks

    async def _resolve(self, words: Sequence[str], cwd: str, most: int) -> list[Track]:
        def find(index: Index) -> list[Track]:
            return seeds.resolve(index, words, cwd, most, by_old_id)

        runtime, indexing = self._runtime, self._runtime.indexing
        try:
            return await self.from_index(find)
        except seeds.NoMatch:  # on a first run, the scan may be about to find it
            await self.follow_library()
            if not indexing.busy:
                raise
        await runtime.until(lambda _: not indexing.progress.scanning, _WORDS_WAIT_S)
        with suppress(seeds.NoMatch):
            return await self.from_index(find)
        await runtime.until(lambda _: not indexing.busy, _WORDS_WAIT_S / 3)
        return await self.from_index(find)

    async def locate(self, track: Track) -> Track:
        """Where it lies now."""
        return await self.from_index(lambda index: index.locate(track)) or track
