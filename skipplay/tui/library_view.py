"""The library's lists, and those that open from their rows."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from textual import work
from textual.binding import Binding, BindingType
from textual.message import Message

from skipplay.errors import SkipplayError
from skipplay.tui import columns
from skipplay.tui.dialogs import Question
from skipplay.tui.lines import plain, reference
from skipplay.tui.link import Json, ask
from skipplay.tui.orders import order
from skipplay.tui.track_lists import MusicTable

_OPENS = {"artists": "tracks", "albums": "tracks", "genres": "artists"}
_WHEN_EMPTY = {
    "loved": "You love no track yet",
    "history": "Nothing has been played yet",
    "genres": "No track has a genre tag. The search finds genres by ear",
}
_PLAYED_ON = 200  # tracks from the chosen one on, whose paths must fit one request


class _Level(NamedTuple):
    what: str
    title: str
    query: str = ""
    cursor: int = 0
    artist: str = ""  # whose tracks these are


class LibraryView(MusicTable):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("l", "enter", show=False),
        Binding("L", "unlove", show=False),
        Binding("asterisk", "love", show=False),
        Binding("F", "find", show=False),
        Binding("h,escape,backspace", "back", show=False),
    ]
    has_headings = True

    class Turned(Message):
        def __init__(self, artist: str) -> None:
            super().__init__()
            self.artist = artist

    def __init__(self) -> None:
        super().__init__()
        self._paths: dict[str, list[_Level]] = {}  # each view returns to where it was left
        self._path = [_Level("artists", "")]
        self._seen: object = None

    def turn_to(self, view: str) -> None:
        """Asked for the view that it shows, it goes back to its top."""
        is_shown = self.has_focus and self._path is self._paths.get(view)
        self._path[-1] = self._path[-1]._replace(cursor=self.cursor)
        self._path = self._paths.setdefault(view, [_Level(view, view.title())])
        if is_shown:
            del self._path[1:]
        self._show_level()

    def go_to(self, title: str, query: str) -> None:
        self._path[1:] = [_Level("tracks", title, query, artist=title if self._path[0].what == "artists" else "")]
        self._show_level()

    def follow(self, status: Json) -> None:
        """While the library grows, a list that kept shifting would be of no use."""
        what = self._path[-1].what
        is_growing = status["indexing"]["active"] and self.total > 0
        about_plays = status["play"], status["edits"], status["loved"]
        seen = status["pid"], about_plays if what in ("loved", "history") else status["index"]
        if seen != self._seen and self.display and (what in ("loved", "history") or not is_growing):
            self._seen = seen
            self.reload()

    async def fetch(self, first: int, count: int) -> tuple[Sequence[Json], int]:
        what, query = self._path[-1].what, self._path[-1].query
        try:
            reply = await ask("list", f"--from={first + 1}", f"--count={count}", what, *filter(None, [query]))
        except SkipplayError as error:
            self.when_empty = str(error)
            return [], 0
        return reply.get("groups") or reply.get("tracks") or reply.get("plays") or [], reply["total"]

    def describe(self) -> None:
        what = self._path[-1].what
        self.border_title = plain(" / ".join(level.title for level in self._path)) + plain(f"  {self.total:,}", "dim")
        keys = "enter open  P play" if what in _OPENS else "enter play"
        self.border_subtitle = f"{keys}  e queue  E next  r station  F find  . more" + "  h back" * (
            len(self._path) > 1
        )

    def choices(self, row: Json) -> dict[str, str]:
        opening = {"Open": "enter"} if "query" in row else {}
        return opening | super().choices(row) | ({"Unlove": "unlove"} if self._path[-1].what == "loved" else {})

    async def action_open(self) -> None:
        """A track of an album or an artist plays with those after it."""
        if self._path[-1].what in _OPENS:
            self.action_enter()
        elif self._path[-1].what != "tracks":
            await self.action_use("play")
        elif tracks := (await self.fetch(self.cursor, _PLAYED_ON))[0]:
            await order(self.app, "play", *map(reference, tracks))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        what = self._path[-1].what
        can = {"unlove": what == "loved", "love": what not in _OPENS, "find": what not in ("loved", "history")}
        return can.get(action, True)

    async def action_love(self) -> None:
        await self.action_use("love")

    @work
    async def action_find(self) -> None:
        if words := await self.app.push_screen_wait(Question("Find", "Show only those that match:")):
            level = self._path[-1]
            self._path[-1:] = level._replace(cursor=self.cursor), _Level(level.what, words, f"{level.query} {words}")
            self._show_level()

    async def action_unlove(self) -> None:
        await self.action_use("unlove")

    def action_enter(self) -> None:
        level, row = self._path[-1], self.chosen
        if row and level.what in _OPENS:
            opened = _Level(
                _OPENS[level.what], row["name"], row["query"], artist=row["name"] if level.what == "artists" else ""
            )
            self._path[-1:] = level._replace(cursor=self.cursor), opened
            self._show_level()

    def action_back(self) -> None:
        if len(self._path) > 1:
            self._path.pop()
            self._show_level()

    def _show_level(self) -> None:
        level = self._path[-1]
        self.columns, self.when_empty = columns.LISTED[level.what], _WHEN_EMPTY.get(level.what, "There are none yet")
        self.reload(cursor=level.cursor)
        self.post_message(self.Turned(level.artist))
