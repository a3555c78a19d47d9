"""The queue, with its moves and removals."""

from collections.abc import Sequence
from typing import ClassVar

from textual import work
from textual.binding import Binding, BindingType

from skipplay.errors import SkipplayError
from skipplay.text import credit
from skipplay.tui import columns
from skipplay.tui.dialogs import Confirmation
from skipplay.tui.lines import plain, reference
from skipplay.tui.link import Json, ask
from skipplay.tui.orders import order, say
from skipplay.tui.track_lists import MusicTable


class QueueView(MusicTable):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("J,shift+down", "shift(1)", show=False),
        Binding("K,shift+up", "shift(-1)", show=False),
        Binding("E", "to_the_head", show=False),
        Binding("P", "open", show=False),
        Binding("d,delete", "remove", show=False),
        Binding("U", "put_back", show=False),
        Binding("u", "undo_removal", show=False),
        Binding("z", "for_all('shuffle')", show=False),
        Binding("D", "for_all('clear')", show=False),
    ]
    BORDER_SUBTITLE = "enter play  J K move  d remove  E next  z shuffle  D clear  . more"
    columns = columns.QUEUED
    has_headings = True
    when_empty = "The queue is empty, so the radio plays. Press e on a row of the library"

    def __init__(self) -> None:
        super().__init__()
        self._seen: object = None
        self._play: int | None = None  # as the rows were fetched; once another begins, their places have moved
        self._removed: list[Json] = []
        self._acts: object = None  # it changes with every verdict
        self._acts_at_removal: object = None

    def follow(self, status: Json) -> None:
        self._acts = status["play"], status["edits"]
        if self.display and self._seen != (seen := (status["pid"], status["queue_edits"], status["play"])):
            self._seen = seen
            self.reload()

    async def fetch(self, first: int, count: int) -> tuple[Sequence[Json], int]:
        try:
            reply = await ask("queue", "list", f"--from={first + 1}", f"--count={count}")
        except SkipplayError:  # the banner says that the daemon is gone
            return [], 0
        self._play = reply["status"]["play"]
        return [{**track, "place": place} for place, track in enumerate(reply["queue"], first + 1)], reply["total"]

    def describe(self) -> None:
        self.border_title = plain("Queue") + plain(f"  {self.total:,}", "dim")

    def choices(self, row: Json) -> dict[str, str]:
        return {
            "Play now": "open",
            "Play next": "to_the_head",
            "Move up": "shift(-1)",
            "Move down": "shift(1)",
            "Remove": "remove",
            "Start a station": "use('start')",
            **self.ways_on(row),
            "Shuffle the queue": "for_all('shuffle')",
            "Clear the queue": "for_all('clear')",
        }

    async def action_open(self) -> None:
        if await self._edit("move", self.cursor + 1, 1):
            self.cursor = 0
            await order(self.app, "play" if self._play is None else "next")

    async def action_to_the_head(self) -> None:
        await self._edit("move", self.cursor + 1, 1)

    async def action_shift(self, step: int) -> None:
        if 0 <= self.cursor + step < self.total and await self._edit("move", self.cursor + 1, self.cursor + 1 + step):
            self.cursor += step

    async def action_remove(self) -> None:
        if (row := self.chosen) and await self._edit("remove", row["place"]):
            self._removed.append(row)
            self._acts_at_removal = self._acts
            say(self.app, f"removed {credit(row['artists'], row['title'])}", "u puts it back")

    async def action_put_back(self) -> None:
        if self._removed and await order(self.app, "queue", "next", reference(row := self._removed.pop())):
            await order(self.app, "queue", "move", "1", str(row["place"]))
            say(self.app, f"put back {credit(row['artists'], row['title'])}")

    async def action_undo_removal(self) -> None:
        """Undo takes back whichever came last, a removal or a verdict."""
        if self._removed and self._acts_at_removal == self._acts:
            await self.action_put_back()
        else:
            await self.app.run_action("order('undo')")

    @work
    async def action_for_all(self, edit: str) -> None:
        question = Confirmation(f"{edit.title()} the queue?", f"It holds {self.total:,} tracks. This cannot be undone.")
        answer = await self.app.push_screen_wait(question) if self.total else None
        if answer:
            await order(self.app, "queue", edit)

    async def _edit(self, edit: str, *places: int) -> bool:
        """The rows are fetched again before the next key, so that a held one acts on what is there."""
        done = self.total > 0 and await order(self.app, "queue", edit, *map(str, places), on=self._play)
        await self.load_around(self.cursor)
        return bool(done)
