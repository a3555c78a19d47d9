"""Nothing that hangs, is locked or goes missing stops the daemon from answering."""

import fcntl
import os
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager

import pytest

from tests.daemon.test_socket import path, small_library
from tests.signals import song


@contextmanager
def hanging(folder):
    """While a file is leased, whoever opens it waits."""
    usual = signal.signal(signal.SIGIO, signal.SIG_IGN)
    with ExitStack() as files:
        for file in folder.iterdir():
            fcntl.fcntl(files.enter_context(file.open("rb")), fcntl.F_SETLEASE, fcntl.F_WRLCK)
        yield
    signal.signal(signal.SIGIO, usual)


@pytest.mark.skipif(sys.platform != "linux", reason="needs leases")
def test_a_folder_that_hangs_sits_out_and_comes_back(home):
    far = home.path / "far"
    for number in range(8):
        song(home.path / f"drive/{number}.flac", number)
        song(home.music / f"{number}.flac", number, style="metal")
    far.symlink_to(home.path / "drive")
    home.index(home.music, far)
    assert path(home.start("--seed", song(home.path / "seed.flac", 9))["if_skipped"]).startswith(str(far))
    home.do("queue", home.music / "0.flac")  # so that mpv holds none of its files
    home.do("play", home.music / "1.flac")
    home.wait(lambda status: status["position_s"] > 0.5)
    with hanging(far):
        home.do("next")
        offered = [home.do("next") for _ in range(3)]
        assert [os.path.dirname(path(status["track"])) for status in offered] == [str(home.music)] * 3
        assert f"{far} does not answer" in offered[-1]["notice"]
    home.wait(lambda status: any(path(track).startswith(str(far)) for track in status["upcoming"]))


def test_a_sound_server_that_never_answers(home, tracks):
    with socket.create_server(str(home.path / "pulse"), family=socket.AF_UNIX):
        home.env["PULSE_SERVER"] = f"unix:{home.path}/pulse"
        home.start("--seed", tracks[0].path)
        assert "sound server" in home.do("set", "audio_output", "pulse")["notice"]
        assert home.do("pause")["state"] == "paused"
        assert home.ask("ban")["code"] == "too_late"
        home.do("set", "audio_output", "null")
        home.do("play")
        home.wait(lambda status: status["phase"] == "playing" and "sound server" not in status["notice"])
        home.do("set", "audio_output", "pulse")
        home.do("quit")
        assert "not running" in home.error("status")


def test_a_locked_store_holds_nothing_up_and_gets_the_verdict_later(playing):
    before = playing.do("next")
    with closing(sqlite3.connect(playing.path / "state/stations.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert playing.ask("skip")["code"] == "not_stored"
        status = playing.wait(lambda status: status["phase"] == "playing" and "locked" in status["notice"])
        assert status["play"] != before["play"]
        assert playing.do("pause")["state"] == "paused"
        assert playing.ask("undo")["code"] == "not_stored"
    playing.wait(lambda status: "locked" not in status["notice"] and status["skipped"] == 1)
    assert playing.verdicts() == ["accepted", "skipped", None]


def test_a_ban_holds_while_the_store_is_locked(playing):
    artist = playing.settled()["upcoming"][0]["artists"]
    with closing(sqlite3.connect(playing.path / "state/stations.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert playing.ask("ban", "artist", *artist)["code"] == "not_stored"
        assert artist not in [track["artists"] for track in playing.settled()["upcoming"]]


def test_quit_ends_while_the_store_is_locked(playing):
    with closing(sqlite3.connect(playing.path / "state/stations.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        playing.do("quit")
        assert "not running" in playing.error("status")


def test_it_listens_again_when_the_socket_is_deleted(playing):
    before = playing.do("status")["pid"]
    (playing.path / "skipplay.sock").unlink()
    assert playing.json("status")["pid"] == before


def test_a_start_that_fails_leaves_a_daemon_that_another_uses(home, tracks):
    starts = [
        subprocess.Popen(home.command("start", "--seed", seed), env=home.env, stdin=subprocess.DEVNULL)
        for seed in ("gone.mp3", tracks[0].path, "gone.mp3")
    ]
    assert [start.wait() for start in starts] == [1, 0, 1]
    assert not home.ask("quit", "--only-if", "idle")["ok"]
    assert home.do("status")["state"] == "playing"


@pytest.mark.parametrize("damage", ["truncate", "bad page"])
def test_a_cache_that_is_damaged_while_playing_is_rebuilt(playing, damage):
    for file in (playing.path / "cache/5x6").glob("*.bin" if damage == "truncate" else "index.db"):
        file.write_bytes(b"" if damage == "truncate" else file.read_bytes()[:16384].ljust(file.stat().st_size, b"x"))
    assert {playing.do("skip")["state"] for _ in range(8)} == {"playing"}
    playing.wait(lambda _: "FAIL" not in playing.run("doctor").stdout)
    assert playing.settled()["index"]["analysed"] == 40


def test_start_rebuilds_an_index_with_a_bad_page(home, tracks):
    index = home.path / "cache/5x6/index.db"
    index.write_bytes(index.read_bytes()[:16384].ljust(index.stat().st_size, b"x"))
    assert home.start("--seed", tracks[0].path)["index"]["analysed"] == 40


def test_doctor_names_a_disk_that_cannot_be_written(home, tracks):
    limited = ["sh", "-c", 'ulimit -f 1; exec "$@"', "-", *home.command("doctor")]
    said = subprocess.run(limited, env=home.env, capture_output=True, text=True).stdout
    assert (said.count("cannot write in"), "damaged" in said) == (2, False)


def test_an_old_sqlite_is_named(home):
    (home.path / "sitecustomize.py").write_text("import sqlite3\nsqlite3.sqlite_version_info = (3, 22, 0)\n")
    home.env["PYTHONPATH"] = str(home.path)
    assert "SQLite 3.34 or later" in home.error("start", "--seed", small_library(home, 1)[0])
    assert "FAIL  SQLite" in home.run("doctor").stdout
