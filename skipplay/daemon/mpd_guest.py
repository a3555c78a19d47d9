"""The daemon as MPD's guest: its library, and loves and bans from MPD's other clients."""

import asyncio
import logging
import os
import sqlite3
import threading
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from skipplay.config.settings import Settings
from skipplay.daemon.commands import Commands
from skipplay.daemon.runtime import NewBackend, Runtime
from skipplay.errors import SkipplayError
from skipplay.library import playlists, seeds
from skipplay.library.index import consult, index_folder
from skipplay.library.track import Track, id_text
from skipplay.playback.mpd import folder, link
from skipplay.playback.mpd.backend import MpdBackend, listen
from skipplay.player import events
from skipplay.protocol.commands import parse
from skipplay.stations import judging, roots
from skipplay.stations.store import Store

CHANNEL = "skipplay"
# Whoever can reach MPD can send these, so none of them reads a file or changes a setting.
_MESSAGES = ("love", "unlove", "ban", "ban artist", "skip", "accept", "undo")
_DISLIKED, _LIKED = "0", "2"  # the values of the sticker, as myMPD has them


def with_music_folder(settings: Settings, store: Store) -> Settings:
    """It is remembered as a library folder, for the commands that need no daemon."""
    with link.connected(settings.host) as client:
        found = folder.find(client, settings.music_folder, [*settings.library, *roots.remembered(store)])
    roots.remember(store, [found])
    return replace(settings, music_folder=found)


def new_backend(settings: Settings) -> NewBackend:
    return lambda report, _: MpdBackend(report, settings.host, settings.music_folder or "", partial(identify, settings))


def identify(settings: Settings, path: str, start_s: float | None = None) -> Track | None:
    with suppress(OSError, SkipplayError):
        entry = playlists.entry_of(path, start_s)
        return next(iter(consult(index_folder(settings), lambda index: seeds.tracks_of(index, entry))), None)
    return None


class Remote:
    def __init__(self, runtime: Runtime, commands: Commands) -> None:
        self._runtime, self._commands, self._loop = runtime, commands, asyncio.get_running_loop()
        self._settings = runtime.state.settings
        arguments = [self._settings.host, self._begin, threading.Event(), "message", "sticker"]
        threading.Thread(target=listen, args=arguments, name="mpd's clients", daemon=True).start()

    def _begin(self, client: link.Client) -> Callable[[Sequence[str]], None]:
        client.subscribe(CHANNEL)
        likes = _likes(client)

        def take(changes: Sequence[str]) -> None:
            nonlocal likes
            for message in client.readmessages():
                if (words := " ".join(message["message"].lower().split())) in _MESSAGES:
                    self._wait_for(self._run(*words.split()))
            if "sticker" in changes:
                before, likes = likes, _likes(client)
                for uri in {uri for uri, _ in before.items() ^ likes.items()}:
                    if track := identify(self._settings, os.path.join(self._settings.music_folder or "", uri)):
                        self._wait_for(self._rate(track, before.get(uri), likes.get(uri)))

        return take

    def _wait_for(self, work: Coroutine[None, None, None]) -> None:
        try:
            asyncio.run_coroutine_threadsafe(work, self._loop).result()
        except (SkipplayError, sqlite3.Error) as error:
            logging.warning("a request from MPD failed: %s", error)

    async def _run(self, *words: str) -> None:
        if not (reply := await self._commands.run(parse(words)))["ok"]:
            raise SkipplayError(str(reply.get("error")))

    async def _rate(self, track: Track, before: str | None, like: str | None) -> None:
        def set_ban(store: Store, *, banned: bool) -> tuple[None, events.Command]:
            with store.changing():
                judging.set_ban(store, track, banned=banned)
            return None, events.Edited(log=True, bans=True)

        now = self._runtime.state.now
        sounds = now is not None and now.track.same_as(track)
        named = () if sounds else (track.place.path if track.id is None else id_text(track.id),)
        if like == _DISLIKED and sounds:
            await self._run("ban")
        elif _DISLIKED in (like, before):
            await self._runtime.edit(lambda _: self._runtime.journal.run(partial(set_ban, banned=like == _DISLIKED)))
        if _LIKED in (like, before) and like != _DISLIKED:
            await self._run("love" if like == _LIKED else "unlove", *named)


def _likes(client: link.Client) -> dict[str, str]:
    with suppress(link.Refused):  # it has no sticker file
        return {song["file"]: song["sticker"].partition("=")[2] for song in client.sticker_find("song", "", "like")}
    return {}
