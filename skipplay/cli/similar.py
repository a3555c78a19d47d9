"""skipplay similar"""

import json
import time
from argparse import Namespace

import numpy as np

from skipplay.cli.common import asking, open_library, settings_from
from skipplay.library.index import reading
from skipplay.stations.outlook import outlook_for
from skipplay.stations.store import Store
from skipplay.text import printable


def run(arguments: Namespace) -> None:
    settings = settings_from(arguments)
    with asking(settings) as ask:
        named = ask.one(arguments.file)
    snapshot, (seed,) = open_library(settings, [named])
    slots = snapshot.slots([seed.id])
    with Store() as store:
        allowed = outlook_for(snapshot, settings, store, slots.tolist(), time.time()).allowed
    allowed[slots] = False
    row, tracks = snapshot.distances.rows(slots)[0], np.flatnonzero(allowed)
    with reading(snapshot.folder) as index:
        nearest = tracks[np.argsort(row[tracks], kind="stable")[: arguments.n]]
        found = [(track, float(row[slot])) for slot in nearest if (track := snapshot.track(index, slot))]
    if arguments.json:
        print(json.dumps([{**track.as_json(), "distance": distance} for track, distance in found]))
    else:
        for track, distance in found:
            print(f"{distance:6.3f}  {track.name}  {printable(track.place.path)}")
