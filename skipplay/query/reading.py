"""What plain words mean in this library: each way to read them, the likeliest first."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from skipplay import places
from skipplay.library.terms import name_key
from skipplay.library.track import Track
from skipplay.query import ranges, vocabulary
from skipplay.query.matching import Matcher
from skipplay.query.syntax import NAMES, TEXT, Condition, Conditions, Kind, Reading, Term, album_of, parse
from skipplay.text import bare

_FILLERS = {"music", "songs", "song", "tracks", "tunes", "some", "something", "my", "the", "from", "with", "radio"}
_FILLERS |= {"by", "but", "please"}
_JOINERS = {"and", "or", "&"}
_NEGATORS = {"no", "not", "non", "without", "except"}
_LONGEST_PHRASE = 4  # words
_LONGEST_ALBUM = 300
_LOOKED_AT = 30  # matches, to see what part of them the words name


class Understood(NamedTuple):
    reading: Reading | None  # None: no track fits, however it is read
    other: Reading | None
    tried: Conditions  # the likeliest, whether or not a track fits
    literal: Conditions  # with every plain word taken as text


def understand(matcher: Matcher, query: str, cwd: str = "/") -> Understood:
    fixed, plain = _apart(matcher, parse(query), cwd)
    literal = (Condition(TEXT, " ".join(plain)), *fixed) if plain else fixed
    known, rest = _known_words(matcher, plain)
    tried = literal if rest else (*known, *fixed)
    if _comes_first(matcher, plain) and not matcher.best(tried, 1) and matcher.is_unfinished:
        return Understood(None, None, tried, literal)  # a song of that name must not stand in meanwhile
    found = _readings(matcher, plain, fixed)
    if not found:
        needed, unwanted = _as_in_a_sentence(matcher, plain)
        found = _readings(matcher, needed, (*unwanted, *fixed)) if needed and needed != plain else []
    if found and found[0].kind is Kind.ALBUM:
        found = _namesakes(matcher, found[0]) or found
    return Understood(found[0] if found else None, found[1] if found[1:] else None, tried, literal)


def _readings(matcher: Matcher, plain: list[str], fixed: Conditions) -> list[Reading]:
    """At most the first two that fit a track."""
    ways = ((*way, *fixed) for way in _by_name_or_meaning(matcher, plain))
    found = list(islice((_reading(way) for way in ways if way and matcher.best(way, 1)), 2))
    return found or (list(islice(_by_text(matcher, plain, fixed), 1)) if plain else [])


def _as_in_a_sentence(matcher: Matcher, plain: list[str]) -> tuple[list[str], Conditions]:
    """For "some rock but not queen please": the words that are needed, and what is not wanted."""
    words = [word for word in plain if word.lower() not in _FILLERS]
    cut = next((at for at, word in enumerate(words[:-1]) if at and word.lower() in _NEGATORS), None)
    if cut is None:
        return words, ()
    unwanted = " ".join(words[cut + 1 :])
    return words[:cut], ((_known(matcher, unwanted) or Condition(TEXT, unwanted))._replace(negated=True),)


def _namesakes(matcher: Matcher, album: Reading) -> list[Reading]:
    """Where several albums have that name: the best match's, and one other."""
    tracks = matcher.index.by_files(matcher.best(album.conditions, _LONGEST_ALBUM))
    by_album: dict[Conditions, list[Track]] = {}
    for track in tracks:
        by_album.setdefault(album_of(track.album, track.tags.album_artist, track.place.path), []).append(track)
    readings = []
    for (_, owner), members in islice(by_album.items(), 2 if len(by_album) > 1 else 0):
        artist = members[0].artists[:1]
        is_theirs_alone = artist and {track for track in tracks if track.artists[:1] == artist} == set(members)
        narrowed = Condition("artist", artist[0], exact=True) if is_theirs_alone else owner
        readings.append(album._replace(conditions=(*album.conditions, narrowed)))
    return readings


def _reading(conditions: Conditions) -> Reading:
    named = {each.field for each in conditions if each.exact and not each.negated}
    return Reading(conditions, Kind.SONG if "title" in named else Kind.ALBUM if "album" in named else Kind.SET)


def _apart(matcher: Matcher, terms: list[Term], cwd: str) -> tuple[Conditions, list[str]]:
    """The conditions that are spelled out, and the plain words."""
    fixed, plain = list[Condition](), list[str]()
    while terms:
        (condition, quoted), *terms = terms
        if not condition.field and not condition.negated:
            plain.append(condition.value)
            continue
        # A shell takes the quotes from artist:"miles davis", so a value runs on for as long as that makes sense.
        run = 0 if quoted else next((n for n, (each, _) in enumerate(terms) if each.field or each.negated), len(terms))
        for taken in range(run, -1, -1):
            value = " ".join([condition.value, *(term.condition.value for term in terms[:taken])])
            if longest := _spelled_out(matcher, condition._replace(value=value), cwd, must_be_known=taken > 0):
                if fixed and plain[-1:] == ["or"] and (either := _either(fixed[-1], longest)):
                    fixed[-1], plain = either, plain[:-1]
                else:
                    fixed.append(longest)
                terms = terms[taken:]
                break
    return tuple(fixed), plain


def _either(one: Condition, other: Condition) -> Condition | None:
    between = "|" if one.field in NAMES else "," if one.field in ("genre", "decade") else None
    is_alike = one._replace(value="") == other._replace(value="")
    return one._replace(value=f"{one.value}{between}{other.value}") if between and is_alike else None


def _spelled_out(matcher: Matcher, condition: Condition, cwd: str, *, must_be_known: bool) -> Condition | None:
    if not condition.field:
        known = _known(matcher, condition.value) or (None if must_be_known else Condition(TEXT, condition.value))
        return known._replace(negated=True) if known else None
    if condition.field == "path" and re.match(r"[/~]|\.\.?(/|$)", condition.value):
        condition = condition._replace(value=places.typed(condition.value, cwd))
    if not must_be_known:
        return condition
    if condition.field in (*NAMES, "path"):
        return condition if matcher.best([condition._replace(negated=False)], 1) else None
    return condition if condition.field in ("genre", "mood", "is") and _known(matcher, condition.value) else None


def _by_name_or_meaning(matcher: Matcher, plain: list[str]) -> Iterator[Conditions]:
    """A genre or a mood comes before a name that is spelled the same, and a name before several of them."""
    if not plain:
        yield ()
        return
    known, rest = _known_words(matcher, plain)
    comes_first = _comes_first(matcher, plain)
    if comes_first:
        yield known
    yield from _by_name(plain)
    if known and not rest and not comes_first:
        yield from _all_or_any(known, is_list=any(word in _JOINERS or word.endswith(",") for word in plain))
    listed = re.split(r",? (?:and|or|&) |, ", " ".join(plain), flags=re.IGNORECASE)
    if len(listed) > 1 and all(matcher.best([Condition("artist", name, exact=True)], 1) for name in listed):
        yield (Condition("artist", "|".join(listed), exact=True),)
    if known and (rest := [word for word in rest if word.lower() != "by"]):
        for field in ("artist", "composer"):
            yield *known, Condition(field, " ".join(rest), exact=True)


def _comes_first(matcher: Matcher, plain: list[str]) -> bool:
    known = _known(matcher, phrase := " ".join(plain))
    return known is not None and known.field != "year" and not _is_loose(phrase)


def _by_name(plain: list[str]) -> Iterator[Conditions]:
    for field in ("artist", "title", "album", "composer"):
        yield (Condition(field, " ".join(plain), exact=True),)
    for cut in range(1, len(plain)):
        first, second = (" ".join(part).strip("- ") for part in (plain[:cut], plain[cut:]))
        for artist, work in ((first, second), (second.removeprefix("by "), first)):
            for field in ("title", "album") if artist and work else ():
                yield Condition(field, work, exact=True), Condition("artist", artist, exact=True)


def _all_or_any(known: Conditions, *, is_list: bool) -> Iterator[Conditions]:
    """As in "country rock" and in "jazz or blues"."""
    genres = [each for each in known if each.field == "genre" and not each.negated]
    if len(genres) < 2:
        yield known
        return
    either = (*(each for each in known if each not in genres), Condition("genre", ",".join(g.value for g in genres)))
    yield from (either, known) if is_list else (known, either)


def _by_text(matcher: Matcher, plain: list[str], fixed: Conditions) -> Iterator[Reading]:
    """The words are parts of names or paths: all of them, or else those that mean nothing more."""
    for known, rest in (((), plain), _known_words(matcher, plain)):
        literal = (*known, Condition(TEXT, " ".join(rest)), *fixed)
        tracks = matcher.index.by_files(matcher.best(literal, _LOOKED_AT))
        if not tracks:
            continue
        typed = name_key(" ".join(word for word in rest if word != "-")).split()
        is_by = [track for track in tracks if any(set(name_key(name).split()) <= set(typed) for name in track.artists)]
        best = (is_by or tracks)[0]
        artists = Counter(name for track in tracks for name in track.artists if _holds(name, typed))
        beyond_artist = [word for word in typed if not _holds(" ".join(best.artists), [word])]
        named: Conditions = ()
        if artists and (not beyond_artist or max(artists.values()) > len(tracks) / 2):
            named = (Condition("artist", artists.most_common(1)[0][0], exact=True),)
        elif beyond_artist and _holds(best.album, beyond_artist) and not _holds(best.title, beyond_artist):
            named = (Condition("album", best.album, exact=True),)
            named += (Condition("artist", best.artists[0], exact=True),) if beyond_artist != typed else ()
        elif any(_holds(best.title, [word]) for word in beyond_artist):
            yield Reading(
                (*literal, *(Condition("artist", name, exact=True) for name in best.artists[:1] if is_by)), Kind.SONG
            )
        conditions = (*known, *named, *fixed)
        yield _reading(conditions if named and matcher.best(conditions, 1) else literal)


def _holds(name: str, words: Sequence[str]) -> bool:
    return all(word in bare(name) for word in words)


def _known_words(matcher: Matcher, plain: list[str]) -> tuple[Conditions, list[str]]:
    """The genres, moods, decades and states among them, the longest phrase first; and the words that are left."""
    known: list[Condition] = []
    rest, at = list[str](), 0
    while at < len(plain):
        for length in range(min(_LONGEST_PHRASE, len(plain) - at), 0, -1):
            if condition := _known(matcher, " ".join(plain[at : at + length])):
                negated = bool(rest) and rest[-1] == plain[at - 1] and rest[-1].lower() in _NEGATORS
                if negated:
                    rest.pop()
                known.append(condition._replace(negated=negated))
                break
        else:
            rest.append(plain[at])
        at += length
    if decades := [each for each in known if each.field == "decade" and not each.negated]:
        known = [Condition("decade", ",".join(each.value for each in decades)), *(c for c in known if c not in decades)]
    while known and rest and rest[0].lower() in _FILLERS | _JOINERS:
        rest.pop(0)
    while known and rest and rest[-1].lower() in _FILLERS | _JOINERS:
        rest.pop()
    return tuple(known), rest


def _known(matcher: Matcher, phrase: str) -> Condition | None:
    if not phrase or not all(any(map(str.isalnum, word)) or word == "&" for word in phrase.split()):
        return None
    if first := ranges.decade(phrase):
        return Condition("decade", f"{first}s")
    meaning, tag = vocabulary.meaning_of(phrase), matcher.genres.get(vocabulary.squeezed(phrase))
    if meaning and not (tag and _is_loose(phrase)):
        return Condition(*meaning)
    if re.fullmatch("(19|20)[0-9]{2}", phrase):
        return Condition("year", phrase)
    return Condition("genre", tag, exact=bool(meaning)) if tag else None


def _is_loose(phrase: str) -> bool:
    """A mere synonym of a mood or a state, such as "club" or "sunny", gives way to the library's own names."""
    field, name = vocabulary.meaning_of(phrase) or ("genre", "")
    return field != "genre" and vocabulary.squeezed(phrase) != vocabulary.squeezed(name)
