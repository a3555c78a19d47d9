"""What the tables show of each kind of row."""

from datetime import datetime

from skipplay.text import MARKS, clock
from skipplay.tui.link import Json
from skipplay.tui.table import Column


def _verdict(play: Json) -> str:
    return "loved" if play["loved"] else play["verdict"] or "dim"


def _plain(row: Json) -> str:
    return "dim" if row.get("verdict") == "skipped" else "plain"


def _when(play: Json) -> str:
    return f"{datetime.fromisoformat(play['at']):%e %b %H:%M}"


def _number(track: Json) -> str:
    return (
        f"{track['disc']}.{track['number']:02}"
        if (track["disc"] or 0) > 1 and track["number"]
        else str(track["number"] or "")
    )


_TITLE = Column("Title", lambda track: track["title"], share=4, style=_plain)
_ARTIST = Column("Artist", lambda track: ", ".join(track["artists"]), share=3)
_ALBUM = Column("Album", lambda track: track["album"], share=3, from_width=66)
_YEAR = Column("Year", lambda row: str(row.get("year") or ""), width=5, from_width=66)
_GENRE = Column("Genre", lambda track: ", ".join(track["genres"]), share=2, from_width=120)
_LENGTH = Column(
    "Time", lambda track: track["duration_s"] and clock(track["duration_s"]), width=7, from_width=60, is_number=True
)
_MARK = Column("", lambda play: MARKS["loved" if play["loved"] else play["verdict"]], width=1, style=_verdict)
_COUNT = Column("Tracks", lambda group: group["tracks"], width=7, is_number=True)
_NAME = Column("Name", lambda group: group["name"], share=4, style=_plain)
_SPACE = Column("", lambda _: "", share=6, from_width=100)

FOUND = (_TITLE, _ARTIST, _ALBUM._replace(from_width=0), _LENGTH)
COMING = (_TITLE, _ARTIST, _ALBUM, _LENGTH)
PLAYED = (_MARK, _TITLE, _ARTIST._replace(from_width=40), _ALBUM, _LENGTH)
QUEUED = (
    Column("#", lambda track: track["place"], width=6, is_number=True),
    _TITLE,
    _ARTIST,
    _ALBUM,
    _LENGTH,
)
SIMILAR = (_NAME._replace(share=3), Column("Shared words", lambda artist: ", ".join(artist["words"]), share=5), _COUNT)
LISTED = {
    "artists": (_NAME._replace(heading="Artist"), _COUNT, _SPACE),
    "genres": (_NAME._replace(heading="Genre"), _COUNT, _SPACE),
    "albums": (
        _NAME._replace(heading="Album"),
        Column("Artist", lambda album: album["artist"], share=3),
        _YEAR,
        _COUNT,
    ),
    "tracks": (Column("#", _number, width=4, is_number=True), _TITLE, _ARTIST, _ALBUM, _YEAR, _GENRE, _LENGTH),
    "added": (_TITLE, _ARTIST, _ALBUM, _YEAR, _GENRE, _LENGTH),
    "loved": (_TITLE, _ARTIST, _ALBUM, _LENGTH),
    "history": (
        Column("When", _when, width=13),
        _MARK,
        _TITLE,
        _ARTIST,
        _ALBUM._replace(from_width=100),
    ),
}
