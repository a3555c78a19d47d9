"""The settings screen, and the steps in which each setting changes."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from skipplay.config.settings import LONGEST_CROSSFADE_S
from skipplay.radio.choosers import CHOOSERS, LONGEST_GAP
from skipplay.text import roughly
from skipplay.tui.dialogs import Dialog, Rows
from skipplay.tui.lines import plain
from skipplay.tui.link import Json
from skipplay.tui.orders import order

THESIS = {"measure": "g1c", "heuristic": "D"}
_SLEEP_MINUTES = (0, 15, 30, 45, 60, 90, 120)


class Setting(NamedTuple):
    label: str
    about: str
    command: str
    shown: Callable[[Json], object]
    stepped: Callable[[Json, int], object]  # the command's last word, for a step of 1 or -1


def is_thesis(status: Json) -> bool:
    return all(status[key] == value for key, value in THESIS.items())


def _round(choices: Sequence[Any], current: object, step: int) -> Any:
    return choices[(choices.index(current) + step) % len(choices)] if current in choices else choices[0]


def _sleep(status: Json, step: int) -> int:
    nearest = min(_SLEEP_MINUTES, key=lambda minutes: abs(60 * minutes - (status["sleep_s"] or 0)))
    minutes: int = _round(_SLEEP_MINUTES, nearest, step)
    return minutes


SETTINGS = {
    "variety": Setting(
        "Variety",
        "From 0, close to what you like, to 1, adventurous.",
        "set variety",
        lambda status: status["variety"],
        lambda status, step: round(min(1, max(0, status["variety"] + step / 10)), 2),
    ),
    "artist_gap": Setting(
        "Artist gap",
        "How many other tracks play before an artist may return.",
        "set artist_gap",
        lambda status: status["artist_gap"],
        lambda status, step: min(LONGEST_GAP, max(0, status["artist_gap"] + step)),
    ),
    "crossfade": Setting(
        "Crossfade",
        "How long two tracks overlap. Those of an album never do.",
        "set crossfade",
        lambda status: f"{status['crossfade']:g} s" if status["crossfade"] else "off",
        lambda status, step: min(LONGEST_CROSSFADE_S, max(0, round(status["crossfade"]) + step)),
    ),
    "repeat": Setting(
        "Repeat",
        "What is queued, or the playing track.",
        "repeat",
        lambda status: status["repeat"],
        lambda status, step: _round(("off", "queue", "track"), status["repeat"], step),
    ),
    "stop_after": Setting(
        "Stop after this track",
        "The next track waits, paused.",
        "stop-after",
        lambda status: "on" if status["stop_after"] else "off",
        lambda status, _: "off" if status["stop_after"] else "on",
    ),
    "sleep": Setting(
        "Sleep timer",
        "The music pauses when it runs out.",
        "sleep",
        lambda status: roughly(status["sleep_s"]) if status["sleep_s"] else "off",
        _sleep,
    ),
    "measure": Setting(
        "Measure",
        "How likeness is heard. auto is the best that is installed.",
        "set measure",
        lambda status: f"auto ({status['measure']})" if status["measure_set"] == "auto" else status["measure_set"],
        lambda status, step: _round(("auto", "g1c+", "g1c"), status["measure_set"], step),
    ),
    "heuristic": Setting(
        "Heuristic",
        "How the next track is chosen. adaptive skips least; A to D are the thesis's.",
        "set heuristic",
        lambda status: status["heuristic"],
        lambda status, step: _round(list(CHOOSERS), status["heuristic"], step),
    ),
}
_THESIS_ROW = "Thesis mode", "Exactly the player of Pampalk's thesis: g1c with heuristic D."


async def change(app: App[None], name: str, step: int) -> None:
    """From the daemon's own status, so that each of several quick keys counts."""
    setting = SETTINGS[name]
    if reply := await order(app, "status"):
        await order(app, *setting.command.split(), str(setting.stepped(reply["status"], step)))


class SettingsScreen(Dialog):
    heading = "Settings"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "step(-1)", "Less", priority=True),
        Binding("right,l", "step(1)", "More", priority=True),
    ]

    def __init__(self, status: Json) -> None:
        super().__init__()
        self._status = status

    def body(self) -> ComposeResult:
        yield Rows()
        yield Static(id="about")

    def on_mount(self) -> None:
        self.show(self._status)

    def show(self, status: Json) -> None:
        rows = [(name, each.label, each.about, each.shown(status)) for name, each in SETTINGS.items()]
        rows.append(("thesis", *_THESIS_ROW, "on" if is_thesis(status) else "off"))
        for listed in self.query(Rows):
            listed.show(
                [
                    {"name": name, "about": about, "line": plain(f"{label:24}") + plain(str(value), "bold")}
                    for name, label, about, value in rows
                ]
            )

    def on_option_list_option_highlighted(self) -> None:
        self.query_one("#about", Static).update(plain(self.rows.chosen["about"] if self.rows.chosen else "", "dim"))

    async def on_option_list_option_selected(self, event: Rows.OptionSelected) -> None:
        event.stop()
        await self.action_step(1)

    async def action_step(self, step: int) -> None:
        if row := self.rows.chosen:
            await (self.app.run_action("thesis") if row["name"] == "thesis" else change(self.app, row["name"], step))
