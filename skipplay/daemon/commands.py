"""What each command does to the player. The socket and MPRIS both come through `run`."""

import asyncio
import os
import re
import sqlite3
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from skipplay.config.settings import LIVE, Settings, plain_key
from skipplay.daemon.player import Player
from skipplay.daemon.status import status
from skipplay.errors import SkipplayError
from skipplay.library import names, seeds
from skipplay.library.index import Index, index_folder, reading
from skipplay.library.track import Track
from skipplay.protocol.commands import NO_LIBRARY, START_SETTINGS, TOO_LATE, Request
from skipplay.radio.plays import Verdict
from skipplay.stations import records, roots
from skipplay.stations.pick import Pick
from skipplay.stations.store import Store
from skipplay.text import nearest, printable

Reply = dict[str, Any]
T = TypeVar("T")

_PLAN_WAIT_S = 3
_STATUS_WAIT_S = 1
_WORDS_WAIT_S = 15
_LONGEST_QUEUE = 100
_QUERIES = {"status", "subscribe", "search", "failed", *records.READERS}


class Commands:
    """A command called `station switch` is the method `_station_switch`."""

    def __init__(self, player: Player, stop: Callable[[], Awaitable[None]]) -> None:
        self._player, self._stop = player, stop
        self._seed_folder: str | None = None
        self._back_from: tuple[int, int] | None = None  # the play that `previous` began, and the one it repeats
        self._closed = False

    async def run(self, request: Request) -> Reply:
        """Returns once the command has taken effect and the next tracks are chosen."""
        player = self._player
        try:
            if request.name in _QUERIES:
                reply = await self._dispatch(request)
            else:
                async with player.lock:
                    if self._closed:
                        raise SkipplayError("skipplay is stopping; run skipplay start")
                    if request.on is not None and request.on != (player.now and player.now.play):
                        raise SkipplayError(TOO_LATE)
                    player.unattended = 0
                    try:
                        reply = await self._dispatch(request)
                    finally:
                        player.changed()
                    if request.name != "start" or player.forecast.plan.measure:  # a cold start need only sound
                        await player.forecast.settled(_PLAN_WAIT_S)
                    asyncio.get_running_loop().call_soon(player.changed)  # for those who wait for the lock to open
                    return {"ok": True, "status": status(player), **(reply or {})}
            return {"ok": True, "status": status(player), **(reply or {})}
        except SkipplayError as error:
            return {"ok": False, "error": printable(str(error))}
        except (sqlite3.Error, OSError) as error:
            return {"ok": False, "error": printable(f"{request.name} failed: {error}; run skipplay doctor")}

    async def follow_library(self, new_seeds: Sequence[Track] = ()) -> str | None:
        """Returns a note if the library had to be guessed."""

        def find() -> roots.Roots:
            with Store() as store:
                return roots.library(self._player.settings, store, self._seed_folder)

        library = await asyncio.to_thread(find)
        self._player.indexing.follow(library.folders, self._player.settings, new_seeds)
        return library.note

    async def _dispatch(self, request: Request) -> Reply | None:
        player = self._player
        if request.name in records.READERS:
            return records.run(player.store, request.name, request.words)
        if request.name not in records.EDITORS:
            reply: Reply | None = await getattr(self, "_" + request.name.replace(" ", "_"))(request)
            return reply
        reply = records.run(player.store, request.name, request.words)
        if player.station is not None and not player.store.stations("WHERE id = ?", [player.station]):
            player.leave_station()
        player.replan(edited=request.name == "verdict", bans=request.name == "unban")
        return reply

    async def _read(self, query: Callable[[Index], T]) -> T:
        def read() -> T:
            with reading(index_folder(self._player.settings)) as index:
                return query(index)

        return await asyncio.to_thread(read)

    async def _resolve(self, words: Sequence[str], cwd: str) -> list[Track]:
        indexing = self._player.indexing
        try:
            return await self._read(lambda index: seeds.resolve(index, words, cwd))
        except seeds.NoMatch:  # on a first run, the scan may be about to find it
            await self.follow_library()
            if not indexing.active:
                raise
        await self._player.until(lambda: not indexing.progress.scanning, _WORDS_WAIT_S)
        with suppress(seeds.NoMatch):
            return await self._read(lambda index: seeds.resolve(index, words, cwd))
        await self._player.until(lambda: not indexing.active, _WORDS_WAIT_S / 3)
        return await self._read(lambda index: seeds.resolve(index, words, cwd))

    async def _tracks(self, request: Request) -> list[Track]:
        tracks = await self._resolve([" ".join(request.words)], request.cwd)
        await self.follow_library([track for track in tracks if track.id is None])
        return tracks

    def _locate(self, track: Track) -> Track:
        with suppress(sqlite3.Error), reading(index_folder(self._player.settings)) as index:
            found = None if track.id is None else index.by_id(track.id)
            return found or track
        return track

    async def _changed_settings(self, changes: dict[str, object]) -> Settings:
        settings = self._player.settings.changed(changes)
        if "measure" in changes:
            settings.recipe.check_usable((await self._read(Index.counts)).found)
        return settings

    async def _start(self, request: Request) -> Reply:
        player, options = self._player, request.options
        settings = await self._changed_settings({key: options[key][-1] for key in START_SETTINGS if key in options})
        name = options.get("station", [None])[-1]
        station = None if name is None else (records.named if "seed" in options else records.find)(player.store, name)
        name = records.free_name(player.store, name) if name is not None and not station else None
        roots.remember(player.store, options.get("library", []), request.cwd)
        tracks = await self._resolve(options.get("seed", []), request.cwd)
        await player.configure(settings)
        if tracks:
            await player.open_station(tracks, station and station.id, name)
            self._seed_folder = os.path.dirname(tracks[0].place.path)
            return {"note": await self.follow_library([track for track in tracks if track.id is None])}
        station = station or player.store.last_station()
        known = [play.track for play in player.store.plays("station = ? AND seed LIMIT 100", [station and station.id])]
        self._seed_folder = self._seed_folder or (os.path.dirname(known[0].place.path) if known else None)
        lost = await self._read(lambda index: [track for track in known if not (track.id and index.by_id(track.id))])
        note = await self.follow_library(lost)  # a seed from outside the library goes with the cache
        if not player.indexing.roots:
            raise SkipplayError(NO_LIBRARY)
        if station and station.id == player.station:
            await player.set_paused(False)
        else:
            await player.resume(station and station.id, self._locate)
        return {"note": note}

    async def _station_switch(self, request: Request) -> Reply:
        return await self._start(request._replace(options={"station": [" ".join(request.words)]}))

    async def _station_add(self, request: Request) -> None:
        self._player.current()
        self._player.add_seeds(await self._tracks(request))

    async def _move(self, intent: Verdict | None) -> None:
        self._player.current()
        await self._player.move_on(intent)

    async def _skip(self, _: Request) -> None:
        await self._move(Verdict.SKIPPED)

    async def _accept(self, _: Request) -> None:
        await self._move(Verdict.ACCEPTED)

    async def _next(self, _: Request) -> None:
        await self._move(None)

    async def _previous(self, _: Request) -> None:
        player, play = self._player, self._player.current().play
        if self._back_from and self._back_from[0] == play:
            play = self._back_from[1]
        earlier = player.store.last_played(player.station or 0, before=play)
        if earlier is None:
            await player.seek(0)
            return
        await player.play_now(Pick(self._locate(earlier.track), "played again"))
        self._back_from = player.current().play, earlier.id

    async def _love(self, _: Request) -> None:
        with self._player.store.db:
            self._player.store.judge(self._player.current().play, Verdict.LOVED)
        self._player.replan()

    async def _ban(self, _: Request) -> None:
        await self._player.move_on(Verdict.SKIPPED, ban=self._player.store.ban)

    async def _ban_artist(self, request: Request) -> Reply:
        player, artist = self._player, printable(" ".join(request.words)).strip()
        playing = player.now.track.artists if player.now else ()
        if not artist and not (artist := "".join(player.current().track.artists[:1])):
            raise SkipplayError("this track has no artist tag; ban the track instead")
        if names.key(artist) in map(names.key, playing):
            await player.move_on(Verdict.SKIPPED, ban=lambda play: player.store.ban(play, artist))
        else:
            found = await self._read(lambda index: index.search(artist, 200) or index.near_matches(artist))
            known = {names.key(name): name for track in found for name in track.artists}
            if names.key(artist) not in known:
                close = nearest(artist, known.values())
                raise SkipplayError(
                    f"no artist is called {artist}; "
                    + (f"did you mean {' or '.join(close)}?" if close else "check the spelling")
                )
            with player.store.db:
                player.store.ban(None, artist := known[names.key(artist)])
            player.replan(bans=True)
        return {"message": f"banned {artist}"}

    async def _undo(self, _: Request) -> None:
        await self._player.undo(self._locate)

    async def _toggle(self, request: Request) -> None:
        now = self._player.now
        await (self._pause if now and not now.paused else self._play)(request)

    async def _pause(self, _: Request) -> None:
        await self._player.set_paused(True)

    async def _play(self, request: Request) -> None:
        if request.words:
            await self._player.play_now(Pick((await self._tracks(request))[0], "your choice"))
        elif self._player.station is None:
            await self._start(request)
        else:
            await self._player.set_paused(False)

    async def _queue(self, request: Request) -> Reply:
        player = self._player
        player.current()
        picks = [Pick(track, "queued") for track in await self._tracks(request)]
        if len(player.queue) + len(picks) > _LONGEST_QUEUE:
            raise SkipplayError(f"the queue holds at most {_LONGEST_QUEUE} tracks; unqueue empties it")
        player.queue += tuple(picks)
        player.replan()
        return {"message": f"queued {picks[0].track.name}" + (f" and {len(picks) - 1} more" if picks[1:] else "")}

    async def _unqueue(self, _: Request) -> None:
        self._player.queue = ()
        self._player.replan()

    async def _seek(self, request: Request) -> None:
        now = self._player.current()
        await self._player.seek(
            _amount(request, now.position_s, now.track.duration_s or 0, "90, 1:30, 50%, +10 or -10")
        )

    async def _volume(self, request: Request) -> None:
        self._player.set_volume(_amount(request, self._player.volume, 100, "0 to 100, +5 or -5"))

    async def _set(self, request: Request) -> Reply:
        key, value = plain_key(request.words[0]), " ".join(request.words[1:])
        if key not in LIVE:
            raise SkipplayError(
                f"set changes {', '.join(LIVE)}, not {request.words[0]}; the rest is in the config file"
            )
        await self._player.configure(await self._changed_settings({key: value}))
        if key == "measure":
            await self.follow_library()
        return {"message": f"{key} is {value}"}

    async def _search(self, request: Request) -> Reply:
        tracks = await self._read(lambda index: index.search(" ".join(request.words), 50))
        return {"tracks": [track.as_json() for track in tracks]}

    async def _failed(self, _: Request) -> Reply:
        failures = await self._read(lambda index: index.failures(1000))
        return {"failed": [{"path": path, "reason": reason} for path, reason in failures]}

    async def _rescan(self, _: Request) -> None:
        await self.follow_library()
        self._player.indexing.scan(self._player.indexing.roots)

    async def _status(self, _: Request) -> None:
        """Wait briefly for a change that is under way, so that no half of it shows."""
        player = self._player
        await player.until(lambda: not player.lock.locked() and player.forecast.complete, _STATUS_WAIT_S)

    async def _subscribe(self, _: Request) -> None:
        """The server does the rest."""

    async def _quit(self, _: Request) -> None:
        self._closed = True
        await self._stop()


def _amount(request: Request, current: float, whole: float, forms: str) -> float:
    found = re.fullmatch(r"([+-]?)((?:\d{1,4}:){0,2})(\d{1,9}(?:\.\d*)?)(%?)", request.words[0], re.ASCII)
    if not found:
        raise SkipplayError(f"{request.name} takes {forms}, not {request.words[0]}")
    amount = 0.0
    for part in f"{found[2]}{found[3]}".split(":"):
        amount = 60 * amount + float(part)
    amount *= whole / 100 if found[4] else 1
    return {"+": current + amount, "-": current - amount, "": amount}[found[1]]
