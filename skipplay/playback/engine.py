"""One libmpv instance, and the one thread that calls it. Any call may hang, on a drive or on the sound server."""

import logging
import os
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from skipplay.library.track import Place
from skipplay.playback import libmpv
from skipplay.playback.backend import Cue, End, Ended, Moved, Report, Started

_NO_DEVICE = -14


class Engine:
    """Its methods from `load` on are for `call` alone. An entry is mpv's number for one loading of one file."""

    def __init__(self, report: Callable[[Report], None], output: str, replaygain: str) -> None:
        self.mpv, self._report = libmpv.new_instance(output, replaygain), report
        self.output = output
        self.opened: deque[str] = deque(maxlen=4)  # the files that mpv may still be reading
        self._kinds = libmpv.load_library().MpvEventID
        self._calls: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._closed = False
        self._calling_since: float | None = None
        self._last_sign = 0.0
        self._cue: Cue | None = None  # None once it has ended
        self._entry = 0  # the cue's
        self._started = self._trying_the_device = False
        self._followers: dict[int, Place] = {}
        self._at = 0  # the entry that mpv is on
        self._sounding = False  # that entry
        self.mpv.register_event_callback(self._on_event)
        self.mpv.observe_property("time-pos", lambda _, position_s: self.call(partial(self._moved, position_s)))
        self._thread = threading.Thread(target=self._run, name="mpv", daemon=True)
        self._thread.start()

    def call(self, job: Callable[[], None]) -> None:
        self._calls.put(job)

    def stuck_for_s(self) -> float:
        """In one call, or with no sign of the sound that is due."""
        cue, now, since = self._cue, time.monotonic(), self._calling_since
        silent_s = now - self._last_sign if cue and not (cue.paused and self._started) else 0
        return max(silent_s, now - since if since else 0)

    def close(self, wait_s: float) -> None:
        """It reports nothing more, and ends as soon as it can."""
        self._closed = True
        self.call(lambda: None)
        self._thread.join(wait_s)

    def load(self, cue: Cue) -> None:
        follower = self._follower_on(cue.place) if not cue.position_s else None
        self._followers.clear()
        self._await(cue)
        if cue.paused:
            self.mpv.pause = True
        self._entry = follower or self._open(cue.place, "replace", cue.position_s)
        self.mpv.pause = cue.paused
        if self._sounding and self._at == self._entry:
            self._restarted()

    def seek(self, cue: Cue) -> None:
        if self._cue and self._cue.place == cue.place and self._started and self._playlist_entry() == self._entry:
            with suppress(SystemError):  # the file ended just now
                self.mpv.command("seek", f"{cue.place.start_s + cue.position_s:.3f}", "absolute+exact")
                self._await(cue)
                self._sounding = False
                return
        self.load(cue)

    def follow_with(self, place: Place | None) -> None:
        if self._cue and (place is None or list(self._followers.values())[-1:] != [place]):
            self.mpv.command("playlist-clear")
            self._followers = dict(list(self._followers.items())[-2:])  # mpv may have gone on to one just now
            if place:
                self._followers[self._open(place, "append", 0)] = place
            else:
                self._followers.clear()

    def set_paused(self, paused: bool) -> None:
        self._last_sign = time.monotonic()
        if self._cue:
            self._cue = self._cue._replace(paused=paused)
        self.mpv.pause = paused

    def set_volume(self, level: float) -> None:
        self.mpv.volume = level

    def set_output(self, output: str) -> None:
        self.stop()  # so that the old one is let go of
        libmpv.set_output(self.mpv, output)
        self.output = output

    def stop(self) -> None:
        self._cue = None
        self._followers.clear()
        self.mpv.command("stop")

    def _run(self) -> None:
        while True:
            job = self._calls.get()
            if self._closed:
                self.mpv.terminate()
                return
            self._calling_since = time.monotonic()
            try:
                job()
            except Exception:  # the thread must outlive whatever mpv makes of one file
                logging.exception("mpv refused a call")
                self._end(End.UNPLAYABLE)
            self._calling_since = None

    def _await(self, cue: Cue) -> None:
        self._last_sign = time.monotonic()
        self._cue, self._started, self._trying_the_device = cue, False, False

    def _open(self, place: Place, flags: str, position_s: float) -> int:
        if os.path.isabs(place.path):
            self.opened.append(place.path)
        bounds = {"start": place.start_s + position_s, "end": place.end_s}
        options = ",".join(f"{name}={seconds:.6f}" for name, seconds in bounds.items() if seconds)
        loaded = self.mpv.command("loadfile", url=os.fsencode(place.path), flags=flags, options=options)
        return int(loaded["playlist_entry_id"])

    def _playlist_entry(self) -> int | None:
        at = self.mpv.playlist_current_pos
        entry: int | None = self.mpv._get_property(f"playlist/{at}/id") if at >= 0 else None
        return entry

    def _follower_on(self, place: Place) -> int | None:
        """The entry that mpv has gone on to by itself, if that is `place`."""
        entry = self._playlist_entry() if place in self._followers.values() else None
        return entry if self._followers.get(entry or 0) == place else None

    def _on_event(self, event: Any) -> None:
        """On mpv's own thread, and `event` is valid only there."""
        kinds, kind = self._kinds, event.event_id.value
        if kind == kinds.START_FILE:
            self.call(partial(self._went_to, event.data.playlist_entry_id))
        elif kind == kinds.PLAYBACK_RESTART:
            self.call(self._restarted)
        elif kind == kinds.END_FILE and event.data.reason != event.data.ABORTED:
            failure = End.NO_DEVICE if event.data.error == _NO_DEVICE else End.UNPLAYABLE
            how = End.FINISHED if event.data.reason == event.data.EOF else failure
            self.call(partial(self._ended, event.data.playlist_entry_id, how))

    def _went_to(self, entry: int) -> None:
        self._at, self._sounding = entry, False

    def _restarted(self) -> None:
        self._sounding = bool(self.mpv.current_ao)  # with no device, this event comes just before the end
        if not self._sounding or self._cue is None or self._at != self._entry:
            return
        if self._trying_the_device:
            self._end(End.UNPLAYABLE)
            self.stop()
        elif not self._started:
            self._started, self._last_sign = True, time.monotonic()
            end_s = self._cue.place.end_s or self.mpv.duration
            self._tell(Started(self._cue.ticket, end_s and end_s - self._cue.place.start_s))

    def _moved(self, position_s: float | None) -> None:
        if self._cue and self._started and self._at == self._entry and position_s is not None:
            self._last_sign = time.monotonic()
            self._tell(Moved(self._cue.ticket, max(0, position_s - self._cue.place.start_s)))

    def _ended(self, entry: int, how: End) -> None:
        if entry == self._at:
            self._sounding = False
        if self._cue is None or entry != self._entry:
            return
        if how is End.NO_DEVICE and not self._trying_the_device:
            # mpv also blames the device for a damaged file that claims an impossible format.
            self._followers.clear()
            self._entry, self._trying_the_device = self._open(libmpv.silence(), "replace", 0), True
        else:
            self._end(how)

    def _end(self, how: End) -> None:
        cue, self._cue = self._cue, None
        if cue:
            self._tell(Ended(cue.ticket, how))

    def _tell(self, report: Report) -> None:
        if not self._closed:
            self._report(report)
