"""The command `list`: one page of the library, the loves or the history."""

from collections.abc import Sequence

from skipplay.errors import SkipplayError
from skipplay.library.track import Track
from skipplay.protocol.commands import LISTS
from skipplay.protocol.replies import Answer, GroupJson, ListedTrackJson
from skipplay.query import shelves
from skipplay.query.syntax import Condition, Kind, Reading
from skipplay.stations import log, tracks
from skipplay.stations.commands import play_json
from skipplay.stations.lookup import Lookup
from skipplay.stations.store import Store


def page_of(lookup: Lookup, store: Store, what: str, query: str, page: slice) -> Answer:
    if what not in LISTS:
        raise SkipplayError(f"list takes {', '.join(LISTS)}, not {what}")
    if query and what in ("loved", "history"):
        raise SkipplayError(f"list {what} takes no words; try list tracks loved {query}")
    if what == "history":
        plays, total = log.latest(store, page)
        return {"plays": list(map(play_json, plays)), "total": total}
    if what == "similar":
        return _similar(lookup, query, page)
    reading = lookup.read(query)[0] if query else None
    within = reading.conditions if reading else ()
    if what in shelves.FIELDS:
        groups, total = shelves.groups(lookup.matcher, what, within, page)
        return {"groups": groups, "total": total}
    if what == "added":
        newest, total = shelves.newest(lookup.matcher, within, page)
        return {"tracks": _listed(newest), "total": total}
    if what == "tracks" and reading is None:
        raise SkipplayError("list tracks needs some words; list added has every track")
    whole = lookup.whole(reading) if reading else tracks.loved(store)
    return {"tracks": _listed(whole[page]), "total": len(whole)}


def _similar(lookup: Lookup, name: str, page: slice) -> Answer:
    from skipplay.artists.similar import neighbours  # with SciPy

    if not name:
        raise SkipplayError("list similar needs an artist's name")
    found = neighbours(lookup.matcher.snapshot, lookup.matcher.index, name, "both", page)
    groups: list[GroupJson] = [
        {
            "name": each.artist,
            "tracks": each.tracks,
            "query": str(Reading((Condition("artist", each.artist, exact=True),), Kind.SET)),
            "distance": each.distance,
            "words": each.words,
        }
        for each in found.page
    ]
    return {"groups": groups, "total": found.total}


def _listed(page: Sequence[Track]) -> list[ListedTrackJson]:
    return [{**track.as_json(), **track.details_json()} for track in page]
