"""Which folders make up the library."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from skipplay import places
from skipplay.config.settings import MPD, Settings
from skipplay.errors import SkipplayError
from skipplay.library.scan import audio_files
from skipplay.stations.store import Store


class Roots(NamedTuple):
    folders: tuple[str, ...]
    note: str | None = None  # says which folder was taken, when none had been named


def checked(folders: Iterable[str], cwd: str) -> list[str]:
    paths = [places.typed(folder, cwd) for folder in folders]
    for path in paths:
        if not os.path.isdir(path):
            raise SkipplayError(f"the library {path} is not a folder; name the folder that holds your music")
    return paths


def remembered(store: Store) -> list[str]:
    return [os.fsdecode(path) for (path,) in store.db.execute("SELECT path FROM folders ORDER BY rowid")]


def remember(store: Store, paths: Iterable[str]) -> None:
    known = remembered(store)
    if new := [[os.fsencode(path)] for path in paths if path not in known]:
        with store.changing():
            store.db.executemany("INSERT OR IGNORE INTO folders VALUES (?)", new)


def forget(store: Store, path: str) -> bool:
    with store.changing():
        return bool(store.db.execute("DELETE FROM folders WHERE path = ?", [os.fsencode(path)]).rowcount)


def library(settings: Settings, store: Store, seed_folder: str | None = None) -> Roots:
    if settings.player == MPD and settings.music_folder:
        return Roots((settings.music_folder,))
    if named := tuple(dict.fromkeys([*settings.library, *remembered(store)])):
        return Roots(named)
    import platformdirs

    music = platformdirs.user_music_dir()
    # A desktop with no music folder points that setting at the home folder.
    if os.path.normpath(music) != os.path.expanduser("~") and any(audio_files(music)):
        return Roots((music,), f"the library is your music folder, {music}; name another with --library DIR")
    if seed_folder:
        return Roots(
            (seed_folder,),
            f"the library is the seed's folder, {seed_folder}, for this run; name one with --library DIR",
        )
    return Roots(())
