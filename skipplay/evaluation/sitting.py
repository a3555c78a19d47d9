"""A simulated listener's time with one station, on the player's own lookahead; and many of those at once."""

import multiprocessing
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from typing import TypeVar

import numpy as np

from skipplay.evaluation.collection import Collection
from skipplay.processes import cores
from skipplay.radio.choosers import Rules
from skipplay.radio.filters import Bans, offerable
from skipplay.radio.lookahead import Lookahead
from skipplay.radio.plays import Play, Slot, Verdict
from skipplay.radio.radio import AGAIN, Outlook, Radio
from skipplay.similarity.distances import Dense

_WORTH_PROCESSES = 400  # sittings

Run = TypeVar("Run")
Outcome = TypeVar("Outcome")


class Sitting:
    def __init__(self, collection: Collection, heuristic: str, rules: Rules, seed: int, chance: int) -> None:
        # The chooser has the files' own tags. Only the filter gets the labelled artists.
        radio = Radio.new(Dense(collection.distances, collection.smooth), collection.catalog, heuristic)
        radio = replace(radio, catalog=replace(collection.catalog, artists=collection.artists[None]))
        allowed = offerable(radio.catalog, rules, Bans(), christmas=True)
        self.outlook = Outlook(rules, allowed, np.zeros(len(allowed), np.float32), 0)
        self._lookahead = Lookahead(radio, chance)
        self.last = Play(Slot(seed), Verdict.ACCEPTED, seed=True, idle=1)
        self._lookahead.tell(self.last)

    def offer(self) -> Slot | None:
        """None once every track has played."""
        choice = self._lookahead.choose(self._lookahead.present, self.outlook)
        return None if choice is None or choice.note == AGAIN else choice.track

    def fit(self, track: Slot) -> float | None:
        return self._lookahead.present.radio.fit(track, self.outlook)

    def judge(self, track: Slot, *, plays_on: bool) -> None:
        """If it plays on, that is to its end, for nobody presses `accept`."""
        self.last = Play(track, Verdict.ACCEPTED, idle=self.last.idle + 1) if plays_on else Play(track, Verdict.SKIPPED)
        self._lookahead.tell(self.last)


def outcomes_of(listen: Callable[[Run], Outcome], runs: Sequence[Run], sittings_a_run: int = 1) -> list[Outcome]:
    """Each run has its own random source, so how they are shared out changes nothing."""
    if len(runs) * sittings_a_run < _WORTH_PROCESSES:
        return list(map(listen, runs))
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    with ProcessPoolExecutor(cores(), context) as pool:
        return list(pool.map(listen, runs, chunksize=len(runs) // (4 * cores()) + 1))
