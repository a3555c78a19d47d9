"""How good a measure's neighbours are, with no listener (thesis §2.2.7 and §2.3.2)."""

from typing import Any

import numpy as np

from skipplay.arrays import Floats, Ints
from skipplay.evaluation.collection import Collection
from skipplay.similarity.distances import batches

NEIGHBOURS = (1, 5, 10, 20)
SHARES = {
    "precision_at_10": "precision at 10, with artist filter",
    "r_precision": "R-precision, with artist filter",
    "orphans": "tracks in nobody's top ten",
    "triangle_inequality": "triangles that obey the inequality",
}
_TRIANGLES = 150_000


def scores(collection: Collection) -> dict[str, Any]:
    distances, genres, size = collection.distances, collection.genres, len(collection.genres)
    plain, filtered, r_precision = [], [], []
    for rows in batches(np.arange(size), size):
        plain.append(_ranked(distances[rows], rows[:, None] == np.arange(size))[:, : max(NEIGHBOURS)])
        same_artist = collection.artists[rows, None] == collection.artists
        order = _ranked(distances[rows], same_artist)
        filtered.append(order[:, : max(NEIGHBOURS)])
        relevant = (order >= 0) & (genres[order] == genres[rows, None])
        count = relevant.sum(axis=1)
        hits = (relevant & (np.arange(size) < count[:, None])).sum(axis=1)
        r_precision.append(hits[count > 0] / count[count > 0])
    nearest, by_others = np.concatenate(plain), np.concatenate(filtered)
    top_ten = nearest[:, :10]
    appearances = np.bincount(top_ten[top_ten >= 0], minlength=size)
    confusion = np.zeros((len(collection.genre_names),) * 2, int)
    np.add.at(confusion, (genres, genres[by_others[:, 0]]), by_others[:, 0] >= 0)
    return {
        "accuracy": {str(k): _accuracy(by_others[:, :k], genres) for k in NEIGHBOURS},
        "accuracy_unfiltered": {str(k): _accuracy(nearest[:, :k], genres) for k in NEIGHBOURS},
        "precision_at_10": _share((by_others[:, :10] >= 0) & (genres[by_others[:, :10]] == genres[:, None])),
        "r_precision": _share(np.concatenate(r_precision)),
        "orphans": _share(appearances == 0),
        "largest_hub": int(appearances.max()),
        "triangle_inequality": _triangles(distances),
        "confusion": {"genres": collection.genre_names, "counts": confusion.tolist()},
    }


def _ranked(rows: Floats, barred: Any) -> Ints:
    """Each row's tracks, nearest first, then -1 for each that is barred."""
    order = np.argsort(np.where(barred, np.inf, rows), axis=1, kind="stable")
    return np.where(np.take_along_axis(barred, order, axis=1), -1, order)


def _accuracy(neighbours: Ints, genres: Ints) -> float:
    """By majority; a tie goes to the genre of the nearer track."""
    votes = np.zeros((len(genres), genres.max() + 1))
    for rank, column in enumerate(neighbours.T):
        votes[np.arange(len(genres)), genres[column]] += (column >= 0) * (1 + 0.5 ** (rank + 2))
    return _share((votes.argmax(axis=1) == genres) & votes.any(axis=1))


def _triangles(distances: Floats) -> float:
    """The share of random triangles whose longest side is at most the sum of the other two."""
    a, b, c = np.random.default_rng(0).integers(len(distances), size=(3, _TRIANGLES))
    sides = np.sort([distances[a, b], distances[b, c], distances[a, c]], axis=0)[:, (a != b) & (b != c) & (a != c)]
    return _share(sides[2] <= (sides[0] + sides[1]) * (1 + 1e-6))


def _share(values: Any) -> float:
    return round(float(np.mean(values)), 4) if np.size(values) else 0
