"""Following MPD, and doing what the player asks of it. One thread makes all the calls."""

import time
from collections.abc import Callable
from contextlib import suppress

from skipplay.library.track import Place, Track
from skipplay.playback.backend import (
    Ahead,
    Arrival,
    Cue,
    End,
    Ended,
    Held,
    Lacking,
    Moved,
    Report,
    Started,
    Ticket,
    Turned,
)
from skipplay.playback.mpd import folder, signs
from skipplay.playback.mpd.entries import Entries
from skipplay.playback.mpd.link import Client, Refused
from skipplay.playback.mpd.signs import Status

# The library's view of a file, or of the part of it that starts at a time.
Identify = Callable[[str, float | None], Track | None]

_SWAP_S = 4  # before a track's end and its crossfade, the track for an accept takes the place of that for a skip
_UPDATE_WAIT_S = 3
_ANSWER_WAIT_S = 1


class Session:
    def __init__(self, report: Callable[[Report], object], music_folder: str, identify: Identify) -> None:
        self._report, self._folder, self._identify = report, music_folder, identify
        self._entries, self._status = Entries(music_folder), Status()
        self._ticket = Ticket(0)  # the last that was given
        self._cue: Cue | None = None  # None once it has ended
        self._track: Track | None = None  # that sounds
        self._ahead: Ahead | None = None
        self._attends = False
        self._arrived_at: float | None = None  # the player has yet to answer the arrival
        self._lacking: set[Place] = set()

    @property
    def plays(self) -> bool:
        return self._status.state == "play"

    @property
    def _client(self) -> Client:
        return self._entries.client

    def connect(self, client: Client) -> None:
        """What happened meanwhile is not known, so it gives no verdict."""
        self._entries.reconnect(client)
        status, before = self._entries.read(), self._track
        track = self._track_of(status.sounding)
        if self._cue and track and before and track.place == before.place:
            self._status = status._replace(volume=self._status.volume, state=self._status.state)
        else:
            self._went(End.LEFT, status._replace(volume=-1))

    def look(self) -> None:
        """Report what has changed, and put the queue right."""
        if self._arrived_at and time.monotonic() < self._arrived_at + _ANSWER_WAIT_S:
            return
        before, status = self._status, self._entries.read()
        if status.volume not in (before.volume, -1):
            self._report(Turned(status.volume))
        if before.sounding is None:
            how = None if status.sounding is None else End.LEFT
        else:
            length_s = self._track.duration_s if self._track else None
            how = signs.ending(before, status, length_s, self._entries.ids, self._entries.future)
        if how:
            self._went(how, status)
            return
        self._status = status
        if self._cue:
            if self._cue.paused != (status.state == "pause"):
                self._cue = self._cue._replace(paused=status.state == "pause")
                self._report(Held(self._ticket, self._cue.paused))
            if status.elapsed_s != before.elapsed_s:
                self._report(Moved(self._ticket, status.elapsed_s))
            self._arrange(status)

    def playing(self) -> Track | None:
        return self._track_of(self._entries.read().sounding)

    def attend(self) -> None:
        self._attends = True
        if (status := self._entries.read()).sounding is not None:
            self._went(End.LEFT, status)

    def load(self, cue: Cue) -> None:
        is_answer = self._arrived_at is not None and self._track is not None and self._track.place == cue.place
        was_busy, self._arrived_at = self._cue is not None, None
        self._ticket, self._cue, self._ahead, self._attends = cue.ticket, None, None, True
        if not is_answer:
            status = self._entries.read()
            track = self._track_of(status.sounding)
            if track and track.place == cue.place and not was_busy:
                self._status, self._track, self._entries.anchor = status, track, status.song
            elif cue.by_radio and self._entries.listeners_next(status) and not (status.single and status.repeat):
                self._go_to_the_listeners_next(status)
                return
            elif not self._play(cue, status):
                return
        self._entries.note_heard(self._status)
        self._cue = cue._replace(paused=self._status.state == "pause")
        self.set_paused(cue.paused)
        self._report(Started(cue.ticket, self._status.duration_s))

    def seek(self, cue: Cue) -> None:
        if self._cue is None or self._cue.place != cue.place:
            self._arrived_at = None
            self.load(cue)
            return
        self._ticket, self._cue = cue.ticket, cue._replace(paused=self._cue.paused)
        with suppress(Refused):
            self._client.seekid(self._status.song, f"{cue.position_s:.3f}")
            self._status = self._status._replace(elapsed_s=cue.position_s, at=time.monotonic())

    def expect(self, ahead: Ahead) -> None:
        self._ahead = ahead

    def set_paused(self, paused: bool) -> None:
        if self._cue and self._cue.paused != paused:
            self._cue = self._cue._replace(paused=paused)
            self._client.pause(int(paused))  # which leaves a stopped player stopped

    def set_volume(self, level: float) -> None:
        try:
            self._client.setvol(round(level))
        except Refused:  # it has no mixer
            self._report(Turned(100))

    def stop(self) -> None:
        self._cue = None

    def refuse(self, cue: Cue) -> None:
        """While MPD is out of reach."""
        self._ticket, self._cue = cue.ticket, None
        self._report(Ended(cue.ticket, End.NO_DEVICE))

    def database_changed(self) -> None:
        if self._lacking:
            self._lacking.clear()
            self._report(Lacking(None))

    def leave(self) -> None:
        self._entries.tidy_up(self._entries.read())

    def _went(self, how: End, status: Status) -> None:
        was_expected, track = status.sounding in self._entries.future, self._track_of(status.sounding)
        self._status, self._track, self._cue, self._ahead, self._arrived_at = status, track, None, None, None
        self._entries.note_heard(status)
        if not self._attends:
            return
        if track:
            self._arrived_at = time.monotonic()
            arrival = Arrival(track, status.elapsed_s, status.state == "pause", was_expected)
            self._report(Ended(self._ticket, how, arrival))
            return
        ran_dry = status.song is None and how in (End.FINISHED, End.PASSED) and not status.single
        self._report(Ended(self._ticket, how, stays_away=not ran_dry))

    def _go_to_the_listeners_next(self, status: Status) -> None:
        self._entries.arrange([], status)
        if status.state == "stop":
            self._client.playid(self._entries.read().next)
        else:
            self._client.next()
        self._went(End.LEFT, self._entries.read())

    def _play(self, cue: Cue, status: Status) -> bool:
        entry = self._entries.add_to_play(cue.place, status)
        if entry is None and self._update(cue.place):
            entry = self._entries.add_to_play(cue.place, self._entries.read())
        if entry is not None:
            with suppress(Refused):
                self._client.playid(entry)
                if cue.position_s:
                    self._client.seekid(entry, f"{cue.position_s:.3f}")
        self._status = self._entries.read()
        if entry is None or self._status.sounding != entry:
            self._lacking.add(cue.place)
            self._track = None
            self._report(Ended(cue.ticket, End.UNPLAYABLE))
            return False
        self._track = self._track_of(entry)
        return True

    def _arrange(self, status: Status) -> None:
        ahead, entries = self._ahead, self._entries
        if ahead is None:
            return
        order = (ahead.if_skipped, ahead.at_the_end, ahead.spare)
        if status.duration_s and status.elapsed_s > status.duration_s - status.crossfade_s - _SWAP_S:
            order = (ahead.at_the_end, ahead.spare, ahead.if_skipped)
        gives_way = entries.listeners_next(status)
        places = [each.place for each in order if each and not (each.by_radio and gives_way)]
        wanted = [place for place in dict.fromkeys(places) if place not in self._lacking][:2]
        if lacking := entries.arrange(wanted, status):
            self._lacking.add(lacking)
            self._report(Lacking(lacking))
            self._update(lacking, wait_s=0)
        after = entries.read()
        if after.sounding == status.sounding:  # or else the next look sees why
            self._status = status._replace(next=after.next)

    def _update(self, place: Place, wait_s: float = _UPDATE_WAIT_S) -> bool:
        """Have MPD read a file that is in its folder and not in its database."""
        uri, deadline = folder.uri_of(self._folder, place.path), time.monotonic() + wait_s
        if uri is None or uri.startswith("/"):
            return False
        with suppress(Refused):
            self._client.update(uri)
        while time.monotonic() < deadline and "updating_db" in self._client.status():
            time.sleep(0.02)
        return True

    def _track_of(self, entry: int | None) -> Track | None:
        """None for a stream, or for a file that this computer cannot see."""
        if place := self._entries.own.get(entry or 0):
            return self._identify(place.path, place.start_s) or Track(place)
        with suppress(Refused):
            for song in self._client.playlistid(entry) if entry is not None else ():
                start = song.get("range", "").partition("-")[0]
                if path := folder.path_of(self._folder, song["file"]):
                    return self._identify(path, float(start) if start else None)
        return None
