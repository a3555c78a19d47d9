"""Splitting credits such as "A & B" by the other artists of the library."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import cache

from skipplay.library import credits, names, searchable, terms
from skipplay.library.index import Index, relative_path, tags_from_json

_AN_ACT = 4  # tracks under one credit


def settle(index: Index) -> None:
    """The caller commits."""
    changes = dict(_changes(index))
    for file, artists in changes.items():
        stored, relative, name = index.db.execute(
            "SELECT tags, relative, name FROM files JOIN folders ON folders.id = folder WHERE files.id = ?", [file]
        ).fetchone()
        tags = tags_from_json(stored)._replace(artists=artists)
        keys = names.packed_keys(tags, relative_path(relative, name))
        index.db.execute("UPDATE files SET tags = ?, keys = ? WHERE id = ?", [json.dumps(tags), keys, file])
    searchable.record(index, list(changes))


def _changes(index: Index) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Each file whose artists should now be others, with those."""
    groups = [(*json.loads(str(value)), files.split(",")) for value, files in terms.grouped(index, "joint")]
    tracks = Counter[str]()
    for credited, _, files in groups:
        tracks.update(dict.fromkeys(credited, len(files)))

    @cache
    def owns_an_album(name: str) -> bool:
        return bool(terms.equal_to(index, "albumartist", [terms.name_key(name)]))

    @cache
    def is_known(name: str) -> bool:
        return terms.stands_alone(index, name) or owns_an_album(name)

    @cache
    def parts_of(credit: str) -> list[str]:
        """One word that a band's name shares with another artist is no evidence."""
        parts = credits.split_joint(credit, is_known)
        is_an_act = tracks[credit] >= _AN_ACT or owns_an_album(credit)
        is_plain = all(map(is_known, parts)) or any(
            is_known(part) for part in parts if " " in part or not part.isascii()
        )
        return parts if is_plain or not is_an_act else [credit]

    for credited, artists, files in groups:
        if (due := credits.distinct(part for credit in credited for part in parts_of(credit))) != tuple(artists):
            yield from ((int(file), due) for file in files)
