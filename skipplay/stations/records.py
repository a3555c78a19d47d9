"""The commands that only read or edit the store, and so work with or without a daemon."""

import re
import time
from collections.abc import Callable
from typing import Any

from skipplay.errors import SkipplayError
from skipplay.radio.plays import Verdict
from skipplay.stations.store import Logged, Station, Store
from skipplay.text import folded, nearest, printable

Reply = dict[str, Any]
_RECENT_UNNAMED = 10
_LONGEST_NAME = 100


def named(store: Store, name: str) -> Station | None:
    """By name, whatever its case, or as `#7`."""
    if re.fullmatch("#[0-9]{1,12}", name):
        return next(iter(store.stations("WHERE id = ?", [int(name[1:])])), None)
    return next((each for each in store.stations("WHERE name NOT NULL") if folded(each.label) == folded(name)), None)


def find(store: Store, name: str) -> Station:
    if station := named(store, name) or named(store, f"#{name}"):  # a shell takes # for a comment
        return station
    names = [each.label for each in store.stations("WHERE name NOT NULL ORDER BY used_at DESC")]
    close = nearest(name, names) or names[:5]
    hint = f"did you mean {' or '.join(close)}?" if close else "none has a name yet."
    raise SkipplayError(f"no station is called {name}; {hint} To create it, run start with --station and --seed")


def free_name(store: Store, name: str, owner: int | None = None) -> str:
    name = " ".join(printable(name).split())
    if not 0 < len(name) <= _LONGEST_NAME or name.startswith("#"):
        raise SkipplayError(f"a station's name has 1 to {_LONGEST_NAME} characters and does not start with #")
    if (other := named(store, name)) and other.id != owner:
        raise SkipplayError(f"a station is already called {other.label}; choose another name, or delete that one")
    return name


def play_json(play: Logged) -> Reply:
    return {
        "play": play.id,
        "at": time.strftime("%Y-%m-%dT%H:%M:%S%z", time.localtime(play.at)),
        "verdict": play.verdict,
        "seed": play.seed,
        "heard_s": round(play.heard_s, 1),
        **play.track.as_json(),
    }


def _last(store: Store) -> Station:
    if station := store.last_station():
        return station
    raise SkipplayError("there is no station yet; run skipplay start --seed FILE")


def _list(store: Store, _: list[str]) -> Reply:
    recent = f"SELECT id FROM stations WHERE name IS NULL ORDER BY used_at DESC LIMIT {_RECENT_UNNAMED}"
    stations = store.stations(f"WHERE name NOT NULL OR id IN ({recent}) ORDER BY used_at DESC")
    return {
        "stations": [
            {"id": each.id, "name": each.name, "label": each.label, "accepted": tally[0], "skipped": tally[1]}
            for each in stations
            for tally in [store.tally(each.id)]
        ]
    }


def _save(store: Store, words: list[str]) -> Reply:
    station = _last(store)
    name = free_name(store, " ".join(words), station.id)
    if station.name and folded(station.name) != folded(name):
        raise SkipplayError(f"this station is already saved as {station.name}; use station rename to change that")
    store.rename(station.id, name)
    return {"message": f"saved as {name}"}


def _rename(store: Store, words: list[str]) -> Reply:
    station = find(store, words[0])
    store.rename(station.id, name := free_name(store, words[1], station.id))
    return {"message": f"renamed to {name}"}


def _delete(store: Store, words: list[str]) -> Reply:
    station = find(store, " ".join(words))
    store.delete(station.id)
    return {"message": f"deleted {station.label}"}


def _recent(store: Store, words: list[str]) -> Reply:
    if words and not (words[0].isdecimal() and len(words[0]) < 5 and int(words[0]) <= 1000):
        raise SkipplayError(f"recent takes a count of at most 1000, not {words[0]}")
    station = store.last_station()
    clauses = "station = ? AND (played OR verdict NOT NULL) ORDER BY plays.id DESC LIMIT ?"
    plays = list(store.plays(clauses, [station and station.id, int(words[0]) if words else 20]))
    return {"plays": [play_json(play) for play in reversed(plays)]}


def _verdict(store: Store, words: list[str]) -> Reply:
    play = store.play(int(words[0])) if words[0].isdecimal() and len(words[0]) < 18 else None
    if play is None:
        raise SkipplayError(f"there is no play {words[0]}; skipplay history shows their numbers")
    choices = {"none": None, **{verdict.value: verdict for verdict in Verdict}}
    if words[1].lower() not in choices:
        raise SkipplayError(f"a verdict is one of {', '.join(choices)}, not {words[1]}")
    store.overrule(play.id, choices[words[1].lower()])
    return {"message": f"{play.track.name}: {words[1].lower()}"}


def _bans(store: Store, _: list[str]) -> Reply:
    return {
        "bans": [{"ban": ban.id, "kind": "artist" if ban.artist else "track", "name": ban.name} for ban in store.bans()]
    }


def _unban(store: Store, words: list[str]) -> Reply:
    bans, wanted = store.bans(), folded(" ".join(words))
    exact = [
        ban
        for ban in bans
        if wanted in (str(ban.id), f"#{ban.id}", folded(ban.name), ban.track and folded(ban.track.place.path))
    ]
    found = exact or [ban for ban in bans if all(word in folded(ban.name) for word in wanted.split())]
    if not exact and len(found) != 1:
        close = [f"{ban.id} ({ban.name})" for ban in found[:5]] or nearest(wanted, [ban.name for ban in bans])
        hint = f"did you mean {' or '.join(close)}?" if close else "skipplay bans lists them"
        raise SkipplayError(f"{'several bans match' if found else 'no ban matches'} {wanted}; {hint}")
    for ban in found:
        store.lift(ban.id)
    return {"message": f"lifted the ban on {found[0].name}"}


READERS: dict[str, Callable[[Store, list[str]], Reply]] = {"station list": _list, "recent": _recent, "bans": _bans}
EDITORS: dict[str, Callable[[Store, list[str]], Reply]] = {
    "station save": _save,
    "station rename": _rename,
    "station delete": _delete,
    "verdict": _verdict,
    "unban": _unban,
}


def run(store: Store, command: str, words: list[str]) -> Reply:
    with store.db:
        return (READERS | EDITORS)[command](store, words)
