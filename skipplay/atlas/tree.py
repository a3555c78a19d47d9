"""Artists in overlapping groups: one-dimensional maps of five nodes, one below another (§3.3.3)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack

from skipplay.arrays import Floats, Ints
from skipplay.artists import terms
from skipplay.atlas import som
from skipplay.atlas.labels import Label, Labeller
from skipplay.atlas.library import Library
from skipplay.library import points
from skipplay.library.index import reading
from skipplay.similarity.embedding import principal_axes

NODES = 5
OVERLAP = 0.2
_SMALLEST_TO_SPLIT = 7
_NAMED = 3
_TEXT_WEIGHT = 0.7
_TEXT_SAMPLE = 1000
_TEXT_DIRECTIONS = 24


class Tree:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.roster, self.labeller = self.library.roster, Labeller(self.library)
        sound = points.reduced(self.roster.sounds)
        self.points = np.hstack([sound, _TEXT_WEIGHT * _text_points(self.library)])
        self.root = Group(self, Label("everything", [], []), np.arange(len(self.roster)), len(self.roster))

    def names(self, artists: Ints) -> list[str]:
        with reading(self.library.snapshot.folder) as index:
            return self.roster.names(index, artists)


@dataclass(frozen=True, eq=False)
class Group:
    tree: Tree
    label: Label
    artists: Ints  # most typical first
    own: int  # how many of them; the rest are at home in another group

    @property
    def sample(self) -> str:
        """A few of its names."""
        return ", ".join(self.tree.names(self.artists[:_NAMED])) + (", …" if len(self.artists) > _NAMED else "")

    @cached_property
    def seeds(self) -> list[int]:
        return self.tree.library.seeds(self.tree.roster.tracks_of(self.artists[: self.own]), self.label.genres)

    def one_by_one(self) -> list["Group"]:
        """Each artist as a group."""
        names = self.tree.names(self.artists)
        return [Group(self.tree, Label(name, [], []), self.artists[at : at + 1], 1) for at, name in enumerate(names)]

    @cached_property
    def children(self) -> list["Group"]:
        """Worked out when first opened, so that a large tree costs only what is looked at."""
        if len(self.artists) < _SMALLEST_TO_SPLIT:
            return []
        at = self.tree.points[self.artists]
        (model,) = som.train([at], (1, NODES), final_radius=0.3)
        home = som.best_units(at, model)[:, 0]
        groups, sizes = [], []
        for node in np.unique(home):
            away = np.linalg.norm(at - model[node], axis=1)
            sizes.append(own := int(np.count_nonzero(home == node)))
            groups.append(self.artists[np.lexsort((away, home != node))[: round((1 + OVERLAP) * own)]])
        if max(map(len, groups)) >= len(self.artists):  # all alike
            return []
        own_tracks = [self.tree.roster.tracks_of(group[:own]) for group, own in zip(groups, sizes, strict=True)]
        return [
            Group(self.tree, *each) for each in zip(self.tree.labeller.labels(own_tracks), groups, sizes, strict=True)
        ]


def _text_points(library: Library) -> Floats:
    """From their texts and their genre tags. An artist with neither lies at the centre, grouped by sound."""
    roster, traits = library.roster, library.traits
    tags = csr_array(roster.members @ traits.tagged)
    tags.data *= terms.MENTIONS / roster.sizes.repeat(np.diff(tags.indptr))
    weights = terms.weighted(hstack([library.written.frequency, tags], format="csr"))
    written = np.flatnonzero(abs(weights).sum(axis=1))
    if not len(written):
        return np.zeros((len(roster), 0), np.float32)
    sample = weights[written[:: 1 + len(written) // _TEXT_SAMPLE]].toarray()
    axes = principal_axes(sample - sample.mean(axis=0), _TEXT_DIRECTIONS)
    projected: Floats = weights @ axes
    projected[written] -= sample.mean(axis=0) @ axes
    return projected
