"""The small map beside the playing track, for a wide terminal."""

import asyncio
import importlib
from contextlib import suppress
from typing import TYPE_CHECKING

from textual import work
from textual.containers import Container

from skipplay.config.settings import Settings
from skipplay.errors import SkipplayError
from skipplay.tui.link import Json

if TYPE_CHECKING:
    from skipplay.tui.islands import IslandPicture

_GROWTH = 2  # at which it is drawn again while the library is being analysed


class MiniMap(Container):
    BORDER_TITLE = "Map"

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._picture: IslandPicture | None = None
        self._drawn_for = 0  # tracks
        self._marked_for: object = None

    def show(self, status: Json) -> None:
        if not self.display:
            return
        size, is_growing = status["index"]["analysed"], status["indexing"]["active"]
        if size > 1 and (size > _GROWTH * self._drawn_for if is_growing else size != self._drawn_for):
            self._drawn_for = size
            self._draw()
        if self._picture and self._marked_for != (marked_for := (status["play"], status["edits"], status["verdict"])):
            self._marked_for = marked_for
            self.run_worker(self._picture.mark(), group="marks", exclusive=True)

    async def on_click(self) -> None:
        await self.app.run_action("map")

    @work(exclusive=True)
    async def _draw(self) -> None:
        await asyncio.to_thread(importlib.import_module, "skipplay.tui.islands")  # NumPy and SciPy take a while
        from skipplay.atlas.atlas import MIDDLE, open_atlas
        from skipplay.tui.islands import IslandPicture

        with suppress(SkipplayError):  # too few tracks
            atlas = await asyncio.to_thread(open_atlas, self._settings)
            await asyncio.to_thread(atlas.survey, MIDDLE)
            if self._picture is None:
                self._picture = IslandPicture()
                await self.mount(self._picture)
            self._picture.set_atlas(atlas)
            await self._picture.mark()
