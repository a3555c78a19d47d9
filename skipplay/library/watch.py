"""Hints that a library folder changed. They only say where to scan; the scan finds the truth."""

import logging
import os
from collections.abc import Callable, Sequence
from contextlib import suppress

from watchdog import events
from watchdog.observers import Observer

from skipplay.drives import Drives, Reach, is_within, mounts, on_network
from skipplay.library.scan import is_audio

_CHANGES: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileDeletedEvent, events.FileMovedEvent),
    *(events.FileAttribEvent, events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent),
    *(events.FileClosedEvent, events.EventsLostEvent),
]


def mounted(roots: Sequence[str], drives: Drives) -> dict[str, object]:
    """The roots that are there. It changes when a drive at or below one comes or goes, of which no event tells."""
    table, found = mounts(), dict[str, object]()
    for root in roots:
        if drives.reach(root) is Reach.THERE:
            with suppress(OSError):
                status = os.stat(root)
                below = [mount for mount in (*table, *drives.hanging) if is_within(mount, root)]
                found[root] = status.st_dev, status.st_ino, sorted(below)
    return found


class Watch(events.FileSystemEventHandler):
    """Calls `changed(folder)` on a thread of its own. Starting walks the roots, so it may be slow."""

    def __init__(self, roots: Sequence[str], changed: Callable[[str], object]) -> None:
        self._roots, self._changed = {os.path.realpath(root): root for root in roots}, changed
        self._blind = any(map(on_network, roots))
        self._complaints = _Complaints()
        logging.getLogger("watchdog").addHandler(self._complaints)
        self._observer = Observer()
        self._observer.start()
        for root in filter(os.path.isdir, roots):
            try:
                self._observer.schedule(self, os.path.realpath(root), recursive=True, event_filter=_CHANGES)
                with os.scandir(root) as entries:  # no event comes from behind a link
                    self._blind |= any(entry.is_symlink() and entry.is_dir() for entry in entries)
            except OSError as error:
                logging.warning("cannot watch %s (%s); polling instead", root, error)
                self._blind = True

    @property
    def needs_polling(self) -> bool:
        return self._blind or self._complaints.seen

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent):
            for root in self._roots.values():
                self._changed(root)
            return
        touched = map(os.fsdecode, (event.src_path, event.dest_path))
        for path in [
            root + at[len(real) :] for at in touched for real, root in self._roots.items() if is_within(at, real)
        ]:
            if event.is_directory:
                self._changed(path)
            elif is_audio(path) or path.lower().endswith((".cue", "/.nomedia")):
                self._changed(os.path.dirname(path))

    def close(self) -> None:
        logging.getLogger("watchdog").removeHandler(self._complaints)
        self._observer.stop()


class _Complaints(logging.Handler):
    """Running out of inotify watches after the start is only logged."""

    seen = False

    def __init__(self) -> None:
        super().__init__(logging.WARNING)

    def emit(self, record: logging.LogRecord) -> None:
        self.seen = True
