"""Albums, the queue, the lists and what is remembered, through the command line and the socket."""

import os
from pathlib import Path

import pytest

from tests.daemon.test_words import heard, style
from tests.signals import song


def queued(home):
    return [track["path"] for track in home.ask("queue", "list")["queue"]]


def paths(tracks):
    return [track.path for track in tracks]


def test_a_folder_plays_in_order_by_itself_and_the_radio_carries_on_from_it(playing):
    album = playing.path / "album"
    for number, name in enumerate(["c", "b", "a"], 1):
        song(album / f"{name}.flac", number, style="metal", seconds=3, album="X", track=str(number))
    order = [Path(playing.do("play", album)["track"]["path"]).stem]
    for _ in range(2):
        order.append(
            Path(
                playing.wait(lambda now: now["track"] and Path(now["track"]["path"]).stem not in order)["track"]["path"]
            ).stem
        )
    assert order == ["c", "b", "a"]
    status = playing.wait(lambda status: not status["indexing"]["active"] and status["track"]["origin"] == "radio")
    assert (status["station"]["label"], style(status["track"])) == ("X radio", "metal")


def test_several_files_a_playlist_and_fields_are_queued_whole(playing, tracks):
    (playing.path / "l.m3u").write_text("\n".join(paths([tracks[9], tracks[3], tracks[9]])))
    playing.do("queue", tracks[20].path, tracks[5].path, playing.path / "l.m3u")
    playing.do("queue", "next", "genre:metal", "artist:2")
    metal = [track for track in tracks if track.artist == "Metal Machine 2"]
    assert queued(playing) == paths([*metal, tracks[20], tracks[5], tracks[9], tracks[3], tracks[9]])


def test_the_queue_is_edited_from_the_command_line(playing, tracks):
    playing.out("queue", *paths(tracks[10:16]))
    assert "to place 1" in playing.out("queue", "move", "5-6", 1)
    assert "and 2 more" in playing.out("queue", "remove", 2, "4-5")
    assert queued(playing) == paths([tracks[14], tracks[10], tracks[13]])
    assert [line.split()[0] for line in playing.out("queue").splitlines()] == ["1", "2", "3"]
    assert "no track 4" in playing.error("queue", "remove", 4)
    assert "a number from 1 on" in playing.error("queue", "move", 0, 1)
    playing.out("queue", "clear")
    assert playing.out("queue", "list") == "the queue is empty\n"


def test_ten_thousand_tracks_are_shuffled_and_outlast_a_kill_and_a_new_station(playing, tracks):
    (playing.path / "l.m3u").write_text("\n".join(paths(tracks) * 250))
    playing.do("queue", playing.path / "l.m3u")
    playing.do("queue", "shuffle")
    before = queued(playing)
    assert before != paths(tracks) * 250
    assert sorted(before) == sorted(paths(tracks) * 250)
    playing.do("love")  # it is acknowledged once it is stored, and so is all before it
    os.kill(playing.do("status")["pid"], 9)
    playing.start("--seed", tracks[7].path)
    assert queued(playing) == before
    assert playing.do("skip")["track"]["path"] == before[0]


def test_bans_keep_tracks_out_of_the_queue(playing, tracks):
    playing.do("ban", "artist", "Metal Machine 1")
    assert "left out 2 that a ban covers" in playing.out("queue", "genre:metal")
    playing.do("ban", "artist", "Metal Machine 2")
    assert {path.split("/")[-2][-1] for path in queued(playing)} == {"3", "4", "5"}
    assert "banned" in playing.error("queue", "metal machine 1")


@pytest.mark.parametrize("chooser", ["adaptive", "B", "C"])
def test_what_was_queued_does_not_retrain_the_station_even_after_a_restart(home, tracks, chooser):
    home.start("--seed", next(track.path for track in tracks if track.style == "metal"), "--heuristic", chooser)
    home.do("queue", "genre:piano")
    heard(home, 11)
    home.do("love")
    assert {style(track) for track in heard(home, 4)[1:]} == {"metal"}
    home.do("quit")
    assert {style(track) for track in home.start("--heuristic", chooser)["upcoming"][:3]} == {"metal"}


def test_previous_restarts_a_track_that_is_under_way(playing):
    second = playing.do("next")
    playing.do("seek", 10)
    status = playing.do("previous")
    assert (status["play"], status["position_s"] < 3) == (second["play"], True)
    assert playing.do("previous")["track"]["path"] != second["track"]["path"]


def test_repeat_stop_after_and_sleep_with_real_mpv(playing):
    first = playing.do("repeat", "track")
    playing.do("seek", 20.5)
    assert playing.wait(lambda status: status["play"] != first["play"])["track"]["id"] == first["track"]["id"]
    playing.do("repeat")
    playing.do("stop-after")
    playing.do("seek", 20.5)
    status = playing.wait(lambda status: status["state"] == "paused")
    assert (status["track"]["id"] != first["track"]["id"], status["stop_after"]) == (True, False)
    assert playing.do("sleep", "1h30m")["sleep_s"] == 5400
    assert "such as 30m" in playing.error("sleep", "soon")
    playing.do("sleep", "1s")
    assert playing.do("play")["state"] == "playing"
    assert playing.wait(lambda status: status["state"] == "paused")["sleep_s"] is None


@pytest.mark.parametrize("command", ["play", "toggle"])
def test_a_hotkey_starts_the_daemon(playing, command):
    track = playing.do("status")["track"]
    playing.do("quit")
    assert playing.out(command).startswith("playing")
    assert playing.do("status")["track"]["id"] == track["id"]


def test_settings_are_remembered_until_the_config_changes_them(playing):
    for words in (["set", "variety", 0.9], ["set", "artist_gap", 7], ["repeat", "queue"], ["quit"]):
        playing.do(*words)
    playing.configure("artist_gap = 5")
    playing.start("--heuristic", "D")
    playing.do("quit")
    status = playing.start()
    assert [status[key] for key in ("variety", "artist_gap", "repeat", "heuristic")] == [0.9, 5, "queue", "adaptive"]


def test_the_same_start_goes_on_with_the_same_station(playing, tracks):
    playing.do("next")
    playing.do("skip")
    for _ in range(2):
        playing.start("piano")
        assert {style(track) for track in heard(playing, 10)} == {"piano"}
    status = playing.start("--seed", tracks[0].path)
    assert (status["station"]["id"], status["skipped"], status["track"]["path"]) == (1, 1, tracks[0].path)
    listed = playing.out("station", "list").splitlines()
    assert [line.split()[1][:2] for line in listed] == ["20", "20"]


def test_a_playlist_overwrites_only_when_told_to(home, tracks):
    (file := home.path / "mine.m3u").write_text("mine")
    assert "--force" in home.error("playlist", tracks[0].path, "-o", file)
    assert file.read_text() == "mine"
    home.out("playlist", tracks[0].path, "-o", file, "--force")
    assert tracks[0].path in file.read_text()


def test_the_library_is_listed_page_by_page_and_each_row_can_be_asked_for(playing):
    genres = playing.ask("list", "genres")["groups"]
    assert [genre["tracks"] for genre in genres] == [10] * 4
    artists = playing.ask("list", "artists", genres[1]["query"], "--from", 2, "--count", 3)
    assert ([each["name"][-1] for each in artists["groups"]], artists["total"]) == (["2", "3", "4"], 5)
    (album,) = playing.ask("list", "albums", artists["groups"][0]["query"])["groups"]
    assert [track["album"] for track in playing.ask("list", "tracks", album["query"])["tracks"]] == [album["name"]] * 2
    assert [playing.ask("list", what)["total"] for what in ("albums", "added", "loved", "history")] == [20, 40, 0, 1]
    assert "list takes artists" in playing.error("list", "songs")
