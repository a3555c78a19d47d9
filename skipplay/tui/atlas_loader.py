"""Reading the library for the map and the tree, ahead of time where that can be foreseen."""

import asyncio
import importlib
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from skipplay.config.settings import AUTO, Settings

if TYPE_CHECKING:
    from skipplay.atlas.library import Library

_FRESH_S = 1


class AtlasLoader:
    def __init__(self, settings: Settings) -> None:
        self.measure = AUTO
        self._settings, self._thread = settings, ThreadPoolExecutor(1)
        self._expected: Future[Library] | None = None

    def get_ready(self) -> None:
        """NumPy and SciPy load slowly, and neither the start nor a key should wait for them."""
        for screen in ("map", "tree"):
            self._thread.submit(importlib.import_module, f"skipplay.tui.{screen}")

    def expect(self) -> None:
        """Its key has been pressed, but may yet turn out to begin a word."""
        if self._expected is None:
            self._expected = self._thread.submit(self._read)
            asyncio.get_running_loop().call_later(_FRESH_S, setattr, self, "_expected", None)

    async def library(self) -> "Library":
        reading, self._expected = self._expected or self._thread.submit(self._read), None
        return await asyncio.wrap_future(reading)

    def _read(self) -> "Library":
        from skipplay.atlas.library import Library

        library = Library(self._settings, self.measure)
        _ = library.described, library.written
        return library
