"""The two shapes of dialog: a question with a typed answer, and a list to choose from."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Footer, Input, Static

from skipplay.text import printable
from skipplay.tui.lines import plain
from skipplay.tui.track_lists import Rows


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

    @property
    def rows(self) -> Rows:
        return self.query_one(Rows)


class Question(Dialog):
    def __init__(self, heading: str, question: str, answer: str = "") -> None:
        super().__init__()
        self.heading, self._question, self._answer = heading, question, answer

    def body(self) -> ComposeResult:
        yield Static(plain(self._question))
        yield Input(printable(self._answer))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip() or None)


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
