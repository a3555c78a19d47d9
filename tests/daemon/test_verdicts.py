"""Verdicts, loves and bans stay on the right track, whatever happens to the files and the stores."""

import os
import shutil
import sqlite3
from contextlib import closing, contextmanager

import mutagen
import pytest

from skipplay.processes import Lock
from tests.daemon.test_socket import path, small_library
from tests.signals import song


@contextmanager
def no_indexer(home):
    """Any pass waits for this lock."""
    (home.path / "cache").mkdir(exist_ok=True)
    with Lock(str(home.path / "cache/5x6.lock")):
        yield


def titles(home, count):
    return {home.do("next")["track"]["title"] for _ in range(count)}


def test_a_love_is_shown_in_every_station_and_only_unlove_removes_it(playing):
    loved = playing.do("next")["track"]
    for command in ("love", "skip"):
        playing.do(command)
    playing.do("station", "delete", 1)
    assert [(play["verdict"], play["loved"]) for play in playing.json("history")["plays"][:2]] == [
        ("accepted", False),
        ("loved", True),
    ]
    assert playing.start("--seed", loved["id"])["loved"]
    status = playing.do("unlove")
    assert (status["loved"], status["verdict"]) == (False, "accepted")
    assert playing.do("undo")["verdict"] == "loved"
    playing.do("next")
    assert playing.ask("unlove", loved["id"])["message"].endswith(loved["title"])


def test_the_history_has_each_origin(playing, tracks):
    for number in (1, 2):
        song(playing.path / f"album/{number}.flac", 30 + number, album="Whole")
    for words in (["next"], ["play", tracks[30].path], ["queue", playing.path / "album"], ["next"]):
        playing.do(*words)
    assert [play["origin"] for play in playing.json("history")["plays"]] == ["seed", "radio", "queue", "album"]


def test_an_unanalysed_seed_has_its_own_tags(playing):
    seed = song(playing.path / "new.flac", 33, artist="Newcomer")
    with no_indexer(playing):
        track = playing.do("start", "--seed", seed)["track"]
        assert (track["id"], track["artists"]) == (None, ["Newcomer"])
        assert playing.ask("ban", "artist")["message"] == "banned Newcomer"


def test_bans_hold_from_the_first_track_with_no_cache(home):
    for number in range(30):
        song(home.music / f"{number}.flac", number, artist="Kept" if number < 6 else "Unwanted", title=f"Song {number}")
    home.start("--seed", home.music / "5.flac", "--library", home.music)
    for words in (["ban", "artist", "unwanted"], ["ban"], ["quit"]):
        home.do(*words)
    shutil.rmtree(home.path / "cache")
    home.configure("[analysis]\njobs = 1")
    home.out("start", "--seed", home.music / "0.flac")
    assert titles(home, 10) <= {f"Song {number}" for number in range(5)}


def test_the_ban_on_an_unanalysed_track_outlasts_the_renaming_of_its_folder(home):
    home.start("--seed", small_library(home)[0], "--library", home.music)
    with no_indexer(home):
        assert home.do("play", song(home.music / "new/x.flac", 9, title="Unwanted"))["track"]["id"] is None
        home.do("ban")
        home.do("quit")
    (home.music / "new").rename(home.music / "renamed")
    assert home.start()["index"]["analysed"] == 7
    assert titles(home, 10) == {f"Song {number}" for number in range(6)}


@pytest.mark.parametrize("tags", [{"artist": "Band", "title": "Old"}, {}])
def test_a_flac_rip_takes_over_from_an_mp3(home, tags):
    old = [song(home.music / f"{number}.mp3", number, form="mp3", **tags) for number in (20, 21)]
    home.start("--seed", small_library(home)[0], "--library", home.music)
    loved = home.do("play", old[0])["track"]
    for words in (["love"], ["play", old[1]], ["ban"], ["play", home.music / "0.flac"], ["quit"]):
        home.do(*words)
    for file in old:
        file.unlink()
    new = [song(home.music / f"rips/rip {number}.flac", number, form="flac", **tags) for number in (20, 21)]
    assert home.start()["index"]["analysed"] == 8
    status = home.do("play", loved["id"])
    assert (path(status["track"]), status["loved"]) == (str(new[0]), True)
    assert str(new[1]) not in {path(home.do("next")["track"]) for _ in range(12)}


def test_a_drive_that_is_away_hands_nothing_to_a_copy_that_was_always_there(home):
    files, poor = small_library(home), song(home.path / "usb/poor.mp3", 1, form="mp3")
    home.index(home.music, poor.parent)
    home.start("--seed", files[0])
    for words in (["play", poor], ["ban"], ["quit"]):
        home.do(*words)
    poor.parent.rename(home.path / "away")
    home.index()
    home.start()
    assert "Song 1" in titles(home, 8)


def test_other_audio_under_the_same_name_takes_over_nothing(home):
    home.start("--seed", small_library(home)[0], "--library", home.music)
    for words in (["play", home.music / "1.flac"], ["love"], ["play", home.music / "0.flac"], ["quit"]):
        home.do(*words)
    song(home.music / "1.flac", 8, style="metal", artist="Artist 1", title="Song 1")
    home.start()
    assert not home.do("play", home.music / "1.flac")["loved"]


def test_playing_and_queued_tracks_follow_a_retag_and_a_rename(home):
    files = small_library(home)
    home.start("--seed", files[0], "--library", home.music)
    before = home.do("queue", files[1])
    tagged = mutagen.File(files[0])
    tagged["title"] = "Retagged"
    tagged.save()
    moved = str(files[1].rename(home.music / "moved.flac"))
    home.do("pause")
    status = home.wait(
        lambda status: status["track"]["title"] == "Retagged" and [*map(path, status["upcoming"])][:1] == [moved]
    )
    assert status["play"] == before["play"]
    assert path(home.do("skip")["track"]) == moved


def test_a_playing_file_that_is_replaced_is_another_play(home):
    files = small_library(home)
    before = home.start("--seed", files[0], "--library", home.music)
    home.do("pause")
    song(home.path / "other.flac", 8, style="metal", title="Other").rename(files[0])
    status = home.wait(lambda status: status["track"]["title"] == "Other")
    assert (status["play"] != before["play"], status["state"], status["verdict"]) == (True, "paused", None)


def test_a_queued_file_that_is_gone_gets_a_notice(home):
    files = small_library(home)
    home.start("--seed", files[0], "--library", home.music)
    home.do("queue", files[1])
    files[1].unlink()
    status = home.do("skip")
    assert (status["state"], "Song 1 was queued, but it is missing" in status["notice"]) == ("playing", True)


def test_set_does_not_read_the_config(playing):
    playing.configure("[analysis]\nexcerpts = 2")
    playing.do("set", "variety", 0.6)
    assert len({path(playing.do("skip")["track"]) for _ in range(5)}) == 5
    playing.do("rescan")
    playing.settled()
    assert len({path(playing.do("skip")["track"]) for _ in range(5)}) == 5


def test_station_save_names_the_playing_station_or_none(playing, tracks):
    playing.start("--seed", tracks[1].path)
    playing.do("station", "delete", 2)
    assert "no station to save" in playing.ask("station", "save", "x")["error"]
    with closing(sqlite3.connect(playing.path / "state/stations.db")) as db, db:
        db.execute("UPDATE stations SET used_at = used_at + 1e6")  # as if the clock had been set back since
    playing.start("--seed", tracks[2].path)
    assert playing.do("station", "save", "x")["station"] == {"id": 3, "name": "x", "label": "x"}


@pytest.mark.parametrize("lose", [shutil.rmtree, lambda state: os.truncate(state / "stations.db", 0)])
def test_nothing_is_acknowledged_once_the_store_is_gone(playing, lose):
    before = playing.do("next")
    playing.out("backup", playing.path / "b.db")
    lose(playing.path / "state")
    playing.wait(lambda status: "deleted, emptied or replaced" in status["notice"])
    assert [playing.ask(command).get("code") for command in ("skip", "love", "ban", "undo")] == ["not_stored"] * 4
    assert playing.do("status")["play"] == before["play"]
    playing.do("restore", playing.path / "b.db")
    assert playing.do("skip")["skipped"] == 1
