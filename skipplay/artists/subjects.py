"""What an article is about, by its short description or its first words."""

import re

from skipplay.artists.terms import DICTIONARY
from skipplay.query.vocabulary import squeezed
from skipplay.text import bare

_PLAYERS = (
    "band|duo|trio|(quar|quin|sex)tet|ensemble|orchestra|choir|supergroup|musicians?|singers?|vocalist|songwriter"
    "|rapper|dj|deejay|composer|conductor|crooner|soprano|tenor|baritone|drummer|trumpeter|fiddler|bandleader"
    "|(guitar|pian|violin|viol|cell|saxophon|bass|organ|harpsichord|luten|flaut|flut|harp|clarinet|trombon|keyboard"
    "|percussion|instrumental|sitar|accordion|vibraphon|banjo)ist|(banjo|harmonica|bass|sitar|oud|kora|horn) player"
)
_STYLES = "|".join(map(re.escape, [*DICTIONARY, "hop", "gospel", "music", "musical", "vocal", "girl", "boy", "record"]))
_MUSICIAN = re.compile(rf"\b({_PLAYERS}|recording artist|({_STYLES}) (group|project|collective|producer|artist))\b")
_NO_MUSICIAN = re.compile(r"\bfictional\b|^(band|group) of\b|\b(album|song|single|ep|film|discography|tour)$")
_END_OF_THE_KIND = re.compile(r" (?:by|about|of|for|from|in|with|who|that|featuring|starring)\b| \(|\. ")
_IS_A = re.compile(r"\b(?:is|are|was|were) (?:an?|the) ")
_MEMBERS = re.compile(r"\b(?:founded|formed|led|fronted|consisting|featuring)\b")
_OPENING = 400  # letters


def is_a_musician(description: str) -> bool:
    """As "English rock band" is, and "1970 album by the band" is not."""
    kind = _END_OF_THE_KIND.split(description.lower())[0]
    return bool(_MUSICIAN.search(kind)) and not any(map(_NO_MUSICIAN.search, (kind, description.lower()[:9])))


def description_in(text: str) -> str:
    """For an article that has no short description."""
    return "".join(_IS_A.split(text[:_OPENING], maxsplit=1)[1:])


def goes_by(name: str, title: str, text: str) -> bool:
    """A redirect may lead from a stage name to its bearer, but also from a member to the band."""
    asked, found = plain(" ".join(reversed(name.split(", ")))), plain(title)
    if squeezed(found) in (squeezed(asked), squeezed(plain(name))) or _initialled(asked) == _initialled(found):
        return True
    subject = _MEMBERS.split(_IS_A.split(text[:_OPENING])[0])[0]
    return f" {plain(name)} " in f" {bare(subject, ' ')} "


def plain(title: str) -> str:
    return bare(re.sub(r" \(.*\)$|, The$", "", title), " ").removeprefix("the ")


def _initialled(name: str) -> list[str]:
    *given, last = name.split() or [""]
    return [*(each[0] for each in given), last]
