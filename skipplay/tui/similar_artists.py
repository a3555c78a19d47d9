"""The list below an artist's tracks: the artists that are most like them."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from skipplay.errors import SkipplayError
from skipplay.tui import columns
from skipplay.tui.link import Json, ask
from skipplay.tui.track_lists import MusicTable

_MOST = 30


class SimilarArtists(MusicTable):
    BORDER_TITLE = "Similar artists"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("l", "open", show=False),
        Binding("h,escape,backspace", "app.focus_previous", show=False),
    ]
    columns = columns.SIMILAR
    _artist = ""

    def turn_to(self, artist: str) -> None:
        """With no artist, it goes away."""
        self._artist, self.display = artist, bool(artist)
        if artist:
            self.reload(cursor=0)

    async def fetch(self, first: int, count: int) -> tuple[Sequence[Json], int]:
        try:
            artists = (await ask("list", f"--count={_MOST}", "similar", self._artist))["groups"]
            self.when_empty = "The library has no other artist"
        except SkipplayError as error:
            artists, self.when_empty = [], str(error)
        return artists, len(artists)

    def on_focus(self) -> None:
        self.describe()

    on_blur = on_focus

    def describe(self) -> None:
        self.border_subtitle = "enter open  r station  P play  e queue  . more" if self.has_focus else "tab"

    async def action_open(self) -> None:
        if row := self.chosen:
            self.post_message(self.Browse("artists", row["name"], row["query"]))
