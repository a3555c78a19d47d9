"""A file's tags as mutagen has them, of every kind that it holds."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import mutagen
from mutagen.apev2 import APEv2
from mutagen.id3 import ID3

from skipplay.analysis.formats import LARGEST_TAG, id3_size

_BEFORE_THE_PICTURE = 2**20


def opened(path: str) -> Any:
    """None if it cannot be read."""
    return _read(path, mutagen.File)


def every_kind(path: str) -> Iterator[Any]:
    """The format's own tags, and then those that some programs put on any file."""
    own = getattr(opened(path), "tags", None)
    is_clipped = getattr(own, "version", (2,))[0] == 1  # ID3v1 holds 30 letters of Latin-1
    yield from [own] if own and not is_clipped else []
    for kind, load in ((ID3, _id3), (APEv2, APEv2)):
        if not isinstance(own, kind) and (tags := _read(path, load)):
            yield tags
    yield from [own] if own and is_clipped else []


def would_fill_the_memory(path: str) -> bool:
    """FFmpeg holds several copies of a file's pictures, unless they are in an ID3 tag, which it can step over."""
    if os.path.getsize(path) < 3 * LARGEST_TAG:
        return False
    with _Rationed(io.FileIO(path)) as file:
        if id3_size(file.peek(10)):
            return False
        with suppress(Exception):  # as in `_read`
            mutagen.File(file)
        return file.left < 0


class _Rationed(io.BufferedReader):
    """mutagen reads a tag whole, however large its picture."""

    left = LARGEST_TAG

    def read(self, size: int | None = -1) -> bytes:
        self.left -= max(0, size or 0)
        if self.left < 0:
            raise OSError("the tags are too large")
        return super().read(size)


def _read(path: str, load: Callable[[_Rationed], Any]) -> Any:
    # Per file: mutagen raises many kinds on damaged tags, and the audio may still play.
    with suppress(Exception), _Rationed(io.FileIO(path)) as file:
        return load(file)
    return None


def _id3(file: _Rationed) -> Any:
    """Of one that is too large, the first part: taggers put the text before the pictures."""
    header = file.read(10)
    if id3_size(header) <= LARGEST_TAG:
        file.seek(0)
        return ID3(file)
    size = bytes(_BEFORE_THE_PICTURE >> shift & 0x7F for shift in (21, 14, 7, 0))
    tags = ID3(io.BytesIO(header[:6] + size + file.read(_BEFORE_THE_PICTURE)))
    tags.delall("APIC")
    return tags
