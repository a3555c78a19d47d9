"""The order in which an album, a folder or a set of albums plays."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable

from skipplay.library.names import album_folder
from skipplay.library.track import Track
from skipplay.text import folded


def by_album(tracks: Iterable[Track]) -> list[Track]:
    """Each artist's albums by year, and each in disc and track order."""

    def which(track: Track) -> tuple[str, str]:
        return folded(track.album), folded(track.tags.album_artist) or album_folder(track.place.path)[0]

    def rank(album: list[Track]) -> tuple[str, int, str]:
        first = album[0]
        return folded(first.tags.album_artist or "".join(first.artists[:1])), first.tags.year, folded(first.album)

    albums = [sorted(album, key=_on_its_album) for album in _grouped(tracks, which)]
    return [track for album in sorted(albums, key=rank) for track in album]


def by_folder(tracks: Iterable[Track]) -> list[Track]:
    """A folder that holds one album is in disc and track order. Any other is a mix, in the order of its names."""
    folders = _grouped(sorted(tracks, key=_by_name), lambda track: album_folder(track.place.path)[0])
    for folder in folders:
        if len({folded(track.album) for track in folder}) == 1 and all(track.tags.number for track in folder):
            folder.sort(key=_on_its_album)
    return [track for folder in folders for track in folder]


def _grouped(tracks: Iterable[Track], key: Callable[[Track], Hashable]) -> list[list[Track]]:
    groups = defaultdict(list)
    for track in tracks:
        groups[key(track)].append(track)
    return list(groups.values())


def _on_its_album(track: Track) -> tuple[int, float, tuple[str, float]]:
    disc = track.tags.disc or album_folder(track.place.path)[1] or 1
    return disc, track.tags.number or math.inf, _by_name(track)


def _by_name(track: Track) -> tuple[str, float]:
    """2 comes before 10."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(12), folded(track.place.path)), track.place.start_s
