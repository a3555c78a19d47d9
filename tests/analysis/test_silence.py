import math

import numpy as np
import pytest

from skipplay.analysis import silence

LOUD, NOTHING = -14, -math.inf


def curve(*stretches):
    """Of (seconds, LUFS) or (seconds, from, to)."""
    return [level for seconds, *ends in stretches for level in _ramp(round(10 * seconds), ends[0], ends[-1])]


def _ramp(count, first, last):
    return [first] * count if first == last else np.linspace(first, last, count).tolist()


def test_silence_and_hiss_at_either_end_are_found():
    levels = curve((3, NOTHING), (60, LOUD), (5, -66))
    assert silence.begins_s(levels, LOUD) == pytest.approx(3.2)
    assert silence.ends_s(levels, LOUD) == pytest.approx(63.1)


def test_quiet_music_is_not_silence():
    levels = curve((20, -52), (60, LOUD), (30, -52), (60, LOUD), (8, -52))
    assert (silence.begins_s(levels, LOUD), silence.gaps(levels, LOUD), silence.ends_s(levels, LOUD)) == (0, [], None)


def test_the_last_of_a_fade_goes():
    assert silence.ends_s(curve((60, LOUD), (10, LOUD, LOUD - 56)), LOUD) == pytest.approx(65.1, abs=0.11)


def test_a_rest_stays_and_the_wait_for_a_hidden_track_goes():
    levels = curve((60, LOUD), (4, NOTHING), (60, LOUD), (300, NOTHING), (60, LOUD), (20, NOTHING))
    assert silence.gaps(levels, LOUD) == [pytest.approx((124, 424.2))]
