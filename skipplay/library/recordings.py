"""Finding a recording again once its file has been moved, retagged or encoded anew.

A wrong match would misplace verdicts, so the sound must agree unless nothing is known of it.
"""

import os
from typing import NamedTuple

import numpy as np

from skipplay.analysis.layout import QUALITIES
from skipplay.arrays import Floats, Ints, Mask
from skipplay.library import names
from skipplay.library.index import Index
from skipplay.library.snapshot import Snapshot
from skipplay.library.track import Track
from skipplay.radio.plays import NO_SLOT


class Likeness(NamedTuple):
    """The most that two encodings may differ. Loudness is left out, since a gain tool changes it."""

    seconds: float
    pitches: float  # one minus the cosine
    bass: float  # the logarithm of the ratio
    pace: float
    brightness: float


# A rip has other pauses, and a low bit rate dulls the sound. With no name to go by, only a near copy counts.
_UNDER_ONE_NAME = Likeness(seconds=3, pitches=0.03, bass=0.3, pace=0.4, brightness=0.6)
_BY_SOUND_ALONE = Likeness(seconds=0.5, pitches=0.007, bass=0.1, pace=0.25, brightness=0.2)
_BY_NAME_ALONE_S = 2
_MOST_CANDIDATES = 50


def find_again(snapshot: Snapshot, index: Index, track: Track) -> Track | None:
    """The analysed track that is plainly this recording, as the index has it now."""
    if found := index.locate(track):
        return found
    if track.id is None:
        return _same_file(index, track)
    found = _same_recording(snapshot, index, track)
    # A drive that is away may come back, and a copy that was there all along has not taken the track's place.
    return found if found and snapshot.slot(found.id) >= index.sits_out_since(track.id) else None


def _same_file(index: Index, track: Track) -> Track | None:
    """For one that was never analysed. A move keeps a file's size and time, and a copy its size and name."""
    name = os.path.basename(track.place.path)
    found = [each for each in index.lookalikes(name, track.stamp) if each.place.start_s == track.place.start_s]
    if any(each.place == track.place for each in found):
        matches = [each for each in found if each.place == track.place and _same_length(each, track)]
    elif track.stamp:
        matches = [each for each in found if each.stamp.split()[0] == track.stamp.split()[0]]
    else:  # format 1 kept no stamp
        matches = [each for each in found if each.title == track.title]
    return matches[0] if len({each.id or each.place for each in matches}) == 1 and matches[0].id else None


def _same_recording(snapshot: Snapshot, index: Index, track: Track) -> Track | None:
    catalog = snapshot.catalog
    gaps = np.abs(catalog.seconds - (track.duration_s or 0))
    slots = np.flatnonzero(catalog.available & (gaps <= _UNDER_ONE_NAME.seconds))
    profile = _profile(snapshot, track)
    if profile is None:
        song = names.song_key(track.artists, track.title)
        slots = slots[(catalog.song[slots] == song) & (gaps[slots] <= _BY_NAME_ALONE_S)]
        near_copies: Mask = np.zeros(len(slots), bool)
    else:
        differences = _differences(snapshot, slots, profile, gaps[slots])
        close = np.flatnonzero((differences <= _UNDER_ONE_NAME).all(axis=1))
        close = close[np.argsort((differences[close] / _UNDER_ONE_NAME).sum(axis=1))]
        slots, near_copies = slots[close], (differences[close] / _BY_SOUND_ALONE).max(axis=1) <= 1
    candidates = [snapshot.track(index, slot) for slot in slots[:_MOST_CANDIDATES]]
    for candidate in filter(None, candidates):
        if _same_name(candidate, track, by_file_name=profile is not None):
            return candidate
    return next((each for each, is_copy in zip(candidates, near_copies, strict=False) if is_copy), None)


def _profile(snapshot: Snapshot, track: Track) -> Floats | None:
    if track.profile:
        return np.frombuffer(track.profile, np.float32)
    slot = snapshot.slot(track.id)
    return None if slot == NO_SLOT else np.concatenate([snapshot.qualities[slot], snapshot.catalog.pitches[:, slot]])


def _differences(snapshot: Snapshot, slots: Ints, profile: Floats, seconds: Floats) -> Floats:
    """Slots x the fields of Likeness."""
    theirs = dict(zip(QUALITIES, snapshot.qualities[slots].T, strict=True))
    ours = dict(zip(QUALITIES, profile, strict=False))
    return np.column_stack(
        [
            seconds,
            1 - profile[len(QUALITIES) :] @ snapshot.catalog.pitches[:, slots],
            np.abs(np.log((theirs["bass"] + 1e-9) / (ours["bass"] + 1e-9))),
            np.abs(theirs["pace"] - ours["pace"]),
            np.abs(theirs["brightness"] - ours["brightness"]),
        ]
    )


def _same_name(one: Track, other: Track, *, by_file_name: bool) -> bool:
    stems = {os.path.splitext(track.place.path)[0] for track in (one, other)}
    if len(stems) == 1 or (by_file_name and len(set(map(os.path.basename, stems))) == 1):
        return True
    return bool(one.artists) and names.song_key(one.artists, one.title) == names.song_key(other.artists, other.title)


def _same_length(one: Track, other: Track) -> bool:
    return not other.duration_s or abs((one.duration_s or 0) - other.duration_s) <= _BY_SOUND_ALONE.seconds
