"""The application: follows the daemon's status, and turns keys into commands."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Protocol, runtime_checkable

from textual import events, work
from textual.app import App, SystemCommand
from textual.screen import Screen
from textual.worker import Worker

from skipplay import places
from skipplay.config.actions import ACTIONS
from skipplay.config.settings import Settings
from skipplay.errors import SkipplayError
from skipplay.protocol import launch
from skipplay.protocol.commands import NO_LIBRARY_YET
from skipplay.text import credit, printable
from skipplay.tui import first_run, link, model_offer, pickers
from skipplay.tui.atlas_loader import AtlasLoader
from skipplay.tui.bars import NewsBar
from skipplay.tui.dialogs import Confirmation, Dialog
from skipplay.tui.home import Home
from skipplay.tui.keys import bound_keys
from skipplay.tui.orders import Said, order, say
from skipplay.tui.search import Search
from skipplay.tui.settings import THESIS, SettingsScreen, change, is_thesis
from skipplay.tui.track_lists import browse
from skipplay.tui.typing_guard import TypingGuard

GONE = "the daemon is not running; press play, or run skipplay start"
_RECONNECT_S = 0.3
_SETTLED_S = 1
_IN_THE_FOOTER = {"skip": "Skip", "love": "Love", "toggle": "Pause", "undo": "Undo", "search": "Search"}
_IN_THE_FOOTER |= {"stations": "Stations", "help": "Help", "leave": "Leave"}
_ABOUT_THE_SHOWN_TRACK = ("skip", "accept", "love", "unlove", "next", "ban", "ban_artist")
_NEVER_WAIT = ("skip", "accept", "next", "previous")
_DONE = {"skip": "skipped", "accept": "accepted"}
_STEPS = {"less_gap": ("artist_gap", -1), "more_gap": ("artist_gap", 1), "heuristic": ("heuristic", 1)}
_STEPS |= {"less_variety": ("variety", -1), "more_variety": ("variety", 1), "sleep": ("sleep", 1)}


def _action(name: str) -> str:
    if name in _STEPS:
        return f"change{_STEPS[name]}"
    if name.startswith("show_"):
        return f"turn_to('{name.removeprefix('show_')}')"
    return f"order('{name}')" if ACTIONS[name].command else name


class PlayerApp(App[None]):
    TITLE = "skipplay"
    CSS_PATH = "styles.tcss"

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings, self.keys = settings, bound_keys(settings)
        self.notes: list[str] = []  # shown once, at the start
        self.opens_with: str | None = None  # an action
        self.atlas_loader = AtlasLoader(settings)
        self.status: link.Json | None = None
        self.shown_play: int | None = None
        self._home = Home(settings, self.keys)
        self._guard = TypingGuard(
            self,
            search=self.keys["search"].split(","),
            at_once=",".join(self.keys[name] for name in _NEVER_WAIT).split(","),
            take_back=self._take_back,
            expect=self._expect,
        )
        self._verdicts: deque[tuple[float, Worker[link.Json | None]]] = deque(maxlen=20)  # the last, with their times
        self._before_thesis: dict[str, str] = {"measure": Settings().measure, "heuristic": Settings().heuristic}
        if settings.theme not in self.available_themes:
            raise SkipplayError(
                f"{places.config_file()}: theme must be one of {', '.join(self.available_themes)}, "
                f"not {settings.theme!r}"
            )
        self.theme = settings.theme
        for name in (*_IN_THE_FOOTER, *(name for name in ACTIONS if name not in _IN_THE_FOOTER)):
            if self.keys[name]:
                self.bind(
                    self.keys[name],
                    _action(name),
                    description=_IN_THE_FOOTER.get(name, ""),
                    show=name in _IN_THE_FOOTER,
                )

    def get_default_screen(self) -> Screen[None]:
        return self._home

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for name, action in ACTIONS.items():
            run = partial(self.run_action, _action(name))
            yield SystemCommand(action.label, f"Key: {self.keys[name] or 'none'}", run)
        yield from (command for command in super().get_system_commands(screen) if command.title == "Theme")

    async def on_mount(self) -> None:
        self._follow()
        self.set_timer(_SETTLED_S, self.atlas_loader.get_ready)
        for note in self.notes:
            self.notify(printable(note[0].upper() + note[1:]), markup=False, timeout=8)
        if self.opens_with:
            await self.run_action(self.opens_with)
        else:
            model_offer.offer_once(self, self.settings, self.keys["model"])

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key) or event.is_forwarded or not self._guard.intercepts(event):
            await super().on_event(event)

    def on_said(self, said: Said) -> None:
        hint = f"{self._key_for('undo')} takes it back" if said.can_undo else said.hint
        for news in self._home.query(NewsBar):
            news.say(said.text, hint)
        if self.is_running and self.screen is not self._home and not isinstance(self.screen, Dialog):
            self.notify(f"{said.text}  {hint}".strip(), markup=False, timeout=3)

    def action_order(self, name: str) -> None:
        if name == "toggle" and self.status is None:
            self._revive()
        elif name in ("ban", "ban_artist") and self.status and self.status["track"]:
            self._ban(name, self.status["track"], self.shown_play)
        else:
            # A held key repeats the same `on`, and the daemon refuses all but the first.
            on = self.shown_play if name in _ABOUT_THE_SHOWN_TRACK else None
            track = self.status["track"] if self.status and name in _DONE else None
            done = f"{_DONE[name]} {track['title']}" if track else ""
            sent = self.run_worker(order(self, *ACTIONS[name].command.split(), on=on, done=done))
            if name in _DONE:
                self._verdicts.append((time.monotonic(), sent))

    async def action_change(self, name: str, step: int) -> None:
        await change(self, name, step)

    async def action_thesis(self) -> None:
        if not (reply := await order(self, "status")):
            return
        status, was_on = reply["status"], is_thesis(reply["status"])
        if not was_on:
            self._before_thesis = {"measure": status["measure_set"], "heuristic": status["heuristic"]}
        for key, value in (self._before_thesis if was_on else THESIS).items():
            await order(self, "set", key, value)
        say(self, f"thesis mode is {'off' if was_on else 'on'}", f"{self._key_for('thesis')} changes it back")

    def action_turn_to(self, view: str) -> None:
        if self.screen is not self._home:
            self.pop_screen()
        self._home.turn_to(view)

    def action_album(self) -> None:
        track = self.status["track"] if self.status else None
        if track and (track["album"] or track["artists"]):
            self.action_turn_to(view := "albums" if track["album"] else "artists")
            self._home.post_message(browse(view, track))

    def action_search(self) -> None:
        self.push_screen(Search(""))

    def action_settings(self) -> None:
        if self.status:
            self.push_screen(SettingsScreen(self.status))

    def action_stations(self) -> None:
        self.push_screen(pickers.Stations())

    def action_bans(self) -> None:
        self.push_screen(pickers.Bans())

    def action_failed(self) -> None:
        self.push_screen(pickers.Failed())

    @work
    async def action_model(self) -> None:
        if await self.push_screen_wait(
            Confirmation("Download the neural model?", "It is 29 MB, and comes through pip.")
        ):
            await model_offer.install(self)

    def action_help(self) -> None:
        self.push_screen(pickers.Help(self.keys))

    def action_map(self) -> None:
        from skipplay.tui.map import MapScreen

        self._toggle(MapScreen)

    def action_tree(self) -> None:
        from skipplay.tui.tree import TreeScreen

        self._toggle(TreeScreen)

    def action_leave(self) -> None:
        self.exit()

    async def action_stop(self) -> None:
        await order(self, "quit")
        self.exit()

    def _expect(self, key: str) -> None:
        if key in f"{self.keys['map']},{self.keys['tree']}".split(","):
            self.atlas_loader.expect()

    def _toggle(self, kind: Callable[[AtlasLoader], Screen[None]]) -> None:
        was_open = type(self.screen) is kind
        if self.screen is not self._home:
            self.pop_screen()
        if not was_open:
            self.push_screen(kind(self.atlas_loader))

    def _key_for(self, name: str) -> str:
        return self.keys[name].partition(",")[0] or f"{ACTIONS[name].label} in the palette"

    @work
    async def _take_back(self, since: float) -> None:
        while self._verdicts and self._verdicts[-1][0] >= since:
            if await self._verdicts.pop()[1].wait():
                await order(self, "undo")

    @work
    async def _ban(self, name: str, track: link.Json, on: int | None) -> None:
        artists = track["artists"][:1] if name == "ban_artist" else []
        banned = artists[0] if artists else credit(track["artists"], track["title"])
        if await self.push_screen_wait(
            Confirmation(f"Ban {banned}?", "No station offers that again, until you lift the ban.")
        ):
            await order(self, *ACTIONS[name].command.split(), *artists, on=None if artists else on)

    @work
    async def _follow(self) -> None:
        first = not self.opens_with
        while True:
            try:
                async for event in link.replies("subscribe"):
                    self._show(status := event["status"])
                    if first and not status["library"] and not status["station"]:
                        self._first_run()
                    first = False
            except SkipplayError:
                if self.status:
                    self._show({**self.status, "state": "stopped"})
                self.status = None
                if self.is_running:
                    self._home.banner(GONE)
            await asyncio.sleep(_RECONNECT_S)

    def _show(self, status: link.Json) -> None:
        self.status = status
        if not self.is_running:  # its widgets are being taken down
            return
        for screen in self.screen_stack:
            if isinstance(screen, ShowsStatus):
                screen.show(status)
        if status["play"] != self.shown_play:
            self.call_after_refresh(setattr, self, "shown_play", status["play"])

    @work
    async def _revive(self) -> None:
        with suppress(SkipplayError):  # the order then says that it is not running
            await asyncio.to_thread(launch.ensure_daemon)
        await order(self, "play")

    @work
    async def _first_run(self) -> None:
        if not await first_run.ask_for_the_library(self):
            self._home.banner(NO_LIBRARY_YET)


@runtime_checkable
class ShowsStatus(Protocol):
    def show(self, status: link.Json) -> None: ...
