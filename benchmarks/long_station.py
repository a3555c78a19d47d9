"""A station of 20,000 plays beside one of 200, each with a store of its own, on one library."""

import shutil
import statistics
import time
from collections import defaultdict

from benchmarks import synthetic
from benchmarks.harness import report, wall_ms
from skipplay.demo.library import write_library
from tests.signals import song

_PLAYS = (200, 20_000)
_ROUNDS = 9


def run(scratch, tracks=25_000):
    write_library(str(scratch.path / "real music"), seconds=31)
    for number in range(4):
        song(scratch.path / f"mp3/{number}.mp3", number, form="mp3", seconds=240)
    home = synthetic.library(scratch.path / "real music", scratch.path / "mp3", scratch.path, tracks)
    state = home.path / "state"
    for plays in _PLAYS:
        shutil.rmtree(state)
        home.out("library", "add", home.music)
        synthetic.listen("this", plays)
        shutil.copytree(state, home.path / str(plays))
    times = defaultdict(list)
    for plays in _PLAYS * _ROUNDS:
        shutil.rmtree(state)
        shutil.copytree(home.path / str(plays), state)
        for what, spent_ms in _one_round(home):
            times[what, plays].append(spent_ms)
    ratios = []
    for what in dict.fromkeys(what for what, _ in times):
        short, long = (statistics.median(times[what, plays]) for plays in _PLAYS)
        report(f"{what}, 20,000 plays", long, "ms", f"{long / short:.2f}x 200 plays ({short:.1f} ms)")
        ratios.append(long / short)
    assert max(ratios) <= 2


def _one_round(home):
    def timed(*words):
        return wall_ms(lambda: home.do(*words))

    def rest():
        home.settled()
        time.sleep(0.3)

    try:
        yield "start to sound", wall_ms(lambda: home.out("start", "--station", "this", "--no-tui"))
        yield "a skip at once", timed("skip")
        rest()
        yield "a later skip", timed("skip")
        rest()
        yield "undo of a skip", timed("undo")
        home.do("verdict", 2, "loved")
        rest()
        yield "undo of a changed verdict", timed("undo")
        home.do("start", "--seed", home.do("status")["track"]["id"])
        rest()
        yield "station switch", timed("station", "switch", "this")
    finally:
        home.quit()
