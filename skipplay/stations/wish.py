"""What the listener asked for."""

from typing import NamedTuple

from skipplay.library.track import Track


class Wish(NamedTuple):
    """A station's queries, written out so that each means the same in any library."""

    words: tuple[str, ...] = ()  # it stays with the tracks that fit one of these, until skips say otherwise
    only: str = ""  # it never leaves the tracks that fit this
    title: str = ""  # the first, as it was typed


class Found(NamedTuple):
    """What a command's words come to."""

    tracks: tuple[Track, ...] = ()  # the seeds, or else what is to play, in order
    typical: tuple[Track, ...] = ()  # of a set: they steer a station as accepted tracks do, and a skip overrules them
    wish: Wish | None = None  # the station's from now on
    reading: str | None = None  # how the words were read

    @property
    def unanalysed(self) -> list[Track]:
        return [track for track in (*self.tracks, *self.typical) if track.id is None]
