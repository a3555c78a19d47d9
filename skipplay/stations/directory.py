"""The stations and their names. A deleted one keeps its row, for the history."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from skipplay.errors import SkipplayError
from skipplay.stations import tracks
from skipplay.stations.store import PlayNumber, StationId, Store
from skipplay.stations.wish import Wish
from skipplay.text import folded, nearest, printable

_RECENT_UNNAMED = 10
_LONGEST_NAME = 100


class Station(NamedTuple):
    id: StationId
    name: str | None
    label: str  # the name, or else the words or the first seed
    accepted: int
    skipped: int
    playing: PlayNumber | None  # the play to resume
    position_s: float
    deleted: bool
    wish: Wish
    used_at: float


def get(store: Store, station: StationId) -> Station:
    return _stations(store, "WHERE id = ?", [station])[0]


def every(store: Store) -> list[Station]:
    """The deleted ones too."""
    return _stations(store, "")


def listed(store: Store) -> list[Station]:
    recent = f"SELECT id FROM stations WHERE name IS NULL AND NOT deleted ORDER BY turn DESC LIMIT {_RECENT_UNNAMED}"
    return _stations(store, f"WHERE (name NOT NULL AND NOT deleted) OR id IN ({recent}) ORDER BY turn DESC")


def to_resume(store: Store) -> Station | None:
    return next(iter(_stations(store, "WHERE NOT deleted ORDER BY turn DESC LIMIT 1")), None)


def current(store: Store) -> Station | None:
    """The one tuned in last, unless it has been deleted."""
    return next((each for each in _stations(store, "ORDER BY turn DESC LIMIT 1") if not each.deleted), None)


def to_start(store: Store, name: str | None, *, seeded: bool) -> Station | None:
    """The one that `start` goes on with. None: it begins a new one."""
    if name is None:
        return None if seeded else to_resume(store)
    return named(store, name) if seeded else find(store, name)


def opened_with(store: Store, wish: Wish) -> StationId | None:
    """The unnamed one that the same seeds and words opened before."""
    clauses = "WHERE name IS NULL AND NOT deleted AND nullif(json_extract(wish, '$.digest'), '') = ? ORDER BY turn DESC"
    return next((station.id for station in _stations(store, clauses, [wish.digest])), None)


def named(store: Store, name: str) -> Station | None:
    """By name, whatever its case, or as `#7`."""
    if re.fullmatch("#[0-9]{1,12}", name):
        return next(iter(_stations(store, "WHERE id = ? AND NOT deleted", [int(name[1:])])), None)
    return next((each for each in _with_names(store) if folded(each.label) == folded(name)), None)


def find(store: Store, name: str) -> Station:
    if station := named(store, name) or named(store, f"#{name}"):  # a shell takes # for a comment
        return station
    names = [each.label for each in _with_names(store)]
    close = nearest(name, names) or names[:5]
    hint = f"did you mean {' or '.join(close)}?" if close else "none has a name yet."
    raise SkipplayError(f"no station is called {name}; {hint} To create it, run start with --station and --seed")


def free_name(store: Store, name: str, owner: StationId | None = None) -> str:
    name = " ".join(printable(name).split())
    if not 0 < len(name) <= _LONGEST_NAME or name.startswith("#"):
        raise SkipplayError(f"a station's name has 1 to {_LONGEST_NAME} characters and does not start with #")
    if (other := named(store, name)) and other.id != owner:
        raise SkipplayError(f"a station is already called {other.label}; choose another name, or delete that one")
    return name


def tune_in(store: Store, station: StationId, name: str | None, at: float) -> None:
    """Make it the current one. If it is new, it gets `name`."""
    store.db.execute("INSERT OR IGNORE INTO stations (id, name, used_at) VALUES (?, ?, ?)", [station, name, at])
    store.db.execute(
        "UPDATE stations SET used_at = ?, turn = (SELECT max(turn) + 1 FROM stations) WHERE id = ?", [at, station]
    )


def set_wish(store: Store, station: StationId, wish: Wish) -> None:
    store.db.execute("UPDATE stations SET wish = ? WHERE id = ?", [json.dumps(wish._asdict()), station])


def rename(store: Store, station: StationId, name: str) -> None:
    store.db.execute("UPDATE stations SET name = ? WHERE id = ?", [name, station])


def delete(store: Store, station: StationId) -> None:
    store.db.execute("UPDATE stations SET deleted = 1 WHERE id = ?", [station])


def _with_names(store: Store) -> list[Station]:
    return _stations(store, "WHERE name NOT NULL AND NOT deleted ORDER BY turn DESC")


def _stations(store: Store, clauses: str, arguments: Sequence[object] = ()) -> list[Station]:
    rows = store.db.execute(
        f"SELECT id, name, deleted, wish, used_at, accepted, skipped, playing, position_s FROM stations {clauses}",
        arguments,
    )
    stations = []
    for station, name, deleted, stored, used_at, accepted, skipped, playing, position_s in rows.fetchall():
        wish = Wish(**json.loads(stored))
        wish, label = wish._replace(words=tuple(wish.words)), name or _label(store, station, wish)
        counts = accepted, skipped
        stations.append(Station(station, name, label, *counts, playing, position_s, bool(deleted), wish, used_at))
    return stations


def _label(store: Store, station: StationId, wish: Wish) -> str:
    if wish.title:
        return f"{wish.title} radio"
    first = store.db.execute(
        f"""SELECT {tracks.COLUMNS} FROM plays CROSS JOIN tracks ON ref = track
            WHERE station = ? ORDER BY plays.id LIMIT 1""",
        [station],
    ).fetchone()
    return f"{tracks.from_row(first).name} radio" if first else "New station"
