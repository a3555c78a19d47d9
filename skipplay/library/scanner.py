"""A scan in a process of its own, which goes round a drive that hangs and can be left behind with it."""

import os
import threading
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from typing import NamedTuple

from skipplay.children import Errand
from skipplay.drives import Drives, Reach
from skipplay.library import cue, scan

_BATCH_S = 0.03


class Changed(NamedTuple):
    folder: scan.Folder
    parts: dict[str, list[cue.Part]]
    broken_sheets: dict[str, str]


class Batch(NamedTuple):
    seen: list[str]  # every folder, changed or not
    changed: list[Changed]
    hanging: frozenset[str]


def start(
    roots: Sequence[str],
    only: Sequence[str] | None,
    signatures: Mapping[str, bytes],
    patience_s: float,
    code_page: str | None = None,
) -> Errand[Batch]:
    """`signatures` are those of the folders as they were last seen."""
    return Errand(_batches, roots, only, signatures, patience_s, code_page)


def stamps(paths: Sequence[str], patience_s: float) -> dict[str, str | None]:
    """None for a file that is gone. One whose drive hangs is left out."""
    with closing(Errand(_stamps, paths, patience_s)) as errand:
        return next(errand.take(None))


def _stamps(paths: Sequence[str], patience_s: float) -> Iterator[dict[str, str | None]]:
    drives, found = Drives(patience_s=patience_s), dict[str, str | None]()
    for path in paths:
        if drives.reach(path) is not Reach.HANGING:
            found[path] = None
            with suppress(OSError):
                found[path] = scan.stamp(os.stat(path))
    yield found


def _batches(
    roots: Sequence[str],
    only: Sequence[str] | None,
    signatures: Mapping[str, bytes],
    patience_s: float,
    code_page: str | None,
) -> Iterator[Batch]:
    drives, reported = Drives(patience_s=patience_s), set[str]()
    hanging = frozenset[str]()
    walk = None
    while True:
        if walk is None:
            answering = [root for root in roots if drives.reach(root) is not Reach.HANGING]
            hanging |= drives.hanging
            walk = _Walk(answering, only, signatures, drives, code_page)
            walk.start()
        touching = walk.touching
        walk.join(_BATCH_S)
        finished = not walk.is_alive()
        found = [walk.found.popleft() for _ in range(len(walk.found))]
        fresh = {path: changed for path, changed in found if path not in reported}
        reported.update(fresh)
        yield Batch(list(fresh), [changed for changed in fresh.values() if changed], hanging)
        if finished:
            if walk.error:
                raise walk.error
            return
        if touching == walk.touching and drives.reach(touching) is Reach.HANGING:
            walk = None  # begin again without that drive


class _Walk(threading.Thread):
    def __init__(
        self,
        roots: Sequence[str],
        only: Sequence[str] | None,
        signatures: Mapping[str, bytes],
        drives: Drives,
        code_page: str | None,
    ) -> None:
        super().__init__(daemon=True)
        self._roots, self._only, self._signatures, self._drives = roots, only, signatures, drives
        self._code_page, self.touching = code_page, "/"
        self.found: deque[tuple[str, Changed | None]] = deque()
        self.error: Exception | None = None

    def run(self) -> None:
        try:
            for folder in scan.walk(self._roots, self._only, self._may_touch):
                self.found.append((folder.path, self._change_in(folder)))
        except Exception as error:  # or the folders not reached would pass for gone
            self.error = error

    def _change_in(self, folder: scan.Folder) -> Changed | None:
        before = self._signatures.get(folder.path)
        if before == folder.signature or not (before or folder.stamps or folder.passed_over):
            return None
        return Changed(folder, *cue.read_sheets(folder.path, folder.stamps, self._code_page))

    def _may_touch(self, path: str) -> bool:
        self.touching = path
        return not self._drives.hangs(path)
