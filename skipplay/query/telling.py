"""Telling the listener how their words were read, or why nothing fits them."""

import re

from skipplay.library import words
from skipplay.library.terms import name_key
from skipplay.query import vocabulary
from skipplay.query.matching import FORGOTTEN_DAYS, Matcher
from skipplay.query.reading import Understood, understand
from skipplay.query.syntax import FIELDS, TEXT, Condition, Kind, Reading, has_field
from skipplay.text import bare, nearest, printable

_PHRASES = {
    "artist": "the artist {}",
    "album": "the album {}",
    "albumartist": "the album artist {}",
    "title": "the song {}",
    "composer": "the composer {}",
    "genre": "the genre {}",
    "mood": "the sound {}",
    "decade": "the {}",
    "year": "the year {}",
    "is": "{} tracks",
    TEXT: "names and paths with {}",
}
_NONE_YET = {
    "loved": "skipplay love marks the track that plays",
    "liked": "a track is liked once you have accepted or loved it",
    "forgotten": f"a track is forgotten once you have liked it and then not heard it for {FORGOTTEN_DAYS} days",
    "unplayed": "try forgotten, or played:..-30d",
}
_MOST_RESPELLED = 6


def how_read(matcher: Matcher, understood: Understood) -> str:
    assert understood.reading is not None
    said = f"read as {about(matcher, understood.reading)}"
    if other := understood.other:
        said += f"; for {about(matcher, other)}, say {other}"
    if matcher.index.has_pending():
        said = f"the library is still being read, so more may match later; {said}"
    return printable(said)


def about(matcher: Matcher, reading: Reading) -> str:
    for track in matcher.index.by_files(matcher.best(reading.conditions, 1)) if reading.kind is Kind.SONG else ():
        return f"the song {track.name}"
    return " and ".join(map(_phrase, as_tagged(matcher, reading)))


def title(matcher: Matcher, reading: Reading) -> str:
    """For a station's label."""
    conditions = as_tagged(matcher, reading)
    named = [each for each in conditions if each.field == "album"] if reading.kind is Kind.ALBUM else conditions
    return printable(" ".join(each.value if _is_plain(each) and not each.negated else str(each) for each in named))


def as_tagged(matcher: Matcher, reading: Reading) -> list[Condition]:
    """Its conditions, with each name spelled as the tags have it."""
    spelled = {}
    for tags in (track.tags for track in matcher.index.by_files(matcher.best(reading.conditions, 1))):
        spelled = {name_key(name): name for name in (tags.album, tags.album_artist, *tags.composers, *tags.artists)}
    return [
        each._replace(value=spelled.get(name_key(each.value), each.value)) if each.exact else each
        for each in reading.conditions
    ]


def why_nothing(matcher: Matcher, query: str, understood: Understood, cwd: str) -> str:
    said = f"nothing in the library matches {query}"
    if matcher.is_unfinished:
        return f"{said} yet; it is still being analysed, so try again later, or run skipplay index to finish that"
    for condition in (each for each in understood.tried if not each.negated and not matcher.best([each], 1)):
        field, name = vocabulary.meaning_of(condition.value) or ("", "")
        word = vocabulary.word_for(condition.value)
        if condition.field == field == "is" and name in _NONE_YET:
            return f"no track is {name}; {_NONE_YET[name]}"
        if condition.field in ("genre", "mood") and not word:
            for close in nearest(condition.value, [*vocabulary.PHRASES, *matcher.genres.values()], 1, 0.7):
                return f"{said}; did you mean {close}?"
        needs_network = condition.field in ("genre", "mood") and word and word.heard
        if needs_network and not matcher.snapshot.logits:
            return f"no track is tagged {name}; to find it by ear, run skipplay model install, then skipplay index"
    if typed := re.search(r"\b([A-Za-z_]+):\S", query):
        for close in [] if has_field(typed[0]) else nearest(typed[1], FIELDS, 1, 0.7):
            return f"{said}; did you mean {close}: in place of {typed[1]}:?"
    if better := _respelled(matcher, query, cwd):
        return f"{said}; did you mean {better}?"
    return f"{said}; try fewer words, or skipplay index DIR"


def _respelled(matcher: Matcher, query: str, cwd: str) -> str | None:
    if has_field(query) or len(query.split()) > _MOST_RESPELLED:
        return None
    known = [word for phrase in (*vocabulary.PHRASES, *matcher.genres.values()) for word in phrase.split()]
    better = [words.respelled(matcher.index, word, known) for word in query.split()]
    again = " ".join(filter(None, better))
    if None in better or again == bare(query):
        return None
    reading = understand(matcher, again, cwd).reading
    if reading and reading.kind is Kind.SONG:
        return about(matcher, reading).removeprefix("the song ")
    return again if reading else None


def _is_plain(condition: Condition) -> bool:
    is_a_word = condition.field in ("genre", "mood", "decade", "is", TEXT)
    return condition.field in _PHRASES and (is_a_word or condition.exact or condition.value.isdigit())


def _phrase(condition: Condition) -> str:
    value = (
        condition.value.replace(",", " or ")
        if condition.field in ("genre", "decade")
        else condition.value.replace("|", " or ")
    )
    if condition.field == TEXT and condition.negated:
        return f"nothing named {value}"
    if _is_plain(condition):
        return "not " * condition.negated + _PHRASES[condition.field].format(value)
    return "not " * condition.negated + str(condition._replace(negated=False))
