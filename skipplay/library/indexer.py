"""One pass of the indexer: scan, analyse what is new, publish. It can be killed at any moment."""

import os
import sqlite3
import time
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from skipplay import database, places
from skipplay.analysis.features import FEATURES
from skipplay.config.settings import Settings
from skipplay.library import manifest, scan
from skipplay.library.exclusions import Exclusions
from skipplay.library.index import Counts, Index, reading
from skipplay.library.ledger import Ledger, writing
from skipplay.library.schema import PENDING
from skipplay.library.track import Tags, Track
from skipplay.processes import Lock, cores
from skipplay.similarity.measures import G1C_PLUS

if TYPE_CHECKING:
    from skipplay.library.workers import Workers

_TICK_S = 0.2
_SCAN_SLICE_S = 0.05
_MOST_WORKERS = 8  # more would only queue at the disk
_DECODE_MS = 45
# A refit is rare: each doubling during a long pass, and after a pass that grew the library by a fifth.
_REFIT_DURING, _REFIT_AFTER = 2.0, 1.2


class Progress(NamedTuple):
    counts: Counts
    edition: str  # changes whenever the player has something new to read
    scanning: bool = False
    left_s: float | None = None


def progress_of(index: Index, *, scanning: bool = False) -> Progress:
    entries = manifest.listed(index)
    edition = " ".join(
        f"{entries[name].file}:{entries[name].rows}" for name in ("catalog", "matrix") if name in entries
    )
    return Progress(index.counts(), edition, scanning)


@dataclass(frozen=True)
class Pass:
    folder: str
    settings: Settings
    roots: Sequence[str] | None  # None: no scan
    only: Sequence[str] | None = None  # scan just these folders
    seeds: Sequence[Track] = ()  # analysed first, in the library or not
    seeds_only: bool = False  # leave the rest of the library unanalysed
    forget_missing: bool = False
    # For an evaluation: always fit at the end, and learn nothing from paths, which may name the genre.
    blind: bool = False

    def run(self, report: Callable[[Progress], None] = lambda _: None) -> Counts:
        """If another indexer is at work, this reports its progress and then does whatever it left."""
        places.private(os.path.dirname(self.folder))
        with closing(Lock(self.folder + ".lock")) as lock:
            if not lock.acquire() and self.seeds:
                self.hand_over_seeds()
            while not lock.acquire():
                with reading(self.folder) as index:
                    report(progress_of(index))
                    if self.seeds and self.seeds_only and _seeds_are_published(index):
                        return index.counts()
                time.sleep(_TICK_S)
            try:
                return self._locked(report)
            except sqlite3.DatabaseError as error:
                if not database.is_damage(error):
                    raise
            for file in os.listdir(self.folder):
                os.remove(os.path.join(self.folder, file))
            return self._locked(report)

    def hand_over_seeds(self) -> None:
        """To the indexer that is at work, which takes them next."""
        with self._ledger():
            pass

    def _locked(self, report: Callable[[Progress], None]) -> Counts:
        with self._ledger() as ledger, closing(_Work(self, ledger, report)) as work:
            work.run()
            return ledger.counts()

    @contextmanager
    def _ledger(self) -> Iterator[Ledger]:
        with writing(self.folder, Exclusions(self.settings.paths, self.settings.genres)) as ledger:
            for seed in self.seeds:
                with suppress(OSError), ledger.db:  # an old station's seed may be gone
                    ledger.record_seed(seed.place, Tags(seed.title, seed.artists, seed.album))
            yield ledger


def _seeds_are_published(index: Index) -> bool:
    query = f"SELECT max(state = {PENDING}), max(slot) FROM files LEFT JOIN tracks ON tracks.id = track WHERE loose"
    pending, last_slot = index.db.execute(query).fetchone()
    catalog = manifest.listed(index).get(manifest.CATALOG)
    return not pending and (last_slot is None or bool(catalog and catalog.rows > last_slot))


class _Work:
    def __init__(self, plan: Pass, ledger: Ledger, report: Callable[[Progress], None]) -> None:
        self._plan, self._ledger, self._report = plan, ledger, report
        self._kinds = plan.settings.recipe.kinds
        if manifest.EMBEDDING in manifest.listed(ledger):  # so that the default can stand in, and stays one key away
            self._kinds = list(dict.fromkeys([*self._kinds, *G1C_PLUS.kinds]))
        self._jobs = plan.settings.jobs or min(cores(), _MOST_WORKERS)
        self._workers: Workers | None = None
        self._began = self._publish_at = self._report_at = time.monotonic()
        self._done = self._published = 0

    def run(self) -> None:
        ledger = self._ledger
        ledger.prepare(self._kinds)
        steps, scanning = self._scan(), True
        while True:
            if scanning:
                until = time.monotonic() + _SCAN_SLICE_S
                scanning = any(time.monotonic() > until for _ in steps)
                if not scanning:
                    self._plan.settings.recipe.check_usable(ledger.counts().found)
                    self._report_at = 0
            ledger.db.commit()
            working = self._analyse(wait_s=0 if scanning else _TICK_S)
            if not working and not scanning:
                break
            self._keep_up(scanning)
        self.close()
        if self._plan.forget_missing:
            ledger.forget_missing()
        budget = self._plan.settings.matrix_budget_mib * 2**20
        listed = manifest.listed(ledger)
        stale = not listed or listed != manifest.intact(ledger) or ledger.meta("budget") != budget
        if ledger.meta("changed") or (stale and ledger.size()):
            ledger.set_meta("budget", budget)
            # So the result of a first pass does not depend on the order that it took.
            mostly_new = self._plan.blind or self._done > ledger.size() * (_REFIT_AFTER - 1)
            self._publish(1 if mostly_new else _REFIT_AFTER, budget)
        ledger.db.commit()
        self._report(progress_of(ledger))

    def close(self) -> None:
        if self._workers:
            self._workers.close()

    def _scan(self) -> Iterator[None]:
        """Yields after each folder, so that analysis starts long before a slow drive has been walked."""
        if self._plan.roots is None:
            return
        known = self._ledger.signatures()
        for found in scan.walk(self._plan.roots, self._plan.only):
            folder, signature = known.pop(found.path, (None, None))
            if signature != found.signature and (found.stamps or signature):
                self._ledger.record_away([] if folder is None else [folder])  # it may have another root now
                self._ledger.record_folder(found)
                self._ledger.db.commit()  # never hold the write lock while waiting for a drive
            yield
        self._ledger.record_away(
            [folder for path, (folder, _) in known.items() if scan.on_the_way(path, self._plan.only)]
        )

    def _analyse(self, wait_s: float) -> bool:
        """Returns whether there is more to do."""
        results = self._workers.results(wait_s) if self._workers else []
        finished = {job.file for job, _ in results}
        while not self._workers or self._workers.has_room:
            busy = self._workers.busy if self._workers else set()
            job = self._ledger.next_job(busy | finished, seeds_only=self._plan.seeds_only)
            if job is None:
                break
            self._workers = self._workers or self._start_workers()
            self._workers.give(job)
        for job, result in results:
            self._ledger.record_result(job, result)
            self._done += 1
            if job.is_seed and not self._plan.blind:
                self._publish_at = 0
        self._ledger.db.commit()
        return bool(results or (self._workers and self._workers.busy))

    def _start_workers(self) -> "Workers":
        from skipplay.library.examine import Examiner  # a rescan that finds nothing new imports no NumPy
        from skipplay.library.workers import Workers

        settings, complete = self._plan.settings, array("q", self._ledger.complete_tracks(self._kinds))
        examiner = Examiner(self._kinds, settings.excerpts, settings.excerpt_seconds, complete, not self._plan.blind)
        self._began, self._publish_at = time.monotonic(), time.monotonic() + 1
        return Workers(examiner, self._jobs)

    def _keep_up(self, scanning: bool) -> None:
        """Publishing and counting grow with the library, so each gets a small, fixed share of the time."""
        now = time.monotonic()
        due = now >= self._publish_at or self._done >= 2 * self._published + 8
        if self._done > self._published and due and not self._plan.blind:
            self._publish(_REFIT_DURING, None)
            self._published = self._done
            self._report_at, cost = 0, time.monotonic() - now
            self._publish_at = now + min(max(1, 60 * cost, (now - self._began) / 4), max(20, 20 * cost))
        now = time.monotonic()
        if now >= self._report_at:
            progress = progress_of(self._ledger, scanning=scanning)
            if self._done >= 4 * self._jobs:
                each_s = (now - self._began) / self._done
            else:
                each_s = (_DECODE_MS + sum(FEATURES[kind].cpu_ms for kind in self._kinds)) / 1000 / self._jobs
            self._report(progress._replace(left_s=round(progress.counts.pending * each_s, 1)))
            self._report_at = now + max(2 * _TICK_S, 100 * (time.monotonic() - now))

    def _publish(self, refit_at: float, matrix_bytes: float | None) -> None:
        from skipplay.library.publish import Publisher

        self._ledger.db.commit()
        Publisher(self._ledger, self._kinds).publish(refit_at=refit_at, matrix_bytes=matrix_bytes)
