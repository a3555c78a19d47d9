"""Text to counted terms, their tf-idf weights (§2.5.2), and the terms that set a group apart (§3.3.4)."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from skipplay.arrays import Floats
from skipplay.query import vocabulary

MENTIONS = 10  # that a genre, a style or a mood tag counts as
_OUTSIDE_DICTIONARY = 0.4
_MOST_TERMS = 300  # of one text; as in the thesis, the rare ones go
# The thesis's dictionary (§3.3.4.2), with one name for each way to say a thing.
_DICTIONARY = {
    **{kind: kind for word in vocabulary.GENRES.values() for kind in word.tags},
    **{phrase.replace("-", " "): name for phrase, (field, name) in vocabulary.PHRASES.items() if field == "genre"},
    **{name: name for name in vocabulary.MOODS},
}
DICTIONARY = frozenset(_DICTIONARY.values())
_PHRASES = sorted((phrase for phrase in _DICTIONARY if not phrase.isalpha()), key=len, reverse=True)
_TERM = re.compile(rf"\b(?:{'|'.join(map(re.escape, _PHRASES))})\b|[^\W\d_]{{3,}}")
_CONTRACTION = re.compile(r"\b\w{1,7}n['\u2019]t\b")
_STOP_WORDS = frozenset(
    """about according across after again against all along also although among and another any are around back became
    because become been before began being between both but called came can could did does down during each early end
    even few first following for former found four from had has have her him his how however including into its itself
    january february march april june july august september october november december just known last late later like
    long made make many may more most much named never new next not now off often once one only other our out over own
    part said same second see set several she should since some still such than that the their them then there these
    they third this those though three through time too took two under until use used very was way well went were what
    when where which while who whose why will with within without would year years you
    album albums artist artists band bands born career discography external featured formed further group links member
    members music musical musician musicians number performed played record recorded recording recordings records
    references release released single singles song songs studio title titled tour track tracks work""".split()
)


def counted(text: str) -> Counter[str]:
    found = _TERM.findall(_CONTRACTION.sub("", text.lower()).replace("-", " "))
    counts = Counter(_DICTIONARY.get(term, term) for term in found if term not in _STOP_WORDS)
    return Counter(dict(counts.most_common(_MOST_TERMS)))


def of_tag(tag: str) -> str:
    return _DICTIONARY.get(tag.lower().replace("-", " "), tag.lower())


def worth(terms: Iterable[str]) -> Floats:
    """In a description, where a word for music counts for more than a name or a place."""
    return np.array([1 if term in DICTIONARY else _OUTSIDE_DICTIONARY for term in terms], np.float32)


def weighted(frequency: csr_array) -> csr_array:
    """Artists x terms, by eq. 2.43 and at unit length, so that a product of two rows is their cosine."""
    lengths = np.diff(frequency.indptr)
    holders = np.bincount(frequency.indices, minlength=frequency.shape[1]).clip(1)
    rarity = np.log2(max(1, np.count_nonzero(lengths)) / holders).astype(np.float32)
    weights = csr_array(frequency, copy=True)
    weights.data = (1 + np.log2(frequency.data.clip(1))) * rarity[frequency.indices]
    weights.data /= np.sqrt(weights.power(2).sum(axis=1)).repeat(lengths) + 1e-9
    return weights


def merits(frequency: Floats) -> Floats:
    """Groups x terms: how well a term tells the group from the others, by Lagus and Kaski's measure (eq. 3.8)."""
    share = frequency / frequency.sum(axis=1, keepdims=True).clip(1e-9)
    merit: Floats = share**2 / share.sum(axis=0).clip(1e-9)
    return merit
