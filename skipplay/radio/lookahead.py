"""The tree of a station's futures. It is told each play as it ends, and keeps whatever foresaw that."""

from collections import deque
from dataclasses import dataclass, field

import numpy as np

from skipplay.radio.choosers import Choice
from skipplay.radio.plays import Play, Verdict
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
        future = self.branches[_whenever(play)] = Future(self.radio.after([play]))
        if self.choice and self.choice.track == play.track and play.verdict is Verdict.ACCEPTED:
            future.promise(self.promised)
        return future

    def promise(self, choices: tuple[Choice, ...]) -> None:
        if choices:
            self.choice, self.promised = choices[0], choices[1:]

    def shown(self) -> tuple[Choice, ...]:
        """The choices worked out so far, if each is accepted."""
        if self.choice is None:
            return ()
        following = self.accepting(self.choice.track)
        return (self.choice, *(following.shown() if following else self.promised))

    def accepting(self, track: int) -> "Future | None":
        branches = self.branches.items()
        return next((each for play, each in branches if (play.track, play.verdict) == (track, Verdict.ACCEPTED)), None)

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

    def tell(self, play: Play) -> None:
        """However a track comes to be accepted, the tracks that were shown to follow it still do."""
        before = self.present
        shown = before.accepting(play.track) if play.verdict is Verdict.ACCEPTED else None
        self._past.append(before.radio)
        self.present = before.after(play)
        if shown and shown is not self.present:
            self.present.branches.clear()
            self.present.promise(shown.shown())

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
