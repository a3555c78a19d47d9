"""The back end that plays through libmpv. An instance that is stuck is left behind for a new one."""

import os
import queue
import threading
from collections.abc import Callable
from contextlib import closing
from functools import partial

from skipplay.drives import Drives, Reach
from skipplay.errors import SkipplayError
from skipplay.library.track import Place
from skipplay.playback import libmpv
from skipplay.playback.backend import Cue, End, Ended, Moved, Report, Stalled, Ticket
from skipplay.playback.engine import Engine

NOT_ANSWERING = "the sound server or device does not answer; restart it, or run skipplay set audio_output null"
_STUCK_S = 1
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
        was_stalled = False
        while not self._closed.wait(_CHECK_S):
            engine, cue = self.engine, self._cue
            stalled = engine.stuck_for_s() > _STUCK_S
            paths = {*engine.opened.copy(), *([cue.place.path] if cue else [])} if stalled else set()
            hangs = any(self._drives.reach(path) is Reach.HANGING for path in paths)
            if hangs or (stalled and self._output != engine.output):
                self._replace(engine)
                stalled = False
            if stalled != was_stalled:
                was_stalled = stalled
                self._report(Stalled(stalled))

    def _replace(self, stuck: Engine) -> None:
        engine = Engine(self._on_report, self._output, self._replaygain)
        stuck.close(0)
        with self._lock:
            self.engine, cue = engine, self._cue
            engine.call(partial(engine.set_volume, self._volume))
            if cue and self._drives.hangs(cue.place.path):
                self._cue = None
                self._report(Ended(cue.ticket, End.UNREACHABLE))
            elif cue:
                engine.call(partial(engine.load, cue))


def check_device(output: str) -> None:
    """For a command that has a terminal: the sound libraries' own complaints are kept off it."""
    reports: queue.SimpleQueue[Report] = queue.SimpleQueue()
    terminal = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        with closing(MpvBackend(reports.put, Drives(), output=output, replaygain="off")) as backend:
            backend.load(Cue(Ticket(0), libmpv.silence(), 0, paused=False))
            report = reports.get()
            if isinstance(report, Stalled):  # a device may be slow to wake
                report = reports.get(timeout=3 * _STUCK_S)
    except queue.Empty:
        raise SkipplayError(NOT_ANSWERING) from None
    finally:
        os.dup2(terminal, 2)
        os.close(terminal)
    if isinstance(report, Ended):
        raise SkipplayError(End.NO_DEVICE.value.replace(" and press play", ""))
