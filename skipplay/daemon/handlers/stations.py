"""The commands that open, resume and edit stations."""

import asyncio
import os
from functools import partial

from skipplay import places
from skipplay.daemon.handlers.call import Call
from skipplay.daemon.handlers.library import configure
from skipplay.errors import NO_LIBRARY, SkipplayError
from skipplay.player import events
from skipplay.player.events import Command
from skipplay.player.state import Opening, State
from skipplay.protocol.commands import NO_LIBRARY_YET, START_SETTINGS, Kind
from skipplay.protocol.replies import Answer
from skipplay.stations import commands, directory, log
from skipplay.stations.asking import Asking
from skipplay.stations.bans import Bans
from skipplay.stations.directory import Station
from skipplay.stations.log import Logged
from skipplay.stations.pick import Origin, Pick
from skipplay.stations.store import StationId, Store
from skipplay.stations.wish import Found, Wish

_MOST_SEEDS = 100  # that are checked for having been analysed


async def start(call: Call) -> Answer:
    options, name, found = call.request.options, call.request.option("station"), call.found
    player = call.runtime.state.settings.player
    if (call.request.option("player") or player).lower() != player:
        raise SkipplayError(f"this daemon plays through {player}; quit it, and start again")
    station = await call.finder.station_to_start(call.request)
    is_unasked = name is None and not (found.tracks or found.typical) and call.runtime.state.station is None
    if is_unasked and (playing := await asyncio.wrap_future(call.runtime.backend.playing())):
        station, found = None, found._replace(tracks=(playing,))
    if name is not None and station is None:
        name = await call.finder.from_store(partial(directory.free_name, name=name))
    await configure(call, {key: options[key][-1] for key in START_SETTINGS if key in options}, read_config=True)
    if not (station or found.tracks or found.typical):
        found = await call.finder.ask(Asking.by_taste)
    if found.tracks or found.typical:
        return await _seed(call, found, station.id if station else None, name)
    note = await _follow_seeds_of(call, station)
    if not call.runtime.indexing.roots:
        raise SkipplayError(NO_LIBRARY_YET, NO_LIBRARY)
    if station and station.id == call.runtime.state.station:
        if found.wish:
            await station_add(call)
        await call.runtime.submit(events.Pause(False))
    elif station and found.wish:  # the track that it was left at may be outside the new limit
        await _resume(call, station._replace(wish=found.wish, playing=None))
    else:
        await _resume(call, station)
    return {"note": note}


async def station_switch(call: Call) -> Answer:
    return await start(call._replace(request=call.request._replace(words=[], options={"station": [call.text]})))


async def station_add(call: Call) -> None:
    await call.runtime.submit(events.AddSeeds(call.found.tracks, call.found.typical, call.found.wish))


async def in_the_store(call: Call) -> Answer:
    request = call.request
    if request.kind is Kind.QUERY:
        return await call.finder.from_store(lambda store: commands.run(store, request))

    def edit(store: Store, state: State) -> tuple[Answer, Command]:
        answer = commands.run(store, request)
        deleted = state.station is not None and directory.get(store, state.station).deleted
        return answer, events.Edited(request.name in ("verdict", "taste forget"), request.name == "unban", deleted)

    return await call.edit(edit)


async def restore(call: Call) -> Answer:
    runtime, path = call.runtime, places.typed(call.text, call.request.cwd)
    before = runtime.state
    message = await runtime.edit(lambda _: runtime.journal.restore(path))
    await call.finder.follow_library()
    if before.now and runtime.indexing.roots and (station := await call.finder.from_store(directory.to_resume)):
        await _resume(call, station)
        if before.in_force.paused:
            await runtime.submit(events.Pause(True))
    return {"message": message}


async def open_station(call: Call, command: events.Open) -> str | None:
    """An unnamed station that was opened the same way goes on. Returns a note on the library."""
    first, opening = command.first.track, command.opening
    if opening.station is None and opening.name is None:
        same = await call.finder.from_store(lambda store: directory.opened_with(store, opening.wish))
        command = command._replace(opening=opening._replace(station=same))
    await call.try_to_play(command)
    call.finder.seed_folder = os.path.dirname(first.place.path)
    return await call.finder.follow_library(Found((first, *opening.more_seeds), opening.typical).unanalysed)


async def _seed(call: Call, found: Found, station: StationId | None, name: str | None) -> Answer:
    if found.tracks:
        first, typical = Pick(found.tracks[0], "the seed", Origin.SEED), found.typical
    else:
        first, typical = Pick(found.typical[0], "typical of the station", Origin.RADIO), found.typical[1:]
    opening = Opening(station, name, found.tracks[1:], typical, found.wish or Wish())
    note = await open_station(call, events.Open(first, opening))
    if queued := len(call.runtime.state.queue):
        note = note or f"the station goes on after the queue, which holds {queued:,}; queue clear empties it"
    return {"note": note, "reading": found.reading}


async def _follow_seeds_of(call: Call, station: Station | None) -> str | None:
    """A seed from outside the library goes with the cache, and is then analysed again."""
    finder = call.finder
    known = await finder.from_store(lambda store: log.seeds(store, station.id, _MOST_SEEDS)) if station else []
    if known and not finder.seed_folder:
        finder.seed_folder = os.path.dirname(known[0].place.path)
    lost = await finder.from_index(lambda index: [track for track in known if not index.locate(track)])
    return await finder.follow_library([track._replace(stamp="") for track in lost])


async def _resume(call: Call, station: Station | None) -> None:
    def last_play(store: Store) -> Logged | None:
        play = log.get(store, station.playing) if station and station.playing else None
        return play if play and not Bans(store).cover(play.track) else None

    if play := await call.finder.from_store(last_play):
        play = play._replace(track=await call.finder.locate(play.track))
    await call.runtime.submit(events.Resume(station, play))
