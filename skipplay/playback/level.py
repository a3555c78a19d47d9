"""What the player needs to know of how a track sounds."""

from enum import StrEnum
from typing import Any, NamedTuple


class Job(StrEnum):
    ESTIMATE = "estimate"
    WHOLE = "whole"
    ALBUM = "album"


class Level(NamedTuple):
    lufs: float | None = None  # None: it is silent, or cannot be read
    album_lufs: float | None = None
    seconds: float = 0
    begins_s: float = 0
    # Only a whole measurement finds these.
    ends_s: float | None = None
    gaps: tuple[tuple[float, float], ...] = ()

    @classmethod
    def from_json(cls, fields: list[Any]) -> "Level":
        level = cls(*fields)
        return level._replace(gaps=tuple((start_s, end_s) for start_s, end_s in level.gaps))

    @property
    def silent_s(self) -> float:
        inside_s = sum(end_s - max(start_s, self.begins_s) for start_s, end_s in self.gaps)
        return self.begins_s + inside_s + self.seconds - (self.ends_s or self.seconds)
