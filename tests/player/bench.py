"""The rules on a real store, with a fake back end and a fake lookahead that act only when a test says so."""

from collections import deque

from skipplay.config.settings import Settings
from skipplay.library.track import Place, Track
from skipplay.playback.backend import End, Ended, Moved, Started
from skipplay.player import effects, events, moves, rules, storing
from skipplay.player.state import Opening, State
from skipplay.protocol.commands import parse
from skipplay.radio.plays import Verdict
from skipplay.stations import commands, judging, log
from skipplay.stations.bans import Bans
from skipplay.stations.pick import Origin, Pick
from skipplay.stations.plan import Plan

LENGTH_S = 100
TRACKS = [Track(Place(f"/music/{n}.flac"), n + 1, f"Song {n}", (f"Artist {n // 2}",), "", LENGTH_S) for n in range(30)]


class FakeBackend:
    """Its reports wait in `reports` until they are delivered, as they would on their way from another thread."""

    def __init__(self):
        self.reports = deque()
        self.cue = self.follower = None
        self.started = self.paused = False

    def load(self, cue):
        self.cue, self.started, self.paused = cue, False, cue.paused

    def seek(self, cue):
        self.load(cue)
        self.start()

    def expect(self, ahead):
        self.ahead, self.follower = ahead, ahead.at_the_end and ahead.at_the_end.place

    def set_crossfade(self, seconds):
        self.crossfade_s = seconds

    def set_paused(self, paused):
        self.paused = paused

    def set_volume(self, level):
        self.volume = level

    def set_output(self, output):
        self.output = output

    def stop(self):
        self.cue = None

    @property
    def sounding(self):
        return self.cue.place if self.cue and self.started and not self.paused else None

    def start(self):
        if self.cue and not self.started:
            self.started = True
            self.reports.append(Started(self.cue.ticket, LENGTH_S))

    def play_for(self, seconds):
        for _ in range(seconds if self.sounding else 0):
            self.cue = self.cue._replace(position_s=min(LENGTH_S, self.cue.position_s + 1))
            self.reports.append(Moved(self.cue.ticket, self.cue.position_s))

    def end(self, how):
        if self.cue:
            self.reports.append(Ended(self.cue.ticket, how))
            self.cue = None

    def finish(self):
        if self.sounding:
            self.play_for(LENGTH_S)
            self.end(End.FINISHED)


class Bench:
    def __init__(self, store):
        self.store, self.backend, self.library = store, FakeBackend(), list(TRACKS)
        self.state = State(Settings(), 100, *store.next_numbers())
        self.clock = 1000

    def send(self, event):
        """As the runtime does."""
        self.clock += 1
        self.state, wanted = rules.step(self.state, event, self.clock)
        changes = [effect for effect in wanted if isinstance(effect, effects.Change)]
        for effect in wanted:
            if isinstance(effect, effects.Order):
                effects.carry_out(effect, self.backend)
        if changes or isinstance(event, events.Edited | events.Undone):
            with self.store.changing():
                for change in changes:
                    storing.apply(self.store, change)
            self.send(storing.read_back(self.store, self.state))

    def deliver(self):
        while self.backend.reports:
            self.send(self.backend.reports.popleft())

    def make_plan(self):
        """The next tracks in order, or from the other end after a skip."""
        situation, bans = moves.situation(self.state), Bans(self.store)
        if situation is None:
            return None
        played = {play.track.id for play in log.recent(self.store, situation.station, 12)}
        played.add(situation.current.track.id if situation.current else None)
        radio = [
            Pick(track, "near", Origin.RADIO)
            for track in self.library
            if track.id not in played and not bans.cover(track) and track not in situation.unplayable
        ]
        if_skipped = next(iter((*situation.queue, *radio[::-1])), None)
        return Plan(situation, (*situation.queue, *radio)[:5], if_skipped, edition="")

    def settle(self):
        """Everything that is under way comes to its end."""
        for _ in range(3):
            if plan := self.make_plan():
                self.send(plan)
            self.backend.start()
            self.deliver()
        return self

    def do(self, *steps):
        """Each is an event, or the name of a method that makes one."""
        for step in steps:
            getattr(self, step)() if isinstance(step, str) else self.send(step)
            self.settle()

    def open(self, seed=TRACKS[0]):
        self.send(events.Open(Pick(seed, "", Origin.SEED), Opening(None, None, ())))

    def skip(self):
        self.send(events.Judge(self.state.pressable, Verdict.SKIPPED))

    def accept(self):
        self.send(events.Judge(self.state.pressable, Verdict.ACCEPTED))

    def love(self):
        self.send(events.Love(self.state.pressable))

    def ban(self):
        self.send(events.BanTrack(self.state.pressable))

    def next(self):
        self.send(events.Next())

    def hear_out(self):
        self.backend.finish()
        self.deliver()

    def unlove(self):
        now = rules.pressed(self.state, self.state.pressable)
        with self.store.changing():
            judging.unlove(self.store, now.track, now.number)
        self.send(events.Edited(log=True))

    def undo(self):
        what, undone = storing.undo(self.store, self.state)
        self.send(undone)
        return what

    def edit(self, *words):
        commands.run(self.store, parse(list(map(str, words))))
        self.send(events.Edited(log=True, bans=True))

    @property
    def track(self):
        return self.state.now.track

    def plays(self):
        return log.history(self.store, None)

    def verdicts(self):
        return [play.verdict for play in self.plays()]

    def bans(self):
        return [ban.name for ban in Bans(self.store).listed]
