"""The commands that list and edit the queue. They count its places from 1."""

import re
import secrets
from collections.abc import Sequence

from skipplay.daemon.handlers.call import Call
from skipplay.daemon.status import pick_json
from skipplay.errors import SkipplayError
from skipplay.library.track import Track
from skipplay.player import events
from skipplay.protocol.replies import Answer
from skipplay.stations.pick import Origin, Pick
from skipplay.stations.queue import LONGEST_QUEUE


def picks(tracks: Sequence[Track], reason: str, *, follows_play: bool = False) -> tuple[Pick, ...]:
    is_album = len(tracks) > 1 and all(track.album and track.album == tracks[0].album for track in tracks)
    return tuple(Pick(track, reason, Origin.ALBUM if is_album else Origin.QUEUE, follows_play) for track in tracks)


async def add(call: Call) -> Answer:
    tracks = call.found.tracks
    await call.runtime.submit(events.Enqueue(picks(tracks, "queued"), first=call.request.name == "queue next"))
    return {"message": f"queued {_some(tracks[0], len(tracks))}"}


async def show(call: Call) -> Answer:
    queue, page = call.runtime.state.queue, call.request.page(LONGEST_QUEUE)
    return {"queue": list(map(pick_json, queue[page])), "first": page.start + 1, "total": len(queue)}


async def move(call: Call) -> Answer:
    places, to = map(_places, call.request.words)
    queue = (await call.runtime.submit(events.MoveQueued(places, to.start))).queue
    first = min(to.start, len(queue) - len(places))
    return {"message": f"moved {_some(queue[first].track, len(places))} to place {first + 1}"}


async def remove(call: Call) -> Answer:
    places, before = tuple(map(_places, call.text.replace(",", " ").split() or [call.text])), call.runtime.state.queue
    after = (await call.runtime.submit(events.Unqueue(places))).queue
    return {"message": f"removed {_some(before[places[0].start].track, len(before) - len(after))}"}


async def shuffle(call: Call) -> Answer:
    queue = (await call.runtime.submit(events.ShuffleQueue(secrets.randbits(64)))).queue
    return {"message": "shuffled the queue" if queue else "the queue is empty"}


async def clear(call: Call) -> Answer:
    await call.runtime.submit(events.EmptyQueue())
    return {"message": "the queue is empty"}


def _some(first: Track, count: int) -> str:
    return first.name + (f" and {count - 1:,} more" if count > 1 else "")


def _places(text: str) -> range:
    found = re.fullmatch(r"([1-9][0-9]{0,8})(?:(?:-|\.\.)([1-9][0-9]{0,8}))?", text)
    if not found:
        raise SkipplayError(f"a place in the queue is a number from 1 on, or a range such as 3-5, not {text}")
    first, last = sorted([int(found[1]), int(found[2] or found[1])])
    return range(first - 1, last)
