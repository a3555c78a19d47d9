"""What the player relies on, of every back end."""

import queue
from contextlib import closing

import pytest

from skipplay.drives import Drives
from skipplay.library.track import Place, Track
from skipplay.playback.backend import Ahead, Coming, Cue, End, Ended, Moved, Started
from skipplay.playback.mpd.backend import MpdBackend
from skipplay.playback.mpv_backend import MpvBackend
from tests.conftest import needs
from tests.home import TIMEOUT_S
from tests.mpd_server import Mpd
from tests.player.bench import LENGTH_S, FakeBackend
from tests.signals import song


class Driven:
    """Real back ends need only time, and the fake one a step."""

    def __init__(self, backend, reports, step=lambda: None):
        self.backend, self._reports, self._step = backend, reports, step

    def next(self, ticket, *kinds):
        while True:
            if self._reports.empty():
                self._step()
            report = self._reports.get(timeout=TIMEOUT_S)
            if isinstance(report, kinds) and report.ticket == ticket:
                return report


def fake():
    backend, reports = FakeBackend(), queue.SimpleQueue()

    def step():
        if backend.cue.place.path.endswith("gone.flac"):
            backend.end(End.UNREACHABLE)
        elif backend.sounding and backend.cue.position_s == LENGTH_S:
            backend.finish()
        else:
            backend.play_for(1)
            backend.start()
        while backend.reports:
            reports.put(backend.reports.popleft())

    return Driven(backend, reports, step)


@pytest.fixture(params=["fake", "mpv", pytest.param("mpd", marks=needs("mpd", "mpc"))])
def driven(request, home):
    for number, name in enumerate("ab"):
        song(home.music / f"{name}.flac", number, seconds=LENGTH_S)
    reports = queue.SimpleQueue()
    if request.param == "fake":
        yield fake()
    elif request.param == "mpv":
        with closing(MpvBackend(reports.put, Drives(), output="null", replaygain="track")) as backend:
            yield Driven(backend, reports)
    else:
        with (
            closing(Mpd(home.path / "mpd", home.music)) as server,
            closing(
                MpdBackend(reports.put, server.env["MPD_HOST"], str(home.music), lambda path, _: Track(Place(path)))
            ) as backend,
        ):
            yield Driven(backend, reports)


def test_it_plays_pauses_seeks_ends_and_goes_on(driven, home):
    backend, (first, second, gone) = (
        driven.backend,
        (Place(str(home.music / f"{name}.flac")) for name in ("a", "b", "gone")),
    )
    backend.load(Cue(1, gone, 0, paused=False))
    assert driven.next(1, Started, Ended).how in (End.UNREACHABLE, End.UNPLAYABLE)
    backend.load(Cue(2, first, 40, paused=True))
    assert driven.next(2, Started, Ended) == Started(2, LENGTH_S)
    backend.expect(Ahead(Coming(second)))
    backend.set_paused(False)
    assert 39.9 < driven.next(2, Moved, Ended).position_s < 45
    backend.seek(Cue(3, first, LENGTH_S - 2, paused=False))
    assert driven.next(3, Moved, Ended).position_s > LENGTH_S - 2.5
    assert driven.next(3, Ended).how is End.FINISHED
    backend.load(Cue(4, second, 0, paused=False))
    assert driven.next(4, Started, Ended) == Started(4, LENGTH_S)
    assert driven.next(4, Moved, Ended).position_s < 5
