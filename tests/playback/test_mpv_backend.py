import os
import queue
from contextlib import closing

import numpy as np
import pytest

from skipplay.demo.library import write_audio
from skipplay.drives import Drives
from skipplay.library.track import Place
from skipplay.playback.backend import Cue, End, Ended, Moved, Stalled, Started
from skipplay.playback.mpv_backend import MpvBackend
from tests.home import TIMEOUT_S
from tests.signals import noise, song


class Heard(MpvBackend):
    def __init__(self, output="null"):
        self.reports = queue.SimpleQueue()
        super().__init__(self.reports.put, Drives(), output=output, replaygain="track")

    def next(self, *kinds):
        while not isinstance(report := self.reports.get(timeout=TIMEOUT_S), kinds):
            pass
        return report


def test_playback_is_gapless_and_applies_replaygain(home):
    samples = noise(4)
    for name, half, gain in (("a", samples[:44100], "0 dB"), ("b", samples[44100:], "-6.0206 dB")):
        write_audio(
            str(home.music / f"{name}.flac"), half, {"REPLAYGAIN_TRACK_GAIN": gain, "REPLAYGAIN_TRACK_PEAK": "0.6"}
        )

    first, second = (Place(str(home.music / f"{name}.flac")) for name in "ab")
    backend = Heard("pcm")
    backend.engine.mpv["ao-pcm-file"], backend.engine.mpv["audio-format"] = str(home.path / "out.wav"), "s16"
    backend.load(Cue(1, first, 0, paused=True))
    backend.follow_with(second)
    backend.set_paused(False)
    assert backend.next(Ended) == Ended(1, End.FINISHED)
    backend.engine.mpv.wait_for_property("idle-active")
    backend.engine.close(60)
    data = (home.path / "out.wav").read_bytes()
    heard = np.frombuffer(data[data.index(b"data") + 8 :], "<i2") / 32768
    assert heard[:88200] == pytest.approx(samples * np.repeat([1, 0.5], 44100), abs=1e-3)


def test_the_follower_is_taken_over_and_a_seek_just_after_the_change_holds(tmp_path):
    first, second = Place(str(song(tmp_path / "a.flac", seconds=1))), Place(str(song(tmp_path / "b.flac", 1)))
    with closing(Heard()) as backend:
        backend.load(Cue(1, first, 0, paused=False))
        backend.follow_with(second)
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
        backend.follow_with(second)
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
        backend.engine.mpv["ao"], backend.engine.mpv["ao-pcm-file"] = "pcm", str(tmp_path / "unread")
        backend.load(Cue(1, Place(str(song(tmp_path / "a.flac"))), 0, paused=False))
        assert backend.next(Started, Ended) == Ended(1, End.UNPLAYABLE)
    (tmp_path / "unread").read_bytes()


def test_a_stuck_output_is_reported_and_can_be_left(tmp_path):
    os.mkfifo(tmp_path / "unread")
    with closing(Heard("pcm")) as backend:
        backend.engine.mpv["ao-pcm-file"] = str(tmp_path / "unread")
        backend.load(Cue(1, Place(str(song(tmp_path / "a.flac"))), 0, paused=False))
        assert backend.next(Stalled, Started, Ended) == Stalled(True)
        backend.set_output("null")
        assert backend.next(Started, Ended) == Started(1, 21)
    (tmp_path / "unread").read_bytes()  # so that the instance that was left behind can end
