"""The lines above and below: the station and its settings, and the state of the library."""

from textual.content import Content
from textual.widget import Widget

from skipplay.text import roughly
from skipplay.tui.lines import bar, plain
from skipplay.tui.link import Json


class StatusBar(Widget):
    status: Json | None = None

    def show(self, status: Json) -> None:
        self.status = status
        self.refresh()


class StationBar(StatusBar):
    def render(self) -> Content:
        if not (status := self.status):
            return plain("skipplay", "bold")
        variety = f" {status['variety']:.1f}" if status["heuristic"] == "adaptive" else ""
        right = plain(
            f"  {status['measure']} · {status['heuristic']}{variety}"
            f" · gap {status['artist_gap']} · vol {status['volume']}"
        )
        tally = plain(f"  +{status['accepted']} -{status['skipped']}" if status["station"] else "")
        room = max(0, self.size.width - right.cell_length)
        name = plain(status["station"]["label"] if status["station"] else "skipplay", "bold")
        return (name.truncate(max(1, room - tally.cell_length), ellipsis=True) + tally).truncate(room, pad=True) + right


class IndexBar(StatusBar):
    def render(self) -> Content:
        if not self.status:
            return plain("")
        index, indexing = self.status["index"], self.status["indexing"]
        failed = f" · {index['failed']:,} failed" if index["failed"] else ""
        if not index["pending"]:
            doing = " · scanning" if indexing["scanning"] else ""
            if unheard := indexing.get("unheard"):
                doing = f" · the model has {unheard:,} to hear, {roughly(indexing['left_s'] or 0)} left"
            return plain(f"{index['analysed']:,} tracks{failed}{doing}", "dim")
        done = index["found"] - index["pending"]
        left = (
            " · scanning"
            if indexing["scanning"]
            else f" · {roughly(indexing['left_s'])} left"
            if indexing["left_s"]
            else ""
        )
        return (
            plain("Indexing ") + bar(done / index["found"], 20) + plain(f" {done:,}/{index['found']:,}{left}{failed}")
        )
