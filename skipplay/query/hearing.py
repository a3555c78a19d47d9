"""How well each track's sound fits a word: 0 for not at all, and up to 1 for the one that fits best."""

from collections.abc import Sequence

import numpy as np

from skipplay.analysis.layout import NETWORK_TAGS, QUALITIES
from skipplay.arrays import Floats, Ints, Mask
from skipplay.library.snapshot import Snapshot
from skipplay.query.vocabulary import Word

# The usual value of each quality in recorded music, and its spread.
_USUAL = {"bass": (1100, 450), "pace": (12.7, 0.9), "brightness": (7.3, 1.4), "loudness": (29, 7)}
_FARTHEST = 2.5  # spreads
_TRUST_UNHEARD = 0.7  # in the qualities alone, beside a track that the network has heard
_MUCH = 0.25  # the share of the library that a matter of degree describes
_MEASURABLE = 0.4  # the qualities' weight in a word that they can stand for alone
_SAMPLE = 4000


def fit(snapshot: Snapshot, word: Word, among: Mask, share: float) -> Floats:
    """A word that is a matter of degree fits this `share` of the tracks `among`. Any other needs the network."""
    measured, heard = _measured(_unusualness(snapshot), word), _heard(snapshot, [word])[0]
    scores: Floats = measured + heard
    if word.least is not None:
        members = np.flatnonzero(among & (scores > word.least))
    else:
        is_heard = ~np.isnan(heard)
        scores = _standardised(scores, among & is_heard)
        if not word.heard.keys().isdisjoint(QUALITIES):
            scores[~is_heard] = _TRUST_UNHEARD * _standardised(measured, among)[~is_heard]
        members = np.flatnonzero(among & ~np.isnan(scores))
        left_out = int(len(members) * (1 - share))
        members = members[np.argpartition(scores[members], left_out)[left_out:]] if len(members) else members
    fits = np.zeros(len(snapshot), np.float32)
    fits[members[np.argsort(scores[members])]] = np.arange(1, len(members) + 1) / (len(members) + 1)
    return fits


def described(snapshot: Snapshot, words: Sequence[Word], slots: Ints) -> Mask:
    """Words x tracks: whether the word can be said of the track, in this library."""
    unusualness, heard = _unusualness(snapshot), _heard(snapshot, words)
    said = np.empty((len(words), len(slots)), bool)
    for row, word in enumerate(words):
        measured = _measured(unusualness, word)
        scores = measured + heard[row]
        said[row] = scores[slots] > (_much(scores) if word.least is None else word.least)
        if word.least is None and sum(abs(word.heard.get(quality, 0)) for quality in QUALITIES) >= _MEASURABLE:
            unheard = np.flatnonzero(np.isnan(scores[slots]))
            said[row, unheard] = measured[slots[unheard]] > _much(measured)
    return said


def _much(scores: Floats) -> float:
    sample = scores[:: 1 + len(scores) // _SAMPLE]
    known = sample[~np.isnan(sample)]
    return float(np.quantile(known, 1 - _MUCH)) if len(known) else np.inf


def _unusualness(snapshot: Snapshot) -> Floats:
    """Tracks x qualities, in spreads."""
    usual, spread = np.array([_USUAL[quality] for quality in QUALITIES], np.float32).T
    unusualness: Floats = ((snapshot.qualities - usual) / spread).clip(-_FARTHEST, _FARTHEST)
    return unusualness


def _measured(unusualness: Floats, word: Word) -> Floats:
    measured: Floats = unusualness @ _weights([word], QUALITIES)[0]
    return measured


def _heard(snapshot: Snapshot, words: Sequence[Word]) -> Floats:
    """Words x tracks. NaN where the network is needed, and has not heard the track."""
    by_tag = _weights(words, NETWORK_TAGS)
    total = np.empty((len(words), len(snapshot)), np.float32)
    heard = snapshot.logits[:] if snapshot.logits and by_tag.any() else np.zeros((0, len(NETWORK_TAGS)), np.float32)
    np.matmul(by_tag, heard.T, out=total[:, : len(heard)])
    total[:, len(heard) :] = np.nan
    total[~by_tag.any(axis=1)] = 0
    return total


def _weights(words: Sequence[Word], names: Sequence[str]) -> Floats:
    return np.array([[word.heard.get(name, 0) for name in names] for word in words], np.float32)


def _standardised(values: Floats, sample: Mask) -> Floats:
    known = values[sample]
    return (values - known.mean()) / (known.std() + 1e-9) if len(known) else values
