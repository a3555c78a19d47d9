"""A query as it is typed, and the conditions that it comes to. Importing this imports no NumPy."""

import re
from enum import Enum, auto
from typing import NamedTuple

from skipplay.errors import SkipplayError
from skipplay.library.names import album_folder

NAMES = ("artist", "albumartist", "album", "title", "composer")
NUMBERS = ("year", "track", "disc", "bpm")
DATES = ("added", "played")
TEXT = "any"
FIELDS = (*NAMES, "genre", "mood", "decade", *NUMBERS, *DATES, "path", "is", TEXT)
_ALIASES = {"album_artist": "albumartist", "song": "title", "sound": "mood", "tracknumber": "track", "date": "year"}
_LONGEST, _MOST_TERMS = 2000, 60

_FIELD = "|".join([*FIELDS, *_ALIASES])
_TERM = re.compile(
    rf"""(?P<negated>[-^](?=[\w"]))?
         (?:(?P<field>{_FIELD}):(?P<exact>=)?\s*(?:'(?P<single>[^']*)'(?!\S))?)?
         (?(single)|(?:"(?P<double>[^"]*)"?|(?P<word>\S+)))""",
    re.VERBOSE | re.IGNORECASE,
)
_STRAIGHT = str.maketrans("“”„", '"""')


class Condition(NamedTuple):
    """One thing that a track must be. Its text, read again, means the same in any library."""

    field: str
    value: str  # commas part the choices of a genre or a decade, and bars those of a name
    exact: bool = False
    negated: bool = False

    def __str__(self) -> str:
        value = self.value.translate(_STRAIGHT)
        value = value.replace('"', "'") if "'" in value else value  # no quote could hold both, and names ignore them
        quote = "'" if '"' in value else '"' if re.search(r"[^\w.,:/-]", value) else ""
        return f"{'^' * self.negated}{self.field}:{'=' * self.exact}{quote}{value}{quote}"


Conditions = tuple[Condition, ...]


class Kind(Enum):
    SONG = auto()  # the best match alone
    ALBUM = auto()
    SET = auto()


class Reading(NamedTuple):
    conditions: Conditions
    kind: Kind

    def __str__(self) -> str:
        return " ".join(map(str, self.conditions))


class Term(NamedTuple):
    condition: Condition  # with no field, for a plain word
    quoted: bool


def parse(query: str) -> list[Term]:
    found = list(_TERM.finditer(query[:_LONGEST].translate(_STRAIGHT)))
    if len(query) > _LONGEST or len(found) > _MOST_TERMS:
        raise SkipplayError(f"a query has at most {_MOST_TERMS} words and {_LONGEST} characters; use fewer")
    terms = []
    for term in found:
        field, quoted = (term["field"] or "").lower(), term["word"] is None
        value = (term["word"] or term["double"] or term["single"] or "").strip()
        if value:
            field = _ALIASES.get(field, field) or (TEXT if quoted else "")
            terms.append(Term(Condition(field, value, bool(term["exact"]), bool(term["negated"])), quoted))
    return terms


def conditions_in(query: str) -> Conditions:
    """Of a reading that has been written out."""
    return tuple(term.condition for term in parse(query))


def album_of(album: str, album_artist: str, path: str) -> Conditions:
    """The album of the track at that path, and no other of its name."""
    owner = Condition("albumartist", album_artist, exact=True)
    return Condition("album", album, exact=True), owner if album_artist else Condition("path", album_folder(path)[0])


def has_field(query: str) -> bool:
    return any(term["field"] for term in _TERM.finditer(query[:_LONGEST]))
