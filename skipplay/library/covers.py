"""A track's front cover."""

import base64
import os
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import mutagen
from mutagen.flac import Picture

from skipplay.analysis.formats import LARGEST_TAG
from skipplay.library import tag_files
from skipplay.library.names import album_folder

_FRONT, _OTHER = 3, 0  # ID3's picture types, which the other formats share
_FILE = re.compile(r"(cover|folder|album|(.*[ _-])?front( ?cover)?)\.(jpe?g|png)", re.IGNORECASE)


def read_cover(path: str) -> bytes | None:
    """An embedded front cover, or one of no stated kind, or the folder's, or any other that is embedded."""
    pictures: dict[int, bytes] = {}
    with suppress(ValueError, struct.error, mutagen.MutagenError):
        for kind, data in _embedded(path):
            pictures.setdefault(kind, data)
    return pictures.get(_FRONT) or pictures.get(_OTHER) or _beside(path) or next(iter(pictures.values()), None)


def _embedded(path: str) -> Iterator[tuple[int, bytes]]:
    for picture in getattr(tag_files.opened(path), "pictures", ()):
        yield picture.type, picture.data
    for tags in tag_files.every_kind(path):
        for name, value in tags.items():
            yield from _pictures_in(name.lower(), value)


def _pictures_in(name: str, value: Any) -> Iterator[tuple[int, bytes]]:
    if name.startswith("apic"):
        yield value.type, value.data
    elif name == "covr":
        yield from ((_OTHER, bytes(each)) for each in value)
    elif name == "metadata_block_picture":
        yield from ((each.type, each.data) for each in map(Picture, map(base64.b64decode, value)))
    elif name.startswith("cover art (") and isinstance(value.value, bytes):  # APEv2: a file name, then the picture
        yield _FRONT if "front" in name else -1, value.value.partition(b"\0")[2]
    elif name == "wm/picture":  # the type, the size, two strings, then the picture
        for each in value:
            kind, size = struct.unpack_from("<BI", each.value)
            yield kind, each.value[-size:]


def _beside(path: str) -> bytes | None:
    for folder in dict.fromkeys([os.path.dirname(path), album_folder(path)[0]]):
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if _FILE.fullmatch(entry.name) and entry.is_file() and entry.stat().st_size <= LARGEST_TAG:
                    with open(entry, "rb") as picture:
                        return picture.read()
    return None
