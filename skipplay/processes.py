"""How skipplay's processes keep out of each other's way, and of the listener's."""

import fcntl
import os
import signal
import sys
from contextlib import suppress
from typing import Self

from skipplay import places

_PR_SET_PDEATHSIG = 1
_M_ARENA_MAX = -8


class Lock:
    """A lock on a file, which the system lifts however its holder ends. A forked child does not hold it."""

    def __init__(self, path: str) -> None:
        self._descriptor = os.open(places.private_file(path), os.O_RDWR)

    def acquire(self) -> bool:
        """Take it if it is free."""
        try:
            fcntl.lockf(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            return False
        return True

    def release(self) -> None:
        fcntl.lockf(self._descriptor, fcntl.LOCK_UN)

    def close(self) -> None:
        os.close(self._descriptor)

    def __enter__(self) -> Self:
        fcntl.lockf(self._descriptor, fcntl.LOCK_EX)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def end_with(parent: int) -> None:
    """Off Linux, the parent's closed pipe ends the child."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)


def yield_to_others(*, idle: bool = False) -> None:
    """Take a low priority, or the lowest."""
    os.nice(19 if idle else 10)
    if idle and sys.platform == "linux":
        with suppress(OSError):  # a sandbox may forbid it
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def share_one_heap() -> None:
    """glibc gives each thread its own heap and seldom shrinks one, and mpv starts threads for every track."""
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # not glibc
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
