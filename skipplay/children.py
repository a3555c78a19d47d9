"""Child processes for work on music files. One that is stuck on a dead mount cannot be killed, only left behind."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

from skipplay.processes import end_with

T = TypeVar("T")


class Child:
    """Runs `target(pipe, *arguments)`. It holds nothing that anybody waits for, and ends with its parent."""

    def __init__(self, target: Callable[..., None], *arguments: object) -> None:
        # Forking shares the imports, which cost as much as five tracks. Only on Linux is it safe.
        context = (
            multiprocessing.get_context("fork") if sys.platform == "linux" else multiprocessing.get_context("spawn")
        )
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_run, args=(os.getpid(), target, theirs, *arguments), daemon=True)
        self.process.start()
        theirs.close()
        # Python would wait for it on exit, with no time limit.
        multiprocessing.process._children.discard(self.process)  # type: ignore[attr-defined]

    def end(self, wait_s: float = 0.2) -> int | None:
        self.process.kill()
        self.process.join(wait_s)
        self.pipe.close()
        return self.process.exitcode


class Errand(Generic[T]):
    """What `produce(*arguments)` yields in a child process. Its error is raised here."""

    def __init__(self, produce: Callable[..., Iterable[T]], *arguments: object) -> None:
        self._child = Child(_send_all, produce, *arguments)
        self.finished = False

    def take(self, wait_s: float | None) -> Iterator[T]:
        """The next item, if it comes in time."""
        if self._child.pipe.poll(wait_s):
            try:
                item = self._child.pipe.recv()
            except EOFError:
                raise ChildProcessError("a child process was killed") from None
            if isinstance(item, StopIteration):
                self.finished = True
            elif isinstance(item, Exception):
                raise item
            else:
                yield item

    def close(self) -> None:
        self._child.end()


def _run(parent: int, target: Callable[..., None], *arguments: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    end_with(parent)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):  # whoever reads the parent's output would wait for this copy to close
        os.dup2(nowhere, standard)
    target(*arguments)


def _send_all(pipe: Connection, produce: Callable[..., Iterable[Any]], *arguments: object) -> None:
    try:
        for item in produce(*arguments):
            pipe.send(item)
        pipe.send(StopIteration())
    except Exception as error:
        pipe.send(error)
