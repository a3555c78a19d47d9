"""The socket's client. Every hotkey runs it, so it imports as little as it can."""

from __future__ import annotations

import _socket  # the socket module spends 3 ms on enums that this does not use
import json
import os

from skipplay import places
from skipplay.errors import SkipplayError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

_TIMEOUT_S = 60


class NotRunning(SkipplayError):
    def __init__(self) -> None:
        super().__init__("skipplay is not running; start it with skipplay start")


def encode(words: Sequence[str], on: int | None = None) -> bytes:
    try:
        cwd = os.getcwd()
    except FileNotFoundError:  # a hotkey daemon's folder may have been deleted
        cwd = "/"
    return json.dumps({"command": words[0], "args": list(words[1:]), "cwd": cwd, "on": on}).encode() + b"\n"


def decode(line: bytes) -> dict[str, Any]:
    """Raises the daemon's error."""
    if not line.endswith(b"\n"):
        raise SkipplayError(f"the daemon went away; see {places.log_file()}, and run skipplay start")
    reply: dict[str, Any] = json.loads(line)
    if reply.get("ok") is False:
        raise SkipplayError(reply["error"])
    return reply


def send(words: Sequence[str]) -> dict[str, Any]:
    return next(replies(words))


def replies(words: Sequence[str]) -> Iterator[dict[str, Any]]:
    """The reply, and after `subscribe` each event, until the daemon ends."""
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        try:
            connection.connect(places.socket_file())
        except (FileNotFoundError, ConnectionRefusedError):
            raise NotRunning from None
        connection.settimeout(_TIMEOUT_S)
        connection.sendall(encode(words))
        pending, answered = b"", False
        while data := connection.recv(65536):
            *lines, pending = (pending + data).split(b"\n")
            for line in lines:
                yield decode(line + b"\n")
                answered = True
                connection.settimeout(None)
        if not answered:
            decode(b"")
    except OSError as error:
        raise SkipplayError(f"no answer at {places.socket_file()} ({error}); run skipplay doctor") from None
    finally:
        connection.close()


def is_running() -> bool:
    try:
        send(["status"])
    except SkipplayError:
        return False
    return True
