"""An output is made again only when something that it is made from has changed. This imports no NumPy."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from skipplay.config.settings import Settings
from skipplay.library import manifest, nfo_files, shown
from skipplay.library.index import index_folder, reading


def kept(name: str, settings: Settings, make: Callable[[], bytes]) -> bytes:
    made_from = _sources(settings)
    if (output := shown.output(name, made_from)) is None:
        shown.keep_output(name, made_from, output := make())
    return output


def _sources(settings: Settings) -> str:
    code = max(file.stat().st_mtime_ns for file in Path(__file__).parent.iterdir() if file.is_file())
    with reading(index_folder(settings)) as index:
        library = manifest.intact(index), sorted(nfo_files.stamps(index).items())
    return hashlib.sha256(repr((code, settings, library)).encode()).hexdigest()
