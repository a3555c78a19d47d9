"""When a command runs, and when it is answered. The socket and MPRIS both come through `run`."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable

from skipplay import database
from skipplay.daemon.finder import Finder
from skipplay.daemon.handlers import HANDLERS
from skipplay.daemon.handlers.call import Call
from skipplay.daemon.runtime import Runtime
from skipplay.daemon.status import status
from skipplay.errors import NOT_RUNNING, REFUSED, TOO_LATE, SkipplayError
from skipplay.player import moves
from skipplay.player.state import Loading, State
from skipplay.protocol.commands import Kind, Request
from skipplay.protocol.replies import Answer, Refusal, Reply
from skipplay.text import printable

_CHANGE_WAIT_S = 8  # for a track to sound: on a first run, the scan has yet to find one
_PLAN_WAIT_S = 3
_STATUS_WAIT_S = 0.5


def refusal(error: SkipplayError) -> Refusal:
    return {"ok": False, "error": printable(str(error)), "code": error.code}


class Commands:
    def __init__(self, runtime: Runtime, stop: Callable[[], Awaitable[None]]) -> None:
        self._runtime, self._stop = runtime, stop
        self.finder = Finder(runtime)
        self._line = asyncio.Lock()  # that changes wait in, and no other kind of command
        self._changing = 0
        self._closed = False

    async def run(self, request: Request) -> Reply:
        """Returns once the command has taken effect and the next tracks are chosen."""
        try:
            answer = await self._run(request)
        except SkipplayError as error:
            return refusal(error)
        except sqlite3.Error as error:
            return refusal(SkipplayError(f"{request.name} failed: {database.explained(error)}", REFUSED))
        except OSError as error:
            return refusal(SkipplayError(f"{request.name} failed: {error}; run skipplay doctor", REFUSED))
        return {"ok": True, "status": status(self._runtime), **answer}

    async def _run(self, request: Request) -> Answer:
        runtime = self._runtime
        call = Call(runtime, self.finder, request, runtime.state.pressable)
        if request.name == "quit":
            return await self._quit(request)
        if self._closed:
            raise SkipplayError("skipplay is stopping; run skipplay start", NOT_RUNNING)
        if request.name == "status":  # so that no half of a change shows
            await runtime.until(_is_whole, _STATUS_WAIT_S)
        if request.name in ("status", "subscribe"):
            return {}
        if request.kind is Kind.QUERY:
            return await HANDLERS[request.name](call) or {}
        if request.kind is Kind.URGENT and not (request.name == "toggle" and runtime.state.station is None):
            answer = await self._handle(call)
            await runtime.caught_up()
            return answer
        is_foreseen = False
        if request.kind is Kind.PRESS:
            answer = await self._handle(call)
            # Then the store has spoken of the next track already, when it took the verdict.
            is_foreseen = isinstance(runtime.state.phase, Loading) and request.name in ("skip", "accept")
            await runtime.until(_has_taken_effect, _CHANGE_WAIT_S)
        else:
            answer = await self._change(call)
        if not is_foreseen:
            await runtime.caught_up()
        if request.name != "start" or runtime.state.plan:  # a cold start need only sound
            ticket = runtime.state.ticket
            await runtime.until(lambda state: _is_planned(state) or state.ticket != ticket, _PLAN_WAIT_S)
        return answer

    async def _change(self, call: Call) -> Answer:
        self._changing += 1
        try:
            found = await self.finder.found_for(call.request)  # before its turn, since a search may wait for a scan
            async with self._line:
                await self._runtime.until(lambda state: not moves.is_passing(state), _CHANGE_WAIT_S)
                answer = await self._handle(call._replace(found=found))
                await self._runtime.until(lambda state: not moves.is_passing(state), _CHANGE_WAIT_S)
            await self._runtime.until(_has_taken_effect, _CHANGE_WAIT_S)
            return {"reading": found.reading, **answer} if found.reading else answer
        finally:
            self._changing -= 1

    async def _handle(self, call: Call) -> Answer:
        now, on = self._runtime.state.now, call.request.on
        if on is not None and on != (now.number if now else None):
            raise SkipplayError("that track is no longer playing", TOO_LATE)
        return await HANDLERS[call.request.name](call) or {}

    async def _quit(self, request: Request) -> Answer:
        condition = request.options.get("only-if", [])
        if set(condition) - {"idle"}:
            raise SkipplayError("quit takes --only-if idle, and no other condition")
        if condition and (self._changing or self._runtime.state.station is not None):
            raise SkipplayError("it is in use, so it goes on")
        if not self._closed:
            self._closed = True
            await self._stop()
        return {}


def _has_taken_effect(state: State) -> bool:
    """Or it is known to be stuck."""
    out_of_reach = bool(state.library.away or state.library.hanging)
    return state.steady or state.stalled or (moves.is_waiting(state) and out_of_reach)


def _is_planned(state: State) -> bool:
    return state.station is None or moves.valid_plan(state) is not None


def _is_whole(state: State) -> bool:
    plan = moves.valid_plan(state)
    return state.stalled or (state.steady and (state.station is None or (plan is not None and plan.complete)))
