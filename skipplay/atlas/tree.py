"""Artists in overlapping groups: one-dimensional maps of five nodes, one below another (§3.3.3)."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from skipplay.arrays import Floats, Ints
from skipplay.atlas import som, views, words
from skipplay.atlas.atlas import available
from skipplay.config.settings import Settings
from skipplay.library import names
from skipplay.library import snapshot as snapshots
from skipplay.library.index import index_folder, reading
from skipplay.similarity.embedding import principal_axes, unit

NODES = 5
OVERLAP = 0.2
_SMALLEST_TO_SPLIT = 7
_SEEDS = 5
_TEXT_WEIGHT = 0.7
_MOST_TERMS = 1000


class Artist(NamedTuple):
    name: str
    tracks: Ints  # positions among the library's words
    seeds: list[int]  # the ids of its most typical tracks


@dataclass(frozen=True)
class Group:
    label: str
    artists: list[Artist]  # most typical first
    points: Floats
    known: words.Words

    @property
    def seeds(self) -> list[int]:
        return [artist.seeds[0] for artist in self.artists[:_SEEDS]]

    @cached_property
    def children(self) -> list["Group"]:
        """Worked out when first opened, so that a large tree costs only what is looked at."""
        if len(self.artists) < _SMALLEST_TO_SPLIT:
            return []
        (model,) = som.train([self.points], (1, NODES), final_radius=0.3)
        home = som.best_units(self.points, model)[:, 0]
        groups = []
        for node in np.unique(home):
            away = np.linalg.norm(self.points - model[node], axis=1)
            order = np.lexsort((away, home != node))
            groups.append(order[: round((1 + OVERLAP) * np.count_nonzero(home == node))])
        if max(map(len, groups)) >= len(self.artists):  # all alike
            return []
        each = _per_artist(self.artists, len(self.known.tags))
        labels = self.known.labels(words.membership(groups, len(self.artists)) @ each)
        return [
            Group(", ".join(label) or "middling", [self.artists[at] for at in group], self.points[group], self.known)
            for group, label in zip(groups, labels, strict=True)
        ]


def open_tree(settings: Settings) -> Group:
    with reading(index_folder(settings)) as index:
        snapshot = snapshots.load(index, settings.recipe, or_best=True)
        slots = available(snapshot, settings)
        known = words.gather(snapshot, index, slots)
    points, ids = views.own(snapshot, slots), snapshot.ids[slots]
    by_name: dict[str, list[int]] = {}
    for at, tags in enumerate(known.tags):  # with no artist, a track stands for itself
        by_name.setdefault(tags.artists[0] if tags.artists else tags.title, []).append(at)
    merged: dict[int, tuple[str, list[int]]] = {}
    for name, tracks in sorted(by_name.items()):
        merged.setdefault(names.key(name), (name, []))[1].extend(tracks)
    artists = []
    for name, tracks in merged.values():
        typical = np.argsort(-points[tracks] @ points[tracks].mean(axis=0))[:3]
        artists.append(Artist(name, np.array(tracks), ids[tracks][typical].tolist()))
    each = _per_artist(artists, len(slots))
    text = _text_points((each @ known.counts)[:, : known.written])
    return Group("everything", artists, np.hstack([unit(each @ points), _TEXT_WEIGHT * text]), known)


def _per_artist(artists: list[Artist], tracks: int) -> csr_array:
    """Artists x tracks, averaging over each artist's tracks."""
    members = words.membership([artist.tracks for artist in artists], tracks)
    return csr_array(members / members.sum(axis=1)[:, None], dtype=np.float32)


def _text_points(frequency: csr_array) -> Floats:
    """tf-idf with cosine normalisation (eq. 2.43). An artist with no text lies at the centre, grouped by sound."""
    holders = (frequency > 0).sum(axis=0)
    shared = [term for term in np.argsort(-holders)[:_MOST_TERMS] if holders[term] > 1]
    if not shared:
        return np.zeros((frequency.shape[0], 0), np.float32)
    counts = 10 * frequency[:, shared].toarray()  # a tag counts as ten mentions
    weights = np.where(counts > 0, 1 + np.log2(counts.clip(1)), 0) * np.log2(len(counts) / holders[shared])
    points = unit(weights).astype(np.float32)
    has_text = points.any(axis=1)
    points[has_text] -= points[has_text].sum(axis=0) / max(1, has_text.sum())
    return points @ principal_axes(points, 24)
