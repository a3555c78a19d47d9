"""A drive that hangs, a sound server that is frozen, a store that is locked: the daemon must answer within a second."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import closing, contextmanager

from benchmarks.harness import report, wall_ms
from skipplay.demo.library import write_library
from tests.signals import song

_ANSWER_MS, _CARRY_ON_MS = 1000, 5000
_ROUNDS = 3


def hanging_drive(home):
    """One of two library folders is a FUSE mount. The station lives on it, so all that is planned lies there."""
    for number in range(12):
        song(home.path / f"far/{number}.flac", number, seconds=60)
        song(home.music / f"{number}.flac", number, style="metal", seconds=60)
    mount, times = home.path / "mount", defaultdict(list)
    with _fuse(home, home.path / "far", mount) as hang:
        home.index(home.music, mount)
        for cause in ("a skip", "the end of a track") * _ROUNDS:
            assert home.start("--seed", mount / "0.flac")["if_skipped"]["path"].startswith(str(mount))
            with hang():
                if cause != "a skip":
                    home.do("seek", "59")
                    time.sleep(1)
                with home.connect() as socket:
                    began = time.perf_counter()
                    if cause == "a skip":
                        socket.socket.sendall(b"skip\n")
                    _ask(home, times, "status")
                    status = home.wait(lambda status: _sounds_from(status, home.music))
                    times[f"{cause} to music from the other folder"].append(1000 * (time.perf_counter() - began))
                assert "does not answer" in status["notice"], status
                assert "does not answer" in home.run("doctor").stdout
                _ask(home, times, "pause", "status", "quit")
                assert home.start("--seed", home.music / "0.flac")["state"] == "playing"
                _ask(home, times, "quit")
        home.start("--seed", mount / "0.flac")
        with hang(), home.connect() as socket:  # while the skip is still stuck
            socket.socket.sendall(b"skip\n")
            _ask(home, times, "pause", "status", "quit")
    _judge(times)


def frozen_sound_server(home):
    """A PulseAudio server of its own, with a null sink, gets SIGSTOP."""
    tracks, times, path = write_library(str(home.music)), defaultdict(list), home.path / "pulse.sock"
    modules = ["-L", "module-null-sink", "-L", f"module-native-protocol-unix socket={path} auth-anonymous=1"]
    home.env["PULSE_SERVER"] = f"unix:{path}"
    command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", *modules]
    with subprocess.Popen(
        command, env=home.env | {"XDG_RUNTIME_DIR": str(home.path)}, stderr=subprocess.DEVNULL
    ) as server:
        try:
            _until(path.exists)
            home.index(home.music)
            for ending in ("thaw", "quit") * _ROUNDS:
                home.start("--seed", tracks[0].path, "--audio-output", "pulse")
                home.do("next")
                home.wait(lambda status: status["position_s"] > 1)
                server.send_signal(signal.SIGSTOP)
                _ask(home, times, "status", "pause", "status", "play")
                home.do("skip")
                assert "sound server" in home.wait(lambda status: status["notice"])["notice"]
                _ask(home, times, "status", "pause", "play", *(["quit"] if ending == "quit" else []))
                server.send_signal(signal.SIGCONT)
                if ending == "thaw":
                    home.wait(lambda status: status["position_s"] > 0.5 and not status["notice"])
                assert [play["verdict"] for play in home.json("recent")["plays"]][:2] == ["accepted", "skipped"]
        finally:
            server.kill()
    _judge(times)


def locked_store(home):
    tracks, times = write_library(str(home.music)), defaultdict(list)
    home.index(home.music)
    for _ in range(_ROUNDS):
        home.start("--seed", tracks[0].path)
        with closing(sqlite3.connect(home.path / "state/stations.db")) as other:
            other.execute("BEGIN IMMEDIATE")
            _ask(home, times, "pause", "status", "play")
            times["skip"].append(wall_ms(lambda: home.ask("skip")))
            assert "locked" in home.do("status")["notice"]
            _ask(home, times, "pause", "quit")
    _judge(times)


@contextmanager
def _fuse(home, source, mount):
    """Yields a context in which the mount hangs."""
    flag = home.path / "hang"

    @contextmanager
    def hang():
        flag.touch()
        try:
            yield
        finally:
            flag.unlink()

    mount.mkdir()
    with subprocess.Popen([sys.executable, "-m", "benchmarks.hanging_fs", source, mount, flag]) as server:
        try:
            _until(lambda: os.path.ismount(mount))
            yield hang
        finally:
            home.quit()
            server.terminate()


def _sounds_from(status, folder):
    return status["phase"] == "playing" and status["track"]["path"].startswith(str(folder))


def _until(holds):
    deadline = time.monotonic() + 10
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def _ask(home, times, *commands):
    """Through the command line, so each figure includes Python's start."""
    for command in commands:
        began = time.perf_counter()
        home.out(command)
        times[command].append(1000 * (time.perf_counter() - began))


def _judge(times):
    for what, spent_ms in times.items():
        report(f"{what}, slowest of {len(spent_ms)}", max(spent_ms), "ms")
    for what, spent_ms in times.items():
        assert max(spent_ms) < (_CARRY_ON_MS if "music" in what else _ANSWER_MS), what
