"""A labelled collection analysed by the player's own indexer, apart from the listener's library."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from skipplay.arrays import Floats, Ints
from skipplay.config.settings import Settings
from skipplay.errors import SkipplayError
from skipplay.evaluation.labels import Entry
from skipplay.library import names, snapshot
from skipplay.library.index import index_folder, reading
from skipplay.library.indexer import Pass
from skipplay.library.progress import Progress
from skipplay.library.track import Place, Track
from skipplay.radio.catalog import Catalog
from skipplay.similarity.distances import smoothed, square


@dataclass(frozen=True)
class Collection:
    distances: Floats
    catalog: Catalog  # from the files' own tags
    genre_names: list[str]
    genres: Ints
    artists: Ints  # from the labels; a track with none is its own artist
    left_out: list[str]
    smooth: Floats | None = None  # where the measure has such a form


def defaults_with_analysis_of(settings: Settings) -> Settings:
    """How the listener has tuned the player must not move a score."""
    kept = ("excerpts", "excerpt_seconds", "jobs", "weights", "model_trouble")
    return replace(Settings(), matrix_budget_mib=0, **{name: getattr(settings, name) for name in kept})


@contextmanager
def workspace(cache: str | None) -> Iterator[str]:
    if cache:
        yield os.path.join(cache, "skipplay-eval")
    else:
        with tempfile.TemporaryDirectory(prefix="skipplay-eval-") as folder:
            yield folder


def index_entries(
    entries: Sequence[Entry], settings: Settings, workspace: str, report: Callable[[Progress], None]
) -> tuple[snapshot.Snapshot, list[Entry], Ints, list[str]]:
    """The snapshot, the entries in it, their slots, and why the others are not. The indexer gets only the paths."""
    paths = [entry.path for entry in entries]
    # One index for each set of files, since the embedding is fitted to all that an index holds.
    digest = hashlib.sha256(os.fsencode("\0".join(paths))).hexdigest()[:12]
    folder = os.path.join(workspace, f"{digest}-{os.path.basename(index_folder(settings))}")
    Pass(folder, settings, None, seeds=[Track(Place(path)) for path in paths], blind=True).run(report)
    with reading(folder) as index:
        loaded = snapshot.load(index, settings.recipe)
        slots = loaded.slots(next((track.id for track in index.at(path)), None) for path in paths)
        left_out = [f"{path}: {index.failure(path)}" for path, slot in zip(paths, slots, strict=True) if slot < 0]
    kept = [entry for entry, slot in zip(entries, slots, strict=True) if slot >= 0]
    if len(kept) < 2:
        raise SkipplayError(f"too few files could be analysed ({'; '.join(left_out[:1])}); check the collection")
    return loaded, kept, slots[slots >= 0], left_out


def artist_keys(entries: Sequence[Entry]) -> Ints:
    return np.array([names.key(entry.artist) or names.key(entry.path) for entry in entries])


def analyse(
    entries: Sequence[Entry], settings: Settings, workspace: str, report: Callable[[Progress], None]
) -> Collection:
    loaded, kept, slots, left_out = index_entries(entries, settings, workspace, report)
    genre_names, genres = np.unique([entry.genre for entry in kept], return_inverse=True)
    catalog = replace(loaded.catalog.subset(slots), available=np.ones(len(slots), bool))
    plain = smoothed(loaded.distances)
    return Collection(
        square(loaded.distances, slots),
        catalog,
        genre_names=genre_names.tolist(),
        genres=genres,
        artists=artist_keys(kept),
        left_out=left_out,
        smooth=None if plain is loaded.distances else square(plain, slots),
    )
