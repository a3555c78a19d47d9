"""The daemon on a large library: starting, skipping, memory, idling and noticing new music."""

import os
import shutil
import statistics
import subprocess
import sys
import threading
import time
from functools import partial

import mpv
import numpy as np
import psutil

from benchmarks.harness import median_ms, report, terminal, wall_ms

_SKIPS = 60


def run(home, folders):
    home.quit()
    starts, paints = [], []
    for _ in range(5):
        starts.append(_until_sound(home))
        home.quit()
        began = time.perf_counter()
        with terminal(home, "start", "--station", "long") as screen:
            screen.until("▶")
            paints.append(1000 * (time.perf_counter() - began))
        home.quit()
    report("cold start to sound", statistics.median(starts), "ms")
    report("cold start to the TUI showing the track", statistics.median(paints), "ms")
    daemon = psutil.Process(home.start("--station", "long")["pid"])
    with home.connect() as socket:
        report("twenty skips back to back, each", wall_ms(lambda: [socket.ask("skip") for _ in range(20)]) / 20, "ms")
    both, times = (home.command("skip"), [sys.executable, "-c", "import socket, json"]), []
    for _ in range(25):
        time.sleep(0.4)
        times.append([wall_ms(partial(_process, command, home)) for command in both[::-1]])
    bare, ours = np.median(times, axis=0)
    report("skipplay skip as a process", ours, "ms", f"{ours / bare:.2f}x python -c 'import socket, json'")
    _skips_while_indexing(home, folders)
    report("daemon memory (RSS)", daemon.memory_info().rss / 1e6, "MB")
    _album(home, folders["ogg"])
    home.do("pause")
    time.sleep(3)
    before = sum(daemon.cpu_times()[:4])
    time.sleep(10)
    report(
        "paused daemon, CPU",
        10 * (sum(daemon.cpu_times()[:4]) - before),
        "%",
        f"{len(daemon.children())} child processes",
    )
    home.quit()
    walk, rescan = median_ms(lambda: _walk(home.music)), median_ms(lambda: home.out("index"), 3)
    report("rescan with nothing changed, as a process", rescan, "ms", f"{rescan / walk:.1f}x a bare walk")


def _process(command, home):
    subprocess.run(command, env=home.env, stdout=subprocess.DEVNULL, check=True)


def _until_sound(home):
    return wall_ms(lambda: home.out("start", "--station", "long", "--no-tui"))


def _walk(folder):
    for entry in os.scandir(folder):
        _walk(entry.path) if entry.is_dir() else entry.stat()


def _skips_while_indexing(home, folders):
    """Ours, from sending `skip` to its reply, takes turns with a bare libmpv switch between the same kind of files."""
    busy = home.music / "busy"
    for suffix in ("opus", "flac", "m4a"):
        shutil.copytree(folders[suffix], busy / suffix, copy_function=os.link)
    home.wait(lambda status: status["index"]["pending"] > 100)
    player, started = mpv.MPV(ao="null", video="no"), threading.Event()
    player.event_callback("playback-restart")(lambda _: started.set())

    def switch(path):
        started.clear()
        player.command("loadfile", str(path))
        started.wait()

    files, ours, bare = sorted(folders["mp3"].iterdir()), [], []
    with home.connect() as socket:
        while len(ours) < _SKIPS and socket.ask("status")["status"]["index"]["pending"]:
            ours.append(wall_ms(lambda: socket.ask("skip")))
            time.sleep(0.2)
            bare.append(wall_ms(lambda: switch(files[len(ours)])))
            time.sleep(0.05)
    player.terminate()
    ours_95, bare_95 = np.percentile([ours, bare], 95, axis=1)
    report(
        f"skip to playing while indexing, p95 of {len(ours)}",
        ours_95,
        "ms",
        f"{ours_95 / bare_95:.2f}x a bare switch ({bare_95:.1f} ms)",
    )
    _remove(home, busy)


def _album(home, source):
    before, album = home.settled()["index"]["analysed"], home.music / "new album"

    def add():
        album.mkdir()
        for file in source.glob(f"*-{np.random.default_rng().integers(15)}.*"):
            shutil.copy(file, album)
        home.wait(lambda status: status["index"]["analysed"] == before + 10 and not status["indexing"]["active"])

    report("an album of ten, from copying to both stages done", wall_ms(add) / 1000, "s")
    _remove(home, album)


def _remove(home, folder):
    shutil.rmtree(folder)
    home.out("library", "forget-missing", timeout=3600)
    home.settled()
