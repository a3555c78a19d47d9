"""The application: follows the daemon's status, and turns keys into commands."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, Protocol, runtime_checkable

from textual import work
from textual.app import App, SystemCommand
from textual.screen import Screen

from skipplay import places
from skipplay.config.actions import ACTIONS
from skipplay.config.settings import AUTO, Settings
from skipplay.errors import SkipplayError
from skipplay.protocol import launch
from skipplay.protocol.commands import NO_LIBRARY_YET
from skipplay.radio.choosers import CHOOSERS, LONGEST_GAP
from skipplay.similarity.measures import G1C_PLUS, NEURAL
from skipplay.text import printable
from skipplay.tui import link, model_offer, pickers
from skipplay.tui.dialogs import Question
from skipplay.tui.home import Home
from skipplay.tui.keys import bound_keys
from skipplay.tui.orders import order
from skipplay.tui.search import Search

GONE = "the daemon is not running; press play, or run skipplay start"
_RECONNECT_S = 0.3
_IN_THE_FOOTER = {
    "skip": "Skip",
    "accept": "Accept",
    "love": "Love",
    "toggle": "Pause",
    "undo": "Undo",
    "search": "Search",
}
_IN_THE_FOOTER |= {"map": "Map", "help": "Help", "leave": "Leave"}
_ABOUT_THE_SHOWN_TRACK = ("skip", "accept", "love", "unlove", "next", "ban", "ban_artist")
_THESIS = {"measure": "g1c", "heuristic": "D"}


class PlayerApp(App[None]):
    TITLE = "skipplay"
    CSS_PATH = "styles.tcss"

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings, self.keys = settings, bound_keys(settings)
        self.notes: list[str] = []  # shown once, at the start
        self.opens_with: str | None = None  # an action
        self.status: link.Json | None = None
        self.shown_play: int | None = None
        self._home = Home()
        self._before_thesis = {"measure": Settings().measure, "heuristic": Settings().heuristic}
        if settings.theme not in self.available_themes:
            raise SkipplayError(
                f"{places.config_file()}: theme must be one of {', '.join(self.available_themes)}, "
                f"not {settings.theme!r}"
            )
        self.theme = settings.theme
        for name in (*_IN_THE_FOOTER, *(name for name in ACTIONS if name not in _IN_THE_FOOTER)):
            action = f"order('{name}')" if ACTIONS[name].command else name
            if self.keys[name]:
                self.bind(
                    self.keys[name], action, description=_IN_THE_FOOTER.get(name, ""), show=name in _IN_THE_FOOTER
                )

    def get_default_screen(self) -> Screen[None]:
        return self._home

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for name, action in ACTIONS.items():
            run = partial(self.run_action, f"order('{name}')" if action.command else name)
            yield SystemCommand(action.label, f"Key: {self.keys[name] or 'none'}", run)
        yield from (command for command in super().get_system_commands(screen) if command.title == "Theme")

    async def on_mount(self) -> None:
        self._follow()
        for note in self.notes:
            self.notify(printable(note[0].upper() + note[1:]), markup=False, timeout=8)
        if self.opens_with:
            await self.run_action(self.opens_with)
        else:
            model_offer.offer_once(self, self.settings, self.keys["model"])

    def action_order(self, name: str) -> None:
        if name == "toggle" and self.status is None:
            self._revive()
            return
        # A held key repeats the same `on`, and the daemon refuses all but the first.
        on = self.shown_play if name in _ABOUT_THE_SHOWN_TRACK else None
        self.run_worker(order(self, *ACTIONS[name].command.split(), on=on))

    async def action_heuristic(self) -> None:
        names = list(CHOOSERS)
        await self._change("heuristic", lambda name: names[(names.index(name) + 1) % len(names)])

    async def action_thesis(self) -> None:
        if self.status:
            now = {key: self.status[key] for key in _THESIS}
            if self.settings.measure == AUTO and now["measure"] in (NEURAL.name, G1C_PLUS.name):
                now["measure"] = AUTO  # the status names what that stands for just now
            wanted, self._before_thesis = (
                (self._before_thesis, self._before_thesis) if now == _THESIS else (_THESIS, now)
            )
            for key, value in wanted.items():
                await order(self, "set", key, value)

    async def action_less_gap(self) -> None:
        await self._change("artist_gap", lambda gap: max(0, gap - 1))

    async def action_more_gap(self) -> None:
        await self._change("artist_gap", lambda gap: min(LONGEST_GAP, gap + 1))

    async def action_less_variety(self) -> None:
        await self._change("variety", lambda variety: round(max(0, variety - 0.1), 2))

    async def action_more_variety(self) -> None:
        await self._change("variety", lambda variety: round(min(1, variety + 0.1), 2))

    def action_search(self) -> None:
        self.push_screen(Search())

    def action_stations(self) -> None:
        self.push_screen(pickers.Stations())

    def action_bans(self) -> None:
        self.push_screen(pickers.Bans())

    def action_failed(self) -> None:
        self.push_screen(pickers.Failed())

    def action_model(self) -> None:
        self.run_worker(model_offer.install(self))

    def action_help(self) -> None:
        self.push_screen(pickers.Help(self.keys))

    def action_map(self) -> None:
        from skipplay.tui.map import MapScreen  # NumPy and SciPy load only for those who look

        self._toggle(MapScreen)

    def action_tree(self) -> None:
        from skipplay.tui.tree import TreeScreen

        self._toggle(TreeScreen)

    def action_leave(self) -> None:
        self.exit()

    async def action_stop(self) -> None:
        await order(self, "quit")
        self.exit()

    def _toggle(self, kind: Callable[[Settings], Screen[None]]) -> None:
        was_open = type(self.screen) is kind
        if self.screen is not self._home:
            self.pop_screen()
        if not was_open:
            self.push_screen(kind(self.settings))

    async def _change(self, key: str, step: Callable[[Any], object]) -> None:
        if self.status and (reply := await order(self, "set", key, str(step(self.status[key])))):
            self.status = {**self.status, key: reply["status"][key]}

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
        problem, folder = "", "~/"
        while True:
            question = Question("Welcome to skipplay", f"{problem}Which folder holds your music?", folder)
            answer = await self.push_screen_wait(question)
            if answer is None:
                self._home.banner(NO_LIBRARY_YET)
                return
            folder = answer
            try:
                await link.ask("start", "--library", folder)
                return
            except SkipplayError as error:
                problem = f"{str(error).partition(';')[0]}. "


@runtime_checkable
class ShowsStatus(Protocol):
    def show(self, status: link.Json) -> None: ...
