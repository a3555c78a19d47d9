"""The tracks that a station is about, which the player leaves for the indexer's slow stage to begin near."""

import json
import os
from collections.abc import Sequence

from skipplay import places
from skipplay.library.track import TrackId


def write(folder: str, tracks: Sequence[TrackId]) -> None:
    partial = places.private_file(os.path.join(folder, "focus.part"))
    with open(partial, "w") as file:
        json.dump(tracks, file)
    os.replace(partial, os.path.join(folder, "focus"))


def read(folder: str) -> list[TrackId]:
    try:
        with open(os.path.join(folder, "focus")) as file:
            return list(map(TrackId, json.load(file)))
    except (OSError, ValueError):
        return []
