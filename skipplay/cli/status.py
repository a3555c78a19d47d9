"""skipplay status, for people and for status bars"""

import html
import json
import string
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from skipplay.cli import replies
from skipplay.errors import SkipplayError
from skipplay.protocol import client
from skipplay.text import clock, printable

Status = dict[str, Any]
_ESCAPES: dict[str | None, Callable[[str], str]] = {
    None: str,
    "markup": html.escape,
    "json": lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
}


def run(arguments: Namespace) -> None:
    def show(status: Status | None) -> str:
        if arguments.format is not None:
            return formatted(arguments.format, status, _ESCAPES[arguments.escape])
        if arguments.json:
            return json.dumps(status or {"state": "stopped"})
        return next(replies.lines("status", {"status": status})) if status else "stopped"

    show(None)  # a bad template is an error even when nothing plays
    shown = None
    for status in _followed() if arguments.follow else [client.send(["status"])["status"]]:
        if (line := show(status)) != shown:
            print(shown := line, flush=True)


def fields(status: Status | None) -> dict[str, str]:
    status = status or {"state": "stopped"}
    track, upcoming = status.get("track") or {}, status.get("upcoming")
    values = {
        "name": replies.name(track) if track else "",
        "artist": ", ".join(track.get("artists", [])),
        **{key: track.get(key) for key in ("title", "album", "path", "reason", "duration_s")},
        "position": clock(status.get("position_s", 0)),
        "duration": clock(track.get("duration_s") or 0),
        "station": (status.get("station") or {}).get("label"),
        "next": replies.name(upcoming[0]) if upcoming else "",
        **{key: status.get(key) for key in ("state", "position_s", "verdict", "accepted", "skipped")},
        **{key: status.get(key) for key in ("volume", "measure", "heuristic", "notice")},
    }
    return {key: "" if value is None else printable(str(value)) for key, value in values.items()}


def formatted(template: str, status: Status | None, escape: Callable[[str], str] = str) -> str:
    values = fields(status)
    try:
        parts = string.Formatter().parse(template)
        return "".join(
            text + ("" if name is None else escape(format(values[name], spec or ""))) for text, name, spec, _ in parts
        )
    except (KeyError, ValueError) as error:
        raise SkipplayError(
            f"bad template ({error}); its fields are {', '.join(f'{{{key}}}' for key in values)}"
        ) from None


def _followed() -> Iterator[Status | None]:
    """A status bar outlives the daemon, so this waits for the next one."""
    while True:
        with suppress(SkipplayError):
            yield from (event["status"] for event in client.replies(["subscribe"]))
        yield None
        time.sleep(1)
