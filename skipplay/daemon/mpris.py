"""MPRIS, for media keys, desktop widgets and scrobblers. Every change goes through the socket's commands."""

import asyncio
import logging
import os
import pathlib
import zlib
from contextlib import suppress
from typing import Annotated, Any

from dbus_fast import AuthError, DBusError, NameFlag, PropertyAccess, RequestNameReply, Variant
from dbus_fast.aio import MessageBus
from dbus_fast.annotations import DBusBool, DBusDict, DBusDouble, DBusInt64, DBusObjectPath, DBusSignature, DBusStr
from dbus_fast.service import ServiceInterface, dbus_method, dbus_property, dbus_signal

from skipplay import places
from skipplay.daemon.commands import Commands
from skipplay.daemon.runtime import Runtime
from skipplay.daemon.threads import in_thread
from skipplay.library.covers import read_cover
from skipplay.library.listed import path_of_uri
from skipplay.player import moves
from skipplay.player.state import Repeat
from skipplay.protocol.commands import Request
from skipplay.text import printable

_NAME = "org.mpris.MediaPlayer2"
_PATH = "/org/mpris/MediaPlayer2"
_MICROSECONDS = 1_000_000
_LOOPS = {Repeat.OFF: "None", Repeat.QUEUE: "Playlist", Repeat.TRACK: "Track"}
_READ = PropertyAccess.READ
DBusStrings = Annotated[list[str], DBusSignature("as")]


async def serve(runtime: Runtime, commands: Commands) -> None:
    try:
        bus = await MessageBus().connect()
    except (OSError, ValueError, EOFError, DBusError, AuthError) as error:
        logging.info("no session bus, so no media keys: %s", error)
        return
    bus.export(_PATH, _Application(commands))
    bus.export(_PATH, _Transport(runtime, commands))
    if await bus.request_name(f"{_NAME}.skipplay", NameFlag.DO_NOT_QUEUE) != RequestNameReply.PRIMARY_OWNER:
        await bus.request_name(f"{_NAME}.skipplay.instance{os.getpid()}")
    with suppress(OSError, EOFError):
        await bus.wait_for_disconnect()  # type: ignore[no-untyped-call]


class _Interface(ServiceInterface):
    def __init__(self, name: str, commands: Commands) -> None:
        super().__init__(name)
        self._commands = commands

    async def _run(self, name: str, *words: str, **options: list[str]) -> None:
        """The specification has a call that cannot be honoured do nothing, and keeps a paused player paused."""
        await self._commands.run(Request(name, list(words), options, stay_paused=True))


class _Application(_Interface):
    def __init__(self, commands: Commands) -> None:
        super().__init__(_NAME, commands)

    @dbus_method()
    def Raise(self) -> None:
        """There is no window to raise, as CanRaise says."""

    @dbus_method()
    async def Quit(self) -> None:
        await self._run("quit")

    @dbus_property(_READ)
    def CanQuit(self) -> DBusBool:
        return True

    @dbus_property(_READ)
    def CanRaise(self) -> DBusBool:
        return False

    @dbus_property(_READ)
    def HasTrackList(self) -> DBusBool:
        return False

    @dbus_property(_READ)
    def Identity(self) -> DBusStr:
        return "skipplay"

    @dbus_property(_READ)
    def SupportedUriSchemes(self) -> DBusStrings:
        return ["file"]

    @dbus_property(_READ)
    def SupportedMimeTypes(self) -> DBusStrings:
        return [
            f"audio/{kind}" for kind in ("mpeg", "flac", "ogg", "opus", "mp4", "aac", "x-wav", "x-aiff", "x-ms-wma")
        ]


class _Transport(_Interface):
    _SIGNALLED = (
        "PlaybackStatus",
        "Metadata",
        "Volume",
        "LoopStatus",
        "CanGoNext",
        "CanGoPrevious",
        "CanPause",
        "CanSeek",
    )

    def __init__(self, runtime: Runtime, commands: Commands) -> None:
        super().__init__(f"{_NAME}.Player", commands)
        self._runtime = runtime
        self._told: dict[str, Any] = {}
        self._seeks = 0
        self._stopped_in: int | None = None  # the play that Stop rewound
        self._art: tuple[str, str | None] = ("", None)  # the track's path, and its picture's URL
        self._art_wanted = ""
        self._fetching: asyncio.Task[None] | None = None
        runtime.listeners.append(self._on_change)
        self._on_change()

    @dbus_method()
    async def Next(self) -> None:
        await self._run("skip")

    @dbus_method()
    async def Previous(self) -> None:
        await self._run("previous")

    @dbus_method()
    async def Pause(self) -> None:
        await self._run("pause")

    @dbus_method()
    async def PlayPause(self) -> None:
        await self._run("toggle")

    @dbus_method()
    async def Play(self) -> None:
        await self._run("play")

    @dbus_method()
    async def Stop(self) -> None:
        await self._run("pause")
        await self._run("seek", "0")
        self._stopped_in = self._runtime.state.now.number if self._runtime.state.now else None
        self._on_change()

    @dbus_method()
    async def Seek(self, Offset: DBusInt64) -> None:
        await self._run("seek", f"{max(-1e8, min(1e8, Offset / _MICROSECONDS)):+.6f}")

    @dbus_method()
    async def SetPosition(self, TrackId: DBusObjectPath, Position: DBusInt64) -> None:
        now = self._runtime.state.now
        if now and TrackId == self._track_id() and 0 <= Position <= (now.track.duration_s or 0) * _MICROSECONDS:
            await self._run("seek", f"{Position / _MICROSECONDS:.6f}")

    @dbus_method()
    async def OpenUri(self, Uri: DBusStr) -> None:
        if not Uri.startswith("file://"):
            raise DBusError("org.freedesktop.DBus.Error.NotSupported", "skipplay opens only file:// URIs")
        await self._run("start", seed=[path_of_uri(Uri)])

    @dbus_signal()
    def Seeked(self) -> DBusInt64:
        return int(self.Position)

    @dbus_property(_READ)
    def PlaybackStatus(self) -> DBusStr:
        now = self._runtime.state.now
        if now and not self._runtime.state.in_force.paused:
            self._stopped_in = None
            return "Playing"
        return "Paused" if now and now.number != self._stopped_in else "Stopped"

    @dbus_property(_READ)
    def Metadata(self) -> DBusDict:
        metadata = {"mpris:trackid": Variant("o", self._track_id())}
        if now := self._runtime.state.now:
            track, tags = now.track, now.track.tags
            metadata["xesam:userRating"] = Variant("d", 1.0 if now.record.loved else 0.0)
            fields = {
                "xesam:title": ("s", printable(track.title)),
                "xesam:artist": ("as", list(map(printable, track.artists))),
                "xesam:album": ("s", printable(track.album)),
                "xesam:albumArtist": ("as", [printable(tags.album_artist)] if tags.album_artist else []),
                "xesam:trackNumber": ("i", tags.number),
                "xesam:discNumber": ("i", tags.disc),
                "xesam:genre": ("as", list(map(printable, tags.genres))),
                "xesam:composer": ("as", list(map(printable, tags.composers))),
                "xesam:url": ("s", pathlib.Path(track.place.path).as_uri()),
                "mpris:length": ("x", int((track.duration_s or 0) * _MICROSECONDS)),
                "mpris:artUrl": ("s", self._art[0] == track.place.path and self._art[1]),
            }
            metadata |= {key: Variant(kind, value) for key, (kind, value) in fields.items() if value}
        return metadata

    @dbus_property()
    def Volume(self) -> DBusDouble:
        return self._runtime.state.volume / 100

    @Volume.setter
    async def _set_volume(self, level: DBusDouble) -> None:
        await self._run("volume", f"{100 * min(1, max(0, level)):.2f}")

    @dbus_property()
    def LoopStatus(self) -> DBusStr:
        return _LOOPS[self._runtime.state.repeat]

    @LoopStatus.setter
    async def _set_loop(self, loop: DBusStr) -> None:
        await self._run("repeat", next((mode for mode, name in _LOOPS.items() if name == loop), loop))

    @dbus_property()
    def Rate(self) -> DBusDouble:
        return 1.0

    @Rate.setter
    async def _set_rate(self, rate: DBusDouble) -> None:
        if not rate:
            await self._run("pause")

    @dbus_property(_READ)
    def MinimumRate(self) -> DBusDouble:
        return 1.0

    @dbus_property(_READ)
    def MaximumRate(self) -> DBusDouble:
        return 1.0

    @dbus_property(_READ)
    def Position(self) -> DBusInt64:
        return int(self._runtime.state.now.position_s * _MICROSECONDS) if self._runtime.state.now else 0

    @dbus_property(_READ)
    def CanGoNext(self) -> DBusBool:
        return self._runtime.state.now is not None

    @dbus_property(_READ)
    def CanGoPrevious(self) -> DBusBool:
        return self._runtime.state.now is not None

    @dbus_property(_READ)
    def CanPause(self) -> DBusBool:
        return self._runtime.state.now is not None

    @dbus_property(_READ)
    def CanSeek(self) -> DBusBool:
        return self._runtime.state.now is not None

    @dbus_property(_READ)
    def CanPlay(self) -> DBusBool:
        return True  # with no track, it resumes the last station

    @dbus_property(_READ)
    def CanControl(self) -> DBusBool:
        return True

    def _track_id(self) -> str:
        return (
            f"/skipplay/play/{self._runtime.state.now.number}"
            if self._runtime.state.now
            else f"{_PATH}/TrackList/NoTrack"
        )

    def _on_change(self) -> None:
        state = self._runtime.state
        if moves.is_passing(state):  # widgets would flicker
            return
        now = state.now
        if now and now.track.place.path != self._art_wanted:
            self._art_wanted = now.track.place.path
            self._fetching = asyncio.create_task(self._fetch_art(now.track.place.path))
        values = {name: getattr(self, name) for name in self._SIGNALLED}
        if changed := {name: value for name, value in values.items() if self._told.get(name) != value}:
            self._told = values
            self.emit_properties_changed(changed)
        if self._seeks != self._runtime.state.seeks:
            self._seeks = self._runtime.state.seeks
            self.Seeked()

    async def _fetch_art(self, path: str) -> None:
        url = await in_thread(lambda: _cover_url(path))
        if path == self._art_wanted:
            self._art = path, url
            self._on_change()


def _cover_url(path: str) -> str | None:
    """Widgets cache by URL, so each picture gets its own name. Only the latest is kept."""
    if (picture := read_cover(path)) is None:
        return None
    try:
        folder = pathlib.Path(places.private(places.cache_folder()))
        file = folder / f"cover-{zlib.crc32(picture):08x}.{'png' if picture[1:4] == b'PNG' else 'jpg'}"
        for old in set(folder.glob("cover-*")) - {file}:
            old.unlink()
        if not file.exists():
            file.write_bytes(picture)
    except OSError:
        return None
    return file.as_uri()
