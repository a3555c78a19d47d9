"""Names for groups of tracks: true of each group, and different from one another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from skipplay.arrays import Floats, Ints
from skipplay.artists import terms
from skipplay.atlas.library import Library
from skipplay.query.vocabulary import squeezed

_MORE_WORDS = 2
# The share of a group that a word must describe. A quarter of any library is called calm, or loud.
_LEAST_OF_GENRE, _LEAST_OF_OTHER, _LEAST_TO_TELL_APART = 0.2, 0.45, 0.3
_LEAST_MERIT = 0.15  # of the best word's
_STANDS_OUT = 1.2  # times its mean share in all the groups
_MOOD_WORTH = 0.5  # beside a genre
_OFTEN = 0.25  # as often as a text's commonest term


class Label(NamedTuple):
    name: str
    more: list[str]
    genres: list[int]  # the columns of the library's traits that it names

    def __str__(self) -> str:
        return ", ".join([self.name, *self.more])


class Labeller:
    def __init__(self, library: Library) -> None:
        traits, written = library.traits, library.written
        self._held, self._credits = library.described, library.roster.members.T.tocsr()
        known = {squeezed(word): at for at, word in enumerate(traits.words)}
        self.words = list(traits.words)
        for word in written.words:
            if known.setdefault(squeezed(word), len(self.words)) == len(self.words):
                self.words.append(word)
        added = self.words[len(traits.words) :]
        self._is_genre = np.append(traits.is_genre, np.zeros(len(added), bool))
        self._worth = np.append(np.where(traits.is_genre, 1, _MOOD_WORTH), _MOOD_WORTH * terms.worth(added))
        columns = np.array([known[squeezed(word)] for word in written.words], np.int32)
        self._said = _said_often(written.frequency, columns, len(self.words))

    def labels(self, groups: Sequence[Ints]) -> list[Label]:
        """Each group is some of the library's tracks."""
        shares = self._shares(groups)
        is_true = shares >= np.where(self._is_genre, _LEAST_OF_GENRE, _LEAST_OF_OTHER)
        merits = terms.merits(shares * self._worth) * is_true
        ranked = [[at for at in np.argsort(-merit, kind="stable")[:8].tolist() if merit[at] > 0] for merit in merits]
        heads = [self._head(share, best) for share, best in zip(shares, ranked, strict=True)]
        stands_out = self._is_genre | (shares > _STANDS_OUT * shares.mean(axis=0)) | (len(groups) == 1)
        is_telling = stands_out & (merits > _LEAST_MERIT * merits.max(axis=1, keepdims=True, initial=0))
        labels = list[Label]()
        for group, head in enumerate(heads):
            namesakes = [other for other, each in enumerate(heads) if each == head and other != group]
            name, used = self._name(head, shares[group], shares[namesakes], {label.name for label in labels})
            more = [at for at in ranked[group] if at not in used and is_telling[group, at]][:_MORE_WORDS]
            labels.append(
                Label(name, [self.words[at] for at in more], [at for at in used + more if self._is_genre[at]])
            )
        return labels

    def _shares(self, groups: Sequence[Ints]) -> Floats:
        """Groups x words: the share of its tracks that the word describes, or that are by artists it is said of."""
        sizes = np.array([len(group) for group in groups])
        members = csr_array(
            (np.repeat(1 / sizes, sizes).astype(np.float32), np.concatenate(groups), np.append(0, sizes.cumsum())),
            (len(groups), self._held.shape[0]),
        )
        shares: Floats = (members @ self._credits @ self._said).toarray().clip(max=1)
        described = shares[:, : self._held.shape[1]]
        np.maximum(described, (members @ self._held).toarray(), out=described)
        return shares

    def _head(self, share: Floats, ranked: list[int]) -> int | None:
        """The commonest genre; or else the word that sets the group apart most."""
        genres = share * self._is_genre
        return int(genres.argmax()) if genres.max(initial=0) >= _LEAST_OF_GENRE else next(iter(ranked), None)

    def _name(self, head: int | None, share: Floats, namesakes: Floats, taken: set[str]) -> tuple[str, list[int]]:
        """With the words in it. Beside namesakes, it gains the word in which it most exceeds them."""
        name, used = ("mixed", []) if head is None else (self.words[head], [head])
        if not len(namesakes):
            return name, used
        excess = (share - namesakes.mean(axis=0)) * (share >= _LEAST_TO_TELL_APART)
        for at in np.argsort(-excess, kind="stable")[:8].tolist():
            qualifies = self._is_genre[used].all() and not self._is_genre[at] and not self.words[at].endswith("vocals")
            longer = f"{self.words[at]} {name}" if qualifies else f"{name} & {self.words[at]}"
            if excess[at] > 0 and at != head and name not in self.words[at] and longer not in taken:
                return longer, [*used, at]
        numbered = (name, *(f"{name} {number}" for number in range(2, len(namesakes) + 2)))
        return next(each for each in numbered if each not in taken), used


def _said_often(frequency: csr_array, columns: Ints, width: int) -> csr_array:
    """Artists x words, 1 where their text dwells on it."""
    artists = np.repeat(np.arange(frequency.shape[0]), np.diff(frequency.indptr))
    most = np.zeros(frequency.shape[0], np.float32)
    np.maximum.at(most, artists, frequency.data)
    often = frequency.data >= _OFTEN * most[artists]
    return csr_array(
        (np.ones(np.count_nonzero(often), np.float32), (artists[often], columns[frequency.indices[often]])),
        (frequency.shape[0], width),
    )
