"""The daemon's replies, for a person to read."""

from __future__ import annotations

from skipplay.text import MARKS, clock, credit, modes, printable, roughly

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_NO_LOVES = "no track is loved; skipplay love marks the track that plays"


def name(track: dict[str, Any]) -> str:
    return credit(track["artists"], track["title"])


def lines(command: str, reply: dict[str, Any]) -> Iterator[str]:
    reading = [reply["reading"]] if reply.get("reading") and command != "search" else []
    return map(printable, [*_lines(command, reply), *reading])


def asides(command: str, reply: dict[str, Any]) -> Iterator[str]:
    """What would spoil a list that a program reads."""
    if command == "search":
        yield printable(reply["reading"])
    if reply.get("note"):
        yield printable(reply["note"])
    if command == "list" and (shown := len(reply.get("groups") or reply.get("tracks") or reply.get("plays") or ())):
        yield from [f"{shown:,} of {reply['total']:,}; --from and --count show more"] if shown < reply["total"] else ()
    if reply.get("more"):
        yield f"these are the first {len(reply['tracks'])}; more words narrow the list"


def _lines(command: str, reply: dict[str, Any]) -> Iterator[str]:
    if "message" in reply:
        yield reply["message"]
        yield from _status(reply["status"], whole=False) if command in ("ban", "undo") else ()
    elif reply.get("total") == 0:
        yield "the queue is empty" if "queue" in reply else "there are none"
    elif "queue" in reply:
        for place, track in enumerate(reply["queue"], reply["first"]):
            yield f"{place:>5}  {name(track)}  [{clock(track['duration_s'] or 0)}]"
    elif "groups" in reply:
        for group in reply["groups"]:
            about = "".join(f"  {group[key]}" for key in ("artist", "year") if group.get(key))
            yield f"{group['tracks']:>6}  {group['name']}{about}  {', '.join(group.get('words', ()))}".rstrip()
    elif "tracks" in reply:
        listed = [f"{track['id'] or '':19}  {name(track)}  {track['path']}" for track in reply["tracks"]]
        yield from listed or ([] if "total" in reply else [_NO_LOVES if command == "loved" else "nothing matches"])
    elif "taste" in reply:
        yield from _taste(reply["taste"])
    elif "plays" in reply:
        yield from (f"{play['play']:>6} {MARKS[play['verdict']]} {name(play)}" for play in reply["plays"])
    elif "bans" in reply:
        yield from [f"{ban['ban']:<4} {ban['kind']:6}  {ban['name']}" for ban in reply["bans"]] or ["nothing is banned"]
    elif "failed" in reply:
        yield from (f"{file['path']}: {file['reason']}" for file in reply["failed"])
    elif "stations" in reply:
        for each in reply["stations"]:
            used = each["used_at"][:16].replace("T", " ")
            yield f"{each['id']:<4} {used}  {each['label']}  (+{each['accepted']} -{each['skipped']})"
    elif command == "volume":
        yield f"volume {reply['status']['volume']}"
    elif command != "quit":
        yield from _status(reply["status"], whole=command == "status")


def _taste(items: list[dict[str, Any]]) -> Iterator[str]:
    yield from (f"{item['kind']:6}  {item['name']} {item['says']}" for item in items)
    if any(item["fade"] for item in items):
        yield "what has faded comes back over some months; skipplay taste forget NAME, or all, brings it back now"
    elif not items:
        yield "nothing is learned yet: what you skip again and again fades, and what you love comes up more"


def _status(status: dict[str, Any], *, whole: bool) -> Iterator[str]:
    if track := status["track"]:
        yield f"{status['state']}: {name(track)}  [{clock(status['position_s'])} / {clock(track['duration_s'] or 0)}]"
    else:
        yield "stopped"
    if whole:
        if station := status["station"]:
            tally = f"+{status['accepted']} -{status['skipped']}"
            yield f"station: {station['label']}  ({tally}; {status['measure']}, {status['heuristic']})"
        if status.get("only"):
            yield f"only: {status['only']}"
        if later := ", ".join(modes(status)):
            yield later
        for label, coming in (("next", next(iter(status["upcoming"]), None)), ("if skipped", status["if_skipped"])):
            if coming:
                yield f"{label}: {name(coming)}  ({coming['reason']})"
        index, left_s = status["index"], status["indexing"]["left_s"]
        left = f", {unheard} for the neural model to hear" if (unheard := status["indexing"].get("unheard")) else ""
        left += f", about {roughly(left_s)} left" if left_s else ""
        yield f"library: {index['analysed']} of {index['found']} analysed, {index['failed']} failed{left}"
    if status["notice"]:
        yield status["notice"]
