import os
import select
import shutil
import signal
import stat
import subprocess
from contextlib import ExitStack, suppress

import numpy as np
import psutil
import pytest

from skipplay.daemon.server import LONGEST_REQUEST, MOST_CLIENTS
from tests.conftest import needs
from tests.library.test_index import matrix
from tests.radio.test_radio import by_the_book
from tests.signals import song


def path(track):
    return track["path"]


def kill(home):
    daemon = psutil.Process(home.do("status")["pid"])
    family = [daemon, *daemon.children(recursive=True)]
    daemon.send_signal(signal.SIGKILL)
    for process in family:
        with suppress(psutil.NoSuchProcess, ProcessLookupError):
            if hasattr(os, "pidfd_open"):  # readable once it has ended, even if nothing reaps it
                assert select.select([os.pidfd_open(process.pid)], [], [], 30)[0]
            else:
                process.wait(30)


def small_library(home, count=6):
    return [song(home.music / f"{n}.flac", n, artist=f"Artist {n}", title=f"Song {n}") for n in range(count)]


def test_the_verdicts(playing):
    assert playing.do("skip")["accepted"] == 1  # the seed
    for command in ("skip", "accept", "next", "love", "accept"):
        status = playing.do(command)
    assert playing.verdicts() == ["accepted", "skipped", "accepted", None, "loved", None]
    assert (status["accepted"], status["skipped"]) == (3, 1)
    playing.do("seek", "90%")  # seeking is not hearing
    playing.do("skip")
    playing.do("seek", "+999")
    assert playing.verdicts()[-3:] == ["skipped", None, None]


def test_what_is_shown_is_what_plays(playing):
    for command in ["accept", "skip", "skip", "accept", "accept", "skip"]:
        before = playing.settled()
        after = playing.do(command)
        assert after["track"] == (before["if_skipped"] if command == "skip" else before["upcoming"][0])
        if command == "accept":
            assert playing.settled()["upcoming"][:4] == before["upcoming"][1:]
    assert after["track"]["reason"].startswith("near ")


@pytest.mark.parametrize("heuristic", "ABCD")
def test_heuristics_through_the_socket(home, tracks, heuristic):
    paths, distances = matrix(home, "--measure", "g1c")
    artists = np.array([os.path.dirname(each) for each in paths])
    home.start("--seed", paths[7], "--measure", "g1c", "--heuristic", heuristic)
    played, accepted, skipped, command = [7], [7], [], "accept"
    for liked in np.random.default_rng(1).random(15) < 0.5:
        candidates = [
            track for track in range(40) if track not in played and artists[track] not in artists[played[-3:]]
        ]
        played.append(paths.index(path(home.do(command)["track"])))
        assert played[-1] == by_the_book(heuristic, distances, accepted, skipped, candidates)
        (accepted if liked else skipped).append(played[-1])
        command = "accept" if liked else "skip"


def test_a_track_heard_out_is_accepted_and_so_is_a_late_skip(home):
    for number in range(4):
        song(home.music / f"{number}.flac", number, seconds=6 if number == 1 else 21)
    home.index(home.music)
    home.start("--seed", home.music / "0.flac")
    home.do("play", home.music / "1.flac")
    late = home.wait(lambda status: status["position_s"] >= 5)
    assert home.ask("skip", on=late["play"])["status"]["track"] == late["if_skipped"] == late["upcoming"][0]
    before = home.do("seek", "98%")
    assert home.wait(lambda status: status["play"] != before["play"])["track"] == before["upcoming"][0]
    assert home.verdicts()[:3] == ["accepted"] * 3


def test_a_first_run_plays_at_once_learns_and_follows_the_folder(home, indexed_once):
    shutil.copytree(indexed_once[0].music, home.music)
    seed = song(home.path / "outside.flac", style="metal", artist="Someone")
    home.out("start", "--seed", seed, "--library", home.music)
    first = home.do("status")
    assert (first["state"], first["track"]["artists"]) == ("playing", ["Someone"])
    early = home.do("skip")  # whatever has been analysed by now, it is not silence
    assert (early["state"], path(early["track"]).startswith(str(home.music))) == ("playing", True)
    home.do("next")
    assert home.settled()["index"]["analysed"] == 40
    assert "Metal" in path(home.do("next")["track"])
    song(home.path / "new.flac", 1).rename(home.music / "Club Machine 1/new.flac")
    home.wait(lambda status: status["index"]["analysed"] == 41)
    shutil.rmtree(home.music / "Piano Machine 1")
    home.wait(lambda status: status["index"]["found"] == 39)


def test_the_library_defaults_to_the_music_folder_or_the_seeds(home):
    seed = small_library(home, 2)[0]
    assert f"the seed's folder, {home.music}, for this run" in home.run("start", "--seed", seed).stderr
    song(home.path / "Music/a.flac")
    assert f"your music folder, {home.path}/Music" in home.run("start", "--seed", seed).stderr


def test_undo_returns_to_the_track_and_to_the_same_future(playing):
    playing.do("set", "heuristic", "D")
    playing.do("accept")
    before = playing.settled()
    for command in ("skip", "ban", "love"):
        playing.do(command)
        playing.do("undo")
        after = playing.settled()
        assert [after[key] for key in ("play", "upcoming", "skipped", "verdict")] == [
            before[key] for key in ("play", "upcoming", "skipped", "verdict")
        ]
    assert playing.ask("bans")["bans"] == []
    assert [playing.do(command)["verdict"] for command in ("love", "ban", "undo", "undo")] == [
        "loved",
        None,
        "loved",
        None,
    ]


def test_previous_queue_and_changing_a_past_verdict(playing, tracks):
    first, second, _ = (playing.do(command) for command in ("status", "next", "skip"))
    assert [path(playing.do("previous")["track"]) for _ in range(2)] == [path(second["track"]), path(first["track"])]
    assert path(playing.do("status")["upcoming"][0]) == path(second["track"])
    playing.do("unqueue")
    queued = playing.do("queue", tracks[-1].path)
    assert (
        path(queued["upcoming"][0])
        == path(queued["if_skipped"])
        == path(playing.do("skip")["track"])
        == tracks[-1].path
    )
    assert [playing.do("verdict", second["play"], verdict)["accepted"] for verdict in ("loved", "none")] == [2, 1]
    assert playing.do("status")["skipped"] == 0


def test_bans_hold_in_every_station_until_lifted(playing, tracks):
    banned = playing.do("next")["track"]
    artist = playing.do("ban")["track"]["artists"][0]
    playing.do("ban", "artist")
    playing.do("ban", "artist", "piano machine 1")
    playing.start("--seed", tracks[-1].path)
    offered = [playing.do("accept")["track"] for _ in range(45)]
    assert path(banned) not in map(path, offered)
    assert not {artist, "Piano Machine 1"} & {track["artists"][0] for track in offered}
    assert path(banned) not in map(path, playing.json("similar", tracks[0].path, "-n", 40))
    assert "did you mean Piano Machine" in playing.ask("ban", "artist", "pianno machine 2")["error"]
    playing.do("unban", banned["title"])
    assert path(banned) in [path(playing.do("accept")["track"]) for _ in range(40)]


def test_a_station_does_not_resume_on_a_track_banned_since(playing, tracks):
    playing.do("station", "save", "first")
    playing.start("--seed", tracks[1].path)
    playing.do("ban", "artist")
    assert playing.do("station", "switch", "first")["track"]["artists"] != [tracks[0].artist]


def test_the_daemon_follows_the_config_and_outlives_its_cache(playing):
    playing.configure('[exclude]\ngenres = ["metal"]')
    assert playing.index()["excluded"] == playing.settled()["index"]["excluded"] == 10
    (playing.path / "cache").rename(playing.path / "gone")
    assert len({path(playing.do("skip")["track"]) for _ in range(5)}) == 5


def test_stations_survive_a_kill_and_the_loss_of_the_cache(playing, tracks):
    for words in (["next"], ["skip"], ["station", "save", "Late Club"], ["seek", "7"], ["volume", "-30"], ["pause"]):
        before = playing.do(*words)
    kill(playing)
    shutil.rmtree(playing.path / "cache")
    playing.out("start")
    after = playing.do("pause")
    assert [after[key] for key in ("station", "accepted", "skipped", "volume")] == [before["station"], 1, 1, 70]
    assert (path(after["track"]), 7 <= after["position_s"] < 15) == (path(before["track"]), True)
    assert "away from" in playing.settled()["upcoming"][0]["reason"]

    assert playing.start("--seed", tracks[10].path, "--station", "piano")["accepted"] == 1
    assert playing.start("--seed", tracks[12].path, "--station", "PIANO")["accepted"] == 2
    assert playing.do("station", "add", tracks[14].path)["accepted"] == 3
    assert "already called piano" in playing.ask("station", "rename", "late club", "Piano")["error"]
    assert "did you mean Late Club" in playing.error("start", "--station", "late clb")
    assert path(playing.do("station", "switch", "late", "club")["track"]) == path(before["track"])
    assert playing.do("station", "delete", "late club")["state"] == "stopped"
    playing.do("quit")
    assert playing.out("station", "list").split()[3:] == ["piano", "(+3", "-0)"]


def test_verdicts_follow_files_that_move_while_the_daemon_is_off(home):
    paths = small_library(home)
    home.start("--seed", paths[0], "--library", home.music)
    banned = home.do("next")["track"]
    home.do("ban")
    home.do("quit")
    home.music.rename(home.path / "renamed")
    assert home.start("--library", home.path / "renamed")["skipped"] == 1
    offered = {home.do("accept")["track"]["title"] for _ in range(8)}
    assert offered == {f"Song {n}" for n in range(6)} - {banned["title"]}


def test_seeds_of_every_kind(home, tracks):
    (home.path / "l.m3u").write_text(f"{tracks[0].path}\n{tracks[2].path}\n{tracks[4].path}\n")
    assert home.start("--seed", home.path / "l.m3u")["accepted"] == 3
    assert home.start("--seed", os.path.dirname(tracks[0].path), "--seed", tracks[9].path)["accepted"] == 3
    assert path(home.start("--seed", "machine ÁMBER harbour")["track"]) == tracks[0].path
    assert "did you mean Club Machine 1 - Amber Harbour" in home.error("start", "--seed", "ambr harbor")
    assert path(home.do("status")["track"]) == tracks[0].path
    assert path(home.start(tracks[5].path)["track"]) == tracks[5].path


def test_what_was_heard_lately_returns_later_and_two_stations_differ(playing, tracks):
    def station(name):
        playing.start("--seed", tracks[0].path, "--station", name)  # with no new name, the same station would go on
        return [path(track) for track in playing.settled()["upcoming"]]

    nearest = playing.do("next")["track"]
    playing.wait(lambda status: status["position_s"] >= 1)
    assert path(nearest) not in station("first")[:2]
    second = station("second")
    assert any(station(f"other {number}") != second for number in range(30))  # by chance, two may well be alike


def test_a_deleted_next_track_and_a_truncated_one_get_no_verdict(home):
    paths = small_library(home)
    status = home.start("--seed", paths[0], "--library", home.music)
    os.remove(path(status["if_skipped"]))
    after = home.do("skip")
    assert (after["state"], os.path.exists(path(after["track"]))) == ("playing", True)
    cut = song(home.path / "cut.flac", 8)
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size // 20])
    playing = home.do("play", cut)
    assert home.wait(lambda status: status["play"] != playing["play"])["accepted"] == 1
    assert home.verdicts().count(None) == len(home.verdicts()) - 1


def test_a_drive_that_goes_away_stops_the_music_and_comes_back_by_itself(home):
    home.start("--seed", small_library(home)[0], "--library", home.music)
    home.music.rename(home.path / "away")
    status = home.do("skip")
    assert (status["state"], status["skipped"]) == ("stopped", 0)
    assert "nothing" in status["notice"]
    assert (
        f"{home.music} is away"
        in home.wait(lambda status: status["index"]["found"] == 0 and "drive" in status["notice"])["notice"]
    )
    (home.path / "away").rename(home.music)
    assert home.wait(lambda status: status["state"] == "playing")["skipped"] == 0


def test_with_no_sound_device_it_pauses_and_says_why(home, tracks):
    home.env["PULSE_SERVER"] = f"unix:{home.path}/none"
    assert "--audio-output null" in home.out("start", "--seed", tracks[0].path, "--audio-output", "pulse")
    assert [home.do(command)["state"] for command in ("status", "play")] == ["paused"] * 2
    assert len(home.verdicts()) == 1
    assert [home.do("skip")["skipped"] for _ in range(3)] == [0] * 3  # none of them sounded
    assert home.do("set", "audio_output", "null")["state"] == "playing"


def test_a_file_in_an_impossible_format_is_not_taken_for_a_missing_device(playing):
    file = song(playing.path / "odd.wav", form="wav", seconds=2)
    data = bytearray(file.read_bytes())
    data[24:28] = (500).to_bytes(4, "little")  # the sample rate
    file.write_bytes(data)
    assert "cannot play" in playing.ask("play", file)["error"]
    assert playing.do("status")["state"] == "playing"


def test_one_track_keeps_playing_until_it_is_banned(home):
    home.start("--seed", song(home.music / "a.flac"), "--library", home.music)
    assert home.do("skip")["state"] == "playing"
    status = home.do("ban")
    assert (status["state"], "nothing else to play" in status["notice"]) == ("stopped", True)


def test_another_measure_is_analysed_while_the_music_plays(playing):
    playing.do("set", "measure", "sh")
    status = playing.wait(lambda status: "analysing the library for sh, about" in status["notice"])
    assert status["state"] == "playing"
    assert (
        "analysing"
        not in playing.wait(lambda status: not status["indexing"]["active"] and status["upcoming"])["notice"]
    )


def test_a_full_disk_refuses_a_verdict_and_loses_none(playing):
    playing.do("next")
    playing.do("skip")
    daemon = psutil.Process(playing.settled()["pid"])
    if not hasattr(daemon, "rlimit"):
        pytest.skip("needs Linux")
    usual = daemon.rlimit(psutil.RLIMIT_FSIZE)
    daemon.rlimit(psutil.RLIMIT_FSIZE, (1, usual[1]))  # every write now fails, as on a full disk
    before = playing.do("status")
    assert not playing.ask("skip")["ok"]
    assert (playing.do("status")["play"], playing.do("status")["state"]) == (before["play"], "playing")
    daemon.rlimit(psutil.RLIMIT_FSIZE, usual)
    assert playing.do("skip")["skipped"] == 2


def test_a_kill_during_indexing_leaves_no_process_and_indexing_resumes(home, indexed_once):
    home.out("start", "--seed", indexed_once[1][0].path, "--library", indexed_once[0].music)
    home.wait(lambda status: status["index"]["analysed"])
    kill(home)
    assert home.start()["index"]["analysed"] == 40


def test_two_starts_make_one_daemon(home, tracks):
    command = home.command("start", "--seed", tracks[0].path)
    starts = [subprocess.Popen(command, env=home.env, stdin=subprocess.DEVNULL) for _ in range(3)]
    assert [start.wait() for start in starts] == [0] * 3
    assert len(home.ask("station", "list")["stations"]) == 1
    assert home.index()["analysed"] == 40
    assert "already running" in home.error("daemon")


def test_the_socket_and_the_stores_are_private(home):
    del home.env["SKIPPLAY_HOME"]
    home.env |= {
        "XDG_RUNTIME_DIR": str(home.path),
        "XDG_STATE_HOME": str(home.path / "s"),
        "XDG_CACHE_HOME": str(home.path / "c"),
    }
    home.out("index", song(home.music / "a.flac").parent, umask=0)
    home.out("start", "--audio-output", "null", umask=0)
    daemon = psutil.Process(home.settled()["pid"])
    daemon.suspend()  # so that no file comes or goes meanwhile
    ours = [home.path / "skipplay.sock", *home.path.glob("[sc]/**/*")]
    modes = {file: stat.S_IMODE(file.stat().st_mode) for file in ours}
    daemon.resume()
    assert len(ours) > 10
    assert [file for file, mode in modes.items() if mode & 0o077] == []


def test_bad_clients_do_not_affect_others(playing):
    with playing.connect() as endless, playing.connect() as deaf, playing.connect() as good:
        endless.socket.sendall(b"x" * (LONGEST_REQUEST + 10))
        assert "at most" in endless.read()["error"]
        deaf.socket.sendall(b"subscribe\n" + b"status\n" * 2000)
        for line in (
            "dance",
            "seek",
            "seek x",
            "volume nan",
            "set heuristic Z",
            "set jobs 2",
            "{",
            '{"command": 3}',
            "'",
            "\udcff",
            "play \0",
        ):
            assert good.ask(line)["ok"] is False
        for _ in range(MOST_CLIENTS):
            with playing.connect() as brief:
                assert brief.ask("subscribe")["ok"]
        before = good.ask("status")["status"]["play"]
        assert [playing.ask("skip", on=before)["ok"] for _ in range(3)] == [True, False, False]
    with ExitStack() as stack:
        replies = [stack.enter_context(playing.connect()).ask("status") for _ in range(MOST_CLIENTS + 1)]
    assert (replies[100]["ok"], "clients" in replies[-1]["error"]) == (True, True)


@needs("socat")
def test_socat(playing):
    command = ["socat", "-t", "30", "-", f"UNIX-CONNECT:{playing.path}/skipplay.sock"]
    replies = subprocess.run(command, input=b"pause\nvolume -5\n", capture_output=True, check=True).stdout.splitlines()
    assert b'"state": "paused"' in replies[0]
    assert b'"volume": 95' in replies[1]
