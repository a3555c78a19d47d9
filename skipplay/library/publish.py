"""Turning the index into the flat files that the player reads."""

import math
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skipplay.analysis.layout import HIDDEN, NETWORK_TAGS
from skipplay.analysis.listening import network
from skipplay.arrays import Floats, Ints
from skipplay.library import manifest as manifests
from skipplay.library.embeddings import OF_NETWORK, OF_TEXTURE, Embedding, load_fit, save_fit
from skipplay.library.index import PLAYABLE
from skipplay.library.ledger import Ledger
from skipplay.library.manifest import CATALOG, LOGITS, MATRIX, NEURAL, NEURAL_FIT, Entry, new_file
from skipplay.library.schema import PENDING
from skipplay.library.tables import RECORD, FileTable, append, stored_features
from skipplay.similarity import learned, matrix
from skipplay.similarity.measures import G1C
from skipplay.similarity.recipe import Recipe

_BATCH = 1000
_FIT_SAMPLE = 4000
_LARGEST_GROUP = 16
_HEARD_ENOUGH = 200  # with fewer, the guesses for the others are worse than g1c+


class Publisher:
    def __init__(self, ledger: Ledger, kinds: Sequence[str], *, listens: bool) -> None:
        self._ledger, self._folder, self._kinds, self._listens = ledger, ledger.folder, kinds, listens
        self._manifest = manifests.intact(ledger)

    def publish(self, *, refit_at: float, matrix_bytes: float | None = None) -> None:
        """Fit again if the library is `refit_at` times what was fitted. The matrix waits for a budget."""
        records = self._records()
        if len(records):
            for kind in self._kinds:
                if kind != "texture":
                    self._extend(kind, len(records))
            if "texture" in self._kinds:
                self._embed(OF_TEXTURE, records, refit_at)
            if self._listens and {NEURAL, NEURAL_FIT} <= set(self._manifest):  # its fit is the slow stage's business
                self._embed(OF_NETWORK, records, math.inf)
            self._manifest[CATALOG] = append(self._folder, CATALOG, None, [records])
            if matrix_bytes is not None and set(G1C.weights) <= set(self._kinds):
                self._commit(finished=False)  # the tracks can play while their matrix is computed
                self._grow_matrix(matrix_bytes)
        self._commit(finished=matrix_bytes is not None)

    def publish_heard(self, *, refit_at: float, finished: bool) -> None:
        """Give the tracks that the network has heard since the last time their own rows, in place of guessed ones."""
        ledger, catalog = self._ledger, self._manifest.get(CATALOG)
        (latest,) = ledger.db.execute("SELECT max(rowid) FROM features").fetchone()
        heard = self._heard_after(0)
        if catalog is None or not len(heard):
            return
        self._add_logits(heard[heard < catalog.rows], catalog.rows)
        if finished or len(heard) >= _HEARD_ENOUGH:
            records = np.fromfile(os.path.join(self._folder, catalog.file), RECORD, catalog.rows)
            through, heard_at_fit = ledger.meta("heard") or (0, 0)
            if NEURAL_FIT not in self._manifest or len(heard) > heard_at_fit * refit_at:
                self._manifest.pop(NEURAL, None)
            if NEURAL in self._manifest:
                self._renew(self._heard_after(through), records)
            else:
                heard_at_fit = len(heard)
            self._embed(OF_NETWORK, records, math.inf)
            ledger.set_meta("heard", [latest, heard_at_fit])
        self._commit(finished=not ledger.meta("changed"))

    def _add_logits(self, heard: Ints, size: int) -> None:
        """The network's tags for each track. The row of one that it has not heard is NaN."""
        table = np.full((size, len(NETWORK_TAGS)), np.nan, np.float32)
        if entry := self._manifest.get(LOGITS):
            table[: entry.rows] = FileTable(self._folder, entry, entry.rows)[:size]
        new = heard[np.isnan(table[heard, 0])]
        for start in range(0, len(new), _BATCH):
            slots = new[start : start + _BATCH]
            table[slots] = network().logits(stored_features(self._ledger, "network", slots)[:, :HIDDEN])
        if len(new):
            self._manifest[LOGITS] = append(self._folder, LOGITS, None, [table])

    def _heard_after(self, rowid: int) -> Ints:
        query = "SELECT slot FROM features JOIN tracks ON id = track WHERE kind = 'network' AND features.rowid > ?"
        return np.fromiter((slot for (slot,) in self._ledger.db.execute(query, [rowid])), int)

    def _renew(self, slots: Ints, records: NDArray[Any]) -> None:
        entry, g1c = self._manifest[NEURAL], self._g1c()
        slots = slots[slots < entry.rows]
        if g1c and len(slots):
            table, fit = (
                FileTable(self._folder, entry, entry.rows)[:],
                load_fit(self._folder, self._manifest[NEURAL_FIT]),
            )
            for ids in np.split(slots, range(_BATCH, len(slots), _BATCH)):
                table[ids] = fit.rows(ids, OF_NETWORK.features(self._ledger, ids), records["keys"]["group"][ids], g1c)
            self._manifest[NEURAL] = append(self._folder, NEURAL, None, [table])._replace(holes=entry.holes)

    def _commit(self, *, finished: bool) -> None:
        self._ledger.set_meta("manifest", self._manifest)
        self._ledger.set_meta("changed", not finished)
        self._ledger.db.commit()
        manifests.remove_unlisted(self._folder, self._manifest)

    def _records(self) -> NDArray[Any]:
        db = self._ledger.db
        records = np.zeros(self._ledger.size(), RECORD)
        if not len(records):
            return records
        tracks = np.fromiter(db.execute("SELECT id, seconds FROM tracks ORDER BY slot"), "i8, f4")
        records["id"], records["seconds"] = tracks["f0"], tracks["f1"]
        query = f"SELECT track, id, {PLAYABLE}, away, keys FROM files NOT INDEXED WHERE track IS NOT NULL"
        files = np.fromiter(db.execute(query), f"i8, i8, ?, ?, V{RECORD['keys'].itemsize}")
        # Where a track lies in several places, the best comes last and so wins.
        files = files[np.lexsort((-files["f1"], ~files["f3"], files["f2"]))]
        by_id = np.argsort(records["id"])
        slots = by_id[np.searchsorted(records["id"][by_id], files["f0"])]
        records["file"][slots], records["available"][slots] = files["f1"], files["f2"]
        records["keys"][slots] = files["f4"].copy().view(RECORD["keys"])
        return records

    def _ready(self, kind: str, name: str, size: int) -> tuple[int, int, list[int]]:
        """The rows that can be added to table `name` now, and the holes among them."""
        db = self._ledger.db
        has = "EXISTS (SELECT 1 FROM features WHERE kind = ? AND track = tracks.id)"
        entry = self._manifest.get(name)
        if entry and any(
            db.execute(f"SELECT {has} FROM tracks WHERE slot = ?", [kind, hole]).fetchone()[0] for hole in entry.holes
        ):
            del self._manifest[name]
            self._manifest.pop(MATRIX if kind in G1C.weights else "", None)
            entry = None
        start, holes = entry.rows if entry else 0, list[int]()
        coming = f"""EXISTS (
            SELECT 1 FROM files INDEXED BY files_by_track
            WHERE track = tracks.id AND state = {PENDING} AND NOT away AND NOT excluded
        )"""
        lacking = db.execute(
            f"SELECT slot, {coming} FROM tracks WHERE slot >= ? AND NOT {has} ORDER BY slot", [start, kind]
        )
        for slot, is_coming in lacking:
            if is_coming:
                return start, slot, holes
            holes.append(slot)
        return start, size, holes

    def _extend(self, kind: str, size: int) -> None:
        start, stop, holes = self._ready(kind, kind, size)
        if stop > len(holes) and stop > start:
            self._append(kind, (stored_features(self._ledger, kind, slots) for slots in _batches(start, stop)), holes)

    def _append(self, name: str, batches: Iterator[Floats], holes: list[int]) -> None:
        entry = append(self._folder, name, self._manifest.get(name), (rows.astype(np.float32) for rows in batches))
        self._manifest[name] = entry._replace(holes=entry.holes + holes)

    def _g1c(self) -> Recipe | None:
        if not all(name in self._manifest for name in G1C.weights):
            return None
        size = min(self._manifest[name].rows for name in G1C.weights)
        return Recipe(G1C, {name: FileTable(self._folder, self._manifest[name], size) for name in G1C.weights})

    def _embed(self, embedding: Embedding, records: NDArray[Any], refit_at: float) -> None:
        g1c = self._g1c()
        if g1c is None:
            return
        start, stop, holes = self._ready("texture", embedding.table, len(records))
        stop, groups = min(stop, len(g1c), len(records)), records["keys"]["group"]
        fitted = self._manifest.get(embedding.fit)
        if not start or not fitted or stop > fitted.rows * refit_at:
            self._manifest.pop(embedding.table, None)
            start, _, holes = self._ready("texture", embedding.table, len(records))
            usable = np.setdiff1d(np.arange(stop), holes)
            if embedding is OF_NETWORK:
                heard = np.isin(usable, self._heard_after(0))
                sample = _sample(records, usable[heard])
                sample = np.append(sample, _sample(records, usable[~heard]))[:_FIT_SAMPLE] if len(sample) else sample
            else:
                sample = _sample(records, usable)
            if not len(sample):
                return
            fit = learned.fit(sample, embedding.features(self._ledger, sample), groups[sample], stop)
            self._manifest[embedding.fit] = save_fit(self._folder, embedding.fit, fit, stop)
        elif start < stop:
            fit = load_fit(self._folder, fitted)
        else:
            return
        rows = (fit.rows(ids, embedding.features(self._ledger, ids), groups[ids], g1c) for ids in _batches(start, stop))
        self._append(embedding.table, rows, [hole for hole in holes if hole < stop])

    def _grow_matrix(self, budget_bytes: float) -> None:
        g1c, entry = self._g1c(), self._manifest.pop(MATRIX, None)
        largest = math.isqrt(int(budget_bytes) // 4)
        if g1c is None or len(g1c) > largest:
            return
        capacity = math.isqrt(entry.size // 4) if entry else 0
        if entry and len(g1c) <= capacity <= largest:
            file, filled = entry.file, entry.rows
        else:
            file, filled, capacity = new_file(MATRIX), 0, min(largest, len(g1c) * 5 // 4 + 64)
            if shutil.disk_usage(self._folder).free < 2 * 4 * capacity**2:  # verdicts need the room more
                return
        path = os.path.join(self._folder, file)
        with open(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b") as out:
            out.truncate(4 * capacity**2)
            if sys.platform == "linux":  # on a full disk, this is an error where a mapped write is a crash
                os.posix_fallocate(out.fileno(), 0, 4 * capacity**2)
            square = np.memmap(out, np.float32, "r+", shape=(capacity, capacity))
            matrix.grow(np.asarray(square), g1c, filled)
            square.flush()
        self._manifest[MATRIX] = Entry.of(self._folder, file, len(g1c))


def _batches(start: int, stop: int) -> Iterator[Ints]:
    return (np.arange(first, min(first + _BATCH, stop)) for first in range(start, stop, _BATCH))


def _sample(records: NDArray[Any], slots: Ints) -> Ints:
    """A bounded sample of whole groups. Ids are random, so the order of analysis plays no part."""
    if records["available"][slots].any():
        slots = slots[records["available"][slots]]
    ids, groups = records["id"][slots], records["keys"]["group"][slots]
    groups = np.where(groups == 0, ids, groups)
    order = np.lexsort((ids, groups))
    rank = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    chosen: Ints = slots[order[np.argsort(rank >= _LARGEST_GROUP, kind="stable")[:_FIT_SAMPLE]]]
    return chosen
