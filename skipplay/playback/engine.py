"""One libmpv instance, and the one thread that calls it. Any call may hang, on a drive or on the sound server."""

import logging
import math
import os
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from skipplay.library.track import Place
from skipplay.playback import filters, libmpv
from skipplay.playback.backend import Cue, End, Ended, Moved, Report, Started

_NO_DEVICE = -14
_DECLICK_S = 0.02
_LATE_S = 10


class _Follower(NamedTuple):
    place: Place
    gain_db: float | None


class Engine:
    """Its methods from `load` on are for `call` alone. An entry is mpv's number for one loading of one file."""

    def __init__(self, report: Callable[[Report], None], output: str) -> None:
        self.mpv, self._report = libmpv.new_instance(output), report
        self.output = output
        self.device = ""  # mpv's name for the output that it used last
        self.hurry = threading.Event()  # cuts a fade short, until the next load
        self.opened: deque[str] = deque(maxlen=4)  # the files that mpv may still be reading
        self._kinds = libmpv.load_library().MpvEventID
        self._calls: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._closed = False
        self._calling_since: float | None = None
        self._last_sign = 0.0
        self._cue: Cue | None = None  # None once it has ended
        self._entry = 0  # the cue's
        self._started = self._trying_the_device = False
        self._followers: dict[int, _Follower] = {}
        self._gain_db: float | None = None
        self._position_s = 0.0
        self._silent_from_s = math.inf  # where a planned fade ends
        self._late_s: float | None = None  # the time at which a recorded stream begins, once that is known
        self._held = False  # it has faded for a pause, and so has gone on past its position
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
        self.hurry.set()
        self.call(lambda: None)
        self._thread.join(wait_s)

    def load(self, cue: Cue, gain_db: float | None = None, fade_in_s: float = 0) -> None:
        entry = self._follower_on(cue.place) if not cue.position_s else None
        self._gain_db = self._followers[entry].gain_db if entry else gain_db
        self._followers.clear()
        self.hurry.clear()
        self._late_s = self._late_s if entry == self._entry else None
        self._await(cue)
        if cue.paused:
            self.mpv.pause = True
        self._entry = entry or self._open(cue.place, "replace", cue.position_s, gain_db, fade_in_s)
        self.mpv.pause = cue.paused
        if self._sounding and self._at == self._entry:
            self._restarted()

    def take_over(self, cue: Cue, gain_db: float | None) -> None:
        """The track that it has begun already is now this one."""
        if self._cue is None:
            self.load(cue, gain_db)
        else:
            self._cue, self._started = cue, False
            if self._sounding:
                self._restarted()

    def seek(self, cue: Cue) -> None:
        """It undoes any fade."""
        if self._cue and self._cue.place == cue.place and self._started and self._playlist_entry() == self._entry:
            with suppress(SystemError):  # the file ended just now
                self._late_s = self._late_s or 0
                start_s = self._late_s + cue.place.start_s + cue.position_s
                self.mpv.command("seek", f"{start_s:.3f}", "absolute+exact")
                self.mpv.command("af", "set", self._filters(self._gain_db, start_s, filters.BRIEF_S))
                self._await(cue)
                self._end_where_due()
                self._sounding = False
                self.mpv.pause = cue.paused
                return
        self._followers.clear()
        self.load(cue, self._gain_db)

    def follow_with(self, place: Place | None, gain_db: float | None = None) -> None:
        """The next part of the same file is played through, at the same gain. No other may start inside a file."""
        wanted = _Follower(place, gain_db) if place else None
        if self._cue is None or (wanted and list(self._followers.values())[-1:] == [wanted]):
            return
        self.mpv.command("playlist-clear")
        self._followers.pop(self._entry, None)
        self._followers = dict(list(self._followers.items())[-2:])  # mpv may have gone on to one just now
        if wanted and self._cue.place.runs_into(wanted.place):
            self._followers[self._entry] = _Follower(wanted.place, self._gain_db)
        elif wanted and not wanted.place.start_s:  # seeking to its start would drop the end of this one
            self._followers[self._open(wanted.place, "append", 0, gain_db, 0)] = wanted
        else:
            self._followers.clear()
        self._end_where_due()

    def fade_between(self, start_s: float, end_s: float) -> None:
        """The track ends there."""
        if self._cue:
            offset_s, self._silent_from_s = self._cue.place.start_s, end_s
            self.mpv.command("af", "add", filters.fade_out(offset_s + start_s, offset_s + end_s))
            self._end_where_due()

    def leave(self) -> None:
        """Fade briefly, and stop."""
        self._fade_out()
        self.stop()

    def set_paused(self, paused: bool) -> None:
        if self._cue:
            self._cue = self._cue._replace(paused=paused)
        if paused and self._cue and self._started:
            self._held = self._fade_out() or self._held
        if self._cue and self._held and not paused:
            self.seek(self._cue._replace(position_s=self._position_s))
        self.mpv.pause = paused
        self._last_sign = time.monotonic()

    def set_volume(self, level: float) -> None:
        self.mpv.volume = level

    def set_output(self, output: str) -> None:
        self.stop()  # so that the old one is let go of
        libmpv.set_output(self.mpv, output)
        self.output = output

    def stop(self) -> None:
        self._cue, self._sounding = None, False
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
        self._position_s, self._silent_from_s, self._held = cue.position_s, math.inf, False
        self.mpv.keep_open = "no"

    def _fade_out(self) -> bool:
        """Returns once it is silent, and whether it had to fade for that."""
        if not self._sounding or self.mpv.pause or self._position_s >= self._silent_from_s:
            return False
        self.mpv.keep_open = "always"  # the file may end meanwhile
        self.mpv.command("af", "add", filters.fade_out_at_once())
        self.hurry.wait(filters.LAG_S + filters.BRIEF_S)
        return True

    def _end_where_due(self) -> None:
        assert self._cue is not None
        place, through = self._cue.place, self._followers.get(self._entry)
        end_s = through.place.end_s if through else place.end_s
        if self._silent_from_s < math.inf:
            end_s = place.start_s + self._silent_from_s
        if self._at == self._entry:
            self.mpv.end = f"{end_s:.6f}" if end_s else "none"

    def _filters(self, gain_db: float | None, start_s: float, fade_in_s: float) -> str:
        fade_in_s = max(fade_in_s, _DECLICK_S if start_s else 0)
        return filters.chain(gain_db, start_s, fade_in_s, old_ffmpeg=libmpv.has_old_ffmpeg())

    def _open(self, place: Place, flags: str, position_s: float, gain_db: float | None, fade_in_s: float) -> int:
        """Options that are given here end with the file, even if they are changed meanwhile."""
        if os.path.isabs(place.path):
            self.opened.append(place.path)
        start_s = place.start_s + position_s
        chain = self._filters(gain_db, start_s, fade_in_s)
        options = [f"af=%{len(chain)}%{chain}", f"end={place.end_s:.6f}" if place.end_s else "end=none"]
        options += [f"start={start_s:.6f}"] if start_s else []
        loaded = self.mpv.command("loadfile", url=os.fsencode(place.path), flags=flags, options=",".join(options))
        return int(loaded["playlist_entry_id"])

    def _playlist_entry(self) -> int | None:
        at = self.mpv.playlist_current_pos
        entry: int | None = self.mpv._get_property(f"playlist/{at}/id") if at >= 0 else None
        return entry

    def _follower_on(self, place: Place) -> int | None:
        """The entry that mpv has gone on to by itself, if that is `place`."""
        entries = [entry for entry, follower in self._followers.items() if follower.place == place]
        return entry if entries and (entry := self._playlist_entry()) in entries else None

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
        device = self.mpv.current_ao  # with none, this event comes just before the end
        self._sounding, self.device = bool(device), device or self.device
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
        cue = self._cue
        if cue and self._started and not self._held and self._at == self._entry and position_s is not None:
            if self._late_s is None:
                self._late_s = position_s if position_s > cue.place.start_s + cue.position_s + _LATE_S else 0
            self._last_sign = time.monotonic()
            self._position_s = max(0, position_s - self._late_s - cue.place.start_s)
            if self._entry in self._followers and position_s >= (cue.place.end_s or math.inf):
                self._end(End.FINISHED)
            else:
                self._tell(Moved(cue.ticket, self._position_s))

    def _ended(self, entry: int, how: End) -> None:
        if entry == self._at:
            self._sounding = False
        if self._cue is None or entry != self._entry:
            return
        if how is End.NO_DEVICE and not self._trying_the_device:
            # mpv also blames the device for a damaged file that claims an impossible format.
            self._followers.clear()
            self._entry, self._trying_the_device = self._open(libmpv.silence(), "replace", 0, None, 0), True
        else:
            self._end(how)

    def _end(self, how: End) -> None:
        cue, self._cue = self._cue, None
        if cue:
            self._tell(Ended(cue.ticket, how))

    def _tell(self, report: Report) -> None:
        if not self._closed:
            self._report(report)
