"""Sound, through libmpv. Its thread only posts events to the loop."""

import asyncio
import io
import locale
import os
import wave
from collections.abc import Callable
from contextlib import closing, suppress
from enum import Enum
from typing import Any, NamedTuple

from skipplay.analysis.formats import DEMUXERS
from skipplay.errors import SkipplayError
from skipplay.library.track import Place

NO_LIBMPV = (
    "libmpv is missing; install it (Debian and Ubuntu: apt install libmpv2, Fedora: dnf install mpv-libs, "
    "Arch: pacman -S mpv, macOS: brew install mpv)"
)
_LOAD_TIMEOUT_S = 15
_NO_DEVICE = -14
_OPTIONS = {
    "video": "no",
    "audio-display": "no",
    "idle": "yes",
    "gapless-audio": "weak",
    "prefetch-playlist": "yes",
    "audio-client-name": "skipplay",
    # A file must never lead mpv to other files, to scripts or to the network.
    "access-references": "no",
    "demuxer": "lavf",
    "demuxer-lavf-o": f"format_whitelist=[{','.join(DEMUXERS)}]",
    "load-scripts": "no",
    "autoload-files": "no",
    "demuxer-max-bytes": "4MiB",
    "demuxer-max-back-bytes": "1MiB",
}
# Built-in scripts. Each costs a thread, and not every build has them.
_SCRIPTS = (
    "ytdl osc load-stats-overlay load-osd-console load-console load-auto-profiles load-select load-positioning "
    "load-commands load-context-menu"
)


class End(Enum):
    FINISHED = "it ended"
    UNPLAYABLE = "it is missing, or not audio that can be played"
    NO_DEVICE = "there is no sound device; connect one and press play, or use --audio-output null"


class Moved(NamedTuple):
    entry: int
    position_s: float  # in the file


class Ended(NamedTuple):
    entry: int
    how: End


def load_library() -> Any:
    try:
        import mpv
    except OSError:
        raise SkipplayError(NO_LIBMPV) from None
    locale.setlocale(locale.LC_NUMERIC, "C")
    return mpv


class Audio:
    """An entry is one loading of one file. Events name it, so that late ones can be told from current ones."""

    def __init__(self, notify: Callable[[Moved | Ended], None], *, output: str, replaygain: str) -> None:
        self._library, self._loop, self._notify = load_library(), asyncio.get_running_loop(), notify
        self._mpv = self._library.MPV(**_OPTIONS)
        for script in _SCRIPTS.split():
            with suppress(AttributeError):
                self._mpv[script] = False
        self._mpv["replaygain"] = "no" if replaygain == "off" else replaygain
        self.set_output(output)
        self._waiting: dict[int, asyncio.Future[End | None]] = {}
        self._queued: dict[int, Place] = {}
        self._entry, self._sounding = 0, False  # the event thread's alone
        self._mpv.register_event_callback(self._on_event)
        self._mpv.observe_property("time-pos", self._on_position)

    async def play(self, place: Place, position_s: float = 0, *, paused: bool = False) -> int | End:
        """The entry once it sounds, or why it does not."""
        self._queued.clear()
        if paused:
            self.set_paused(True)
        entry = self._load(place, "replace", position_s)
        self.set_paused(paused)
        ended = await self._started(entry)
        return End.UNPLAYABLE if ended is End.NO_DEVICE and await self.has_device() else ended or entry

    async def has_device(self) -> bool:
        """By playing silence. mpv also blames the device for a damaged file that claims an impossible format."""
        silence = io.BytesIO()
        with wave.open(silence, "wb") as out:
            out.setparams((1, 2, 44100, 0, "NONE", ""))
            out.writeframes(bytes(44100))
        self._queued.clear()
        ended = await self._started(self._load(Place(f"hex://{silence.getvalue().hex()}"), "replace", 0))
        self.stop()
        return ended is not End.NO_DEVICE

    def queue(self, place: Place | None) -> None:
        """What follows the current entry with no gap."""
        if place is None or list(self._queued.values())[-1:] != [place]:
            self._mpv.command("playlist-clear")
            self._queued = dict(list(self._queued.items())[-2:] if place else [])
            if place:
                self._queued[self._load(place, "append", 0)] = place

    def follower(self, place: Place) -> int | None:
        """After an end: the entry that mpv went on to, if that is `place`."""
        queued, self._queued = self._queued, {}
        at = self._mpv.playlist_current_pos
        entry = self._mpv._get_property(f"playlist/{at}/id") if at >= 0 else None
        return entry if queued.get(entry or 0) == place else None

    async def seek(self, entry: int, position_s: float) -> None:
        with suppress(SystemError):  # the file ended just now
            self._mpv.command("seek", f"{position_s:.3f}", "absolute+exact")
            if ended := await self._started(entry, timeout_s=2, or_else=None):
                self._notify(Ended(entry, ended))

    def stop(self) -> None:
        self._queued.clear()
        self._mpv.command("stop")

    def duration_s(self) -> float | None:
        duration: float | None = self._mpv.duration
        return duration

    def set_paused(self, paused: bool) -> None:
        self._mpv.pause = paused

    def set_volume(self, level: float) -> None:
        self._mpv.volume = level

    def set_output(self, output: str) -> None:
        try:
            self._mpv["ao"] = "" if output == "auto" else output
        except (ValueError, TypeError, AttributeError, RuntimeError):
            raise SkipplayError(f"mpv has no audio output {output}; try auto, pipewire, pulse, alsa or null") from None

    def close(self) -> None:
        self._mpv.terminate()

    def _load(self, place: Place, flags: str, position_s: float) -> int:
        bounds = {"start": place.start_s + position_s, "end": place.end_s}
        options = ",".join(f"{name}={seconds:.6f}" for name, seconds in bounds.items() if seconds)
        loaded = self._mpv.command("loadfile", url=os.fsencode(place.path), flags=flags, options=options)
        return int(loaded["playlist_entry_id"])

    async def _started(
        self, entry: int, timeout_s: float = _LOAD_TIMEOUT_S, or_else: End | None = End.UNPLAYABLE
    ) -> End | None:
        self._waiting[entry] = self._loop.create_future()
        try:
            async with asyncio.timeout(timeout_s):
                return await self._waiting[entry]
        except TimeoutError:
            return or_else
        finally:
            del self._waiting[entry]

    def _deliver(self, entry: int, ended: End | None) -> None:
        waiting = self._waiting.get(entry)
        if waiting and not waiting.done():
            waiting.set_result(ended)
        elif ended:
            self._notify(Ended(entry, ended))

    def _on_event(self, event: Any) -> None:
        kinds, kind = self._library.MpvEventID, event.event_id.value
        if kind in (kinds.START_FILE, kinds.SEEK, kinds.END_FILE):
            self._sounding = False
        if kind == kinds.START_FILE:
            self._entry = event.data.playlist_entry_id
        elif kind == kinds.PLAYBACK_RESTART and self._mpv.current_ao:  # with no device, it comes just before the end
            self._sounding = True
            self._loop.call_soon_threadsafe(self._deliver, self._entry, None)
        elif kind == kinds.END_FILE and event.data.reason != event.data.ABORTED:
            failure = End.NO_DEVICE if event.data.error == _NO_DEVICE else End.UNPLAYABLE
            how = End.FINISHED if event.data.reason == event.data.EOF else failure
            self._loop.call_soon_threadsafe(self._deliver, event.data.playlist_entry_id, how)

    def _on_position(self, _name: str, position_s: float | None) -> None:
        if self._sounding and position_s is not None:
            self._loop.call_soon_threadsafe(self._notify, Moved(self._entry, position_s))


def check_device(output: str) -> None:
    """For a command that has a terminal: the sound libraries' own complaints are kept off it."""

    async def found() -> bool:
        with closing(Audio(lambda _: None, output=output, replaygain="off")) as audio:
            return await audio.has_device()

    terminal = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        if not asyncio.run(found()):
            raise SkipplayError(End.NO_DEVICE.value.replace(" and press play", ""))
    finally:
        os.dup2(terminal, 2)
        os.close(terminal)
