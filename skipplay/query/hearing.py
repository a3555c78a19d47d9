"""How well each track's sound fits a word: 0 for not at all, and up to 1 for the one that fits best."""

from collections.abc import Mapping

import numpy as np

from skipplay.analysis.layout import NETWORK_TAGS, QUALITIES
from skipplay.arrays import Floats, Mask
from skipplay.library.snapshot import Snapshot
from skipplay.query.vocabulary import Word

# The usual value of each quality in recorded music, and its spread.
_USUAL = {"bass": (1100, 450), "pace": (12.7, 0.9), "brightness": (7.3, 1.4), "loudness": (29, 7)}
_FARTHEST = 2.5  # spreads
_TRUST_UNHEARD = 0.7  # in the qualities alone, beside a track that the network has heard


def fit(snapshot: Snapshot, word: Word, among: Mask, share: float) -> Floats:
    """A word that is a matter of degree fits this `share` of the tracks `among`. Any other needs the network."""
    measured, heard = _measured(snapshot, word.heard), _heard(snapshot, word.heard)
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


def _measured(snapshot: Snapshot, weights: Mapping[str, float]) -> Floats:
    total = np.zeros(len(snapshot), np.float32)
    for column, quality in enumerate(QUALITIES):
        if quality in weights:
            usual, spread = _USUAL[quality]
            total += weights[quality] * ((snapshot.qualities[:, column] - usual) / spread).clip(-_FARTHEST, _FARTHEST)
    return total


def _heard(snapshot: Snapshot, weights: Mapping[str, float]) -> Floats:
    """NaN where the network is needed, and has not heard the track."""
    by_tag = np.array([weights.get(tag, 0) for tag in NETWORK_TAGS], np.float32)
    total = np.full(len(snapshot), np.nan if by_tag.any() else 0, np.float32)
    if snapshot.logits and by_tag.any():
        total[: len(snapshot.logits)] = snapshot.logits[:] @ by_tag
    return total


def _standardised(values: Floats, sample: Mask) -> Floats:
    known = values[sample]
    return (values - known.mean()) / (known.std() + 1e-9) if len(known) else values
