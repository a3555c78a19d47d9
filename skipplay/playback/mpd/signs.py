"""Why MPD has changed track. It never says, so two statuses are compared."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from skipplay.playback.backend import End

_END_SLACK_S = 0.7
_UNHEARD_S = 0.05  # MPD passes an entry that it cannot decode within this time


class Status(NamedTuple):
    state: str = "stop"
    song: int | None = None  # ids, which last until MPD restarts
    next: int | None = None
    elapsed_s: float = 0
    duration_s: float | None = None
    at: float = 0  # on the monotonic clock
    version: int = 0  # of the queue
    length: int = 0
    crossfade_s: float = 0
    volume: int = -1
    random: bool = False
    repeat: bool = False
    single: bool = False
    consume: bool = False

    @classmethod
    def read(cls, fields: Mapping[str, str], at: float) -> "Status":
        return cls(
            state=fields["state"],
            song=int(fields["songid"]) if "songid" in fields else None,
            next=int(fields["nextsongid"]) if "nextsongid" in fields else None,
            elapsed_s=float(fields.get("elapsed", 0)),
            duration_s=float(fields.get("duration", 0)) or None,
            at=at,
            version=int(fields["playlist"]),
            length=int(fields["playlistlength"]),
            crossfade_s=float(fields.get("xfade", 0)),
            volume=int(fields.get("volume", -1)),
            random=fields["random"] != "0",
            repeat=fields["repeat"] != "0",
            single=fields["single"] != "0",
            consume=fields["consume"] != "0",
        )

    @property
    def sounding(self) -> int | None:
        """The entry that plays or is paused."""
        return None if self.state == "stop" else self.song

    def elapsed_by(self, at: float) -> float:
        return self.elapsed_s + (at - self.at if self.state == "play" else 0)


def ending(
    before: Status, now: Status, length_s: float | None, queue: Collection[int], ours: Collection[int]
) -> End | None:
    """Of the entry that sounded `before`; None if it goes on. `ours` were queued to follow it."""
    reached_s = before.elapsed_by(now.at)
    known = [each for each in (before.duration_s, length_s) if each]  # a file may be shorter than its header says
    is_over = before.state == "play" and bool(known) and reached_s > min(known) - before.crossfade_s - _END_SLACK_S
    if now.sounding == before.song:
        loops = now.repeat and (now.single or now.length == 1)
        return End.FINISHED if loops and is_over and now.elapsed_s < before.elapsed_s - 1 else None
    was_removed = before.song not in queue and not now.consume
    was_short = before.next is None or (before.next in ours and not now.consume)  # or else it may have been cleared
    is_dry = now.state == "stop" and now.song is None and was_short
    goes_on = is_dry or (now.sounding is not None and (now.sounding == before.next or now.sounding in ours))
    if is_over and not was_removed and (goes_on or (before.single and now.song == before.next)):
        return End.FINISHED
    if goes_on and not was_removed and (now.length if is_dry else reached_s > _UNHEARD_S):
        return End.PASSED
    return End.LEFT
