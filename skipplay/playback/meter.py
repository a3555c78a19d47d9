"""The player's end of the process that measures levels. No call waits."""

import json
import logging
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import IO

from skipplay.library.track import Place
from skipplay.playback.level import Job, Level


class Meter:
    """`answered` is called on a thread of its own. A process that has died is replaced at the next request."""

    def __init__(self, answered: Callable[[int, Level], None]) -> None:
        self._answered = answered
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._lines.put(json.dumps([Job.ESTIMATE, []]).encode() + b"\n")  # so that it is ready for the first track
        threading.Thread(target=self._send, name="meter", daemon=True).start()

    def ask(self, job: Job, asked: Mapping[int, Sequence[Place]]) -> None:
        """Whole measurements come one by one, and take the place of any asked for before."""
        self._lines.put(json.dumps([job, list(asked.items())]).encode() + b"\n")

    def close(self) -> None:
        self._lines.put(b"")

    def _send(self) -> None:
        process: subprocess.Popen[bytes] | None = None
        for line in iter(self._lines.get, b""):
            try:
                if process is None or process.poll() is not None:
                    process = self._start()
                assert process.stdin is not None
                process.stdin.write(line)
            except OSError as error:
                logging.warning("cannot measure loudness: %s", error)
        if process and process.stdin:
            with suppress(OSError):
                process.stdin.close()
            process.wait()

    def _start(self) -> "subprocess.Popen[bytes]":
        command = [sys.executable, "-P", "-m", "skipplay.playback.meter_service"]
        pipe = subprocess.PIPE
        process = subprocess.Popen(command, bufsize=0, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        threading.Thread(target=self._listen, args=[process.stdout], name="meter's answers", daemon=True).start()
        return process

    def _listen(self, answers: IO[bytes]) -> None:
        with answers, open(answers.fileno(), "rb", closefd=False) as lines:
            for line in lines:
                number, fields = json.loads(line)
                self._answered(number, Level.from_json(fields))
