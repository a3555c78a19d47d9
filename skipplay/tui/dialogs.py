"""The shapes of dialog: a question with a typed answer, a yes or no, and a list to choose from."""

from collections.abc import Sequence
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.suggester import Suggester
from textual.widgets import Footer, Input, OptionList, Static
from textual.widgets.option_list import Option

from skipplay.text import printable
from skipplay.tui.lines import plain
from skipplay.tui.link import Json


class Rows(OptionList):
    """A short list whose rows stand for JSON objects, each with its `line`. It redraws only when they change."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, action, show=False)
        for key, action in (("j", "cursor_down"), ("k", "cursor_up"), ("g", "first"), ("G", "last"))
    ]
    items: Sequence[Json] = ()

    @property
    def chosen(self) -> Json | None:
        return None if self.highlighted is None or not self.items else self.items[self.highlighted]

    def show(self, items: Sequence[Json]) -> None:
        if items != self.items:
            self.items, highlighted = items, self.highlighted or 0
            self.set_options([Option(item["line"]) for item in items])
            self.highlighted = min(highlighted, len(items) - 1) if items else None


class Dialog(ModalScreen[str | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss(None)", "Close")]
    heading = ""

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = plain(self.heading)
            yield from self.body()
        yield Footer(compact=True, show_command_palette=False)

    def body(self) -> ComposeResult:
        yield Rows()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss(None)

    @property
    def rows(self) -> Rows:
        return self.query_one(Rows)


class Question(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("tab", "complete", "Complete")]

    def __init__(self, heading: str, question: str, answer: str = "", suggester: Suggester | None = None) -> None:
        super().__init__()
        self.heading, self._question, self._answer, self._suggester = heading, question, answer, suggester

    def body(self) -> ComposeResult:
        yield Static(plain(self._question))
        yield Input(printable(self._answer), suggester=self._suggester)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "complete" or self._suggester is not None

    async def action_complete(self) -> None:
        field = self.query_one(Input)
        if self._suggester and (whole := await self._suggester.get_suggestion(field.value)):
            field.value = whole
            field.action_end()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip() or None)


class Confirmation(Dialog):
    """No letter says yes, so that typing cannot."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "dismiss('yes')", "Yes"),
        Binding("escape,n", "dismiss(None)", "No"),
    ]

    def __init__(self, question: str, consequence: str) -> None:
        super().__init__()
        self._question, self._consequence = question, consequence

    def body(self) -> ComposeResult:
        yield Static(plain(self._question, "bold"))
        yield Static(plain(self._consequence))
        yield Static("\n[@click=screen.dismiss('yes')]Enter: yes[/]    [@click=screen.dismiss(None)]Esc: no[/]")


class Menu(Dialog):
    """Answers with the chosen label."""

    def __init__(self, heading: str, labels: Sequence[str]) -> None:
        super().__init__()
        self.heading, self._labels = heading, labels

    def on_mount(self) -> None:
        self.rows.show([{"line": plain(label)} for label in self._labels])

    def on_option_list_option_selected(self, event: Rows.OptionSelected) -> None:
        event.stop()
        self.dismiss(self._labels[event.option_index])
