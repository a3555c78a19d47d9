"""The history, and what comes next."""

from collections.abc import Sequence

from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from skipplay.tui.lines import mark, plain, track_line
from skipplay.tui.link import Json


class Rows(OptionList):
    """A list whose rows stand for JSON objects. It redraws only when they change."""

    items: Sequence[Json] = ()

    @property
    def chosen(self) -> Json | None:
        return None if self.highlighted is None or not self.items else self.items[self.highlighted]

    def line(self, item: Json) -> Content:
        line: Content = item["line"]
        return line

    def show(self, items: Sequence[Json]) -> None:
        if items != self.items:
            self.items, highlighted = items, self.highlighted or 0
            self.set_options([Option(self.line(item)) for item in items])
            self.highlighted = min(highlighted, len(items) - 1) if items else None


class History(Rows):
    BORDER_TITLE = "History"

    def line(self, item: Json) -> Content:
        return mark(item["verdict"]) + track_line(item, "dim" if item["verdict"] == "skipped" else "")


class Upcoming(Rows):
    BORDER_TITLE = "Up next"

    def line(self, item: Json) -> Content:
        return track_line(item) + "\n" + plain(f"  {item['reason']}", "dim italic")


class IfSkipped(Upcoming):
    BORDER_TITLE = "If you skip"
