"""Two records in the store turn out to be one recording."""

from skipplay.library.track import Track
from skipplay.stations import log, tracks
from skipplay.stations.store import Store, TrackRef


def merge(store: Store, ref: TrackRef, track: Track) -> None:
    """`ref` is `track` from now on, and takes in whatever is stored about that already."""
    if tracks.get(store, ref) is None:
        return
    other = tracks.find(store, track)
    if other is not None and other != ref:
        _take_in(store, ref, other)
    tracks.describe(store, ref, track)


def _take_in(store: Store, ref: TrackRef, other: TrackRef) -> None:
    db, both = store.db, [ref, other]
    stations = db.execute("SELECT DISTINCT station FROM plays WHERE track = ?", [other]).fetchall()
    for table in ("plays", "bans", "ids"):
        db.execute(f"UPDATE {table} SET track = ? WHERE track = ?", both)
    db.execute("UPDATE replaced SET row = ? WHERE field = 'love' AND row = ?", both)
    db.execute(
        "UPDATE tracks SET loved_at = (SELECT max(loved_at) FROM tracks WHERE ref IN (?1, ?2)) WHERE ref = ?1", both
    )
    db.execute("DELETE FROM tracks WHERE ref = ?", [other])
    for (station,) in stations:
        for each in both:
            log.settle(store, each, station)
