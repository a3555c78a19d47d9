import os
import shutil

import numpy as np
import pytest

from skipplay.analysis.layout import BLOCKS, NETWORK_PARTS
from skipplay.config import file
from skipplay.library import examine, focus, publish, slow_stage, snapshot
from skipplay.library.index import index_folder, reading
from skipplay.library.indexer import Pass
from skipplay.similarity.measures import NEURAL
from skipplay.similarity.neural import fit_neural
from tests.library.test_index import matrix, stored
from tests.signals import song

HEARD = """SELECT CAST(path AS TEXT) FROM features JOIN files USING (track) JOIN folders ON folders.id = folder
           WHERE kind = 'network' ORDER BY features.rowid"""


def one_pass(report=lambda _: None):
    settings = file.load().changed({"analysis.jobs": 1})
    return Pass(index_folder(settings), settings, None).run(report)


def test_quick_stops_after_the_first_stage_and_index_does_not_repeat_it(home, tracks, model, monkeypatch):
    assert home.json("index", "--quick")["analysed"] == 40
    assert (stored(HEARD), "g1c+ distances" in home.out("matrix", "-o", home.path / "m.npz")) == ([], True)
    monkeypatch.setattr(examine.Examiner, "_examine", None)
    assert one_pass().analysed == len(stored(HEARD)) == 40
    assert "neural distances" in home.out("matrix", "-o", home.path / "m.npz")
    assert all("Club" in track["path"] for track in home.json("similar", tracks[0].path, "-n", 5))


def test_it_begins_near_the_station_and_what_is_heard_mixes_with_the_rest(home, tracks, model, monkeypatch):
    def stop_half_way(progress):
        if progress.unheard and progress.unheard <= 24 and "neural" in progress.edition:
            raise KeyboardInterrupt

    folder = index_folder(file.load())
    with reading(folder) as index:
        focus.write(folder, [index.at(tracks[-1].path)[0].id])
    monkeypatch.setattr(publish, "_HEARD_ENOUGH", 8)
    monkeypatch.setattr(slow_stage, "_TICK_S", 0)
    monkeypatch.setattr(slow_stage, "_LONGEST_BETWEEN_EDITIONS_S", 0)
    with pytest.raises(KeyboardInterrupt):
        one_pass(stop_half_way)
    folders = [os.path.basename(path) for (path,) in stored(HEARD)]
    assert len(folders) < 20
    style = tracks[-1].artist.split()[0]  # that of a quarter of the library
    assert sum(name.startswith(style) for name in folders[:14]) >= 7
    with reading(folder) as index:
        assert len(snapshot.load(index, NEURAL)) == 40
    assert all("Club" in track["path"] for track in home.json("similar", tracks[0].path, "-n", 5))


def test_a_new_track_is_heard_and_keeps_the_others_distances(home, tracks, model):
    home.index()
    before = matrix(home)[1]
    song(home.path / "zz/new.flac", style="metal")
    home.index(home.path / "zz")
    paths, after = matrix(home)
    old = [at for at, path in enumerate(paths) if "/zz/" not in path]
    assert len(stored(HEARD)) == 41
    assert after[np.ix_(old, old)] == pytest.approx(before, rel=0.03, abs=1e-3)


def test_a_track_that_it_cannot_hear_still_plays_under_neural(home, model, monkeypatch):
    def deaf_to_one(job):
        if job.place.path.endswith("/0.flac"):
            raise ValueError("no")
        return listen(job)

    for number in range(4):
        song(home.music / f"{number}.flac", number, seconds=4)
    home.json("index", home.music, "--quick")
    listen = examine._listen
    monkeypatch.setattr(examine, "_listen", deaf_to_one)
    assert one_pass()[:3] == (4, 4, 0)
    assert (len(stored(HEARD)), len(matrix(home, "--measure", "neural")[0])) == (3, 4)


def test_it_gives_way_to_another_pass(home, tracks, model):
    def run_another(progress):
        if progress.unheard and not others:
            others.append(home.spawn("index", "--quick", song(home.music / "new.flac").parent))
            while not os.path.exists(index_folder(file.load()) + ".wanted"):
                assert others[0].poll() is None
        elif progress.unheard and progress.counts.found == 41:
            resumed.append(progress.unheard)

    others, resumed = [], []
    one_pass(run_another)
    assert (others[0].wait(), bool(resumed), len(stored(HEARD))) == (0, True, 41)


def test_the_daemon_plays_on_g1c_plus_until_the_network_has_heard_the_library(home, indexed_once, model):
    shutil.copytree(indexed_once[0].music, home.music)
    home.out("start", "--seed", next(home.music.glob("Piano*/*")), "--library", home.music)
    early = home.wait(lambda status: status["indexing"]["unheard"] and status["upcoming"])
    assert (early["measure"], early["index"]["analysed"]) == ("g1c+", 40)
    assert home.settled()["measure"] == "neural"
    assert "Piano" in home.do("next")["track"]["path"]


def test_tracks_with_and_without_it_are_equally_often_nearest():
    random, styles = np.random.default_rng(0), np.arange(400) % 8
    traits = np.eye(8, 20)[styles] * 3 + random.normal(size=(400, 20))
    features = traits @ random.normal(size=(20, sum(BLOCKS) + sum(NETWORK_PARTS)))
    features += random.normal(0, 2, features.shape)
    heard = random.random(400) < 0.5
    features[~heard, sum(BLOCKS) :] = 0
    points = fit_neural(features, np.zeros(400, int))(features)
    nearest = (points @ points.T).argsort()[:, -11:-1]
    for kind in (heard, ~heard):
        assert heard[nearest[kind]].mean() == pytest.approx(heard.mean(), abs=0.08)
