"""The thesis's three use cases (§3.4.4), a noisy listener and one who presses nothing."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from skipplay.arrays import Mask
from skipplay.errors import SkipplayError
from skipplay.evaluation.collection import Collection
from skipplay.evaluation.sitting import Sitting, outcomes_of
from skipplay.radio.choosers import Rules
from skipplay.text import folded

LISTENERS = ("UC-1", "UC-2", "UC-3", "noisy")
HANDS_OFF = "hands off"
_RELATED = (("rock", "metal"), ("disco", "pop"), ("blues", "jazz"), ("hiphop", "reggae"))
_SKIPS_A_RIGHT_ONE, _LETS_A_WRONG_ONE_PLAY = 0.15, 0.1
_MOST_SEEDS = 1000


class Run(NamedTuple):
    listener: str
    seed: int
    then: int = -1  # the genre that a UC-3 listener turns to


class Outcome(NamedTuple):
    skips: list[int]  # the wrong tracks before each accepted one after the seed
    artists: int


def check(genres: Sequence[str], songs: int) -> list[str]:
    """Notes on the genres that are too small to give seeds; an error if all are."""
    sizes = Counter(genres).most_common()
    small = ", ".join([f"{genre} ({size})" for genre, size in sizes if size < 2 * songs][:12])
    if not sizes or sizes[0][1] < 2 * songs or songs < 2:
        raise SkipplayError(
            f"every genre is too small: {small or 'there are no rows'}; one needs {2 * songs} tracks, "
            f"or try --songs {max(2, sizes[0][1] // 2) if sizes else 2}"
        )
    return [f"no seeds come from genres with under {2 * songs} tracks: {small}"] if small else []


def related(genres: Sequence[str], given: Sequence[str]) -> list[tuple[str, str]]:
    """The pairs of genres for UC-3: those given as "A,B", or the usual ones that the collection has."""

    def plain(genre: str) -> str:
        return re.sub(r"\W", "", folded(genre))

    known = {plain(genre): genre for genre in genres}
    pairs = [tuple(map(plain, pair.split(","))) for pair in given]
    for text, pair in zip(given, pairs, strict=True):
        if len(set(pair)) != 2 or not set(pair) <= set(known):
            raise SkipplayError(f"--pair {text} must name two of {', '.join(sorted(known.values()))}")
    return [(known[pair[0]], known[pair[1]]) for pair in pairs or _RELATED if set(pair) <= set(known)]


def simulate(
    collection: Collection, heuristic: str, rules: Rules, pairs: Sequence[tuple[str, str]], songs: int = 20
) -> dict[str, Any]:
    genres, names = collection.genres, collection.genre_names
    seeds = np.flatnonzero(np.bincount(genres)[genres] >= 2 * songs)
    seeds = np.random.default_rng(0).permutation(seeds)[:_MOST_SEEDS].tolist()
    if not seeds:
        raise SkipplayError(f"no genre has {2 * songs} tracks that could be analysed; try a smaller --songs")
    turns = [(names.index(a), names.index(b)) for pair in pairs for a, b in (pair, pair[::-1]) if {a, b} <= set(names)]
    runs = [Run(listener, seed) for listener in LISTENERS if listener != "UC-3" for seed in seeds]
    runs += [Run("UC-3", seed, then) for first, then in turns for seed in seeds if genres[seed] == first]
    runs += [Run(HANDS_OFF, seed) for seed in seeds]
    outcomes = outcomes_of(_Session(collection, heuristic, rules, songs), runs)
    skips = {}
    for listener in LISTENERS:
        if mine := [outcome.skips for run, outcome in zip(runs, outcomes, strict=True) if run.listener == listener]:
            totals = np.sum(mine, axis=1)
            by_position = np.mean(mine, axis=0).round(3).tolist()
            skips[listener] = {
                "mean": totals.mean().round(3),
                "median": np.median(totals),
                "runs": len(mine),
                "by_position": by_position,
            }
    artists = np.mean([outcome.artists for run, outcome in zip(runs, outcomes, strict=True) if run.listener == "UC-1"])
    strays = [outcome.skips for run, outcome in zip(runs, outcomes, strict=True) if run.listener == HANDS_OFF]
    hands_off = round(1 - float(np.mean(strays)), 4)
    return {"skips": skips, "artists_per_hour": round(float(artists), 2), "hands_off": hands_off}


@dataclass(frozen=True)
class _Session:
    collection: Collection
    heuristic: str
    rules: Rules
    songs: int

    def __call__(self, run: Run) -> Outcome:
        collection = self.collection
        whim = np.random.default_rng([(*LISTENERS, HANDS_OFF).index(run.listener), run.seed])
        sitting = Sitting(collection, self.heuristic, self.rules, run.seed, int(whim.integers(2**32)))
        wanted, accepted, skips = self._wanted(run, whim), [run.seed], [0] * (self.songs - 1)
        while len(accepted) < self.songs and (track := sitting.offer()) is not None:
            right = plays_on = bool(wanted[len(accepted)][track])
            if run.listener == "noisy":
                plays_on = whim.random() >= _SKIPS_A_RIGHT_ONE if right else whim.random() < _LETS_A_WRONG_ONE_PLAY
            skips[len(accepted) - 1] += not right
            if run.listener == HANDS_OFF or (right and plays_on):
                accepted.append(track)
            sitting.judge(track, plays_on=plays_on or run.listener == HANDS_OFF)
        return Outcome(skips, len(set(collection.artists[accepted].tolist())))

    def _wanted(self, run: Run, whim: np.random.Generator) -> list[Mask]:
        """Which tracks are right, by how many have been accepted."""
        genres, artists = self.collection.genres, self.collection.artists
        own = genres == genres[run.seed]
        if run.listener == "UC-2" and len(others := np.setdiff1d(artists[own], artists[run.seed])):
            own &= artists != whim.choice(others)
        if run.listener != "UC-3":
            return [own] * self.songs
        quarter, then = self.songs // 4, genres == run.then
        return [own] * quarter + [own | then] * (self.songs - 2 * quarter) + [then] * quarter
