"""The socket's client. Every hotkey runs it, so it imports as little as it can."""

from __future__ import annotations

import _socket  # the socket module spends 3 ms on enums that this does not use
import json
import os
import time

from skipplay import places
from skipplay.errors import NOT_RUNNING, REFUSED, SkipplayError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

_TIMEOUT_S = 60
_LISTENS_WITHIN_S = 3


class NotRunning(SkipplayError):
    def __init__(self) -> None:
        super().__init__("skipplay is not running; start it with skipplay start", NOT_RUNNING)


def encode(words: Sequence[str], on: int | None = None) -> bytes:
    try:
        cwd = os.getcwd()
    except FileNotFoundError:  # a hotkey daemon's folder may have been deleted
        cwd = "/"
    return json.dumps({"command": words[0], "args": list(words[1:]), "cwd": cwd, "on": on}).encode() + b"\n"


def decode(line: bytes) -> dict[str, Any]:
    """Raises the daemon's error."""
    if not line.endswith(b"\n"):
        raise SkipplayError(f"the daemon went away; see {places.log_file()}, and run skipplay start", NOT_RUNNING)
    reply: dict[str, Any] = json.loads(line)
    if reply.get("ok") is False:
        raise SkipplayError(reply["error"], reply.get("code", REFUSED))
    return reply


def send(words: Sequence[str]) -> dict[str, Any]:
    return next(replies(words))


def replies(words: Sequence[str]) -> Iterator[dict[str, Any]]:
    """The reply, and after `subscribe` each event, until the daemon ends."""
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        _connect(connection)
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
        code = NOT_RUNNING if isinstance(error, ConnectionError) else REFUSED
        raise SkipplayError(f"no answer at {places.socket_file()} ({error}); run skipplay doctor", code) from None
    finally:
        connection.close()


def is_running() -> bool:
    try:
        send(["status"])
    except SkipplayError:
        return False
    return True


def _connect(connection: _socket.socket) -> None:
    """A daemon with no socket is about to listen, perhaps because the file was deleted, or about to end."""
    deadline = time.monotonic() + _LISTENS_WITHIN_S
    while True:
        try:
            connection.connect(places.socket_file())
            return
        except (FileNotFoundError, ConnectionRefusedError):
            if not places.is_locked(places.lock_file()) or time.monotonic() > deadline:
                raise NotRunning from None
        time.sleep(0.02)
