"""What a command's words come to: files and ids, or else a query. NumPy loads only for a query."""

import hashlib
import json
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from skipplay import places
from skipplay.config.settings import Settings
from skipplay.errors import SkipplayError
from skipplay.library import seeds
from skipplay.library.index import Index
from skipplay.library.track import Track, distinct
from skipplay.protocol.replies import Answer
from skipplay.query.syntax import Condition, Kind, has_field
from skipplay.stations import log, roots
from skipplay.stations.bans import Bans
from skipplay.stations.old_ids import by_old_id
from skipplay.stations.queue import LONGEST_QUEUE
from skipplay.stations.store import Store
from skipplay.stations.wish import Found, Wish
from skipplay.text import printable

if TYPE_CHECKING:
    from skipplay.library.snapshot import Snapshot
    from skipplay.stations.lookup import Lookup

TYPICAL = 6  # of a set, to seed a station with
FROM_A_SET = 20  # to queue or to play, for a plain word of these fields:
_BROAD = ("genre", "mood", "decade")
_LOVED = Condition("is", "loved")


class Asking:
    def __init__(
        self, index: Index, store: Store, settings: Settings, cwd: str, loaded: "Snapshot | None" = None
    ) -> None:
        self._index, self._store, self._settings, self._cwd, self._loaded = index, store, settings, cwd, loaded
        self._notes: list[str] = []  # on what the playlists left out

    @cached_property
    def lookup(self) -> "Lookup":
        from skipplay.stations.lookup import Lookup

        return Lookup(self._index, self._store, self._settings, self._cwd, self._loaded)

    def one(self, text: str) -> Track:
        return (self._named(text, 1) or self.lookup.best(self.lookup.read(text)[0].conditions, 1))[0]

    def to_love(self, text: str) -> Track:
        if named := self._named(text, 2):
            fitting = named
        else:
            reading, _ = self.lookup.read(text)
            fitting = self.lookup.best(reading.conditions, 1 if reading.kind is Kind.SONG else 2)
        if len(fitting) > 1:
            raise SkipplayError(f"{text} names several tracks, and a love is for one; give its title or its file")
        return fitting[0]

    def to_unlove(self, text: str) -> Track:
        if named := self._named(text, 1):
            return named[0]
        reading, _ = self.lookup.read(text)
        loved = self.lookup.best((*reading.conditions, _LOVED), 2)
        if reading.kind is Kind.SONG:
            return (loved or self.lookup.best(reading.conditions, 1))[0]
        if len(loved) != 1:
            raise SkipplayError(
                f"{'several loves match' if loved else 'no love matches'} {text}; skipplay loved lists them"
            )
        return loved[0]

    def to_play(self, words: Sequence[str], *, now: bool) -> Found:
        """With what a station needs to carry on from them. One track alone may play `now` in spite of a ban."""
        parts = [self._part_to_play(text) for text in self._seeds_in(words)]
        tracks = [track for part in parts for track in part.tracks]
        said = [part.reading for part in parts if part.reading] + self._notes
        bans = Bans(self._store)
        kept = tracks if now and len(tracks) == 1 else [track for track in tracks if not bans.name(track)]
        if not kept:
            raise SkipplayError("that is banned; skipplay bans lists the bans, and unban lifts one")
        if len(kept) < len(tracks):
            said.append(f"left out {len(tracks) - len(kept)} that a ban covers")
        wish = (parts[0].wish if len(parts) == 1 else None) or Wish()
        if not wish.title and len({track.album for track in kept}) == 1 < len(kept):
            wish = wish._replace(title=printable(kept[0].album))
        wish = _opening(wish, () if wish.words else kept)
        return Found(tuple(kept), distinct(seeds.sampled(kept, TYPICAL)), wish, "; ".join(said) or None)

    def to_seed(self, texts: Sequence[str], words: Sequence[str], only: str | None, before: Wish | None) -> Found:
        """Each of `texts` is a seed, and `words` may be several. `before` is the wish of a station that goes on."""
        wish, said, titles = before or Wish(), list[str](), list[str]()
        named, sets = list[Track](), list[str]()
        for text in (*texts, *self._seeds_in(words)):
            if tracks := self._named(text, seeds.MOST_FROM_ONE):
                named += tracks
                continue
            reading, line = self.lookup.read(text)
            said.append(line)
            if reading.kind is Kind.SONG:
                named += self.lookup.best(reading.conditions, 1)
            else:
                sets.append(str(reading))
                titles.append(self.lookup.title(reading))
        if only and only.strip():
            reading, line = self.lookup.read(only)
            wish, titles = wish._replace(only=str(reading)), titles or [self.lookup.title(reading)]
            said.append(f"--only was {line}")
        elif only is not None:
            wish = wish._replace(only="")
        if before is None:
            wish = _opening(wish._replace(words=tuple(sets), title="" if named else " + ".join(titles)), named)
        elif named and wish.words:
            wish = wish._replace(words=())
            said.append("the station no longer stays with its words")
        elif sets and wish.words:
            wish = wish._replace(words=tuple(dict.fromkeys([*wish.words, *sets])), since=time.time())
        drawn_from: list[tuple[str, ...]] = [(each,) for each in sets]
        if wish.only and before is None and not named and not sets:
            drawn_from = [()]
        typical = [track for each in drawn_from for track in self.lookup.typical(wish._replace(words=each), TYPICAL)]
        return _with_a_seed(Found(distinct(named), distinct(typical), wish, "; ".join(said + self._notes) or None))

    def page_of(self, what: str, query: str, page: slice) -> Answer:
        from skipplay.stations import listing

        return listing.page_of(self.lookup, self._store, what, query, page)

    def by_taste(self) -> Found:
        """Nothing, if the listener has yet to like a track that can play."""
        for state in ("loved", "liked") if log.has_liked(self._store) else ():
            with suppress(SkipplayError):
                typical = self.lookup.typical(Wish((f"is:{state}",)), TYPICAL)
                return _with_a_seed(Found((), tuple(typical), Wish(), f"begun from your {state} tracks"))
        return Found()

    def _part_to_play(self, text: str) -> Found:
        if named := self._named(text, LONGEST_QUEUE, whole=True):
            return Found(tuple(named))
        reading, said = self.lookup.read(text)
        if reading.kind is Kind.SONG:
            return Found(tuple(self.lookup.best(reading.conditions, 1)), reading=said)
        wish = Wish(title=self.lookup.title(reading))
        if has_field(text) or not any(each.field in _BROAD and not each.negated for each in reading.conditions):
            return Found(tuple(self.lookup.whole(reading)), wish=wish, reading=said)
        wish = wish._replace(words=(str(reading),))
        return Found(tuple(self.lookup.typical(wish, FROM_A_SET)), wish=wish, reading=said)

    def _named(self, text: str, most: int, *, whole: bool = False) -> list[Track]:
        def folders() -> Sequence[str]:
            return roots.library(self._settings, self._store).folders

        tracks, note = seeds.resolve(self._index, text, self._cwd, folders, by_old_id, most, whole=whole)
        self._notes += [note] if note else []
        return tracks

    def _seeds_in(self, words: Sequence[str]) -> list[str]:
        """Files and ids stand alone. The rest is one query, unless it was quoted as several and makes sense only so."""
        if words and os.path.exists(places.typed(" ".join(words), self._cwd)):  # a name that was not quoted
            return [" ".join(words)]
        files = [word for word in words if seeds.is_no_query(word)]
        rest = [word for word in words if not seeds.is_no_query(word)]
        if len(rest) < 2 or all(os.path.exists(places.typed(word, self._cwd)) for word in rest):
            return list(words)
        query = " ".join(rest)
        if any(" " in word for word in rest) and not self._fits(query) and all(map(self._fits, rest)):
            return list(words)
        return [*files, query]

    def _fits(self, query: str) -> bool:
        with suppress(seeds.NoMatch):
            return bool(self.lookup.read(query))
        return False


def _opening(wish: Wish, named: Sequence[Track]) -> Wish:
    asked = [sorted({(track.place.path, float(track.place.start_s)) for track in named}), sorted(wish.words), wish.only]
    digest = hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:16] if any(asked) else ""
    return wish._replace(since=time.time(), digest=digest)


def _with_a_seed(found: Found) -> Found:
    """The first typical track plays as any other, so one that is alone would leave nothing to steer by."""
    return found._replace(tracks=found.typical, typical=()) if not found.tracks and len(found.typical) == 1 else found
