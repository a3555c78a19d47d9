"""How a track gives way to the next."""

from typing import NamedTuple

from skipplay.playback import filters
from skipplay.playback.backend import Join
from skipplay.playback.level import Level

NOTICE_S = filters.LAG_S + 0.2  # a fade is ordered this long ahead; positions come every 60 ms
_SHORTEST_OVERLAP_S = 0.4
_MOST_OF_A_TRACK = 0.25


class Segue(NamedTuple):
    """Times are in the track that ends."""

    fades_s: float  # from here, down to nothing at `ends_s`
    ends_s: float
    overlaps: bool = False
    fade_in_s: float = 0  # of the next

    @property
    def hands_over_s(self) -> float:
        return (self.fades_s + self.ends_s) / 2 if self.overlaps else self.ends_s


def plan(level: Level, following: Level, join: Join, crossfade_s: float, at_s: float, *, overlap: bool) -> Segue | None:
    """None: it plays to its end. Without `overlap`, half of the crossfade goes to each track in turn."""
    if join is Join.EXACT or level.ends_s is None:
        return None
    shorter_s = min(each.seconds - each.silent_s for each in (level, following))
    fade_s = min(crossfade_s if join is Join.MIX else 0, _MOST_OF_A_TRACK * shorter_s)
    soonest_s = at_s + filters.LAG_S
    if overlap and (left_s := min(fade_s, level.ends_s - soonest_s)) >= _SHORTEST_OVERLAP_S:
        return Segue(level.ends_s - left_s, level.ends_s, overlaps=True, fade_in_s=left_s)
    fade_s = 0 if overlap else max(0, fade_s / 2)
    if not fade_s and level.ends_s >= level.seconds:
        return None
    fades_s = max(soonest_s, level.ends_s - max(fade_s, filters.BRIEF_S))
    return Segue(fades_s, max(level.ends_s, fades_s + filters.BRIEF_S), fade_in_s=fade_s)
