"""What the listener may name as a seed: a file, a folder, a playlist or a track's id."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import TypeVar

from skipplay import places
from skipplay.errors import SkipplayError
from skipplay.library import cue, m3u, names, order, scan
from skipplay.library.index import Index
from skipplay.library.track import Place, Track, TrackId, id_from_text

MOST_FROM_ONE = 12  # a larger folder or playlist is sampled evenly

T = TypeVar("T")


class NoMatch(SkipplayError):
    """Words that may yet match, once more of the library is indexed."""


def resolve(
    index: Index, seed: str, cwd: str, by_old_id: Callable[[Index, TrackId], Track | None], most: int, *, whole: bool
) -> list[Track]:
    """No tracks, if the seed is a query. `by_old_id` is asked about an id that no file has.

    Of more than `most` tracks it takes an even sample, or refuses if they are wanted `whole`.
    """
    if (track_id := id_from_text(seed)) is not None:
        if track := index.by_id(track_id) or by_old_id(index, track_id):
            return [track]
        raise NoMatch(f"no track has {seed}; skipplay search WORDS lists ids")
    files, sheets = _files_at(seed, cwd), cache(_sheets_in)
    if whole and len(files) > most:
        raise SkipplayError(f"{seed} has {len(files):,} files, and the queue holds at most {most:,}; choose a part")
    tracks = [track for file in sampled(files, most) for track in tracks_in(index, file, sheets)]
    tracks = order.by_folder(tracks) if os.path.isdir(places.typed(seed, cwd)) else tracks
    return tracks if whole else sampled(tracks, most)


def is_no_query(seed: str) -> bool:
    """It looks like an id or a path, whether or not there is one."""
    suffixed = ("." in seed and scan.is_audio(seed)) or seed.lower().endswith((*m3u.SUFFIXES, ".cue"))
    is_path = (suffixed and "path:" not in seed.lower()) or seed.startswith(("/", "./", "../", "~/"))
    return is_path or id_from_text(seed) is not None


def _sheets_in(folder: str) -> Mapping[str, Sequence[cue.Part]]:
    return cue.read_sheets(folder, os.listdir(folder) if os.access(folder, os.R_OK) else [])[0]


def tracks_in(
    index: Index, path: str, sheets_in: Callable[[str], Mapping[str, Sequence[cue.Part]]] = _sheets_in
) -> list[Track]:
    """From the index if it is up to date, otherwise from the file's tags, with no id yet."""
    stamp = scan.stamp(os.stat(path))
    if known := index.at(path, stamp):
        return known
    from skipplay.library.tags import read_length, read_tags

    folder, name = os.path.split(path)
    own, guessed, length_s = read_tags(path), names.from_path(name), read_length(path)
    tracks = []
    for part in sheets_in(folder).get(name, [cue.Part()]):
        tags, end_s = names.tidied(part.tags.over(own)).over(guessed), part.end_s or length_s
        place = Place(path, part.start_s, part.end_s)
        track = Track(place, None, tags.title, tags.artists, tags.album, stamp=stamp, tags=tags)
        tracks.append(track._replace(duration_s=end_s - part.start_s) if end_s > part.start_s else track)
    return tracks


def _files_at(seed: str, cwd: str) -> list[str]:
    if not seed.strip() or "\0" in seed:
        raise SkipplayError("the seed is empty; give a file, a folder, a playlist or some words")
    path = places.typed(seed, cwd)
    if os.path.isdir(path):
        files = sorted(scan.audio_files(path))
        if not files:
            raise SkipplayError(f"there is no music in {path}; choose another seed")
        return files
    if os.path.isfile(path):
        return _files_named_by(path)
    if os.path.lexists(path) or is_no_query(seed):
        raise SkipplayError(f"there is no file {path}; check its name, or give some words to search for")
    return []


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


def sampled(items: list[T], most: int) -> list[T]:
    return items if len(items) <= most else [items[n * len(items) // most] for n in range(most)]
