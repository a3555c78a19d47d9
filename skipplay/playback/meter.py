"""The player's end of the process that measures levels. No call waits."""

import json
import logging
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence

from skipplay.library.track import Place
from skipplay.playback.level import Job, Level


class Meter:
    """`answered` is called on a thread of its own. A process that has died is replaced at the next request."""

    def __init__(self, answered: Callable[[int, Level], None]) -> None:
        self._answered = answered
        self._process: subprocess.Popen[bytes] | None = None
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._lines.put(json.dumps([Job.ESTIMATE, []]).encode() + b"\n")  # so that it is ready for the first track
        threading.Thread(target=self._send, name="meter", daemon=True).start()

    def ask(self, job: Job, asked: Mapping[int, Sequence[Place]]) -> None:
        """Whole measurements come one by one, and take the place of any asked for before."""
        self._lines.put(json.dumps([job, list(asked.items())]).encode() + b"\n")

    def close(self) -> None:
        self._lines.put(b"")
        if process := self._process:
            process.kill()

    def _send(self) -> None:
        for line in iter(self._lines.get, b""):
            try:
                if self._process is None or self._process.poll() is not None:
                    self._process = self._start()
                assert self._process.stdin is not None
                self._process.stdin.write(line)
            except OSError as error:
                logging.warning("cannot measure loudness: %s", error)
        if self._process:
            with self._process as process:
                process.kill()

    def _start(self) -> "subprocess.Popen[bytes]":
        command = [sys.executable, "-P", "-m", "skipplay.playback.meter_service"]
        ours, theirs = os.pipe()
        threading.Thread(target=self._listen, args=[ours], name="meter's answers", daemon=True).start()
        with open(theirs, "wb") as answers:
            return subprocess.Popen(
                command, bufsize=0, stdin=subprocess.PIPE, stdout=answers, stderr=subprocess.DEVNULL
            )

    def _listen(self, descriptor: int) -> None:
        with open(descriptor, "rb") as lines:
            for line in lines:
                number, fields = json.loads(line)
                self._answered(number, Level.from_json(fields))
