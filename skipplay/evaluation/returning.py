"""Listeners who start a new station every day, with the memory across stations on and off."""

from dataclasses import dataclass
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from skipplay.arrays import Mask
from skipplay.evaluation.collection import Collection
from skipplay.evaluation.sitting import Sitting, outcomes_of
from skipplay.radio import taste
from skipplay.radio.choosers import Rules
from skipplay.radio.plays import LONGEST_IDLE, Verdict

# The first keeps to one genre, and dislikes a quarter of its artists. The second dislikes nobody, to show any harm.
RETURNING, CHANGING = "returning", "changing"
STATIONS, SCORED_FROM = 10, 5
_PEOPLE_A_GENRE, _MOST_PEOPLE = 12, 120


class _Person(NamedTuple):
    listener: str
    number: int
    remembers: bool


def simulate(collection: Collection, heuristic: str, rules: Rules, songs: int) -> dict[str, dict[str, object]]:
    """For each listener, the mean skips a station from the fifth on, and for each station."""
    genres = np.flatnonzero(np.bincount(collection.genres) >= 2 * songs).tolist()
    numbers = range(min(_MOST_PEOPLE, _PEOPLE_A_GENRE * len(genres)))
    listeners = (RETURNING, CHANGING) if len(genres) > 1 else (RETURNING,)
    people = [_Person(each, number, on) for each in listeners for on in (True, False) for number in numbers]
    skips = np.array(outcomes_of(_Days(collection, heuristic, rules, songs, genres), people, STATIONS))
    means = skips.reshape(len(listeners), 2, len(numbers), STATIONS).mean(axis=2)
    return {
        listener: {
            "with_memory": round(on[SCORED_FROM - 1 :].mean(), 3),
            "without_memory": round(off[SCORED_FROM - 1 :].mean(), 3),
            "by_station": {"with_memory": on.round(2).tolist(), "without_memory": off.round(2).tolist()},
        }
        for listener, (on, off) in zip(listeners, means, strict=True)
    }


@dataclass(frozen=True)
class _Days:
    collection: Collection
    heuristic: str
    rules: Rules
    songs: int
    genres: list[int]

    def __call__(self, person: _Person) -> list[int]:
        """The skips of each day. The same person has the same seeds, with the memory on or off."""
        collection, whim = self.collection, np.random.default_rng(person.number)
        heard: list[tuple[int, int]] = []  # track and day
        judged: list[tuple[int, bool, float, int]] = []  # as Evidence, but with the day
        skips = []
        for day, wanted in enumerate(self._wanted(person, whim)):
            seed = int(whim.choice(np.flatnonzero(wanted)))
            sitting = Sitting(collection, self.heuristic, self.rules, seed, int(whim.integers(2**32)))
            if heard:
                tracks, days = np.array(heard).T
                sitting.outlook.nudges[:] += taste.for_rest(len(wanted), tracks, day - days)
            if judged and person.remembers:
                tracks, skipped, fit, days = map(np.array, zip(*judged, strict=True))
                evidence = taste.Evidence(tracks, skipped, fit, day - days)
                sitting.outlook.nudges[:] += taste.nudges(collection.catalog, evidence, loved=np.zeros(0, int))
            accepted, first = 1, len(heard)
            heard.append((seed, day))
            while accepted < self.songs and (track := sitting.offer()) is not None:
                chance = sitting.fit(track)
                sitting.judge(track, plays_on=bool(wanted[track]))
                accepted += bool(wanted[track])
                heard.append((track, day))
                if chance is not None and sitting.last.idle <= LONGEST_IDLE:
                    judged.append((track, sitting.last.verdict is Verdict.SKIPPED, chance, day))
            skips.append(len(heard) - first - accepted)
        return skips

    def _wanted(self, person: _Person, whim: np.random.Generator) -> list[Mask]:
        genres, artists = self.collection.genres, self.collection.artists
        if person.listener == CHANGING:
            return [genres == genre for genre in islice(cycle(whim.permutation(self.genres)), STATIONS)]
        own = genres == self.genres[person.number % len(self.genres)]
        names = whim.permutation(np.unique(artists[own]))
        return [own & ~np.isin(artists, names[: round(len(names) / 4)])] * STATIONS
