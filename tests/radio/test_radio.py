from dataclasses import replace

import numpy as np
import pytest

from skipplay.config.settings import Settings
from skipplay.radio.adaptive import PATIENCE, ROOM
from skipplay.radio.catalog import Catalog
from skipplay.radio.choosers import CHOOSERS
from skipplay.radio.filters import Bans, offerable
from skipplay.radio.path import between
from skipplay.radio.plays import Play, Verdict
from skipplay.radio.radio import AGAIN, Outlook, Radio
from skipplay.similarity.distances import Dense

RULES = Settings().rules
DAY_S = 86400
YES, NO, LOVE = Verdict.ACCEPTED, Verdict.SKIPPED, Verdict.LOVED


def catalog(size, **given):
    zeros = np.zeros(size, np.int64)
    plain = {"available": np.ones(size, bool), "seconds": np.full(size, 200.0), "christmas": np.zeros(size, bool)}
    plain |= {"artists": zeros[None], "album": zeros, "song": zeros, "pitches": np.full((12, size), 12**-0.5)}
    return Catalog(**plain | {key: np.array(value) for key, value in given.items()})


def radio(points, chooser, **given):
    points = np.reshape(points, (len(points), -1))
    distances = np.linalg.norm(points[:, None] - points, axis=2).astype(np.float32)
    return Radio.new(Dense(distances), catalog(len(points), **given), chooser)


def choose(state, now=0, chance=0, nudges=None, **rules):
    size = len(state.catalog)
    outlook = Outlook(
        RULES._replace(**rules),
        state.catalog.available,
        np.zeros(size, np.float32) if nudges is None else nudges,
        now,
    )
    return state.next(outlook, np.random.default_rng(chance))


def seed(track):
    return Play(track, YES, seed=True)


def by_the_book(heuristic, distances, accepted, skipped, candidates):
    """§3.4.3, one candidate at a time."""
    anchors = {"A": accepted[:1], "B": accepted[-1:]}.get(heuristic, accepted)

    def cost(track):
        near = min(distances[each][track] for each in anchors)
        far = min((distances[each][track] for each in skipped if heuristic == "D"), default=np.inf)
        return (0, near) if near < far else (1, near / max(far, 1e-12))

    return min(candidates, key=cost)


def clusters(count=4, each=60, spread=0.6, chance=0):
    random = np.random.default_rng(chance)
    return np.repeat(2 * np.eye(count, 8), each, axis=0) + random.normal(0, spread / 2, (count * each, 8))


def listen(state, likes, count, **options):
    offered = []
    for _ in range(count):
        offered.append(track := choose(state, **options).track)
        state = state.after([Play(track, YES if likes(track) else NO)])
    return state, offered


@pytest.mark.parametrize("heuristic", "ABCD")
@pytest.mark.parametrize("chance", range(5))
def test_heuristics_follow_the_thesis(heuristic, chance):
    random = np.random.default_rng(chance)
    artists = random.integers(1, 8, 30)
    state = radio(random.normal(size=(30, 3)), heuristic, artists=[artists])
    distances, played, accepted, skipped = state.distances.rows(np.arange(30)), [0], [0], []
    state = state.after([seed(0)])
    while unheard := [track for track in range(30) if track not in played]:
        candidates = [track for track in unheard if artists[track] not in artists[played[-3:]]] or unheard
        track = choose(state).track
        assert track == by_the_book(heuristic, distances, accepted, skipped, candidates)
        liked = random.random() < 0.5
        played.append(track)
        (accepted if liked else skipped).append(track)
        state = state.after([Play(track, YES if liked else NO)])


@pytest.mark.parametrize("chooser", CHOOSERS)
@pytest.mark.parametrize("chance", range(6))
def test_any_log_gives_an_allowed_track_and_a_rebuild_gives_the_same(chooser, chance):
    random = np.random.default_rng(chance)
    size = int(random.integers(2, 25))
    available = random.random(size) < 0.8
    available[:2] = True
    fresh = radio(
        random.normal(size=(size, 2)).round(chance % 2),
        chooser,
        available=available,
        artists=random.integers(0, 4, (2, size)),
    )
    state, log = fresh, []
    for step in range(3 * size):
        choice = choose(state, chance=step)
        assert available[choice.track]
        assert not log or choice.track != log[-1].track
        unheard = set(np.flatnonzero(available)) - {play.track for play in log}
        assert (choice.track in unheard) if unheard else (choice.note == AGAIN)
        assert choose(fresh.after(log), chance=step).track == choice.track
        log.append(
            Play(choice.track, [YES, NO, LOVE, None][random.integers(4)], step, idle=30 * (random.random() > 0.8))
        )
        state = state.after(log[-1:])


def test_the_artist_filter_sees_guests_and_skips_and_then_relaxes():
    state = radio([0, 1, 2, 3, 9], "A", artists=[[1, 2, 3, 4, 5], [0, 1, 0, 3, 0]]).after([seed(0)])
    assert [choose(state, artist_gap=gap).track for gap in (0, 1)] == [1, 2]
    state = state.after([Play(2, NO)])
    assert [choose(state, artist_gap=gap).track for gap in (1, 2)] == [1, 4]
    assert choose(state.after([Play(4, NO)])).track == 1


def test_the_album_gap():
    state = radio([0, 1, 2], "A", album=[7, 7, 8]).after([seed(0)])
    assert [choose(state, album_gap=gap).track for gap in (0, 1)] == [1, 2]


def test_a_song_is_offered_once_but_its_namesakes_are_not_copies():
    pitches = np.eye(12)[:, [0, 0, 0, 5]]
    state = radio([0, 1, 2, 3], "A", song=[5] * 4, seconds=[200, 203, 300, 200], pitches=pitches).after([seed(0)])
    assert listen(state, bool, 2)[1] == [2, 3]


def test_accepted_tracks_return_after_their_rest_and_skipped_ones_last():
    state = radio([0, 1, 2, 50], "D").after([seed(0), Play(1, NO, 1), Play(2, YES, 2)])
    assert [choose(state, now=days * DAY_S).track for days in (2, 4)] == [3, 0]
    assert choose(state.after([Play(3, NO, 3), Play(0, YES, 4)]), now=5)[::3] == (2, AGAIN)


def test_a_single_track_keeps_playing_and_none_gives_none():
    assert choose(radio([0], "adaptive").after([seed(0)])).track == 0
    assert choose(radio([0], "adaptive", available=[False])) is None


def test_with_nothing_accepted_skips_jump_far():
    _, offered = listen(radio(clusters(), "adaptive"), lambda _: False, 4)
    assert len({track // 60 for track in offered}) == 4


def test_length_and_christmas_rules_give_way_but_bans_do_not():
    def allowed(bans=None, in_season=False, **given):
        return np.flatnonzero(offerable(catalog(4, **given), RULES, bans or Bans(), christmas=in_season)).tolist()

    assert allowed(seconds=[5, 200, 200, 4000]) == [1, 2]
    assert allowed(seconds=[5, 5, 5, 200]) == [0, 1, 2, 3]
    assert allowed(christmas=[True, False, False, False]) == [1, 2, 3]
    assert allowed(christmas=[True, False, False, False], in_season=True) == [0, 1, 2, 3]
    assert allowed(christmas=[True, True, True, False]) == [0, 1, 2, 3]
    assert allowed(Bans([0], [9]), artists=[[1, 2, 3, 4], [0, 0, 9, 0]], song=[5, 5, 0, 0]) == [3]


def test_adaptive_shrugs_off_a_stray_skip():
    state, _ = listen(radio(clusters(), "adaptive").after([seed(0)]), lambda track: track < 60, 6)
    state = state.after([Play(choose(state).track, NO)])
    assert max(listen(state, lambda track: track < 60, 10)[1]) < 60


def test_adaptive_follows_a_change_of_mood_sooner_than_d():
    def skips(chooser):
        state, _ = listen(radio(clusters(2), chooser).after([seed(0)]), lambda track: track < 60, 12)
        return sum(track < 60 for track in listen(state, lambda track: track >= 60, 30)[1])

    assert skips("adaptive") <= 6 < skips("D")


def test_a_love_weighs_more_and_an_ending_the_less_the_longer_no_key_was_pressed():
    points = [-5, 5, -4.01, 4, *np.linspace(20, 40, 10), *np.linspace(-20, -40, 10)]
    for left, right, expected in (
        (Play(0, LOVE), Play(1, YES), 2),
        (Play(0, YES), Play(1, LOVE), 3),
        (Play(0, YES, idle=3), Play(1, YES, idle=6), 2),
        (Play(0, YES, idle=30), Play(1, YES, idle=20), 3),
    ):
        assert choose(radio(points, "adaptive").after([left, right]), variety=0).track == expected


def test_a_station_that_is_left_alone_stays_on_its_seed():
    state = radio(np.arange(2000) / 10 + np.random.default_rng(0).random(2000), "adaptive").after([seed(1000)])
    offered = []
    for idle in range(1, 400):
        offered.append(choose(state).track)
        state = state.after([Play(offered[-1], YES, idle=idle)])
    assert abs(np.mean(offered) - 1000) < 100
    assert max(abs(track - 1000) for track in offered) < 300


def test_unattended_repeats_do_not_replace_what_the_listener_said():
    said = [seed(0), Play(1, YES), Play(2, NO)]
    night = [Play(track, YES, idle=PATIENCE + 1) for track in (1, 2)]
    assert radio(clusters(), "adaptive").after(said + night).chooser.votes() == said


@pytest.mark.parametrize("chance", range(4))
def test_adaptive_is_a_function_of_the_seeds_the_loves_and_the_last_plays(chance):
    random, fresh = np.random.default_rng(chance), radio(clusters(each=150), "adaptive", artists=[np.arange(600) // 4])
    live, log, idle = fresh.after([seed(0)]), [seed(0)], 0
    for _ in range(300):
        verdict = [YES, NO, LOVE, None][random.choice(4, p=[0.8, 0.12, 0.03, 0.05])]
        idle = idle + 1 if verdict is YES else 0
        log.append(Play(choose(live).track, verdict, idle=idle))
        live = live.after(log[-1:])
    needed = [play for play in log[:-200] if play.seed or play.verdict is LOVE] + log[-200:]
    for rebuilt in (fresh.after(log), replace(live, chooser=fresh.chooser.after(needed))):
        assert choose(rebuilt) == choose(live)
    assert live.chooser.votes()[0] == seed(0)
    assert len(live.chooser.votes()) <= sum(ROOM.values())


def test_variety_brings_more_artists_and_other_choices():
    points, artists = clusters(), np.arange(240) // 6 + 1
    points += np.random.default_rng(1).normal(0, 0.3, (41, 8))[artists]
    start = radio(points, "adaptive", artists=[artists]).after([seed(0)])

    def heard(variety, chance=0):
        return listen(start, lambda _: True, 20, variety=variety, chance=chance)[1]

    close, usual, wide = (np.mean([len(set(artists[heard(variety, n)])) for n in range(8)]) for variety in (0, 0.5, 1))
    assert close < usual < wide
    assert heard(0, 1) == heard(0, 2)
    assert heard(0.5, 1) != heard(0.5, 2)


def test_a_path_moves_steadily_from_one_end_to_the_other():
    state = radio(np.arange(100), "A")
    path = between(state.distances, state.catalog, state.catalog.available, RULES, 5, 95, 10)
    assert (path[0], path[-1]) == (5, 95)
    assert np.diff(path) == pytest.approx([10] * 9, abs=2)
