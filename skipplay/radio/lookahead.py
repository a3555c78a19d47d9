"""The tree of a station's futures. It is told each play as it ends, and keeps whatever foresaw that."""

from collections import deque
from dataclasses import dataclass, field

import numpy as np

from skipplay.radio.choosers import Choice
from skipplay.radio.plays import Play, Slot, Verdict
from skipplay.radio.radio import Outlook, Radio

_TURNS_BACK = 3  # each keeps a few rows of distances


@dataclass
class Future:
    """The station after some plays. `choice` is what it offers next, once that has been worked out."""

    radio: Radio
    choice: Choice | None = None
    promised: tuple[Choice, ...] = ()  # what has been shown to follow `choice`, if each is accepted
    branches: dict[Play, "Future"] = field(default_factory=dict)

    def foreseen(self, play: Play) -> "Future | None":
        return self.branches.get(_whenever(play))

    def after(self, play: Play) -> "Future":
        if known := self.foreseen(play):
            return known
        future = Future(self.radio.after([play]))
        if play.verdict is Verdict.ACCEPTED:
            future.promise(self.shown_after(play.track))
        self.branches[_whenever(play)] = future
        return future

    def promise(self, choices: tuple[Choice, ...]) -> None:
        if choices:
            self.choice, self.promised = choices[0], choices[1:]

    def shown(self) -> tuple[Choice, ...]:
        """The choices worked out so far, if each is accepted."""
        return (self.choice, *self.shown_after(self.choice.track)) if self.choice else ()

    def shown_after(self, track: Slot) -> tuple[Choice, ...]:
        """Of the ways to accept a track, the one that was foreseen first counts."""
        for play, future in self.branches.items():
            if (play.track, play.verdict) == (track, Verdict.ACCEPTED):
                return future.shown()
        return self.promised if self.choice and self.choice.track == track else ()

    def forget_choices(self) -> None:
        self.choice, self.promised = None, ()
        for future in self.branches.values():
            future.forget_choices()


class Lookahead:
    """One thread at a time may use it. With the same `chance`, the same plays lead to the same choices."""

    def __init__(self, radio: Radio, chance: int) -> None:
        self.present = Future(radio)
        self._chance = chance
        self._past: deque[Radio] = deque(maxlen=_TURNS_BACK)
        self._bygone: deque[Future] = deque(maxlen=1)

    def tell(self, play: Play) -> None:
        """However a track comes to be accepted, the tracks that were shown to follow it still do."""
        before = self.present
        shown = before.shown_after(play.track) if play.verdict is Verdict.ACCEPTED else ()
        self._past.append(before.radio)
        self._bygone.append(before)
        self.present = before.after(play)
        if self.present.shown()[: len(shown)] != shown:
            self.present.branches.clear()
            self.present.promise(shown)

    def tidy(self) -> None:
        """Free the futures that did not come about. That takes as long as a whole foreseen turn, so it can wait."""
        self._bygone.clear()

    def take_back(self) -> bool:
        """Forget the last play told, unless that is too far back."""
        if not self._past:
            return False
        self.present = Future(self._past.pop())
        return True

    def choose(self, future: Future, outlook: Outlook) -> Choice | None:
        """A choice stands for as long as its track is allowed."""
        if future.choice is None or not outlook.allowed[future.choice.track]:
            random = np.random.default_rng([self._chance, *(track + 1 for track in future.radio.recent[-4:])])
            future.choice, future.promised = future.radio.next(outlook, random), ()
        return future.choice


def _whenever(play: Play) -> Play:
    return play._replace(at=0)
