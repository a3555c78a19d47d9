"""Who made a track, from credits as people write them."""

import re
from collections.abc import Callable, Iterable, Sequence

from skipplay.library.names import GUESTS, key
from skipplay.library.track import Tags
from skipplay.text import folded

_FEATURING = r"(?:feat\b\.?|ft\b\.?|featuring\b)"
_BETWEEN = re.compile(rf"\s*[;\0、]\s*|\s+/\s+|\s+[(\[]?{_FEATURING}\s*(?=\w)|\s+vs\.?\s+", re.IGNORECASE)
# These are part of too many names to split one without evidence.
_MAYBE_BETWEEN = re.compile(
    r"(,? (?:&|\+|and|with|meets|x|w/|f/|pres\.?|presents|und|et|y) |, (?!the$|jr\b|sr\b|inc\b)"
    r"| ?[&/\u00d7\u2022\u00b7\uff06\uff0c\uff0f] ?|,(?=\D)|\\+)",
    re.IGNORECASE,
)
_MOST_PARTS = 12
# Well-known acts whose names hold that of another artist.
_ONE_ACT = (
    "AC/DC; Above & Beyond; Angels & Airwaves; Ashford & Simpson; Belle & Sebastian; Blood, Sweat & Tears; "
    "Brooks & Dunn; Captain & Tennille; Chase & Status; Coheed & Cambria; Earth, Wind & Fire; "
    "Emerson, Lake & Palmer; Florence + the Machine; Hall & Oates; Iron & Wine; Jan & Dean; Love & Rockets; "
    "Mumford & Sons; Of Monsters & Men; Peaches & Herb; Peter, Bjorn & John; Peter, Paul & Mary; Sam & Dave; "
    "She & Him; Simon & Garfunkel; Sonny & Cher; Tegan & Sara; Tyler, the Creator; Years & Years"
)
_WHOLE = frozenset(map(key, _ONE_ACT.split("; ")))
_MAYBE_A_GUEST = re.compile(r"(?:\s(?:feat|ft)\.?|[(\[]with)\s+([^()\[\]]+)", re.IGNORECASE)
_NOBODY = re.compile(
    r"\W*(unknown|unknown (artist|album|title)|various|various artists?|v\.?/?a\.?|no artist|artist|none|n/a|untitled"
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
            if name and not is_placeholder(name):
                names.append(name)
    return distinct(names)


def is_placeholder(name: str) -> bool:
    return bool(_NOBODY.fullmatch(folded(name)))


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    by_key: dict[int, str] = {}
    for name in names:
        by_key.setdefault(key(name), name)
    return tuple(by_key.values())


def split_joint(credit: str, is_known: Callable[[str], bool]) -> list[str]:
    """The longest known names in it, and what lies between them. With none, it stays whole."""
    if key(credit) in _WHOLE:
        return [credit]
    pieces = _MAYBE_BETWEEN.split(_unbracketed(credit), _MOST_PARTS)  # names, with a joint after each but the last
    names, unknown_from, first = [], 0, 0
    while first < len(pieces):
        ends = [end for end in range(len(pieces), first, -2) if (first, end) != (0, len(pieces))]
        if end := next((end for end in ends if is_known("".join(pieces[first:end]))), None):
            names += ["".join(pieces[unknown_from : max(0, first - 1)]), "".join(pieces[first:end])]
            unknown_from = first = end + 1
        else:
            first += 2
    return [name.strip() for name in (*names, "".join(pieces[unknown_from:])) if name.strip()] if names else [credit]


def _unbracketed(credit: str) -> str:
    return re.sub(r"(?i) [(\[](with [^()\[\]]+)[)\]]", r" \1", credit)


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
    perhaps = split_artists(_MAYBE_A_GUEST.findall(tags.title))  # enough for a ban on that name, and no more
    is_open = any(_MAYBE_BETWEEN.search(name) and key(name) not in named for name in artists)
    return tags._replace(
        artists=artists,
        album="" if is_placeholder(tags.album) else tags.album,
        credited=artists if is_open else (),
        also=tuple(name for name in (*credited, *perhaps, *tags.also) if name not in artists),
    )
