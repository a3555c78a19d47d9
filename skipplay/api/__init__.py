"""The measures as a library: a file or samples, to features, to distances. See docs/python-api.md."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from skipplay.analysis import model
from skipplay.analysis.container import open_audio
from skipplay.analysis.decode import decode
from skipplay.analysis.features import extract
from skipplay.analysis.sound import RATE, Sound
from skipplay.arrays import Floats
from skipplay.config.settings import CUSTOM, Settings
from skipplay.errors import SkipplayError
from skipplay.library import names
from skipplay.library.embeddings import embedding_of
from skipplay.similarity import learned
from skipplay.similarity.distances import Distances, square
from skipplay.similarity.measures import MEASURES, NEURAL, Measure
from skipplay.similarity.recipe import Recipe

__all__ = ["MEASURES", "RATE", "SkipplayError", "distances", "features"]

Features = Mapping[str, Floats]


def features(
    source: str | os.PathLike[str] | Floats,
    measure: str | Mapping[str, float] = "g1c",
    *,
    excerpts: int = 5,
    excerpt_seconds: float = 6,
) -> Features:
    """What `measure` needs of a file's excerpts, or of all of some mono samples at RATE in [-1, 1].

    A measure is a name, or weights such as `{"g1": 0.7, "sh": 0.3}`.
    """
    kinds = _kinds(_measure(measure, 1))
    if not isinstance(source, np.ndarray):
        with open_audio(os.fspath(source)) as container:
            return extract(decode(container, excerpts=excerpts, excerpt_seconds=excerpt_seconds)[0], kinds)
    if source.ndim != 1 or source.dtype.kind != "f":
        raise SkipplayError(
            f"samples must be one row of floats at {RATE} Hz, not {source.dtype} of shape {source.shape}"
        )
    return extract(Sound([source]), kinds)


def distances(
    tracks: Sequence[Features], measure: str | Mapping[str, float] = "g1c", *, artists: Sequence[str] | None = None
) -> Floats:
    """Tracks x tracks. Weights are normalised on these tracks; g1c+ and neural are fitted to them and `artists`."""
    recipe, ids = _measure(measure, len(tracks)), np.arange(len(tracks))
    if not tracks or any(kind not in track for track in tracks for kind in _kinds(recipe)):
        raise SkipplayError(f"give one or more tracks, each from features(..., {measure!r})")
    if artists is not None and len(artists) != len(tracks):
        raise SkipplayError(f"there are {len(tracks)} tracks but {len(artists)} artists; give one for each")
    tables = {kind: np.array([track[kind] for track in tracks], np.float32) for kind in _kinds(recipe)}
    base = Recipe(recipe, tables)
    result: Distances = base
    if recipe.learned:
        groups = np.array([names.key(artist) for artist in artists or [""] * len(tracks)])
        fitted = np.hstack([tables[kind] for kind in embedding_of(recipe).kinds])
        result = learned.Learned(
            learned.fit(ids, fitted, groups, len(ids)).rows(ids, fitted, groups, base), base, len(ids)
        )
    return square(result, ids)


def _kinds(measure: Measure) -> list[str]:
    return [*measure.kinds, *(["network"] if measure.listens else [])]


def _measure(measure: str | Mapping[str, float], tracks: int) -> Measure:
    changes = {"measure": measure} if isinstance(measure, str) else {"measure": CUSTOM, "weights": dict(measure)}
    settings = Settings().changed(changes)
    if settings.without_model:
        settings = replace(settings, model_trouble=model.trouble())
    if settings.measure == NEURAL.name and settings.model_trouble:
        raise SkipplayError(settings.model_trouble)
    recipe = settings.recipe
    recipe.check_usable(tracks)
    return recipe
