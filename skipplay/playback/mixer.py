"""Playing one track after another on the decks: at an even level, with no dead air and no hard cut."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from skipplay.library.track import Place
from skipplay.playback import filters, segue
from skipplay.playback.backend import Ahead, Coming, Cue, End, Ended, Join, Measured, Moved, Report, Started, Ticket
from skipplay.playback.decks import Decks
from skipplay.playback.engine import Engine
from skipplay.playback.level import Level
from skipplay.playback.levels import Levels
from skipplay.playback.segue import Segue

_INCOMING = Ticket(-1)  # of a track that has begun before it was asked for
_SHORTEST_JUMP_S = 1


@dataclass
class _Play:
    cue: Cue  # with the position reached
    fade_in_s: float = 0
    waits_since: float | None = None  # for its level
    gain_db: float | None = None
    segue: Segue | None = None  # once its fade has been ordered
    measured: bool = False  # as reported under this ticket


class Mixer:
    """Nothing that waits is done under its lock."""

    def __init__(self, report: Callable[[Report], object], *, output: str, replaygain: str) -> None:
        self._report, self._lock = report, threading.RLock()
        self._levels = Levels(replaygain, self._on_level)
        self.decks = Decks(self._on_report, output)
        self._crossfade_s, self._ahead = 0.0, Ahead()
        self._play: _Play | None = None
        self._ended: _Play | None = None  # by itself, and nothing has been asked for since
        self._incoming: Place | None = None  # on the next deck

    @property
    def cue(self) -> Cue | None:
        play = self._play
        return play.cue if play else None

    @property
    def waited_s(self) -> float:
        """For the level of the track that is due."""
        since = play.waits_since if (play := self._play) else None
        return time.monotonic() - since if since else 0

    def load(self, cue: Cue) -> None:
        with self._lock:
            ended, self._ended = self._ended, None
            led_here = ended.segue if ended else None
            if led_here and self._incoming == cue.place and not cue.position_s and not cue.paused:
                self._take_over(cue)
            elif ended and not led_here:  # its deck is draining, or has gone on to this track
                self._play = _Play(cue, waits_since=time.monotonic())
            else:
                fade_in_s = led_here.fade_in_s if led_here and not led_here.overlaps else 0
                self._play = _Play(cue, filters.BRIEF_S if self._play else fade_in_s, time.monotonic())
                self._leave()
                if self.decks.overlap:
                    self.decks.turn()
                    self.decks.current.hurry.set()
            if self._play and self._play.waits_since:
                self._levels.watch([cue, *self._coming()])  # what was expected may well come yet
            self._ahead = Ahead()
            self._begin_if_ready()

    def seek(self, cue: Cue) -> None:
        with self._lock:
            play = self._play or self._ended
            if play is None or play.waits_since or play.cue.place != cue.place:
                self.load(cue)
                return
            self._leave_others()
            self._play, self._ended = _Play(cue, gain_db=play.gain_db), None
            self._on_deck(Engine.seek, cue)

    def expect(self, ahead: Ahead) -> None:
        with self._lock:
            if self._play:
                self._ahead = ahead
                self._levels.watch([self._play.cue, *self._coming()])
                self._offer_follower()

    def set_crossfade(self, seconds: float) -> None:
        with self._lock:
            self._crossfade_s = seconds
            self._offer_follower()

    def set_paused(self, paused: bool) -> None:
        with self._lock:
            play = self._play
            if paused:
                self._leave_others()
            if play and paused != play.cue.paused:
                play.cue, play.segue = play.cue._replace(paused=paused), None
            if not (play and play.waits_since):
                self._on_deck(Engine.set_paused, paused)

    def set_volume(self, level: float) -> None:
        with self._lock:
            self.decks.set_volume(level)

    def set_output(self, output: str) -> None:
        with self._lock:
            self._incoming = None
            self.decks.set_output(output)

    def stop(self) -> None:
        with self._lock:
            self._play = self._ended = None
            self._leave()

    def close(self) -> None:
        self._levels.close()
        self.decks.close()

    def begin_unmeasured(self) -> None:
        with self._lock:
            if self._play and self._play.waits_since:
                self._levels.give_up_album(self._play.cue)
                self._begin(self._play)

    def give_up(self, blamed: Cue, how: End) -> None:
        with self._lock:
            if self._play and self._play.cue.ticket == blamed.ticket:
                self._play = None
                self._report(Ended(blamed.ticket, how))

    def replace(self, stuck: Engine, blamed: Cue | None, how: End | None) -> None:
        """A new engine goes on with the track, unless that is the `blamed` one and must end so."""
        fresh = self.decks.new_engine()
        with self._lock:
            self.decks.replace(stuck, fresh)
            if blamed and how:
                self.give_up(blamed, how)
            if (play := self._play) and not play.waits_since and fresh is self.decks.current:
                play.segue = None
                self._on_deck(Engine.load, play.cue, play.gain_db)

    def _coming(self) -> list[Coming]:
        return [each for each in (self._ahead.at_the_end, self._ahead.if_skipped) if each]

    def _on_deck(self, method: Callable[..., None], *arguments: object) -> None:
        self.decks.current.call(partial(method, self.decks.current, *arguments))

    def _leave(self) -> None:
        self._leave_others()
        self._on_deck(Engine.leave)

    def _leave_others(self) -> None:
        self._incoming = None
        for engine in (self.decks.next, self.decks.last):
            engine.call(engine.leave)

    def _take_over(self, cue: Cue) -> None:
        self.decks.turn()
        self._play, self._incoming = _Play(cue, gain_db=self._levels.gain_db(cue)), None
        self._on_deck(Engine.take_over, cue, self._play.gain_db)
        self._levels.recheck(cue.place)
        self._levels.watch([cue])

    def _begin_if_ready(self) -> None:
        if self._play and self._play.waits_since and self._levels.is_ready(self._play.cue):
            self._begin(self._play)

    def _begin(self, play: _Play) -> None:
        """Its gain holds to its end, so that a better measurement is never heard."""
        play.cue = play.cue._replace(position_s=max(play.cue.position_s, self._levels.begins_s(play.cue)))
        play.waits_since, play.gain_db = None, self._levels.gain_db(play.cue)
        self._on_deck(Engine.load, play.cue, play.gain_db, play.fade_in_s)
        self._levels.recheck(play.cue.place)
        self._levels.watch([play.cue, *self._coming()])

    def _offer_follower(self) -> None:
        """For the deck to go on to by itself, which leaves no gap."""
        coming, play = self._ahead.at_the_end, self._play
        if play is None or play.waits_since or play.segue:
            return
        if coming and self._levels.is_ready(coming) and not self._segue(play) and not self._lead_s():
            self._on_deck(Engine.follow_with, coming.place, self._levels.gain_db(coming))
        else:
            self._on_deck(Engine.follow_with, None)

    def _lead_s(self) -> float:
        """The silence that the next track sheds."""
        coming = self._ahead.at_the_end
        return self._levels.begins_s(coming) if coming and self._ahead.join is not Join.EXACT else 0

    def _segue(self, play: _Play) -> Segue | None:
        coming, level = self._ahead.at_the_end, self._levels.whole(play.cue.place)
        following = self._levels.best(coming.place) if coming and self._levels.is_ready(coming) else None
        if level is None or following is None:
            return None
        join, at_s = self._ahead.join, play.cue.position_s
        return segue.plan(level, following, join, self._crossfade_s, at_s, overlap=self.decks.overlap)

    def _on_level(self, number: int, level: Level) -> None:
        with self._lock:
            self._levels.take(number, level)
            self._begin_if_ready()
            self._offer_follower()

    def _on_report(self, report: Report) -> None:
        with self._lock:
            play = self._play
            if not isinstance(report, Started | Moved | Ended) or play is None or report.ticket != play.cue.ticket:
                return
            self._report(report)
            if isinstance(report, Started):
                self.decks.note_device()
                self._offer_follower()  # a seek may have loaded the file again
            elif isinstance(report, Ended):
                self._play, self._ended = None, play if report.how is End.FINISHED else None
            else:
                play.cue = play.cue._replace(position_s=report.position_s)
                if not play.cue.paused:
                    self._steer(play)

    def _steer(self, play: _Play) -> None:
        """At each new position."""
        cue, level = play.cue, self._levels.whole(play.cue.place)
        if level and not play.measured:
            play.measured = True
            self._report(Measured(cue.ticket, level.silent_s))
        for start_s, end_s in level.gaps if level and not cue.album and not play.segue else ():
            if start_s <= cue.position_s < end_s - _SHORTEST_JUMP_S:
                play.cue = cue._replace(position_s=end_s)
                self._on_deck(Engine.seek, play.cue)
                return
        if play.segue is None and (due := self._segue(play)) and cue.position_s >= due.fades_s - segue.NOTICE_S:
            play.segue = due
            self._on_deck(Engine.follow_with, None)
            self._on_deck(Engine.fade_between, due.fades_s, due.ends_s)
        if play.segue and play.segue.overlaps and not self._incoming and cue.position_s >= play.segue.fades_s:
            self._bring_in(play.segue)
        if play.segue and cue.position_s >= play.segue.hands_over_s:
            self._play, self._ended = None, play
            self._report(Ended(cue.ticket, End.FINISHED))

    def _bring_in(self, planned: Segue) -> None:
        if (coming := self._ahead.at_the_end) and self._levels.is_ready(coming):
            cue, engine = Cue(_INCOMING, coming.place, self._lead_s(), paused=False), self.decks.next
            engine.call(partial(engine.load, cue, self._levels.gain_db(coming), planned.fade_in_s))
            self._incoming = coming.place
