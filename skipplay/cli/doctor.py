"""skipplay doctor: each check says what is well, or what is wrong and how to mend it."""

import os
import shutil
import sqlite3
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from skipplay import places
from skipplay.audio import check_device, load_library
from skipplay.config import file
from skipplay.config.settings import Settings
from skipplay.errors import SkipplayError
from skipplay.library import manifest, scan
from skipplay.library.index import index_file, index_folder, reading
from skipplay.library.watch import on_network
from skipplay.protocol import client
from skipplay.stations import roots
from skipplay.stations.store import Store, store_file
from skipplay.text import printable

_WATCH_LIMIT = Path("/proc/sys/fs/inotify/max_user_watches")
_LOW_DISK_BYTES = 50 * 2**20


def run(_: Namespace) -> None:
    settings, folders = Settings(), list[str]()

    def config() -> str:
        nonlocal settings
        settings = file.load()
        settings.recipe.check_usable(0)
        return places.config_file() + (
            "" if os.path.exists(places.config_file()) else " is absent, so the defaults hold"
        )

    def stations() -> str:
        with Store() as store:
            _check_whole(store.db, store_file(), "restore it from a backup, or move it away to start afresh")
            if shutil.disk_usage(store_file()).free < _LOW_DISK_BYTES:
                raise SkipplayError(f"the disk that holds {store_file()} is nearly full; free some space")
            folders.extend(roots.library(settings, store).folders)
            return f"{len(store.stations())} in {store_file()}"

    results = [_report("config", config), _report("libmpv", _libmpv)]
    results += [_report("sound", partial(_sound, settings))] if results[-1] else []
    results += [_report("stations", stations), _report("index", partial(_index, settings))]
    results += [_report("library", partial(_root, root)) for root in folders] or [
        _report("library", lambda: "none yet; run skipplay index DIR")
    ]
    results += [_report("watching", partial(_watches, folders)), _report("daemon", _daemon)]
    if not all(results):
        sys.exit(1)


def _report(name: str, check: Callable[[], str]) -> bool:
    try:
        well, finding = True, check()
    except (SkipplayError, OSError, sqlite3.Error) as error:
        well, finding = False, str(error)
    print(printable(f"{'ok  ' if well else 'FAIL'}  {name:9} {finding}"))
    return well


def _libmpv() -> str:
    return "API {}.{}".format(*load_library().MPV_VERSION)


def _sound(settings: Settings) -> str:
    check_device(settings.audio_output)
    return f"the output {settings.audio_output} opens"


def _check_whole(connection: sqlite3.Connection, path: str, remedy: str) -> None:
    try:
        whole = connection.execute("PRAGMA quick_check").fetchone() == ("ok",)
    except sqlite3.DatabaseError:
        whole = False
    if not whole:
        raise SkipplayError(f"{path} is damaged; {remedy}")


def _index(settings: Settings) -> str:
    folder = index_folder(settings)
    if os.path.exists(index_file(folder)):
        with closing(sqlite3.connect(index_file(folder))) as connection:
            _check_whole(connection, index_file(folder), f"delete {folder} and run skipplay index, which loses nothing")
    with reading(folder) as index:
        if manifest.listed(index) != manifest.intact(index):
            raise SkipplayError(f"files in {folder} are damaged; skipplay index builds them again")
        return ", ".join(f"{count} {name}" for name, count in index.counts()._asdict().items())


def _root(root: str) -> str:
    if not any(scan.audio_files(root)):
        state = "holds no music that can be read" if os.path.isdir(root) else "is missing"
        raise SkipplayError(f"{root} {state}; mount its drive, or run skipplay library remove {root}")
    return root + (" is on a network mount, so it is polled" if on_network(root) else "")


def _watches(folders: list[str]) -> str:
    if not _WATCH_LIMIT.exists():
        return "this system has no limit to check"
    needed, limit = sum(1 for _ in scan.walk(folders)), int(_WATCH_LIMIT.read_text())
    if needed > limit:
        raise SkipplayError(
            f"{needed} folders exceed the limit of {limit}, so they are polled; "
            f"as root, run sysctl fs.inotify.max_user_watches={2 * needed}"
        )
    return f"{needed} folders, of a limit of {limit}"


def _daemon() -> str:
    try:
        status = client.send(["status"])["status"]
    except client.NotRunning:
        return f"not running; its log is {places.log_file()}"
    return f"{status['state']} (process {status['pid']}); its log is {places.log_file()}"
