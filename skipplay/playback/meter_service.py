"""The process that measures levels. It forks for each request, so a file that hangs or crashes costs only that one.

A line in is a job, with a number and some places for each answer. A line out is a number and a level.
"""

import json
import os
import signal
import sys
import time
from collections.abc import Sequence
from multiprocessing.connection import Connection

from skipplay.children import Child
from skipplay.library.track import Place
from skipplay.playback import measuring
from skipplay.playback.level import Job, Level
from skipplay.processes import yield_to_others

_SETTLE_S = 0.3  # quick skipping should not set whole tracks decoding
_DEADLINE_S = 600


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it ends when its input does
    answers, at_work = os.dup(1), list[tuple[Job, Child]]()
    for line in sys.stdin:
        name, asked = json.loads(line)
        job = Job(name)
        for earlier, child in at_work.copy():
            if child.process.exitcode is not None or earlier is job is Job.WHOLE:
                child.end(0)
                at_work.remove((earlier, child))
        at_work.append((job, Child(_answer, answers, job, asked)))


def _answer(_: Connection, answers: int, job: Job, asked: Sequence[tuple[int, list[Place]]]) -> None:
    signal.alarm(_DEADLINE_S)
    if job is Job.WHOLE:
        yield_to_others()
        time.sleep(_SETTLE_S)
    for number, listed in asked:
        try:
            level = _measure(job, [Place(*place) for place in listed])
        except Exception:  # per file: whether it plays is for mpv to say
            level = Level()
        os.write(answers, json.dumps([number, level]).encode() + b"\n")  # short enough to arrive in one piece


def _measure(job: Job, tracks: Sequence[Place]) -> Level:
    if job is Job.ALBUM:
        return measuring.of_album(tracks)
    return measuring.whole(tracks[0]) if job is Job.WHOLE else measuring.estimated(tracks[0])


if __name__ == "__main__":
    main()
