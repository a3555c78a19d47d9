"""Finding the file that a list names, though another program or another computer wrote it."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from unicodedata import normalize
from urllib.parse import unquote

from skipplay.library import tag_text

_DEEPEST = 40


def path_of_uri(uri: str) -> str:
    """Of a file: URI. A "?" or "#" in one is nearly always part of the name, so `urlsplit` would cut it short."""
    return unquote(re.sub(r"(?i)^file:(//([^/\\:]*(?=/))?)?", "", uri), errors="surrogateescape")


class ListedFiles:
    """For the entries of one list. They start from its folder, or else from one of `roots`."""

    def __init__(self, listing: str, roots: Sequence[str] = ()) -> None:
        self._bases = list(dict.fromkeys([os.path.dirname(os.path.abspath(listing)), *roots]))
        self._listings: dict[str, dict[str, list[str]]] = {}

    def find(self, entry: str) -> str | None:
        if entry.lower().startswith("file:"):
            entry = path_of_uri(entry)
        elif shared := re.match(r"(?i)local:track:|(smb|nfs|afp|sftp):/", entry):  # Mopidy's form, or a share
            entry = entry[shared.end() :]
        elif re.match(r"\w{2,}://", entry):
            return None
        as_written = os.path.join(self._bases[0], entry)
        if os.path.isfile(as_written):
            return os.path.normpath(as_written)
        slashed = os.path.expanduser(entry.replace("\\", "/")) if "\0" not in entry else ""
        spellings = dict.fromkeys([slashed, unquote(slashed, errors="surrogateescape")])
        return next(filter(None, map(self._find, spellings)), None)

    def _find(self, entry: str) -> str | None:
        parts = [part for part in re.sub("^/?[A-Za-z]:", "", entry).split("/") if part not in ("", ".")][-_DEEPEST:]
        is_absolute = bool(re.match("/|[A-Za-z]:", entry))
        for base in ["/"] if is_absolute else self._bases:
            if found := self._below(base, parts):
                return found
        if is_absolute and os.path.isdir(os.path.dirname(entry)):  # its folder is here, so the file is gone
            return None
        # The music lay elsewhere when the list was written. A bare name could be any file, so its folder must fit.
        for first in range(len(parts)):
            for base in self._bases:
                is_in_base = _key(parts[first - 1]) == _key(os.path.basename(base)) if first else is_absolute
                is_moved = first and len(parts) - first > 1 and (is_absolute or parts[0] == "..")
                if (is_in_base or is_moved) and (found := self._below(base, parts[first:])):
                    return found
        return None

    def _below(self, path: str, parts: Sequence[str]) -> str | None:
        """Whatever the letter case and the way that accents are written, unless that leaves a choice."""
        for part in parts:
            alike = [part] if part == ".." else self._listing(path).get(_key(part), [])
            if part not in alike and len(alike) != 1:
                return None
            path = os.path.normpath(os.path.join(path, part if part in alike else alike[0]))
        return path if os.path.isfile(path) else None

    def _listing(self, folder: str) -> dict[str, list[str]]:
        if folder not in self._listings:
            names = self._listings[folder] = defaultdict(list)
            with suppress(OSError):
                for name in os.listdir(folder):
                    names[_key(name)].append(name)
        return self._listings[folder]


def _key(name: str) -> str:
    if not name.isprintable():  # a name in an old code page
        name = tag_text.mended([name], None)[0].get(name, name)
    return normalize("NFC", name).casefold()
