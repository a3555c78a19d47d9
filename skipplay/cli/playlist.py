"""skipplay playlist"""

import sys
from argparse import Namespace

from skipplay.cli.common import open_library, replacing, resolve, settings_from, tell
from skipplay.errors import SkipplayError
from skipplay.library import m3u
from skipplay.stations import directory, playlists
from skipplay.stations.store import Store


def run(arguments: Namespace) -> None:
    if arguments.n and arguments.minutes:
        raise SkipplayError("give either -n or --minutes")
    if not arguments.seed and (arguments.to or not arguments.station):
        raise SkipplayError("give a --seed" + ("" if arguments.to else ", or a --station"))
    length = playlists.Length(arguments.n or (None if arguments.minutes else 20), arguments.minutes)
    settings = settings_from(arguments)
    with Store() as store:
        station = directory.find(store, arguments.station) if arguments.station else None
        ends = resolve(settings, [arguments.to])[:1] if arguments.to else []
        snapshot, seeds = open_library(settings, [*resolve(settings, arguments.seed), *ends])
        if ends:
            tracks = playlists.path(snapshot, settings, store, seeds[0], seeds[-1], length)
        else:
            tracks = playlists.from_seeds(snapshot, settings, store, seeds, station, length)
    if not length.is_reached(tracks) and not (ends and length.minutes):
        tell(f"the library has only {len(tracks)} tracks to offer")
    if arguments.output:
        with replacing(arguments.output) as out:
            out.write(m3u.write(tracks))
    else:
        sys.stdout.buffer.write(m3u.write(tracks))
