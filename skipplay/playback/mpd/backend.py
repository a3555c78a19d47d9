"""The threads round a session with MPD: one makes the calls and reconnects, and one waits for MPD's news."""

import logging
import queue
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial

from skipplay.library.track import Track
from skipplay.playback.backend import Ahead, Cue, Report, Stalled
from skipplay.playback.mpd import link
from skipplay.playback.mpd.session import Identify, Session

_PLAYING_TICK_S = 0.4
_IDLE_TICK_S = 5  # MPD drops a client that is silent for a minute
_RECONNECT_S = 0.3
_CLOSE_S = 0.5

_Job = Callable[[], object]


def listen(
    host: str | None,
    begin: Callable[[link.Client], Callable[[Sequence[str]], object]],
    closed: threading.Event,
    *about: str,
) -> None:
    """Until `closed`, on a connection of its own. `begin` gets each new one, and returns what takes its news."""
    while not closed.is_set():
        try:
            with link.connected(host) as client:
                take = begin(client)
                while not closed.is_set():
                    take(client.idle(*about))
        except link.BROKEN:
            closed.wait(_RECONNECT_S)


class MpdBackend:
    def __init__(
        self, report: Callable[[Report], object], host: str | None, music_folder: str, identify: Identify
    ) -> None:
        self._report, self._host = report, host
        self._session = Session(report, music_folder, identify)
        self._jobs: queue.SimpleQueue[tuple[_Job, _Job]] = queue.SimpleQueue()  # each with what to do if MPD is away
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="mpd", daemon=True)
        self._thread.start()
        arguments = [host, self._begin_listening, self._closed, "player", "playlist", "options", "mixer", "database"]
        threading.Thread(target=listen, args=arguments, name="mpd's news", daemon=True).start()

    def load(self, cue: Cue) -> None:
        self._call(partial(self._session.load, cue), partial(self._session.refuse, cue))

    def seek(self, cue: Cue) -> None:
        self._call(partial(self._session.seek, cue), partial(self._session.refuse, cue))

    def expect(self, ahead: Ahead) -> None:
        self._call(job := partial(self._session.expect, ahead), job)

    def set_paused(self, paused: bool) -> None:
        self._call(partial(self._session.set_paused, paused))

    def set_volume(self, level: float) -> None:
        self._call(partial(self._session.set_volume, level))

    def set_crossfade(self, seconds: float) -> None:
        """MPD has its own."""

    def set_output(self, output: str) -> None:
        """MPD has its own."""

    def attend(self) -> None:
        self._call(self._session.attend)

    def playing(self) -> Future[Track | None]:
        answer = Future[Track | None]()
        self._call(lambda: answer.set_result(self._session.playing()), lambda: answer.set_result(None))
        return answer

    def stop(self) -> None:
        self._call(self._session.stop, self._session.stop)

    def close(self) -> None:
        self._call(self._session.leave)
        self._call(self._closed.set, self._closed.set)
        self._thread.join(_CLOSE_S)

    def _call(self, job: _Job, otherwise: _Job = lambda: None) -> None:
        self._jobs.put((job, otherwise))

    def _begin_listening(self, _: link.Client) -> Callable[[Sequence[str]], None]:
        self._call(lambda: None)  # which finds out at once if MPD has restarted
        return lambda changes: self._call(self._session.database_changed if "database" in changes else lambda: None)

    def _run(self) -> None:
        is_away = False
        while not self._closed.is_set():
            try:
                with link.connected(self._host) as client:
                    self._session.connect(client)
                    if is_away:
                        self._report(Stalled(is_away := False))
                    while not self._closed.is_set():
                        self._serve()
            except link.BROKEN as error:
                if not is_away:
                    logging.warning("lost MPD: %s", error)
                    self._report(Stalled(is_away := True))
                while not self._jobs.empty():
                    self._jobs.get()[1]()
                self._closed.wait(_RECONNECT_S)

    def _serve(self) -> None:
        """The next job, and then a look at MPD."""
        try:
            job, otherwise = self._jobs.get(timeout=_PLAYING_TICK_S if self._session.plays else _IDLE_TICK_S)
        except queue.Empty:
            job = otherwise = lambda: None
        try:
            try:
                job()
            except BaseException:
                otherwise()
                raise
            if self._jobs.empty():
                self._session.look()
        except link.Refused as error:  # another client has just changed the queue
            logging.info("MPD refused a call: %s", error)
        except link.BROKEN:
            raise
        except Exception:  # the thread must outlive a bug
            logging.exception("following MPD failed")
