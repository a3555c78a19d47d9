"""The keys by which artists, albums and songs are compared, and the numbers in tags."""

import hashlib
import os
import re
import struct
from collections.abc import Iterable, Sequence

from skipplay.library.track import Tags
from skipplay.text import folded

CREDITS = 6
_KEYS = struct.Struct(f"<{CREDITS + 3}q?")
KEYS_FIELDS = [("artists", "<i8", CREDITS), ("album", "<i8"), ("song", "<i8"), ("group", "<i8"), ("christmas", "?")]

# Outside brackets, "ft" and "feat" are as likely to be words of the title.
GUESTS = re.compile(r"\s(?:[(\[](?i:feat\b\.?|ft\b\.?|featuring\b)|feat\.|featuring\b)\s*([^)\]]+)[)\]]?")
_RELEASE = r"remaster\w*|(album|single|lp|original) version|mono|stereo|bonus( track)?|deluxe|explicit"
_RELEASE_NOTE = re.compile(rf" ?[(\[][^()\[\]]*\b({_RELEASE})\b[^()\[\]]*[)\]]| - [^-]*\b({_RELEASE})\b[^-]*$")
DISC = re.compile(r"(?:cd|dis[ck])[ _.-]?(\d+)(?: ?[-:(].*| of \d+)?", re.IGNORECASE)
_CHRISTMAS = re.compile(r"christmas|\bx-?mas\b|weihnacht|\bnavidad|\bde noel\b|jingle bell|santa claus|silent night")
_CHRISTMAS_GENRES = {"holiday", "holidays", "noel"}
_BETWEEN_GENRES = re.compile(r"\s*(?:;|,(?: &)?|(?<!singer)/)\s*", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(1\d{3}|20\d\d)", re.ASCII)
_COUNT = re.compile(r"^\(?0*(\d{1,4})(?!\d)", re.ASCII)  # as in "03/12", or MP4's "(3, 12)"


def key(name: str) -> int:
    """The same number for every spelling of a name; 0 for no name."""
    plain = folded(name).removeprefix("the ").removesuffix(", the").replace(" and ", " & ")
    if not plain:
        return 0
    return int.from_bytes(hashlib.blake2b(plain.encode(), digest_size=8).digest(), "big", signed=True)


def genres_in(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(part for text in texts for part in _BETWEEN_GENRES.split(text.strip()) if part))


def year_in(dates: Iterable[str]) -> int:
    """The first that any of these holds, or 0."""
    return next((int(found[1]) for found in map(_YEAR.search, dates) if found), 0)


def count_in(texts: Iterable[str]) -> int:
    """The first number that any of these begins with, or 0."""
    return next((int(found[1]) for found in map(_COUNT.search, texts) if found), 0)


def song_key(artists: Sequence[str], title: str) -> int:
    """The same number for every release of a song; 0 for no title."""
    plain = _RELEASE_NOTE.sub("", folded(GUESTS.sub("", title)))
    if not plain:
        return 0
    return key(f"{list(map(key, artists[:1]))} {re.sub(r'[^0-9a-z]+', '', plain) if plain.isascii() else plain}")


def album_folder(path: str) -> tuple[str, int]:
    """The folder of a file's album; and its disc, if it lies in a folder such as CD2, or else 0."""
    folder = os.path.dirname(path)
    disc = DISC.fullmatch(os.path.basename(folder))
    return (os.path.dirname(folder), int(disc[1][:4])) if disc else (folder, 0)


def packed_keys(tags: Tags, relative: str) -> bytes:
    """The numbers that the filters compare, laid out as KEYS_FIELDS."""
    artists = [key(name) for name in tags.artists[:CREDITS]]
    folder = "/".join(part for part in relative.split("/")[:-1] if not DISC.fullmatch(part))
    owner = tags.album_artist or folder or "".join(tags.artists[:1])
    album = key(f"{tags.album} / {owner}") if tags.album else 0
    christmas = _CHRISTMAS.search(folded(" | ".join([tags.title, tags.album, *tags.genres, folder])))
    return _KEYS.pack(
        *artists,
        *[0] * (CREDITS - len(artists)),
        album,
        song_key(tags.artists, tags.title),
        artists[0] if artists else album,
        bool(christmas or _CHRISTMAS_GENRES & set(map(folded, tags.genres))),
    )
