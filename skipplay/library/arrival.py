"""Whether a file is still being copied or downloaded, so that a part of it never becomes a track."""

import fcntl
import os
import signal
import sys
import time
from contextlib import suppress

import mutagen
from av.container import InputContainer
from mutagen.mp3 import BitrateMode
from mutagen.ogg import OggPage

from skipplay.analysis.container import lasting, packets_from, stated_seconds
from skipplay.drives import on_network

LONGEST_PAUSE_S = 300  # a file that has not changed for this long is taken as it is
_SLACK_S = 0.5  # for an encoder's padding


def changed_lately(path: str) -> bool:
    return abs(time.time() - os.stat(path).st_ctime) < LONGEST_PAUSE_S


def is_open_for_writing(path: str) -> bool:
    """Linux refuses a read lease on such a file. A network mount refuses one for other reasons too."""
    if sys.platform != "linux":
        return False
    with open(path, "rb") as file:
        try:
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # a writer that comes just now sends a signal: ignore it
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except BlockingIOError:
            return not on_network(path)
        except OSError:  # only its owner may ask
            pass
    return False


def ends_early(container: InputContainer, path: str) -> bool:
    """Before its header says, or in Ogg, which states no length, before the page that is marked as the last."""
    if container.format.name == "ogg":
        return not _has_last_page(path)
    claimed_s = stated_seconds(container)
    with suppress(mutagen.MutagenError, AttributeError):
        header = mutagen.File(path).info  # for a WAV that is cut short, FFmpeg states what is there
        if getattr(header, "bitrate_mode", None) == BitrateMode.UNKNOWN:
            return False
        claimed_s = header.length
    return container.format.name != "aac" and lasting(container, packets_from(container, 0)) < claimed_s - _SLACK_S


def _has_last_page(path: str) -> bool:
    with open(path, "rb") as file, suppress(mutagen.MutagenError, EOFError):
        page = OggPage.find_last(file, OggPage(file).serial)
        return bool(page and page.last)
    return False
