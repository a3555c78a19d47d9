"""Who made a track, from credits as people write them."""

import re
from collections.abc import Callable, Iterable, Sequence

from skipplay.library.names import GUESTS, key
from skipplay.library.track import Tags
from skipplay.text import folded

_FEATURING = r"(?:feat\b\.?|ft\b\.?|featuring\b)"
_BETWEEN = re.compile(rf"\s*[;\0、]\s*|\s+/\s+|\s+[(\[]?{_FEATURING}\s*(?=\w)|\s+vs\.?\s+", re.IGNORECASE)
# These are part of too many names to split one without evidence. Two letters before a slash are no name.
_MAYBE_BETWEEN = re.compile(
    r"(,? (?:&|\+|and|with|meets|x|\u00d7|w/|und|et|y) |, (?!(?:the|jr|sr|inc)\b)"
    r"|(?<=\S{3})[/,\uff0c\uff06\u00d7](?=\S))",
    re.IGNORECASE,
)
_MOST_PARTS = 12
_NOBODY = re.compile(
    r"\W*(unknown|unknown (artist|album)|various|various artists?|v\.?/?a\.?|no artist|artist|none|n/a|untitled"
    r"|compilations?|unbekannt(er (kunstler|interpret))?|(artiste )?inconnu|(artista )?desconocido)\W*"
)


def split_artists(credits: Iterable[str]) -> tuple[str, ...]:
    """Where that is certain."""
    names = []
    for credit in credits:
        for part in _BETWEEN.split(credit):
            name = part.strip()
            if name.endswith((")", "]")) and not {"(", "["} & set(name) and {"(", "["} & set(credit):
                name = name[:-1]
            if name and not _NOBODY.fullmatch(folded(name)):
                names.append(name)
    return distinct(names)


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    by_key: dict[int, str] = {}
    for name in names:
        by_key.setdefault(key(name), name)
    return tuple(by_key.values())


def split_joint(credit: str, is_known: Callable[[str], bool]) -> list[str]:
    """The longest known names in it, and what lies between them. With none, it stays whole."""
    pieces = _MAYBE_BETWEEN.split(credit, _MOST_PARTS)  # names, with a joint after each but the last
    names, unknown_from, first = [], 0, 0
    while first < len(pieces):
        ends = [end for end in range(len(pieces), first, -2) if (first, end) != (0, len(pieces))]
        if end := next((end for end in ends if is_known("".join(pieces[first:end]))), None):
            names += ["".join(pieces[unknown_from : max(0, first - 1)]), "".join(pieces[first:end])]
            unknown_from = first = end + 1
        else:
            first += 2
    return [name.strip() for name in (*names, "".join(pieces[unknown_from:])) if name.strip()]


def tidied(tags: Tags, listed: Sequence[str] = ()) -> Tags:
    """With the credits split as far as the file itself tells, and placeholders such as "Unknown Artist" dropped.

    `listed` is the ARTISTS tag, which names each artist alone.
    """
    credited = split_artists(tags.artists) or split_artists([tags.album_artist])
    credited = split_artists([*credited, *GUESTS.findall(tags.title)]) if credited else ()
    named = set(map(key, listed))
    known = named | set(map(key, split_artists([tags.album_artist])))
    artists = distinct(
        name
        for credit in credited
        for name in ([credit] if key(credit) in named else split_joint(credit, lambda name: key(name) in known))
    )
    is_open = any(_MAYBE_BETWEEN.search(name) and key(name) not in named for name in artists)
    return tags._replace(
        artists=artists,
        album="" if _NOBODY.fullmatch(folded(tags.album)) else tags.album,
        credited=artists if is_open else (),
        also=tuple(name for name in (*credited, *tags.also) if name not in artists),
    )
