"""What a choice depends on besides its station: the bans, the filters, and what any station has played lately."""

import time
from collections.abc import Iterable

import numpy as np

from skipplay.config.settings import Settings
from skipplay.library.snapshot import Snapshot
from skipplay.radio import filters
from skipplay.radio.plays import NO_SLOT
from skipplay.radio.radio import Outlook
from skipplay.stations import log
from skipplay.stations.bans import Bans
from skipplay.stations.store import Store

_DAY_S = 86400
_HEARD_LATELY, _LATELY_DAYS = 0.15, 2  # the penalty, in units of liking, and the days in which it falls to a third
_MOST_LATELY = 1000


def outlook_for(
    snapshot: Snapshot, settings: Settings, store: Store, seeds: Iterable[int], now: float, bans: Bans | None = None
) -> Outlook:
    catalog, bans = snapshot.catalog, bans or Bans(store)
    banned = snapshot.slots(bans.ids)
    in_season = settings.christmas == "always" or (
        settings.christmas == "december" and time.localtime(now).tm_mon == 12
    )
    allowed = filters.offerable(
        catalog,
        settings.rules,
        filters.Bans(banned[banned != NO_SLOT].tolist(), bans.artists),
        christmas=in_season or any(catalog.christmas[seed] for seed in seeds if seed != NO_SLOT),
    )
    nudges = np.zeros(len(snapshot) + 1, np.float32)  # the extra place is that of NO_SLOT
    lately = log.heard_since(store, now - 4 * _LATELY_DAYS * _DAY_S, _MOST_LATELY)
    days = np.array([max(0, now - at) / _DAY_S for _, at in lately])
    np.minimum.at(nudges, snapshot.slots(track for track, _ in lately), -_HEARD_LATELY * np.exp(-days / _LATELY_DAYS))
    return Outlook(settings.rules, allowed, nudges[:-1], now)
