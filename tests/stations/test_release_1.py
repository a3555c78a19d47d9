"""What release 0.1.0 wrote opens whole. tests/data/release-1/make.py says what is in it."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from skipplay.processes import Lock

RELEASE = Path(__file__).parent.parent / "data/release-1"
PLAYS = json.loads((RELEASE / "history.json").read_text())
SAME_IN_EVERY_RELEASE = ("play", "station", "verdict", "seed", "heard_s", "title", "artists", "album")


def rewrite(store, table, columns, old, new):
    with closing(sqlite3.connect(store)) as db, db:
        for column in columns:
            db.execute(f"UPDATE {table} SET {column} = CAST(replace({column}, ?, ?) AS BLOB)", [old, str(new)])


@pytest.fixture(params=["in place with its cache", "moved with no cache"])
def upgraded(home, request):
    (home.path / "state").mkdir()
    store = shutil.copy(RELEASE / "stations.db", home.path / "state")
    shutil.copytree(RELEASE / "music", home.music)
    home.configure('[exclude]\nshorter_than = "0"')
    if request.param == "moved with no cache":
        for name in ("seed.mp3", "loved.opus", "skipped.wav", "banned.flac", "accepted.m4a"):
            (home.music / name).rename(home.music / f"was-{name}")
        home.out("library", "remove", "/music")
    else:
        zipfile.ZipFile(RELEASE / "cache.zip").extractall(home.path / "cache")
        rewrite(home.path / "cache/5x6/index.db", "folders", ["root", "path"], "/music", home.music)
        for table in ("tracks", "folders"):
            rewrite(store, table, ["path"], "/music", home.music)
    return home


def name(track):
    return Path(track["path"]).stem.removeprefix("was-") + (track["title"][-2:] if "start_s" in track else "")


def test_the_history_the_stations_and_the_bans_read_the_same(upgraded):
    plays = upgraded.json("history")["plays"]
    for key in (*SAME_IN_EVERY_RELEASE, "id"):
        assert [play[key] for play in plays] == [play[key] for play in PLAYS]
    assert {name(play) for play in plays if play["loved"]} == {"loved"}
    assert [name(play) for play in plays if play["origin"]] == ["seed", "live 1"]
    stations = upgraded.json("station", "list")["stations"]
    assert [(each["name"], each["accepted"], each["skipped"]) for each in stations] == [(None, 2, 1), ("evening", 3, 2)]
    assert [ban["name"] for ban in upgraded.json("bans")["bans"]] == ["banned", "Sixth", "unanalysed"]


def test_verdicts_and_bans_are_on_the_right_tracks(upgraded):
    upgraded.out("start", "--station", "evening", "--library", upgraded.music)
    offered = {name(upgraded.do("next")["track"]) for _ in range(8)}  # while it is being analysed
    assert upgraded.settled()["volume"] == 60
    offered |= {name(upgraded.do("next")["track"]) for _ in range(12)}
    assert offered >= {"seed", "loved", "live 1", "live 2", "accepted", "unheard"}
    assert not offered & {"banned", "unwelcome", "unanalysed"}
    for words, verdict in {"seed": "accepted", "loved": "loved", "skipped": "skipped", "live 2": "accepted"}.items():
        assert upgraded.do("play", words)["verdict"] == verdict
    assert upgraded.do("play", "unheard")["verdict"] is None


def test_the_ids_that_it_printed_still_work(upgraded):
    upgraded.index(upgraded.music)
    for play in {play["id"]: play for play in PLAYS if play["id"] and play["verdict"]}.values():
        upgraded.out("start", "--seed", play["id"])
        assert name(upgraded.do("status")["track"]) == name(play)


def test_its_loves_and_its_library_answer_to_queries(upgraded):
    assert [name(track) for track in upgraded.json("loved")["tracks"]] == ["loved"]
    upgraded.start("--library", upgraded.music)
    assert [name(track) for track in upgraded.ask("search", "is:loved")["tracks"]] == ["loved"]
    assert [name(track) for track in upgraded.ask("search", "track:2")["tracks"]] == ["live 2"]


def test_its_last_act_can_be_undone(upgraded):
    upgraded.start("--library", upgraded.music)
    assert upgraded.ask("undo")["message"] == "took back the ban on unanalysed"
    assert len(upgraded.ask("bans")["bans"]) == 2


def test_it_is_not_migrated_under_a_daemon_of_that_release(home):
    (home.path / "state").mkdir()
    shutil.copy(RELEASE / "stations.db", home.path / "state")
    with Lock(str(home.path / "state/daemon.lock")):
        assert "run skipplay quit" in home.error("history")


def test_it_is_backed_up_before_the_migration_and_can_be_restored(upgraded):
    upgraded.out("unban", "Sixth")
    backup = upgraded.path / "state/stations.format-1.db"
    with closing(sqlite3.connect(backup)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (1,)
    upgraded.out("restore", backup)
    assert len(upgraded.json("bans")["bans"]) == 3
