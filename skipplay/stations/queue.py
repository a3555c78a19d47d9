"""The queue in the store. A change writes only the stretch that differs."""

from collections.abc import Iterable, Sequence

from skipplay.stations import tracks
from skipplay.stations.pick import Origin, Pick
from skipplay.stations.store import Store

LONGEST_QUEUE = 50_000


def read(store: Store) -> tuple[Pick, ...]:
    rows = store.db.execute(
        f"SELECT reason, origin, follows_play, {tracks.COLUMNS} FROM queue AS tracks ORDER BY position"
    )
    return tuple(
        Pick(tracks.from_row(track), reason, origin and Origin(origin), bool(follows_play))
        for reason, origin, follows_play, *track in rows
    )


def write(store: Store, before: Sequence[Pick], after: Sequence[Pick]) -> None:
    db = store.db
    first, last = (db.execute(f"SELECT {end}(position) FROM queue").fetchone()[0] for end in ("min", "max"))
    if first is None or last + 1 - first != len(before):  # a change was lost, or the store was restored
        db.execute("DELETE FROM queue")
        first, before = 0, ()
    tail = _shared(reversed(before), reversed(after))
    head = _shared(before[: len(before) - tail], after[: len(after) - tail])
    start, end, growth = first + head, first + len(before) - tail, len(after) - len(before)
    db.execute("DELETE FROM queue WHERE position >= ? AND position < ?", [start, end])
    if head <= tail:
        db.execute("UPDATE queue SET position = position - ? WHERE position < ?", [growth, start])
        start -= growth
    else:
        db.execute("UPDATE queue SET position = position + ? WHERE position >= ?", [growth, end])
    db.executemany(
        f"INSERT INTO queue VALUES ({', '.join('?' * 14)})",
        (
            [position, pick.reason, pick.origin, pick.follows_play, *tracks.as_row(pick.track)]
            for position, pick in enumerate(after[head : len(after) - tail], start)
        ),
    )


def _shared(one: Iterable[Pick], other: Iterable[Pick]) -> int:
    """How many they begin with alike."""
    count = 0
    for mine, theirs in zip(one, other, strict=False):
        if mine is not theirs:
            break
        count += 1
    return count
