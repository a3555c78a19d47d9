"""Finding files by any part of their tags or path, whatever the case, the accents and the punctuation."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice

from skipplay.library.index import PLAYABLE, Index
from skipplay.library.track import Tags
from skipplay.text import bare, nearest

_MOST_WORDS = 12
_RANKED = 400
_CLOSE_SPELLING = 0.75

Spellings = Sequence[str]  # of one word, of which a text must hold one


def text_of(relative: str, tags: Tags) -> str:
    """Three lines: the track's name, its album, and what else its tags and its path say."""
    path = os.path.splitext(relative)[0]
    name = " ".join(map(bare, [*tags.artists, tags.title or os.path.basename(path)]))
    text = f" {name} \n {bare(tags.album)} "
    others = bare(" ".join([tags.album_artist, *tags.aliases, *tags.composers, *tags.genres, *path.split("/")])).split()
    return f"{text}\n {' '.join(word for word in others if word not in text)} "


def record(db: sqlite3.Connection, texts: Mapping[int, str]) -> None:
    """Many files at once are far quicker, since FTS5 writes a segment whenever another statement comes between."""
    db.executemany("DELETE FROM words WHERE file = ?", [[file] for file in texts])
    db.executemany("INSERT INTO words VALUES (?, ?)", texts.items())
    db.executemany("INSERT INTO trigrams (rowid, text) VALUES (?, ?)", texts.items())


def holding(index: Index, text: str, among: Sequence[int] | None = None) -> str:
    """The files that hold every word, with commas between."""
    source, holds, arguments = _search(_spellings(text), by_trigrams=among is None)
    if among is not None:
        holds, arguments = f"{holds} AND file IN (SELECT value FROM json_each(?))", [*arguments, str(list(among))]
    return index.db.execute(f"SELECT group_concat(file) FROM {source} WHERE {holds}", arguments).fetchone()[0] or ""


def ranked(
    index: Index,
    text: str,
    count: int,
    is_wanted: Callable[[int], object] = lambda _: True,
    without: Sequence[str] = (),
) -> list[int]:
    """The best playable ones of those, but for any that holds one of `without`. Whole words in the name come first."""
    words, unwanted = _spellings(text), list(map(_spellings, without))

    def is_kept(file: int, line: str) -> bool:
        is_out = any(all(any(word in line for word in spellings) for spellings in each) for each in unwanted)
        return not is_out and bool(is_wanted(file))

    def some(words: Sequence[Spellings]) -> set[tuple[int, str]]:
        return set(islice((row for row in _rows(index, words) if is_kept(*row)), _RANKED))

    def rank(row: tuple[int, str]) -> tuple[int, int, str, int]:
        name, album, rest = row[1].split("\n")
        hits = [
            (f" {word} " in line) + (f" {word}" in line) + (word in line)
            for spellings in words
            for word in spellings
            for line in (name, name, album, rest)
        ]
        return -sum(hits), len(name), name, row[0]

    rows = some(words)
    if len(rows) == _RANKED:  # too many to rank, so make sure that "One" is not lost among those with "Alone"
        rows |= some([[f" {word} " for word in spellings] for spellings in words])
    return [file for file, _ in sorted(rows, key=rank)[:count]]


def respelled(index: Index, word: str, others: Sequence[str] = ()) -> str | None:
    """The word itself if a file holds it; or else the closest in the library or among `others`, if any is close."""
    word, known = bare(word), set(others)
    if word in known or next(_rows(index, [[word]]), None):
        return word
    for piece in {word[:3], word[1:4], word[-3:]}:
        if len(piece) == 3:
            rows = islice(_rows(index, [[piece]]), 100)
            known.update(each for _, text in rows for each in text.split() if piece in each)
    return next(iter(nearest(word, known, 1, _CLOSE_SPELLING)), None)


def _spellings(text: str) -> Sequence[Spellings]:
    """A typed "hip-hop" is also "hiphop" and "hip hop". Punctuation alone counts only if there is nothing else."""
    words = [word for word in text.replace(" & ", " and ").split() if any(map(str.isalnum, word))] or text.split()
    found = {tuple({bare(word), bare(word, " ")}) for word in words}
    return sorted(found, key=lambda spellings: -len(spellings[0]))[:_MOST_WORDS]


def _rows(index: Index, words: Sequence[Spellings]) -> Iterator[tuple[int, str]]:
    source, holds, arguments = _search(words)
    query = f"SELECT file, words.text FROM {source} CROSS JOIN files ON files.id = file WHERE {holds} AND {PLAYABLE}"
    return index.db.execute(query, arguments)


def _search(words: Sequence[Spellings], *, by_trigrams: bool = True) -> tuple[str, str, list[str]]:
    """The tables, the test and its arguments."""
    holds = " AND ".join(f"({' OR '.join(['instr(words.text, ?)'] * len(spellings))})" for spellings in words) or "0"
    source, arguments = "words", [word for spellings in words for word in spellings]
    if long_enough := [spellings for spellings in words if by_trigrams and min(map(len, spellings)) >= 3]:
        source, holds = "trigrams CROSS JOIN words ON file = trigrams.rowid", f"{holds} AND trigrams MATCH ?"
        arguments.append(" AND ".join(f"({' OR '.join(map(_trigrams, spellings))})" for spellings in long_enough))
    return source, holds, arguments


def _trigrams(word: str) -> str:
    pieces = (word[start : start + 3].replace('"', '""') for start in range(min(len(word) - 2, 20)))
    return "({})".format(" AND ".join(f'"{piece}"' for piece in pieces))
