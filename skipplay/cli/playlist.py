"""skipplay playlist"""

import os
import sys
from argparse import Namespace

from skipplay.cli.common import asking, open_library, replacing, settings_from, tell
from skipplay.errors import SkipplayError
from skipplay.library import m3u
from skipplay.library.track import Track
from skipplay.stations import directory, playlists, queue
from skipplay.stations.store import Store


def run(arguments: Namespace) -> None:
    if arguments.output and os.path.isfile(arguments.output) and not arguments.force:
        raise SkipplayError(f"{arguments.output} exists; choose another name, or add --force to overwrite it")
    tracks = _queued(arguments) if arguments.queue else _chosen(arguments)
    if arguments.output:
        with replacing(arguments.output) as out:
            out.write(m3u.write(tracks))
    else:
        sys.stdout.buffer.write(m3u.write(tracks))


def _queued(arguments: Namespace) -> list[Track]:
    if any(getattr(arguments, name) for name in ("seed", "words", "only", "station", "to", "n", "minutes")):
        raise SkipplayError("--queue writes the queue as it is, so it takes no seeds and no length")
    with Store() as store:
        picks = queue.read(store)
    if not picks:
        raise SkipplayError("the queue is empty")
    return [pick.track for pick in picks]


def _chosen(arguments: Namespace) -> list[Track]:
    if arguments.n and arguments.minutes:
        raise SkipplayError("give either -n or --minutes")
    seeded = arguments.seed or arguments.words or arguments.only
    if not seeded and (arguments.to or not arguments.station):
        raise SkipplayError("give a --seed or some words" + ("" if arguments.to else ", a --station or --queue"))
    length = playlists.Length(arguments.n or (None if arguments.minutes else 20), arguments.minutes)
    settings = settings_from(arguments)
    with Store() as store:
        station = directory.find(store, arguments.station) if arguments.station else None
        with asking(settings) as ask:
            found = ask.to_seed(arguments.seed, arguments.words, arguments.only, station.wish if station else None)
            ends = [ask.one(arguments.to)] if arguments.to else []
        if found.reading:
            tell(found.reading)
        snapshot, seeds = open_library(settings, [*found.tracks, *found.typical, *ends])
        if ends:
            tracks = playlists.path(snapshot, settings, store, seeds[0], seeds[-1], length, found.wish)
        else:
            found = found._replace(tracks=tuple(seeds[: len(found.tracks)]), typical=tuple(seeds[len(found.tracks) :]))
            tracks = playlists.from_seeds(snapshot, settings, store, found, station, length)
    if not length.is_reached(tracks) and not (ends and length.minutes):
        tell(f"the library has only {len(tracks)} tracks to offer")
    return tracks
