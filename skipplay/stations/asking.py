"""What a command's words come to: files and ids, or else a query. NumPy loads only for a query."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from skipplay import places
from skipplay.config.settings import Settings
from skipplay.errors import SkipplayError
from skipplay.library import seeds
from skipplay.library.index import Index
from skipplay.library.track import Track
from skipplay.query.syntax import NAMES, TEXT, Condition, Kind, Reading
from skipplay.stations import log
from skipplay.stations.old_ids import by_old_id
from skipplay.stations.store import Store
from skipplay.stations.wish import Found, Wish
from skipplay.text import printable

if TYPE_CHECKING:
    from skipplay.library.snapshot import Snapshot
    from skipplay.stations.lookup import Lookup

TYPICAL = 6  # of a set, to seed a station with
FROM_A_SET = 20  # to queue or to play
_LOVED = Condition("is", "loved")


class Asking:
    def __init__(
        self, index: Index, store: Store, settings: Settings, cwd: str, loaded: "Snapshot | None" = None
    ) -> None:
        self._index, self._store, self._settings, self._cwd, self._loaded = index, store, settings, cwd, loaded

    @cached_property
    def lookup(self) -> "Lookup":
        from skipplay.stations.lookup import Lookup

        return Lookup(self._index, self._store, self._settings, self._cwd, self._loaded)

    def one(self, text: str, *, loved_first: bool = False) -> Track:
        if named := self._named(text, 1):
            return named[0]
        reading, _ = self.lookup.read(text)
        loved = self.lookup.best((*reading.conditions, _LOVED), 1) if loved_first else []
        return (loved or self.lookup.best(reading.conditions, 1))[0]

    def to_play(self, text: str, most: int) -> Found:
        if named := self._named(text, most):
            return Found(tuple(named))
        reading, said = self.lookup.read(text)
        if reading.kind is Kind.SONG:
            tracks = self.lookup.best(reading.conditions, 1)
        elif reading.kind is Kind.ALBUM:
            tracks = self.lookup.album(reading)
        else:
            tracks = self.lookup.typical(Wish((str(reading),)), FROM_A_SET)
        return Found(tuple(tracks[:most]), reading=said)

    def to_seed(self, texts: Sequence[str], words: Sequence[str], only: str | None, before: Wish | None) -> Found:
        """Each of `texts` is a seed, and `words` may be several. `before` is the wish of a station that goes on."""
        wish, said = before or Wish(), list[str]()
        if only is not None:
            wish = wish._replace(only=str(self.lookup.read(only)[0]) if only.strip() else "")
        named, sets = list[Track](), dict[str, str]()
        for text in (*texts, *self._seeds_in(words)):
            if tracks := self._named(text, seeds.MOST_FROM_ONE):
                named += tracks
                continue
            reading, line = self.lookup.read(text)
            said.append(line)
            if reading.kind is Kind.SONG:
                named += self.lookup.best(reading.conditions, 1)
            else:
                sets[str(reading)] = text
        if before is None:
            wish = wish._replace(words=tuple(sets), title="" if named else " + ".join(sets.values()) or only or "")
        elif named and wish.words:
            wish = wish._replace(words=())
            said.append("the station no longer stays with its words")
        elif wish.words:
            wish = wish._replace(words=tuple(dict.fromkeys([*wish.words, *sets])))
        if only:
            said.append(f"only {wish.only}")
        drawn_from: list[tuple[str, ...]] = [(each,) for each in sets]
        if wish.only and before is None and not named and not sets:
            drawn_from = [()]
        typical = [track for each in drawn_from for track in self.lookup.typical(wish._replace(words=each), TYPICAL)]
        wish = wish._replace(title=" ".join(printable(wish.title).split()))
        return _with_a_seed(Found(_distinct(named), _distinct(typical), wish, "; ".join(said) or None))

    def by_taste(self) -> Found:
        """Nothing, if the listener has yet to like a track that can play."""
        for state in ("loved", "liked") if log.has_liked(self._store) else ():
            with suppress(SkipplayError):
                typical = self.lookup.typical(Wish((f"is:{state}",)), TYPICAL)
                return _with_a_seed(Found((), tuple(typical), Wish(), f"begun from your {state} tracks"))
        return Found()

    def _named(self, text: str, most: int) -> list[Track]:
        return seeds.resolve(self._index, text, self._cwd, most, by_old_id)

    def _seeds_in(self, words: Sequence[str]) -> list[str]:
        """Files and ids stand alone. The rest is one query, unless it makes sense only as several names."""
        files = [word for word in words if seeds.is_no_query(word)]
        rest = [word for word in words if word not in files]
        if len(rest) < 2 or all(os.path.exists(places.typed(word, self._cwd)) for word in rest):
            return list(words)
        query = " ".join(rest)
        if not self._reading(query) and all(_is_a_name(self._reading(word)) for word in rest):
            return list(words)
        return [*files, query]

    def _reading(self, query: str) -> Reading | None:
        with suppress(seeds.NoMatch):
            return self.lookup.read(query)[0]
        return None


def _is_a_name(reading: Reading | None) -> bool:
    return reading is not None and all(each.field in (*NAMES, TEXT) for each in reading.conditions)


def _distinct(tracks: Sequence[Track]) -> tuple[Track, ...]:
    return tuple({track.id or track.place: track for track in tracks}.values())


def _with_a_seed(found: Found) -> Found:
    """The first typical track plays as any other, so one that is alone would leave nothing to steer by."""
    return found._replace(tracks=found.typical, typical=()) if not found.tracks and len(found.typical) == 1 else found
