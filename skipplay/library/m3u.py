"""Reading and writing M3U playlists."""

import os
import re
from collections.abc import Iterable
from unicodedata import normalize
from urllib.parse import quote, unquote

from skipplay.errors import SkipplayError
from skipplay.library.track import Track
from skipplay.text import read_text

SUFFIXES = (".m3u", ".m3u8")


def read(path: str) -> list[str]:
    """The absolute paths of the entries. One that is not a file here is an error, never left out silently."""
    paths = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        entry = line.strip()
        if not entry or entry.startswith("#"):
            continue
        if len(entry) > 1 and entry[0] == entry[-1] == '"':
            entry = entry[1:-1]
        if entry.lower().startswith("file:"):
            entry = path_of_uri(entry)
        found = listed_file(path, entry)
        if found is None:
            raise SkipplayError(f"{path}, line {number}: {entry} is not a file here; mend or remove that line")
        paths.append(found)
    if not paths:
        raise SkipplayError(f"{path} lists no files; choose another seed")
    return paths


def listed_file(listing: str, entry: str) -> str | None:
    """The file that a list names, perhaps with Windows's separators or with macOS's way of writing accents."""
    folder = os.path.dirname(os.path.abspath(listing))
    for name in (entry, entry.replace("\\", "/")):
        for spelling in (name, normalize("NFC", name), normalize("NFD", name)):
            path = os.path.join(folder, os.fsdecode(spelling.encode(errors="surrogateescape")))
            if os.path.isfile(path):
                return os.path.normpath(path)
    return None


def path_of_uri(uri: str) -> str:
    """Of a file: URI. A "?" or "#" in one is nearly always part of the name, so `urlsplit` would cut it short."""
    return unquote(re.sub(r"(?i)^file:(//[^/]*)?", "", uri), errors="surrogateescape")


def write(tracks: Iterable[Track]) -> bytes:
    lines = [b"#EXTM3U"]
    for track in tracks:
        lines.append(f"#EXTINF:{round(track.duration_s or -1)},{track.name}".encode())
        path, start_s, end_s = track.place
        if start_s or end_s:  # M3U has no standard for a part of a file; VLC reads these
            lines.append(f"#EXTVLCOPT:start-time={start_s:.3f}".encode())
            lines += [f"#EXTVLCOPT:stop-time={end_s:.3f}".encode()] if end_s else []
        plain = path.isprintable() and path == path.strip()
        lines.append(path.encode() if plain else f"file://{quote(os.fsencode(path))}".encode())
    return b"\n".join([*lines, b""])
