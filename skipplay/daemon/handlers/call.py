"""One command on its way, with what every handler needs."""

from collections.abc import Callable
from typing import NamedTuple

from skipplay.daemon.finder import Finder
from skipplay.daemon.runtime import Runtime
from skipplay.errors import SkipplayError
from skipplay.playback.backend import End
from skipplay.player import events, moves
from skipplay.player.events import Command
from skipplay.player.state import Loading, State
from skipplay.protocol.commands import Request
from skipplay.protocol.replies import Answer
from skipplay.stations.store import PlayNumber, Store
from skipplay.stations.wish import Found

_TRIAL_WAIT_S = 8


class Call(NamedTuple):
    runtime: Runtime
    finder: Finder
    request: Request
    on: PlayNumber | None  # what was pressable when it arrived
    found: Found = Found()  # for its words or its seeds

    @property
    def text(self) -> str:
        return " ".join(self.request.words)

    async def edit(self, job: Callable[[Store, State], tuple[Answer, Command]]) -> Answer:
        return await self.runtime.edit(lambda state: self.runtime.journal.run(lambda store: job(store, state)))

    async def try_to_play(self, command: events.Open | events.PlayNow) -> None:
        loading = (await self.runtime.submit(command)).phase
        assert isinstance(loading, Loading)
        failed = (await self.runtime.until(lambda state: not moves.is_passing(state), _TRIAL_WAIT_S)).failed_trial
        if failed and failed.number == loading.now.number:
            why = End.UNREACHABLE if failed.how is End.UNREACHABLE else End.UNPLAYABLE
            raise SkipplayError(f"cannot play {loading.now.track.place.path}: {why.value}; choose another file")
