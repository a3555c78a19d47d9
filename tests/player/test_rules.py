import pytest

from skipplay.errors import TOO_LATE, SkipplayError
from skipplay.playback.backend import End
from skipplay.player import events
from skipplay.player.news import MOST_FAILURES
from skipplay.player.state import Choosing, Halt, Halted, Library, Loading, Opening, Paused, Playing
from skipplay.radio.plays import Verdict
from skipplay.stations import directory
from skipplay.stations.pick import Origin, Pick
from tests.player.bench import LENGTH_S, TRACKS

QUEUED = Pick(TRACKS[20], "queued", Origin.QUEUE)


def too_late(bench, event):
    before = bench.state
    with pytest.raises(SkipplayError) as refusal:
        bench.send(event)
    return refusal.value.code == TOO_LATE and bench.state is before


def test_presses_while_the_next_track_loads_judge_nothing(bench):
    bench.skip()
    on = bench.state.pressable
    assert isinstance(bench.state.phase, Loading)
    for press in (events.Judge(on, Verdict.SKIPPED), events.Love(on), events.BanTrack(on)):
        assert too_late(bench, press)
    bench.settle()
    assert too_late(bench, events.BanTrack(on))
    assert (bench.verdicts(), bench.bans()) == (["accepted", "skipped", None], [])


def test_a_press_that_a_natural_end_overtakes_does_not_judge_the_next_track(bench):
    press = events.Judge(bench.state.pressable, Verdict.SKIPPED)
    bench.do("hear_out")
    assert too_late(bench, press)


def test_an_end_that_a_skip_overtakes_does_not_end_the_next_track(bench):
    bench.backend.finish()
    bench.skip()
    bench.settle()
    assert bench.verdicts() == ["accepted", "skipped", None]


def test_a_plan_for_an_earlier_play_is_not_followed(bench):
    stale = bench.make_plan()
    bench.next()
    bench.send(stale)
    assert isinstance(bench.state.phase, Choosing)
    assert bench.backend.sounding is None


def test_a_track_that_never_sounds_never_enters_the_log(bench):
    bench.skip()
    bad = bench.track
    bench.backend.end(End.UNPLAYABLE)
    bench.do("deliver")
    assert isinstance(bench.state.phase, Playing)
    assert bad not in [play.track for play in bench.plays()]


def test_a_run_of_failures_halts(bench):
    for _ in range(MOST_FAILURES):
        bench.backend.end(End.UNPLAYABLE)
        bench.deliver()
        bench.send(bench.make_plan())
    assert bench.state.phase == Halted(Halt.FAILURES)
    bench.do(events.Pause(False))
    assert bench.backend.sounding


def test_a_late_skip_accepts_but_seeking_is_not_hearing(bench):
    bench.backend.play_for(85)
    bench.do("deliver", "skip", events.Seek(95), "skip")
    assert bench.verdicts() == ["accepted", "accepted", "skipped", None]


def test_a_skip_that_the_store_refused_is_not_stored_as_accepted(bench):
    refused = events.Refused(events.Judge(bench.state.pressable, Verdict.SKIPPED), bench.state.ticket + 1)
    bench.do(refused, "hear_out")
    assert bench.verdicts() == ["accepted", None, None]


@pytest.mark.parametrize("then", ["skip", "accept", "next", "hear_out"])
def test_a_love_outlasts_however_the_track_ends(bench, then):
    bench.do("love", then)
    assert (bench.plays()[1].verdict, bench.plays()[1].loved) == ("loved", True)


def test_a_love_outlasts_a_skip_in_another_station(bench):
    loved = bench.track
    bench.do("love", "open", events.PlayNow(Pick(loved, "", Origin.QUEUE)))
    assert bench.state.now.record.loved
    bench.do("skip")
    assert [(play.verdict, play.loved) for play in bench.plays() if play.track == loved] == [
        ("loved", True),
        ("skipped", True),
    ]


@pytest.mark.parametrize("remove", ["unlove", "undo", "ban"])
def test_what_removes_a_love(bench, remove):
    bench.do("love", remove)
    assert (bench.plays()[1].verdict, bench.plays()[1].loved) == ("skipped" if remove == "ban" else None, False)


def test_a_changed_verdict_removes_a_love_and_undo_brings_it_back(bench):
    bench.do("love", "next")
    bench.edit("verdict", bench.plays()[1].number, "accepted")
    assert not bench.plays()[1].loved
    bench.undo()
    assert (bench.plays()[1].verdict, bench.plays()[1].loved) == ("loved", True)


def test_undo_takes_back_the_last_act_and_says_which(bench):
    bench.do("love", "next", events.BanArtist(None, "Artist 9"))
    playing = bench.state.now.number
    assert bench.undo() == "the ban on Artist 9"
    assert (bench.bans(), bench.plays()[1].loved, bench.state.now.number) == ([], True, playing)


def test_undo_passes_over_natural_ends(bench):
    mistake = bench.track
    bench.do("skip", "hear_out")
    assert bench.undo() == f"the skip of {mistake.name}"
    assert bench.settle().track == mistake
    assert bench.verdicts() == ["accepted", None, "accepted", None]


def test_undoing_a_changed_verdict_leaves_the_ban(bench):
    banned = bench.state.now
    bench.do("ban")
    bench.edit("verdict", banned.number, "loved")
    bench.undo()
    assert (bench.bans(), bench.plays()[1].verdict, bench.plays()[1].loved) == ([banned.track.name], "skipped", False)


def test_undoing_a_skip_puts_the_queued_track_back(bench):
    before = bench.state.now.number
    bench.do(events.Enqueue((QUEUED,)), "skip", "undo")
    assert (bench.state.now.number, bench.state.queue) == (before, (QUEUED,))


def test_a_ban_empties_the_queue_of_that_artist_until_it_is_undone(bench):
    bench.do(events.Enqueue((QUEUED,)), events.BanArtist(None, QUEUED.track.artists[0]))
    assert bench.state.queue == ()
    bench.undo()
    assert bench.state.queue == (QUEUED,)


def test_undoing_an_unban_bans_again(bench):
    bench.do("ban")
    banned = bench.bans()
    bench.edit("unban", 1)
    bench.undo()
    assert bench.bans() == banned


def test_each_play_records_its_origin(bench):
    bench.do(events.Enqueue((QUEUED, Pick(TRACKS[21], "queued", Origin.ALBUM))), "next", "next")
    assert [play.origin for play in bench.plays()] == ["seed", "radio", "queue", "album"]


def test_a_seed_that_cannot_be_played_changes_nothing(bench):
    bench.backend.play_for(7)
    bench.deliver()
    before = bench.state.now
    bench.open(TRACKS[9])
    bench.backend.end(End.UNPLAYABLE)
    bench.do("deliver")
    assert (bench.state.now, bench.backend.cue.position_s) == (before, 7)
    assert len(directory.every(bench.store)) == 1


def test_a_ban_while_a_new_seed_loads_hits_neither_track(bench):
    bench.send(events.Open(Pick(TRACKS[9], "", Origin.SEED), Opening(None, None, ())))
    assert too_late(bench, events.BanTrack(bench.state.pressable))


def test_a_seek_that_crosses_a_natural_end_holds(bench):
    playing = bench.state.now.number
    bench.backend.finish()
    bench.do(events.Seek(10))
    assert (bench.state.now.number, bench.state.now.position_s) == (playing, 10)


def test_a_seek_while_the_next_track_loads_holds(bench):
    bench.hear_out()
    bench.do(events.Seek(10))
    assert (bench.backend.cue.position_s, bench.backend.sounding) == (10, bench.track.place)


def test_a_paused_player_stays_silent_through_a_media_key_and_a_seek_past_the_end(bench):
    bench.do(events.Pause(True))
    for event in (events.Judge(bench.state.pressable, Verdict.SKIPPED, stay_paused=True), events.Seek(LENGTH_S)):
        before = bench.track
        bench.do(event)
        assert (type(bench.state.phase), bench.backend.sounding, bench.track != before) == (Paused, None, True)


def test_it_carries_on_by_itself_once_there_is_music_again(bench):
    bench.library = []
    bench.backend.end(End.UNREACHABLE)
    bench.do("deliver")
    assert bench.state.phase == Halted(Halt.NOTHING_TO_PLAY)
    bench.library = TRACKS
    bench.do(Library(busy=True))
    assert bench.backend.sounding


def test_a_queued_track_that_is_missing_plays_once_it_is_found(bench):
    bench.do(events.Enqueue((QUEUED,)))
    bench.next()
    bench.backend.end(End.UNREACHABLE)
    bench.do("deliver")
    assert bench.state.astray == (QUEUED,)
    moved = QUEUED.track._replace(place=TRACKS[0].place._replace(path="/moved.flac"))
    bench.do(bench.make_plan()._replace(renewed=((QUEUED.track, moved),)), "next")
    assert (bench.track, bench.state.astray) == (moved, ())


def test_the_log_counts_the_endings_since_the_last_command(bench):
    bench.do("hear_out", "hear_out", events.SetVolume(50), "hear_out", "accept")
    assert [ending.idle for ending in bench.state.endings[1:]] == [1, 2, 1, 0]


def test_the_current_station_does_not_depend_on_the_clock(bench):
    bench.clock = 0
    bench.do("open")
    assert directory.current(bench.store).id == bench.state.station == 2
