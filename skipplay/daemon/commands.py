"""What each command does to the player. The socket and MPRIS both come through `run`."""

import asyncio
import os
import re
import sqlite3
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any, NamedTuple

from skipplay.config import file
from skipplay.config.settings import LIVE, Settings, plain_key
from skipplay.daemon.finder import Finder
from skipplay.daemon.player import Player
from skipplay.daemon.status import status
from skipplay.errors import SkipplayError
from skipplay.library import names, seeds
from skipplay.library.index import Index
from skipplay.library.track import Track
from skipplay.protocol.commands import NO_LIBRARY, START_SETTINGS, TOO_LATE, Request
from skipplay.radio.plays import Verdict
from skipplay.stations import records, roots
from skipplay.stations.pick import Pick
from skipplay.text import nearest, printable

Reply = dict[str, Any]

_PLAN_WAIT_S = 3
_STATUS_WAIT_S = 1
_QUIT_WAIT_S = 2
_LONGEST_QUEUE = 100
_QUERIES = {"status", "subscribe", "search", "failed", *records.READERS}


class Order(NamedTuple):
    name: str
    words: list[str]
    options: dict[str, list[str]]
    tracks: list[Track]  # that the words or the seeds name


class Commands:
    """A command called `station switch` is the method `_station_switch`."""

    def __init__(self, player: Player, stop: Callable[[], Awaitable[None]]) -> None:
        self._player, self._stop = player, stop
        self.finder = Finder(player)
        self._back_from: tuple[int, int] | None = None  # the play that `previous` began, and the one it repeats
        self._closed = False

    async def run(self, request: Request) -> Reply:
        """Returns once the command has taken effect and the next tracks are chosen."""
        try:
            order = Order(*request[:3], await self._tracks_named(request))
            if request.name in _QUERIES:
                return self._reply(await self._dispatch(order))
            if request.name == "quit":  # it must work even if another command is stuck on a dead drive
                await self._player.until(lambda: not self._player.lock.locked(), _QUIT_WAIT_S)
                return self._reply(await self._dispatch(order))
            async with self._player.lock:
                return await self._change(order, request.on)
        except SkipplayError as error:
            return {"ok": False, "error": printable(str(error))}
        except (sqlite3.Error, OSError) as error:
            return {"ok": False, "error": printable(f"{request.name} failed: {error}; run skipplay doctor")}

    async def _change(self, order: Order, on: int | None) -> Reply:
        player = self._player
        if self._closed:
            raise SkipplayError("skipplay is stopping; run skipplay start")
        if on is not None and on != (player.now and player.now.play):
            raise SkipplayError(TOO_LATE)
        player.attend()
        try:
            reply = await self._dispatch(order)
            player.changed()
            if order.name != "start" or player.forecast.plan.measure:  # a cold start need only sound
                await player.forecast.settled(_PLAN_WAIT_S)
            return self._reply(reply)
        finally:
            asyncio.get_running_loop().call_soon(player.changed)  # once the lock is open

    def _reply(self, fields: Reply | None) -> Reply:
        return {"ok": True, "status": status(self._player), **(fields or {})}

    async def _tracks_named(self, request: Request) -> list[Track]:
        """Before the lock is taken, since a search may wait for the scan."""
        if request.name == "start":
            roots.remember(self._player.store, request.options.get("library", []), request.cwd)
            return await self.finder.resolve(request.options.get("seed", []), request.cwd, seeds.MOST_FROM_ONE)
        if request.name not in ("play", "queue", "station add") or not request.words:
            return []
        most = _LONGEST_QUEUE + 1 if request.name == "queue" else seeds.MOST_FROM_ONE
        tracks = await self.finder.resolve([" ".join(request.words)], request.cwd, most)
        await self.finder.follow_library([track for track in tracks if track.id is None])
        return tracks

    async def _dispatch(self, order: Order) -> Reply | None:
        player = self._player
        if order.name in records.READERS:
            return records.run(player.store, order.name, order.words)
        if order.name not in records.EDITORS:
            reply: Reply | None = await getattr(self, "_" + order.name.replace(" ", "_"))(order)
            return reply
        reply = records.run(player.store, order.name, order.words)
        if player.station is not None and not player.store.stations("WHERE id = ?", [player.station]):
            player.leave_station()
        player.replan(edited=order.name == "verdict", bans=order.name == "unban")
        return reply

    async def _changed_settings(self, changes: dict[str, object]) -> Settings:
        """What `set` cannot change is read from the config again, so that `index` and the daemon agree."""
        live = {key: getattr(self._player.settings, key) for key in LIVE}
        settings = replace(file.load(), **live).changed(changes)
        if "measure" in changes:
            settings.recipe.check_usable((await self.finder.read(Index.counts)).found)
        return settings

    async def _start(self, order: Order) -> Reply:
        player, options = self._player, order.options
        settings = await self._changed_settings({key: options[key][-1] for key in START_SETTINGS if key in options})
        name = options.get("station", [None])[-1]
        station = None if name is None else (records.named if "seed" in options else records.find)(player.store, name)
        name = records.free_name(player.store, name) if name is not None and not station else None
        tracks = order.tracks
        await player.configure(settings)
        if tracks:
            await player.open_station(tracks, station and station.id, name)
            self.finder.seed_folder = os.path.dirname(tracks[0].place.path)
            return {"note": await self.finder.follow_library([track for track in tracks if track.id is None])}
        station = station or player.store.last_station()
        known = [play.track for play in player.store.plays("station = ? AND seed LIMIT 100", [station and station.id])]
        self.finder.seed_folder = self.finder.seed_folder or (os.path.dirname(known[0].place.path) if known else None)
        lost = await self.finder.read(
            lambda index: [track for track in known if not (track.id and index.by_id(track.id))]
        )
        note = await self.finder.follow_library(lost)  # a seed from outside the library goes with the cache
        if not player.indexing.roots:
            raise SkipplayError(NO_LIBRARY)
        if station and station.id == player.station:
            await player.set_paused(False)
        else:
            await player.resume(station and station.id, self.finder.locate)
        return {"note": note}

    async def _station_switch(self, order: Order) -> Reply:
        return await self._start(order._replace(options={"station": [" ".join(order.words)]}))

    async def _station_add(self, order: Order) -> None:
        self._player.current()
        self._player.add_seeds(order.tracks)

    async def _move(self, intent: Verdict | None) -> None:
        self._player.current()
        await self._player.move_on(intent)

    async def _skip(self, _: Order) -> None:
        await self._move(Verdict.SKIPPED)

    async def _accept(self, _: Order) -> None:
        await self._move(Verdict.ACCEPTED)

    async def _next(self, _: Order) -> None:
        await self._move(None)

    async def _previous(self, _: Order) -> None:
        player, play = self._player, self._player.current().play
        if self._back_from and self._back_from[0] == play:
            play = self._back_from[1]
        earlier = player.store.last_played(player.station or 0, before=play)
        if earlier is None:
            await player.seek(0)
            return
        left = Pick(player.current().track, "where you were")
        await player.play_now(Pick(self.finder.locate(earlier.track), "played again"))
        player.set_queue((left, *player.queue[: _LONGEST_QUEUE - 1]))
        self._back_from = player.current().play, earlier.id

    async def _love(self, _: Order) -> Reply:
        self._player.love()
        return {"message": f"loved {self._player.current().track.name}"}

    async def _ban(self, _: Order) -> Reply:
        track = self._player.current().track
        await self._player.move_on(Verdict.SKIPPED, ban=self._player.store.ban)
        return {"message": f"banned {track.name}"}

    async def _ban_artist(self, order: Order) -> Reply:
        player, artist = self._player, printable(" ".join(order.words)).strip()
        playing = player.now.track.artists if player.now else ()
        if not artist and not (artist := "".join(player.current().track.artists[:1])):
            raise SkipplayError("this track has no artist tag; ban the track instead")
        if names.key(artist) in map(names.key, playing):
            await player.move_on(Verdict.SKIPPED, ban=lambda play: player.store.ban(play, artist))
        else:
            found = await self.finder.read(lambda index: index.search(artist, 200) or index.near_matches(artist))
            known = {names.key(name): name for track in found for name in track.artists}
            if names.key(artist) not in known:
                close = nearest(artist, known.values())
                raise SkipplayError(
                    f"no artist is called {artist}; "
                    + (f"did you mean {' or '.join(close)}?" if close else "check the spelling")
                )
            player.ban_elsewhere(artist := known[names.key(artist)])
        return {"message": f"banned {artist}"}

    async def _undo(self, _: Order) -> None:
        await self._player.undo(self.finder.locate)

    async def _toggle(self, order: Order) -> None:
        now = self._player.now
        await (self._pause if now and not now.paused else self._play)(order)

    async def _pause(self, _: Order) -> None:
        await self._player.set_paused(True)

    async def _play(self, order: Order) -> None:
        if order.words:
            await self._player.play_now(Pick(order.tracks[0], "your choice"))
        elif self._player.station is None:
            await self._start(order)
        else:
            await self._player.set_paused(False)

    async def _queue(self, order: Order) -> Reply:
        player = self._player
        player.current()
        picks = [Pick(track, "queued") for track in order.tracks]
        if len(player.queue) + len(picks) > _LONGEST_QUEUE:
            raise SkipplayError(f"the queue holds at most {_LONGEST_QUEUE} tracks; unqueue empties it")
        player.set_queue((*player.queue, *picks))
        return {"message": f"queued {picks[0].track.name}" + (f" and {len(picks) - 1} more" if picks[1:] else "")}

    async def _unqueue(self, _: Order) -> None:
        self._player.set_queue(())

    async def _seek(self, order: Order) -> None:
        now = self._player.current()
        await self._player.seek(_amount(order, now.position_s, now.track.duration_s or 0, "90, 1:30, 50%, +10 or -10"))

    async def _volume(self, order: Order) -> None:
        if order.words:
            self._player.set_volume(_amount(order, self._player.volume, 100, "0 to 100, +5 or -5"))

    async def _set(self, order: Order) -> Reply:
        key, value = plain_key(order.words[0]), " ".join(order.words[1:])
        if key not in LIVE:
            raise SkipplayError(f"set changes {', '.join(LIVE)}, not {order.words[0]}; the rest is in the config file")
        await self._player.configure(await self._changed_settings({key: value}))
        if key == "measure":
            await self.finder.follow_library()
        return {"message": f"{key} is {status(self._player).get(key, value)}"}

    async def _search(self, order: Order) -> Reply:
        tracks = await self.finder.read(lambda index: index.search(" ".join(order.words), 50))
        return {"tracks": [track.as_json() for track in tracks]}

    async def _failed(self, _: Order) -> Reply:
        failures = await self.finder.read(lambda index: index.failures(1000))
        return {"failed": [{"path": path, "reason": reason} for path, reason in failures]}

    async def _rescan(self, _: Order) -> None:
        await self._player.configure(await self._changed_settings({}))
        await self.finder.follow_library()
        self._player.indexing.scan(self._player.indexing.roots)

    async def _status(self, _: Order) -> None:
        """Wait briefly for a change that is under way, so that no half of it shows."""
        player = self._player
        await player.until(lambda: not player.lock.locked() and player.forecast.complete, _STATUS_WAIT_S)

    async def _subscribe(self, _: Order) -> None:
        """The server does the rest."""

    async def _quit(self, _: Order) -> None:
        if not self._closed:
            self._closed = True
            await self._stop()


def _amount(order: Order, current: float, whole: float, forms: str) -> float:
    found = re.fullmatch(r"([+-]?)((?:\d{1,4}:){0,2})(\d{1,9}(?:\.\d*)?)(%?)", order.words[0], re.ASCII)
    if not found:
        raise SkipplayError(f"{order.name} takes {forms}, not {order.words[0]}")
    amount = 0.0
    for part in f"{found[2]}{found[3]}".split(":"):
        amount = 60 * amount + float(part)
    amount *= whole / 100 if found[4] else 1
    return {"+": current + amount, "-": current - amount, "": amount}[found[1]]
