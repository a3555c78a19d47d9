"""The commands that move about in the music, and judge nothing."""

import re

from skipplay.daemon.handlers.call import Call
from skipplay.daemon.handlers.queue import picks
from skipplay.daemon.handlers.stations import open_station, start
from skipplay.errors import SkipplayError
from skipplay.player import events, rules
from skipplay.player.state import Opening
from skipplay.protocol.commands import Request
from skipplay.protocol.replies import Answer
from skipplay.stations import log
from skipplay.stations.pick import Pick
from skipplay.stations.wish import Wish

_RESTARTS_AFTER_S = 3


async def next_track(call: Call) -> None:
    await call.runtime.submit(events.Next())


async def previous(call: Call) -> None:
    now, station = rules.current(call.runtime.state), call.runtime.state.station
    assert station is not None
    earlier = None
    if now.position_s <= _RESTARTS_AFTER_S:
        earlier = await call.finder.from_store(lambda store: log.last_played(store, station, now.repeats or now.number))
    if earlier is None:
        await call.runtime.submit(events.Seek(0))
        return
    pick = Pick(await call.finder.locate(earlier.track), "played again", earlier.origin)
    await call.try_to_play(events.PlayNow(pick, earlier.number, call.request.stay_paused))


async def toggle(call: Call) -> None:
    state = call.runtime.state
    sounds = not state.in_force.paused and (state.now is not None or not state.steady)
    await (pause(call) if sounds else play(call))


async def pause(call: Call) -> None:
    await call.runtime.submit(events.Pause(True))


async def play(call: Call) -> Answer:
    """Several tracks open a station that carries on from them. One alone interrupts the station that is on."""
    found, is_tuned = call.found, call.runtime.state.station is not None
    chosen = picks(found.tracks, "your choice", follows_play=True)
    if len(chosen) > 1 or (chosen and not is_tuned):
        opening = Opening(None, None, (), found.typical, found.wish or Wish())
        left = sum(pick.follows_play for pick in call.runtime.state.queue)
        note = await open_station(call, events.Open(chosen[0], opening, chosen[1:]))
        return {"note": note or (f"it replaces the {left:,} left of what you played before" if left else None)}
    if not is_tuned:
        return await start(call)
    await (call.try_to_play(events.PlayNow(chosen[0])) if chosen else call.runtime.submit(events.Pause(False)))
    return {}


async def seek(call: Call) -> None:
    now = rules.current(call.runtime.state)
    position_s = _amount(call.request, now.position_s, now.track.duration_s or 0, "90, 1:30, 50%, +10 or -10")
    await call.runtime.submit(events.Seek(position_s))


async def volume(call: Call) -> None:
    if call.request.words:
        level = _amount(call.request, call.runtime.state.volume, 100, "0 to 100, +5 or -5")
        await call.runtime.submit(events.SetVolume(level))


def _amount(request: Request, current: float, whole: float, forms: str) -> float:
    found = re.fullmatch(r"([+-]?)((?:\d{1,4}:){0,2})(\d{1,9}(?:\.\d*)?)(%?)", request.words[0], re.ASCII)
    if not found:
        raise SkipplayError(f"{request.name} takes {forms}, not {request.words[0]}")
    amount = 0.0
    for part in f"{found[2]}{found[3]}".split(":"):
        amount = 60 * amount + float(part)
    amount *= whole / 100 if found[4] else 1
    return {"+": current + amount, "-": current - amount, "": amount}[found[1]]
