"""What the listener has done in all stations together, as tracks' ids. It is the `Past` of a query."""

from skipplay.arrays import Floats, Ints
from skipplay.radio.plays import LONGEST_IDLE
from skipplay.stations import columns
from skipplay.stations.store import Store

_LOVED = "SELECT ref FROM tracks WHERE loved_at NOT NULL"
_ACCEPTED = f"""SELECT standings.track FROM standings CROSS JOIN plays ON plays.id = play
                WHERE standings.verdict != 'skipped' AND played AND idle <= {LONGEST_IDLE}"""


class Listened:
    def __init__(self, store: Store) -> None:
        self._store = store

    def loved(self) -> Ints:
        return columns.read(self._store, ["id"], f"ids WHERE track IN ({_LOVED})")[0]

    def liked(self) -> Ints:
        """Loved, or accepted in some station while the listener was there."""
        return columns.read(self._store, ["id"], f"ids WHERE track IN ({_LOVED} UNION {_ACCEPTED})")[0]

    def last_heard(self) -> tuple[Ints, Floats]:
        heard = "SELECT track, CAST(max(heard_at) AS INT) AS at FROM standings WHERE heard_at NOT NULL GROUP BY track"
        ids, times = columns.read(self._store, ["id", "at"], f"({heard}) CROSS JOIN ids USING (track)")
        return ids, times.astype(float)
