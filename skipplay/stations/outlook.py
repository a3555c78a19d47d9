"""What a choice depends on besides its station's log: the bans, the filters, its words, and the listener's taste."""

import time
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from skipplay.arrays import Floats, Ints, Mask
from skipplay.config.settings import Settings
from skipplay.library import terms
from skipplay.library.index import reading
from skipplay.library.snapshot import Snapshot
from skipplay.query.matching import Matcher, is_about_plays
from skipplay.query.syntax import conditions_in
from skipplay.radio import filters, taste
from skipplay.radio.plays import NO_SLOT
from skipplay.radio.radio import Outlook
from skipplay.radio.theme import Theme
from skipplay.stations import log, tastes
from skipplay.stations.bans import Bans
from skipplay.stations.listened import Listened
from skipplay.stations.store import Store
from skipplay.stations.wish import Wish

_MOST_LATELY = 1000


def outlook_for(
    snapshot: Snapshot,
    settings: Settings,
    store: Store,
    seeds: Iterable[int],
    now: float,
    bans: Bans | None = None,
    wish: Wish | None = None,
) -> Outlook:
    catalog, bans = snapshot.catalog, bans or Bans(store)
    banned = filters.Bans(_analysed(snapshot, bans.ids).tolist(), bans.artists)
    in_season = settings.christmas == "always" or (
        settings.christmas == "december" and time.localtime(now).tm_mon == 12
    )
    christmas = in_season or any(catalog.christmas[seed] for seed in seeds if seed != NO_SLOT)

    def offerable(among: Mask) -> Mask:
        return filters.offerable(replace(catalog, available=among), settings.rules, banned, christmas=christmas)

    within, theme = (
        _wished(snapshot, store, wish, now) if wish and (wish.words or wish.only) else (catalog.available, None)
    )
    if bans.artist_names:
        within = within & ~_under_an_alias(snapshot, bans.artist_names)
    allowed = offerable(within)
    loves = _analysed(snapshot, Listened(store).loved())
    has_taste = settings.heuristic == "adaptive"
    nudges = _nudges(snapshot, store, loves, now) if has_taste else np.zeros(len(snapshot), np.float32)
    if theme:
        allowed |= offerable(within & (theme.fit > 0))  # the rules give way to words such as "christmas"
        theme = theme.without(nudges < -taste.GONE)
    return Outlook(settings.rules, allowed, nudges, now, loves, theme)


def _under_an_alias(snapshot: Snapshot, artists: Iterable[str]) -> Mask:
    with reading(snapshot.folder) as index:
        ids = terms.tracks_with(index, "alias", list(map(terms.name_key, artists)))
    theirs = np.zeros(len(snapshot), bool)
    theirs[_analysed(snapshot, ids)] = True
    return theirs


def _wished(snapshot: Snapshot, store: Store, wish: Wish, now: float) -> tuple[Mask, Theme | None]:
    """What the words rule out stays out, even once the station has left them."""
    with reading(snapshot.folder) as index:
        matcher = Matcher(index, lambda: snapshot, Listened(store), now)
        within = matcher.by_slot(conditions_in(wish.only)) > 0 if wish.only else snapshot.catalog.available
        fit, fitted = np.zeros(len(snapshot), np.float32), np.zeros(len(snapshot), bool)
        not_ruled_out = np.full(len(snapshot), not wish.words)
        for conditions in map(conditions_in, wish.words):
            negations = [each for each in conditions if each.negated]
            not_ruled_out |= matcher.by_slot(negations) > 0 if negations else snapshot.catalog.available
            fit = np.maximum(fit, matcher.by_slot(conditions))
            if any(map(is_about_plays, conditions)):
                fitted |= matcher.by_slot([each for each in conditions if not is_about_plays(each)]) > 0
    return within & not_ruled_out, Theme(fit, fitted | (fit > 0), wish.since) if wish.words else None


def _nudges(snapshot: Snapshot, store: Store, loves: Ints, now: float) -> Floats:
    lately = log.heard_since(store, now - 4 * taste.REST_DAYS * taste.DAY_S, _MOST_LATELY)
    days = np.array([max(0, now - at) / taste.DAY_S for _, at in lately])
    for_rest = taste.for_rest(len(snapshot), snapshot.slots(track for track, _ in lately), days)
    evidence = tastes.evidence(store, now)
    return for_rest + taste.nudges(snapshot.catalog, evidence._replace(tracks=snapshot.slots(evidence.tracks)), loves)


def _analysed(snapshot: Snapshot, ids: Iterable[int] | Ints) -> Ints:
    slots = snapshot.slots(ids)
    analysed: Ints = slots[slots != NO_SLOT]
    return analysed
