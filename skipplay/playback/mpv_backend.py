"""The back end that plays through libmpv. An instance that is stuck is left behind for a new one."""

import os
import queue
import threading
from collections.abc import Callable
from functools import partial

from skipplay.drives import Drives, Reach
from skipplay.errors import SkipplayError
from skipplay.library.track import Place
from skipplay.playback import libmpv
from skipplay.playback.backend import Cue, End, Ended, Moved, Report, Stalled, Started, Ticket
from skipplay.playback.engine import Engine

NOT_ANSWERING = "the sound server or device does not answer; restart it, or run skipplay set audio_output null"
_STUCK_S = 1
_GIVE_UP_S = 4  # then, if the device plays other sound, the file is at fault
_CHECK_S = 0.2
_CLOSE_S = 0.2


class MpvBackend:
    def __init__(self, report: Callable[[Report], object], drives: Drives, *, output: str, replaygain: str) -> None:
        self._report, self._drives = report, drives
        self._output, self._replaygain, self._volume = output, replaygain, 100.0
        self._cue: Cue | None = None  # with the position reached, for a new engine to go on from
        self._lock = threading.Lock()  # over the cue and the engine; nothing that waits is done under it
        self._closed = threading.Event()
        self.engine = Engine(self._on_report, output, replaygain)
        threading.Thread(target=self._watch, name="mpv watch", daemon=True).start()

    def load(self, cue: Cue) -> None:
        with self._lock:
            self._cue = cue
            self.engine.call(partial(self.engine.load, cue))

    def seek(self, cue: Cue) -> None:
        with self._lock:
            self._cue = cue
            self.engine.call(partial(self.engine.seek, cue))

    def follow_with(self, place: Place | None) -> None:
        self.engine.call(partial(self.engine.follow_with, place))

    def set_paused(self, paused: bool) -> None:
        with self._lock:
            self._cue = self._cue._replace(paused=paused) if self._cue else None
            self.engine.call(partial(self.engine.set_paused, paused))

    def set_volume(self, level: float) -> None:
        with self._lock:
            self._volume = level
            self.engine.call(partial(self.engine.set_volume, level))

    def set_output(self, output: str) -> None:
        with self._lock:
            self._output = output
            self.engine.call(partial(self.engine.set_output, output))

    def stop(self) -> None:
        with self._lock:
            self._cue = None
            self.engine.call(self.engine.stop)

    def close(self) -> None:
        self._closed.set()
        self.engine.close(_CLOSE_S)

    def _on_report(self, report: Report) -> None:
        with self._lock:
            cue = self._cue
            if isinstance(report, Moved | Ended) and cue and cue.ticket == report.ticket:
                self._cue = cue._replace(position_s=report.position_s) if isinstance(report, Moved) else None
        if isinstance(report, Ended) and report.how is End.UNPLAYABLE and cue:
            is_there = self._drives.reach(cue.place.path) is Reach.THERE
            report = report if is_there else report._replace(how=End.UNREACHABLE)
        self._report(report)

    def _watch(self) -> None:
        was_stalled, tried = False, None
        while not self._closed.wait(_CHECK_S):
            engine, cue = self.engine, self._cue
            stalled = engine.stuck_for_s() > _STUCK_S
            paths = {*engine.opened.copy(), *([cue.place.path] if cue else [])} if stalled else set()
            hangs = any(self._drives.reach(path) is Reach.HANGING for path in paths)
            if hangs or (stalled and self._output != engine.output):
                self._replace(engine, End.UNREACHABLE if cue and self._drives.hangs(cue.place.path) else None, cue)
                stalled = False
            elif engine.stuck_for_s() > _GIVE_UP_S and cue and cue.ticket != tried:
                tried = cue.ticket  # once, since a frozen server holds on to each instance that tries it
                if isinstance(_try_device(self._output, _STUCK_S), Started) and engine.stuck_for_s() > _GIVE_UP_S:
                    self._replace(engine, End.UNPLAYABLE, cue)
            if stalled != was_stalled:
                was_stalled = stalled
                self._report(Stalled(stalled))

    def _replace(self, stuck: Engine, how: End | None, blamed: Cue | None) -> None:
        """The new one goes on with the track, unless that is the `blamed` one and must end so."""
        engine = Engine(self._on_report, self._output, self._replaygain)
        stuck.close(0)
        with self._lock:
            self.engine, cue = engine, self._cue
            engine.call(partial(engine.set_volume, self._volume))
            if cue and how and blamed and cue.ticket == blamed.ticket:
                self._cue = None
                self._report(Ended(cue.ticket, how))
            elif cue:
                engine.call(partial(engine.load, cue))


def check_device(output: str) -> None:
    """For a command that has a terminal: the sound libraries' own complaints are kept off it."""
    terminal = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        report = _try_device(output, _GIVE_UP_S)
    finally:
        os.dup2(terminal, 2)
        os.close(terminal)
    if not isinstance(report, Started):
        raise SkipplayError(End.NO_DEVICE.value.replace(" and press play", "") if report else NOT_ANSWERING)


def _try_device(output: str, wait_s: float) -> Report | None:
    """By playing silence, in an instance of its own."""
    reports: queue.SimpleQueue[Report] = queue.SimpleQueue()
    engine = Engine(reports.put, output, "off")
    engine.call(partial(engine.load, Cue(Ticket(0), libmpv.silence(), 0, paused=False)))
    try:
        return reports.get(timeout=wait_s)
    except queue.Empty:
        return None
    finally:
        engine.close(_CLOSE_S)
