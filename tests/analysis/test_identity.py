from pathlib import Path

import av
import mutagen.apev2
import pytest

from skipplay.analysis.container import open_audio
from skipplay.analysis.former_identity import former_digest
from skipplay.analysis.identity import digest, track_id
from skipplay.library.track import id_text
from tests.signals import FORMATS, song
from tests.stations.test_release_1 import PLAYS, RELEASE

PINNED = {
    "seed.mp3": "id:d981d77a0f98d85b",
    "loved.opus": "id:d9af48e36439f91a",
    "skipped.wav": "id:f47ddd4ce4cc97d2",
    "banned.flac": "id:82aa455d63569b80",
    "accepted.m4a": "id:bcf30eba60aefabf",
}
LYRICS3 = b"LYRICSBEGININD0000210LYR00005hello000034LYRICS200TAG" + bytes(125)


def identity(path, of=digest):
    with open_audio(str(path)) as container:
        return id_text(track_id(of(container, str(path))))


def test_ids_never_change():
    assert {name: identity(RELEASE / "music" / name) for name in PINNED} == PINNED


def test_the_ids_of_the_first_release_can_still_be_computed():
    printed = {Path(play["path"]).name: play["id"] for play in PLAYS}
    assert [identity(RELEASE / "music" / name, former_digest) for name in PINNED] == [printed[name] for name in PINNED]


@pytest.mark.parametrize("form", ["mp3", "wavpack", "flac", "adts"])
def test_trailing_tags_do_not_count(tmp_path, form):
    path = song(tmp_path / f"a.{FORMATS[form][0]}", form=form, seconds=9)
    before, cover = identity(path), mutagen.apev2.APEv2()
    cover["Cover Art (Front)"] = mutagen.apev2.APEValue(b"c.jpg\0" + b"\xff\xfb\x90\x00" * 30000, mutagen.apev2.BINARY)
    cover.save(path)
    assert identity(path) == before
    path.write_bytes(path.read_bytes() + LYRICS3)
    assert identity(path) == before


@pytest.mark.parametrize(("suffix", "options"), [("opus", {"page_duration": "100000"}), ("mka", {})])
def test_remuxing_opus_does_not_count(tmp_path, suffix, options):
    path, copy = song(tmp_path / "a.opus", form="opus", seconds=30), tmp_path / f"b.{suffix}"
    with av.open(path) as source, av.open(copy, "w", container_options=options) as target:
        target.metadata["title"] = "Remuxed"
        stream = target.add_stream_from_template(source.streams.audio[0])
        for packet in source.demux():
            if packet.size:
                packet.stream = stream
                target.mux(packet)
    assert identity(copy) == identity(path)


def test_the_size_of_ffmpegs_packets_does_not_count(tmp_path):
    path = str(song(tmp_path / "a.wav", form="wav", seconds=9))
    found = set()
    for size in ("1024", "4096", "65536"):
        with av.open(path, options={"max_size": size}) as container:
            found.add((next(container.demux()).size, digest(container, path)))
    assert [len(set(column)) for column in zip(*found, strict=True)] == [3, 1]
