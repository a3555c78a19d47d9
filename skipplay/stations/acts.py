"""The listener's acts, each with the values that it replaced, so that undo can put them back."""

from typing import NamedTuple

from skipplay.errors import SkipplayError
from skipplay.stations import log
from skipplay.stations.store import PlayNumber, Store

KEPT = 1000
# What an act can change: a table and a column.
FIELDS = {
    "verdict": ("plays", "verdict"),
    "idle": ("plays", "idle"),
    "fit": ("plays", "fit"),
    "love": ("tracks", "loved_at"),
    "lifted": ("bans", "lifted"),
}


class TakenBack(NamedTuple):
    what: str
    play: PlayNumber | None  # during which it was done, if it was about the track that sounded
    bans_changed: bool


class Act:
    """With no `what`, it is not the listener's doing and cannot be undone."""

    def __init__(self, store: Store, what: str | None, play: PlayNumber | None = None) -> None:
        self.store, self._number = store, 0
        if what:
            self._number = store.db.execute("INSERT INTO acts (what, play) VALUES (?, ?)", [what, play]).lastrowid or 0
            store.db.execute("DELETE FROM acts WHERE id <= ?", [self._number - KEPT])

    def set(self, field: str, row: int, value: object) -> None:
        self.set_all(field, [row], value)

    def set_all(self, field: str, rows: list[int], value: object) -> None:
        if self._number:
            table, column = FIELDS[field]
            self.store.db.executemany(
                f"INSERT INTO replaced SELECT ?, ?, rowid, {column} FROM {table} WHERE rowid = ?",
                ([self._number, field, row] for row in rows),
            )
        for row in rows:
            _write(self.store, field, row, value)


def take_back(store: Store) -> TakenBack:
    last = store.db.execute("SELECT id, what, play FROM acts ORDER BY id DESC LIMIT 1").fetchone()
    if last is None:
        raise SkipplayError("there is no verdict, love or ban to take back")
    act, what, play = last
    replaced = store.db.execute("SELECT field, row, value FROM replaced WHERE act = ? ORDER BY rowid DESC", [act])
    changes = replaced.fetchall()
    for field, row, value in changes:
        _write(store, field, row, value)
    store.db.execute("DELETE FROM acts WHERE id = ?", [act])
    return TakenBack(what, play, any(field == "lifted" for field, _, _ in changes))


def _write(store: Store, field: str, row: int, value: object) -> None:
    table, column = FIELDS[field]
    store.db.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", [value, row])
    if field == "verdict" and (play := log.get(store, PlayNumber(row))):
        log.settle(store, play.ref, play.station)
