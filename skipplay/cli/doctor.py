"""skipplay doctor: each check says what is well, or what is wrong and how to mend it."""

import os
import shutil
import sqlite3
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from skipplay import database, extras, places
from skipplay.analysis import model
from skipplay.cli.common import options_in, reach_from_afar
from skipplay.config import file
from skipplay.config.settings import MPD, Settings
from skipplay.drives import PATIENCE_S, Reach, not_answering, on_network
from skipplay.errors import SkipplayError
from skipplay.library import left_out, manifest, scanner
from skipplay.library.index import DamagedIndex, damage_mark, index_file, index_folder, reading
from skipplay.playback.libmpv import load_library
from skipplay.playback.mpv_backend import check_device
from skipplay.protocol import client
from skipplay.stations import directory, roots
from skipplay.stations.store import Store, store_file
from skipplay.text import printable

_WATCH_LIMIT = Path("/proc/sys/fs/inotify/max_user_watches")
_LOW_DISK_BYTES = 50 * 2**20


def run(arguments: Namespace) -> None:
    settings, folders = Settings(), list[str]()

    def config() -> str:
        nonlocal settings
        settings = file.load()
        settings.recipe.check_usable(0)
        return places.config_file() + (
            "" if os.path.exists(places.config_file()) else " is absent, so the defaults hold"
        )

    def stations() -> str:
        with suppress(SkipplayError, OSError, sqlite3.Error), Store() as store:
            folders.extend(roots.library(settings, store).folders)
        _check_writable(store_file())
        with Store() as store:
            store.check_whole()
            store.wait_for_locks(1)
            with store.changing():
                return f"{sum(not station.deleted for station in directory.every(store))} in {store_file()}"

    results = [_report("config", config), _report("SQLite", _sqlite)]
    has_store = _report("stations", stations)
    results += [has_store, _report("index", partial(_index, settings))]
    with suppress(SkipplayError, OSError, sqlite3.Error), reading(index_folder(settings)) as index:
        for note in left_out.notes(index, settings):
            print(printable(f"{'note':6}{'index':10}{note}"), flush=True)
    reaches = reach_from_afar(folders)  # it forks, so it comes before mpv's threads
    results += [_report("library", partial(_root, root, reach)) for root, reach in reaches.items()] or [
        _report("library", lambda: "none yet; run skipplay index DIR" if has_store else "not known without the store")
    ]
    results += [_report("watching", partial(_watches, [root for root in folders if reaches[root] is Reach.THERE]))]
    results += [_report("model", _model)]
    if _player(arguments, settings) == MPD:
        results += [_report("MPD", partial(_mpd, settings, folders))]
    else:
        results += [_report("libmpv", _libmpv)]
        results += [_report("sound", partial(_sound, settings))] if results[-1] else []
    results += [_report("daemon", _daemon)]
    if not all(results):
        sys.exit(1)


def _report(name: str, check: Callable[[], str]) -> bool:
    try:
        well, finding = True, check()
    except (SkipplayError, OSError) as error:
        well, finding = False, str(error)
    except sqlite3.Error as error:
        well, finding = False, database.explained(error).replace(", or run skipplay doctor", "")
    print(printable(f"{'ok  ' if well else 'FAIL'}  {name:9} {finding}"), flush=True)
    return well


def _sqlite() -> str:
    database.check_version()
    return sqlite3.sqlite_version


def _model() -> str:
    if model.trouble() == model.NOT_INSTALLED:
        return f"{model.NOT_INSTALLED}; g1c+ works without it"
    model.read()
    return model.weights_file()


def _player(arguments: Namespace, settings: Settings) -> str:
    if arguments.player is None and client.is_running():
        return str(client.send(["status"])["status"].get("player"))
    return settings.changed(options_in(arguments)).player


def _mpd(settings: Settings, library: list[str]) -> str:
    extras.require("mpd", "playing through MPD")
    from skipplay.playback.mpd import folder, link

    connection, address = link.connect(settings.host)
    try:
        music = folder.find(connection, settings.music_folder, library)
        stickers = "" if "sticker" in connection.commands() else "; with no sticker_file, the like sticker does nothing"
        return f"{connection.mpd_version} at {address}, with its music in {music}{stickers}"
    finally:
        link.hang_up(connection)


def _libmpv() -> str:
    return "API {}.{}".format(*load_library().MPV_VERSION)


def _sound(settings: Settings) -> str:
    check_device(settings.audio_output)
    return f"the output {settings.audio_output} opens"


def _check_writable(path: str) -> None:
    """Before anything else, since SQLite cannot so much as read on a disk that it cannot write."""
    folder = next(str(parent) for parent in Path(path).parents if parent.exists())
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(bytes(4096))
            probe.write(bytes(4096))  # the first may have been cut short with no error
    except OSError as error:
        raise SkipplayError(
            f"cannot write in {folder}: {error.strerror}; free some space, or make it writable"
        ) from None
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise SkipplayError(f"{path} is read-only; make it writable")
    if shutil.disk_usage(folder).free < _LOW_DISK_BYTES:
        raise SkipplayError(f"the disk that holds {folder} is nearly full; free some space")


def _index(settings: Settings) -> str:
    folder = index_folder(settings)
    _check_writable(index_file(folder))
    if os.path.exists(index_file(folder)):
        with closing(sqlite3.connect(index_file(folder))) as connection:
            if not database.is_whole(connection):
                places.private_file(damage_mark(folder))
    if os.path.exists(damage_mark(folder)):
        raise DamagedIndex
    with reading(folder) as index:
        if manifest.listed(index) != manifest.intact(index):
            raise SkipplayError(f"files in {folder} are damaged; skipplay index builds them again")
        return str(index.counts())


def _root(root: str, reach: Reach) -> str:
    if reach is Reach.HANGING:
        raise SkipplayError(not_answering([root]))
    if not any(changed.folder.stamps for batch in _batches([root]) for changed in batch.changed):
        state = "holds no music that can be read" if os.path.isdir(root) else "is missing"
        raise SkipplayError(f"{root} {state}; mount its drive, or run skipplay library remove {root}")
    return root + (" is on a network mount, so it is polled" if on_network(root) else "")


def _batches(folders: list[str]) -> Iterator[scanner.Batch]:
    with closing(scanner.start(folders, None, {}, PATIENCE_S)) as batches:
        while not batches.finished:
            for batch in batches.take(None):
                if batch.hanging:
                    raise SkipplayError(not_answering(batch.hanging))
                yield batch


def _watches(folders: list[str]) -> str:
    if not _WATCH_LIMIT.exists():
        return "this system has no limit to check"
    needed, limit = sum(len(batch.seen) for batch in _batches(folders)), int(_WATCH_LIMIT.read_text())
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
