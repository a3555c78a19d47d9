"""What the rules want done: changes to the store, orders for the back end, and requests to the indexer."""

from collections.abc import Callable
from typing import NamedTuple

from skipplay.library.track import Track
from skipplay.playback.backend import Ahead, Backend, Cue
from skipplay.player.state import State
from skipplay.radio.plays import Verdict
from skipplay.stations.pick import Pick
from skipplay.stations.store import PlayNumber, StationId
from skipplay.stations.wish import Wish


class TuneIn(NamedTuple):
    station: StationId
    name: str | None
    at: float


class LogWish(NamedTuple):
    station: StationId
    wish: Wish


class LogSeed(NamedTuple):
    station: StationId
    play: PlayNumber
    track: Track
    at: float
    played: bool


class LogTypical(NamedTuple):
    station: StationId
    play: PlayNumber
    track: Track
    at: float


class LogPlay(NamedTuple):
    station: StationId
    play: PlayNumber
    pick: Pick
    at: float


class LogProgress(NamedTuple):
    play: PlayNumber
    position_s: float
    heard_s: float


class LogEnd(NamedTuple):
    play: PlayNumber
    intent: Verdict | None
    idle: int
    fit: float | None = None


class LogLove(NamedTuple):
    play: PlayNumber
    at: float


class LogBan(NamedTuple):
    play: PlayNumber | None  # that it cuts short
    artist: str | None  # None: that play's track


class LogTrack(NamedTuple):
    """The index has a new view of the play's recording."""

    play: PlayNumber
    track: Track


class LogQueue(NamedTuple):
    before: tuple[Pick, ...]
    after: tuple[Pick, ...]


class Remember(NamedTuple):
    key: str
    value: float | str


_OfAPlay = LogSeed | LogTypical | LogPlay | LogProgress | LogEnd | LogLove | LogBan | LogTrack
Change = TuneIn | LogWish | _OfAPlay | LogQueue | Remember


class Load(NamedTuple):
    cue: Cue


class Jump(NamedTuple):
    cue: Cue


class Expect(NamedTuple):
    ahead: Ahead


class Crossfade(NamedTuple):
    seconds: float


class Hold(NamedTuple):
    paused: bool


class Volume(NamedTuple):
    level: float


class Output(NamedTuple):
    name: str


class Watch(NamedTuple):
    pass


class Stop(NamedTuple):
    pass


Order = Load | Jump | Expect | Crossfade | Hold | Volume | Output | Watch | Stop


def carry_out(order: Order, backend: Backend) -> None:
    match order:
        case Load(cue):
            backend.load(cue)
        case Jump(cue):
            backend.seek(cue)
        case Expect(ahead):
            backend.expect(ahead)
        case Crossfade(seconds):
            backend.set_crossfade(seconds)
        case Hold(paused):
            backend.set_paused(paused)
        case Volume(level):
            backend.set_volume(level)
        case Output(name):
            backend.set_output(name)
        case Watch():
            backend.attend()
        case Stop():
            backend.stop()


class Scan(NamedTuple):
    folder: str | None  # None: the whole library


class Analyse(NamedTuple):
    """It is playing before its turn to be analysed."""

    track: Track


Effect = Change | Order | Scan | Analyse


class Step(NamedTuple):
    state: State
    effects: tuple[Effect, ...] = ()

    def then(self, rule: Callable[[State], "Step"]) -> "Step":
        following = rule(self.state)
        return Step(following.state, self.effects + following.effects)

    def also(self, *effects: Effect) -> "Step":
        return Step(self.state, self.effects + effects)
