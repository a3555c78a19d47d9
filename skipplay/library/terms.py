"""Finding files by one field of their tags. A look-up gives their numbers with commas between, which is quickest."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence

from skipplay.library.index import Index
from skipplay.library.names import album_folder
from skipplay.library.track import Tags, TrackId
from skipplay.text import bare, folded

NONE = ""  # the genre or the year of a file that has been read and has none
_NO_GENRES = {"", "other", "unknown", "unknown genre", "misc", "none", "genre", "music", "unclassifiable"}

Term = tuple[str, str | int]


def name_key(name: str, gap: str = "") -> str:
    return bare(name.removesuffix(", The"), gap).removeprefix("the ")


def terms_of(relative: str, added: int, tags: Tags | None) -> set[Term]:
    """With no `tags`, the file has yet to be read."""
    terms: set[Term] = {("path", folded(relative)), ("added", added)}
    if tags is None:
        return terms
    names = {
        "title": [tags.title],
        "artist": tags.artists,
        "album": [tags.album],
        "albumartist": [tags.album_artist],
        "composer": tags.composers,
    }
    numbers = {"track": tags.number, "disc": tags.disc, "bpm": tags.bpm}
    terms |= {(field, name_key(name)) for field, values in names.items() for name in values if name}
    terms |= {(field, number) for field, number in numbers.items() if number}
    terms |= {("alias", name_key(name)) for name in tags.aliases}
    if tags.credited:
        terms.add(("joint", json.dumps([tags.credited, tags.artists])))
    if tags.foreign:
        terms.add(("foreign", 1))
    if tags.album:  # it tells apart two albums of one name
        terms.add(("release", f"{name_key(tags.album)}\n{name_key(tags.album_artist) or album_folder(relative)[0]!a}"))
    terms |= {("mood", bare(mood, " ")) for mood in tags.moods}
    terms |= {("genre", genre) for genre in {bare(genre, " ") for genre in tags.genres} - _NO_GENRES or [NONE]}
    return terms | {("year", tags.year or NONE)}


def record(db: sqlite3.Connection, terms: Mapping[int, set[Term]]) -> None:
    db.executemany("DELETE FROM terms WHERE file = ?", [[file] for file in terms])
    db.executemany("INSERT INTO terms VALUES (?, ?, ?)", ((*term, file) for file in terms for term in terms[file]))


def equal_to(index: Index, field: str, values: Sequence[str]) -> str:
    return _files(index, field, f"value IN ({', '.join('?' * len(values))})", values)


def stands_alone(index: Index, artist: str) -> bool:
    """On some track with no joint credit."""
    query = """SELECT 1 FROM terms AS own WHERE field = 'artist' AND value = ? AND NOT EXISTS (
                   SELECT 1 FROM terms INDEXED BY terms_by_file WHERE file = own.file AND field = 'joint'
               )"""
    return bool(index.db.execute(query, [name_key(artist)]).fetchone())


def tracks_with(index: Index, field: str, values: Sequence[str]) -> list[TrackId]:
    query = """SELECT track FROM json_each(?) CROSS JOIN terms ON field = ? AND terms.value = json_each.value
               CROSS JOIN files ON files.id = file WHERE track NOT NULL"""
    return [track for (track,) in index.db.execute(query, [json.dumps(values), field])]


def holding(index: Index, field: str, parts: Sequence[str], among: Sequence[int] | None = None) -> str:
    """It reads that field of every file, or of each `among` these."""
    holds = " OR ".join(["instr(terms.value, ?)"] * len(parts))
    if among is None:
        return _files(index, field, holds, parts)
    query = f"""SELECT group_concat(file) FROM json_each(?) CROSS JOIN terms INDEXED BY terms_by_file
                ON file = json_each.value WHERE field = ? AND ({holds})"""
    return index.db.execute(query, [str(list(among)), field, *parts]).fetchone()[0] or ""


def between(index: Index, field: str, least: float, most: float) -> str:
    return _files(index, field, "value BETWEEN ? AND ?", [least, most])


def values_of(index: Index, field: str) -> Iterator[str]:
    """Each once. It steps from one to the next, and so suits a field with few."""
    value = NONE
    query = "SELECT min(value) FROM terms WHERE field = ? AND value > ?"
    while value := index.db.execute(query, [field, value]).fetchone()[0]:
        yield value


def grouped(index: Index, field: str) -> list[tuple[str | int, str]]:
    """Each value in order, with its files."""
    query = "SELECT value, group_concat(file) FROM terms WHERE field = ? AND value != ? GROUP BY value"
    return index.db.execute(query, [field, NONE]).fetchall()


def in_order(index: Index, field: str) -> tuple[str, str]:
    """Of a field that holds numbers: the values, and their files."""
    values, files = index.db.execute(
        "SELECT group_concat(value), group_concat(file) FROM terms WHERE field = ?", [field]
    ).fetchone()
    return values or "", files or ""


def _files(index: Index, field: str, test: str, arguments: Sequence[object]) -> str:
    query = f"SELECT group_concat(file) FROM terms WHERE field = ? AND ({test})"
    return index.db.execute(query, [field, *arguments]).fetchone()[0] or ""
