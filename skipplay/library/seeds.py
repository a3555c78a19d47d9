"""What the listener may name as a seed: a file, a folder, a playlist, or the id of a track or a group."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import TypeVar

from skipplay import places
from skipplay.errors import SkipplayError
from skipplay.library import cue, layouts, order, playlists, scan, shown
from skipplay.library.index import Index
from skipplay.library.playlists import Entry
from skipplay.library.track import Place, Track, TrackId, id_from_text

MOST_FROM_ONE = 12  # a larger folder or playlist is sampled evenly

T = TypeVar("T")
_Sheets = Mapping[str, Sequence[cue.Part]]


class NoMatch(SkipplayError):
    """Words that may yet match, once more of the library is indexed."""


def resolve(
    index: Index,
    seed: str,
    cwd: str,
    roots: Callable[[], Sequence[str]],
    by_old_id: Callable[[Index, TrackId], Track | None],
    most: int,
    *,
    whole: bool,
) -> tuple[list[Track], str | None]:
    """With a note on what was left out. No tracks, if the seed is a query.

    `by_old_id` is asked about an id that no file has. Of more than `most` tracks it takes an even sample, or refuses
    if they are wanted `whole`.
    """
    if (track_id := id_from_text(seed)) is not None:
        if track := index.by_id(track_id) or by_old_id(index, track_id):
            return [track], None
        if members := [track for member in shown.tracks_of(track_id) if (track := index.by_id(member))]:
            return members if whole else members[:most], None
        raise NoMatch(f"no track has {seed}; skipplay search WORDS and skipplay browse list ids")
    (entries, note), sheets = _entries_at(seed, cwd, roots), cache(_sheets_in)
    if whole and len(entries) > most:
        raise SkipplayError(f"{seed} has {len(entries):,} files, and the queue holds at most {most:,}; choose a part")
    tracks = [track for entry in sampled(entries, most) for track in tracks_of(index, entry, sheets)]
    tracks = order.by_folder(tracks) if os.path.isdir(places.typed(seed, cwd)) else tracks
    return tracks if whole else sampled(tracks, most), note


def is_no_query(seed: str) -> bool:
    """It looks like an id or a path, whether or not there is one."""
    suffixed = ("." in seed and scan.is_audio(seed)) or seed.lower().endswith((*playlists.SUFFIXES, ".cue"))
    is_path = (suffixed and "path:" not in seed.lower()) or seed.startswith(("/", "./", "../", "~/"))
    return is_path or id_from_text(seed) is not None


def _sheets_in(folder: str) -> _Sheets:
    return cue.read_sheets(folder, os.listdir(folder) if os.access(folder, os.R_OK) else [])[0]


def tracks_in(index: Index, path: str, sheets_in: Callable[[str], _Sheets] = _sheets_in) -> list[Track]:
    """From the index if it is up to date, otherwise from the file's tags, with no id yet."""
    stamp = scan.stamp(os.stat(path))
    if known := index.at(path, stamp):
        return known
    from skipplay.library import embedded  # mutagen loads only for a file that is not indexed
    from skipplay.library import tags as tagged

    folder, name = os.path.split(path)
    length_s, encoding = tagged.read_length(path), index.meta("tag_encoding")
    tracks = []
    for part in sheets_in(folder).get(name) or embedded.parts(path) or [cue.Part()]:
        tags = layouts.filled(tagged.read_tags(path, None, encoding, part.tags, lent=not part.is_cut), name)
        end_s = part.end_s or length_s
        place = Place(path, part.start_s, part.end_s)
        track = Track(place, None, tags.title, tags.artists, tags.album, stamp=stamp, tags=tags)
        tracks.append(track._replace(duration_s=end_s - part.start_s) if end_s > part.start_s else track)
    return tracks


def tracks_of(index: Index, entry: Entry, sheets_in: Callable[[str], _Sheets] = _sheets_in) -> list[Track]:
    files = _files_of_sheet(entry.path) if entry.path.lower().endswith(".cue") else [entry.path]
    tracks = [track for file in files for track in tracks_in(index, file, sheets_in)]
    if entry.number:
        return tracks[entry.number - 1 : entry.number]
    at_start = [track for track in tracks if math.isclose(track.place.start_s, entry.start_s or 0, abs_tol=0.01)]
    return tracks if entry.start_s is None else at_start or tracks


def _entries_at(seed: str, cwd: str, roots: Callable[[], Sequence[str]]) -> tuple[list[Entry], str | None]:
    if not seed.strip() or "\0" in seed:
        raise SkipplayError("the seed is empty; give a file, a folder, a playlist or some words")
    path = places.typed(seed, cwd)
    if os.path.isdir(path):
        files = sorted(scan.audio_files(path))
        if not files:
            raise SkipplayError(f"there is no music in {path}; choose another seed")
        return list(map(Entry, files)), None
    if os.path.isfile(path):
        return playlists.read(path, roots()) if path.lower().endswith(playlists.SUFFIXES) else ([Entry(path)], None)
    if os.path.lexists(path) or is_no_query(seed):
        raise SkipplayError(f"there is no file {path}; check its name, or give some words to search for")
    return [], None


def _files_of_sheet(path: str) -> list[str]:
    folder, name = os.path.split(path)
    parts, broken = cue.read_sheets(folder, [name, *filter(scan.is_audio, os.listdir(folder))])
    if not parts:
        raise SkipplayError(f"{path}: {broken[name]}; seed with the audio file instead")
    return [os.path.join(folder, file) for file in parts]


def sampled(items: list[T], most: int) -> list[T]:
    return items if len(items) <= most else [items[n * len(items) // most] for n in range(most)]
