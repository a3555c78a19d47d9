"""A file that is still being copied, and one that fails under one measure."""

import pytest

from skipplay.analysis.features import extract
from skipplay.config.settings import Settings
from skipplay.library import examine
from skipplay.library.index import index_folder
from skipplay.library.indexer import Pass
from tests.daemon.test_socket import small_library
from tests.library.test_index import index, matrix, stored
from tests.signals import FORMATS, song


def test_a_file_being_copied_becomes_one_track_when_whole(home):
    home.start("--seed", small_library(home)[0], "--library", home.music)
    data = song(home.path / "new.flac", 9, title="Latecomer").read_bytes()
    with open(home.music / "new.flac", "wb", buffering=0) as out:
        out.write(data[: len(data) // 2])
        status = home.wait(lambda status: status["index"]["found"] == 7 and not status["indexing"]["active"])
        assert (status["index"]["pending"], home.ask("search", "new")["tracks"]) == (1, [])
        out.write(data[len(data) // 2 :])
    home.wait(lambda status: status["index"]["analysed"] == 7 and not status["indexing"]["active"])
    assert stored("SELECT seconds FROM tracks") == [(21,)] * 7


@pytest.mark.parametrize("form", ["mp3", "flac", "opus", "wav"])
def test_a_file_that_is_closed_between_its_pieces_waits_for_the_rest(home, form):
    file = song(home.music / f"a.{FORMATS[form][0]}", form=form)
    data, work = file.read_bytes(), Pass(index_folder(Settings()), Settings(), [str(home.music)], in_background=True)
    for share in (0.3, 0.7, 1):
        file.write_bytes(data[: int(share * len(data))])
        assert work.run().analysed == len(stored("SELECT id FROM tracks")) == (share == 1)


def test_a_file_that_fails_under_one_measure_stays_under_the_others(home, monkeypatch):
    def fails_for_short_ones(sound, kinds):
        if kinds == ["sh"] and len(sound.samples) < 100_000:
            raise ValueError("too short")
        return extract(sound, kinds)

    for number, seconds in enumerate([3, 7, 7]):
        song(home.music / f"{number}.flac", number, seconds=seconds)
    assert index(home).analysed == 3
    monkeypatch.setattr(examine, "extract", fails_for_short_ones)
    assert index(home, measure="sh")[:3] == (3, 2, 1)
    assert [len(matrix(home, "--measure", measure)[0]) for measure in ("sh", "g1c+")] == [2, 3]
    assert index(home)[:3] == (3, 3, 0)
