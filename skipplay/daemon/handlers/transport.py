"""The commands that move about in the music, and judge nothing."""

import re
from collections.abc import Sequence

from skipplay.daemon.handlers.call import Call
from skipplay.daemon.handlers.stations import start
from skipplay.errors import SkipplayError
from skipplay.library.track import Track
from skipplay.player import events, rules
from skipplay.protocol.commands import Request
from skipplay.protocol.replies import Answer
from skipplay.stations import log
from skipplay.stations.pick import Origin, Pick


async def next_track(call: Call) -> None:
    await call.runtime.submit(events.Next())


async def previous(call: Call) -> None:
    now, station = rules.current(call.runtime.state), call.runtime.state.station
    assert station is not None
    earlier = await call.finder.from_store(lambda store: log.last_played(store, station, now.repeats or now.number))
    if earlier is None:
        await call.runtime.submit(events.Seek(0))
        return
    pick = Pick(await call.finder.locate(earlier.track), "played again", earlier.origin)
    await call.try_to_play(events.PlayNow(pick, earlier.number, call.request.stay_paused))


async def toggle(call: Call) -> None:
    state = call.runtime.state
    sounds = not state.in_force.paused and (state.now is not None or not state.steady)
    await (pause if sounds else play)(call)


async def pause(call: Call) -> None:
    await call.runtime.submit(events.Pause(True))


async def play(call: Call) -> None:
    if call.found.tracks:
        first, *others = _picks(call.found.tracks, "your choice")
        await call.try_to_play(events.PlayNow(first, followers=tuple(others)))
    elif call.runtime.state.station is None:
        await start(call)
    else:
        await call.runtime.submit(events.Pause(False))


async def queue(call: Call) -> Answer:
    first, *others = call.found.tracks
    await call.runtime.submit(events.Enqueue(_picks(call.found.tracks, "queued")))
    return {"message": f"queued {first.name}" + (f" and {len(others)} more" if others else "")}


async def unqueue(call: Call) -> None:
    await call.runtime.submit(events.EmptyQueue())


async def seek(call: Call) -> None:
    now = rules.current(call.runtime.state)
    position_s = _amount(call.request, now.position_s, now.track.duration_s or 0, "90, 1:30, 50%, +10 or -10")
    await call.runtime.submit(events.Seek(position_s))


async def volume(call: Call) -> None:
    if call.request.words:
        level = _amount(call.request, call.runtime.state.volume, 100, "0 to 100, +5 or -5")
        await call.runtime.submit(events.SetVolume(level))


def _picks(tracks: Sequence[Track], reason: str) -> tuple[Pick, ...]:
    is_album = len(tracks) > 1 and all(track.album and track.album == tracks[0].album for track in tracks)
    return tuple(Pick(track, reason, Origin.ALBUM if is_album else Origin.QUEUE) for track in tracks)


def _amount(request: Request, current: float, whole: float, forms: str) -> float:
    found = re.fullmatch(r"([+-]?)((?:\d{1,4}:){0,2})(\d{1,9}(?:\.\d*)?)(%?)", request.words[0], re.ASCII)
    if not found:
        raise SkipplayError(f"{request.name} takes {forms}, not {request.words[0]}")
    amount = 0.0
    for part in f"{found[2]}{found[3]}".split(":"):
        amount = 60 * amount + float(part)
    amount *= whole / 100 if found[4] else 1
    return {"+": current + amount, "-": current - amount, "": amount}[found[1]]
