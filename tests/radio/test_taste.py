import numpy as np
import pytest

from skipplay.radio import taste, typical
from skipplay.radio.plays import Play
from skipplay.radio.radio import Outlook
from skipplay.radio.theme import LETS_GO_AT, Theme
from tests.radio.test_radio import NO, RULES, YES, catalog, radio, seed

BY_THREE = catalog(12, artists=[np.arange(12) // 4 + 1])
NONE = np.zeros(0, int)


def nudges(tracks, *, skipped=True, fit=1.0, days=0, loved=NONE):
    columns = np.broadcast_arrays(tracks, skipped, fit, days)
    return taste.nudges(BY_THREE, taste.Evidence(*columns), np.array(loved, int))


def outlook(size, **given):
    return Outlook(RULES, np.ones(size, bool), np.zeros(size, np.float32), 0)._replace(**given)


def played(state, looking, count, verdict=YES):
    for _ in range(count):
        state = state.after([Play(state.next(looking, np.random.default_rng(0)).track, verdict)])
    return state


def test_an_artist_fades_by_skips_of_several_tracks_and_a_track_by_its_own():
    assert (nudges([0, 1, 2]) < -taste.FADED).tolist() == [True] * 4 + [False] * 8
    assert (nudges([0] * 9) < -taste.FADED).tolist() == [True] + [False] * 11
    assert nudges([0]).min() > -taste.FADED


def test_a_skip_where_the_track_did_not_fit_says_nothing():
    assert not nudges([0, 1, 2] * 5, fit=0.0).any()


def test_what_has_faded_comes_back_with_time_or_by_being_let_play():
    fades = [-nudges([0, 1, 2, 3], days=days)[0] for days in (0, 30, 90, 365)]
    assert fades == sorted(fades, reverse=True)
    assert fades[1] > 0.5 > 0.02 > fades[3]
    assert not nudges([0, 1, 2, 2, 3, 3], skipped=[True, True, False, False, False, False])[2:].any()


def test_a_loved_track_never_fades():
    assert nudges([0, 1, 2, 3] * 3, loved=[0])[0] > 0


def test_loves_come_up_more_and_do_not_take_over():
    points = np.random.default_rng(0).normal(size=(200, 8))
    loves, start = np.arange(100), radio(points, "adaptive").after([seed(199)])
    with_loves, without = (
        np.isin(played(start, outlook(200, loves=each), 20).recent, loves[::5]).sum() for each in (loves[::5], NONE)
    )
    assert without < with_loves <= without + 20 / taste.LOVE_GAP


@pytest.mark.parametrize("chooser", ["adaptive", "A", "D"])
def test_a_station_stays_with_its_words_until_skips_say_otherwise(chooser):
    inside = np.arange(60) % 2 == 0
    looking = outlook(60, theme=Theme(inside.astype(np.float32), inside))
    state = played(radio(np.arange(60), chooser).after([seed(0)]), looking, 10)
    state = played(state, looking, LETS_GO_AT, NO)
    assert inside[state.recent].all()
    assert not inside[played(state, looking, 3).recent].all()


def test_typical_members_are_central_by_different_artists_and_the_longest_unheard_is_first():
    points = [*np.linspace(0, 1, 40), *np.linspace(50, 900, 10)]
    state = radio(points, "adaptive", artists=[np.arange(50) // 2 + 1])
    heard_at, firsts = np.zeros(50), []
    for run in range(8):
        drawn = typical.draw(state.distances, state.catalog, outlook(50), heard_at, 4, np.random.default_rng(run))
        assert max(drawn) < 40
        assert len({track // 2 for track in drawn}) == 4
        heard_at[drawn[0]] = run + 1
        firsts.append(drawn[0])
    assert len(set(firsts)) == 8
