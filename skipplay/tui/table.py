"""A table of any length. It fetches only the pages that come into view."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from rich.segment import Segment
from textual import events, work
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.reactive import reactive
from textual.scroll_view import ScrollView
from textual.strip import Strip

from skipplay.tui.lines import plain
from skipplay.tui.link import Json

PAGE = 200
_RIGHT_BUTTON = 3


class Column(NamedTuple):
    heading: str
    text: Callable[[Json], object]
    width: int = 0  # if fixed; or else it takes its `share` of what is left
    share: int = 0
    from_width: int = 0  # of the table, below which it is left out
    style: Callable[[Json], str] = lambda _: "dim"  # a component class, without its prefix
    is_number: bool = False


class Table(ScrollView, can_focus=True):
    """A subclass either calls `show`, or has a `fetch` and calls `reload`."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {
        f"table--{part}" for part in ("cursor", "heading", "plain", "dim", "accepted", "loved", "skipped")
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(keys, f"step({rows}, {pages})", show=False)
        for keys, rows, pages in (
            ("down,j", 1, 0),
            ("up,k", -1, 0),
            ("ctrl+d", 0, 0.5),
            ("ctrl+u", 0, -0.5),
            ("pagedown,ctrl+f", 0, 1),
            ("pageup,ctrl+b", 0, -1),
            ("end,G", 10**9, 0),
            ("home,g", -(10**9), 0),
        )
    ]
    columns: Sequence[Column] = ()
    has_headings = False
    when_empty = ""
    total = 0
    cursor = reactive(0, always_update=True)

    def __init__(self) -> None:
        super().__init__()
        self._rows: dict[int, Json] = {}
        self._asked = {0}  # the pages that are up to date, or on their way
        self._is_loaded = False

    @property
    def chosen(self) -> Json | None:
        return self._rows.get(self.cursor) if self.total else None

    async def fetch(self, first: int, count: int) -> tuple[Sequence[Json], int]:
        """Those rows, and how many there are in all."""
        raise NotImplementedError

    async def action_open(self) -> None:
        """On a double click."""

    def action_menu(self) -> None:
        """On a right click."""

    def describe(self) -> None:
        """Bring the border up to date."""

    def show(self, rows: Sequence[Json]) -> None:
        if list(rows) != list(self._rows.values()) or not self._is_loaded:
            self._rows, self._asked = {}, {0}
            self._take(0, rows, len(rows))

    def reload(self, *, cursor: int | None = None) -> None:
        """The old rows stay until the new ones are there; but with a `cursor`, this is another list."""
        self.workers.cancel_group(self, "pages")
        self._asked = set()
        if cursor is not None:
            self._rows, self._is_loaded, self.total = {}, False, cursor + 1
            self.set_reactive(Table.cursor, cursor)
            self.refresh()
        self._want(self.cursor)

    async def load_around(self, row: int) -> None:
        first = row - row % PAGE
        self._take(first, *await self.fetch(first, PAGE))

    def find(self, row: Json) -> bool:
        """Put the cursor on it, if it is still there. The list may have changed under a menu."""
        places = [at for at, each in self._rows.items() if each == row]
        if places and self.cursor not in places:
            self.cursor = places[0]
        return bool(places)

    def action_step(self, rows: int, pages: float) -> None:
        self.cursor += rows + int(pages * self._room)

    def validate_cursor(self, cursor: int) -> int:
        return max(0, min(self.total - 1, cursor))

    def watch_cursor(self) -> None:
        top = min(max(self.scroll_offset.y, self.cursor + 1 - self._room), self.cursor)
        self.scroll_to(y=top, animate=False, immediate=True)

    async def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and offset.y >= self._top and (at := self.scroll_offset.y + offset.y - self._top) < self.total:
            self.cursor = at
            if event.button == _RIGHT_BUTTON:
                self.action_menu()
            elif event.chain == 2:
                await self.action_open()

    def on_focus(self) -> None:
        self.watch_cursor()

    def render_line(self, y: int) -> Strip:
        width, at = self.scrollable_content_region.width, self.scroll_offset.y + y - self._top
        if self._is_loaded and not self.total:
            return self._strip([(self.when_empty if y == 0 else "", width, "dim")])
        if y < self._top:
            return self._strip(
                [(_cell(each, each.heading, room), room, "heading") for each, room in self._fitted(width)]
            )
        if at < self.total:
            self._want(at)
            self._want(min(self.total - 1, at + PAGE // 4))
        if at >= self.total or (row := self._rows.get(at)) is None:
            return Strip.blank(width, self.rich_style)
        is_chosen = at == self.cursor and (self.has_focus or not self.can_focus)
        return self._strip(
            [
                (_cell(each, each.text(row), room), room, "cursor" if is_chosen else each.style(row))
                for each, room in self._fitted(width)
            ]
        )

    @property
    def _top(self) -> int:
        return 1 if self.has_headings else 0

    @property
    def _room(self) -> int:
        return max(1, self.scrollable_content_region.height - self._top)

    def _fitted(self, width: int) -> list[tuple[Column, int]]:
        """Each column that fits, with its width, the gap after it included."""
        shown = [column for column in self.columns if width >= column.from_width]
        left, shares = width - sum(each.width + 1 for each in shown if each.width), sum(each.share for each in shown)
        fitted = []
        for column in shown:
            room = column.width + 1 if column.width else left * column.share // shares
            left, shares = left - (0 if column.width else room), shares - column.share
            fitted.append((column, room))
        return fitted

    def _strip(self, cells: Sequence[tuple[str, int, str]]) -> Strip:
        return Strip(
            Segment(
                plain(text).truncate(max(1, room), pad=True).plain, self.get_component_rich_style(f"table--{style}")
            )
            for text, room, style in cells
        )

    def _want(self, row: int) -> None:
        if row // PAGE not in self._asked and self.display:
            self._asked.add(row // PAGE)
            self._load_later(row)

    @work(group="pages")
    async def _load_later(self, row: int) -> None:
        await self.load_around(row)

    def _take(self, first: int, rows: Sequence[Json], total: int) -> None:
        self._rows.update(enumerate(rows, first))
        was_loaded, self._is_loaded, self.total = self._is_loaded, True, total
        self.virtual_size = Size(0, total + self._top)
        if not was_loaded or self.cursor >= total:
            self.call_after_refresh(self.action_step, 0, 0)
        self.describe()
        self.refresh()


def _cell(column: Column, value: object, room: int) -> str:
    text = plain(f"{value:,}" if isinstance(value, int) and column.is_number else str(value or ""))
    text = text.truncate(max(1, room - 1), ellipsis=True)
    return text.plain.rjust(room - 1) if column.is_number else text.plain
