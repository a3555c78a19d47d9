"""The main screen."""

from textual import work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Footer, Static

from skipplay.errors import SkipplayError
from skipplay.tui.bars import IndexBar, StationBar, StatusBar
from skipplay.tui.dialogs import Menu
from skipplay.tui.lines import plain, reference
from skipplay.tui.link import Json, ask
from skipplay.tui.now_playing import NowPlaying, Progress
from skipplay.tui.orders import order
from skipplay.tui.track_lists import History, IfSkipped, Rows, Upcoming

_HISTORY = 60
_ON_A_TRACK = {"Play now": "play", "Play next": "queue", "New station": "start --seed", "Add as a seed": "station add"}
_ON_A_PLAY = {
    "Mark accepted": "accepted",
    "Mark loved": "loved",
    "Mark skipped": "skipped",
    "Remove the verdict": "none",
}


class Home(Screen[None]):
    VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]  # noqa: RUF012 - Textual declares it per instance
    AUTO_FOCUS = ""
    _history_of: object = None

    def compose(self) -> ComposeResult:
        yield StationBar()
        yield Static(id="banner")
        yield NowPlaying()
        with Horizontal(id="lists"):
            yield History()
            with Vertical():
                yield Upcoming()
                yield IfSkipped()
        yield IndexBar()
        yield Footer(compact=True, show_command_palette=False)

    def show(self, status: Json) -> None:
        for line in self.query(StatusBar):
            line.show(status)
        self.query_one(NowPlaying).show(status)
        self.query(Upcoming).first().show(status["upcoming"])
        self.query_one(IfSkipped).show([status["if_skipped"]] if status["if_skipped"] else [])
        self.banner(status["notice"])
        if self._history_of != (history_of := (status["pid"], status["play"], status["edits"])):
            self._history_of = history_of
            self._load_history(status["play"])

    def banner(self, text: str | None) -> None:
        banner = self.query_one("#banner", Static)
        if banner.content != (content := plain(text[:1].upper() + text[1:] if text else "")):
            banner.update(content)
            banner.display = bool(text)

    async def on_progress_clicked(self, event: Progress.Clicked) -> None:
        await order(self.app, "seek", f"{100 * event.share:.1f}%")

    @work
    async def on_option_list_option_selected(self, event: Rows.OptionSelected) -> None:
        if not isinstance(event.option_list, Rows) or (track := event.option_list.chosen) is None:
            return
        choice = await self.app.push_screen_wait(
            Menu(track["title"], [*_ON_A_TRACK, *(_ON_A_PLAY if "play" in track else ())])
        )
        if choice in _ON_A_TRACK:
            await order(self.app, *_ON_A_TRACK[choice].split(), reference(track))
        elif choice:
            await order(self.app, "verdict", str(track["play"]), _ON_A_PLAY[choice])

    @work(exclusive=True, group="history")
    async def _load_history(self, current: int | None) -> None:
        try:
            plays = (await ask("recent", str(_HISTORY)))["plays"] if current else []
        except SkipplayError:  # the banner is about to say that the daemon is gone
            return
        for history in self.query(History):  # none, if the app ended meanwhile
            history.show([play for play in reversed(plays) if play["play"] != current])
