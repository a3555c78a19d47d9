"""What the player tells the lookahead, and what it gets back."""

from typing import NamedTuple

from skipplay.config.settings import Settings
from skipplay.library.track import Track
from skipplay.radio.plays import Verdict
from skipplay.stations.pick import Pick
from skipplay.stations.store import PlayNumber, StationId
from skipplay.stations.wish import Wish

AHEAD = 5
ENDINGS_KEPT = 50


class Ending(NamedTuple):
    number: PlayNumber
    track: Track
    verdict: Verdict | None
    at: float
    seed: bool
    idle: int
    steers: bool = True


class Current(NamedTuple):
    """The play that has yet to end, with the verdict that it would be left with."""

    number: PlayNumber | None  # None for one that is only foreseen
    track: Track
    if_accepted: Verdict | None = Verdict.ACCEPTED
    if_skipped: Verdict | None = Verdict.SKIPPED
    if_neither: Verdict | None = None
    seed: bool = False
    idle: int = 0  # as it began
    steers: bool = True


class Situation(NamedTuple):
    station: StationId
    settings: Settings
    wish: Wish = Wish()
    current: Current | None = None
    endings: tuple[Ending, ...] = ()  # the latest; the store has the rest
    queue: tuple[Pick, ...] = ()  # as far as any plan looks
    astray: tuple[Pick, ...] = ()  # queued, and missing when their turn came
    unplayable: frozenset[Track] = frozenset()
    banned: tuple[Track | str, ...] = ()  # lately, so perhaps not in the store yet
    edits: int = 0  # counts the changes to the log other than at its end
    looks: int = 0  # counts the changes to the bans and to which files are there
    edition: str = ""  # of the library


class Plan(NamedTuple):
    """It holds for its situation, and so for one play, and no other."""

    situation: Situation
    upcoming: tuple[Pick, ...] = ()  # if each is accepted
    if_skipped: Pick | None = None
    complete: bool = True  # `upcoming` is as long as it will get
    fit: float | None = None  # the chance that the current track suits the station
    edition: str | None = None  # that it was made from
    measure: str | None = None  # the one in use
    error: str | None = None
    # How the index now sees the tracks of the situation, where that differs.
    renewed: tuple[tuple[Track, Track], ...] = ()  # the same recording
    replaced: tuple[tuple[Track, Track], ...] = ()  # other audio in the same file
    found: tuple[Pick, ...] = ()  # of those astray
