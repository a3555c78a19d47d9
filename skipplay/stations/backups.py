"""Copying stations.db out and back in. Both are safe while the music plays."""

import os
import shutil
import sqlite3
import tempfile
import time
from contextlib import closing, suppress

from skipplay import database, places
from skipplay.errors import SkipplayError
from skipplay.stations import directory
from skipplay.stations.schema import MIGRATIONS
from skipplay.stations.store import Store, remove_log, store_file


def back_up(path: str) -> None:
    """It replaces an earlier backup, and no other file."""
    path = os.path.realpath(path)
    if path == os.path.realpath(store_file()):
        raise SkipplayError(f"{path} is the store itself; choose another name for the backup")
    is_replaceable = os.path.isfile(path) and (not os.path.getsize(path) or _stations_in(path) is not None)
    if os.path.exists(path) and not is_replaceable:
        raise SkipplayError(f"{path} exists and is not a backup; choose another name")
    if not os.path.exists(store_file()):
        raise SkipplayError(f"there is no {store_file()} to back up; skipplay restore FILE brings one back")
    with Store() as store:
        store.check_whole()  # or a good backup would make way for a bad one
        if os.path.exists(path) and _stations_in(path) and not directory.every(store):
            raise SkipplayError(f"the store is empty and {path} is not; choose another name, or restore that file")
        try:
            database.copy(store.db, path)
        except OSError as error:
            raise SkipplayError(f"cannot write {path}: {error.strerror}; choose another place") from None


def restore(path: str) -> str:
    """Returns what it did. The file is only read, and nothing changes unless it is a whole store."""
    if not os.path.isfile(path):
        raise SkipplayError(f"there is no file {path}; name one that skipplay backup wrote")
    if os.path.exists(store_file()) and os.path.samefile(path, store_file()):
        raise SkipplayError(f"{path} is the store itself; name a backup")
    if _stations_in(path) is None:
        raise SkipplayError(f"{path} is damaged, or not a backup of stations.db; name one that skipplay backup wrote")
    with tempfile.TemporaryDirectory(dir=places.private(places.state_folder())) as folder:
        checked = os.path.join(folder, os.path.basename(path))
        _copy_files(path, checked)
        with closing(sqlite3.connect(checked)) as db:
            if not database.is_whole(db):
                raise SkipplayError(f"{path} is damaged, so nothing was restored; try an earlier backup")
            if database.format_of(db) > len(MIGRATIONS):
                raise SkipplayError(
                    f"{path} was written by a newer skipplay, so nothing was restored; upgrade skipplay"
                )
        with closing(database.connect(checked, MIGRATIONS)) as db:
            db.execute("PRAGMA journal_mode = WAL")
        aside = _set_aside() if os.path.exists(store_file()) else None
        remove_log(store_file())
        os.replace(checked, store_file())
    return f"restored {path}" + (f"; the store as it was is {aside}" if aside else "")


def _stations_in(path: str) -> int | None:
    """None if it is no store."""
    with suppress(sqlite3.Error), closing(database.connect_to_read(path)) as db:
        if database.format_of(db):
            return int(db.execute("SELECT count(*) FROM stations").fetchone()[0])
    return None


def _set_aside() -> str:
    stamp = time.strftime("%Y%m%d-%H%M%S")
    descriptor, aside = tempfile.mkstemp(".db", f"stations.before-{stamp}-", places.state_folder())
    os.close(descriptor)
    try:
        with Store() as store:
            database.copy(store.db, aside)
    except (SkipplayError, sqlite3.DatabaseError):  # what cannot be read is kept byte for byte
        _copy_files(store_file(), aside)
    return aside


def _copy_files(source: str, target: str) -> None:
    for suffix in ("", "-wal"):
        if os.path.exists(source + suffix):
            shutil.copyfile(source + suffix, places.private_file(target + suffix))
