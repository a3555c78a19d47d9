"""The indexer and the matrix, beside the peers."""

import os
import subprocess
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from benchmarks import peers
from benchmarks.harness import Installed, children_cpu_ms, report, wall_ms
from skipplay.config.settings import Settings
from skipplay.library import snapshot
from skipplay.library.index import index_folder, reading
from skipplay.similarity.matrix import grow
from skipplay.similarity.measures import G1C
from skipplay.similarity.recipe import Recipe


def _fresh_index(folder, clock, *options):
    with tempfile.TemporaryDirectory(prefix="sp") as home:
        return clock(lambda: Installed(Path(home)).out("index", folder, *options))


def run(folders):
    print("Indexing, CPU per four-minute track")
    for suffix, folder in folders.items():
        # Turn about, keeping the best of each: a shared machine's speed drifts.
        rounds = [
            (
                *(_fresh_index(folder, children_cpu_ms, *how) / len(os.listdir(folder)) for how in ([], ["--quick"])),
                *(peers.cpu_ms(peer, sorted(folder.glob("*-7.*"))) for peer in peers.PACKAGES),
            )
            for _ in range(2)
        ]
        ours, quick, *others = np.min(rounds, axis=0)
        report(f"{suffix}: skipplay index, whole process tree", ours, "ms", f"the quick stage {quick:.0f}")
        for peer, theirs in zip(peers.PACKAGES, others, strict=True):
            if theirs:
                report(f"{suffix}: {peers.label(peer)}", theirs, "ms", f"{theirs / ours:.1f}x ours")
    with tempfile.TemporaryDirectory(prefix="sp", dir=folders["mp3"].parent) as every:
        for suffix in ("mp3", "flac", "m4a"):
            for file in folders[suffix].iterdir():
                os.link(file, Path(every, file.name))
        one, two = (_fresh_index(every, wall_ms, "--jobs", jobs) for jobs in (1, 2))
    report("two workers against one", one / two, "x")
    report("a worker's peak memory", _worker_mb(folders["flac"]), "MB")


def _worker_mb(folder):
    with tempfile.TemporaryDirectory(prefix="sp") as path:
        home, peak = Installed(Path(path)), 0
        indexer = psutil.Popen(home.command("index", folder), env=home.env, stdout=subprocess.DEVNULL)
        while indexer.poll() is None:
            with suppress(psutil.Error):
                peak = max([peak, *(worker.memory_info().rss for worker in indexer.children())])
            time.sleep(0.02)
    return peak / 1e6


def matrix(home, mp3_folder):
    """Ordered pairs a second on one core, the whole square for both."""
    os.environ["SKIPPLAY_HOME"] = str(home.path)
    with reading(index_folder(Settings())) as index:
        tables = snapshot.load(index, G1C).tables
    for size in (2000, len(tables["g1"])):
        recipe, out = (
            Recipe(G1C, {name: tables[name][:size] for name in G1C.weights}),
            np.ones((size, size), np.float32),
        )
        ours = size**2 / min(wall_ms(partial(grow, out, recipe, 0)) for _ in range(2)) / 1000
        report(f"G1C matrix of {size:,}, pairs a second", ours, "M")
    jukebox, tracks = peers.musly(sorted(map(str, mp3_folder.iterdir()))[::8])
    row = peers.musly_rows(jukebox, (tracks * 2000)[:2000])
    theirs = 50 * 2000 / wall_ms(lambda: [row(at) for at in range(50)]) / 1000
    report(f"{peers.label('musly')}, pairs a second", theirs, "M", f"ours is {ours / theirs:.0f}x")
