"""A track as the listener knows it."""

from collections.abc import Iterable
from typing import NamedTuple, NewType

from skipplay.protocol.replies import DetailsJson, TrackJson
from skipplay.text import credit

TrackId = NewType("TrackId", int)  # from the audio, so the same wherever the file lies


class Place(NamedTuple):
    """A file, or the part of one that a CUE sheet names."""

    path: str
    start_s: float = 0
    end_s: float | None = None

    def runs_into(self, other: "Place") -> bool:
        return self.path == other.path and self.end_s == other.start_s


class Tags(NamedTuple):
    title: str = ""
    artists: tuple[str, ...] = ()
    album: str = ""
    album_artist: str = ""
    genres: tuple[str, ...] = ()
    moods: tuple[str, ...] = ()  # style and mood tags
    composers: tuple[str, ...] = ()
    # 0 is "unknown".
    year: int = 0
    number: int = 0
    disc: int = 0
    bpm: int = 0
    credited: tuple[str, ...] = ()  # the artists before the library splits them, if one may be a joint credit
    also: tuple[str, ...] = ()  # other names that its artists go by: a whole credit, or what earlier rules read
    foreign: bool = False  # its text was in a code page that the file does not state

    @property
    def aliases(self) -> tuple[str, ...]:
        """A ban on one of these holds as one on its artists does."""
        return tuple(name for name in (*self.credited, *self.also) if name not in self.artists)

    def over(self, other: "Tags") -> "Tags":
        """These, with their gaps filled from `other`."""
        return Tags._make(mine or theirs for mine, theirs in zip(self, other, strict=True))


class Track(NamedTuple):
    place: Place
    id: TrackId | None = None  # unknown until the file has been analysed
    title: str = ""
    artists: tuple[str, ...] = ()
    album: str = ""
    duration_s: float | None = None
    # These two let a store recognise it when its id or its place is no help.
    stamp: str = ""  # the file's size and time
    profile: bytes = b""  # the feature of that name
    tags: Tags = Tags()  # all of them; a store keeps only the three above

    @property
    def name(self) -> str:
        return credit(self.artists, self.title)

    @property
    def known_as(self) -> tuple[str, ...]:
        return (*self.artists, *self.tags.aliases)

    def same_as(self, other: "Track") -> bool:
        return self.place == other.place if None in (self.id, other.id) else self.id == other.id

    def as_json(self) -> TrackJson:
        """The id is text, since JSON readers round numbers this large."""
        fields: TrackJson = {
            "path": self.place.path,
            "id": None if self.id is None else id_text(self.id),
            "title": self.title,
            "artists": list(self.artists),
            "album": self.album,
            "duration_s": self.duration_s and round(self.duration_s, 2),
        }
        if self.place.start_s or self.place.end_s:
            fields["start_s"], fields["end_s"] = self.place.start_s, self.place.end_s
        return fields

    def details_json(self) -> DetailsJson:
        tags = self.tags
        return {
            "album_artist": tags.album_artist,
            "genres": list(tags.genres),
            "year": tags.year or None,
            "disc": tags.disc or None,
            "number": tags.number or None,
        }


def distinct(tracks: Iterable[Track]) -> tuple[Track, ...]:
    return tuple({track.id or track.place: track for track in tracks}.values())


def id_text(track_id: int) -> str:
    return f"id:{track_id % 2**64:016x}"


def id_from_text(text: str) -> TrackId | None:
    if len(text) == 19 and text.startswith("id:") and not text[3:].strip("0123456789abcdef"):
        return TrackId(int.from_bytes(bytes.fromhex(text[3:]), "big", signed=True))
    return None
