"""What the daemon answers. docs/commands.md describes each field."""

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


class PickJson(TrackJson):
    reason: str
    origin: str | None


class PlayJson(TrackJson):
    play: int
    at: str
    verdict: str | None
    loved: bool
    seed: bool
    origin: str | None
    heard_s: float


class StationJson(TypedDict):
    id: int
    name: str | None
    label: str


class ListedStationJson(StationJson):
    accepted: int
    skipped: int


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


class Status(TypedDict):
    state: Literal["playing", "paused", "stopped"]
    phase: str
    pid: int
    position_s: float
    measure: str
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
    volume: int
    artist_gap: int
    album_gap: int
    variety: float
    audio_output: str
    library: list[str]
    index: dict[str, int]
    indexing: IndexingJson
    edits: int
    notice: str | None


class Answer(TypedDict, total=False):
    """What a command has to say besides the status."""

    message: str
    note: str | None
    reading: str | None
    tracks: list[TrackJson]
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
