"""Tables whose rows can be played, queued or made a station; and the radio's three."""

from typing import ClassVar

from textual import work
from textual.binding import Binding, BindingType
from textual.message import Message

from skipplay.query.syntax import Condition, Kind, Reading, album_of
from skipplay.tui import columns
from skipplay.tui.dialogs import Menu
from skipplay.tui.lines import reference
from skipplay.tui.link import Json
from skipplay.tui.orders import order
from skipplay.tui.table import Table

_ON_A_PLAY = {
    "Mark accepted": "accepted",
    "Mark loved": "loved",
    "Mark skipped": "skipped",
    "Remove the verdict": "none",
}


class MusicTable(Table):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", show=False),
        Binding("P", "use('play')", show=False),
        Binding("e", "use('queue')", show=False),
        Binding("E", "use('queue next')", show=False),
        Binding("r", "use('start')", show=False),
        Binding("full_stop", "menu", show=False),
    ]

    class Browse(Message):
        def __init__(self, view: str, title: str, query: str) -> None:
            super().__init__()
            self.view, self.title, self.query = view, title, query

    def choices(self, row: Json) -> dict[str, str]:
        """The menu's labels, and their actions."""
        return {
            "Play now": "use('play')",
            "Play next": "use('queue next')",
            "Add to the queue": "use('queue')",
            "Start a station": "use('start')",
            "Add to this station": "use('station add')",
            **({label: f"judge('{verdict}')" for label, verdict in _ON_A_PLAY.items()} if "play" in row else {}),
            **self.ways_on(row),
        }

    def ways_on(self, row: Json) -> dict[str, str]:
        """The choices that only a track has."""
        ways = {"Love": "use('love')"} if "path" in row and "play" not in row else {}
        if row.get("artists"):
            ways["Go to the artist"] = "browse('artists')"
        if row.get("album"):
            ways["Go to the album"] = "browse('albums')"
        return ways

    async def action_open(self) -> None:
        await self.action_use("play")

    def action_browse(self, view: str) -> None:
        if track := self.chosen:
            self.post_message(browse(view, track))

    async def action_use(self, command: str) -> None:
        if row := self.chosen:
            await order(self.app, *command.split(), reference(row))

    async def action_judge(self, verdict: str) -> None:
        if row := self.chosen:
            await order(self.app, "verdict", str(row["play"]), verdict)

    def action_menu(self) -> None:
        if row := self.chosen:
            self._offer(row)

    @work
    async def _offer(self, row: Json) -> None:
        choices = self.choices(row)
        if choice := await self.app.push_screen_wait(Menu(row.get("title") or row.get("name", ""), list(choices))):
            if self.find(row):
                await self.run_action(choices[choice])
            else:
                self.notify("The list has moved on, so nothing was done", severity="warning")


def browse(view: str, track: Json) -> MusicTable.Browse:
    """The way to its artist or its album."""
    if view == "artists":
        return MusicTable.Browse(view, track["artists"][0], str(Condition("artist", track["artists"][0], exact=True)))
    conditions = album_of(track["album"], track.get("album_artist", ""), track["path"])
    return MusicTable.Browse(view, track["album"], str(Reading(conditions, Kind.ALBUM)))


class History(MusicTable):
    BORDER_TITLE = "Before"
    columns = columns.PLAYED


class Upcoming(MusicTable):
    BORDER_TITLE = "Up next"
    columns = columns.COMING

    class Selected(Message):
        def __init__(self, reason: str) -> None:
            super().__init__()
            self.reason = reason

    def watch_cursor(self) -> None:
        super().watch_cursor()
        self.describe()

    def on_blur(self) -> None:
        self.post_message(self.Selected(""))

    def describe(self) -> None:
        if self.has_focus:
            track = self.chosen
            self.post_message(self.Selected(f"{track['title']}: {track['reason']}" if track else ""))


class IfSkipped(Upcoming):
    BORDER_TITLE = "If you skip"

    def show_unless_next(self, track: Json | None, upcoming: list[Json]) -> None:
        is_the_same = track is not None and any(reference(each) == reference(track) for each in upcoming[:1])
        self.when_empty = "No difference: the first of Up next" if is_the_same else ""
        self.show([track] if track and not is_the_same else [])
        self.refresh()
