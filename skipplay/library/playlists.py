"""Reading playlists. Their content tells the format: M3U, PLS, or XML such as XSPF, WPL and ASX."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skipplay.errors import SkipplayError
from skipplay.library.listed import ListedFiles
from skipplay.text import printable, read_text

SUFFIXES = (".m3u", ".m3u8", ".pls", ".xspf", ".wpl", ".zpl", ".asx")

_PLS = re.compile(r"^[ \t]*File(\d{1,9})[ \t]*=(.*)", re.IGNORECASE | re.MULTILINE)
_XML = re.compile(r"""<location>\s*(?:<!\[CDATA\[)?([^<]*?)(?:\]\]>)?\s*<|<(?:media src|ref href) ?= ?"([^"]*)""", re.I)
_VLC_START = re.compile(r"#EXTVLCOPT:(?:start-time=(\d{1,9}\.?\d*)|stop-time=)")
_MPD_TRACK = re.compile(r"(.*\.(?:cue|flac))/track(\d{4})", re.IGNORECASE)


class Entry(NamedTuple):
    """A file, or one track of a CUE image."""

    path: str
    start_s: float | None = None
    number: int | None = None


def entry_of(name: str, start_s: float | None = None) -> Entry:
    """MPD names a CUE track as in `album.cue/track0002`."""
    track = _MPD_TRACK.fullmatch(name)
    return Entry(track[1], number=int(track[2])) if track else Entry(name, start_s)


def read(path: str, roots: Sequence[str] = ()) -> tuple[list[Entry], str | None]:
    """The entries that are files here, and a note that counts the others."""
    files, found, missing = ListedFiles(path, roots), list[Entry](), list[str]()
    for entry in _entries(read_text(path)):
        if file := files.find(entry.path):
            found.append(entry._replace(path=file))
        else:
            missing.append(printable(entry.path[:200]))
    if not found and not missing:
        raise SkipplayError(f"{path} lists no files; choose another playlist")
    if not found:
        raise SkipplayError(
            f"none of the {len(missing):,} entries of {path} is a file here, such as {missing[0]}; "
            "check their paths, or add their folder with skipplay library add"
        )
    counted = f"{len(missing):,} of {len(found) + len(missing):,}"
    return found, f"left out {counted} entries that are not files here, such as {missing[0]}" if missing else None


def _entries(text: str) -> Iterator[Entry]:
    if re.match(r"\s*<(\?xml|\?wpl|\?zpl|playlist|asx|smil)", text, re.IGNORECASE):
        tracks = text[max(0, text.lower().find("<tracklist")) :]  # an XSPF playlist may have a location of its own
        yield from (Entry(html.unescape(uri or source)) for uri, source in _XML.findall(tracks))
    elif numbered := _PLS.findall(text):
        yield from (Entry(_unquoted(line)) for _, line in sorted(numbered, key=lambda entry: int(entry[0])))
    else:
        yield from _m3u(text)


def _m3u(text: str) -> Iterator[Entry]:
    start_s = None
    for line in map(str.strip, text.split("\n")):
        if found := _VLC_START.match(line):
            start_s = float(found[1]) if found[1] else start_s or 0
        elif line and not line.startswith("#"):
            yield entry_of(_unquoted(line), start_s)
            start_s = None


def _unquoted(line: str) -> str:
    line = line.strip()
    return line[1:-1] if len(line) > 1 and line[0] == line[-1] == '"' else line
