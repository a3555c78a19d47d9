"""The commands that give verdicts, loves and bans, and take them back."""

import time

from skipplay.daemon.handlers.call import Call
from skipplay.errors import SkipplayError
from skipplay.library import names, words
from skipplay.library.index import Index, consult, index_folder
from skipplay.library.track import Track
from skipplay.player import events, rules, storing
from skipplay.player.events import Command
from skipplay.player.state import State
from skipplay.protocol.replies import Answer
from skipplay.radio.plays import Verdict
from skipplay.stations import judging
from skipplay.stations.bans import Bans
from skipplay.stations.store import Store
from skipplay.text import nearest, printable


async def skip(call: Call) -> None:
    await call.runtime.submit(events.Judge(call.on, Verdict.SKIPPED, call.request.stay_paused))


async def accept(call: Call) -> None:
    await call.runtime.submit(events.Judge(call.on, Verdict.ACCEPTED))


async def love(call: Call) -> Answer:
    if call.found.tracks:
        return await _love_named(call, call.found.tracks[0])
    track = rules.current(await call.runtime.submit(events.Love(call.on))).track
    banned = await call.finder.from_store(lambda store: Bans(store).cover(track))
    return {"message": f"loved {track.name}" + ("; a ban still keeps it off the radio, until unban" if banned else "")}


async def unlove(call: Call) -> Answer:
    def edit(store: Store, state: State) -> tuple[Answer, Command]:
        tracks = call.found.tracks or [rules.pressed(state, call.on).track]
        with store.changing():
            unloved = judging.unlove(store, tracks[0], state.now.number if state.now else None)
        message = f"no longer loved: {tracks[0].name}" if unloved else f"{tracks[0].name} was not loved"
        return {"message": message, "changed": unloved}, events.Edited(log=unloved)

    return await call.edit(edit)


async def ban(call: Call) -> Answer:
    track = rules.pressed(call.runtime.state, call.on).track
    await call.runtime.submit(events.BanTrack(call.on))
    return {"message": f"banned {track.name}"}


async def ban_artist(call: Call) -> Answer:
    state, wanted = call.runtime.state, printable(call.text).strip()
    if not wanted:
        artists = rules.pressed(state, call.on).track.artists
        if not artists:
            raise SkipplayError("this track has no artist tag; ban the track instead")
        artist = artists[0]
    else:
        artist = await _artist_called(call, wanted, state.now.track if state.now else None)
    await call.runtime.submit(events.BanArtist(call.on, artist))
    return {"message": f"banned {artist}"}


async def undo(call: Call) -> Answer:
    def edit(store: Store, state: State) -> tuple[Answer, Command]:
        what, undone = storing.undo(store, state)
        if play := undone.back_to:
            track = consult(index_folder(state.settings), lambda index: index.locate(play.track))
            undone = undone._replace(back_to=play._replace(track=track or play.track))
        return {"message": f"took back {printable(what)}"}, undone

    return await call.edit(edit)


async def _love_named(call: Call, track: Track) -> Answer:
    def edit(store: Store, state: State) -> tuple[Answer, Command]:
        with store.changing():
            is_new = judging.love_unheard(store, track, time.time())
        return {"message": f"loved {track.name}", "changed": is_new}, events.Edited(log=is_new)

    return await call.edit(edit)


async def _artist_called(call: Call, wanted: str, playing: Track | None) -> str:
    def look(index: Index) -> list[Track]:
        respelled = " ".join(words.respelled(index, word) or "" for word in wanted.split())
        return index.by_files(words.ranked(index, wanted, 200) or words.ranked(index, respelled, 200))

    found = await call.finder.from_index(look)
    known = {names.key(name): name for track in (*found, playing) if track for name in track.known_as}
    if names.key(wanted) not in known:
        close = nearest(wanted, known.values())
        hint = f"did you mean {' or '.join(close)}?" if close else "check the spelling"
        raise SkipplayError(f"no artist is called {wanted}; {hint}")
    return known[names.key(wanted)]
