"""What the listener may name as a seed: a file, a folder, a playlist or a track's id."""

import os
from collections.abc import Callable
from typing import TypeVar

from skipplay import places
from skipplay.errors import SkipplayError
from skipplay.library import cue, m3u, names, scan
from skipplay.library.index import Index
from skipplay.library.track import Place, Track, TrackId, id_from_text

MOST_FROM_ONE = 12  # a larger folder or playlist is sampled evenly

T = TypeVar("T")


class NoMatch(SkipplayError):
    """Words that may yet match, once more of the library is indexed."""


def resolve(
    index: Index, seed: str, cwd: str, most: int, by_old_id: Callable[[Index, TrackId], Track | None]
) -> list[Track]:
    """No tracks, if the seed is a query. `by_old_id` is asked about an id that no file has."""
    if (track_id := id_from_text(seed)) is None:
        return _at_path(index, seed, cwd, most)
    if track := index.by_id(track_id) or by_old_id(index, track_id):
        return [track]
    raise NoMatch(f"no track has {seed}; skipplay search WORDS lists ids")


def is_no_query(seed: str) -> bool:
    """It looks like an id or a path, whether or not there is one."""
    suffixed = ("." in seed and scan.is_audio(seed)) or seed.lower().endswith((*m3u.SUFFIXES, ".cue"))
    is_path = (suffixed and "path:" not in seed.lower()) or seed.startswith(("/", "./", "../", "~/"))
    return is_path or id_from_text(seed) is not None


def tracks_in(index: Index, path: str) -> list[Track]:
    """From the index if it is up to date, otherwise from the file's tags, with no id yet."""
    stamp = scan.stamp(os.stat(path))
    if known := index.at(path, stamp):
        return known
    from skipplay.library.tags import read_length, read_tags

    folder, name = os.path.split(path)
    own, guessed, length_s = read_tags(path), names.from_path(name), read_length(path)
    beside = os.listdir(folder) if os.access(folder, os.R_OK) else []
    tracks = []
    for part in cue.read_sheets(folder, beside)[0].get(name, [cue.Part()]):
        tags, end_s = names.tidied(part.tags.over(own)).over(guessed), part.end_s or length_s
        track = Track(Place(path, part.start_s, part.end_s), None, tags.title, tags.artists, tags.album, stamp=stamp)
        tracks.append(track._replace(duration_s=end_s - part.start_s) if end_s > part.start_s else track)
    return tracks


def _at_path(index: Index, seed: str, cwd: str, most: int) -> list[Track]:
    if not seed.strip() or "\0" in seed:
        raise SkipplayError("the seed is empty; give a file, a folder, a playlist or some words")
    path = places.typed(seed, cwd)
    if os.path.isdir(path):
        files = sorted(scan.audio_files(path))
        if not files:
            raise SkipplayError(f"there is no music in {path}; choose another seed")
    elif os.path.isfile(path):
        files = _files_named_by(path)
    elif os.path.lexists(path) or is_no_query(seed):
        raise SkipplayError(f"there is no file {path}; check its name, or give some words to search for")
    else:
        return []
    return _sampled([track for file in _sampled(files, most) for track in tracks_in(index, file)], most)


def _files_named_by(path: str) -> list[str]:
    folder, name = os.path.split(path)
    if name.lower().endswith(m3u.SUFFIXES):
        return m3u.read(path)
    if not name.lower().endswith(".cue"):
        return [path]
    parts, broken = cue.read_sheets(folder, [name, *filter(scan.is_audio, os.listdir(folder))])
    if not parts:
        raise SkipplayError(f"{path}: {broken.get(name, 'it splits no file')}; seed with the audio file instead")
    return [os.path.join(folder, file) for file in parts]


def _sampled(items: list[T], most: int) -> list[T]:
    return items if len(items) <= most else [items[n * len(items) // most] for n in range(most)]
