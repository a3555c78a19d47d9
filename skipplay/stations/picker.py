"""From the radio's choices to files that are there to be played. It holds for one look at the bans and the drives."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from skipplay.drives import Drives, Reach, is_within
from skipplay.library import seeds
from skipplay.library.index import Index
from skipplay.library.snapshot import Snapshot
from skipplay.library.track import Place, Track
from skipplay.radio.choosers import Choice
from skipplay.radio.plays import NO_SLOT, Slot
from skipplay.radio.radio import Outlook
from skipplay.stations.bans import Bans
from skipplay.stations.pick import Origin, Pick
from skipplay.text import printable

NOT_ANALYSED = "not analysed yet"
_PICKS_KEPT = 200
_SONG_BYTES = 500_000
_MOST_UNANALYSED = 100  # that are looked at for one pick


class Picker:
    def __init__(
        self, snapshot: Snapshot, outlook: Outlook, bans: Bans, unplayable: Collection[Track], drives: Drives
    ) -> None:
        self.outlook = outlook
        self._snapshot, self._bans, self._drives = snapshot, bans, drives
        self._unplayable = {(track.place, track.stamp) for track in unplayable}
        self._waiting: list[Track] = []
        self._picks: dict[Choice, Pick | None] = {}
        self._tagged: dict[Track, Track | None] = {}

    def pick(self, choice: Choice) -> Pick | None:
        """With None, that track is no longer allowed, nor any other on the folder or drive that is out of reach."""
        if choice not in self._picks:
            if len(self._picks) > _PICKS_KEPT:
                self._picks.clear()
            self._picks[choice] = self._pick(choice)
        return self._picks[choice]

    def has_picked(self, track: Track) -> bool:
        return any(pick and pick.track is track for pick in self._picks.values())

    def unanalysed(self, played: Collection[Place]) -> Pick | None:
        """For a library that has nothing else to offer yet. Its tags are read first, so that bans hold."""
        wanted = len(played) + _MOST_UNANALYSED
        if len(self._waiting) < wanted:
            with self._snapshot.reader() as index:
                self._waiting = index.unanalysed(2 * wanted)
        waiting = [track for track in self._waiting if track.place not in played][:_MOST_UNANALYSED]
        # The size is all that is known, and it keeps jingles out.
        for track in sorted(waiting, key=lambda track: int(track.stamp.split()[0]) < _SONG_BYTES):
            if track not in self._tagged:
                self._tagged[track] = self._read_tags(track)
            if tagged := self._tagged[track]:
                return Pick(tagged, NOT_ANALYSED, Origin.RADIO)
        return None

    def _pick(self, choice: Choice) -> Pick | None:
        with self._snapshot.reader() as index:
            track = self._snapshot.track(index, choice.track)
            if track and self._is_welcome(track):
                if self._drives.reach(track.place.path) is Reach.THERE:
                    return Pick(track, self._reason(index, choice), Origin.RADIO)
                slots = self._snapshot.slots(each for _, each in index.within(self._out_of_reach(track.place.path)))
                self.outlook.allowed[slots[slots != NO_SLOT]] = False
        self.outlook.allowed[choice.track] = False
        return None

    def _read_tags(self, track: Track) -> Track | None:
        if self._drives.reach(track.place.path) is not Reach.THERE:
            return None
        with suppress(OSError), self._snapshot.reader() as index:
            for tagged in seeds.tracks_in(index, track.place.path):
                if tagged.place == track.place:
                    tagged = tagged._replace(artists=tagged.artists or track.artists)  # its folders may name them
                    return tagged if self._is_welcome(tagged) else None
        return None

    def _is_welcome(self, track: Track) -> bool:
        return (track.place, track.stamp) not in self._unplayable and not self._bans.cover(track)

    def _out_of_reach(self, path: str) -> str:
        for drive in self._drives.hanging:
            if is_within(path, drive):
                return drive
        while (folder := os.path.dirname(path)) != path and self._drives.reach(folder) is Reach.GONE:
            path = folder
        return path

    def _reason(self, index: Index, choice: Choice) -> str:
        def titles(slots: Sequence[Slot]) -> Iterator[str]:
            return (printable(track.title) for slot in slots if (track := self._snapshot.track(index, slot)))

        sides = (("near", choice.near), ("away from", choice.away))
        parts = [f"{word} {' and '.join(titles(slots))}" for word, slots in sides if slots]
        return choice.note or ", ".join(parts) or "accepted before"
