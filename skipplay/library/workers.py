"""Low-priority processes that take one file at a time, so that a hang or a crash costs that file alone."""

import gc
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait

from skipplay.children import Child
from skipplay.library.jobs import A_DAY_S, Failed, Job, Result
from skipplay.processes import yield_to_others

DEADLINE_S = 60

Work = Callable[[Job], Result]


@dataclass
class _Worker:
    child: Child
    job: Job | None = None
    due: float = 0
    cpu_when_due_s: float = 0


class Workers:
    def __init__(self, work: Work, most: int, deadline_s: float = DEADLINE_S) -> None:
        self._work, self._most, self._deadline_s = work, most, deadline_s
        self._workers: list[_Worker] = []

    @property
    def busy(self) -> set[int]:
        return {worker.job.file for worker in self._workers if worker.job}

    @property
    def has_room(self) -> bool:
        return len(self.busy) < self._most

    def give(self, job: Job) -> None:
        for idle in [worker for worker in self._workers if not worker.job and not worker.child.process.is_alive()]:
            self._end(idle)
        worker = next((worker for worker in self._workers if not worker.job), None) or self._start()
        worker.job, worker.due, worker.cpu_when_due_s = job, time.monotonic() + self._deadline_s, 0
        with suppress(OSError):  # it died just now, which `results` will report
            worker.child.pipe.send(job)

    def results(self, timeout_s: float) -> list[tuple[Job, Result]]:
        busy = [(worker, worker.job) for worker in self._workers if worker.job]
        ready = wait([worker.child.pipe for worker, _ in busy], timeout_s) if busy else []
        results: list[tuple[Job, Result]] = []
        for worker, job in busy:
            if worker.child.pipe in ready:
                try:
                    results.append((job, worker.child.pipe.recv()))
                    worker.job = None
                except (EOFError, OSError):
                    killed = self._end(worker) in (-signal.SIGKILL, -signal.SIGTERM)
                    reason = "its worker was killed" if killed else "it crashed the decoder"
                    results.append((job, Failed(reason, 0 if killed else A_DAY_S)))
            elif time.monotonic() > worker.due and not self._only_starved(worker):
                self._end(worker)
                results.append((job, Failed(f"reading it took over {self._deadline_s:g} s", A_DAY_S)))
        return results

    def close(self) -> None:
        for worker in list(self._workers):
            self._end(worker)

    def _only_starved(self, worker: _Worker) -> bool:
        """On a busy machine, a worker of the lowest priority may simply not have had its turn."""
        import psutil

        with suppress(psutil.Error):
            process = psutil.Process(worker.child.process.pid)
            used_s = sum(process.cpu_times()[:2])
            worker.cpu_when_due_s = worker.cpu_when_due_s or used_s
            return process.status() == psutil.STATUS_RUNNING and used_s - worker.cpu_when_due_s < self._deadline_s / 4
        return False

    def _start(self) -> _Worker:
        self._workers.append(_Worker(Child(_serve, self._work)))
        return self._workers[-1]

    def _end(self, worker: _Worker) -> int | None:
        self._workers.remove(worker)
        return worker.child.end()


def _serve(pipe: Connection, work: Work) -> None:
    yield_to_others(idle=True)
    # Having freed one large block, glibc keeps smaller ones for reuse instead of faulting them in for each file.
    bytes(30 * 2**20)
    # FFmpeg's buffers hang on reference cycles, so collect after each file, and only what is new.
    gc.disable()
    with suppress(EOFError, OSError):
        while True:
            gc.freeze()
            pipe.send(work(pipe.recv()))
            gc.collect()
