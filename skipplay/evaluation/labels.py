"""A labelled collection: a table of path, genre and artist, or a folder of tagged files."""

import csv
import io
import os
import random
from collections.abc import Iterator
from typing import NamedTuple

from skipplay.errors import SkipplayError
from skipplay.library.listed import ListedFiles
from skipplay.library.scan import audio_files
from skipplay.library.tags import read_tags
from skipplay.text import folded, read_text

COLUMNS = ("path", "genre", "artist")
LARGEST = 10_000  # every distance is held in memory
FOLDER_SAMPLE = 4000


class Entry(NamedTuple):
    path: str
    genre: str
    artist: str


def read(path: str) -> list[Entry]:
    if os.path.isdir(path):
        return _from_tags(os.path.abspath(path))
    entries: dict[str, Entry] = {}
    files = ListedFiles(path)
    for line, (name, genre, artist) in _rows(path):
        where = f"{path}, line {line}"
        folder = os.path.dirname(os.path.abspath(path))
        file = files.find(name)
        if file is None or not genre:
            raise SkipplayError(
                f"{where}: "
                + (
                    f"{name} has no genre; give it one"
                    if file
                    else f"there is no file {name!r}; paths start from {folder}"
                )
            )
        entry = Entry(file, folded(genre), artist)
        if entries.setdefault(file, entry) != entry:
            raise SkipplayError(f"{where}: {name} is listed twice with different labels; keep one")
        if len(entries) > LARGEST:
            raise SkipplayError(f"{path} lists over {LARGEST:,} files, the most that can be evaluated; take a sample")
    return sorted(entries.values())


def _rows(path: str) -> Iterator[tuple[int, list[str]]]:
    """The header is the first line that names a column, and it shows which separator is in use."""
    lines = read_text(path).split("\n")
    best: tuple[list[str], str, int] = ([], "\t", 0)
    for number, line in enumerate(lines[:50]):
        for separator in "\t,;|":
            header = [
                folded(cell) for cell in next(csv.reader([line[:4096]], delimiter=separator, skipinitialspace=True), [])
            ]
            if len(set(COLUMNS) & set(header)) > len(set(COLUMNS) & set(best[0])):
                best = header, separator, number
    header, separator, start = best
    if missing := [column for column in COLUMNS if header.count(column) != 1]:
        problem = f"the column {missing[0]} twice" if missing[0] in header else f"no column {missing[0]}"
        raise SkipplayError(f"{path} has {problem}; its header must name {', '.join(COLUMNS)}")
    reader = csv.reader(io.StringIO("\n".join(lines[start + 1 :])), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            number = start + 1 + reader.line_num
            if any(cell.strip() for cell in cells[len(header) :]) or any("\n" in cell for cell in cells):
                raise SkipplayError(
                    f"{path}, line {number}: more cells than the header, or an open quote; check its quotes"
                )
            if any(map(str.strip, cells)) and [folded(cell) for cell in cells] != header:
                yield number, [(cells[at] if at < len(cells) else "").strip() for at in map(header.index, COLUMNS)]
    except csv.Error as error:
        raise SkipplayError(f"{path}, line {start + 1 + reader.line_num}: {error}; check its quotes") from None


def _from_tags(folder: str) -> list[Entry]:
    files = sorted(audio_files(folder))
    random.Random(0).shuffle(files)
    entries = []
    for file in files:
        if (tags := read_tags(file)).genres:
            entries.append(Entry(file, folded(tags.genres[0]), "".join(tags.artists[:1])))
        if len(entries) == FOLDER_SAMPLE:
            break
    if not entries:
        raise SkipplayError(f"no file in {folder} has a genre tag; give a labels file instead")
    return sorted(entries)
