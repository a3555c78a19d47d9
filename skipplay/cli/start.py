"""skipplay start"""

import os
import sys
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from skipplay.analysis import model
from skipplay.cli import attach, replies
from skipplay.errors import NO_LIBRARY, NOT_RUNNING, SkipplayError
from skipplay.protocol import client, launch
from skipplay.protocol.commands import COMMANDS, parse
from skipplay.similarity.measures import G1C_PLUS
from skipplay.text import printable


def run(arguments: Namespace) -> None:
    words = ["start", *(f"--seed={word}" if word.startswith("--") else word for word in arguments.words)]
    for option in COMMANDS["start"].options:
        given = getattr(arguments, option.replace("-", "_"))
        words += [f"--{option}={value}" for value in ([given] if isinstance(given, str) else given or [])]
    if arguments.no_tui or not attach.has_terminal():
        reply = begin(words)
        if reply["note"]:
            print(printable(reply["note"]), file=sys.stderr)
        if reply["status"]["measure"] == G1C_PLUS.name and (why := model.trouble()):
            print(printable(why), file=sys.stderr)
        print(*replies.lines("start", reply), sep=os.linesep)
    else:
        with_tui(words)


def begin(words: list[str], *, stay: bool = False, tries: int = 3) -> dict[str, Any]:
    """A start that fails leaves no unused daemon behind, unless the TUI is about to ask for a library."""
    launched = launch.ensure_daemon(parse(words).option("player"))
    try:
        return client.send(words)
    except SkipplayError as error:
        if stay and error.code == NO_LIBRARY:
            return {"note": None}
        if error.code == NOT_RUNNING and not launched and tries > 1:  # another start failed, and ended its daemon
            return begin(words, stay=stay, tries=tries - 1)
        if launched:
            with suppress(SkipplayError):
                client.send(["quit", "--only-if", "idle"])
        raise


def with_tui(words: list[str]) -> None:
    """The daemon starts while Textual is being imported."""
    with ThreadPoolExecutor(1) as pool:
        starting = pool.submit(begin, words, stay=True)
        app = attach.application()
        app.notes = [note for key in ("reading", "note") if (note := starting.result().get(key))]
    attach.show(app)
