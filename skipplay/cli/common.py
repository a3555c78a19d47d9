"""What the library commands share: settings from options, a progress bar, and a library ready to read."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, BinaryIO

from skipplay.children import Errand
from skipplay.config import file
from skipplay.config.settings import AUTO, LIVE, Settings
from skipplay.drives import Drives, Reach
from skipplay.errors import SkipplayError
from skipplay.library import searchable
from skipplay.library.index import Counts, consult, index_folder, reading
from skipplay.library.indexer import Pass
from skipplay.library.progress import Progress
from skipplay.library.scan import is_audio
from skipplay.library.track import Track
from skipplay.radio.plays import NO_SLOT
from skipplay.similarity.measures import G1C, G1C_PLUS
from skipplay.stations.asking import Asking
from skipplay.stations.store import Store
from skipplay.text import printable, roughly

if TYPE_CHECKING:
    from skipplay.library.snapshot import Snapshot

_ROOT_WAIT_S = 3


def options_in(arguments: Namespace) -> dict[str, str]:
    return {key: value for key in (*LIVE, "player") if isinstance(value := getattr(arguments, key, None), str)}


def settings_from(arguments: Namespace) -> Settings:
    return file.load().changed(options_in(arguments))


def tell(note: str) -> None:
    print(printable(note), file=sys.stderr)


@contextmanager
def bar() -> Iterator[Callable[[str, int, int | None, float | None], None]]:
    """On standard error, if that is a terminal. It takes the work, how much is done of what, and the time left."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich import console, progress

    columns = ("{task.description}", progress.BarColumn(), progress.MofNCompleteColumn(), "{task.fields[left]}")
    # No refresh thread: the workers are forked from this process.
    with progress.Progress(
        *columns,
        console=console.Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as shown:
        task = shown.add_task("scanning", total=None, left="")

        def show(work: str, done: int, total: int | None, left_s: float | None) -> None:
            left = f"{roughly(left_s)} left" if left_s else ""
            shown.update(task, description=work, total=total, completed=done, left=left, refresh=True)

        yield show


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
    """For the indexer."""
    with bar() as show:
        yield lambda now: show(
            "scanning" if now.scanning else "listening" if now.unheard else "analysing",
            max(0, now.counts.found - now.counts.pending - now.unheard),
            now.counts.found or None,
            now.left_s,
        )


def reach_from_afar(paths: Sequence[str]) -> dict[str, Reach]:
    """In a child process, since this one could not end with a thread stuck on a drive."""
    with closing(Errand(_reach_all, paths)) as errand:
        return next(errand.take(None))


def _reach_all(paths: Sequence[str]) -> Iterator[dict[str, Reach]]:
    drives = Drives(patience_s=_ROOT_WAIT_S)
    yield {path: drives.reach(path) for path in paths}


def run_pass(work: Pass) -> Counts:
    with progress_bar() as report:
        return work.run(report)


@contextmanager
def asking(settings: Settings) -> Iterator[Asking]:
    folder = index_folder(settings)
    if consult(folder, searchable.is_behind):
        run_pass(Pass(folder, settings, None, seeds_only=True, quick=True))
    with reading(folder) as index, Store() as store:
        yield Asking(index, store, settings, os.getcwd())


def open_library(
    settings: Settings, tracks: Sequence[Track] = (), *, may_be_empty: bool = False
) -> tuple["Snapshot", list[Track]]:
    """The library under the settings' measure, with `tracks` analysed. Whatever is missing is analysed first."""
    from skipplay.library import snapshot
    from skipplay.stations import handover

    folder = index_folder(settings)
    if settings.model_notice:
        tell(settings.model_notice)
    with reading(folder) as index:
        counts = index.counts()
        settings.recipe.check_usable(counts.found)
        if not counts.analysed + counts.pending and not may_be_empty:
            raise SkipplayError("the library has no analysed tracks; run skipplay index DIR first")
        loaded = snapshot.load(index, settings.recipe)
        if settings.measure == AUTO and len(loaded) < max(
            1, snapshot.coverage(index, G1C_PLUS)
        ):  # nobody waits for the slow stage unasked
            settings = settings.changed({"measure": G1C_PLUS.name})
            loaded = snapshot.load(index, settings.recipe)
        best = max(snapshot.coverage(index, measure) for measure in (G1C_PLUS, G1C))
        behind = len(loaded) < best or (not len(loaded) and counts.found)
    new = [track for track in tracks if loaded.slot(track.id) == NO_SLOT]
    if behind or new:
        if behind:
            tell(f"analysing the library for {settings.recipe.name} first")
        run_pass(Pass(folder, settings, None, seeds=new, seeds_only=not behind))
    with reading(folder) as index:
        loaded = snapshot.load(index, settings.recipe) if behind or new else loaded
        placed = []
        for track in tracks:
            found = index.at_place(track.place) or track
            if loaded.slot(found.id) == NO_SLOT:
                why = index.failure(track.place.path) or "the indexer is busy with another measure"
                raise SkipplayError(f"cannot analyse {track.place.path}: {why}; choose another file")
            placed.append(found)
        with Store() as store:
            handover.follow_library(store, loaded, index)
    return loaded, placed


@contextmanager
def replacing(path: str) -> Iterator[BinaryIO]:
    """Write a file whole or not at all, and never over music."""
    if is_audio(path):
        raise SkipplayError(f"{path} is the name of an audio file; choose another name for the output")
    if os.path.exists(path) and not os.path.isfile(path):  # such as /dev/stdout
        with open(path, "wb") as special:
            yield special
        return
    partial = f"{os.path.realpath(path)}.{os.getpid()}.part"
    try:
        with open(partial, "wb") as out:
            yield out
        os.replace(partial, os.path.realpath(path))
    except OSError as error:
        raise SkipplayError(f"cannot write {path}: {error.strerror}; choose another place") from None
    finally:
        with suppress(OSError):
            os.remove(partial)
