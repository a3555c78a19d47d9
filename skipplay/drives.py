"""Touching music whose drive may hang. A hang costs one thread, and nobody waits for it more than a moment."""

import os
import stat
import threading
from collections.abc import Callable, Iterable
from enum import Enum
from pathlib import PurePath

PATIENCE_S = 1.5
SPIN_UP_S = 10  # how long a command waits for a disk that is asleep; the daemon comes back to it instead
_NETWORK = ("nfs", "cifs", "smb", "afp", "fuse.", "9p", "davfs", "webdav", "ceph", "virtiofs", "vboxsf")


class Reach(Enum):
    THERE = "there"
    GONE = "gone"
    HANGING = "hanging"


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def not_answering(drives: Iterable[str]) -> str:
    return f"{' and '.join(sorted(drives))} does not answer, so its tracks sit out; check that drive or mount"


def not_there(folders: Iterable[str]) -> str:
    return f"{' and '.join(sorted(folders))} is away, so its tracks sit out; connect or mount that drive"


class Drives:
    """Any thread may use it. `changed` is called, on any thread, when a drive stops answering or answers again."""

    def __init__(self, changed: Callable[[], object] = lambda: None, patience_s: float = PATIENCE_S) -> None:
        self.hanging: frozenset[str] = frozenset()
        self._changed, self._patience_s = changed, patience_s
        self._lock = threading.Lock()

    def hangs(self, path: str) -> bool:
        """As far as is known, without touching it."""
        return any(is_within(path, drive) for drive in self.hanging)

    def reach(self, path: str) -> Reach:
        """Of a file or a folder."""
        if self.hangs(path):
            return Reach.HANGING
        touch = _Touch(path)
        thread = threading.Thread(target=self._run, args=[touch], name="touch", daemon=True)
        thread.start()
        thread.join(self._patience_s)
        with self._lock:
            if touch.reach is Reach.HANGING:
                touch.drive = max(touch.link, _mount_point(path), key=len)
                self.hanging |= {touch.drive}
        if touch.drive:
            self._changed()
        return touch.reach

    def _run(self, touch: "_Touch") -> None:
        reach = touch.run()
        with self._lock:
            touch.reach = reach
            self.hanging -= {touch.drive}
        if touch.drive:
            self._changed()


class _Touch:
    def __init__(self, path: str) -> None:
        self._path = path
        self.reach = Reach.HANGING  # until it is known
        self.link = ""  # the last one followed: the mount table does not show the drive behind it
        self.drive = ""  # that was blamed for it

    def run(self) -> Reach:
        try:
            for step in (*map(str, reversed(PurePath(self._path).parents)), self._path):
                if os.path.islink(step):
                    self.link = step
            # Attributes are cached, so only real reads tell whether the drive answers.
            status = os.stat(self._path)
            if stat.S_ISDIR(status.st_mode):
                with os.scandir(self._path) as listing:
                    next(listing, None)
            elif stat.S_ISREG(status.st_mode):
                with open(self._path, "rb", buffering=0) as file:
                    for offset in (0, max(0, status.st_size - 1)):
                        os.pread(file.fileno(), 1, offset)
            else:
                return Reach.GONE
        except (OSError, ValueError):
            return Reach.GONE
        return Reach.THERE


def mounts() -> dict[str, str]:
    """Each mount point, with its kind of file system. Reading them touches none."""
    import psutil

    return {partition.mountpoint: partition.fstype for partition in psutil.disk_partitions(all=True)}


def on_network(path: str) -> bool:
    """Whether some of it is on a mount that other machines can change unseen."""
    real = os.path.realpath(path)
    remote = [mount for mount, kind in mounts().items() if kind.startswith(_NETWORK)]
    return any(is_within(real, mount) or is_within(mount, real) for mount in remote)


def _mount_point(path: str) -> str:
    return max((mount for mount in mounts() if is_within(path, mount)), key=len, default="/")
