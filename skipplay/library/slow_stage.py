"""The indexer's second stage: the network hears the tracks, which all play already. It begins near the station."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain, zip_longest

import numpy as np

from skipplay.analysis.features import DECODE_MS, FEATURES
from skipplay.analysis.listening import network
from skipplay.library import focus, snapshot
from skipplay.library.examine import Examiner
from skipplay.library.ledger import Ledger
from skipplay.library.manifest import REFIT_AFTER, REFIT_DURING
from skipplay.library.progress import Progress, edition_of
from skipplay.library.publish import Publisher
from skipplay.library.track import TrackId
from skipplay.library.workers import Workers
from skipplay.radio.plays import NO_SLOT
from skipplay.similarity.distances import smoothed
from skipplay.similarity.measures import G1C_PLUS

_TICK_S = 0.5
_NEAREST = 2000  # past these, one track is no nearer to a station than another
_LONGEST_BETWEEN_EDITIONS_S = 300


class SlowStage:
    def __init__(self, ledger: Ledger, unheard: dict[int, int], jobs: int, *, publishes_early: bool) -> None:
        """`unheard` gives a file for each slot."""
        self._ledger, self._unheard, self._jobs, self._publishes_early = ledger, unheard, jobs, publishes_early
        self._focus: list[TrackId] = []
        self._order: Iterator[int] = iter(list(unheard))
        self._began = self._published_at = time.monotonic()
        self._done = self._published = 0

    def run(self, progress: Progress, report: Callable[[Progress], None], give_way: Callable[[], bool]) -> bool:
        """Returns whether it has finished."""
        network()  # the workers share it
        tick_at = 0.0
        with closing(Workers(Examiner([], 0, 0), self._jobs)) as workers:
            while self._unheard or workers.busy:
                if time.monotonic() >= tick_at:
                    self._ledger.db.commit()
                    if give_way():
                        return False
                    self._keep_up()
                    left = len(self._unheard) + len(workers.busy)
                    report(progress._replace(edition=edition_of(self._ledger), unheard=left, left_s=self._left_s()))
                    tick_at = time.monotonic() + _TICK_S
                while self._unheard and workers.has_room:
                    slot = next(slot for slot in self._order if slot in self._unheard)
                    workers.give(self._ledger.slow_job(self._unheard.pop(slot)))
                for job, result in workers.results(_TICK_S):
                    self._ledger.record_heard(job, result)
                    self._ledger.db.commit()  # never hold the write lock while waiting for a drive
                    self._done += 1
        # So the result of a first pass does not depend on the order that it took.
        mostly_new = self._done > self._ledger.size() * (REFIT_AFTER - 1)
        self._publish(1 if mostly_new else REFIT_AFTER, finished=True)
        return True

    def _keep_up(self) -> None:
        if (tracks := focus.read(self._ledger.folder)) != self._focus:
            self._focus = tracks
            # Every other one is from anywhere, so that the fit and the guesses hold for the whole library.
            turns = zip_longest(self._near(tracks), list(self._unheard), fillvalue=NO_SLOT)
            self._order = chain.from_iterable(turns)
        running_s, since_s = time.monotonic() - self._began, time.monotonic() - self._published_at
        due = since_s > min(max(5, running_s / 4), _LONGEST_BETWEEN_EDITIONS_S)
        if self._publishes_early and due and self._done > self._published:
            self._publish(REFIT_DURING, finished=False)

    def _near(self, tracks: list[TrackId]) -> list[int]:
        loaded = snapshot.load(self._ledger, G1C_PLUS)
        slots = loaded.slots(tracks)
        if not (slots != NO_SLOT).any():
            return []
        distances = smoothed(loaded.distances).rows(slots[slots != NO_SLOT]).min(axis=0)
        return [int(slot) for slot in np.argsort(distances)[:_NEAREST]]

    def _publish(self, refit_at: float, *, finished: bool) -> None:
        Publisher(self._ledger, G1C_PLUS.kinds, listens=True).publish_heard(refit_at=refit_at, finished=finished)
        self._published, self._published_at = self._done, time.monotonic()

    def _left_s(self) -> float:
        each_s = (DECODE_MS + FEATURES["network"].cpu_ms) / 1000 / self._jobs
        if self._done >= 4 * self._jobs:
            each_s = (time.monotonic() - self._began) / self._done
        return round(each_s * len(self._unheard), 1)
