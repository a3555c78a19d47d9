"""What every back end does, and what it reports."""

from concurrent.futures import Future
from enum import Enum, auto
from typing import NamedTuple, NewType, Protocol

from skipplay.library.track import Place, Track

# One request to play from some position. Reports name it, so that late ones can be told from current ones.
Ticket = NewType("Ticket", int)


class Cue(NamedTuple):
    ticket: Ticket
    place: Place
    position_s: float  # in the track
    paused: bool
    album: tuple[Place, ...] = ()  # if it plays as part of one: the tracks that share a gain, itself among them
    by_radio: bool = False  # what the listener has queued in the back end itself goes first


class Join(Enum):
    """How one track leads to the next."""

    MIX = auto()  # silence is dropped, and they overlap by the crossfade
    CUT = auto()  # silence is dropped
    EXACT = auto()  # sample after sample


class Coming(NamedTuple):
    place: Place
    album: tuple[Place, ...] = ()
    by_radio: bool = False


class Ahead(NamedTuple):
    """What will probably be loaded next."""

    at_the_end: Coming | None = None
    join: Join = Join.EXACT
    if_skipped: Coming | None = None
    spare: Coming | None = None  # neither of those


class End(Enum):
    FINISHED = "it ended"
    UNPLAYABLE = "it is not audio that can be played"
    UNREACHABLE = "it is missing, or its drive does not answer"
    NO_DEVICE = "there is no sound device; connect one and press play, or use --audio-output null"
    # These are another program's doing.
    PASSED = "Next was pressed"
    LEFT = "it was stopped, or another track was chosen"


class Started(NamedTuple):
    """It sounds, or would but for a pause."""

    ticket: Ticket
    duration_s: float | None


class Moved(NamedTuple):
    ticket: Ticket
    position_s: float


class Measured(NamedTuple):
    ticket: Ticket
    silent_s: float  # of the track's length


class Arrival(NamedTuple):
    """What a back end has gone on to by itself. Loading it then disturbs nothing."""

    track: Track
    position_s: float
    paused: bool
    was_expected: bool  # or else it is the listener's choice


class Ended(NamedTuple):
    ticket: Ticket
    how: End
    then: Arrival | None = None
    stays_away: bool = False  # it has been stopped, or plays what is no track; only the listener ends that


class Held(NamedTuple):
    """Another program has paused it, or plays it on."""

    ticket: Ticket
    paused: bool


class Turned(NamedTuple):
    """The back end has a volume of its own."""

    volume: float


class Lacking(NamedTuple):
    """It cannot play this one of the coming tracks. With None, it may now have those that it lacked."""

    place: Place | None


class Stalled(NamedTuple):
    """The sound has stopped for no fault of a file, or goes on again."""

    stalled: bool


Report = Started | Moved | Measured | Ended | Held | Turned | Lacking | Stalled


class Backend(Protocol):
    """No call waits. Reports may come on any thread."""

    def load(self, cue: Cue) -> None:
        """Leads to Started or Ended."""

    def seek(self, cue: Cue) -> None:
        """As `load`, for the track that was loaded last, even if that has just ended."""

    def expect(self, ahead: Ahead) -> None:
        """So that there need be no gap. In an overlap, a track has ended once the next is the louder."""

    def set_crossfade(self, seconds: float) -> None: ...

    def set_paused(self, paused: bool) -> None: ...

    def set_volume(self, level: float) -> None: ...

    def set_output(self, output: str) -> None:
        """It holds from the next load."""

    def playing(self) -> Future[Track | None]:
        """What it plays by itself."""

    def attend(self) -> None:
        """If it plays by itself, report that as an arrival, now or once it does."""

    def stop(self) -> None:
        """One that other programs share plays on."""

    def close(self) -> None: ...
