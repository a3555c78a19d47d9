"""What the daemon answers. docs/commands.md describes each field."""

from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict


class TrackJson(TypedDict):
    path: str
    id: str | None
    title: str
    artists: list[str]
    album: str
    duration_s: float | None
    start_s: NotRequired[float]
    end_s: NotRequired[float | None]


class DetailsJson(TypedDict):
    album_artist: str
    genres: list[str]
    year: int | None
    disc: int | None
    number: int | None


class ListedTrackJson(TrackJson, DetailsJson):
    pass


class GroupJson(TypedDict):
    """An artist, an album or a genre."""

    name: str
    tracks: int
    query: str
    artist: NotRequired[str]
    year: NotRequired[int | None]
    distance: NotRequired[float]  # of a similar artist, with the words that the two share
    words: NotRequired[list[str]]


class PickJson(ListedTrackJson):
    reason: str
    origin: str | None


class PlayJson(TrackJson):
    play: int
    at: str
    verdict: str | None
    loved: bool
    seed: bool
    played: bool
    origin: str | None
    heard_s: float


class StationJson(TypedDict):
    id: int
    name: str | None
    label: str


class ListedStationJson(StationJson):
    accepted: int
    skipped: int
    used_at: str


class BanJson(TypedDict):
    ban: int
    kind: Literal["artist", "track"]
    name: str


class TasteJson(TypedDict):
    kind: str
    name: str
    fade: float
    says: str


class FailureJson(TypedDict):
    path: str
    reason: str


class IndexingJson(TypedDict):
    active: bool
    scanning: bool
    left_s: float | None
    unheard: int
    no_music: int


class Status(TypedDict):
    state: Literal["playing", "paused", "stopped"]
    phase: str
    pid: int
    position_s: float
    measure: str
    measure_set: str
    heuristic: str
    track: PickJson | None
    play: int | None
    verdict: str | None
    loved: bool
    upcoming: list[PickJson]
    if_skipped: PickJson | None
    accepted: int
    skipped: int
    station: StationJson | None
    words: list[str]
    only: str | None
    queued: int
    queue_edits: int
    repeat: str
    stop_after: bool
    sleep_s: int | None
    volume: int
    artist_gap: int
    album_gap: int
    variety: float
    crossfade: float
    audio_output: str
    player: str
    library: list[str]
    index: dict[str, int]
    indexing: IndexingJson
    edits: int
    notice: str | None


class Answer(TypedDict, total=False):
    """What a command has to say besides the status."""

    message: str
    changed: bool
    note: str | None
    reading: str | None
    tracks: Sequence[TrackJson]
    groups: list[GroupJson]
    queue: list[PickJson]
    first: int
    total: int
    more: bool
    whole: str | None
    taste: list[TasteJson]
    plays: list[PlayJson]
    stations: list[ListedStationJson]
    bans: list[BanJson]
    failed: list[FailureJson]


class Done(Answer):
    ok: Literal[True]
    status: Status


class Refusal(TypedDict):
    ok: Literal[False]
    error: str
    code: str


Reply = Done | Refusal
