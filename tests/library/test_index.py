import os
import shutil
import signal
import sqlite3
import struct
import subprocess
import threading
from contextlib import closing

import mutagen
import numpy as np
import pytest

from skipplay.analysis.features import FEATURES
from skipplay.config.settings import Settings
from skipplay.demo.library import write_audio
from skipplay.demo.styles import RATE, STYLES, compose
from skipplay.library import examine, manifest, scan, words
from skipplay.library.index import index_file, index_folder, reading
from skipplay.library.indexer import Pass
from skipplay.library.jobs import Arriving, Failed, Job
from skipplay.library.tags import read_tags
from skipplay.library.track import Place, Tags
from skipplay.library.workers import Workers
from tests.signals import FORMATS, noise, song

ODD_NAMES = ["-x.flac", "av:y.flac", "[bold.flac", "new\nline.flac", "😀 %d.flac", os.fsdecode(b"caf\xe9.flac")]


def index(home, **settings):
    return Pass(index_folder(Settings()), Settings().changed(settings), [str(home.music)]).run()


def stored(query):
    with closing(sqlite3.connect(index_file(index_folder(Settings())))) as db:
        return db.execute(query).fetchall()


def matrix(home, *words):
    home.out("matrix", "-o", home.path / "m.npz", *words)
    with np.load(home.path / "m.npz") as arrays:
        return arrays["paths"].tolist(), arrays["distances"]


def dsf(path, seconds=2):
    """DSD64 by pulse density, since FFmpeg has no encoder for it."""
    level = 0.5 + 0.2 * np.sin(2 * np.pi * 440 * np.arange(seconds * 2822400 // 32768 * 32768) / 2822400)
    data = np.packbits(np.diff(np.cumsum(level).astype(int), prepend=0).astype(bool), bitorder="little").tobytes()
    header = struct.pack(
        "<4sQQQ4sQ6IQII", b"DSD ", 28, 92 + len(data), 0, b"fmt ", 52, 1, 0, 1, 1, 2822400, 1, len(level), 4096, 0
    )
    path.write_bytes(header + struct.pack("<4sQ", b"data", 12 + len(data)) + data)


def test_every_format_and_odd_name_is_indexed_and_played(home):
    paths = [song(home.music / f"{n}.{FORMATS[form][0]}", n, form=form, seconds=3) for n, form in enumerate(FORMATS)]
    paths += [
        song(home.music / "x.flac", 20 + n, seconds=3).rename(home.music / name)
        for n, name in enumerate([*ODD_NAMES, "UP.MP3"])
    ]
    dsf(home.music / "d.dsf")
    paths.append(home.music / "d.dsf")
    assert home.index(home.music)["analysed"] == len(paths)
    assert sorted(matrix(home)[0]) == sorted(map(str, paths))
    home.start("--seed", paths[-2])
    for path in paths:
        status = home.do("play", path)
        assert (status["state"], status["track"]["path"]) == ("playing", str(path))
    assert "\n" not in home.out("play", home.music / "new\nline.flac").removesuffix(
        "\nplaying silently: the audio output is null\n"
    )


def test_bad_files_are_listed_once_and_stop_nothing(home, monkeypatch):
    good = song(home.music / "good.flac")
    write_audio(str(home.music / "silent.flac"), np.zeros(5 * RATE), {})
    write_audio(str(home.music / "short.flac"), noise(0.045), {})
    texts = {
        "empty": "",
        "junk": "junk" * 999,
        "list": f"#EXTM3U\n{good}\n",
        "concat": "ffconcat version 1.0\nfile good.flac\n",
    }
    for name, text in texts.items():
        (home.music / f"{name}.mp3").write_text(text)
    assert home.index(home.music).items() > {"found": 7, "analysed": 1, "failed": 6, "pending": 0}.items()
    listed = home.out("index", "--failed")
    assert all(
        text in listed
        for text in (
            "silent.flac: only silence",
            "short.flac: less than",
            "empty.mp3: the file is empty",
            "concat.mp3: not audio",
        )
    )
    assert "cannot play" in home.error("start", "--seed", home.music / "list.mp3")
    monkeypatch.setattr(examine, "open_audio", None)
    assert index(home).failed == 6
    assert home.out("index", "--failed") == listed
    song(home.music / "junk.mp3", 1, form="mp3")
    assert home.index()["failed"] == 5


def test_a_scan_passes_over_what_is_not_music_and_meets_each_file_once(tmp_path):
    music, outside = tmp_path / "music", tmp_path / "outside"
    for name in (
        "a/1.mp3",
        "a/._1.mp3",
        ".hidden/2.mp3",
        ".Trash-1000/3.mp3",
        "@eaDir/4.mp3",
        "$RECYCLE.BIN/5.mp3",
        "off/.nomedia",
        "off/in/6.mp3",
        "mp3",
        "../outside/7.mp3",
    ):
        (music / name).parent.mkdir(parents=True, exist_ok=True)
        (music / name).touch()
    os.mkfifo(music / "fifo.mp3")
    links = {
        "0": "a",
        "a/loop": "..",
        "up": "..",
        "out": outside,
        "out2": outside,
        "same.mp3": "a/1.mp3",
        "dead.mp3": "none",
        "self": "self",
    }
    for name, target in links.items():
        (music / name).symlink_to(target)
    (outside / "back").symlink_to(music)
    found = [
        os.path.join(folder.path, name)
        for folder in scan.walk([str(music / "a"), str(music)])
        for name in folder.stamps
    ]
    assert sorted(found) == [str(music / "a/1.mp3"), str(music / "out/7.mp3")]


def test_links_into_a_hidden_folder_are_followed(tmp_path):
    (tmp_path / ".annex").mkdir()
    (tmp_path / ".annex/1").touch()
    (tmp_path / "a.mp3").symlink_to(".annex/1")
    assert list(scan.audio_files(str(tmp_path))) == [str(tmp_path / "a.mp3")]


def test_a_folder_that_vanishes_does_not_stop_the_scan(tmp_path):
    for name in "abc":
        (tmp_path / name).mkdir()
    walk = scan.walk([str(tmp_path)])
    next(walk)
    (tmp_path / "b").rmdir()
    assert sorted(os.path.basename(folder.path) for folder in walk) == ["a", "c"]


def test_moves_retags_and_an_absent_drive_cost_no_analysis(home, monkeypatch):
    for number in range(3):
        song(home.music / f"a/{number}.flac", number, artist="Old")
    index(home)
    before = stored("SELECT * FROM tracks")
    monkeypatch.setattr(examine, "decode", None)  # the workers are forked, so any analysis now fails
    (home.music / "a").rename(home.music / "b")
    tagged = mutagen.File(home.music / "b/0.flac")
    tagged["artist"] = ["New", "Newer"]
    tagged.save()
    assert index(home)[:3] == (3, 3, 0)
    home.music.rename(home.path / "away")
    home.music.mkdir()
    assert index(home).found == 0
    home.music.rmdir()
    (home.path / "away").rename(home.music)
    assert index(home)[:3] == (3, 3, 0)
    assert stored("SELECT * FROM tracks") == before
    with reading(index_folder(Settings())) as opened:
        assert opened.at(str(home.music / "b/0.flac"))[0].artists == ("New", "Newer")


def test_only_an_explicit_command_forgets(home):
    paths = [song(home.music / f"{number}.flac", number) for number in range(4)]
    home.index(home.music)
    before = matrix(home, "--measure", "g1c")[1]
    paths[1].unlink()
    assert home.index()["found"] == 3
    assert len(stored("SELECT * FROM tracks")) == 4
    assert "forgot 1 " in home.out("library", "forget-missing")
    assert matrix(home, "--measure", "g1c")[1] == pytest.approx(before[[0, 2, 3]][:, [0, 2, 3]], abs=1e-3)
    home.out("library", "remove", home.music)
    assert home.out("library", "list") == ""


def test_forgetting_a_replaced_track_keeps_the_others_distances(home):
    for number in range(4):
        song(home.music / f"{number}.flac", number, seconds=7)
    home.index(home.music)
    song(home.music / "1.flac", 9, seconds=7)
    home.index()
    before = matrix(home, "--measure", "g1c")[1]
    assert "forgot 1 " in home.out("library", "forget-missing")
    assert matrix(home, "--measure", "g1c")[1] == pytest.approx(before, abs=1e-3)


def test_the_matrix_grows_by_rows_and_equals_rows_on_demand(home, tracks):
    folder = index_folder(Settings())
    with reading(folder) as opened:
        before = manifest.listed(opened)
    song(home.music / "new.flac")
    home.index(home.music)
    with reading(folder) as opened:
        after = manifest.listed(opened)
    assert [(after[name].file, after[name].rows) for name in ("matrix", "embedding")] == [
        (before[name].file, 41) for name in ("matrix", "embedding")
    ]
    precomputed = [matrix(home, "--measure", measure)[1] for measure in ("g1c", "g1c+")]
    home.configure("[analysis]\nmatrix_budget_mib = 0.001")
    home.index()
    assert not [name for name in os.listdir(folder) if name.startswith("matrix")]
    for measure, expected in zip(("g1c", "g1c+"), precomputed, strict=True):
        assert matrix(home, "--measure", measure)[1] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("others", [3, 16])
def test_another_codec_or_loudness_is_the_nearest_neighbour(home, others):
    for number in range(others):
        song(home.music / f"other{number}.flac", number + 1, style=list(STYLES)[(number + 1) % 4])
    original = song(home.music / "original.flac")
    copies = [song(home.music / "copy.mp3", form="mp3"), song(home.music / "quiet.flac", gain=0.25)]
    home.index(home.music)
    assert {found["path"] for found in home.json("similar", original, "-n", 2)} == set(map(str, copies))


def test_features_are_computed_only_for_the_measure_in_use(home):
    paths = [song(home.music / f"{number}.flac", number, seconds=7) for number in range(3)]
    home.out("index", home.music, "--measure", "sh")
    assert stored("SELECT DISTINCT kind FROM features ORDER BY 1") == [("profile",), ("sh",)]
    paths[0].rename(home.path / "away.flac")
    assert home.index()["analysed"] == 2
    assert len(matrix(home)[0]) == 2
    (home.path / "away.flac").rename(paths[0])
    assert home.index()["analysed"] == 3
    assert (matrix(home)[1] > 0).sum() == 6


def test_a_feature_of_a_new_version_is_computed_again(home, monkeypatch):
    song(home.music / "a.flac", seconds=3)
    index(home)
    monkeypatch.setitem(FEATURES, "bass", FEATURES["bass"]._replace(version=2))
    assert index(home).analysed == 1
    assert stored("SELECT kind FROM features WHERE version = 2") == [("bass",)]


def test_exclusions_count_and_follow_the_config(home):
    for number, (name, genre) in enumerate([("a.flac", "Rock"), ("b.flac", "Spoken Word"), ("Podcasts/c.flac", "")]):
        song(home.music / name, number, genre=genre, seconds=3)
    assert index(home, **{"exclude.paths": ["podcasts"], "exclude.genres": ["spoken word"]}) == (3, 1, 0, 2, 0)
    assert index(home) == (3, 3, 0, 0, 0)
    with reading(index_folder(Settings())) as opened:
        assert [opened.by_file(file).title for file in words.ranked(opened, "spoken", 5)] == ["b"]


def test_an_index_with_earlier_tags_gets_the_new_ones_with_no_new_analysis(home):
    song(home.music / "a.flac", seconds=3, title="A", date="1975", composer="Bach")
    index(home)
    with closing(sqlite3.connect(index_file(index_folder(Settings())))) as db, db:
        db.execute("""UPDATE files SET outdated = 1, tags = '["A", [], "", "", [], []]'""")
        db.execute("DELETE FROM terms")
        db.execute("UPDATE features SET data = zeroblob(length(data)) WHERE kind = 'bass'")
    index(home)
    assert not any(stored("SELECT data FROM features WHERE kind = 'bass'")[0][0])
    assert set(stored("SELECT field, value FROM terms")) >= {("year", 1975), ("composer", "bach")}


def test_a_cue_sheet_gives_tracks_that_play_their_own_part(home):
    write_audio(
        str(home.music / "live.flac"), np.concatenate([compose(style, 0, 0, 21) for style in ("club", "piano")]), {}
    )
    sheet = 'FILE "live.wav" WAVE\nTRACK 1 AUDIO\nTITLE One\nINDEX 01 0:0:0\n'
    sheet += "TRACK 2 AUDIO\nTITLE Two\nPERFORMER Y\nINDEX 01 0:21:0\n"
    (home.music / "live.cue").write_text(sheet)
    (home.music / "broken.cue").write_text("nonsense")
    song(home.music / "piano.flac")
    assert home.index(home.music).items() > {"found": 4, "analysed": 3, "failed": 1, "pending": 0}.items()
    nearest = home.json("similar", home.music / "piano.flac")[0]
    assert (nearest["title"], nearest["artists"], nearest["start_s"], nearest["duration_s"]) == ("Two", ["Y"], 21, 21)
    home.start("--seed", "one")
    home.do("queue", "two")
    home.do("seek", 20.5)
    status = home.wait(lambda status: status["track"]["title"] == "Two" and status["position_s"] > 0.5)
    assert status["position_s"] < 5
    (home.music / "live.cue").unlink()
    assert home.index()["analysed"] == 2


@pytest.mark.parametrize("form", ["mp3", "flac", "aac", "wma", "wavpack", "wav", "matroska"])
def test_tags_are_read_from_every_container(home, form):
    song(home.music / f"a.{FORMATS[form][0]}", form=form, seconds=1, artist="Å feat. B", title="T")
    index(home)
    with reading(index_folder(Settings())) as opened:
        assert opened.all_tracks()[0][2:4] == ("T", ("Å", "B"))


def test_a_tag_that_is_not_utf_8_stops_nothing(home):
    file = song(home.music / "a.wav", form="wav", seconds=1, title="cafX")
    file.write_bytes(file.read_bytes().replace(b"cafX", b"caf\xe9"))
    assert index(home).analysed == 1
    with reading(index_folder(Settings())) as opened:
        assert opened.all_tracks()[0].title.encode().startswith(b"caf")


def test_several_artist_frames_and_cover_art(tmp_path):
    path = song(tmp_path / "a.mp3", form="mp3", seconds=2)
    file = mutagen.File(path)
    file.tags.add(mutagen.id3.TPE1(text=["X", "Y"]))
    file.tags.add(mutagen.id3.APIC(mime="image/png", data=b"\x89PNG\r\n\x1a\n" + bytes(9999)))
    file.save()
    assert read_tags(str(path)).artists == ("X", "Y")
    job = Job(1, Place(str(path)), "a.mp3", scan.stamp(path.stat()), Tags(), False)
    assert examine.Examiner(["g1"], 5, 6)(job).seconds == pytest.approx(2, abs=0.1)
    assert isinstance(examine.Examiner(["g1"], 5, 6)(job._replace(stamp="1 2")), Arriving)


def misbehave(job):
    if job.relative == "hang":
        threading.Event().wait()
    if job.relative == "crash":
        signal.signal(signal.SIGSEGV, signal.SIG_DFL)
        os.kill(os.getpid(), signal.SIGSEGV)
    return Failed("fine")


def test_a_hang_or_a_crash_costs_that_file_alone():
    reasons = []
    with closing(Workers(misbehave, 1, deadline_s=3)) as workers:
        for number, name in enumerate(["crash", "good", "hang", "good"]):
            workers.give(Job(number, Place(name), name, "", Tags(), False))
            while workers.busy:
                reasons += [result.reason for _, result in workers.results(0.5)]
    assert reasons == ["it crashed the decoder", "fine", "reading it took over 3 s", "fine"]


@pytest.mark.parametrize("pattern", ["*", "matrix*", "g1.*", "fit*", "catalog*"])
def test_a_damaged_cache_is_rebuilt(home, tracks, pattern):
    before = matrix(home)[1]
    for file in (home.path / "cache/5x6").glob(pattern):
        file.write_bytes(b"\xff" * file.stat().st_size)
    assert home.index()["analysed"] == 40
    assert matrix(home)[1] == pytest.approx(before, abs=0.02)


@pytest.mark.parametrize("store", ["state/stations.db", "cache/5x6/index.db"])
def test_a_newer_store_is_refused_untouched(home, tracks, store):
    with closing(sqlite3.connect(home.path / store)) as db:
        db.execute("PRAGMA user_version = 99")
    before = (home.path / store).read_bytes()
    assert "newer skipplay" in home.error("index")
    assert (home.path / store).read_bytes() == before


def test_two_indexers_at_once_agree(home, indexed_once):
    shutil.copytree(indexed_once[0].music / "Club Machine 1", home.music)
    both = [
        subprocess.Popen(home.command("index", home.music), env=home.env, stdout=subprocess.PIPE, text=True)
        for _ in range(2)
    ]
    assert {process.communicate()[0] for process in both} == {"2 found, 2 analysed, 0 failed, 0 excluded, 0 pending\n"}


def test_an_interrupted_pass_resumes_and_its_first_tracks_sample_the_library(home, indexed_once, monkeypatch):
    def interrupt(progress):
        if progress.counts.analysed >= 8:
            raise KeyboardInterrupt

    work = Pass(index_folder(Settings()), Settings().changed({"analysis.jobs": 1}), [str(indexed_once[0].music)])
    with pytest.raises(KeyboardInterrupt):
        work.run(interrupt)
    first = stored("SELECT * FROM tracks")
    ((folders,),) = stored("SELECT count(DISTINCT folder) FROM files WHERE state = 1")
    assert len(first) < 40
    assert folders > (len(first) + 1) // 2  # in folder order, each folder's two tracks would go together
    assert work.run().analysed == 40
    assert stored("SELECT * FROM tracks")[: len(first)] == first
