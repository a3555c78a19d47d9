"""Sending a player command as it was typed, and showing the reply."""

from __future__ import annotations

import json
import sys

from skipplay.protocol import client

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def run(words: list[str]) -> None:
    as_json = "--json" in words
    words = [word for word in words if word != "--json"]
    if words[-1] in ("-h", "--help"):
        from skipplay.cli.parser import describe

        print(describe(words[:-1]))
    elif words == ["subscribe"]:
        for event in client.replies(words):
            print(json.dumps(event), flush=True)
    elif as_json:
        reply = _ask(words)
        print(json.dumps(reply["status"] if words == ["status"] else reply))
    else:
        from skipplay.cli.replies import asides, lines

        reply = _ask(words)
        for line in lines(words[0], reply):
            print(line, flush=True)
        for line in asides(words[0], reply):
            print(line, file=sys.stderr)


def _ask(words: list[str]) -> dict[str, Any]:
    try:
        return client.send(words)
    except client.NotRunning:
        if words[0].lower() in ("play", "toggle"):
            from skipplay.cli.start import begin

            return begin(words)
        from skipplay.cli.offline import answer

        return answer(words)
