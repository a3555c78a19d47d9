"""The files that the config keeps out of the library, by path or by genre tag."""

import fnmatch
import os
import re
from collections.abc import Sequence

from skipplay.library.names import genres_in
from skipplay.library.track import Tags
from skipplay.text import folded


class Exclusions:
    def __init__(self, paths: Sequence[str] = (), genres: Sequence[str] = ()) -> None:
        self._patterns = [folded(os.path.expanduser(pattern)).rstrip("/") for pattern in paths]
        self._genres = sorted(sorted(map(folded, genres_in([genre]))) for genre in genres)
        self.signature = [self._patterns, self._genres]

    def match(self, path: str, relative: str, tags: Tags) -> bool:
        """A pattern that starts with / or ~ is anchored. Any other matches at any level below the library's folder."""
        for pattern in self._patterns:
            anchored = pattern.startswith("/")
            text = folded(path if anchored else f"/{relative}") + "/"
            wanted = pattern if anchored else "/" + re.sub(r"^\*+/", "", pattern)
            # Also as typed, since folders have names like "[Live]".
            as_typed = text.startswith(f"{wanted}/") if anchored else f"{wanted}/" in text
            if as_typed or fnmatch.fnmatchcase(text, f"{'' if anchored else '*'}{wanted}/*"):
                return True
        return any(parts and set(parts) <= set(map(folded, tags.genres)) for parts in self._genres)
