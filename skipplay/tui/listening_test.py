"""The blind listening test. It shows no names, and records no verdict in any station."""

from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Footer, Static

from skipplay.evaluation.trials import Trial, conclusion
from skipplay.library.track import Track
from skipplay.tui.lines import plain

_NAMES = ("Seed", "Track A", "Track B")


class ListeningTest(App[str]):
    CSS_PATH = "styles.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, f"hear({at})", name) for at, (key, name) in enumerate(zip("sab", _NAMES, strict=True))),
        *(
            Binding(str(rating), f"rate({rating})", "Rate", show=rating == 1, key_display="1-9")
            for rating in range(1, 10)
        ),
        Binding("enter", "next", "Next trial"),
        Binding("q,ctrl+c", "finish", "Finish"),
    ]

    def __init__(
        self, names: Sequence[str], trials: Sequence[Trial], play: Callable[[Track], Awaitable[str | None]]
    ) -> None:
        """`play` returns what went wrong, if anything did."""
        super().__init__()
        self._names, self._trials, self._play = names, trials, play
        self._ratings: list[tuple[int, int]] = []
        self._given: dict[int, int] = {}
        self._hearing = 0

    def compose(self) -> ComposeResult:
        yield Static(id="heading")
        yield Static(id="trial")
        yield Footer(compact=True, show_command_palette=False)

    async def on_mount(self) -> None:
        await self.action_hear(0)

    async def action_hear(self, which: int) -> None:
        trial, self._hearing = self._trials[len(self._ratings)], which
        self._draw()
        if trouble := await self._play((trial.seed, *trial.neighbours)[which]):
            self.notify(trouble, severity="error", markup=False)

    async def action_rate(self, rating: int) -> None:
        if self._hearing:
            self._given[self._hearing] = rating
            self._draw()
        else:
            self.notify("Press a or b to hear a track, then rate it.")

    async def action_next(self) -> None:
        if len(self._given) < 2:
            self.notify("Rate both tracks first.")
        elif len(self._ratings) + 1 == len(self._trials):
            self.action_finish()
        else:
            self._ratings.append((self._given.pop(1), self._given.pop(2)))
            await self.action_hear(0)

    def action_finish(self) -> None:
        last = [(self._given[1], self._given[2])] if len(self._given) == 2 else []
        self.exit(conclusion(self._names, self._trials, self._ratings + last))

    def _draw(self) -> None:
        self.query_one("#heading", Static).update(
            plain(f"Trial {len(self._ratings) + 1} of {len(self._trials)}", "bold")
        )
        lines = [
            plain("How similar is each track to the seed? 1 is terrible, 5 acceptable, 9 could not be better."),
            plain(""),
        ]
        for which, name in enumerate(_NAMES):
            hearing, rating = which == self._hearing, self._given.get(which, "not rated" if which else "")
            lines.append(plain(f"{'▶' if hearing else ' '} {name:10}{rating}", "bold" if hearing else ""))
        self.query_one("#trial", Static).update(Content("\n").join(lines))
