"""A chosen track, and why."""

from typing import NamedTuple

from skipplay.library.track import Track


class Pick(NamedTuple):
    track: Track
    reason: str
