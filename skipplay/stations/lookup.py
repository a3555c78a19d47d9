"""From a query to tracks: its best matches, its album in order, or typical members of its set."""

import time

import numpy as np

from skipplay.config.settings import Settings
from skipplay.drives import SPIN_UP_S, Drives, Reach
from skipplay.errors import SkipplayError
from skipplay.library import order, snapshot
from skipplay.library.index import Index
from skipplay.library.seeds import NoMatch
from skipplay.library.snapshot import Snapshot
from skipplay.library.track import Track, distinct
from skipplay.protocol.replies import Answer
from skipplay.query import telling
from skipplay.query.matching import Matcher
from skipplay.query.reading import understand
from skipplay.query.syntax import Conditions, Kind, Reading, conditions_in
from skipplay.radio import typical
from skipplay.stations.bans import Bans
from skipplay.stations.listened import Listened
from skipplay.stations.outlook import outlook_for
from skipplay.stations.queue import LONGEST_QUEUE
from skipplay.stations.store import Store
from skipplay.stations.wish import Wish

LISTED = 50
_LISTED_BY_NAME = 10  # of those, kept for names that hold the words, however they were read
_SPARE = 3  # times as many are drawn, since some files may be out of reach


class Lookup:
    """It holds for one moment. `loaded` spares it reading the library for a query that needs the sound or the past."""

    def __init__(self, index: Index, store: Store, settings: Settings, cwd: str, loaded: Snapshot | None) -> None:
        def load() -> Snapshot:
            return loaded or snapshot.load(index, settings.recipe, or_best=True)

        self._index, self._store, self._settings, self._cwd = index, store, settings, cwd
        self.matcher = Matcher(index, load, Listened(store), time.time(), listens=settings.recipe.listens)

    def read(self, query: str) -> tuple[Reading, str]:
        """With a line that says how it was read."""
        understood = understand(self.matcher, query, self._cwd)
        if understood.reading is None:
            raise NoMatch(telling.why_nothing(self.matcher, query, understood, self._cwd))
        return understood.reading, telling.how_read(self.matcher, understood)

    def title(self, reading: Reading) -> str:
        return telling.title(self.matcher, reading)

    def search(self, query: str) -> Answer:
        matcher, understood = self.matcher, understand(self.matcher, query, self._cwd)
        if (reading := understood.reading) is None:
            return {"tracks": [], "more": False, "reading": telling.why_nothing(matcher, query, understood, self._cwd)}
        read, named = (matcher.best(conditions, LISTED + 1) for conditions in (reading.conditions, understood.literal))
        by_name = [file for file in named if file not in read]
        tracks = self.whole(reading) if reading.kind is Kind.ALBUM else self._index.by_files(read)
        tracks = tracks[: LISTED - min(len(by_name), _LISTED_BY_NAME)]
        tracks += self._index.by_files(by_name[: LISTED - len(tracks)])
        is_whole = reading.kind is not Kind.SONG and len(read) > 1
        return {
            "tracks": [track.as_json() for track in tracks],
            "more": len(read) + len(by_name) > LISTED,
            "reading": telling.how_read(matcher, understood),
            "whole": self.title(reading) if is_whole else None,
        }

    def best(self, conditions: Conditions, count: int) -> list[Track]:
        return self._index.by_files(self.matcher.best(conditions, count))

    def whole(self, reading: Reading) -> list[Track]:
        """Album by album, with each track once."""
        files = self._index.playable(np.flatnonzero(self.matcher.fit(reading.conditions)).tolist())
        if len(files) > LONGEST_QUEUE:
            raise SkipplayError(
                f"{len(files):,} tracks match, and the queue holds at most {LONGEST_QUEUE:,}; ask for fewer"
            )
        return list(distinct(order.by_album(self._index.by_files(files))))

    def typical(self, wish: Wish, count: int) -> list[Track]:
        """Of the tracks that the wish, the bans and the filters allow, and that are there."""
        matcher, bans, drives = self.matcher, Bans(self._store), Drives(patience_s=SPIN_UP_S)
        loaded = matcher.snapshot
        outlook = outlook_for(loaded, self._settings, self._store, (), matcher.now, bans, wish)
        heard_at = np.zeros(len(loaded) + 1)  # the extra place is that of NO_SLOT
        ids, times = matcher.past.last_heard()
        heard_at[loaded.slots(ids)] = times
        random = np.random.default_rng()
        slots = typical.draw(loaded.distances, loaded.catalog, outlook, heard_at, _SPARE * count, random)
        tracks = [track for slot in slots if (track := loaded.track(self._index, slot))]
        if not tracks:  # they may not be analysed yet
            tracks = self.best(conditions_in(" ".join([*wish.words[:1], wish.only])), _SPARE * count)
        there = [track for track in tracks if not bans.cover(track) and drives.reach(track.place.path) is Reach.THERE]
        if not there:
            why = "banned or out of reach" if tracks else f"outside the station's limit, {wish.only}"
            raise SkipplayError(f"every track that matches is {why}; try other words")
        return there[:count]
