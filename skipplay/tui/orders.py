"""Sending a command on the listener's behalf, and telling them what came of it."""

from textual.app import App
from textual.message import Message

from skipplay.errors import TOO_LATE, SkipplayError
from skipplay.text import printable
from skipplay.tui.link import Json, ask

_UNDOABLE = ("skip", "accept", "love", "unlove", "ban", "unban", "verdict")


class Said(Message):
    def __init__(self, text: str, hint: str, *, can_undo: bool) -> None:
        super().__init__()
        self.text, self.hint, self.can_undo = printable(text[:1].upper() + text[1:]), hint, can_undo


def say(app: App[None], text: str, hint: str = "", *, can_undo: bool = False) -> None:
    app.post_message(Said(text, hint, can_undo=can_undo))


async def order(app: App[None], *words: str, on: int | None = None, done: str = "") -> Json | None:
    """None if it was refused. `done` is said if the reply has nothing to say."""
    try:
        reply = await ask(*words, on=on)
    except SkipplayError as error:
        if error.code != TOO_LATE:  # a held key
            app.notify(printable(str(error)), severity="error", markup=False)
        return None
    if said := reply.get("message") or reply.get("note") or done:
        say(
            app,
            said.replace("_", " ", 1) if words[0] == "set" else said,
            can_undo=words[0] in _UNDOABLE and reply.get("changed", True),
        )
    return reply
