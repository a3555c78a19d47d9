"""What the listener asked for."""

from typing import NamedTuple

from skipplay.library.track import Track

_MOST_HURRIED = 100


class Wish(NamedTuple):
    """A station's queries, written out so that each means the same in any library."""

    words: tuple[str, ...] = ()  # it stays with the tracks that fit one of these, until skips say otherwise
    only: str = ""  # it never leaves the tracks that fit this
    title: str = ""  # for its label
    since: float = 0  # when the words were last asked for
    digest: str = ""  # of the seeds, words and limit that it was opened with. The same again goes on with it


class Found(NamedTuple):
    """What a command's words come to."""

    tracks: tuple[Track, ...] = ()  # the seeds, or else what is to play, in order
    typical: tuple[Track, ...] = ()  # of a set: they steer a station as accepted tracks do, and a skip overrules them
    wish: Wish | None = None  # the station's from now on
    reading: str | None = None  # how the words were read, and what was left out

    @property
    def unanalysed(self) -> list[Track]:
        return [track for track in (*self.typical, *self.tracks) if track.id is None][:_MOST_HURRIED]
