"""Walking the library's folders."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from skipplay.analysis.formats import OTHER_SUFFIXES, SUFFIXES
from skipplay.drives import is_within

_WANTED = SUFFIXES | {"cue"}
_NOT_MUSIC = {"@eadir", "@recycle", "#recycle", "#snapshot", "$recycle.bin", "recycler", "lost+found", "__macosx"}
_HIDDEN = re.compile(r"\.(?![.\d ])")  # "...And So On" and ".38 Special" are names
_NO_MUSIC_HIDDEN = re.compile(r"\.(_|git|trash|stversions|snapshot|zfs|appledouble)", re.IGNORECASE)
_MOST_PEEKED = 20  # folders


class Folder(NamedTuple):
    root: str
    path: str
    stamps: dict[str, str]  # of each audio file and CUE sheet; a stamp changes when its file does
    passed_over: Mapping[str, str] = {}  # why, for each name that is or holds audio; "" is the folder itself

    @property
    def signature(self) -> bytes:
        listing = "/".join([self.root, *self.stamps, *self.stamps.values(), *self.passed_over])
        return hashlib.blake2b(os.fsencode(listing), digest_size=12).digest()


def stamp(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns}"


def changed_at(stamp: str) -> float:
    return int(stamp.split()[1]) / 1e9


def is_audio(name: str) -> bool:
    return name.rpartition(".")[2].lower() in SUFFIXES


def on_the_way(path: str, only: Sequence[str] | None) -> bool:
    """Whether a walk limited to the folders `only` looks at `path`."""
    return only is None or any(is_within(path, folder) or is_within(folder, path) for folder in only)


def walk(
    roots: Sequence[str], only: Sequence[str] | None = None, may_touch: Callable[[str], bool] = lambda _: True
) -> Iterator[Folder]:
    """Every readable folder once, even if it is empty. Links are followed only where they leave the roots."""
    real_roots = [os.path.realpath(root) for root in roots]
    entered: set[tuple[int, int]] = set()
    linked_folders: list[str] = []
    linked_files: set[str] = set()

    def leads_somewhere_new(link: os.DirEntry[str]) -> bool:
        if not may_touch(link.path):
            return False
        target = os.path.realpath(link)
        # What lies in a hidden folder, as with git-annex, can be reached only by its link.
        if any(
            is_within(target, known) and "/." not in target[len(known) :] for known in (*real_roots, *linked_folders)
        ):
            return False
        if target in linked_files or any(is_within(root, target) for root in real_roots):
            return False
        (linked_folders.append if link.is_dir() else linked_files.add)(target)
        return True

    # Outer roots first, so that a root inside another adds only what the outer walk passes over.
    for _, root in sorted(zip(real_roots, roots, strict=True)):
        stack = [root]
        while stack:
            path = stack.pop()
            if not on_the_way(path, only) or not may_touch(path):
                continue
            try:
                status = os.stat(path)
                if (status.st_dev, status.st_ino) in entered:
                    continue
                entered.add((status.st_dev, status.st_ino or hash(path)))
                with os.scandir(path) as listing:
                    entries = {entry.name: entry for entry in listing}
            except OSError as error:
                if isinstance(error, PermissionError):
                    yield Folder(root, path, {}, {"": "a folder that may not be read"})
                continue
            if ".nomedia" in entries:
                yield Folder(root, path, {}, {"": "a folder with .nomedia"} if _holds_audio(path) else {})
                continue
            stamps, passed_over = {}, {}
            for name in sorted(entries):
                entry = entries[name]
                try:
                    if name[0] == "." and _HIDDEN.match(name):
                        if may_touch(entry.path) and _hides_music(entry):
                            passed_over[name] = "hidden"
                    elif entry.is_symlink() and not leads_somewhere_new(entry):
                        continue
                    elif entry.is_file():
                        suffix = name.rpartition(".")[2].lower() if "." in name else ""
                        if suffix in _WANTED:
                            stamps[name] = stamp(entry.stat())
                        elif suffix in OTHER_SUFFIXES:
                            passed_over[name] = f"a format that skipplay does not read (.{suffix})"
                    elif entry.is_dir() and name.lower() not in _NOT_MUSIC:
                        stack.append(entry.path)
                except OSError:  # it vanished since the listing
                    continue
            yield Folder(root, path, stamps, passed_over)


def audio_files(folder: str) -> Iterator[str]:
    for found in walk([folder]):
        yield from (os.path.join(found.path, name) for name in found.stamps if is_audio(name))


def _hides_music(entry: os.DirEntry[str]) -> bool:
    if _NO_MUSIC_HIDDEN.match(entry.name):
        return False
    return _holds_audio(entry.path) if entry.is_dir(follow_symlinks=False) else is_audio(entry.name)


def _holds_audio(folder: str) -> bool:
    return any(is_audio(name) for _, _, names in islice(os.walk(folder), _MOST_PEEKED) for name in names)
