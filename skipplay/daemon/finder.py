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
from skipplay.protocol.commands import Request
from skipplay.stations import directory, roots
from skipplay.stations.asking import Asking
from skipplay.stations.directory import Station
from skipplay.stations.store import Store
from skipplay.stations.wish import Found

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

    async def ask(self, question: Callable[[Asking], T], cwd: str = "/") -> T:
        settings = self._runtime.state.settings

        def answer(index: Index) -> T:
            with Store() as store:
                return question(Asking(index, store, settings, cwd, self._runtime.planner.snapshot_for(settings)))

        return await self.from_index(answer)

    async def found_for(self, request: Request) -> Found:
        """Has the tracks analysed that need it. For `start`, that waits until its seed sounds."""
        if request.name == "start":
            return await self._to_start(request)
        text, wish = " ".join(request.words), self._runtime.state.wish
        questions: dict[str, Callable[[Asking], Found]] = {
            "play": lambda asking: asking.to_play(request.words, now=True),
            "queue": lambda asking: asking.to_play(request.words, now=False),
            "queue next": lambda asking: asking.to_play(request.words, now=False),
            "station add": lambda asking: asking.to_seed((), request.words, None, wish),
            "love": lambda asking: Found((asking.to_love(text),)),
            "unlove": lambda asking: Found((asking.to_unlove(text),)),
        }
        if request.name not in questions or not request.words:
            return Found()
        found = await self._ask_patiently(questions[request.name], request.cwd)
        await self.follow_library(found.unanalysed)
        return found

    async def station_to_start(self, request: Request) -> Station | None:
        seeded = bool(request.words or "seed" in request.options or (request.option("only") or "").strip())
        return await self.from_store(lambda store: directory.to_start(store, request.option("station"), seeded=seeded))

    async def _to_start(self, request: Request) -> Found:
        if folders := await looked_up(lambda: roots.checked(request.options.get("library", []), request.cwd)):
            await self.from_store(lambda store: roots.remember(store, folders))
        texts, only = request.options.get("seed", []), request.option("only")
        if not texts and not request.words and only is None:
            return Found()
        station = await self.station_to_start(request)
        before = station.wish if station else None
        return await self._ask_patiently(lambda asking: asking.to_seed(texts, request.words, only, before), request.cwd)

    async def _ask_patiently(self, question: Callable[[Asking], T], cwd: str) -> T:
        runtime, indexing = self._runtime, self._runtime.indexing
        try:
            return await self.ask(question, cwd)
        except seeds.NoMatch:  # on a first run, the scan may be about to find it
            await self.follow_library()
            if not indexing.busy:
                raise
        await runtime.until(lambda _: not indexing.progress.scanning, _WORDS_WAIT_S)
        with suppress(seeds.NoMatch):
            return await self.ask(question, cwd)
        await runtime.until(lambda _: not indexing.busy, _WORDS_WAIT_S / 3)
        return await self.ask(question, cwd)

    async def locate(self, track: Track) -> Track:
        """Where it lies now."""
        return await self.from_index(lambda index: index.locate(track)) or track
