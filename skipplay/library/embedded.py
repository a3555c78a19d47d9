"""CUE sheets inside a FLAC, WavPack or APE file."""

import os
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from skipplay.errors import SkipplayError
from skipplay.library import cue, tag_files
from skipplay.library.track import Tags

_MAY_HOLD_ONE = (".flac", ".wv", ".ape", ".tak", ".tta")


def parts(path: str) -> list[cue.Part]:
    """None, unless it has several tracks. A sheet as text comes first, since FLAC's own block has no titles."""
    file = tag_files.opened(path) if path.lower().endswith(_MAY_HOLD_ONE) else None
    if file is None:
        return []
    found = _from_text(file, os.path.basename(path)) or _from_block(file)
    # A track that was cut from an image may still carry the image's sheet.
    return found if len(found) > 1 and found[-1].start_s < file.info.length else []


def _from_text(file: Any, name: str) -> list[cue.Part]:
    for key, value in file.tags.items() if file.tags else ():
        if key.lower() == "cuesheet":
            with suppress(SkipplayError):
                sheet = str(value[0] if isinstance(value, list) else value)[: cue.LARGEST_SHEET]
                return cue.parse("\n".join(sheet.splitlines()), name, [name])[name]
    return []


def _from_block(file: Any) -> list[cue.Part]:
    starts = [
        (track.start_offset + index.index_offset) / file.info.sample_rate
        for track in getattr(getattr(file, "cuesheet", None), "tracks", ())
        for index in track.indexes
        if index.index_number == 1 and not track.type
    ]
    starts = sorted(set(starts))
    return [
        cue.Part(start_s, end_s, Tags(f"Track {number}", number=number))
        for number, (start_s, end_s) in enumerate(zip_longest(starts, starts[1:]), 1)
    ]
