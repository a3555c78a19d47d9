"""What the listener has done in all stations together, as tracks' ids. It is the `Past` of a query."""

import numpy as np

from skipplay.arrays import Floats, Ints
from skipplay.radio.plays import LONGEST_IDLE
from skipplay.stations.store import Store

_LOVED = "SELECT ref FROM tracks WHERE loved_at NOT NULL"
_ACCEPTED = f"""SELECT standings.track FROM standings CROSS JOIN plays ON plays.id = play
                WHERE standings.verdict != 'skipped' AND played AND idle <= {LONGEST_IDLE}"""


class Listened:
    def __init__(self, store: Store) -> None:
        self._store = store

    def loved(self) -> Ints:
        return self._columns(f"SELECT group_concat(id) FROM ids WHERE track IN ({_LOVED})")[0]

    def liked(self) -> Ints:
        """Loved, or accepted in some station while the listener was there."""
        return self._columns(f"SELECT group_concat(id) FROM ids WHERE track IN ({_LOVED} UNION {_ACCEPTED})")[0]

    def last_heard(self) -> tuple[Ints, Floats]:
        ids, times = self._columns(
            """SELECT group_concat(id), group_concat(at) FROM (
                   SELECT track, CAST(max(heard_at) AS INT) AS at FROM standings WHERE heard_at NOT NULL GROUP BY track
               ) CROSS JOIN ids USING (track)"""
        )
        return ids, times.astype(float)

    def _columns(self, query: str) -> list[Ints]:
        """Lists with commas are far quicker than a row for each track."""
        return [np.fromstring(text or "", np.int64, sep=",") for text in self._store.db.execute(query).fetchone()]
