"""The command `list`: one page of the library, the loves or the history."""

from collections.abc import Sequence

from skipplay.errors import SkipplayError
from skipplay.library.track import Track
from skipplay.protocol.commands import LISTS
from skipplay.protocol.replies import Answer, ListedTrackJson
from skipplay.query import shelves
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


def _listed(page: Sequence[Track]) -> list[ListedTrackJson]:
    return [{**track.as_json(), **track.details_json()} for track in page]
