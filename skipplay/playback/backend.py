"""What every back end does, and what it reports."""

from enum import Enum, auto
from typing import NamedTuple, NewType, Protocol

from skipplay.library.track import Place

# One request to play from some position. Reports name it, so that late ones can be told from current ones.
Ticket = NewType("Ticket", int)


class Cue(NamedTuple):
    ticket: Ticket
    place: Place
    position_s: float  # in the track
    paused: bool
    album: tuple[Place, ...] = ()  # if it plays as part of one: the tracks that share a gain, itself among them


class Join(Enum):
    """How one track leads to the next."""

    MIX = auto()  # silence is dropped, and they overlap by the crossfade
    CUT = auto()  # silence is dropped
    EXACT = auto()  # sample after sample


class Coming(NamedTuple):
    place: Place
    album: tuple[Place, ...] = ()


class Ahead(NamedTuple):
    """What will probably be loaded next."""

    at_the_end: Coming | None = None
    join: Join = Join.EXACT
    if_skipped: Coming | None = None


class End(Enum):
    FINISHED = "it ended"
    UNPLAYABLE = "it is not audio that can be played"
    UNREACHABLE = "it is missing, or its drive does not answer"
    NO_DEVICE = "there is no sound device; connect one and press play, or use --audio-output null"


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


class Ended(NamedTuple):
    ticket: Ticket
    how: End


class Stalled(NamedTuple):
    """The sound has stopped for no fault of a file, or goes on again."""

    stalled: bool


Report = Started | Moved | Measured | Ended | Stalled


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

    def stop(self) -> None: ...

    def close(self) -> None: ...
