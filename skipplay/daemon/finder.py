"""The daemon's look-ups in the library, off the loop: its folders, and the tracks that a command names."""

import asyncio
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from skipplay.daemon.player import Player
from skipplay.library import seeds
from skipplay.library.index import Index, index_folder, reading
from skipplay.library.track import Track
from skipplay.stations import roots
from skipplay.stations.store import Store

_WORDS_WAIT_S = 15

T = TypeVar("T")


class Finder:
    def __init__(self, player: Player) -> None:
        self._player = player
        self.seed_folder: str | None = None  # the library, if there is no other

    async def follow_library(self, new_seeds: Sequence[Track] = ()) -> str | None:
        """Have the library and these tracks analysed. Returns a note if the library had to be guessed."""

        def find() -> roots.Roots:
            with Store() as store:
                return roots.library(self._player.settings, store, self.seed_folder)

        library = await asyncio.to_thread(find)
        self._player.indexing.follow(library.folders, self._player.settings, new_seeds)
        return library.note

    async def read(self, query: Callable[[Index], T]) -> T:
        def ask() -> T:
            with reading(index_folder(self._player.settings)) as index:
                return query(index)

        return await asyncio.to_thread(ask)

    async def resolve(self, words: Sequence[str], cwd: str, most: int) -> list[Track]:
        indexing = self._player.indexing
        try:
            return await self.read(lambda index: seeds.resolve(index, words, cwd, most))
        except seeds.NoMatch:  # on a first run, the scan may be about to find it
            await self.follow_library()
            if not indexing.active:
                raise
        await self._player.until(lambda: not indexing.progress.scanning, _WORDS_WAIT_S)
        with suppress(seeds.NoMatch):
            return await self.read(lambda index: seeds.resolve(index, words, cwd, most))
        await self._player.until(lambda: not indexing.active, _WORDS_WAIT_S / 3)
        return await self.read(lambda index: seeds.resolve(index, words, cwd, most))

    def locate(self, track: Track) -> Track:
        """Where it lies now."""
        with suppress(sqlite3.Error), reading(index_folder(self._player.settings)) as index:
            found = None if track.id is None else index.by_id(track.id)
            return found or track
        return track
