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
    return printable(said)


def about(matcher: Matcher, reading: Reading) -> str:
    track = next(filter(None, map(matcher.index.by_file, matcher.best(reading.conditions, 1))), None)
    if track and reading.kind is Kind.SONG:
        return f"the song {track.name}"
    return " and ".join(map(_phrase, as_tagged(matcher, reading)))


def as_tagged(matcher: Matcher, reading: Reading) -> list[Condition]:
    """Its conditions, with each name spelled as the tags have it."""
    spelled = {}
    for _, _, tags in matcher.index.playable(matcher.best(reading.conditions, 1)):
        spelled = {name_key(name): name for name in (tags.album, tags.album_artist, *tags.composers, *tags.artists)}
    return [
        each._replace(value=spelled.get(name_key(each.value), each.value)) if each.exact else each
        for each in reading.conditions
    ]


def why_nothing(matcher: Matcher, query: str, understood: Understood, cwd: str) -> str:
    said = f"nothing in the library matches {query}"
    for condition in (each for each in understood.tried if not each.negated and not matcher.best([each], 1)):
        field, name = vocabulary.meaning_of(condition.value) or ("", "")
        word = vocabulary.word_for(condition.value)
        if condition.field == field == "is" and name in _NONE_YET:
            return f"no track is {name}; {_NONE_YET[name]}"
        needs_network = condition.field in ("genre", "mood") and word and word.heard
        if needs_network and not matcher.snapshot.logits:
            return f"no track is tagged {name}; to find it by ear, run skipplay model install, then skipplay index"
    if typed := re.search(r"\b([A-Za-z_]+):\S", query):
        close = [] if has_field(typed[0]) else nearest(typed[1], FIELDS, 1, 0.7)
        if close:
            return f"{said}; did you mean {close[0]}: in place of {typed[1]}:?"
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


def _phrase(condition: Condition) -> str:
    is_plain = (
        condition.exact or condition.field in ("genre", "mood", "decade", "is", TEXT) or condition.value.isdigit()
    )
    value = condition.value.replace(",", " or ") if condition.field in ("genre", "decade") else condition.value
    if is_plain and condition.field in _PHRASES:
        return "not " * condition.negated + _PHRASES[condition.field].format(value)
    return "not " * condition.negated + str(condition._replace(negated=False))
