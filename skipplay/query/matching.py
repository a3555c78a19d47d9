"""Which files meet a query's conditions. A fit has a number for each file: 0 for not at all, and up to 1."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from typing import Protocol

import numpy as np

from skipplay.arrays import Floats, Ints, Mask, from_commas
from skipplay.errors import SkipplayError
from skipplay.library import terms, words
from skipplay.library.index import Index
from skipplay.library.names import genres_in
from skipplay.library.snapshot import Snapshot
from skipplay.query import hearing, ranges, vocabulary
from skipplay.query.syntax import DATES, NAMES, NUMBERS, TEXT, Condition, Conditions
from skipplay.query.vocabulary import Word
from skipplay.radio.plays import NO_SLOT
from skipplay.text import bare, folded

FORGOTTEN_DAYS = 90
_SHARE = 0.25  # of the tracks at hand, that its moods leave a query with
_A_FEW, _BATCH = 64, 500


class Past(Protocol):
    """What the listener has done, as tracks' ids."""

    def loved(self) -> Ints: ...

    def liked(self) -> Ints: ...

    def last_heard(self) -> tuple[Ints, Floats]: ...


class Matcher:
    """It holds for one moment. `load` is called only for a condition on the sound or on the past."""

    def __init__(
        self, index: Index, load: Callable[[], Snapshot], past: Past, now: float, *, listens: bool = False
    ) -> None:
        self.index, self._load, self.past, self.now = index, load, past, now
        self._listens = listens  # the network is in use
        self._size = index.last_file() + 1
        self._known: dict[Condition, Floats] = {}
        self._best: dict[tuple[Conditions, int], list[int]] = {}

    @cached_property
    def snapshot(self) -> Snapshot:
        return self._load()

    @property
    def is_unfinished(self) -> bool:
        """Some files have yet to be read, or the network has yet to hear any."""
        return self.index.has_pending() or (self._listens and bool(len(self.snapshot)) and not self.snapshot.logits)

    @cached_property
    def genres(self) -> dict[str, str]:
        """That the library's tags name, by their letters alone."""
        return {tag.replace(" ", ""): tag for tag in self._genre_tags}

    @cached_property
    def _genre_tags(self) -> list[str]:
        return list(terms.values_of(self.index, "genre"))

    def fit(self, conditions: Sequence[Condition]) -> Floats:
        """The moods come last, so that "calm metal" is the calmest of the metal."""
        fits = np.ones(self._size, np.float32)
        moods = [each for each in conditions if each.field == "mood"]
        for condition in (each for each in conditions if each not in moods):
            if condition not in self._known:
                self._known[condition] = self._meets(condition)
            fits *= self._known[condition] == 0 if condition.negated else self._known[condition]
        among, share = fits > 0, _SHARE ** (1 / max(1, sum(not mood.negated for mood in moods)))
        for mood in moods:
            fits *= self._mood(mood.value, among, _SHARE) == 0 if mood.negated else self._mood(mood.value, among, share)
        return fits

    def best(self, conditions: Sequence[Condition], count: int) -> list[int]:
        """Files that can play, the best first. One query asks for the same several times, and for a few or for one."""
        asked = tuple(conditions), max(count, _A_FEW)
        if asked not in self._best:
            self._best[asked] = self._find_best(*asked)
        return self._best[asked][:count]

    def by_slot(self, conditions: Sequence[Condition]) -> Floats:
        """A track that lies in several files fits if one of them does."""
        fits, snapshot = self.fit(conditions), self.snapshot
        by_slot: Floats = np.append(fits, np.float32(0))[snapshot.files.clip(max=self._size)]
        others = np.flatnonzero((fits > 0) & ~self._by_file(snapshot.catalog.available).astype(bool))
        if not any(each.negated for each in conditions):  # a copy under another name is no way round a negation
            copies = snapshot.slots(self.index.tracks_of(others.tolist()))
            copies = copies[copies != NO_SLOT]
            by_slot[copies[by_slot[copies] == 0]] = 1
        by_slot[~snapshot.catalog.available] = 0
        return by_slot

    def _find_best(self, conditions: Conditions, count: int) -> list[int]:
        texts = [each for each in conditions if each.field == TEXT and not each.negated]
        if texts:  # listing every file that holds a common word would be slow, and only a mood needs it
            has_mood = any(each.field == "mood" for each in conditions)
            fits = self.fit([each for each in conditions if has_mood or each.field != TEXT])
            text = " ".join(each.value for each in texts)
            without = [each.value for each in conditions if each.field == TEXT and each.negated]
            return words.ranked(self.index, text, count, lambda file: file < len(fits) and fits[file], without)
        if (quick := self._best_of_the_first(conditions, count)) is not None:
            return quick
        members, files, step = _in_order(self.fit(conditions)), list[int](), count
        while len(members) and len(files) < count:
            files += self.index.playable(members[:step].tolist())
            members, step = members[step:], _BATCH
        return files[:count]

    def _best_of_the_first(self, conditions: Conditions, count: int) -> list[int] | None:
        """A part of a name is found by reading every name, unless the first files that fit the rest are enough."""
        parts = [each for each in conditions if _is_a_part(each)]
        if not parts or any(each.field == "mood" for each in conditions):
            return None
        members = _in_order(self.fit([each for each in conditions if each not in parts]))
        first = members[:_BATCH]
        for part in parts:
            first = first[(self._holding(part, first.tolist())[first] > 0) != part.negated]
        files = self.index.playable(first.tolist())[:count]
        return files if len(files) == count or len(members) <= _BATCH else None

    def _holding(self, condition: Condition, among: list[int] | None = None) -> Floats:
        field, value = condition.field, condition.value
        if field == TEXT:
            return self._listed(words.holding(self.index, value, among))
        parts = [folded(value)] if field == "path" else _name_keys(value)
        return self._listed(*(terms.holding(self.index, each, parts, among) for each in _fields_for(field)))

    def _meets(self, condition: Condition) -> Floats:
        field, value = condition.field, condition.value
        if _is_a_part(condition):
            return self._holding(condition)
        if field in NAMES:
            return self._listed(*(terms.equal_to(self.index, each, _name_keys(value)) for each in _fields_for(field)))
        if field in NUMBERS:
            return self._listed(terms.between(self.index, field, *ranges.numbers(condition)))
        if field in DATES:
            least, most = ranges.dates(condition, self.now)
            if field == "added":
                return self._listed(terms.between(self.index, field, least, most))
            return self._last_heard(least, most)
        if field == "genre":
            return reduce(
                np.maximum, [self._genre(each, exact=condition.exact) for each in genres_in([value]) or [value]]
            )
        if field == "decade":
            return reduce(np.maximum, map(self._decade, value.split(",")))
        if field == "path":
            return self._marked([file for file, _ in self.index.within(value)])
        return self._state(value)

    def _genre(self, name: str, *, exact: bool) -> Floats:
        word = None if exact else vocabulary.word_for(name)
        tags = [tag for tag in self._genre_tags if tag.replace(" ", "") == vocabulary.squeezed(name)]
        if not exact:
            tags += _tags_that_say(name, self._genre_tags)
        if not (tags or word or exact):
            tags = [tag for tag in self._genre_tags if bare(name, " ") in tag]
        return self._tagged_or_heard("genre", terms.equal_to(self.index, "genre", tags), word)

    def _decade(self, name: str) -> Floats:
        first = ranges.decade(name)
        if first is None:
            raise SkipplayError(f"decade: takes 70s or 1970s, not {name}")
        tagged = terms.between(self.index, "year", first, first + 9)
        return self._tagged_or_heard("year", tagged, vocabulary.DECADES.get(first))

    def _tagged_or_heard(self, field: str, tagged: str, word: Word | None) -> Floats:
        fits = self._listed(tagged)
        if word and word.heard and (untagged := terms.equal_to(self.index, field, [terms.NONE])):
            fits += self._sounding(word, self._listed(untagged) > 0, _SHARE)
        return fits

    def _mood(self, name: str, among: Mask, share: float) -> Floats:
        """Tags name few of a track's moods, so the sound speaks for a tagged one too."""
        word, index = vocabulary.word_for(name), self.index
        moods = _tags_that_say(name, list(terms.values_of(index, "mood")))
        genres = _tags_that_say(name, self._genre_tags)
        fits = self._listed(terms.equal_to(index, "mood", moods), terms.equal_to(index, "genre", genres))
        if word and word.bpm:
            fits = np.maximum(fits, self._listed(terms.between(index, "bpm", *word.bpm)))
            among = among & (self._listed(terms.between(index, "bpm", 0, math.inf)) == 0)
        return np.maximum(fits, self._sounding(word, among, share)) if word and word.heard else fits

    def _state(self, name: str) -> Floats:
        match vocabulary.meaning_of(name):
            case ("is", "loved"):
                return self._tracks(self.past.loved())
            case ("is", "liked"):
                return self._tracks(self.past.liked())
            case ("is", "unplayed"):
                return 1 - self._last_heard(-math.inf, math.inf)
            case ("is", "forgotten"):
                return self._tracks(self.past.liked()) * self._last_heard(-math.inf, self.now - FORGOTTEN_DAYS * 86400)
            case ("is", "christmas"):
                return self._by_file(self.snapshot.catalog.christmas)
        raise SkipplayError(f"is: takes {', '.join(vocabulary.STATES)}, not {name}")

    def _last_heard(self, least: float, most: float) -> Floats:
        ids, times = self.past.last_heard()
        return self._tracks(ids[(times >= least) & (times <= most)])

    def _sounding(self, word: Word, among: Mask, share: float) -> Floats:
        snapshot = self.snapshot
        slots = np.append(among, False)[snapshot.files.clip(max=self._size)] & snapshot.catalog.available
        return self._by_file(hearing.fit(snapshot, word, slots, share))

    def _tracks(self, ids: Ints) -> Floats:
        marks = np.zeros(len(self.snapshot) + 1, np.float32)  # the extra place is that of NO_SLOT
        marks[self.snapshot.slots(ids)] = 1
        return self._by_file(marks[:-1])

    def _by_file(self, by_slot: Floats | Mask) -> Floats:
        fits = np.zeros(self._size + 1, np.float32)  # the extra place is for files that have been forgotten since
        fits[self.snapshot.files.clip(max=self._size)] = by_slot
        return fits[:-1]

    def _listed(self, *lists: str) -> Floats:
        return self._marked(from_commas(",".join(filter(None, lists))))

    def _marked(self, files: Ints | list[int]) -> Floats:
        fits = np.zeros(self._size + 1, np.float32)  # the extra place is for files that have arrived since
        fits[np.array(files, int).clip(max=self._size)] = 1
        return fits[:-1]


def is_about_plays(condition: Condition) -> bool:
    """A track may cease to meet it by being played."""
    state = vocabulary.meaning_of(condition.value) if condition.field == "is" else None
    return condition.field == "played" or state in (("is", "unplayed"), ("is", "forgotten"))


def _is_a_part(condition: Condition) -> bool:
    if condition.field == "path":
        return not condition.value.startswith("/")
    return condition.field == TEXT or (condition.field in NAMES and not condition.exact)


def _fields_for(field: str) -> tuple[str, ...]:
    return ("artist", "albumartist", "alias") if field == "artist" else (field,)


def _name_keys(value: str) -> list[str]:
    return list({terms.name_key(name, gap) for name in (value, *value.split("|")) if name for gap in ("", " ")})


def _in_order(fits: Floats) -> Ints:
    members = np.flatnonzero(fits)
    ordered: Ints = members[np.argsort(-fits[members], kind="stable")]
    return ordered


def _tags_that_say(name: str, tags: Sequence[str]) -> list[str]:
    """Those that hold the word, a synonym or a narrower kind, as whole words."""
    meaning, word = vocabulary.meaning_of(name), vocabulary.word_for(name)
    phrases = {bare(each, " ") for each in ([meaning[1], *word.tags] if meaning and word else [name])}
    phrases |= {phrase.replace(" ", "") for phrase in phrases}
    return [tag for tag in tags if any(f" {phrase} " in f" {tag} " for phrase in phrases)]
