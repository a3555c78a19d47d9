"""A player command when no daemon runs: what only touches the store still works."""

import os
from typing import Any

from skipplay import places
from skipplay.cli import IN_PROCESS
from skipplay.protocol.client import NotRunning
from skipplay.protocol.commands import COMMANDS, parse
from skipplay.stations import backups, commands
from skipplay.stations.store import Store


def answer(words: list[str]) -> dict[str, Any]:
    request = parse(words, IN_PROCESS)
    if not COMMANDS[request.name].offline:
        raise NotRunning
    if request.name == "restore":
        return {"ok": True, "message": backups.restore(places.typed(request.words[0], os.getcwd()))}
    with Store() as store:
        return {"ok": True, **commands.run(store, request)}
