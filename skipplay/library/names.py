"""Who made a track and which song it is, from tags as people write them."""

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

_FEATURING = r"(?:feat\b\.?|ft\b\.?|featuring\b)"
# Not "&", "," or a bare "/": they are part of too many names.
_BETWEEN_ARTISTS = re.compile(rf"\s*[;\0]\s*|\s+/\s+|\s+[(\[]?{_FEATURING}\s*(?=\w)|\s+vs\.?\s+", re.IGNORECASE)
_GUESTS = re.compile(rf"\s[(\[]?{_FEATURING}\s*([^)\]]+)[)\]]?", re.IGNORECASE)
_NOBODY = re.compile(
    r"\W*(unknown|unknown (artist|album)|various|various artists?|v\.?/?a\.?|no artist|artist|none|n/a|untitled"
    r"|compilations?|unbekannt(er (kunstler|interpret))?|(artiste )?inconnu|(artista )?desconocido)\W*"
)
_RELEASE = r"remaster\w*|(album|single|lp|original) version|mono|stereo|bonus( track)?|deluxe|explicit"
_RELEASE_NOTE = re.compile(rf" ?[(\[][^()\[\]]*\b({_RELEASE})\b[^()\[\]]*[)\]]| - [^-]*\b({_RELEASE})\b[^-]*$")
_NUMBER = re.compile(r"^(\d{1,2}-)?(\d{1,3} ?[-.)_] ?|0\d |\d\d (?!.* - ))(?=.*\w)")
_DISC = re.compile(r"(?:cd|dis[ck]) ?(\d+)", re.IGNORECASE)
_CHRISTMAS = re.compile(r"christmas|\bx-?mas\b|weihnacht|\bnavidad|\bde noel\b|jingle bell|santa claus|silent night")
_CHRISTMAS_GENRES = {"holiday", "holidays", "noel"}
_YEAR = re.compile(r"(?<!\d)(1\d{3}|20\d\d)", re.ASCII)
_COUNT = re.compile(r"^\(?0*(\d{1,4})(?!\d)", re.ASCII)  # as in "03/12", or MP4's "(3, 12)"


def key(name: str) -> int:
    """The same number for every spelling of a name; 0 for no name."""
    plain = folded(name).removeprefix("the ").removesuffix(", the").replace(" and ", " & ")
    if not plain:
        return 0
    return int.from_bytes(hashlib.blake2b(plain.encode(), digest_size=8).digest(), "big", signed=True)


def split_artists(credits: Iterable[str]) -> tuple[str, ...]:
    names: dict[int, str] = {}
    for credit in credits:
        for part in _BETWEEN_ARTISTS.split(credit):
            name = part.strip()
            if name.endswith((")", "]")) and not {"(", "["} & set(name) and {"(", "["} & set(credit):
                name = name[:-1]
            if name and not _NOBODY.fullmatch(folded(name)):
                names.setdefault(key(name), name)
    return tuple(names.values())


def tidied(tags: Tags) -> Tags:
    """With the credits split, and placeholders such as "Unknown Artist" dropped."""
    artists = split_artists(tags.artists) or split_artists([tags.album_artist])
    return tags._replace(
        artists=split_artists([*artists, *_GUESTS.findall(tags.title)]) if artists else (),
        album="" if _NOBODY.fullmatch(folded(tags.album)) else tags.album,
    )


def from_path(relative: str) -> Tags:
    """What `Artist - Title` or `Artist/Album/` in a path below the library's folder suggests."""
    *folders, name = os.fsencode(relative).decode(errors="replace").split("/")
    folders = [folder for folder in folders if not _DISC.fullmatch(folder)]
    artist, dash, title = _NUMBER.sub("", os.path.splitext(name)[0]).partition(" - ")
    nested = len(folders) >= 2
    artists = split_artists([artist] if dash else []) or split_artists(folders[-2:-1] if nested else [])
    return tidied(Tags(title or artist, artists, folders[-1] if nested else ""))


def year_in(dates: Iterable[str]) -> int:
    """The first that any of these holds, or 0."""
    return next((int(found[1]) for found in map(_YEAR.search, dates) if found), 0)


def count_in(texts: Iterable[str]) -> int:
    """The first number that any of these begins with, or 0."""
    return next((int(found[1]) for found in map(_COUNT.search, texts) if found), 0)


def song_key(artists: Sequence[str], title: str) -> int:
    """The same number for every release of a song; 0 for no title."""
    plain = _RELEASE_NOTE.sub("", _GUESTS.sub("", folded(title)))
    if not plain:
        return 0
    return key(f"{list(map(key, artists[:1]))} {re.sub(r'[^0-9a-z]+', '', plain) if plain.isascii() else plain}")


def album_folder(path: str) -> tuple[str, int]:
    """The folder of a file's album; and its disc, if it lies in a folder such as CD2, or else 0."""
    folder = os.path.dirname(path)
    disc = _DISC.fullmatch(os.path.basename(folder))
    return (os.path.dirname(folder), int(disc[1][:4])) if disc else (folder, 0)


def packed_keys(tags: Tags, relative: str) -> bytes:
    """The numbers that the filters compare, laid out as KEYS_FIELDS."""
    artists = [key(name) for name in tags.artists[:CREDITS]]
    folder = "/".join(part for part in relative.split("/")[:-1] if not _DISC.fullmatch(part))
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
