"""Searching the library as you type."""

from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, Static

from skipplay.errors import SkipplayError
from skipplay.tui import columns
from skipplay.tui.dialogs import Dialog
from skipplay.tui.lines import plain, reference
from skipplay.tui.link import Json, ask
from skipplay.tui.orders import order
from skipplay.tui.table import Table


class Results(Table, can_focus=False):
    columns = columns.FOUND

    async def action_open(self) -> None:
        await self.run_action("screen.use('start --seed')")


class Search(Dialog):
    heading = "Search"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "use('start --seed')", "Station", priority=True),
        Binding("ctrl+o", "use('play')", "Play", priority=True),
        Binding("ctrl+n", "use('queue next')", "Play next", priority=True),
        Binding("ctrl+l", "use('queue')", "Play last", priority=True),
        Binding("ctrl+t", "use('station add')", "Add seed", priority=True),
        Binding("down,ctrl+j", "move(1, 0)", show=False),
        Binding("up,ctrl+k", "move(-1, 0)", show=False, priority=True),
        Binding("pagedown", "move(0, 1)", show=False, priority=True),
        Binding("pageup", "move(0, -1)", show=False, priority=True),
    ]
    _listed = ""

    def __init__(self, typed: str) -> None:
        super().__init__()
        self.typed = typed  # before its field had the keyboard

    def body(self) -> ComposeResult:
        yield Input(placeholder="A song, album, artist, genre, decade or mood", select_on_focus=False)
        yield Static(id="reading")
        yield Results()

    def on_descendant_focus(self) -> None:
        self.query_one(Input).insert_text_at_cursor(self.typed)
        self.typed = ""

    @work(exclusive=True)
    async def on_input_changed(self) -> None:
        await self._list()

    def action_move(self, rows: int, pages: int) -> None:
        self.query_one(Results).action_step(rows, pages)

    async def action_use(self, command: str) -> None:
        await self._list()  # a quick typist's Enter comes before the last results
        if (row := self.query_one(Results).chosen) and await order(self.app, *command.split(), reference(row)):
            self.dismiss(None)

    async def _list(self) -> None:
        words = self.query_one(Input).value.strip()
        if words == self._listed:
            return
        reply: Json = {"tracks": [], "reading": ""}
        try:
            reply = await ask("search", words) if words else reply
        except SkipplayError as error:  # such as a range that is half typed
            reply["reading"] = str(error)
        rows, results = reply["tracks"], self.query_one(Results)
        if whole := reply.get("whole"):
            rows = [{"query": words, "title": f"All of {whole}", "artists": [], "album": "", "duration_s": None}, *rows]
        results.show(rows)
        results.cursor, self._listed = 0, words
        self.query_one("#reading", Static).update(plain(reply["reading"], "dim"))
        cut = f"the first {len(reply['tracks'])}; more words narrow the list"
        self.query_one(".dialog").border_subtitle = cut if reply.get("more") else ""
