"""The lines round the views: the station, the views' names, and the latest news or the state of the library."""

from collections.abc import Mapping

from textual import events
from textual.content import Content
from textual.message import Message
from textual.reactive import reactive
from textual.style import Style
from textual.timer import Timer
from textual.widget import Widget

from skipplay.config.actions import VIEWS
from skipplay.text import modes, roughly
from skipplay.tui.lines import bar, plain
from skipplay.tui.link import Json
from skipplay.tui.settings import is_thesis

_SAID_FOR_S = 6
_SHORTEST_NAME = 24


class StatusBar(Widget):
    status: Json | None = None

    def show(self, status: Json) -> None:
        self.status = status
        self.refresh()


class StationBar(StatusBar):
    def render(self) -> Content:
        if not (status := self.status):
            return plain("skipplay", "bold")
        notes = [*modes(status), *(["thesis mode"] if is_thesis(status) else [])]
        if status["volume"] != 100 or len(notes) < 2:
            notes.append(f"volume {status['volume']}")
        right = plain("  " + " · ".join(notes))
        room = max(0, self.size.width - right.cell_length)
        name = plain(status["station"]["label"] if status["station"] else "skipplay", "bold")
        limit = "limited, " if status["only"] else ""
        counts = f"{status['accepted']} liked, {status['skipped']} skipped"
        is_queued = status["track"] and status["track"]["origin"] in ("queue", "album")  # which never moves the counts
        tally = plain(f"  {limit}{'after your picks' if is_queued else counts}", "dim")
        if status["station"] and room - tally.cell_length >= min(_SHORTEST_NAME, name.cell_length):
            name = name.truncate(room - tally.cell_length, ellipsis=True) + tally
        return name.truncate(max(1, room), ellipsis=True, pad=True) + right


class ViewBar(Widget):
    class Clicked(Message):
        def __init__(self, view: str) -> None:
            super().__init__()
            self.view = view

    view = reactive(VIEWS[0])

    def __init__(self, keys: Mapping[str, str]) -> None:
        super().__init__()
        self._labels = {view: (keys[f"show_{view}"].partition(",")[0][:1], view.title()) for view in VIEWS}

    def render(self) -> Content:
        return Content("").join(map(self._label, VIEWS))

    def on_click(self, event: events.Click) -> None:
        end = 0
        for view in VIEWS:
            start, end = end, end + self._label(view).cell_length
            if start <= event.x < end:
                self.post_message(self.Clicked(view))

    def _label(self, view: str) -> Content:
        key, name = self._labels[view]
        if view == self.view:
            return plain(f" {key} {name} ", "bold reverse")
        return plain(f" {key} ", "$text-accent") + plain(f"{name} ")


class KeyBar(Widget):
    """A screen's own keys, where a footer with the player's too would not fit."""

    def render(self) -> Content:
        active = self.screen.active_bindings.values()
        own = {each.binding.action: each.binding for each in active if each.binding.show and each.node is self.screen}
        return Content(" ").join(
            (
                plain(self.app.get_key_display(key), "bold $footer-key-foreground") + plain(f" {key.description}")
            ).stylize(Style.from_meta({"@click": f"screen.{key.action}"}))
            for key in own.values()
        )


class NewsBar(StatusBar):
    _said: tuple[str, str] | None = None
    _fading: Timer | None = None

    def say(self, text: str, hint: str) -> None:
        if self._fading:
            self._fading.stop()
        self._said, self._fading = (text, hint), self.set_timer(_SAID_FOR_S, self._forget)
        self.refresh()

    def render(self) -> Content:
        if self._said:
            hint = plain(f"  {self._said[1]}" if self._said[1] else "", "$text-accent")
            return plain(self._said[0]).truncate(max(1, self.size.width - hint.cell_length), ellipsis=True) + hint
        return _library(self.status["index"], self.status["indexing"]) if self.status else plain("")

    def _forget(self) -> None:
        self._said = None
        self.refresh()


def _library(index: Json, indexing: Json) -> Content:
    damaged = index["failed"] - indexing["no_music"]
    failed = f" · {damaged:,} failed" if damaged > 0 else ""
    left = f" · {roughly(indexing['left_s'])} left" if indexing["left_s"] else ""
    doing = " · scanning" if indexing["scanning"] else left
    if index["pending"]:
        done = index["found"] - index["pending"]
        return (
            plain("Indexing ") + bar(done / index["found"], 20) + plain(f" {done:,}/{index['found']:,}{doing}{failed}")
        )
    hearing = f" · the model has {indexing['unheard']:,} to hear" if indexing["unheard"] else ""
    return plain(f"{index['analysed']:,} tracks{failed}{hearing}{doing}", "dim")
