"""What can happen to the player: a command, a report from the back end, a plan, or news of the library or store."""

from typing import NamedTuple

from skipplay.config.settings import Settings
from skipplay.library.track import Track
from skipplay.playback.backend import Report, Ticket
from skipplay.player.state import Library, Opening, Record, Repeat
from skipplay.radio.plays import Verdict
from skipplay.stations.directory import Station
from skipplay.stations.log import Logged
from skipplay.stations.pick import Pick
from skipplay.stations.plan import Plan
from skipplay.stations.store import PlayNumber, StationId
from skipplay.stations.wish import Wish

# A press names the play that was pressable when it arrived, as `on`.


class Judge(NamedTuple):
    on: PlayNumber | None
    intent: Verdict
    stay_paused: bool = False


class Love(NamedTuple):
    on: PlayNumber | None


class BanTrack(NamedTuple):
    on: PlayNumber | None


class BanArtist(NamedTuple):
    on: PlayNumber | None
    artist: str


class Next(NamedTuple):
    pass


class Open(NamedTuple):
    first: Pick  # a seed, by its origin; or else it is judged like any other track
    opening: Opening
    followers: tuple[Pick, ...] = ()


class Resume(NamedTuple):
    station: Station | None  # None: open one with no seed
    play: Logged | None  # to go on with


class Attend(NamedTuple):
    """Go along with what the back end plays by itself, and start nothing."""

    station: Station | None  # None: its first track opens one


class PlayNow(NamedTuple):
    pick: Pick
    repeats: PlayNumber | None = None
    stay_paused: bool = False


class AddSeeds(NamedTuple):
    seeds: tuple[Track, ...]
    typical: tuple[Track, ...] = ()
    wish: Wish | None = None


class Enqueue(NamedTuple):
    picks: tuple[Pick, ...]
    first: bool = False


class Unqueue(NamedTuple):
    places: tuple[range, ...]  # from 0


class MoveQueued(NamedTuple):
    places: range
    to: int  # where the first of them lands


class ShuffleQueue(NamedTuple):
    chance: int


class EmptyQueue(NamedTuple):
    pass


class SetRepeat(NamedTuple):
    mode: Repeat


class StopAfter(NamedTuple):
    wanted: bool


class Sleep(NamedTuple):
    after_s: float | None


class Pause(NamedTuple):
    paused: bool


class Seek(NamedTuple):
    position_s: float


class SetVolume(NamedTuple):
    level: float


class Configure(NamedTuple):
    settings: Settings
    to_remember: tuple[str, str] | None = None  # a preference's key and value


class Quit(NamedTuple):
    pass


# These commands have changed the store already.


class Edited(NamedTuple):
    log: bool = False
    bans: bool = False
    station_deleted: bool = False


class Undone(NamedTuple):
    back_to: Logged | None  # the play that the act was about, in this station
    bans_changed: bool
    reopen: bool = False  # it is that station's last, so it goes on under its own number
    dropped: bool = False  # the current play has left the log


class Restored(NamedTuple):
    next_station: StationId
    next_play: PlayNumber
    volume: float
    repeat: Repeat
    queue: tuple[Pick, ...]


class Stored(NamedTuple):
    """What the store says after a change."""

    station: Station | None
    play: PlayNumber | None
    record: Record


class StoreTrouble(NamedTuple):
    cause: str | None  # None: it is over


class Refused(NamedTuple):
    """The store would not take a command, so the state is as it was before."""

    command: "Command"
    loaded: Ticket | None  # what the back end had been given already


Press = Judge | Love | BanTrack | BanArtist
QueueEdit = Enqueue | Unqueue | MoveQueued | ShuffleQueue | EmptyQueue
Transport = Next | PlayNow | Pause | Seek | SetVolume | SetRepeat | StopAfter | Sleep
Tuning = Open | Resume | Attend | AddSeeds
Command = Press | QueueEdit | Transport | Tuning | Configure | Quit | Edited | Undone | Restored
News = Report | Plan | Library | Stored | StoreTrouble | Refused
Event = Command | News
