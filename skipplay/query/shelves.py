"""The library as lists to browse: its artists, albums and genres, and its newest files. Only a page is ever read."""

import numpy as np

from skipplay.arrays import Ints, Mask, from_commas
from skipplay.library import terms
from skipplay.library.track import Track
from skipplay.protocol.replies import GroupJson
from skipplay.query.matching import Matcher
from skipplay.query.syntax import Condition, Conditions, Kind, Reading, album_of
from skipplay.text import bare

FIELDS = {"artists": "artist", "albums": "release", "genres": "genre"}


def groups(matcher: Matcher, what: str, within: Conditions, page: slice) -> tuple[list[GroupJson], int]:
    """That page of those that have a track `within`, and how many there are in all."""
    grouped = terms.grouped(matcher.index, FIELDS[what])
    if not grouped:
        return [], 0
    files = from_commas(",".join(files for _, files in grouped))
    group = np.repeat(np.arange(len(grouped)), [files.count(",") + 1 for _, files in grouped])
    wanted = _wanted(matcher, within, files)
    kept, starts, counts = np.unique(group[wanted], return_index=True, return_counts=True)
    files, total, kept, starts, counts = files[wanted], len(kept), kept[page], starts[page], counts[page]
    firsts = matcher.index.by_files(files[starts].tolist())
    # A file may have been forgotten just now, so these need not be of one length.
    if what == "albums":
        lasts = matcher.index.by_files(files[starts + counts - 1].tolist())
        return [_album(*album) for album in zip(firsts, lasts, counts.tolist(), strict=False)], total
    rows = zip(kept, firsts, counts.tolist(), strict=False)
    return [_named(what, str(grouped[at][0]), track, count, within) for at, track, count in rows], total


def newest(matcher: Matcher, within: Conditions, page: slice) -> tuple[list[Track], int]:
    added, files = map(from_commas, terms.in_order(matcher.index, "added"))
    files = files[np.argsort(-added, kind="stable")]
    files = files[_wanted(matcher, within, files)]
    return matcher.index.by_files(files[page].tolist()), len(files)


def _album(first: Track, last: Track, count: int) -> GroupJson:
    artist = "".join(first.artists[:1]) if first.artists[:1] == last.artists[:1] else "Various artists"
    return {
        "name": first.album,
        "artist": first.tags.album_artist or artist,
        "year": first.tags.year or None,
        "tracks": count,
        "query": str(Reading(album_of(first.album, first.tags.album_artist, first.place.path), Kind.ALBUM)),
    }


def _named(what: str, key: str, track: Track, count: int, within: Conditions) -> GroupJson:
    if what == "artists":
        name = next((name for name in track.artists if terms.name_key(name) == key), key)
    else:
        name = next((name for name in track.tags.genres if bare(name, " ") == key), key)
    own = Condition(FIELDS[what], name.replace(",", " ") if what == "genres" else name, exact=True)
    return {"name": name, "tracks": count, "query": str(Reading((own, *within), Kind.SET))}


def _wanted(matcher: Matcher, within: Conditions, files: Ints) -> Mask:
    fits = np.append(matcher.fit(within) > 0, False)  # the extra place is for files that have arrived since
    fits[from_commas(matcher.index.unplayable()).clip(max=len(fits) - 1)] = False
    wanted: Mask = fits[files.clip(max=len(fits) - 1)]
    return wanted
