"""Splitting credits such as "A & B" by the other artists of the library."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import cache

from skipplay.library import credits, terms
from skipplay.library.index import Index

_AN_ACT = 4  # tracks under one credit


def changes(index: Index) -> Iterator[tuple[int, tuple[str, ...]]]:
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
        """One word that a band's name shares with another artist is no evidence, as in "Earth, Wind & Fire"."""
        parts = credits.split_joint(credit, is_known)
        is_an_act = tracks[credit] >= _AN_ACT or owns_an_album(credit)
        is_plain = all(map(is_known, parts)) or any(" " in part and is_known(part) for part in parts)
        return parts if is_plain or not (is_an_act or len(parts) > 2 or "&" in "".join(parts)) else [credit]

    for credited, artists, files in groups:
        if (due := credits.distinct(part for credit in credited for part in parts_of(credit))) != tuple(artists):
            yield from ((int(file), due) for file in files)
