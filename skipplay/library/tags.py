"""Reading a file's tags."""

import re
import string
from collections.abc import Mapping
from typing import Any

from skipplay.library import credits, tag_files, tag_text
from skipplay.library.names import count_in, genres_in, year_in
from skipplay.library.track import Tags

_LONGEST = 300
# Vorbis, APE and FFmpeg, then ID3, MP4 and ASF.
_NAMES = {
    "title": ("title", "tit2", "©nam"),
    "artists": ("artist", "tpe1", "©art", "author"),
    "listed": ("artists", "txxx:artists", "----:com.apple.itunes:artists", "wm/artists"),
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


def read_tags(
    path: str,
    fallback: Mapping[str, str] | None = None,
    encoding: str | None = None,
    sheet: Tags | None = None,
    *,
    lent: bool = False,
) -> Tags:
    """`fallback` is FFmpeg's view, for Matroska and RIFF tags, which mutagen does not read.

    A CUE sheet's tags for a part of the file go first, and those `lent` to a whole file only fill gaps.
    """
    found: dict[str, list[str]] = {field: [] for field in _NAMES}
    for tags in tag_files.every_kind(path):
        _fill(found, dict(tags.items()))
        if found["title"] and found["artists"]:
            break
    _fill(found, fallback or {})
    better, is_foreign = tag_text.mended([text for texts in found.values() for text in texts], encoding)
    read = {field: [better.get(text, text) for text in texts] for field, texts in found.items()}
    tags = _picked(read)._replace(foreign=is_foreign)
    tags = tags._replace(
        also=credits.split_artists(text for text in found["artists"] if text in better and text.isprintable())
    )
    sheet = sheet or Tags()
    sheet = sheet._replace(
        artists=credits.split_artists(sheet.artists),
        album="" if credits.is_placeholder(sheet.album) else sheet.album,
        album_artist="" if credits.is_placeholder(sheet.album_artist) and tags.album_artist else sheet.album_artist,
        genres=genres_in(sheet.genres),
    )
    if lent or not any(sheet):
        return credits.tidied(tags.over(sheet), read["listed"])
    return credits.tidied(sheet.over(tags._replace(also=())))


def read_loudness(path: str, fallback: Mapping[str, str]) -> tuple[float | None, float | None]:
    """In LUFS, as the gain tags have it for the track and for its album."""
    tagged: dict[str, Any] = {}
    for tags in (*tag_files.every_kind(path), fallback):
        tagged = {name.lower().rpartition(":")[2]: value for name, value in tags.items()} | tagged

    def loudness(of: str) -> float | None:
        for name, reference, per_db in ((f"r128_{of}_gain", -23, 256), (f"replaygain_{of}_gain", -18, 1)):
            found = _GAIN.match("".join(_texts(tagged.get(name, ""))[:1]).replace(",", "."))
            if found and abs(gain := float(found[0]) / per_db) < _ABSURD_DB:
                return reference - gain
        return None

    return loudness("track"), loudness("album")


def read_length(path: str) -> float:
    """In seconds, as its header claims; 0 if that cannot be read."""
    return float(getattr(getattr(tag_files.opened(path), "info", None), "length", 0))


def _fill(found: dict[str, list[str]], raw: Mapping[str, Any]) -> None:
    """The fields that are empty, or in which mutagen has replaced bytes that it could not read."""
    by_name = {name.lower(): value for name, value in raw.items()}
    for field, names in _NAMES.items():
        if not found[field] or "\ufffd" in found[field][0]:
            found[field] = [text for name in names if name in by_name for text in _texts(by_name[name])] or found[field]


def _picked(found: Mapping[str, list[str]]) -> Tags:
    title, album, album_artist = (next(iter(found[field]), "") for field in ("title", "album", "album_artist"))
    return Tags(
        title=title,
        artists=tuple(found["artists"]),
        album=album,
        album_artist=album_artist,
        genres=genres_in(found["genres"]),
        moods=genres_in(found["moods"]),
        composers=tuple(dict.fromkeys(filter(None, map(str.strip, ";".join(found["composers"]).split(";"))))),
        year=year_in(found["year"]),
        number=count_in(found["number"]),
        disc=count_in(found["disc"]),
        bpm=count_in(found["bpm"]),
    )


def _texts(value: Any) -> list[str]:
    """Only ASCII's spaces are stripped: in a foreign code page, Latin-1's are parts of letters."""
    items = getattr(value, "genres", None) or getattr(value, "text", value)
    texts = [
        item.decode(errors="surrogateescape") if isinstance(item, bytes) else str(item)
        for item in (items if isinstance(items, list) else [items])
    ]
    parts = (part.strip(string.whitespace) for text in texts for part in text.split("\0"))
    return [part[:_LONGEST] for part in parts if part][:20]
