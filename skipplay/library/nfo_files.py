"""Finding the library's artist.nfo files."""

import os
from contextlib import suppress

from skipplay.drives import Drives, Reach
from skipplay.library import scan
from skipplay.library.index import Index

_NAMES = (b"/artist.nfo", b"/Artist.nfo", b"/ARTIST.NFO")


def stamps(index: Index) -> dict[bytes, str]:
    """By path."""
    found = {}
    for folder in _folders(index):
        for name in _NAMES:
            if os.access(folder + name, os.R_OK):
                with suppress(OSError):
                    found[folder + name] = scan.stamp(os.stat(folder + name))
                break
    return found


def _folders(index: Index) -> set[bytes]:
    """Those with music on a drive that answers, and all above them."""
    with_music, drives, folders = index.folders(), Drives(), set[bytes]()
    answering = {root for root in dict(with_music) if drives.reach(os.fsdecode(root)) is Reach.THERE}
    for root, folder in with_music:
        while root in answering and folder not in folders and len(folder) >= len(root):
            folders.add(folder)
            folder = folder.rpartition(b"/")[0]
    return folders
