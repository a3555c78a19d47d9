"""MPD's queue, and the few entries in it that are skipplay's. No other is ever removed or moved."""

import time
from collections.abc import Sequence
from contextlib import suppress

from skipplay.library.track import Place
from skipplay.playback.mpd import folder
from skipplay.playback.mpd.link import Client, Refused
from skipplay.playback.mpd.signs import Status

_PAST_KEPT = 2  # for Previous
_FIRST_PRIORITY = 255


class Entries:
    def __init__(self, music_folder: str) -> None:
        self._folder = music_folder
        self.client: Client = None
        self.ids: list[int] = []  # all, in order
        self.own: dict[int, Place] = {}  # the oldest first
        self.future: list[int] = []  # those of them that are yet to play
        self.anchor: int | None = None  # the listener's entry that a station was started from
        self._heard: set[int] = set()
        self._added: set[int] = set()  # by others, since the connection was made
        self._version: int | None = None
        self._ranked_for: object = None

    def reconnect(self, client: Client) -> None:
        """A restart renumbers the entries, so ours are those with the same file in the same position."""
        self.client, before = client, self.ids
        self.ids, self._version = [], None
        self.read()
        now = dict(zip(before, self.ids, strict=False))
        same = {old: now[old] for old, place in self.own.items() if old in now and self._holds(now[old], place)}
        self.own = {same[old]: place for old, place in self.own.items() if old in same}
        self.future = [same[old] for old in self.future if old in same]
        self.anchor = now.get(self.anchor or 0)
        self._heard, self._added = {now[old] for old in self._heard if old in now}, set()

    def read(self) -> Status:
        """With the queue as it is at the same moment. Only what has changed of that is sent."""
        self.client.command_list_ok_begin()
        self.client.status()
        self.client.plchangesposid(self._version or 0)
        fields, changes = self.client.command_list_end()
        status = Status.read(fields, time.monotonic())
        if status.version != self._version:
            ids = (self.ids + [0] * status.length)[: status.length]
            for change in changes:
                ids[int(change["cpos"])] = int(change["id"])
            present = set(ids)
            self._added = (self._added | (present - set(self.ids))) & present if self._version is not None else set()
            self.ids, self._heard = ids, self._heard & present
        if status.random and status.sounding is not None and status.next is None:
            self._added = set()  # a reshuffle has put them behind
        self._version = status.version
        return status

    def note_heard(self, status: Status) -> None:
        """Unless the order is random, those before the one that sounds have had their turn too."""
        if (entry := status.sounding) is None:
            return
        self._heard.update([entry] if status.random or entry not in self.ids else self.ids[: self.ids.index(entry) + 1])
        self._ranked_for = None  # MPD may have shuffled as it began
        self.future = self.future[self.future.index(entry) + 1 :] if entry in self.future else self.future

    def listeners_next(self, status: Status) -> bool:
        """Whether something that the listener queued is due, or they have their own queue on repeat."""
        if status.song not in self.ids:
            return False
        if status.repeat and not status.consume and {*self.own, self.anchor}.isdisjoint(self.ids):
            return True
        if status.random:
            due = (self._added | {status.next or status.song}) - self._heard
        else:
            due = set(self.ids[self.ids.index(status.song) + 1 :])
        return bool(due - self.own.keys())

    def add_to_play(self, place: Place, status: Status) -> int | None:
        """Before whatever the listener has yet to hear. None if MPD lacks it."""
        if ready := next((entry for entry in self.future if entry in self.ids and self.own[entry] == place), None):
            return ready
        if status.song in self.ids:
            return self._add(place, self.ids.index(status.song) + 1)
        unheard = (at for at, entry in enumerate(self.ids) if entry not in self._heard and entry not in self.own)
        return self._add(place, next(unheard, len(self.ids)))

    def arrange(self, wanted: Sequence[Place], status: Status) -> Place | None:
        """Have these follow the entry that sounds. Returns one that MPD lacks."""
        assert status.song is not None
        at = self.ids.index(status.song)
        self.own = {entry: place for entry, place in self.own.items() if entry in self.ids}
        following = [entry for entry in (self.future if status.random else self.ids[at + 1 :]) if entry in self.own]
        kept: list[int] = []
        for entry in following:
            is_in_place = status.random or all(each in self.own for each in self.ids[at + 1 : self.ids.index(entry)])
            if entry in self.future and is_in_place and [self.own[entry]] == list(wanted[len(kept) :][:1]):
                kept.append(entry)
        past = [entry for entry in self.own if entry not in (*following, *self.future, status.song)][-_PAST_KEPT:]
        unwanted, lacking = [entry for entry in self.own if entry not in (*kept, *past, status.song)], None
        position = max([at, *map(self.ids.index, kept)]) + 1
        for place in wanted[len(kept) :]:  # first, so that there is always an entry to go on to
            if (added := self._add(place, position)) is None:
                lacking = place
                break
            kept.append(added)
            position += 1
            if status.random and status.repeat:
                self._keep_current(status.song, added)
        has_changed, self.future = kept != self.future, kept
        if status.random and (has_changed or self._ranked_for != _order_of(status)):
            self._rank(kept)
        self._remove(unwanted)
        return lacking

    def tidy_up(self, status: Status) -> None:
        """The entry that sounds stays, and so does the next."""
        self._remove([entry for entry in self.own if entry not in (status.song, *self.future[:1])])

    def _add(self, place: Place, position: int) -> int | None:
        if (uri := folder.uri_of(self._folder, place.path)) is None:
            return None
        try:
            entry = int(self.client.addid(uri, position))
        except Refused as error:
            if "{addid} Bad song index" in str(error):  # the queue has just changed
                raise
            return None
        self.own[entry] = place
        if place.start_s or place.end_s:
            self.client.rangeid(entry, f"{place.start_s:.3f}:" + (f"{place.end_s:.3f}" if place.end_s else ""))
        return entry

    def _keep_current(self, sounding: int, added: int) -> None:
        """At the end of a random round, MPD 0.23 may shuffle a new entry into the place of the one that sounds."""
        if (status := Status.read(self.client.status(), 0)).song == added:
            self.client.seekid(sounding, f"{status.elapsed_s:.3f}")

    def _rank(self, entries: Sequence[int]) -> None:
        """Under random, only a priority that rises brings an entry forward. In one list, no Next can come between."""
        self.client.command_list_ok_begin()
        for rank, entry in enumerate(entries):
            self.client.prioid(0, entry)
            self.client.prioid(_FIRST_PRIORITY - rank, entry)
        self.client.status()
        self._ranked_for = _order_of(Status.read(self.client.command_list_end()[-1], 0))

    def _remove(self, entries: Sequence[int]) -> None:
        for entry in entries:
            if self.client.status().get("songid") != str(entry):  # Next may have been pressed just now
                with suppress(Refused):
                    self.client.deleteid(entry)
                del self.own[entry]

    def _holds(self, entry: int, place: Place) -> bool:
        return bool(self.client.playlistid(entry)[0]["file"] == folder.uri_of(self._folder, place.path))


def _order_of(status: Status) -> tuple[int | None, int | None]:
    return status.song, status.next
