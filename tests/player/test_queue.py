"""The queue, repeat, stop-after and the sleep timer, event by event."""

import pytest

from skipplay.errors import SkipplayError
from skipplay.library.track import Place, Track
from skipplay.playback.backend import End
from skipplay.player import events, storing
from skipplay.player.state import Library, Opening, Paused, Repeat
from skipplay.stations.pick import Origin, Pick
from skipplay.stations.queue import LONGEST_QUEUE
from tests.player.bench import TRACKS


def picks(*numbers, follows_play=False):
    return tuple(Pick(TRACKS[number], "", Origin.ALBUM, follows_play) for number in numbers)


def queued(bench):
    assert storing.kept(bench.store).queue == bench.state.queue
    return [TRACKS.index(pick.track) for pick in bench.state.queue]


def heard(bench, *steps):
    numbers = []
    for step in steps:
        bench.do(step)
        numbers.append(TRACKS.index(bench.track))
    return numbers


@pytest.mark.parametrize(
    ("edit", "left"),
    [
        (events.Enqueue(picks(9), first=True), [9, 20, 21, 22, 23]),
        (events.Unqueue((range(1), range(2, 4))), [21]),
        (events.MoveQueued(range(2), 1), [22, 20, 21, 23]),
        (events.MoveQueued(range(1), 99), [21, 22, 23, 20]),
        (events.EmptyQueue(), []),
    ],
)
def test_an_edit(bench, edit, left):
    bench.do(events.Enqueue(picks(20, 21, 22, 23)), edit)
    assert queued(bench) == left


def test_an_edit_that_cannot_be_made_changes_nothing(bench):
    bench.do(events.Enqueue(picks(20, 21)))
    for edit, said in (
        (events.Unqueue((range(1), range(2, 3))), "no track 3"),
        (events.Enqueue(picks(1) * LONGEST_QUEUE), "at most"),
    ):
        with pytest.raises(SkipplayError, match=said):
            bench.send(edit)
    assert queued(bench) == [20, 21]


def test_it_outlasts_the_station_and_a_second_play_replaces_only_what_the_first_left(bench):
    bench.do(events.Enqueue(picks(9)))
    for first, *others in (picks(20, 21, 22, follows_play=True), picks(25, 26, follows_play=True)):
        bench.do(events.Open(first, Opening(None, None, ()), tuple(others)))
    assert queued(bench) == [26, 9]
    bench.do(events.Resume(None, None), events.Enqueue(picks(8)), "open")
    bench.send(events.Quit())
    assert queued(bench) == [9, 8]


def test_a_long_queue_on_a_drive_that_is_away_sits_out_at_once_and_comes_back_in_order(bench):
    away = tuple(Pick(Track(Place(f"/usb/{number}.flac")), "", Origin.QUEUE) for number in range(300))
    bench.do(events.Enqueue(away + picks(20)), Library(away=frozenset(["/usb"])))
    bench.next()
    bench.backend.end(End.UNREACHABLE)
    bench.do("deliver")
    assert (bench.track, bench.state.astray) == (TRACKS[20], away)
    plan = bench.make_plan()
    bench.send(plan._replace(found=plan.situation.astray))
    assert (bench.state.queue, bench.state.astray) == (away, ())


def test_undoing_a_ban_leaves_the_queue_in_its_order(bench):
    bench.do(events.Enqueue(picks(20, 21, 24, 21, 26, 20)), "next")
    bench.do(events.BanArtist(bench.state.pressable, "Artist 10"))
    assert (bench.track, queued(bench)) == (TRACKS[24], [26])
    assert (heard(bench, "undo"), queued(bench)) == ([20], [21, 24, 21, 26, 20])


def test_repeating_the_queue_goes_round_it_whatever_is_undone(bench):
    bench.do(events.Enqueue(picks(20, 21, 22)), events.SetRepeat(Repeat.QUEUE))
    assert heard(bench, "next", "hear_out", "skip", "undo", "hear_out", "hear_out") == [20, 21, 22, 21, 22, 20]
    assert queued(bench) == [21, 22]


def test_repeat_in_the_middle_of_an_album_repeats_all_of_it(bench):
    bench.do(events.Enqueue(picks(20, 21, 22)), "next", "next", events.SetRepeat(Repeat.QUEUE))
    assert heard(bench, *["hear_out"] * 4) == [22, 20, 21, 22]


def test_a_repeated_track_follows_itself_without_a_gap_until_a_key_moves_on(bench):
    bench.do(events.SetRepeat(Repeat.TRACK))
    assert bench.backend.follower == TRACKS[1].place
    assert heard(bench, "hear_out", "hear_out", "next") == [1, 1, 2]


def test_stop_after_lets_nothing_of_the_next_track_sound(bench):
    bench.do(events.StopAfter(True))
    assert bench.backend.follower is None
    bench.do("hear_out")
    assert (type(bench.state.phase), bench.track, bench.backend.sounding) == (Paused, TRACKS[2], None)
    assert heard(bench, events.Pause(False), "hear_out") == [2, 3]
    assert bench.backend.sounding


def test_the_sleep_timer_pauses_once_and_not_after_it_ran_out_in_a_pause(bench):
    bench.do(events.Sleep(30))
    bench.backend.play_for(40)
    bench.deliver()
    assert bench.backend.sounding is None
    bench.do(events.Sleep(30))
    bench.clock += 60
    bench.do(events.Pause(False))
    bench.backend.play_for(5)
    bench.deliver()
    assert bench.backend.sounding
