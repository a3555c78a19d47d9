"""The back end that plays through libmpv: the mixer, and a watch on it. An engine that is stuck is left behind."""

import os
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from skipplay.drives import Drives, Reach
from skipplay.errors import SkipplayError
from skipplay.library.track import Track
from skipplay.playback import libmpv
from skipplay.playback.backend import Cue, End, Ended, Report, Stalled, Started, Ticket
from skipplay.playback.engine import Engine
from skipplay.playback.mixer import Mixer

NOT_ANSWERING = "the sound server or device does not answer; restart it, or run skipplay set audio_output null"
_STUCK_S = 1
_GIVE_UP_S = 4  # then, if the device plays other sound, the file is at fault
_CHECK_S = 0.2
_CLOSE_S = 0.2


class MpvBackend(Mixer):
    def __init__(self, report: Callable[[Report], object], drives: Drives, *, output: str, replaygain: str) -> None:
        super().__init__(report, output=output, replaygain=replaygain)
        self._drives, self._closed = drives, threading.Event()
        threading.Thread(target=self._watch, name="mpv watch", daemon=True).start()

    def playing(self) -> Future[Track | None]:
        nothing = Future[Track | None]()
        nothing.set_result(None)
        return nothing

    def attend(self) -> None:
        """It never plays by itself."""

    def close(self) -> None:
        self._closed.set()
        super().close()

    def _on_report(self, report: Report) -> None:
        if isinstance(report, Ended) and report.how is End.UNPLAYABLE and (cue := self.cue):
            is_there = self._drives.reach(cue.place.path) is Reach.THERE
            report = report if is_there else report._replace(how=End.UNREACHABLE)
        super()._on_report(report)

    def _watch(self) -> None:
        was_stalled, tried = False, None
        while not self._closed.wait(_CHECK_S):
            engine, cue = self.decks.current, self.cue
            if cue and self.waited_s > _CHECK_S:
                self._watch_the_meter(cue)
                continue
            stalled = engine.stuck_for_s() > _STUCK_S
            paths = {*engine.opened.copy(), *([cue.place.path] if cue else [])} if stalled else set()
            hangs = any(self._drives.reach(path) is Reach.HANGING for path in paths)
            if hangs or (stalled and self.decks.output != engine.output):
                self.replace(engine, cue, End.UNREACHABLE if cue and self._drives.hangs(cue.place.path) else None)
                stalled = False
            elif engine.stuck_for_s() > _GIVE_UP_S and cue and cue.ticket != tried:
                tried = cue.ticket  # once, since a frozen server holds on to each instance that tries it
                if isinstance(_try_device(self.decks.output, _STUCK_S), Started) and engine.stuck_for_s() > _GIVE_UP_S:
                    self.replace(engine, cue, End.UNPLAYABLE)
            if stalled != was_stalled:
                was_stalled = stalled
                self._report(Stalled(stalled))

    def _watch_the_meter(self, cue: Cue) -> None:
        if self._drives.reach(cue.place.path) is Reach.HANGING:
            self.give_up(cue, End.UNREACHABLE)
        elif self.waited_s > _GIVE_UP_S:
            self.begin_unmeasured()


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
    engine = Engine(reports.put, output)
    engine.call(partial(engine.load, Cue(Ticket(0), libmpv.silence(), 0, paused=False)))
    try:
        return reports.get(timeout=wait_s)
    except queue.Empty:
        return None
    finally:
        engine.close(_CLOSE_S)
