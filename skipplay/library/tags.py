"""Reading a file's tags and cover."""

import base64
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import mutagen
from mutagen.flac import Picture

from skipplay.library.names import count_in, year_in
from skipplay.library.track import Tags

_LONGEST = 300
# Vorbis, APE and FFmpeg, then ID3, MP4 and ASF.
_NAMES = {
    "title": ("title", "tit2", "©nam"),
    "artists": ("artist", "tpe1", "©art", "author"),
    "album": ("album", "talb", "©alb", "wm/albumtitle"),
    "album_artist": ("albumartist", "album artist", "album_artist", "tpe2", "aart", "wm/albumartist"),
    "genres": ("genre", "tcon", "©gen", "wm/genre"),
    "moods": (
        *("style", "mood", "tmoo", "txxx:style", "txxx:mood", "wm/mood"),
        *("----:com.apple.itunes:style", "----:com.apple.itunes:mood"),
    ),
    "composers": ("composer", "tcom", "©wrt", "wm/composer"),
    # A remaster belongs to the decade of its first release.
    "year": (
        *("originaldate", "originalyear", "tdor", "txxx:originalyear", "wm/originalreleaseyear"),
        *("----:com.apple.itunes:originaldate", "date", "year", "date_released", "tdrc", "©day", "wm/year"),
    ),
    "number": ("tracknumber", "track", "trck", "trkn", "wm/tracknumber"),
    "disc": ("discnumber", "disc", "tpos", "disk", "wm/partofset"),
    "bpm": ("bpm", "tbpm", "tmpo", "wm/beatsperminute"),
}
_GAIN = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")
_ABSURD_DB = 50
_COVER_FILE = re.compile(r"(cover|folder|front|album)\.(jpe?g|png)", re.IGNORECASE)


def read_tags(path: str, fallback: Mapping[str, str] | None = None) -> Tags:
    """`fallback` is FFmpeg's view, for Matroska and RIFF tags, which mutagen does not read."""
    file = _opened(path)
    mine = _picked(dict(file.tags.items())) if file is not None and file.tags else Tags()
    return mine.over(_picked(fallback or {}))


def read_loudness(path: str, fallback: Mapping[str, str], of: str) -> float | None:
    """In LUFS, as the gain tag for its "track" or its "album" has it."""
    file = _opened(path)
    tagged = {**fallback, **(dict(file.tags.items()) if file is not None and file.tags else {})}
    by_name = {name.lower().rpartition(":")[2]: value for name, value in tagged.items()}
    for name, reference, per_db in ((f"r128_{of}_gain", -23, 256), (f"replaygain_{of}_gain", -18, 1)):
        found = _GAIN.match("".join(_texts(by_name.get(name, ""))[:1]).replace(",", "."))
        if found and abs(gain := float(found[0]) / per_db) < _ABSURD_DB:
            return reference - gain
    return None


def read_length(path: str) -> float:
    """In seconds, as its header claims; 0 if that cannot be read."""
    return float(getattr(getattr(_opened(path), "info", None), "length", 0))


def read_cover(path: str) -> bytes | None:
    """The embedded picture, or the folder's."""
    file = _opened(path)
    for picture in getattr(file, "pictures", ()):
        return bytes(picture.data)
    with suppress(ValueError, IndexError, mutagen.MutagenError):
        for name, value in file.tags.items() if file is not None and file.tags else ():
            if name.startswith("APIC"):
                return bytes(value.data)
            if name == "covr":
                return bytes(value[0])
            if name == "metadata_block_picture":
                return bytes(Picture(base64.b64decode(value[0])).data)
    with suppress(OSError), os.scandir(os.path.dirname(path)) as entries:
        for entry in entries:
            if _COVER_FILE.fullmatch(entry.name) and entry.is_file():
                with open(entry, "rb") as picture_file:
                    return picture_file.read(32 * 2**20)
    return None


def _opened(path: str) -> Any:
    try:
        return mutagen.File(path)
    except Exception:  # per file: mutagen raises many kinds on damaged tags, and the audio may still play
        return None


def _picked(raw: Mapping[str, Any]) -> Tags:
    by_name = {name.lower(): value for name, value in raw.items()}
    found = {
        field: [text for name in names if name in by_name for text in _texts(by_name[name])]
        for field, names in _NAMES.items()
    }
    title, album, album_artist = (next(iter(found[field]), "") for field in ("title", "album", "album_artist"))
    return Tags(
        title=title,
        artists=tuple(found["artists"]),
        album=album,
        album_artist=album_artist,
        genres=_listed(found["genres"]),
        moods=_listed(found["moods"]),
        composers=_listed(found["composers"]),
        year=year_in(found["year"]),
        number=count_in(found["number"]),
        disc=count_in(found["disc"]),
        bpm=count_in(found["bpm"]),
    )


def _texts(value: Any) -> list[str]:
    items = getattr(value, "genres", None) or getattr(value, "text", value)
    texts = [
        (item if isinstance(item, bytes) else str(item).encode(errors="replace")).decode(errors="replace")
        for item in (items if isinstance(items, list) else [items])
    ]
    return [part.strip()[:_LONGEST] for text in texts for part in text.split("\0") if part.strip()][:20]


def _listed(texts: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(part.strip() for text in texts for part in text.split(";") if part.strip()))
