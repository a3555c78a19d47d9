"""Where a track is silent, from its momentary loudness. Quiet music is not silence."""

from collections.abc import Iterable, Sequence
from itertools import dropwhile, groupby, takewhile
from statistics import fmean

from skipplay.analysis.loudness import STEP_S, WINDOW_S

_FLOOR_LU = 42  # below the track; once that is levelled, -60 LUFS
_HIGHEST_FLOOR_LUFS = -58
_FAINT_LU = 28
_FADING_DB = 3  # from one half of a faint stretch to the other
_LONGEST_RISE_S, _LONGEST_DYING_S = 4, 12
_SHORTEST_GAP_S = 6  # a shorter one is a rest
_MARGIN_S = 0.1


def floor(lufs: float) -> float:
    return min(lufs - _FLOOR_LU, _HIGHEST_FLOOR_LUFS)


def begins_s(curve: Iterable[float], lufs: float) -> float:
    """It reads no further than it must."""
    unheard = _unheard(curve, lufs, _LONGEST_RISE_S)
    return _end_of(unheard - 1) - _MARGIN_S if unheard else 0


def ends_s(curve: Sequence[float], lufs: float) -> float | None:
    """None if it sounds to its end."""
    last = len(curve) - _unheard(reversed(curve), lufs, _LONGEST_DYING_S)
    return last * STEP_S + _MARGIN_S if 0 < last < len(curve) else None


def gaps(curve: Sequence[float], lufs: float) -> list[tuple[float, float]]:
    """Each long silence that sound follows, such as the one before a hidden track."""
    found, first = [], 0
    for is_silent, run in groupby(curve, lambda level: level < floor(lufs)):
        after = first + sum(1 for _ in run)
        if is_silent and after < len(curve) and (after - first) * STEP_S >= _SHORTEST_GAP_S:
            found.append((first * STEP_S, _end_of(after - 1) - _MARGIN_S))
        first = after
    return found


def _unheard(from_the_edge: Iterable[float], lufs: float, longest_fade_s: float) -> int:
    """How many windows are silent, or the faint end of a fade. A quiet passage that holds its level is neither."""
    quiet = list(takewhile(lambda level: level < lufs - _FAINT_LU, from_the_edge))
    faint = [max(level, floor(lufs)) for level in dropwhile(lambda level: level < floor(lufs), quiet)]
    half = len(faint) // 2
    edge = min(half // 2, round(WINDOW_S / STEP_S))  # these windows only show where the stretch begins and ends
    is_short = half and len(faint) * STEP_S < longest_fade_s
    is_a_fade = is_short and fmean(faint[half : len(faint) - edge]) - fmean(faint[edge:half]) > _FADING_DB
    return len(quiet) if is_a_fade else len(quiet) - len(faint)


def _end_of(window: int) -> float:
    return window * STEP_S + WINDOW_S
