"""The levels of the tracks that may sound soon, and the gain for each."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from skipplay.library.track import Place
from skipplay.playback.backend import Coming, Cue
from skipplay.playback.level import Job, Level
from skipplay.playback.meter import Meter

TARGET_LUFS = -18  # ReplayGain's
_MOST_GAIN_DB = 24  # beyond it, a near-silent recording would be all noise
_USUAL_LUFS = -12  # for a track that cannot be measured
_BYGONE_KEPT = 12


class _Question(NamedTuple):
    job: Job
    tracks: tuple[Place, ...]


class Levels:
    """It has no lock. `answered` is called on another thread, and hands its arguments to `take` under the owner's."""

    def __init__(self, replaygain: str, answered: Callable[[int, Level], None]) -> None:
        self._replaygain, self._meter, self._numbers = replaygain, Meter(answered), count()
        self._open: dict[int, _Question] = {}
        self._known: dict[_Question, Level] = {}
        self._albums: dict[Place, _Question] = {}  # an album keeps the gain that it began with

    def close(self) -> None:
        self._meter.close()

    def watch(self, tracks: Sequence[Cue | Coming]) -> None:
        """Have these measured, the first one first. Of others, only the last few estimates stay, for going back."""
        levelled = [track for track in tracks if track.album and self._replaygain != "off"]
        albums = [self._album_of(track) for track in levelled]
        self._albums = {place: album for track, album in zip(levelled, albums, strict=True) for place in track.album}
        wholes = [_Question(Job.WHOLE, (track.place,)) for track in tracks]
        estimates = [each._replace(job=Job.ESTIMATE) for each in wholes]
        wanted = {*albums, *estimates, *wholes}
        bygone = [question for question in self._known if question.job is Job.ESTIMATE and question not in wanted]
        kept = {*wanted, *bygone[-_BYGONE_KEPT:]}
        self._known = {question: level for question, level in self._known.items() if question in kept}
        self._open = {number: question for number, question in self._open.items() if question in wanted}
        for question in (*albums, *estimates):
            if question not in self._known and question not in self._open.values():
                self._ask([question])
        missing = [each for each in dict.fromkeys(wholes) if each not in self._known]
        if not set(missing) <= set(self._open.values()):
            self._ask(missing)

    def take(self, number: int, level: Level) -> None:
        if question := self._open.pop(number, None):
            self._known[question] = level

    def give_up_album(self, track: Cue) -> None:
        """So that its other tracks do not wait too. A late answer must not change their gain."""
        if (album := self._albums.get(track.place)) and album not in self._known:
            self._known[album] = self.best(track.place) or Level()
            self._open = {number: question for number, question in self._open.items() if question != album}

    def recheck(self, place: Place) -> None:
        """Its file may have changed while it waited. Until that is known, the level counts as an estimate."""
        if level := self._known.pop(_Question(Job.WHOLE, (place,)), None):
            self._known[_Question(Job.ESTIMATE, (place,))] = level

    def whole(self, place: Place) -> Level | None:
        return self._known.get(_Question(Job.WHOLE, (place,)))

    def best(self, place: Place) -> Level | None:
        return self.whole(place) or self._known.get(_Question(Job.ESTIMATE, (place,)))

    def is_ready(self, track: Cue | Coming) -> bool:
        album = self._albums.get(track.place) if track.album else None
        return self.best(track.place) is not None and (album is None or album in self._known)

    def begins_s(self, track: Cue | Coming) -> float:
        """An album keeps its silences."""
        return 0 if track.album else (self.best(track.place) or Level()).begins_s

    def gain_db(self, track: Cue | Coming) -> float | None:
        """None leaves the samples untouched."""
        if self._replaygain == "off":
            return None
        own = self.best(track.place) or Level()
        album = self._known.get(self._album_of(track), Level()) if track.album else Level()
        choices = (album.lufs, own.album_lufs if self._replaygain == "album" else None, own.lufs, _USUAL_LUFS)
        return round(min(_MOST_GAIN_DB, TARGET_LUFS - next(lufs for lufs in choices if lufs is not None)), 2)

    def _album_of(self, track: Cue | Coming) -> _Question:
        earlier = (self._albums[place] for place in (track.place, *track.album) if place in self._albums)
        return next(earlier, _Question(Job.ALBUM, track.album))

    def _ask(self, questions: Sequence[_Question]) -> None:
        numbered = dict(zip(self._numbers, questions, strict=False))
        self._open |= numbered
        self._meter.ask(questions[0].job, {number: question.tracks for number, question in numbered.items()})
