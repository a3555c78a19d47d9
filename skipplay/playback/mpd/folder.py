"""MPD's music folder as this computer sees it, and the names of its files on either side."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from skipplay.drives import is_within
from skipplay.errors import SkipplayError
from skipplay.playback.mpd.link import Client, Refused
from skipplay.text import read_text

_CONFIGS = ("~/.config/mpd/mpd.conf", "~/.mpdconf", "~/.mpd/mpd.conf", "/etc/mpd.conf")
_SAMPLE = 20


def find(client: Client, configured: str | None, library: Sequence[str]) -> str:
    """MPD names it only over its own socket, so a likely folder counts if it holds one of MPD's files."""
    if configured:
        if not os.path.isdir(configured):
            raise SkipplayError(f"mpd.music_folder, {configured}, is not a folder; mount it, or mend the config")
        return configured
    with suppress(Refused):
        if os.path.isdir(stated := client.config() or ""):
            return os.path.normpath(stated)
    sample = []
    with suppress(Refused):
        sample = [song["file"] for song in client.find("(modified-since '0')", "window", f"0:{_SAMPLE}")]
    for folder in (*library, *_in_configs(), os.path.expanduser("~/Music")):
        if any(os.path.isfile(os.path.join(folder, file)) for file in sample):
            return os.path.normpath(folder)
    raise SkipplayError(
        "cannot find MPD's music on this computer; name its folder as music_folder under [mpd] in the config"
    )


def uri_of(folder: str, path: str) -> str | None:
    """Over its own socket, MPD also takes the whole path of a file elsewhere. None: no request can hold it."""
    for base in (folder, os.path.realpath(folder)):
        if is_within(path, base):
            path = os.path.relpath(path, base)
            break
    return None if re.search("[\n\r\0\ud800-\udfff]", path) else path


def path_of(folder: str, uri: str) -> str | None:
    """None for a stream."""
    return None if re.match(r"\w+://", uri) else os.path.join(folder, uri)


def _in_configs() -> Iterator[str]:
    for config in _CONFIGS:
        with suppress(OSError, SkipplayError):
            text = read_text(os.path.expanduser(config))
            yield from map(os.path.expanduser, re.findall(r'(?m)^\s*music_directory\s+"([^"]+)"', text))
