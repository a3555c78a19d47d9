"""Writing the index: what a scan saw, what is left to do, and what the workers found."""

import json
import os
import random
import sqlite3
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager

from skipplay import database, places
from skipplay.analysis.features import FEATURES
from skipplay.library import aliases, cue, names, scan, searchable
from skipplay.library.exclusions import Exclusions
from skipplay.library.index import Index, index_file, relative_path, tags_from_json
from skipplay.library.jobs import Analysed, Arriving, Failed, Job, Result, Split
from skipplay.library.scanner import Changed
from skipplay.library.schema import ANALYSED, ARRIVING, FAILED, LACKING, MIGRATIONS, PENDING
from skipplay.library.track import Place, Tags, Track, TrackId
from skipplay.text import printable


@contextmanager
def writing(folder: str, exclusions: Exclusions) -> Iterator["Ledger"]:
    places.private(os.path.dirname(folder))
    with closing(database.connect(index_file(places.private(folder)), MIGRATIONS)) as connection:
        yield Ledger(connection, folder, exclusions)


class Ledger(Index):
    """Its user commits, so that many small changes share a transaction."""

    def __init__(self, connection: sqlite3.Connection, folder: str, exclusions: Exclusions) -> None:
        super().__init__(connection, folder)
        self._exclusions, self._size_at_first = exclusions, self.size()

    def set_meta(self, key: str, value: object) -> None:
        self.db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", [key, json.dumps(value)])

    def signatures(self) -> dict[str, tuple[int, bytes]]:
        rows = self.db.execute("SELECT path, id, signature FROM folders WHERE signature IS NOT NULL")
        return {os.fsdecode(path): (folder, signature) for path, folder, signature in rows}

    def record_folder(self, changed: Changed) -> None:
        found, parts, broken = changed
        relative = found.path[len(found.root) :].lstrip("/")
        folder = self._folder_id(found.root, relative, found.path)
        self.db.execute("UPDATE folders SET signature = ? WHERE id = ?", [found.signature, folder])
        self._record_gone(folder)
        is_first_scan = not self.db.execute(
            "SELECT 1 FROM scanned WHERE root = ?", [os.fsencode(found.root)]
        ).fetchone()
        self.db.execute("DELETE FROM passed_over WHERE folder = ?", [folder])
        passed_over = [[folder, os.fsencode(name), printable(reason)] for name, reason in found.passed_over.items()]
        self.db.executemany("INSERT INTO passed_over VALUES (?, ?, ?)", passed_over)
        parts, unread = self._embedded(folder, found.stamps) | parts, []
        for name, stamp in found.stamps.items():
            if scan.is_audio(name) or name in broken:
                added = min(time.time(), scan.changed_at(stamp)) if is_first_scan else time.time()
                for part in parts.get(name, [cue.Part()]):
                    path = os.path.join(relative, name)
                    unread += self._record_file(folder, path, stamp, part, added, failure=broken.get(name))
        searchable.record(self, unread)
        self.set_meta("changed", True)

    def record_scanned(self, roots: Collection[str]) -> None:
        """Whatever is found in them from now on is new music."""
        query = "INSERT OR IGNORE INTO scanned SELECT root FROM folders WHERE root = ?1 AND path = ?1"
        self.db.executemany(query, [[os.fsencode(root)] for root in roots])

    def record_away(self, folders: Collection[int]) -> None:
        for folder in folders:
            self.db.execute("UPDATE folders SET signature = NULL WHERE id = ?", [folder])
            self._record_gone(folder)
            self.set_meta("changed", True)

    def retry_soon(self, folders: Collection[int]) -> None:
        """For folders whose drive hangs: it was at fault, and not the files that took too long."""
        self.db.executemany("UPDATE files SET retry_at = 0 WHERE folder = ? AND retry_at", [[each] for each in folders])

    def record_seed(self, seed: Track) -> None:
        """Have a file analysed before all others, whether or not it is in the library."""
        place = seed.place
        path, name = os.path.split(place.path)
        tags = Tags(seed.title, seed.artists, seed.album) if place.start_s or place.end_s else Tags()
        stamp = seed.stamp or scan.stamp(os.stat(place.path))
        self._record_file(
            self._folder_id("", "", path), name, stamp, cue.Part(*place[1:], tags), time.time(), loose=True
        )

    def seed_files(self) -> list[tuple[int, str, str]]:
        """The number, path and stamp of each file that was recorded as a seed and was there when last seen."""
        rows = self.db.execute(
            """SELECT files.id, path, name, stamp FROM files JOIN folders ON folders.id = folder
               WHERE away = 0 AND excluded = 0 AND loose = 1"""
        )
        return [(file, relative_path(path, name), stamp) for file, path, name, stamp in rows]

    def record_file_away(self, file: int) -> None:
        self.db.execute("UPDATE files SET away = 1 WHERE id = ?", [file])
        self.set_meta("changed", True)

    def use_tag_encoding(self, encoding: str | None) -> None:
        if self.meta("tag_encoding") != encoding:
            self.db.execute(
                "UPDATE files SET outdated = 1 WHERE id IN (SELECT file FROM terms WHERE field = 'foreign')"
            )
            self.db.execute("UPDATE folders SET signature = x'' WHERE signature NOT NULL")  # for their CUE sheets
            self.set_meta("tag_encoding", encoding)

    def prepare(self, kinds: Sequence[str]) -> None:
        """Bring the to-do list in line with the settings, which may have changed since the last pass."""
        due = f"state = {ARRIVING} OR (state = {FAILED} AND retry_at <= ?)"
        in_states = f"away = 0 AND excluded = 0 AND loose IN (0, 1) AND state IN ({ARRIVING}, {FAILED})"
        self.db.execute(f"UPDATE files SET state = {PENDING} WHERE {in_states} AND ({due})", [time.time()])
        if self.db.execute("DELETE FROM gaps WHERE retry_at <= ?", [time.time()]).rowcount:
            self._settle(kinds, f"state = {LACKING}")
            self.set_meta("heard_all_of", None)
        wanted = {kind: FEATURES[kind].version for kind in kinds}
        if self.meta("kinds") != wanted:
            for kind in kinds:
                self.drop_outdated(kind)
            # What crashed or hung may have done so on a feature that is no longer wanted.
            self.db.execute(f"UPDATE files SET state = {PENDING} WHERE state = {FAILED} AND retry_at NOT NULL")
            self._settle(kinds, f"state != {FAILED} AND read_stamp = stamp")
            self.set_meta("kinds", wanted)
            self.set_meta("changed", True)
        self.db.execute(
            f"UPDATE files INDEXED BY outdated_files SET state = {PENDING} WHERE outdated AND state IN (?, ?)",
            [ANALYSED, LACKING],
        )
        searchable.catch_up(self)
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

    def drop_outdated(self, kind: str) -> None:
        """A kind is all of one version, so one row tells."""
        stored = self.db.execute("SELECT version FROM features WHERE kind = ?", [kind]).fetchone()
        if stored not in (None, (FEATURES[kind].version,)):
            for table in ("features", "gaps"):
                self.db.execute(f"DELETE FROM {table} WHERE kind = ?", [kind])
            self.set_meta("manifest", None)

    def unheard(self, *, seeds_only: bool) -> dict[int, int]:
        """The slot and a file of each track that the network has yet to hear, in the files' random order."""
        lacks = "NOT EXISTS (SELECT 1 FROM {} WHERE kind = 'network' AND track = tracks.id)"
        rows = self.db.execute(
            f"""SELECT slot, files.id FROM files CROSS JOIN tracks ON tracks.id = track
                WHERE away = 0 AND excluded = 0 AND loose IN (1, ?) AND state = {ANALYSED}
                AND {lacks.format("features")} AND {lacks.format("gaps")} ORDER BY loose DESC, turn""",
            [seeds_only],
        )
        return dict(rows.fetchall())

    def slow_job(self, file: int) -> Job:
        path, name, start_s, end_s, stamp, track = self.db.execute(
            """SELECT path, name, start_s, end_s, stamp, track FROM files JOIN folders ON folders.id = folder
               WHERE files.id = ?""",
            [file],
        ).fetchone()
        return Job(file, Place(relative_path(path, name), start_s, end_s), "", stamp, Tags(), False, track, slow=True)

    def record_heard(self, job: Job, result: Result) -> None:
        """A failure here costs the track nothing but its own row."""
        assert job.track is not None
        if isinstance(result, Analysed):
            self._record_track(result)
        else:
            self._record_gap("network", job.track, result if isinstance(result, Failed) else Failed("it changed", 0))

    def known_tracks(self) -> list[TrackId]:
        """In order."""
        return [track for (track,) in self.db.execute("SELECT id FROM tracks ORDER BY id")]

    def complete_tracks(self, kinds: Sequence[str]) -> list[TrackId]:
        """The ids that need no analysis, in order."""
        rows = self.db.execute(
            f"""SELECT track FROM (SELECT kind, track FROM features UNION ALL SELECT kind, track FROM gaps)
                WHERE kind IN ({_quoted(kinds)}) GROUP BY 1 HAVING count(*) = {len(kinds)} ORDER BY 1"""
        )
        return [track for (track,) in rows]

    def next_job(self, busy: Collection[int], *, seeds_only: bool = False) -> Job | None:
        for loose in (1,) if seeds_only else (1, 0):
            rows = self.db.execute(
                f"""SELECT files.id, path, relative, name, start_s, end_s, stamp, cue,
                       CASE WHEN read_stamp = stamp THEN track END
                   FROM files JOIN folders ON folders.id = folder
                   WHERE away = 0 AND excluded = 0 AND loose = ? AND state = {PENDING} ORDER BY turn LIMIT ?""",
                [loose, len(busy) + 1],
            ).fetchall()
            for file, path, relative, name, start_s, end_s, stamp, sheet, track in rows:
                if file not in busy:
                    place = Place(relative_path(path, name), start_s, end_s)
                    cue_tags = tags_from_json(sheet)
                    return Job(file, place, relative_path(relative, name), stamp, cue_tags, bool(loose), track)
        return None

    def record_result(self, job: Job, result: Result, kinds: Sequence[str]) -> None:
        """A file that the scan has seen change since the job began stays pending."""
        this_file = f"id = {job.file} AND stamp = ?"
        if isinstance(result, Analysed):
            self._record_track(result)
            result = result._replace(tags=aliases.with_former(self, job.file, result.track, result.tags))
            excluded = not job.is_seed and self._exclusions.match(job.place.path, job.relative, result.tags)
            keys = names.packed_keys(result.tags, job.relative)
            self.db.execute(
                f"""UPDATE files SET read_stamp = stamp, track = ?1, tags = ?2, keys = ?3, excluded = ?4, outdated = 0,
                    added = min(added, coalesce((SELECT min(added) FROM files WHERE track = ?1), added))
                    WHERE {this_file}""",
                [result.track, json.dumps(result.tags), keys, excluded, job.stamp],
            )
            searchable.record(self, [job.file])
            self._settle(kinds, this_file, [job.stamp])
        elif isinstance(result, Split):
            self._record_split(job, result.parts)
        elif isinstance(result, Arriving):
            self.db.execute(f"UPDATE files SET state = {ARRIVING} WHERE {this_file}", [job.stamp])
        elif job.track is not None and result.retry_in_s != 0:  # it could be read before, so it keeps what it has
            for kind in kinds:
                self._record_gap(kind, job.track, result)
            self._settle(kinds, this_file, [job.stamp])
        else:
            self.db.execute(
                f"UPDATE files SET state = {FAILED}, reason = ?, retry_at = ? WHERE {this_file}",
                [printable(result.reason), _retry_at(result), job.stamp],
            )
        if self.db.execute("SELECT 1 FROM files WHERE id = ? AND track NOT NULL", [job.file]).fetchone():
            self.set_meta("changed", True)

    def forget_missing(self) -> None:
        """Drop the files that are away, and the tracks that then lie nowhere."""
        away = self.db.execute("DELETE FROM files WHERE away")
        orphans = self.db.execute("DELETE FROM tracks WHERE id NOT IN (SELECT track FROM files WHERE track NOT NULL)")
        if not away.rowcount + orphans.rowcount:
            return
        for table in ("features", "gaps"):
            self.db.execute(f"DELETE FROM {table} WHERE track NOT IN (SELECT id FROM tracks)")
        slots = self.db.execute("SELECT slot FROM tracks ORDER BY slot").fetchall()
        moved = [(new, old) for new, (old,) in enumerate(slots) if new != old]
        self.db.executemany("UPDATE tracks SET slot = ? WHERE slot = ?", moved)
        self.set_meta("manifest", None)

    def _embedded(self, folder: int, stamps: Mapping[str, str]) -> dict[str, list[cue.Part]]:
        rows = self.db.execute("SELECT name, stamp, parts FROM embedded WHERE folder = ?", [folder])
        return {
            os.fsdecode(name): [
                cue.Part(start_s, end_s, tags_from_json(tags)) for start_s, end_s, tags in json.loads(parts)
            ]
            for name, stamp, parts in rows
            if stamps.get(os.fsdecode(name)) == stamp
        }

    def _record_split(self, job: Job, parts: Sequence[cue.Part]) -> None:
        query = "SELECT folder, name, added FROM files WHERE id = ? AND stamp = ?"
        for folder, name, added in self.db.execute(query, [job.file, job.stamp]).fetchall():
            stamp = " ".join(job.stamp.split()[:2])
            listed = json.dumps([(part.start_s, part.end_s, json.dumps(part.tags)) for part in parts])
            self.db.execute("REPLACE INTO embedded VALUES (?, ?, ?, ?)", [folder, name, stamp, listed])
            self.record_file_away(job.file)
            unread = [file for part in parts for file in self._record_file(folder, job.relative, stamp, part, added)]
            searchable.record(self, unread)

    def _record_gone(self, folder: int) -> None:
        self.db.execute(
            "UPDATE files SET away = 1, tracks_then = ? WHERE folder = ? AND +away = 0", [self._size_at_first, folder]
        )

    def _record_track(self, found: Analysed) -> None:
        if found.seconds is not None:
            self.db.execute(
                "INSERT OR IGNORE INTO tracks VALUES (?, ?, ?, ?)",
                [self.size(), found.track, found.seconds, found.former_id],
            )
        for kind, values in found.features.items():
            if isinstance(values, Failed):
                self._record_gap(kind, found.track, values)
            else:
                row = [kind, found.track, FEATURES[kind].version, values]
                self.db.execute("INSERT OR IGNORE INTO features VALUES (?, ?, ?, ?)", row)
                self.db.execute("DELETE FROM gaps WHERE kind = ? AND track = ?", row[:2])

    def _record_gap(self, kind: str, track: TrackId, failure: Failed) -> None:
        self.db.execute(
            """INSERT OR REPLACE INTO gaps SELECT ?1, ?2, ?3, ?4
               WHERE NOT EXISTS (SELECT 1 FROM features WHERE kind = ?1 AND track = ?2)""",
            [kind, track, printable(failure.reason), _retry_at(failure)],
        )

    def _settle(self, kinds: Sequence[str], files: str, arguments: Sequence[object] = ()) -> None:
        """Give the `files` that have been read the state that follows from their tracks' features and gaps."""
        own = f"track = files.track AND kind IN ({_quoted(kinds)})"
        self.db.execute(
            f"""UPDATE files SET reason = (SELECT reason FROM gaps WHERE {own}), state =
                    CASE {len(kinds)} - (SELECT count(*) FROM features WHERE {own})
                    WHEN 0 THEN {ANALYSED} WHEN (SELECT count(*) FROM gaps WHERE {own}) THEN {LACKING}
                    ELSE {PENDING} END
                WHERE +track NOT NULL AND {files}""",
            arguments,
        )

    def _folder_id(self, root: str, relative: str, path: str) -> int:
        encoded = [os.fsencode(name) for name in (root, relative, path)]
        self.db.execute("INSERT OR IGNORE INTO folders (root, relative, path) VALUES (?, ?, ?)", encoded)
        return int(self.db.execute("SELECT id FROM folders WHERE root = ? AND path = ?", encoded[::2]).fetchone()[0])

    def _record_file(
        self,
        folder: int,
        relative: str,
        stamp: str,
        part: cue.Part,
        added: float,
        *,
        loose: bool = False,
        failure: str | None = None,
    ) -> list[int]:
        """Returns its number, if it is new or changed and has no track."""
        name = os.fsencode(os.path.basename(relative))
        sheet = json.dumps(part.tags) if any(part.tags) else None
        stamp = f"{stamp} {part.end_s} {sheet}" if sheet else f"{stamp} {failure}" if failure else stamp
        # One that is back may have failed only because it was gone.
        known = self.db.execute(
            f"""UPDATE files SET away = 0, state = iif(state = {FAILED} AND retry_at <= ?, {PENDING}, state)
                WHERE folder = ? AND name = ? AND start_s = ? AND stamp = ?""",
            [time.time(), folder, name, part.start_s, stamp],
        )
        if known.rowcount:
            return []
        (path,) = self.db.execute("SELECT path FROM folders WHERE id = ?", [folder]).fetchone()
        excluded = not loose and self._exclusions.match(relative_path(path, name), relative, Tags())
        state = FAILED if failure else PENDING
        # A changed file keeps its track until it has been read again, so retagging never interrupts it.
        self.db.execute(
            """INSERT INTO files (folder, name, start_s, end_s, stamp, turn, loose, excluded, cue, state, reason, added)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (folder, name, start_s) DO UPDATE SET
               end_s = excluded.end_s, stamp = excluded.stamp, excluded = excluded.excluded, cue = excluded.cue,
               state = excluded.state, reason = excluded.reason, away = 0, retry_at = NULL""",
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
                int(added),
            ],
        )
        file, track = self.db.execute(
            "SELECT id, track FROM files WHERE folder = ? AND name = ? AND start_s = ?", [folder, name, part.start_s]
        ).fetchone()
        return [file] if track is None else []


def _quoted(kinds: Sequence[str]) -> str:
    return ", ".join(f"'{kind}'" for kind in kinds)


def _retry_at(failure: Failed) -> float | None:
    return None if failure.retry_in_s is None else time.time() + failure.retry_in_s
