"""The map screen: islands to walk on, with the station's verdicts marked."""

import asyncio
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from skipplay.atlas.atlas import LAYER_NAMES, MIDDLE, Atlas
from skipplay.atlas.charts import ISLANDS
from skipplay.errors import SkipplayError
from skipplay.library.track import Track, id_text
from skipplay.text import credit
from skipplay.tui.atlas_loader import AtlasLoader
from skipplay.tui.bars import KeyBar
from skipplay.tui.islands import Islands
from skipplay.tui.lines import plain, track_line
from skipplay.tui.link import Json
from skipplay.tui.orders import order

_SEEDS = 3


class MapScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "seed", "Start here"),
        Binding("w", "chart(1)", "Chart"),
        Binding("W", "chart(-1)", show=False),
        Binding("left_square_bracket", "slide(-1)", "Timbre"),
        Binding("right_square_bracket", "slide(1)", "Rhythm"),
        Binding("c", "centre", "Playing"),
        Binding("escape", "dismiss", "Back"),
    ]

    def __init__(self, loader: AtlasLoader) -> None:
        super().__init__()
        self._loader = loader
        self._atlas: Atlas | None = None
        self._status: Json | None = None
        self.here: list[Track] = []

    def compose(self) -> ComposeResult:
        yield Static("Drawing the map…", id="heading")
        with Horizontal():
            yield Islands()
            yield Static(id="here")
        yield KeyBar()

    @work
    async def on_mount(self) -> None:
        reply = await order(self.app, "status")
        try:
            self._atlas = await asyncio.to_thread(Atlas, await self._loader.library())
            await asyncio.to_thread(self._atlas.survey, MIDDLE)
        except SkipplayError as error:
            self.query_one("#heading", Static).update(plain(str(error)))
            return
        self._islands.set_atlas(self._atlas)
        self._islands.focus()
        if reply:
            self._status = reply["status"]
            await self._mark()
        self.action_centre()

    def show(self, status: Json) -> None:
        before, self._status = self._status, status
        if self._atlas and (not before or any(before[key] != status[key] for key in ("play", "edits", "verdict"))):
            self.run_worker(self._mark(), group="marks", exclusive=True)

    def on_islands_moved(self) -> None:
        islands, atlas = self._islands, self._atlas
        assert atlas is not None
        layer = round(islands.blend)
        self.here, count, words = atlas.at(layer, *islands.spot, most=max(_SEEDS, self.size.height - 4))
        lines = [plain(words or "Open sea", "bold"), plain(f"tracks here: {count}" if count else "nearest:", "dim")]
        self.query_one("#here", Static).update(
            Content("\n").join([*lines, *(track_line(t.as_json()) for t in self.here)])
        )
        self._head()

    async def on_islands_chosen(self) -> None:
        await self.action_seed()

    async def action_seed(self) -> None:
        if self.here:
            await order(self.app, "start", *(f"--seed={id_text(track.id or 0)}" for track in self.here[:_SEEDS]))

    def action_chart(self, step: int) -> None:
        if self._atlas:
            names = [ISLANDS, *self._atlas.weather]
            self._islands.chart = names[(names.index(self._islands.chart) + step) % len(names)]
            self._head()

    def action_slide(self, step: int) -> None:
        if self._atlas:
            self._islands.blend = min(len(LAYER_NAMES) - 1, max(0, self._islands.blend + step / 2))

    def action_centre(self) -> None:
        if self._atlas:
            self._islands.go_to_playing()

    @property
    def _islands(self) -> Islands:
        return self.query_one(Islands)

    def _head(self) -> None:
        steps = 2 * len(LAYER_NAMES) - 1
        slider = "".join("●" if step == 2 * self._islands.blend else "─" for step in range(steps))
        track = self._status and self._status["track"]
        playing = f"   ▶ {credit(track['artists'], track['title'])}" if track else ""
        self.query_one("#heading", Static).update(
            plain(self._islands.chart, "bold") + plain(f"   timbre {slider} rhythm{playing}")
        )

    async def _mark(self) -> None:
        await self._islands.mark()
        self._head()
