"""Searching the library as you type."""

import os
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, Static

from skipplay.errors import SkipplayError
from skipplay.text import clock
from skipplay.tui.dialogs import Dialog
from skipplay.tui.lines import plain, reference, track_line
from skipplay.tui.link import Json, ask
from skipplay.tui.orders import order
from skipplay.tui.track_lists import Rows


class Search(Dialog):
    heading = "Search"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "use('start --seed')", "Station", priority=True),
        Binding("ctrl+o", "use('play')", "Play", priority=True),
        Binding("ctrl+n", "use('queue')", "Queue", priority=True),
        Binding("ctrl+t", "use('station add')", "Add seed", priority=True),
        Binding("down", "move(1)", show=False),
        Binding("up", "move(-1)", show=False),
    ]
    _listed = ""

    def body(self) -> ComposeResult:
        yield Input(placeholder="A song, album, artist, genre, decade or mood")
        yield Static(id="reading")
        yield Rows()

    @work(exclusive=True)
    async def on_input_changed(self) -> None:
        await self._list()

    async def on_option_list_option_selected(self, event: Rows.OptionSelected) -> None:
        event.stop()
        await self.action_use("start --seed")

    def action_move(self, step: int) -> None:
        if self.rows.items:
            self.rows.highlighted = ((self.rows.highlighted or 0) + step) % len(self.rows.items)

    async def action_use(self, command: str) -> None:
        await self._list()  # a quick typist's Enter comes before the last results
        if (row := self.rows.chosen) and await order(self.app, *command.split(), row["means"]):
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
        rows = [{"means": reference(track), "line": _line(track)} for track in reply["tracks"]]
        if whole := reply.get("whole"):
            rows.insert(0, {"means": words, "line": plain(f"All of {whole}", "bold")})
        self.rows.show(rows)
        self.rows.highlighted, self._listed = 0 if rows else None, words
        self.query_one("#reading", Static).update(plain(reply["reading"], "dim"))
        cut = f"the first {len(reply['tracks'])}; more words narrow the list"
        self.query_one(".dialog").border_subtitle = cut if reply.get("more") else ""


def _line(track: Json) -> object:
    details = (
        clock(track["duration_s"]) if track["duration_s"] else "",
        track["album"],
        os.path.basename(track["path"]),
    )
    return track_line(track) + plain("".join(f"  ·  {detail}" for detail in details if detail), "dim")
