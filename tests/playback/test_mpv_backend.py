import os
import queue
from contextlib import closing

import pytest

from skipplay.drives import Drives
from skipplay.library.track import Place
from skipplay.playback.backend import Ahead, Coming, Cue, End, Ended, Moved, Stalled, Started
from skipplay.playback.mpv_backend import MpvBackend
from tests.home import TIMEOUT_S
from tests.signals import song

pytestmark = pytest.mark.usefixtures("home")  # for the cache of levels


class Heard(MpvBackend):
    def __init__(self, output="null"):
        self.reports = queue.SimpleQueue()
        super().__init__(self.reports.put, Drives(), output=output, replaygain="track")

    def next(self, *kinds):
        while not isinstance(report := self.reports.get(timeout=TIMEOUT_S), kinds):
            pass
        return report


def test_the_follower_is_taken_over_and_a_seek_just_after_the_change_holds(tmp_path):
    first, second = Place(str(song(tmp_path / "a.flac", seconds=1))), Place(str(song(tmp_path / "b.flac", 1)))
    with closing(Heard()) as backend:
        backend.load(Cue(1, first, 0, paused=False))
        backend.expect(Ahead(Coming(second)))
        assert backend.next(Ended) == Ended(1, End.FINISHED)
        backend.load(Cue(2, second, 0, paused=False))
        backend.seek(Cue(3, second, 12, paused=False))
        while (moved := backend.next(Moved)).ticket != 3:
            pass
        assert 11.5 < moved.position_s < 20


def test_a_seek_in_a_track_that_has_just_ended_goes_back_into_it(tmp_path):
    first, second = Place(str(song(tmp_path / "a.flac"))), Place(str(song(tmp_path / "b.flac", 1, seconds=3)))
    with closing(Heard()) as backend:
        backend.load(Cue(1, first, 20.5, paused=False))
        backend.expect(Ahead(Coming(second)))
        backend.next(Ended)
        backend.seek(Cue(2, first, 5, paused=False))
        assert backend.next(Started, Ended) == Started(2, 21)


def test_a_missing_file_is_told_from_a_bad_one(tmp_path):
    (tmp_path / "junk.mp3").write_text("junk")
    with closing(Heard()) as backend:
        for name, how in (("junk.mp3", End.UNPLAYABLE), ("gone.mp3", End.UNREACHABLE)):
            backend.load(Cue(1, Place(str(tmp_path / name)), 0, paused=False))
            assert backend.next(Started, Ended) == Ended(1, how)


def test_a_track_that_never_starts_on_a_device_that_works_is_given_up(tmp_path):
    os.mkfifo(tmp_path / "unread")
    with closing(Heard()) as backend:
        backend.decks.current.mpv["ao"], backend.decks.current.mpv["ao-pcm-file"] = "pcm", str(tmp_path / "unread")
        backend.load(Cue(1, Place(str(song(tmp_path / "a.flac"))), 0, paused=False))
        assert backend.next(Started, Ended) == Ended(1, End.UNPLAYABLE)
    (tmp_path / "unread").read_bytes()


def test_a_stuck_output_is_reported_and_can_be_left(tmp_path):
    os.mkfifo(tmp_path / "unread")
    with closing(Heard("pcm")) as backend:
        backend.decks.current.mpv["ao-pcm-file"] = str(tmp_path / "unread")
        backend.load(Cue(1, Place(str(song(tmp_path / "a.flac"))), 0, paused=False))
        assert backend.next(Stalled, Started, Ended) == Stalled(True)
        backend.set_output("null")
        assert backend.next(Started, Ended) == Started(1, 21)
    (tmp_path / "unread").read_bytes()  # so that the instance that was left behind can end
