"""The commands that only read or edit the store, and so work with or without a daemon."""

import time
from collections.abc import Callable

from skipplay.errors import SkipplayError
from skipplay.protocol.commands import Kind, Request
from skipplay.protocol.replies import Answer, PlayJson
from skipplay.radio.plays import Verdict
from skipplay.stations import bans, directory, judging, log, tracks
from skipplay.stations.log import Logged
from skipplay.stations.store import PlayNumber, Store
from skipplay.text import folded, nearest


def play_json(play: Logged) -> PlayJson:
    return {
        "play": play.number,
        "at": _iso(play.at),
        "verdict": play.verdict,
        "loved": play.loved,
        "seed": play.seed,
        "played": play.played,
        "origin": play.origin,
        "heard_s": round(play.heard_s, 1),
        **play.track.as_json(),
    }


def _iso(at: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S%z", time.localtime(at))


def _list(store: Store, _: list[str]) -> Answer:
    return {
        "stations": [
            {
                "id": each.id,
                "name": each.name,
                "label": each.label,
                "accepted": each.accepted,
                "skipped": each.skipped,
                "used_at": _iso(each.used_at),
            }
            for each in directory.listed(store)
        ]
    }


def _save(store: Store, words: list[str]) -> Answer:
    station = directory.current(store)
    if station is None:
        raise SkipplayError("there is no station to save; run skipplay start --seed FILE")
    name = directory.free_name(store, " ".join(words), station.id)
    if station.name and folded(station.name) != folded(name):
        raise SkipplayError(f"this station is already saved as {station.name}; use station rename to change that")
    directory.rename(store, station.id, name)
    return {"message": f"saved as {name}"}


def _rename(store: Store, words: list[str]) -> Answer:
    station = directory.find(store, words[0])
    name = directory.free_name(store, words[1], station.id)
    directory.rename(store, station.id, name)
    return {"message": f"renamed to {name}"}


def _delete(store: Store, words: list[str]) -> Answer:
    station = directory.find(store, " ".join(words))
    directory.delete(store, station.id)
    return {"message": f"deleted {station.label}"}


def _recent(store: Store, words: list[str]) -> Answer:
    if words and not (words[0].isdecimal() and len(words[0]) < 5 and int(words[0]) <= 1000):
        raise SkipplayError(f"recent takes a count of at most 1000, not {words[0]}")
    station = directory.current(store)
    plays = log.recent(store, station.id, int(words[0]) if words else 20) if station else []
    return {"plays": list(map(play_json, plays))}


def _verdict(store: Store, words: list[str]) -> Answer:
    play = log.get(store, PlayNumber(int(words[0]))) if words[0].isdecimal() and len(words[0]) < 18 else None
    if play is None:
        raise SkipplayError(f"there is no play {words[0]}; skipplay history shows their numbers")
    choices = {"none": None, **{verdict.value: verdict for verdict in Verdict}}
    if words[1].lower() not in choices:
        raise SkipplayError(f"a verdict is one of {', '.join(choices)}, not {words[1]}")
    judging.overrule(store, play, choices[words[1].lower()], time.time())
    return {"message": f"{play.track.name}: {words[1].lower()}"}


def _bans(store: Store, _: list[str]) -> Answer:
    listed = bans.Bans(store).listed
    return {
        "bans": [{"ban": ban.number, "kind": "artist" if ban.artist else "track", "name": ban.name} for ban in listed]
    }


def _unban(store: Store, words: list[str]) -> Answer:
    listed, wanted = bans.Bans(store).listed, folded(" ".join(words))
    exact = [
        ban
        for ban in listed
        if wanted in (str(ban.number), f"#{ban.number}", folded(ban.name), ban.track and folded(ban.track.place.path))
    ]
    found = exact or [ban for ban in listed if all(word in folded(ban.name) for word in wanted.split())]
    if not exact and len(found) != 1:
        close = [f"{ban.number} ({ban.name})" for ban in found[:5]] or nearest(wanted, [ban.name for ban in listed])
        hint = f"did you mean {' or '.join(close)}?" if close else "skipplay bans lists them"
        raise SkipplayError(f"{'several bans match' if found else 'no ban matches'} {wanted}; {hint}")
    bans.lift(store, found)
    return {"message": f"lifted the ban on {found[0].name}"}


def _loved(store: Store, _: list[str]) -> Answer:
    return {"tracks": [track.as_json() for track in tracks.loved(store)]}


def _taste(store: Store, _: list[str]) -> Answer:
    from skipplay.stations import tastes  # NumPy loads only for those who ask

    return {"taste": tastes.learned(store, time.time())}


def _taste_forget(store: Store, words: list[str]) -> Answer:
    from skipplay.stations import tastes

    return {"message": tastes.forget(store, " ".join(words), time.time())}


_HANDLERS: dict[str, Callable[[Store, list[str]], Answer]] = {
    "station list": _list,
    "station save": _save,
    "station rename": _rename,
    "station delete": _delete,
    "recent": _recent,
    "verdict": _verdict,
    "bans": _bans,
    "unban": _unban,
    "loved": _loved,
    "taste": _taste,
    "taste forget": _taste_forget,
}


def run(store: Store, request: Request) -> Answer:
    if request.kind is Kind.QUERY:
        return _HANDLERS[request.name](store, request.words)
    with store.changing():
        return _HANDLERS[request.name](store, request.words)
