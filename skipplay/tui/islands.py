"""The map itself, drawn in half blocks, or in shades where there is no colour."""

from typing import ClassVar

import numpy as np
from rich.cells import cell_len
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.reactive import reactive
from textual.strip import Strip
from textual.widget import Widget

from skipplay.atlas import charts
from skipplay.atlas.atlas import MIDDLE, Atlas
from skipplay.text import printable

_SHADES = " ·░▒▓█"
_MARK_STYLES = {"+": "white on green4", "♥": "white on deep_pink3", "-": "white on red3", "▶": "black on bright_yellow"}
_LABEL, _CURSOR = Style.parse("bold bright_white on grey15"), Style.parse("bold black on bright_white")


class Islands(Widget, can_focus=True):
    class Moved(Message):
        pass

    class Chosen(Message):
        pass

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(f"{shift}{key}", f"walk({dx * stride}, {dy * stride})", show=False)
        for key, dx, dy in (("left", -2, 0), ("right", 2, 0), ("up", 0, -1), ("down", 0, 1))
        for shift, stride in (("", 1), ("shift+", 5))
    ]
    blend: reactive[float] = reactive(float(MIDDLE))
    chart = reactive(charts.ISLANDS)
    marks: reactive[dict[int, str]] = reactive(dict)
    spot = reactive((0.5, 0.5))  # the cursor, as shares of the width and the height
    _atlas: Atlas | None = None
    _drawn: tuple[object, list[list[Segment]]] = (None, [])

    def set_atlas(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self.focus().refresh()

    def go_to_playing(self) -> None:
        self.spot = next((spot for spot, mark in self._marked() if mark == "▶"), self.spot)
        self.post_message(self.Moved())

    def watch_spot(self) -> None:
        if self._atlas:
            self.post_message(self.Moved())

    watch_blend = watch_spot

    def action_walk(self, dx: int, dy: int) -> None:
        x, y = self._cell(self.spot)
        self._point_at(x + dx, y + dy)

    def on_click(self, event: events.Click) -> None:
        self._point_at(event.x, event.y)
        if event.chain == 2:
            self.post_message(self.Chosen())

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self._point_at(event.x, event.y)

    def render_line(self, y: int) -> Strip:
        if self._atlas is None or y >= self.size.height or not self.size.width:
            return Strip.blank(self.size.width, self.rich_style)
        if self._drawn[0] != (state := (self.size, self.blend, self.chart, self.marks)):
            self._drawn = state, self._draw(self._atlas)
        row, (x, cursor_y) = list(self._drawn[1][y]), self._cell(self.spot)
        if y == cursor_y:
            row[x] = Segment(row[x].text if row[x].text in _MARK_STYLES else "X", _CURSOR)
        return Strip(row, self.size.width)

    def _draw(self, atlas: Atlas) -> list[list[Segment]]:
        width, height = self.size
        if self.app.no_color:
            levels = charts.field(atlas, self.chart, self.blend, height, width)
            rows = [
                [Segment(_SHADES[at], self.rich_style) for at in row] for row in (levels * 5.99).astype(int).tolist()
            ]
        else:
            pixels = charts.picture(atlas, self.chart, self.blend, 2 * height, width).tolist()
            rows = [
                [
                    Segment("▀", Style.from_color(Color.from_rgb(*a), Color.from_rgb(*b)))
                    for a, b in zip(top, bottom, strict=True)
                ]
                for top, bottom in zip(pixels[::2], pixels[1::2], strict=True)
            ]
        taken = np.zeros((height, width), bool)
        for island in atlas.islands(round(self.blend)):
            # One character must fill one cell. The side panel shows the label as it is.
            label = "".join(c if cell_len(c) == 1 else "?" for c in printable("".join(island.words[:1])))[
                : min(20, width)
            ]
            x, y = self._cell(island.spot)
            x = min(max(0, x - len(label) // 2), width - len(label))
            if not taken[y, max(0, x - 1) : x + len(label) + 1].any():
                taken[y, x : x + len(label)] = True
                rows[y][x : x + len(label)] = [Segment(character, _LABEL) for character in label]
        for spot, mark in self._marked():
            x, y = self._cell(spot)
            rows[y][x] = Segment(mark, Style.parse(f"bold {_MARK_STYLES[mark]}"))
        return rows

    def _marked(self) -> list[tuple[tuple[float, float], str]]:
        spots = self._atlas.spots_of(list(self.marks), self.blend) if self._atlas else {}
        return [(spots[track], mark) for track, mark in self.marks.items() if track in spots]

    def _cell(self, spot: tuple[float, float]) -> tuple[int, int]:
        width, height = self.size
        return min(width - 1, int(spot[0] * width)), min(height - 1, int(spot[1] * height))

    def _point_at(self, x: int, y: int) -> None:
        width, height = self.size
        self.spot = (min(max(0, x), width - 1) + 0.5) / width, (min(max(0, y), height - 1) + 0.5) / height
