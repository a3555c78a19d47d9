"""What can happen to the player: a command, a report from the back end, a plan, or news of the library or store."""

from typing import NamedTuple

from skipplay.config.settings import Settings
from skipplay.library.track import Track
from skipplay.playback.backend import Report, Ticket
from skipplay.player.state import Library, Opening, Record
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
    seed: Track
    opening: Opening
    is_typical: bool = False  # it was drawn for the listener, who may skip it like any other


class Resume(NamedTuple):
    station: Station | None  # None: open one with no seed
    play: Logged | None  # to go on with


class PlayNow(NamedTuple):
    pick: Pick
    repeats: PlayNumber | None = None
    stay_paused: bool = False
    followers: tuple[Pick, ...] = ()


class AddSeeds(NamedTuple):
    seeds: tuple[Track, ...]
    typical: tuple[Track, ...] = ()
    wish: Wish | None = None


class Enqueue(NamedTuple):
    picks: tuple[Pick, ...]


class EmptyQueue(NamedTuple):
    pass


class Pause(NamedTuple):
    paused: bool


class Seek(NamedTuple):
    position_s: float


class SetVolume(NamedTuple):
    level: float


class Configure(NamedTuple):
    settings: Settings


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


Command = (
    Judge | Love | BanTrack | BanArtist | Next | Open | Resume | PlayNow | AddSeeds | Enqueue | EmptyQueue | Pause
) | (Seek | SetVolume | Configure | Quit | Edited | Undone | Restored)
News = Report | Plan | Library | Stored | StoreTrouble | Refused
Event = Command | News
