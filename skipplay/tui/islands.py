"""The map itself, drawn in half blocks, or in shades where there is no colour."""

from contextlib import suppress
from typing import ClassVar

import numpy as np
from rich.cells import cell_len, set_cell_size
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
from skipplay.errors import SkipplayError
from skipplay.library.track import id_from_text
from skipplay.text import MARKS, printable
from skipplay.tui.link import ask

_MARKED = 300
_LONGEST_LABEL = 24
_SHADES = " ·░▒▓█"
_MARK_STYLES = {"+": "white on green4", "♥": "white on deep_pink3", "-": "white on red3", "▶": "black on bright_yellow"}
_LABEL, _CURSOR = Style.parse("bold bright_white on grey15"), Style.parse("bold black on bright_white")


def _in_cells(text: str, most: int) -> list[str]:
    """One item a cell. A wide character is followed by an empty one."""
    return [cell for character in set_cell_size(text, most).rstrip() for cell in (character, "")[: cell_len(character)]]


def _put(row: list[Segment], x: int, narrow: Segment) -> None:
    """Over half of a wide character, it blanks the other half."""
    if (width := cell_len(row[x].text)) != 1:
        row[x + 1 if width else x - 1] = Segment(" ", _LABEL)
    row[x] = narrow


class IslandPicture(Widget):
    blend: reactive[float] = reactive(float(MIDDLE))
    chart = reactive(charts.ISLANDS)
    marks: reactive[dict[int, str]] = reactive(dict)
    _atlas: Atlas | None = None
    _drawn: tuple[object, list[list[Segment]]] = (None, [])

    def set_atlas(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self.refresh()

    async def mark(self) -> None:
        """The station's verdicts, and the playing track."""
        with suppress(SkipplayError):  # the daemon is gone
            reply = await ask("recent", str(_MARKED))
            plays = [play for play in reply["plays"] if play["played"] or play["seed"]]
            marks = {play["id"]: MARKS[play["verdict"]] for play in plays if play["verdict"]}
            if track := reply["status"]["track"]:
                marks.pop(track["id"], None)
                marks[track["id"]] = "▶"
            self.marks = {id_from_text(key) or 0: mark for key, mark in marks.items() if key}

    def render_line(self, y: int) -> Strip:
        if self._atlas is None or y >= self.size.height or not self.size.width:
            return Strip.blank(self.size.width, self.rich_style)
        if self._drawn[0] != (state := (self._atlas, self.size, self.blend, self.chart, self.marks)):
            self._drawn = state, self._draw(self._atlas)
        return Strip(self._row(y), self.size.width)

    def _row(self, y: int) -> list[Segment]:
        return list(self._drawn[1][y])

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
        for island in atlas.survey(round(self.blend)).islands:
            label = _in_cells(printable(island.label.name), min(_LONGEST_LABEL, width))
            x, y = self._cell(island.spot)
            x = min(max(0, x - len(label) // 2), width - len(label))
            for line in (line for line in (y, y + 1, y - 1) if 0 <= line < height):
                if not taken[line, max(0, x - 1) : x + len(label) + 1].any():
                    taken[line, x : x + len(label)] = True
                    rows[line][x : x + len(label)] = [Segment(character, _LABEL) for character in label]
                    break
        for spot, mark in self._marked():
            x, y = self._cell(spot)
            _put(rows[y], x, Segment(mark, Style.parse(f"bold {_MARK_STYLES[mark]}")))
        return rows

    def _marked(self) -> list[tuple[tuple[float, float], str]]:
        spots = self._atlas.spots_of(list(self.marks), self.blend) if self._atlas else {}
        return [(spots[track], mark) for track, mark in self.marks.items() if track in spots]

    def _cell(self, spot: tuple[float, float]) -> tuple[int, int]:
        width, height = self.size
        return min(width - 1, int(spot[0] * width)), min(height - 1, int(spot[1] * height))


class Islands(IslandPicture, can_focus=True):
    """With a cursor."""

    class Moved(Message):
        pass

    class Chosen(Message):
        pass

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(keys, f"walk({dx * stride}, {dy * stride})", show=False)
        for arrow, vi, dx, dy in (("left", "h", -2, 0), ("right", "l", 2, 0), ("up", "k", 0, -1), ("down", "j", 0, 1))
        for keys, stride in ((f"{arrow},{vi}", 1), (f"shift+{arrow}", 5))
    ]
    spot = reactive((0.5, 0.5))  # the cursor, as shares of the width and the height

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

    def _row(self, y: int) -> list[Segment]:
        row, (x, cursor_y) = super()._row(y), self._cell(self.spot)
        if y == cursor_y:
            _put(row, x, Segment(row[x].text if row[x].text in _MARK_STYLES else "X", _CURSOR))
        return row

    def _point_at(self, x: int, y: int) -> None:
        width, height = self.size
        self.spot = (min(max(0, x), width - 1) + 0.5) / width, (min(max(0, y), height - 1) + 0.5) / height
