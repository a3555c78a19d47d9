"""Writing the index: what a scan saw, what is left to do, and what the workers found."""

import json
import os
import random
import sqlite3
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

from skipplay import database, places
from skipplay.analysis.features import FEATURES
from skipplay.library import cue, names, scan
from skipplay.library.exclusions import Exclusions
from skipplay.library.index import IN_LIBRARY, Index, index_file, relative_path, tags_from_json
from skipplay.library.schema import ANALYSED, FAILED, MIGRATIONS, PENDING
from skipplay.library.track import Place, Tags
from skipplay.text import folded, printable

A_DAY_S = 86400  # until another try, when the machine may be at fault and not the file


class Job(NamedTuple):
    file: int
    place: Place
    relative: str
    stamp: str
    cue_tags: Tags
    is_seed: bool


class Analysed(NamedTuple):
    track: int
    tags: Tags
    seconds: float | None  # None, with no features, if the track was known already
    features: dict[str, bytes]


class Failed(NamedTuple):
    reason: str
    retry_in_s: float | None = None  # None: not until the file changes


@contextmanager
def writing(folder: str, exclusions: Exclusions) -> Iterator["Ledger"]:
    places.private(os.path.dirname(folder))
    with closing(database.connect(index_file(places.private(folder)), MIGRATIONS)) as connection:
        yield Ledger(connection, folder, exclusions)


class Ledger(Index):
    """Its user commits, so that many small changes share a transaction."""

    def __init__(self, connection: sqlite3.Connection, folder: str, exclusions: Exclusions) -> None:
        super().__init__(connection, folder)
        self._exclusions = exclusions

    def set_meta(self, key: str, value: object) -> None:
        self.db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", [key, json.dumps(value)])

    def signatures(self) -> dict[str, tuple[int, bytes]]:
        rows = self.db.execute("SELECT path, id, signature FROM folders WHERE signature IS NOT NULL")
        return {os.fsdecode(path): (folder, signature) for path, folder, signature in rows}

    def record_folder(self, found: scan.Folder) -> None:
        relative = found.path[len(found.root) :].lstrip("/")
        folder = self._folder_id(found.root, relative, found.path)
        self.db.execute("UPDATE folders SET signature = ? WHERE id = ?", [found.signature, folder])
        self.db.execute("UPDATE files SET away = 1 WHERE folder = ?", [folder])
        parts, broken = cue.read_sheets(found.path, found.stamps)
        for name, stamp in found.stamps.items():
            if scan.is_audio(name) or name in broken:
                for part in parts.get(name, [cue.Part()]):
                    self._record_file(folder, os.path.join(relative, name), stamp, part, failure=broken.get(name))
        self.set_meta("changed", True)

    def record_away(self, folders: Collection[int]) -> None:
        for folder in folders:
            self.db.execute("UPDATE folders SET signature = NULL WHERE id = ?", [folder])
            self.db.execute("UPDATE files SET away = 1 WHERE folder = ?", [folder])
            self.set_meta("changed", True)

    def record_seed(self, place: Place, tags: Tags) -> None:
        """Have a file analysed before all others, whether or not it is in the library."""
        path, name = os.path.split(place.path)
        part = cue.Part(place.start_s, place.end_s, tags if any(place[1:]) else Tags())
        self._record_file(self._folder_id("", "", path), name, scan.stamp(os.stat(place.path)), part, loose=True)

    def prepare(self, kinds: Sequence[str]) -> None:
        """Bring the to-do list in line with the settings, which may have changed since the last pass."""
        self.db.execute(
            f"UPDATE files SET state = {PENDING} WHERE {IN_LIBRARY} AND state = {FAILED} AND retry_at <= ?",
            [time.time()],
        )
        wanted = {kind: FEATURES[kind].version for kind in kinds}
        if self.meta("kinds") != wanted:
            for kind, version in wanted.items():
                # A kind is all of one version, so one row tells.
                if self.db.execute("SELECT version FROM features WHERE kind = ?", [kind]).fetchone() not in (
                    None,
                    (version,),
                ):
                    self.db.execute("DELETE FROM features WHERE kind = ?", [kind])
                    self.set_meta("manifest", None)
            self.db.execute(
                f"""UPDATE files SET state = ? = (
                        SELECT count(*) FROM features WHERE features.track = files.track AND kind IN ({_marks(kinds)})
                    ) WHERE track IS NOT NULL AND state != {FAILED} AND read_stamp = stamp""",
                [len(kinds), *kinds],
            )
            self.set_meta("kinds", wanted)
            self.set_meta("changed", True)
        if self.meta("exclusions") != self._exclusions.signature:
            rows = self.db.execute(
                """SELECT files.id, path, relative, name, tags FROM files JOIN folders ON folders.id = folder
                   WHERE NOT loose"""
            ).fetchall()
            for file, path, relative, name, tags in rows:
                out = self._exclusions.match(
                    relative_path(path, name), relative_path(relative, name), tags_from_json(tags)
                )
                self.db.execute("UPDATE files SET excluded = ? WHERE id = ? AND excluded != ?", [out, file, out])
            self.set_meta("exclusions", self._exclusions.signature)
            self.set_meta("changed", True)

    def complete_tracks(self, kinds: Sequence[str]) -> list[int]:
        """The ids that need no analysis, in order."""
        rows = self.db.execute(
            f"SELECT track FROM features WHERE kind IN ({_marks(kinds)}) GROUP BY 1 HAVING count(*) = ? ORDER BY 1",
            [*kinds, len(kinds)],
        )
        return [track for (track,) in rows]

    def next_job(self, busy: Collection[int], *, seeds_only: bool = False) -> Job | None:
        for loose in (1,) if seeds_only else (1, 0):
            rows = self.db.execute(
                f"""SELECT files.id, path, relative, name, start_s, end_s, stamp, cue
                   FROM files JOIN folders ON folders.id = folder
                   WHERE away = 0 AND excluded = 0 AND loose = ? AND state = {PENDING} ORDER BY turn LIMIT ?""",
                [loose, len(busy) + 1],
            ).fetchall()
            for file, path, relative, name, start_s, end_s, stamp, sheet in rows:
                if file not in busy:
                    place = Place(relative_path(path, name), start_s, end_s)
                    return Job(file, place, relative_path(relative, name), stamp, tags_from_json(sheet), bool(loose))
        return None

    def record_result(self, job: Job, result: Analysed | Failed) -> None:
        """A file that changed while it was read stays pending."""
        if isinstance(result, Failed):
            retry_at = None if result.retry_in_s is None else time.time() + result.retry_in_s
            was_playable = self.db.execute(
                "UPDATE files SET state = ?, reason = ?, retry_at = ? WHERE id = ? AND stamp = ? RETURNING track",
                [FAILED, printable(result.reason), retry_at, job.file, job.stamp],
            ).fetchall()
            if any(track for (track,) in was_playable):
                self.set_meta("changed", True)
            return
        self.set_meta("changed", True)
        if result.seconds is not None:
            self.db.execute(
                "INSERT OR IGNORE INTO tracks VALUES (?, ?, ?)", [self.size(), result.track, result.seconds]
            )
            self.db.executemany(
                "INSERT OR IGNORE INTO features VALUES (?, ?, ?, ?)",
                [(kind, result.track, FEATURES[kind].version, data) for kind, data in result.features.items()],
            )
        tags = result.tags
        excluded = not job.is_seed and self._exclusions.match(job.place.path, job.relative, tags)
        self.db.execute(
            f"""UPDATE files SET state = {ANALYSED}, read_stamp = stamp, track = ?, tags = ?, keys = ?, excluded = ?
               WHERE id = ? AND stamp = ?""",
            [result.track, json.dumps(tags), names.packed_keys(tags, job.relative), excluded, job.file, job.stamp],
        )
        self._record_words(job.file, job.relative, tags)

    def forget_missing(self) -> None:
        """Drop the files that are away, and the tracks that then lie nowhere."""
        away = self.db.execute("DELETE FROM files WHERE away")
        orphans = self.db.execute("DELETE FROM tracks WHERE id NOT IN (SELECT track FROM files WHERE track NOT NULL)")
        if not away.rowcount + orphans.rowcount:
            return
        self.db.execute("DELETE FROM features WHERE track NOT IN (SELECT id FROM tracks)")
        slots = self.db.execute("SELECT slot FROM tracks ORDER BY slot").fetchall()
        moved = [(new, old) for new, (old,) in enumerate(slots) if new != old]
        self.db.executemany("UPDATE tracks SET slot = ? WHERE slot = ?", moved)
        self.set_meta("manifest", None)

    def _folder_id(self, root: str, relative: str, path: str) -> int:
        encoded = [os.fsencode(name) for name in (root, relative, path)]
        self.db.execute("INSERT OR IGNORE INTO folders (root, relative, path) VALUES (?, ?, ?)", encoded)
        return int(self.db.execute("SELECT id FROM folders WHERE root = ? AND path = ?", encoded[::2]).fetchone()[0])

    def _record_file(
        self, folder: int, relative: str, stamp: str, part: cue.Part, *, loose: bool = False, failure: str | None = None
    ) -> None:
        name = os.fsencode(os.path.basename(relative))
        sheet = json.dumps(part.tags) if any(part.tags) else None
        stamp = f"{stamp} {part.end_s} {sheet}" if sheet else f"{stamp} {failure}" if failure else stamp
        known = self.db.execute(
            "UPDATE files SET away = 0 WHERE folder = ? AND name = ? AND start_s = ? AND stamp = ?",
            [folder, name, part.start_s, stamp],
        )
        if known.rowcount:
            return
        (path,) = self.db.execute("SELECT path FROM folders WHERE id = ?", [folder]).fetchone()
        excluded = not loose and self._exclusions.match(relative_path(path, name), relative, Tags())
        state = FAILED if failure else PENDING
        # A changed file keeps its track until it has been read again, so retagging never interrupts it.
        ((file, track),) = self.db.execute(
            """INSERT INTO files (folder, name, start_s, end_s, stamp, turn, loose, excluded, cue, state, reason)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (folder, name, start_s) DO UPDATE SET
               end_s = excluded.end_s, stamp = excluded.stamp, excluded = excluded.excluded, cue = excluded.cue,
               state = excluded.state, reason = excluded.reason, away = 0, retry_at = NULL
               RETURNING id, track""",
            [
                folder,
                name,
                part.start_s,
                part.end_s,
                stamp,
                random.getrandbits(31),
                loose,
                excluded,
                sheet,
                state,
                failure,
            ],
        ).fetchall()
        if track is None:
            self._record_words(file, relative, part.tags)

    def _record_words(self, file: int, relative: str, tags: Tags) -> None:
        """Three lines: the track's name, its album, and what else its genres and its path say."""
        path = os.path.splitext(relative)[0]
        text = f" {folded(' '.join([*tags.artists, tags.title or os.path.basename(path)]))} \n {folded(tags.album)} "
        others = folded(" ".join([*tags.genres, *path.split("/")])).split()
        rest = " ".join(word for word in others if word not in text)
        self.db.execute("INSERT OR REPLACE INTO words VALUES (?, ?)", [file, f"{text}\n {rest} "])


def _marks(values: Sequence[str]) -> str:
    return ", ".join("?" * len(values))
