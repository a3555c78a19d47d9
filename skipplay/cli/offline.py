"""A player command when no daemon runs: what only touches the store still works."""

from typing import Any

from skipplay.cli import IN_PROCESS
from skipplay.protocol.client import NotRunning
from skipplay.protocol.commands import parse
from skipplay.stations import records
from skipplay.stations.store import Store


def answer(words: list[str]) -> dict[str, Any]:
    request = parse(words, IN_PROCESS)
    if request.name not in records.READERS | records.EDITORS:
        raise NotRunning
    with Store() as store:
        return {"ok": True, **records.run(store, request.name, request.words)}
