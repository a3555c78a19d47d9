"""The main screen: the playing track, above one of the views."""

from collections.abc import Mapping

from textual import work
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Footer, Static

from skipplay.config.settings import Settings
from skipplay.errors import SkipplayError
from skipplay.tui.bars import NewsBar, StationBar, StatusBar, ViewBar
from skipplay.tui.library_view import LibraryView
from skipplay.tui.lines import plain
from skipplay.tui.link import Json, ask
from skipplay.tui.mini_map import MiniMap
from skipplay.tui.now_playing import NowPlaying, Progress
from skipplay.tui.orders import order
from skipplay.tui.queue_view import QueueView
from skipplay.tui.similar_artists import SimilarArtists
from skipplay.tui.track_lists import History, IfSkipped, MusicTable, Upcoming

_HISTORY = 60


class Home(Screen[None]):
    VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]  # noqa: RUF012 - Textual declares these per instance
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (130, "-wide")]  # noqa: RUF012
    AUTO_FOCUS = "Upcoming"
    _history_of: object = None
    _status: Json | None = None

    def __init__(self, settings: Settings, keys: Mapping[str, str]) -> None:
        super().__init__()
        self._settings, self._keys = settings, keys

    def compose(self) -> ComposeResult:
        yield StationBar()
        yield Static(id="banner")
        with Horizontal(id="top"):
            yield NowPlaying()
            yield MiniMap(self._settings)
        yield ViewBar(self._keys)
        with Horizontal(id="radio"):
            yield History()
            with Container(id="coming"):
                yield Upcoming()
                with Vertical():
                    yield IfSkipped()
                    yield Static(id="reason")
        yield QueueView()
        with Vertical(id="library"):
            yield LibraryView()
            yield SimilarArtists()
        yield NewsBar()
        yield Footer(compact=True, show_command_palette=False)

    def show(self, status: Json) -> None:
        self._status = status
        for line in self.query(StatusBar):
            line.show(status)
        self.query_one(NowPlaying).show(status)
        upcoming = self.query(Upcoming).first()
        upcoming.show(status["upcoming"])
        if upcoming.border_title != (title := "Up next, after repeat" if status["repeat"] == "track" else "Up next"):
            upcoming.border_title = title
        self.query_one(IfSkipped).show_unless_next(status["if_skipped"], status["upcoming"])
        self.query_one(QueueView).follow(status)
        self.query_one(LibraryView).follow(status)
        self.query_one(MiniMap).show(status)
        self.banner(status["notice"])
        if self._history_of != (history_of := (status["pid"], status["play"], status["edits"])):
            self._history_of = history_of
            self._load_history(status["play"])

    def turn_to(self, view: str) -> None:
        radio, queue, library = self.query_one("#radio"), self.query_one(QueueView), self.query_one(LibraryView)
        shown = {"radio": radio, "queue": queue}.get(view, library)
        for each in (radio, queue, library):
            each.display = each is shown
        self.query_one("#library").display = shown is library
        self.query_one(ViewBar).view = view
        if shown is library:
            library.turn_to(view)
        elif shown is queue:
            queue.reload()
        self.set_focus(self.query(Upcoming).first() if shown is radio else shown)

    def banner(self, text: str | None) -> None:
        banner = self.query_one("#banner", Static)
        if banner.content != (content := plain(text[:1].upper() + text[1:] if text else "")):
            banner.update(content)
            banner.display = bool(text)

    def on_resize(self) -> None:
        if self._status:
            self.call_after_refresh(self.query_one(MiniMap).show, self._status)

    def on_upcoming_selected(self, event: Upcoming.Selected) -> None:
        self.query_one("#reason", Static).update(plain(event.reason, "dim"), layout=False)

    def on_music_table_browse(self, event: MusicTable.Browse) -> None:
        self.turn_to(event.view)
        self.query_one(LibraryView).go_to(event.title, event.query)

    def on_library_view_turned(self, event: LibraryView.Turned) -> None:
        self.query_one(SimilarArtists).turn_to(event.artist)

    def on_view_bar_clicked(self, event: ViewBar.Clicked) -> None:
        self.turn_to(event.view)

    async def on_progress_clicked(self, event: Progress.Clicked) -> None:
        await order(self.app, "seek", f"{100 * event.share:.1f}%")

    @work(exclusive=True, group="history")
    async def _load_history(self, current: int | None) -> None:
        try:
            plays = (await ask("recent", str(_HISTORY)))["plays"] if current else []
        except SkipplayError:  # the banner is about to say that the daemon is gone
            return
        for history in self.query(History):  # none, if the app ended meanwhile
            history.show([play for play in reversed(plays) if play["play"] != current and play["played"]])
