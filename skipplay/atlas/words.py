"""The words known about each track, and the few that set a group apart."""

import html
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from skipplay.analysis.layout import QUALITIES
from skipplay.arrays import Floats, Ints
from skipplay.errors import SkipplayError
from skipplay.library import names
from skipplay.library.index import Index
from skipplay.library.snapshot import Snapshot
from skipplay.library.track import Tags
from skipplay.text import printable, read_text

_SOUND_WORDS = {
    "bass": ("light", "pounding"),
    "pace": ("slow", "lively"),
    "brightness": ("dark", "bright"),
    "loudness": ("quiet", "loud"),
}
_SOUND_WEIGHT = 0.5  # of a tag's
_PROSE_WEIGHT = 2  # a whole biography, in tags
_COMMON = frozenset(
    "about after again album albums also among band became been before began being between born both could during "
    "each early first formed from group have however including into known later like made many more most much "
    "music only other over record recorded released same several since single some song songs such than that their "
    "them then there these they this three through time under until were what when where which while whose will "
    "with work would year years".split()
)


class Nfo(NamedTuple):
    artist: int
    terms: dict[str, float]


@dataclass(frozen=True)
class Words:
    tags: list[Tags]  # of each track
    terms: list[str]
    counts: csr_array  # tracks x terms; the last terms describe the sound
    written: int  # how many terms come from text

    def labels(self, members: csr_array, count: int = 3) -> list[list[str]]:
        """For each group (a row of track weights), by Lagus and Kaski's measure (eq. 3.8)."""
        frequency = (members @ self.counts).toarray()
        share = frequency / frequency.sum(axis=1, keepdims=True).clip(1e-9)
        merit = share**2 / share.sum(axis=0).clip(1e-9)
        best = np.argsort(-merit, axis=1, kind="stable")[:, :count]
        return [
            [self.terms[t] for t in terms if row[t] > 0.2 * row[terms[0]]]
            for terms, row in zip(best, merit, strict=True)
        ]


def gather(snapshot: Snapshot, index: Index, slots: Ints) -> Words:
    found = {slot: (folder, tags) for slot, folder, tags in index.all_tags()}
    tracks = [found.get(slot, ("", Tags())) for slot in slots.tolist()]
    columns: dict[str, int] = {}
    key, term_of = cache(names.key), cache(lambda tag: printable(tag.lower()))
    nfo_in = cache(_nfo)
    nfo_for = cache(lambda folder: nfo_in(folder) or nfo_in(os.path.dirname(folder)))
    indices, weights, ends = list[int](), list[float](), [0]
    for folder, tags in tracks:
        terms = {term_of(term): 1.0 for term in (*tags.genres, *tags.moods)}
        if folder and tags.artists and (nfo := nfo_for(folder)):
            terms = nfo.terms | terms if nfo.artist in (0, key(tags.artists[0])) else terms
        indices += [columns.setdefault(term, len(columns)) for term in terms]
        weights += terms.values()
        ends.append(len(indices))
    written = csr_array((weights, indices, ends), (len(tracks), len(columns)), np.float32)
    sound = [word for quality in QUALITIES for word in _SOUND_WORDS[quality]]
    counts = csr_array(hstack([written, csr_array(_described(snapshot.qualities[slots]))]))
    return Words([tags for _, tags in tracks], [*columns, *sound], counts, len(columns))


def membership(groups: Sequence[Ints], size: int) -> csr_array:
    """Groups x tracks, 1 where the group holds the track."""
    ends = np.cumsum([0, *map(len, groups)])
    return csr_array((np.ones(ends[-1], np.float32), np.concatenate(groups), ends), (len(groups), size))


def ranks(values: Floats) -> Floats:
    """Each column as shares of the way from its least to its most."""
    return (values.argsort(axis=0).argsort(axis=0) + 0.5) / len(values)


def _described(qualities: Floats) -> Floats:
    """The lowest and the highest quarter of the library in each quality get its word."""
    share = ranks(qualities)
    return np.stack([share < 0.25, share > 0.75], axis=2).reshape(len(share), -1) * np.float32(_SOUND_WEIGHT)


def _nfo(folder: str) -> Nfo | None:
    """Kodi's artist.nfo. Many are not well-formed XML, and some are plain text, so no XML parser reads them."""
    path = os.path.join(folder, "artist.nfo")
    try:
        text = read_text(path)[:100_000] if os.path.isfile(path) else ""
    except (OSError, SkipplayError):
        return None
    if not text:
        return None

    def inside(elements: str) -> list[str]:
        found = re.findall(rf"<(?:{elements})>(?:<!\[CDATA\[)?([^<]*?)(?:\]\]>)?<", text, re.IGNORECASE)
        return [printable(html.unescape(value)).strip().lower() for value in found]

    prose = " ".join(inside("biography")) if "<artist" in text.lower() else text.lower()
    counted = Counter(word for word in re.findall(r"[^\W\d_]{4,}", prose) if word not in _COMMON).most_common(30)
    terms = {word: _PROSE_WEIGHT * count / sum(n for _, n in counted) for word, count in counted}
    terms |= {term.strip(): 1 for value in inside("genre|style|mood") for term in value.split(" / ") if term.strip()}
    return Nfo(names.key("".join(inside("name")[:1])), terms) if terms else None
