"""skipplay start"""

import os
import sys
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from skipplay.cli import attach, replies
from skipplay.errors import SkipplayError
from skipplay.protocol import client, launch
from skipplay.protocol.commands import COMMANDS, NO_LIBRARY
from skipplay.text import printable


def run(arguments: Namespace) -> None:
    words = ["start", *(f"--seed={seed}" for seed in arguments.seeds)]
    for option in COMMANDS["start"].options:
        given = getattr(arguments, option.replace("-", "_"))
        words += [f"--{option}={value}" for value in ([given] if isinstance(given, str) else given or [])]
    if arguments.no_tui or not attach.has_terminal():
        reply = begin(words)
        if reply["note"]:
            print(printable(reply["note"]), file=sys.stderr)
        print(*replies.lines("start", reply), sep=os.linesep)
    else:
        with_tui(words)


def begin(words: list[str], *, stay: bool = False) -> dict[str, Any]:
    """A start that fails leaves no daemon behind, unless the TUI is about to ask for a library."""
    launched = launch.ensure_daemon()
    try:
        return client.send(words)
    except SkipplayError as error:
        if stay and str(error) == NO_LIBRARY:
            return {"note": None}
        with suppress(SkipplayError):
            if launched and client.send(["status"])["status"]["station"] is None:
                client.send(["quit"])
        raise


def with_tui(words: list[str]) -> None:
    """The daemon starts while Textual is being imported."""
    with ThreadPoolExecutor(1) as pool:
        starting = pool.submit(begin, words, stay=True)
        app = attach.application()
        app.note = starting.result()["note"]
    attach.show(app)
