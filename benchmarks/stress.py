"""python -m benchmarks.stress RUN [COUNT]: bad days, on generated music. A fault fails it."""

import os
import random
import shlex
import shutil
import sqlite3
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import psutil

from benchmarks import long_station, mpd_clients, stalls
from benchmarks.harness import Installed
from skipplay.demo.library import write_library
from skipplay.protocol.commands import LISTS
from tests.signals import FORMATS, song


def _processes(home):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get("SKIPPLAY_HOME") == str(home.path) and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def _on_disk(home):
    return sum(len(files) for _, _, files in os.walk(home.music))


def _kill(daemon, a_child_first):
    with suppress(psutil.Error, IndexError):
        if a_child_first:
            random.choice(psutil.Process(daemon).children(recursive=True)).kill()
    os.kill(daemon, 9)


def kills(home, rounds=200):
    """kill -9 of the daemon, the indexer or a worker, while tracks are analysed and verdicts given."""
    tracks, chance, acknowledged, mid_index = (
        write_library(str(home.music), artists=10, seconds=21),
        random.Random(0),
        {},
        0,
    )
    for number in range(rounds):
        if number % 4 == 0:
            shutil.rmtree(home.path / "cache", ignore_errors=True)
        home.out("start", "--library", home.music, *(["--seed", chance.choice(tracks).path] if number % 5 == 0 else []))
        status = home.do("status")

        killer = threading.Timer(chance.uniform(0, 1.2), _kill, [status["pid"], chance.random() < 0.3])
        killer.start()
        with suppress(OSError, ValueError), home.connect() as socket:
            while True:
                verdict = chance.choice(["skip", "accept"])
                reply = socket.ask(f'{{"command": "{verdict}", "on": {status["play"]}}}')
                if reply["ok"]:
                    acknowledged[status["play"]] = verdict
                status = reply.get("status") or socket.ask("status")["status"]
                index = status["index"]
                assert index["found"] == _on_disk(home) or status["indexing"]["active"], index
                time.sleep(chance.uniform(0, 0.1))
        killer.join()
        mid_index += bool(status["index"]["pending"])
        deadline = time.monotonic() + 5
        while _processes(home):
            assert time.monotonic() < deadline, f"left behind: {_processes(home)}"
            time.sleep(0.02)
        for store in home.path.glob("**/*.db"):
            with closing(sqlite3.connect(store)) as db:
                assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",), store
        with closing(sqlite3.connect(home.path / "state/stations.db")) as db:
            stored = {
                play: (verdict, seed) for play, verdict, seed in db.execute("SELECT id, verdict, seed FROM plays")
            }
        for play, verdict in acknowledged.items():  # skipping a seed gives no verdict
            assert stored[play][0] == {"skip": "skipped", "accept": "accepted"}[verdict] or (
                stored[play][1] and verdict == "skip"
            ), play
    assert home.index()["analysed"] == len(tracks)
    print(
        f"{rounds} kills, {mid_index} of them while indexing: "
        f"all {len(acknowledged)} acknowledged verdicts kept, no process left"
    )


def commands(home, count=20_000):
    """Random commands from 20 clients while files are added, moved and deleted."""
    tracks, done = write_library(str(home.music), artists=10, seconds=21), threading.Event()
    spare = Path(shutil.copytree(home.music, home.path / "spare"))
    daemon = psutil.Process(home.start("--seed", tracks[0].path, "--library", home.music)["pid"])

    def churn():
        chance = random.Random(0)
        while not done.wait(0.3):
            file = chance.choice(list(home.music.glob("*/*.flac")))
            target = chance.choice(list(home.music.iterdir())) / f"{chance.getrandbits(30)}.flac"
            shutil.copy(chance.choice(list(spare.glob("*/*.flac"))), target) if chance.random() < 0.5 else None
            file.unlink() if target.exists() else file.rename(target)

    def client(number):
        chance, slowest = random.Random(number), 0
        with home.connect() as socket:
            for _ in range(count // 20):
                track, name = chance.choice(tracks), f"s{chance.randrange(5)}"
                lines = ["skip", "accept", "next", "love", "status", "toggle", "play", "undo", "previous", "unlove"] * 3
                lines += [
                    "ban",
                    f"unban '#{chance.randrange(1, 700)}'",
                    "bans",
                    "recent",
                    "station list",
                    "failed",
                    "unqueue",
                    "nonsense",
                ]
                lines += [
                    f"seek {chance.randrange(25)}",
                    f"volume {chance.randrange(100)}",
                    f"search {track.style}",
                    f"queue {track.style}",
                    f"queue move {chance.randrange(1, 30)} {chance.randrange(1, 30)}",
                    f"queue remove {chance.randrange(1, 30)}-{chance.randrange(1, 30)}",
                    f"list {chance.choice(LISTS)}",
                    chance.choice(["queue shuffle", "queue list", "repeat", "stop-after", "taste", "taste forget all"]),
                ]
                lines += [
                    f"set heuristic {chance.choice(['A', 'B', 'C', 'D', 'adaptive'])}",
                    f"set measure {chance.choice(['g1c', 'g1c+', 'auto'])}",
                ]
                lines += [
                    f"start --seed {shlex.quote(track.path)}",
                    f"start --station {name} --seed {track.style}",
                    f"play {track.style}",
                ]
                lines += [f"station {verb} {name}" for verb in ("save", "switch", "delete")] + [
                    f"verdict {chance.randrange(5000)} loved"
                ]
                began, reply = time.monotonic(), socket.ask(line := chance.choice(lines))
                slowest = max(slowest, time.monotonic() - began)
                assert "internal error" not in reply.get("error", ""), (line, reply)
                if line == "bans":
                    for ban in reply["bans"][5:]:
                        socket.ask(f"unban '#{ban['ban']}'")
        return slowest

    memory = []
    with ThreadPoolExecutor(21) as pool:
        churning, clients = pool.submit(churn), [pool.submit(client, number) for number in range(20)]
        while not all(each.done() for each in clients):
            memory.append(daemon.memory_info().rss / 1e6)
            time.sleep(1)
        done.set()
        churning.result()
    slowest, log = max(each.result() for each in clients), (home.path / "state/daemon.log").read_text()
    early, late = memory[len(memory) // 4], memory[-1]
    print(
        f"{count} commands: slowest reply {slowest:.2f} s; "
        f"memory {early:.0f} MB after a quarter, {late:.0f} MB at the end"
    )
    assert "Traceback" not in log, log[log.index("Traceback") - 300 :][:3000]
    assert slowest < 5
    assert late < 1.15 * early
    home.wait(lambda status: status["index"]["found"] == _on_disk(home))  # with no rescan asked for
    assert home.index()["found"] == _on_disk(home)


def damage(home, count=1000):
    """Damaged copies of generated files: each is analysed, or listed with a reason."""
    chance = random.Random(0)
    originals = [
        song(home.path / f"{n}.{FORMATS[form][0]}", n, form=form, seconds=4, artist="X", title="Y")
        for n, form in enumerate(FORMATS)
    ]
    home.music.mkdir()
    for number in range(count):
        original = chance.choice(originals)
        data = bytearray(original.read_bytes())
        for _ in range(chance.randint(1, 8)):
            at, length = (
                chance.randrange(min(len(data), chance.choice([64, 2000, *[10**9] * 8])) or 1),
                chance.choice([1, 4, 100, 5000]),
            )
            data[at : chance.choice([at, *[at + length] * 14, len(data)])] = chance.choice(
                [chance.randbytes(length), bytes(length), b"\xff" * length, b""]
            )
        (home.music / f"{number}{original.suffix}").write_bytes(data)
    home.out("start", "--seed", originals[0], "--library", home.music)
    seen = home.wait(lambda status: not status["indexing"]["active"])["index"]
    assert seen["found"] == _on_disk(home), seen
    index, reasons = home.index(), [line.split(": ", 1)[1] for line in home.out("index", "--failed").splitlines()]
    assert (index["found"], index["pending"], index["failed"]) == (_on_disk(home), 0, len(reasons)), index
    overtaken = 0
    for _ in range(100):
        reply = home.ask("skip")
        assert reply["ok"] or reply["code"] == "too_late", reply  # a damaged file may end by itself just then
        overtaken += not reply["ok"]
        status = home.wait(lambda status: status["phase"] not in ("choosing", "loading"))
        assert status["phase"] == "playing", (status, (home.path / "state/daemon.log").read_text()[-1500:])
    print(index, {reason: reasons.count(reason) for reason in set(reasons)}, f"{overtaken} skips came too late")


RUNS = {
    "kills": kills,
    "commands": commands,
    "damage": damage,
    "drive": stalls.hanging_drive,
    "sound": stalls.frozen_sound_server,
    "lock": stalls.locked_store,
    "long": long_station.run,
    "mpd": mpd_clients.run,
}

if __name__ == "__main__":
    if sys.argv[1:2] not in [[name] for name in RUNS]:
        sys.exit(f"{__doc__}\nRUN is one of {', '.join(RUNS)}.")
    with closing(Installed(Path(tempfile.mkdtemp(prefix="sp")))) as fresh:
        RUNS[sys.argv[1]](fresh, *map(int, sys.argv[2:]))
