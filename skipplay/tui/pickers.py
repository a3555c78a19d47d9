"""The lists of stations, bans and failed files, and the help."""

import os
from collections.abc import Mapping
from typing import ClassVar

from textual import work
from textual.binding import Binding, BindingType
from textual.content import Content

from skipplay.config.actions import ACTIONS
from skipplay.tui.dialogs import Confirmation, Dialog, Question, Rows
from skipplay.tui.lines import plain
from skipplay.tui.link import Json
from skipplay.tui.orders import order

_LONGEST_LABEL = 38
_IN_A_LIST = [
    ("1-8", "Views; tab: other list"),
    ("j k", "Down, up; g G: the ends"),
    ("l h", "Open, back; * loves the row"),
    ("F", "Find in this list"),
    ("enter", "Play or open; P: play all"),
    ("e E", "Queue it last, or next"),
    ("r", "Start a station from it"),
    (".", "More; or a right click"),
    ("J K d", "In the queue: move, remove"),
    ("a-z", "A typed word is searched"),
    ("^p", "Command palette"),
]


class Picker(Dialog):
    """Shows the list that a command replies with."""

    command, field, when_empty = "", "", ""

    async def on_mount(self) -> None:
        await self.reload()

    async def reload(self) -> None:
        if reply := await order(self.app, *self.command.split()):
            self.rows.show([{**item, "line": self.line(item)} for item in reply[self.field]])
            self.query_one(".dialog").border_subtitle = "" if self.rows.items else self.when_empty

    async def on_option_list_option_selected(self, event: Rows.OptionSelected) -> None:
        event.stop()
        await self.run_action("use")

    def line(self, item: Json) -> Content:
        raise NotImplementedError


class Stations(Picker):
    heading, command, field, when_empty = "Stations", "station list", "stations", "none yet"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "use", "Switch", priority=True),
        Binding("r", "rename", "Name"),
        Binding("d", "delete", "Delete"),
    ]

    def line(self, item: Json) -> Content:
        name = plain(item["label"], "bold" if item["name"] else "").truncate(_LONGEST_LABEL, ellipsis=True, pad=True)
        return name + plain(f"  {item['used_at'][:10]}  {item['accepted']} liked, {item['skipped']} skipped", "dim")

    async def action_use(self) -> None:
        if self.rows.chosen and await order(self.app, "station", "switch", f"#{self.rows.chosen['id']}"):
            self.dismiss(None)

    @work
    async def action_rename(self) -> None:
        if station := self.rows.chosen:
            question = Question("Name", f"A name for {station['label']}", station["name"] or "")
            if name := await self.app.push_screen_wait(question):
                await order(self.app, "station", "rename", f"#{station['id']}", name)
                await self.reload()

    @work
    async def action_delete(self) -> None:
        if station := self.rows.chosen:
            question = Confirmation(f"Delete {station['label']}?", "Its history and its loves stay.")
            if await self.app.push_screen_wait(question):
                await order(self.app, "station", "delete", f"#{station['id']}")
                await self.reload()


class Bans(Picker):
    heading, command, field, when_empty = "Bans", "bans", "bans", "nothing is banned"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "use", "Lift the ban", priority=True)]

    def line(self, item: Json) -> Content:
        return plain(f"{item['kind']:7}", "dim") + plain(item["name"])

    async def action_use(self) -> None:
        if self.rows.chosen:
            await order(self.app, "unban", f"#{self.rows.chosen['ban']}")
            await self.reload()


class Failed(Picker):
    heading, command, field, when_empty = "Files that could not be analysed", "failed", "failed", "none"

    def line(self, item: Json) -> Content:
        folder, name = os.path.split(item["path"])
        return plain(name) + plain(f"  {item['reason']}", "$text-warning") + "\n" + plain(f"  {folder}", "dim")


class Help(Dialog):
    heading = "Keys"

    def __init__(self, keys: Mapping[str, str]) -> None:
        super().__init__()
        self._keys = keys

    def on_mount(self) -> None:
        keys = [
            (self.app.get_key_display(Binding(self._keys[name].split(",")[0], name)), action.label)
            for name, action in ACTIONS.items()
            if self._keys[name] and not name.startswith("show_")
        ]
        cells = [plain(f"{key:>5} ", "bold $text-accent") + plain(f"{label:29}") for key, label in keys + _IN_A_LIST]
        half = (len(cells) + 1) // 2
        self.rows.show([{"line": Content("").join(cells[row::half])} for row in range(half)])
