import numpy as np
import pytest

from skipplay.radio.lookahead import Lookahead
from skipplay.radio.plays import Play
from skipplay.radio.radio import Outlook
from tests.radio.test_radio import NO, RULES, YES, clusters, radio, seed


@pytest.fixture
def ahead():
    return Lookahead(radio(clusters(), "adaptive").after([seed(0)]), chance=1)


@pytest.fixture
def outlook():
    return Outlook(RULES, np.ones(240, bool), np.zeros(240, np.float32), 0)


def listed(ahead, outlook, future, count):
    tracks = []
    for idle in range(count):
        tracks.append(ahead.choose(future, outlook).track)
        future = future.after(Play(tracks[-1], YES, idle=7 + idle))
    return tracks


def test_a_foreseen_verdict_keeps_what_was_worked_out(ahead, outlook):
    skipped = ahead.present.after(Play(5, NO, at=1))
    ahead.tell(Play(5, NO, at=2))
    assert ahead.present is skipped


def test_the_list_that_was_shown_holds_however_the_track_is_accepted(ahead, outlook):
    shown = listed(ahead, outlook, ahead.present.after(Play(200, YES, idle=20)), 5)
    ahead.tell(Play(200, YES))
    assert listed(ahead, outlook, ahead.present, 5) == shown


def test_taking_a_play_back_returns_to_the_same_future(ahead, outlook):
    before = listed(ahead, outlook, ahead.present, 5)
    ahead.tell(Play(before[0], NO))
    assert ahead.take_back()
    assert listed(ahead, outlook, ahead.present, 5) == before
    assert not ahead.take_back()


def test_a_choice_gives_way_once_its_track_is_not_allowed(ahead, outlook):
    first = ahead.choose(ahead.present, outlook).track
    outlook.allowed[first] = False
    assert ahead.choose(ahead.present, outlook).track != first


@pytest.mark.parametrize("chance", range(5))
def test_a_resumed_radio_knows_what_was_heard_as_a_live_one_does(chance):
    random = np.random.default_rng(chance)
    fresh = radio(
        random.normal(size=(40, 2)), "D", song=random.integers(0, 25, 40), seconds=random.choice([99, 200], 40)
    )
    log = [Play(track, [YES, NO][random.integers(2)], at) for at, track in enumerate(random.integers(0, 40, 30), 1)]
    latest = {play.track: play for play in log}.values()
    tracks, skipped, heard_at = map(np.array, zip(*[(p.track, p.verdict == NO, p.at) for p in latest], strict=True))
    live, resumed = fresh.after(log), fresh.resumed(log, tracks, skipped, heard_at)
    assert (resumed.standing.tolist(), resumed.heard_at.tolist()) == (live.standing.tolist(), live.heard_at.tolist())
