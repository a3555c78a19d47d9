"""The listener's taste across stations: its evidence in the store, what it comes to in words, and forgetting it."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from skipplay.errors import SkipplayError
from skipplay.library import names
from skipplay.protocol.replies import TasteJson
from skipplay.radio import taste
from skipplay.stations import columns, tracks
from skipplay.stations.acts import Act
from skipplay.stations.store import Store, TrackRef
from skipplay.text import folded, nearest

MOST_VERDICTS = 5000
_EVIDENCE = "fit NOT NULL AND verdict NOT NULL AND NOT seed"
_FADES = {taste.GONE: "hardly ever comes up", taste.FADED: "comes up less"}  # from this fade on


class _Item(NamedTuple):
    kind: str
    name: str
    refs: list[TrackRef]


def evidence(store: Store, now: float, *, by: str = "tracks.id") -> taste.Evidence:
    """The latest verdicts that count. Their tracks are given `by` their ids, or by `ref`."""
    latest = f"""SELECT {by} AS track, CAST(at AS INT) AS at,
                     2 * CAST(1000 * fit AS INT) + (verdict = 'skipped') AS fit_and_skip
                 FROM plays CROSS JOIN tracks ON ref = plays.track
                 WHERE {_EVIDENCE} AND tracks.id NOT NULL ORDER BY plays.id DESC LIMIT {MOST_VERDICTS}"""
    keys, at, both = columns.read(store, ["track", "at", "fit_and_skip"], f"({latest})")
    return taste.Evidence(keys, both % 2 == 1, both // 2 / 1000, (now - at).clip(min=0) / taste.DAY_S)


def learned(store: Store, now: float) -> list[TasteJson]:
    """What has faded, the most first; then the artists that loves bring forward."""
    loves = Counter(track.artists[0] for track in tracks.loved(store) if track.artists)
    favoured: list[TasteJson] = [
        {"kind": "artist", "name": name, "fade": 0, "says": f"comes up more: you love {count} of their tracks"}
        for name, count in loves.most_common()
    ]
    return sorted(_faded(store, now), key=lambda item: -item["fade"]) + favoured


def forget(store: Store, words: str, now: float) -> str:
    """The verdicts stay in their stations. Returns what was done."""
    if words.lower() == "all":
        _forget(store, "all that your skips have taught", None)
        return "forgot all that your skips have taught; your stations, loves and bans stay"
    wanted, faded = folded(words), {item["name"] for item in _faded(store, now)}
    items = _items(store)
    found = [item for item in items if folded(item.name) == wanted] or [
        item for item in items if item.name in faded and all(word in folded(item.name) for word in wanted.split())
    ]
    found = [item for item in found if item.kind == "artist"] or found
    if len({folded(item.name) for item in found}) != 1:
        close = [item.name for item in found[:5]] or nearest(words, faded)
        hint = f"did you mean {' or '.join(close)}?" if close else "skipplay taste lists it, and unlove ends a love"
        raise SkipplayError(f"{'several things match' if found else 'nothing that has faded matches'} {words}; {hint}")
    _forget(store, found[0].name, [ref for item in found for ref in item.refs])
    return f"forgot what your skips said of {found[0].name}"


def _forget(store: Store, what: str, refs: list[TrackRef] | None) -> None:
    plays = store.db.execute(
        "SELECT id FROM plays WHERE fit NOT NULL AND (?1 IS NULL OR track IN (SELECT value FROM json_each(?1)))",
        [None if refs is None else str(refs)],
    )
    Act(store, f"the forgetting of {what}").set_all("fit", [play for (play,) in plays], None)


def _items(store: Store) -> list[_Item]:
    """Every artist and track of which there is evidence."""
    artists: dict[int, _Item] = {}
    items = []
    for ref, track in tracks.where(store, f"ref IN (SELECT track FROM plays WHERE {_EVIDENCE})").items():
        items.append(_Item("track", track.name, [ref]))
        for name in track.artists[:1]:
            artists.setdefault(names.key(name), _Item("artist", name, [])).refs.append(ref)
    return [*artists.values(), *items]


def _faded(store: Store, now: float) -> Iterator[TasteJson]:
    verdicts = evidence(store, now, by="ref")
    refs = verdicts.tracks.tolist()
    known = tracks.where(store, f"ref IN (SELECT value FROM json_each('{refs}'))")
    credits = [known[ref].artists[0] if known[ref].artists else "" for ref in refs]
    keys = {name: names.key(name) if name else 0 for name in set(credits)}
    artists = np.array([keys[name] for name in credits], np.int64)
    of_tracks, of_artists = taste.dislikes(verdicts, artists)
    for kind, dislikes, owners in (("artist", of_artists, artists), ("track", of_tracks, verdicts.tracks)):
        for key, fade in zip(dislikes.keys, dislikes.fade.tolist(), strict=True):
            if effect := next((effect for least, effect in _FADES.items() if fade >= least), None):
                theirs = np.flatnonzero(owners == key)
                ref, skips = refs[theirs[0]], np.count_nonzero(verdicts.skipped[theirs])
                if kind == "artist" or not tracks.is_loved(store, ref):
                    name = credits[theirs[0]] if kind == "artist" else known[ref].name
                    says = f"{effect}: you skipped {skips} of {len(theirs)} plays"
                    yield {"kind": kind, "name": name, "fade": round(fade, 2), "says": says}
