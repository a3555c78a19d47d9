"""Everything that the player knows, as one frozen value. docs/architecture.md has the phases."""

from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from skipplay.config.settings import Settings
from skipplay.library.track import Place, Track
from skipplay.playback.backend import End, Ticket
from skipplay.radio.plays import Standing, Verdict
from skipplay.stations.directory import Station
from skipplay.stations.pick import Pick
from skipplay.stations.plan import Ending, Plan
from skipplay.stations.store import PlayNumber, StationId
from skipplay.stations.wish import Wish

_NO_TICKET = Ticket(0)


class Record(NamedTuple):
    """What the store says of a play and its track."""

    verdict: Verdict | None = None
    standing: Standing = Standing()
    loved: bool = False


@dataclass(frozen=True)
class Now:
    """One playing of one track."""

    number: PlayNumber
    pick: Pick
    at: float
    idle: int = 0  # as it began
    position_s: float = 0
    heard_s: float = 0
    logged: bool = False  # a play enters the log once it sounds
    record: Record = field(default_factory=Record)
    repeats: PlayNumber | None = None  # the play that `previous` went back to
    stated_s: float = 0  # its length by the header, if it began before it was analysed
    silent_s: float = 0  # of its length
    skip_refused: bool = False  # the store could not take a skip of it

    @property
    def track(self) -> Track:
        return self.pick.track


class Opening(NamedTuple):
    """A station that begins with these seeds, once the first sounds."""

    station: StationId | None  # None: a new one
    name: str | None
    more_seeds: tuple[Track, ...]
    typical: tuple[Track, ...] = ()
    wish: Wish = Wish()


class Trial(NamedTuple):
    """A track that the listener named. Unless it sounds, nothing changes."""

    instead_of: "Phase"
    opening: Opening | None = None
    followers: tuple[Pick, ...] = ()  # they go to the head of the queue


class Unqueued(NamedTuple):
    pick: Pick
    stood_before: Place | None  # the next track that stayed in the queue


class Repeat(StrEnum):
    OFF = "off"
    QUEUE = "queue"  # a queued track goes to the end of the queue as it ends
    TRACK = "track"


class Halt(Enum):
    NO_DEVICE = auto()
    NOTHING_TO_PLAY = auto()  # it ends by itself once there is something
    FAILURES = auto()
    STOPPED = auto()  # by another program


@dataclass(frozen=True)
class Idle:
    """There is no station."""

    paused = False


@dataclass(frozen=True)
class Choosing:
    """A play has ended, and the plan does not name the next yet."""

    paused: bool
    left: Track | None = None  # it plays again if there is nothing else


@dataclass(frozen=True)
class Loading:
    now: Now
    paused: bool
    trial: Trial | None = None


@dataclass(frozen=True)
class Playing:
    now: Now
    paused = False


@dataclass(frozen=True)
class Paused:
    now: Now
    paused = True


@dataclass(frozen=True)
class Halted:
    """Nothing is loaded, and `play` tries again."""

    reason: Halt
    now: Now | None = None
    paused: bool = False


Phase = Idle | Choosing | Loading | Playing | Paused | Halted


class Library(NamedTuple):
    edition: str = ""
    busy: bool = False  # the indexer is at work
    away: frozenset[str] = frozenset()  # folders that are missing
    hanging: frozenset[str] = frozenset()


class FailedTrial(NamedTuple):
    number: PlayNumber
    how: End


@dataclass(frozen=True)
class State:
    settings: Settings
    volume: float
    next_station: StationId
    next_play: PlayNumber
    clock: float = 0  # at the last event
    phase: Phase = field(default_factory=Idle)
    ticket: Ticket = _NO_TICKET  # the back end's reports on any other are late

    station: StationId | None = None
    as_stored: Station | None = None  # its name and its counts
    wish: Wish = field(default_factory=Wish)
    endings: tuple[Ending, ...] = ()
    queue: tuple[Pick, ...] = ()  # it outlasts the station
    astray: tuple[Pick, ...] = ()
    spent: tuple[Pick, ...] = ()  # the queued tracks that have ended since the radio last played
    banned: tuple[Track | str, ...] = ()
    unqueued: tuple[Unqueued, ...] = ()  # by the last ban
    plan: Plan | None = None  # the latest, which may be for an earlier situation

    repeat: Repeat = Repeat.OFF
    stop_after: bool = False  # the next track that ends by itself
    sleep_at: float | None = None

    library: Library = field(default_factory=Library)
    unplayable: frozenset[Track] = frozenset()
    failed_trial: FailedTrial | None = None
    stalled: bool = False
    store_trouble: str | None = None

    idle: int = 0  # tracks that have ended by themselves since the last command
    failures: int = 0  # in a row
    edits: int = 0  # as in a Situation
    looks: int = 0  # as in a Situation
    undos: int = 0
    queue_edits: int = 0
    seeks: int = 0

    @property
    def in_force(self) -> Phase:
        """The phase, but for a trial that may yet fail."""
        return self.phase.trial.instead_of if isinstance(self.phase, Loading) and self.phase.trial else self.phase

    @property
    def now(self) -> Now | None:
        phase = self.in_force
        return None if isinstance(phase, Idle | Choosing) else phase.now

    @property
    def steady(self) -> bool:
        """No change of track is under way."""
        return not isinstance(self.phase, Choosing | Loading)

    @property
    def pressable(self) -> PlayNumber | None:
        """The play that a key pressed at this moment is about."""
        return self.now.number if self.now and self.steady else None
