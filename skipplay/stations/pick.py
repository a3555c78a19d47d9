"""A chosen track: why, and by whom."""

from enum import StrEnum
from typing import NamedTuple

from skipplay.library.track import Track


class Origin(StrEnum):
    SEED = "seed"
    RADIO = "radio"
    QUEUE = "queue"  # the listener picked it, to play now or later
    ALBUM = "album"  # the listener queued its album


class Pick(NamedTuple):
    track: Track
    reason: str
    origin: Origin | None  # None for a play from format 1
    follows_play: bool = False  # it came into the queue with `play`, and gives way to the next `play` or `start`

    @property
    def is_queued(self) -> bool:
        return self.origin in (Origin.QUEUE, Origin.ALBUM)
