"""A station set on one snapshot of the library: its radio, and the futures that branch from the present.

The player and `playlist` both steer by it. One thread at a time may use a course.
"""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from skipplay.config.settings import Settings
from skipplay.library import names
from skipplay.library.index import Index, reading
from skipplay.library.snapshot import Snapshot
from skipplay.library.track import Place, Track
from skipplay.radio.choosers import Choice
from skipplay.radio.filters import Bans, offerable
from skipplay.radio.plays import UNPLACED, Play, Standing, Verdict
from skipplay.radio.radio import AGAIN, Outlook, Radio
from skipplay.stations.pick import Pick
from skipplay.stations.store import Logged, Store
from skipplay.text import printable

_DAY_S = 86400
_HEARD_LATELY, _LATELY_DAYS = 3.0, 2  # the penalty, and the days in which it falls to a third
_LOVED = 100.0  # ahead of everything else, once it has rested
_MISSING_TRIES = 25
_SONG_BYTES = 500_000
NOT_ANALYSED = "not analysed yet"


@dataclass
class Turn:
    """A track that is playing, or might be. `radio` holds everything before it."""

    radio: Radio
    number: int
    track: Track | None
    slot: int
    standing: Standing
    verdict: Verdict | None = None  # given already: it is the seed, or was loved
    promised: tuple[Pick, ...] = ()  # what follows if it is accepted, as already shown
    queue: tuple[Pick, ...] = ()  # what follows whatever the verdict
    unplaced: frozenset[Place] = frozenset()  # played, but not analysed yet
    branches: dict[Verdict | None, tuple[Pick | None, "Turn"]] = field(default_factory=dict)

    def outcome(self, intent: Verdict | None) -> Verdict | None:
        return self.standing.verdict_for(intent) or self.verdict


def outlook_for(snapshot: Snapshot, settings: Settings, store: Store, seeds: Sequence[int], now: float) -> Outlook:
    """What the filters allow, and how the other stations' history leans on each track."""
    catalog, bans = snapshot.catalog, store.bans()
    banned = snapshot.slots(ban.track.id for ban in bans if ban.track)
    in_season = settings.christmas == "always" or (
        settings.christmas == "december" and time.localtime(now).tm_mon == 12
    )
    allowed = offerable(
        catalog,
        settings.rules,
        Bans(banned[banned != UNPLACED].tolist(), [names.key(ban.artist) for ban in bans if ban.artist]),
        christmas=in_season or any(catalog.christmas[seed] for seed in seeds if seed != UNPLACED),
    )
    leaning = np.zeros(len(snapshot) + 1, np.float32)  # the extra place takes what is UNPLACED
    lately = list(
        store.plays("at > ? AND played AND heard_s > 0 ORDER BY at DESC LIMIT 2000", [now - 4 * _LATELY_DAYS * _DAY_S])
    )
    days = np.array([max(0, now - play.at) / _DAY_S for play in lately])
    np.minimum.at(
        leaning, snapshot.slots(play.track.id for play in lately), -_HEARD_LATELY * np.exp(-days / _LATELY_DAYS)
    )
    return Outlook(settings.rules, allowed, leaning[:-1], now)


def identify_played(store: Store, index: Index) -> None:
    for ref, played in store.unidentified():
        for track in index.at(played.place.path):
            if track.place == played.place:
                with store.db:
                    store.identify(ref, track)


class Course:
    def __init__(self, snapshot: Snapshot, heuristic: str, chance: int, clock: Callable[[], float] = time.time) -> None:
        self.snapshot, self._chance, self.clock = snapshot, chance, clock
        self.turn = Turn(Radio.new(snapshot.distances, snapshot.catalog, heuristic), 0, None, UNPLACED, Standing())
        self._standings: dict[int, Standing] = {}
        self._barred_places: set[Place] = set()
        self._banned_artists: set[int] = set()
        self._outlook: Outlook | None = None

    def advance(self, closed: Sequence[Logged], current: Logged | None, queue: tuple[Pick, ...] = ()) -> None:
        """Take in the plays that have ended. If this was foreseen, all that was worked out for it is kept."""
        last, slots = self.turn, self.snapshot.slots(play.track.id for play in closed).tolist()
        plays = [
            Play(slot, p.verdict, p.at, p.seed, p.played, p.attended) for slot, p in zip(slots, closed, strict=True)
        ]
        self._standings |= {p.track: Standing(p.verdict, p.seed and p.verdict.liked) for p in plays if p.verdict}
        unchanged = bool(not plays and current and last.track == current.track and last.queue == queue)
        if unchanged and current and last.verdict == current.verdict and self.known_ahead(last):
            return
        promised: tuple[Pick, ...] = ()
        for intent, (pick, turn) in last.branches.items() if len(plays) == 1 and current else ():
            assert current is not None
            if pick and pick.track.same_as(current.track) and last.outcome(intent) == plays[0].verdict:
                if plays[0].attended and plays[0].track == last.slot and turn.queue == queue and not current.verdict:
                    self.turn = turn
                    return
                promised = tuple(self.known_ahead(turn)) if not plays[0].attended else ()
        unplaced = last.unplaced | {p.track.place for p, slot in zip(closed, slots, strict=True) if slot == UNPLACED}
        radio = last.radio.after(plays) if plays else last.radio
        self.turn = self._turn(radio, last.number + len(plays), current and current.track, unplaced, promised, queue)
        if current and current.verdict:
            self.turn.verdict, self.turn.standing = (
                current.verdict,
                Standing(current.verdict, current.seed and current.verdict.liked),
            )

    def look_around(self, settings: Settings, store: Store, unplayable: frozenset[Place] = frozenset()) -> None:
        """Read the bans, the filters' settings and the calendar again. What was foreseen no longer holds."""
        standings = {**self._standings, self.turn.slot: self.turn.standing}
        seeds = [slot for slot, standing in standings.items() if standing.seed]
        self._outlook = outlook_for(self.snapshot, settings, store, seeds, self.clock())
        self._barred_places = {ban.track.place for ban in store.bans() if ban.track} | unplayable
        self._banned_artists = {names.key(ban.artist) for ban in store.bans() if ban.artist}
        self.turn.branches, self.turn.promised = {}, ()

    def branch(self, turn: Turn, intent: Verdict | None) -> tuple[Pick | None, Turn]:
        """What plays after `turn` if the listener gives this verdict."""
        if intent not in turn.branches:
            radio, unplaced = turn.radio, turn.unplaced
            if turn.track:
                radio = radio.after([Play(turn.slot, turn.outcome(intent), self.clock(), turn.standing.seed)])
                unplaced |= {turn.track.place} if turn.slot == UNPLACED else set()
            promised = turn.promised if intent is Verdict.ACCEPTED and not turn.queue else ()
            pick = next(iter(turn.queue or promised), None) or self._choose(radio, turn.number, unplaced)
            following = self._turn(radio, turn.number + 1, pick and pick.track, unplaced, promised[1:], turn.queue[1:])
            turn.branches[intent] = pick, following
        return turn.branches[intent]

    def known_ahead(self, turn: Turn) -> list[Pick]:
        """The tracks worked out so far, if every one is accepted."""
        pick, following = turn.branches.get(Verdict.ACCEPTED, (None, turn))
        return [pick, *self.known_ahead(following)] if pick else []

    def _turn(
        self,
        radio: Radio,
        number: int,
        track: Track | None,
        unplaced: frozenset[Place],
        promised: tuple[Pick, ...],
        queue: tuple[Pick, ...],
    ) -> Turn:
        slot = int(self.snapshot.slots([track.id])[0]) if track else UNPLACED
        standing = self._standings.get(slot, Standing()) if slot != UNPLACED else Standing()
        return Turn(radio, number, track, slot, standing, None, promised, queue, unplaced)

    def _choose(self, radio: Radio, number: int, unplaced: frozenset[Place]) -> Pick | None:
        assert self._outlook is not None
        leaning = self._outlook.leaning.copy()
        leaning[
            [
                slot
                for slot, standing in self._standings.items()
                if standing.verdict is Verdict.LOVED and slot != UNPLACED
            ]
        ] += _LOVED
        outlook = self._outlook._replace(now=self.clock(), leaning=leaning)
        with reading(self.snapshot.folder) as index:
            for _ in range(_MISSING_TRIES + len(self._barred_places)):
                choice = radio.next(outlook, np.random.default_rng([self._chance, number]))
                if (choice is None or choice.note == AGAIN) and (pick := self._unanalysed(index, unplaced)):
                    return pick
                if choice is None:
                    return None
                track = self.snapshot.track(index, choice.track)
                if track and track.place not in self._barred_places and os.path.isfile(track.place.path):
                    return Pick(track, self._reason(index, choice))
                outlook.allowed[choice.track] = False  # gone since the last scan, or refused by mpv
        return None

    def _unanalysed(self, index: Index, played: frozenset[Place]) -> Pick | None:
        barred = played | self._barred_places
        tracks = [track for track in index.unanalysed(len(barred) + _MISSING_TRIES) if track.place not in barred]
        tracks = [track for track in tracks if self._banned_artists.isdisjoint(map(names.key, track.artists))]
        for smallest in (_SONG_BYTES, 1):  # the size is all that is known, and it keeps jingles out
            for track in tracks:
                with suppress(OSError):
                    if os.path.getsize(track.place.path) >= smallest:
                        return Pick(track, NOT_ANALYSED)
        return None

    def _reason(self, index: Index, choice: Choice) -> str:
        def titles(slots: Sequence[int]) -> str:
            return " and ".join(printable(track.title) for slot in slots if (track := self.snapshot.track(index, slot)))

        parts = [
            f"{word} {titles(slots)}" for word, slots in (("near", choice.near), ("away from", choice.away)) if slots
        ]
        return choice.note or ", ".join(parts) or "accepted before"
