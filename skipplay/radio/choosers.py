"""What a chooser is, and the table of them. Importing this imports none."""

import pkgutil
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from skipplay.radio.plays import Play, Slot

if TYPE_CHECKING:
    from numpy.random import Generator

    from skipplay.arrays import Floats, Mask
    from skipplay.radio.catalog import Catalog
    from skipplay.similarity.distances import Distances

LONGEST_GAP = 50

CHOOSERS = {
    "adaptive": "adaptive:start",
    "A": "heuristics:near_the_seed",
    "B": "heuristics:near_the_last",
    "C": "heuristics:near_any",
    "D": "heuristics:near_any_and_clear_of_skips",
}


class Rules(NamedTuple):
    artist_gap: int
    album_gap: int
    repeat_after_s: float
    shortest_s: float
    longest_s: float
    variety: float


class Choice(NamedTuple):
    track: Slot
    near: tuple[Slot, ...] = ()  # the accepted tracks that drew it
    away: tuple[Slot, ...] = ()  # the skipped track that it keeps clear of
    note: str = ""  # the reason, where no track is


class Chooser(Protocol):
    """Immutable, so that both futures of a track can be explored."""

    @property
    def memory(self) -> int | None:
        """Besides seeds and loves, it needs only this many of the last plays; or None, for every verdict."""

    def after(self, plays: Sequence[Play]) -> "Chooser":
        """The chooser once these have been added to the log."""

    def choose(self, candidates: "Mask", variety: float, nudges: "Floats", random: "Generator") -> Choice | None:
        """None while no track is accepted. `nudges` speak for or against each track, from outside the log."""

    def fit(self, track: Slot) -> float | None:
        """The chance that the track suits the station; or None, if it keeps no taste across stations."""


def new_chooser(name: str, distances: "Distances", catalog: "Catalog") -> Chooser:
    chooser: Chooser = pkgutil.resolve_name(f"skipplay.radio.{CHOOSERS[name]}")(distances, catalog)
    return chooser
