"""Three engines that take turns, so that one track can fade while the next begins."""

from collections.abc import Callable
from functools import partial

from skipplay.playback.backend import Report
from skipplay.playback.engine import Engine

_DECKS = 3  # one plays, one fades, and one is free for a second skip
_SERVERS = ("pipewire", "pulse", "coreaudio", "jack", "sndio", "null")  # any other output may admit one opener
_CLOSE_S = 0.2


class Decks:
    def __init__(self, report: Callable[[Report], None], output: str) -> None:
        self._report, self.output, self._volume = report, output, 100.0
        self._ring = [Engine(report, output) for _ in range(_DECKS)]
        self.overlap = False  # whether the device is known to allow it

    @property
    def current(self) -> Engine:
        return self._ring[0]

    @property
    def next(self) -> Engine:
        return self._ring[1]

    @property
    def last(self) -> Engine:
        return self._ring[-1]

    def turn(self) -> None:
        self._ring.append(self._ring.pop(0))

    def note_device(self) -> None:
        self.overlap = self.current.device in _SERVERS

    def set_volume(self, level: float) -> None:
        self._volume = level
        for engine in self._ring:
            engine.call(partial(engine.set_volume, level))

    def set_output(self, output: str) -> None:
        self.output, self.overlap = output, False
        for engine in self._ring:
            engine.call(partial(engine.set_output, output))

    def new_engine(self) -> Engine:
        return Engine(self._report, self.output)

    def replace(self, stuck: Engine, fresh: Engine) -> None:
        stuck.close(0)
        self._ring[self._ring.index(stuck)] = fresh
        fresh.call(partial(fresh.set_volume, self._volume))

    def close(self) -> None:
        for engine in self._ring:
            engine.close(0)
        self.current.close(_CLOSE_S)
