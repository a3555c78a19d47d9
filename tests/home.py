"""A listener's home, driven from outside."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

TIMEOUT_S = 60


class Connection:
    def __init__(self, home):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(TIMEOUT_S)
        self.socket.connect(str(home.path / "skipplay.sock"))
        self.lines = self.socket.makefile("rb")

    def ask(self, line):
        self.socket.sendall(os.fsencode(line) + b"\n")
        return self.read()

    def read(self):
        return json.loads(self.lines.readline())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.lines.close()
        self.socket.close()


class Home:
    """One listener's files, and the real command line and socket to reach them by."""

    def __init__(self, path):
        self.path, self.music = path, path / "music"
        self.env = {**os.environ, "SKIPPLAY_HOME": str(path), "HOME": str(path), "XDG_CONFIG_HOME": str(path)}
        self.env.pop("DBUS_SESSION_BUS_ADDRESS", None)
        self.configure("")

    def configure(self, text):
        (self.path / "config.toml").write_text(f'audio_output = "null"\n{text}\n')

    def command(self, *words):
        return [sys.executable, "-m", "skipplay", *map(str, words)]

    def run(self, *words, **options):
        options = {
            "capture_output": True,
            "timeout": 2 * TIMEOUT_S,
            "env": self.env,
            "errors": "surrogateescape",
            **options,
        }
        return subprocess.run(self.command(*words), stdin=subprocess.DEVNULL, **options)

    def spawn(self, *words):
        return subprocess.Popen(self.command(*words), env=self.env, stdin=subprocess.DEVNULL)

    def out(self, *words, **options):
        done = self.run(*words, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *words):
        return json.loads(self.out(*words, "--json").splitlines()[-1])

    def error(self, *words):
        """The one line that a failing command prints."""
        done = self.run(*words)
        assert done.returncode != 0
        assert len(done.stderr.splitlines()) == 1, done.stderr
        return done.stderr

    def index(self, *folders):
        return self.json("index", *folders)

    def connect(self):
        return Connection(self)

    def ask(self, *words, **fields):
        with self.connect() as connection:
            return connection.ask(json.dumps({"command": words[0], "args": list(map(str, words[1:])), **fields}))

    def do(self, *words):
        reply = self.ask(*words)
        assert reply["ok"], reply
        return reply["status"]

    def wait(self, wanted):
        """The first status that `wanted` likes."""
        with self.connect() as connection:
            event = connection.ask("subscribe")
            deadline = time.monotonic() + TIMEOUT_S
            while not wanted(event["status"]):
                assert time.monotonic() < deadline, event
                event = connection.read()
            return event["status"]

    def settled(self):
        return self.wait(lambda status: not status["indexing"]["active"] and len(status["upcoming"]) == 5)

    def start(self, *words):
        self.out("start", "--no-tui", *words)
        return self.settled()

    def verdicts(self):
        return [play["verdict"] for play in self.ask("recent")["plays"]]

    def close(self):
        with suppress(OSError):
            pid = self.ask("status")["status"]["pid"]
            os.kill(pid, signal.SIGKILL)
        shutil.rmtree(self.path, ignore_errors=True)
