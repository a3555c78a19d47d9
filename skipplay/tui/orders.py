"""Sending a command on the listener's behalf, and telling them what came of it."""

from textual.app import App

from skipplay.errors import TOO_LATE, SkipplayError
from skipplay.text import printable
from skipplay.tui.link import Json, ask


async def order(app: App[None], *words: str, on: int | None = None) -> Json | None:
    """None if it was refused."""
    try:
        reply = await ask(*words, on=on)
    except SkipplayError as error:
        if error.code != TOO_LATE:  # a held key
            app.notify(printable(str(error)), severity="error", markup=False)
        return None
    if (said := reply.get("message") or reply.get("reading")) and words[0] != "set":
        app.notify(printable(said), markup=False, timeout=2)
    return reply
