"""What the benchmarks share: a listener's home, clocks, and a terminal."""

import os
import pty
import resource
import select
import shutil
import statistics
import subprocess
import sys
import termios
import time
from contextlib import contextmanager
from pathlib import Path

from skipplay.analysis import model
from tests.home import Home

_WEIGHTS = model.weights_file()


class Installed(Home):
    """Runs the installed script, as a listener would, with the model if that is installed."""

    def __init__(self, path):
        super().__init__(path)
        if os.path.exists(_WEIGHTS):
            (path / "model").mkdir(exist_ok=True)
            shutil.copy(_WEIGHTS, path / "model")

    def command(self, *words):
        return [str(Path(sys.executable).with_name("skipplay")), *map(str, words)]

    def quit(self):
        self.run("quit")


def report(what, value, unit="", note=""):
    print(f"  {what:52} {value:10,.{1 if abs(value) >= 10 else 2}f} {unit:5} {note}", flush=True)


def wall_ms(action):
    began = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - began)


def median_ms(action, times=5):
    return statistics.median(wall_ms(action) for _ in range(times))


def children_cpu_ms(action):
    """User and system time of every process that `action` starts and waits for."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    action()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


class Terminal:
    def __init__(self, descriptor):
        self._descriptor = descriptor

    def until(self, text, timeout_s=90):
        seen, deadline = b"", time.monotonic() + timeout_s
        while text.encode() not in seen:
            if not select.select([self._descriptor], [], [], max(0, deadline - time.monotonic()))[0]:
                raise TimeoutError(f"the TUI never showed {text}")
            seen += (data := os.read(self._descriptor, 1 << 16))
            for question, answer in (
                (b"\x1b[16t", b"\x1b[6;20;10t"),
                (b"\x1b[c", b"\x1b[?62c"),
            ):  # as any terminal does
                if question in data:
                    os.write(self._descriptor, answer)

    def press(self, keys, until):
        while select.select([self._descriptor], [], [], 0.3)[0] and os.read(self._descriptor, 1 << 16):
            pass
        return wall_ms(lambda: (os.write(self._descriptor, keys.encode()), self.until(until)))


@contextmanager
def terminal(home, *words):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    process = subprocess.Popen(
        home.command(*words), stdin=theirs, stdout=theirs, stderr=theirs, env=home.env | {"TERM": "xterm-256color"}
    )
    try:
        yield Terminal(ours)
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)
