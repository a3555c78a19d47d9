"""Commands, reports and plans in random orders, some of them late. What must hold is checked after every step."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

from skipplay.errors import SkipplayError
from skipplay.playback.backend import End, Ended, Started
from skipplay.player import events
from skipplay.player.state import Choosing, Halt, Halted, Idle, Library, Loading, Opening, Paused, Playing, Repeat
from skipplay.radio.plays import Verdict
from skipplay.stations import directory, log, queue
from skipplay.stations.bans import Bans
from skipplay.stations.pick import Origin, Pick
from skipplay.stations.wish import Wish
from tests.player.bench import LENGTH_S, TRACKS

STEPS = 500


class Chaos:
    def __init__(self, bench, seed):
        self.bench, self.random = bench, random.Random(seed)
        self.on_their_way = []  # presses and plans
        self.sounded = {play.number: play.track for play in bench.plays()}
        self.may_be_skipped, self.may_be_banned = set(), set()
        self.loved, self.verdicts = set(), {}

    def step(self):
        kinds = {self.press: 5, self.command: 4, self.take_back: 1, self.backend: 8, self.plan: 4, self.arrive: 7}
        with suppress(SkipplayError):
            self.random.choices(list(kinds), list(kinds.values()))[0]()

    def deliver(self):
        """With no device, a track is shown as paused, and so counts."""
        while self.bench.backend.reports:
            report, state = self.bench.backend.reports.popleft(), self.bench.state
            if report in (Started(state.ticket, LENGTH_S), Ended(state.ticket, End.NO_DEVICE)):
                self.sounded[state.phase.now.number] = state.phase.now.track
            if report == Ended(state.ticket, End.PASSED):
                self.may_be_skipped.add(state.pressable)
            self.bench.send(report)

    def press(self):
        on, artist = self.bench.state.pressable, self.random.choice(TRACKS[:6]).artists[0]
        presses = [events.Judge(on, Verdict.SKIPPED), events.Judge(on, Verdict.ACCEPTED), events.Love(on)] * 4
        self.on_their_way.append(self.random.choice([*presses, events.BanTrack(on), events.BanArtist(on, artist)]))

    def plan(self):
        if plan := self.bench.make_plan():
            self.on_their_way.append(plan)

    def arrive(self):
        if not self.on_their_way:
            return
        event, before = self.on_their_way.pop(self.random.randrange(len(self.on_their_way))), self.bench.state
        self.bench.send(event)
        if isinstance(event, events.Love):
            self.loved.add(self.sounded[event.on].id)
        elif isinstance(event, events.Judge):
            if event.intent is Verdict.SKIPPED:
                self.may_be_skipped.add(event.on)
            now = before.now
            if isinstance(before.phase, Playing) and now.heard_s < 50 and not now.record.standing.verdict:
                self.verdicts[event.on] = event.intent
        elif isinstance(event, events.BanTrack | events.BanArtist) and event.on is not None:
            self.may_be_skipped.add(event.on)
            self.may_be_banned.add(self.sounded[event.on].id)
            is_theirs = isinstance(event, events.BanTrack) or event.artist in self.sounded[event.on].artists
            if event.on == before.pressable and is_theirs:
                self.loved.discard(self.sounded[event.on].id)

    def command(self):
        bench, track = self.bench, self.random.choice(TRACKS)
        station = self.random.choice(directory.every(bench.store))
        settings = replace(bench.state.settings, audio_output=self.random.choice(["null", "auto"]))
        album = tuple(Pick(each, "", Origin.ALBUM, follows_play=True) for each in self.random.sample(TRACKS, 3))
        places = range(*sorted(self.random.sample(range(6), 2)))
        choices = [
            events.Next(),
            events.Open(
                Pick(track, "", Origin.SEED), Opening(self.random.choice([None, station.id]), None, (TRACKS[0],))
            ),
            events.Open(album[0], Opening(None, None, (), (TRACKS[1], TRACKS[2]), Wish(("genre:jazz",))), album[1:]),
            events.PlayNow(Pick(track, "", Origin.QUEUE)),
            events.Enqueue(album, first=self.random.random() < 0.5),
            events.Unqueue((places,)),
            events.MoveQueued(places, self.random.randrange(9)),
            events.ShuffleQueue(1),
            events.SetRepeat(self.random.choice([Repeat.OFF, *Repeat])),
            events.StopAfter(True),
            events.AddSeeds((track,), (TRACKS[2],)),
            events.EmptyQueue(),
            events.Pause(True),
            *[events.Pause(False)] * 3,
            events.Seek(self.random.uniform(0, 120)),
            events.Configure(settings),
            Library(busy=self.random.random() < 0.3),
        ]
        if station.id != bench.state.station:
            choices.append(events.Resume(station, station.playing and log.get(bench.store, station.playing)))
        bench.send(self.random.choice(choices))

    def take_back(self):
        """What these change is taken from the store as it then is."""
        bench = self.bench
        number = self.random.choice(bench.plays()).number
        self.random.choice([bench.undo] * 3 + [bench.unlove, lambda: bench.edit("verdict", number, "none")])()
        self.loved = {play.track.id for play in bench.plays() if play.loved}
        self.verdicts = {number: verdict for number, verdict in self.verdicts.items() if self.stored(number) == verdict}

    def backend(self):
        backend = self.bench.backend
        chances = {
            backend.start: 10,
            self.deliver: 12,
            backend.finish: 1,
            lambda: backend.play_for(20): 2,
            lambda: backend.end(self.random.choice(list(End))): 1,
        }
        self.random.choices(list(chances), list(chances.values()))[0]()

    def stored(self, number):
        play = log.get(self.bench.store, number)
        return play and play.verdict

    def check(self):
        bench = self.bench
        plays, phase = bench.plays(), bench.state.phase
        for play in plays:
            assert self.sounded[play.number] == play.track, "only what sounded is in the log"
            assert play.verdict != "skipped" or play.number in self.may_be_skipped
            assert play.loved == (play.track.id in self.loved)
        assert {number: self.stored(number) for number in self.verdicts} == self.verdicts, "no verdict is lost"
        assert queue.read(bench.store) == bench.state.astray + bench.state.queue, "the store has the queue"
        assert Bans(bench.store).ids <= self.may_be_banned
        for ending in bench.state.endings:
            assert self.stored(ending.number) == ending.verdict, "the lookahead is told what is stored"
        if isinstance(phase, Idle | Choosing | Paused | Halted) or phase.paused:
            assert bench.backend.sounding is None
        elif bench.backend.cue:
            assert (bench.backend.cue.place, bench.backend.paused) == (phase.now.track.place, False)


@pytest.mark.parametrize("seed", range(30))
def test_no_order_of_events_loses_or_misplaces_a_verdict_or_leaves_the_player_stuck(bench, seed):
    chaos, db = Chaos(bench, seed), bench.store.db
    for _ in range(STEPS):
        chaos.step()
        chaos.check()
    assert len(chaos.sounded) > 5
    assert set(db.execute("SELECT * FROM standings")) == set(db.execute("SELECT * FROM latest"))
    for station in directory.every(bench.store):
        plays = log.recent(bench.store, station.id, 9 * STEPS)
        latest, heard = {play.ref: play for play in plays if play.verdict}, {play.ref for play in plays if play.played}
        skipped = sum(play.verdict == "skipped" for play in latest.values())
        accepted = sum(play.verdict != "skipped" and (play.seed or ref in heard) for ref, play in latest.items())
        assert (station.accepted, station.skipped) == (accepted, skipped)
    bench.do(Library(), "deliver")
    phase = bench.state.phase
    assert not isinstance(phase, Loading | Choosing)
    assert not (isinstance(phase, Halted) and phase.reason is Halt.NOTHING_TO_PLAY and bench.make_plan().upcoming)
