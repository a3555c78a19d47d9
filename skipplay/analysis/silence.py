"""Where a track is silent, from its momentary loudness. Quiet music is not silence."""

from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile
from statistics import fmean

from skipplay.analysis.loudness import STEP_S, WINDOW_S

_FLOOR_LU = 42  # below the track; once that is levelled, -60 LUFS
_HIGHEST_FLOOR_LUFS = -58
_FAINT_LU = 28
_FALLING_DB = 3  # from one half of a faint ending to the other
_LONGEST_DYING_S = 12
_SHORTEST_GAP_S = 6  # a shorter one is a rest
_MARGIN_S = 0.1


def floor(lufs: float) -> float:
    return min(lufs - _FLOOR_LU, _HIGHEST_FLOOR_LUFS)


def begins_s(curve: Iterable[float], lufs: float) -> float:
    """It reads no further than it must."""
    silent = sum(1 for _ in takewhile(lambda level: level < floor(lufs), curve))
    return _end_of(silent - 1) - _MARGIN_S if silent else 0


def ends_s(curve: Sequence[float], lufs: float) -> float | None:
    """None if it sounds to its end. The last of a fade goes with the silence, but a quiet ending that holds stays."""
    last = len(curve) - sum(1 for _ in takewhile(lambda level: level < floor(lufs), reversed(curve)))
    faint = list(takewhile(lambda level: level < lufs - _FAINT_LU, reversed(curve[:last])))
    half = len(faint) // 2
    if half and len(faint) * STEP_S < _LONGEST_DYING_S and _falls(faint[::-1], half):
        last -= len(faint)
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


def _falls(faint: Sequence[float], half: int) -> bool:
    """A window's worth at each end only shows the edges of the stretch."""
    edge = min(half // 2, round(WINDOW_S / STEP_S))
    return fmean(faint[edge:half]) - fmean(faint[half : len(faint) - edge]) > _FALLING_DB


def _end_of(window: int) -> float:
    return window * STEP_S + WINDOW_S
