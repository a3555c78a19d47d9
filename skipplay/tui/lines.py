"""Tracks as styled text. Tags are never parsed as markup."""

from textual.content import Content

from skipplay.protocol.replies import TrackJson
from skipplay.text import MARKS, printable
from skipplay.tui.link import Json

_STYLES = {"accepted": "$text-success", "loved": "$text-accent", "skipped": "$text-error", None: "dim"}


def plain(text: str, style: str = "") -> Content:
    return Content.styled(printable(text), style) if style else Content(printable(text))


def track_line(track: Json | TrackJson, style: str = "") -> Content:
    artists = ", ".join(track["artists"])
    return plain(track["title"], style) + (plain(f"  {artists}", "dim") if artists else "")


def mark(verdict: str | None) -> Content:
    return plain(f"{MARKS[verdict]} ", f"bold {_STYLES[verdict]}")


def reference(row: Json) -> str:
    """How a command names this very row. An id could mean a copy on another album, but a CUE track has nothing else."""
    return str(row.get("query") or ("start_s" in row and row["id"]) or row["path"])


def bar(share: float, width: int) -> Content:
    done = round(max(0, width) * min(1, max(0, share)))
    return plain("━" * done, "$text-primary") + plain("─" * (width - done), "dim")
