"""The playing track: its cover, its tags, and how far it is."""

import asyncio
import io

from PIL import Image as Pillow
from textual import events, work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Static
from textual_image.widget import Image  # it asks the terminal what it can show, so it loads before the app starts

from skipplay.text import clock
from skipplay.tui.lines import bar, mark, plain
from skipplay.tui.link import Json

_SYMBOLS = {"playing": "▶", "paused": "⏸", "stopped": "■"}
_COVER_PIXELS = 480
_NOTHING: Json = {
    "title": "Nothing is playing",
    "artists": [],
    "album": "Search for something to play, or choose from the library",
    "year": None,
    "genres": [],
    "path": None,
}


class Progress(Widget):
    class Clicked(Message):
        def __init__(self, share: float) -> None:
            super().__init__()
            self.share = share

    state, position_s, duration_s = "stopped", 0.0, 0.0

    def render(self) -> Content:
        left, right = self._ends()
        share = self.position_s / self.duration_s if self.duration_s else 0
        return plain(left) + bar(share, self.size.width - len(left) - len(right)) + plain(right)

    async def on_click(self, event: events.Click) -> None:
        left, right = self._ends()
        share = (event.x - len(left)) / max(1, self.size.width - len(left) - len(right))
        if share < 0:
            await self.app.run_action("order('toggle')")
        elif share < 1:
            self.post_message(self.Clicked(share))

    def _ends(self) -> tuple[str, str]:
        return f"{_SYMBOLS[self.state]} {clock(self.position_s)} ", f" {clock(self.duration_s)}"


class NowPlaying(Horizontal):
    _shown: object = None
    _path: str | None = None

    def compose(self) -> ComposeResult:
        yield Image(id="cover")
        with Vertical():
            yield Static(id="title")
            yield Static(id="artist")
            yield Static(id="album")
            yield Progress()

    def show(self, status: Json) -> None:
        track = status["track"] or _NOTHING
        progress = self.query_one(Progress)
        progress.state, progress.position_s = status["state"], status["position_s"]
        progress.duration_s = track.get("duration_s") or 0
        progress.refresh()
        if self._shown == (track, status["loved"]):
            return
        self._shown = track, status["loved"]
        details = [track["album"], str(track["year"] or ""), ", ".join(track["genres"])]
        lines = {
            "#title": (mark("loved") if status["loved"] else plain("")) + plain(track["title"], "bold"),
            "#artist": plain(", ".join(track["artists"]), "$text-primary"),
            "#album": plain("  ·  ".join(filter(None, details)), "dim"),
        }
        for name, line in lines.items():
            self.query_one(name, Static).update(line, layout=False)
        if track["path"] != self._path:
            self._path = track["path"]
            self._load_cover(track["path"])

    @work(exclusive=True)
    async def _load_cover(self, path: str | None) -> None:
        picture = await asyncio.to_thread(_cover, path) if path and not self.app.no_color else None
        cover = self.query_one_optional("#cover", Image)  # none, if the app ended meanwhile
        if cover and (picture or cover.has_class("shown")):
            cover.image = picture
            cover.set_class(picture is not None, "shown")


def _cover(path: str) -> Pillow.Image | None:
    from skipplay.library.covers import read_cover

    try:
        picture = Pillow.open(io.BytesIO(read_cover(path) or b""))
        picture.thumbnail((_COVER_PIXELS, _COVER_PIXELS))
        return picture.convert("RGB")
    except (OSError, ValueError, SyntaxError, Pillow.DecompressionBombError):
        return None
