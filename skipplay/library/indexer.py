"""One pass of the indexer: scan, analyse what is new, publish; then the slow stage. It can be killed at any moment."""

import os
import sqlite3
import time
from array import array
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from skipplay import database, drives, places
from skipplay.analysis import model
from skipplay.analysis.features import DECODE_MS, FEATURES
from skipplay.config.settings import Settings
from skipplay.errors import SkipplayError
from skipplay.library import joint, manifest, scan, scanner
from skipplay.library.exclusions import Exclusions
from skipplay.library.index import Counts, Index, consult, damage_mark
from skipplay.library.ledger import Ledger, writing
from skipplay.library.manifest import REFIT_AFTER, REFIT_DURING
from skipplay.library.progress import Progress, edition_of, progress_of
from skipplay.library.schema import PENDING
from skipplay.library.track import Track
from skipplay.processes import Lock, cores
from skipplay.similarity.measures import G1C_PLUS

if TYPE_CHECKING:
    from skipplay.library.workers import Workers

_TICK_S = 0.2
_SCAN_SLICE_S = 0.02
_MOST_WORKERS = 8  # more would only queue at the disk
_WANTED_S = 1  # how long a request for the lock stands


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
    in_background: bool = False  # another pass will follow, so what is not ready can be left to it
    quick: bool = False  # leave out the slow stage

    def run(self, report: Callable[[Progress], None] = lambda _: None) -> Counts:
        """If another indexer is at work, this reports its progress and then does whatever it left."""
        places.private(os.path.dirname(self.folder))
        with closing(Lock(self.folder + ".lock")) as lock:
            if not lock.acquire() and self.seeds:
                self.hand_over_seeds()
            while not lock.acquire():
                Path(places.private_file(self.folder + ".wanted")).touch()
                progress = consult(self.folder, progress_of)
                report(progress)
                if self.seeds and self.seeds_only and consult(self.folder, _seeds_are_published):
                    return progress.counts
                time.sleep(_TICK_S)
            Path(self.folder + ".wanted").unlink(missing_ok=True)
            progress = self._quick_stage(report)
            while self.settings.recipe.listens and not self.quick and not self._slow_stage(progress, report):
                lock.release()
                while self._is_wanted() or not lock.acquire():
                    time.sleep(_TICK_S)
                progress = consult(self.folder, progress_of)._replace(hanging=progress.hanging)
            return progress.counts

    @property
    def jobs(self) -> int:
        return self.settings.jobs or min(cores(), _MOST_WORKERS)

    def hand_over_seeds(self) -> None:
        """To the indexer that is at work, which takes them next."""
        with self._ledger():
            pass

    def _quick_stage(self, report: Callable[[Progress], None]) -> Progress:
        try:
            if not os.path.exists(damage_mark(self.folder)):
                return self._locked(report)
        except sqlite3.DatabaseError as error:
            if not database.is_damage(error):
                raise
        for file in os.listdir(self.folder):
            os.remove(os.path.join(self.folder, file))
        return self._locked(report)

    def _locked(self, report: Callable[[Progress], None]) -> Progress:
        with self._ledger() as ledger, closing(_Work(self, ledger, report)) as work:
            return work.run()

    def _slow_stage(self, progress: Progress, report: Callable[[Progress], None]) -> bool:
        """It may take hours, so it gives way to any other pass, and then returns False."""
        with writing(self.folder, Exclusions()) as ledger:
            catalog = manifest.listed(ledger).get(manifest.CATALOG)
            if catalog is None or ledger.meta("heard_all_of") == catalog.file or model.trouble():
                return True
            if self.seeds_only and manifest.NEURAL not in manifest.listed(ledger):  # a few seeds make no fit
                return True
            from skipplay.library.slow_stage import SlowStage

            unheard = ledger.unheard(seeds_only=self.seeds_only)
            stage = SlowStage(ledger, unheard, self.jobs, publishes_early=not self.blind)
            if not stage.run(progress, report, self._is_wanted):
                return False
            if not self.seeds_only:
                ledger.set_meta("heard_all_of", catalog.file)
            ledger.db.commit()
            report(progress._replace(edition=edition_of(ledger)))
            return True

    def _is_wanted(self) -> bool:
        try:
            return abs(time.time() - os.path.getmtime(self.folder + ".wanted")) < _WANTED_S
        except FileNotFoundError:
            return False

    @contextmanager
    def _ledger(self) -> Iterator[Ledger]:
        with writing(self.folder, Exclusions(self.settings.paths, self.settings.genres)) as ledger:
            for seed in self.seeds:
                with suppress(OSError), ledger.db:  # an old station's seed may be gone
                    ledger.record_seed(seed)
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
        self._jobs = plan.jobs
        self._workers: Workers | None = None
        self._began = self._publish_at = self._report_at = time.monotonic()
        self._done = self._published = 0
        self._hanging: list[str] = []

    def run(self) -> Progress:
        ledger = self._ledger
        ledger.drop_outdated("network")
        ledger.use_tag_encoding(self._plan.settings.tag_encoding)
        ledger.prepare(self._kinds)
        ledger.db.commit()
        with closing(self._scan()) as steps:
            for _ in steps:
                self._analyse(wait_s=0)
                self._keep_up(scanning=True)
        self._plan.settings.recipe.check_usable(ledger.counts().found)
        self._report_at = 0
        while self._analyse(wait_s=_TICK_S):
            self._keep_up(scanning=False)
        self.close()
        if self._plan.forget_missing:
            if self._hanging:
                raise SkipplayError(f"nothing was forgotten: {drives.not_answering(self._hanging)}")
            ledger.forget_missing()
        budget = self._plan.settings.matrix_budget_mib * 2**20
        listed = manifest.listed(ledger)
        stale = not listed or listed != manifest.intact(ledger) or ledger.meta("budget") != budget
        if ledger.meta("changed") or (stale and ledger.size()):
            ledger.set_meta("budget", budget)
            # So the result of a first pass does not depend on the order that it took.
            mostly_new = self._plan.blind or self._done > ledger.size() * (REFIT_AFTER - 1)
            self._publish(1 if mostly_new else REFIT_AFTER, budget)
        ledger.db.commit()
        progress = progress_of(ledger)._replace(hanging=self._hanging)
        self._report(progress)
        return progress

    def close(self) -> None:
        if self._workers:
            self._workers.close()

    def _scan(self) -> Generator[None, None, None]:
        """Yields often, so that analysis starts long before a slow drive has been walked."""
        if self._plan.roots is None:
            return
        ledger = self._ledger
        unseen = ledger.signatures()
        only = self._plan.only if unseen else None  # an empty index has all to catch up on
        signatures = {path: signature for path, (_, signature) in unseen.items()}
        patience_s = drives.PATIENCE_S if self._plan.in_background else drives.SPIN_UP_S
        with closing(
            scanner.start(self._plan.roots, only, signatures, patience_s, self._plan.settings.tag_encoding)
        ) as batches:
            while not batches.finished:
                for batch in batches.take(_SCAN_SLICE_S):
                    for changed in batch.changed:
                        if changed.folder.path in unseen:  # it may have another root now
                            ledger.record_away([unseen[changed.folder.path][0]])
                        ledger.record_folder(changed)
                    for path in batch.seen:
                        unseen.pop(path, None)
                    self._hanging = sorted(batch.hanging)
                ledger.db.commit()  # never hold the write lock while waiting for a drive
                yield
        ledger.record_away([folder for path, (folder, _) in unseen.items() if scan.on_the_way(path, only)])
        if only is None:
            ledger.record_scanned(self._plan.roots)
        for drive in self._hanging:
            ledger.retry_soon([folder for path, (folder, _) in unseen.items() if drives.is_within(path, drive)])
        ledger.db.commit()
        self._check_seeds(only, patience_s)

    def _check_seeds(self, only: Sequence[str] | None, patience_s: float) -> None:
        """No walk reaches their records, and one that is out of date would pass for the track's file."""
        seeds = [seed for seed in self._ledger.seed_files() if scan.on_the_way(seed[1], only)]
        now = scanner.stamps([path for _, path, _ in seeds], patience_s) if seeds else {}
        for file, path, stamp in seeds:
            if path in now and stamp.split()[:2] != (now[path] or "").split():
                self._ledger.record_file_away(file)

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
            self._ledger.record_result(job, result, self._kinds)
            self._done += 1
            if job.is_seed and not self._plan.blind:
                self._publish_at = 0
        self._ledger.db.commit()
        return bool(results or (self._workers and self._workers.busy))

    def _start_workers(self) -> "Workers":
        from skipplay.library.examine import Examiner  # a rescan that finds nothing new imports no NumPy
        from skipplay.library.workers import Workers

        examiner = Examiner(
            self._kinds,
            self._plan.settings.excerpts,
            self._plan.settings.excerpt_seconds,
            known=array("q", self._ledger.known_tracks()),
            complete=array("q", self._ledger.complete_tracks(self._kinds)),
            guess_from_paths=not self._plan.blind,
            wait_for_the_rest=self._plan.in_background,
            tag_encoding=self._plan.settings.tag_encoding,
        )
        self._began, self._publish_at = time.monotonic(), time.monotonic() + 1
        return Workers(examiner, self._jobs)

    def _keep_up(self, *, scanning: bool) -> None:
        """Publishing and counting grow with the library, so each gets a small, fixed share of the time."""
        now = time.monotonic()
        due = now >= self._publish_at or self._done >= 2 * self._published + 8
        if self._done > self._published and due and not self._plan.blind:
            self._publish(REFIT_DURING, None)
            self._published = self._done
            self._report_at, cost = 0, time.monotonic() - now
            self._publish_at = now + min(max(1, 60 * cost, (now - self._began) / 4), max(20, 20 * cost))
        now = time.monotonic()
        if now >= self._report_at:
            progress = progress_of(self._ledger, scanning=scanning)
            if self._done >= 4 * self._jobs:
                each_s = (now - self._began) / self._done
            else:
                each_s = (DECODE_MS + sum(FEATURES[kind].cpu_ms for kind in self._kinds)) / 1000 / self._jobs
            self._report(progress._replace(left_s=round(progress.counts.pending * each_s, 1), hanging=self._hanging))
            self._report_at = now + max(2 * _TICK_S, 100 * (time.monotonic() - now))

    def _publish(self, refit_at: float, matrix_bytes: float | None) -> None:
        from skipplay.library.publish import Publisher

        joint.settle(self._ledger)
        self._ledger.db.commit()
        publisher = Publisher(self._ledger, self._kinds, listens=self._plan.settings.recipe.listens)
        publisher.publish(refit_at=refit_at, matrix_bytes=matrix_bytes)
