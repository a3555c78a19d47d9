"""What a worker is asked to do with a file, and what may come of it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from skipplay.library import cue
from skipplay.library.track import Place, Tags, TrackId

A_DAY_S = 86400  # until another try, when the machine may be at fault and not the file


class Job(NamedTuple):
    file: int
    place: Place
    relative: str
    stamp: str
    cue_tags: Tags
    is_seed: bool
    track: TrackId | None = None  # if the file has been read before, and is unchanged
    slow: bool = False  # only the network is to hear it


class Failed(NamedTuple):
    reason: str
    retry_in_s: float | None = None  # None: not until the file changes


class Analysed(NamedTuple):
    track: TrackId
    tags: Tags
    seconds: float | None = None  # None, with no features, if the track was known already
    features: Mapping[str, bytes | Failed] = {}
    former_id: TrackId | None = None


class Arriving:
    """The file is still being written."""


class Split(NamedTuple):
    """The file has a CUE sheet inside."""

    parts: Sequence[cue.Part]


Result = Analysed | Failed | Arriving | Split
