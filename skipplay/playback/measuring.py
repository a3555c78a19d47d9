"""A track's level: from the cache, from its tags, or from its sound."""

import json
import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress

from av.container import InputContainer

from skipplay import database, places
from skipplay.analysis import loudness, silence
from skipplay.analysis.container import (
    frames_between,
    is_length_guessed,
    open_audio,
    stated_seconds,
    tags_of,
)
from skipplay.analysis.timeline import has_odd_timeline
from skipplay.errors import SkipplayError
from skipplay.library.tags import read_loudness
from skipplay.library.track import Place
from skipplay.playback.level import Level

_EXCERPTS = 24
_ALBUM_TRACKS, _ALBUM_EXCERPTS = 12, 48
_LONGEST_LEAD_S = 30  # the whole measurement finds the rest
_MOST_GAPS = 50
_LENGTH_SLACK_S = 2
_SCHEMA = ["CREATE TABLE levels (place TEXT PRIMARY KEY, stamp TEXT NOT NULL, level TEXT NOT NULL) WITHOUT ROWID"]


def estimated(place: Place, excerpts: int = _EXCERPTS) -> Level:
    if level := _kept(place):
        return level
    with open_audio(place.path) as container:
        level = _as_tagged(container, place)
        if level.lufs is None:
            level = level._replace(lufs=loudness.estimate(container, place.start_s, level.seconds, excerpts))
        if level.lufs is None or has_odd_timeline(container):
            return level
        until_s = place.start_s + min(level.seconds, _LONGEST_LEAD_S)
        opening = loudness.Reading(frames_between(container, place.start_s, until_s))
        return level._replace(begins_s=silence.begins_s(opening, level.lufs))


def whole(place: Place) -> Level:
    if level := _kept(place):
        return level
    stamp = _stamp(place)
    with open_audio(place.path) as container:
        level = _as_tagged(container, place)
        reading = loudness.Reading(frames_between(container, place.start_s, place.end_s))
        curve = list(reading)
        # Times that mpv would count otherwise are of no use. Nor is the end of a reading that stopped early.
        is_timed = not has_odd_timeline(container)
        is_whole = reading.seconds > level.seconds - _LENGTH_SLACK_S or is_length_guessed(container)
    level = level._replace(lufs=reading.lufs if level.lufs is None else level.lufs)
    if (lufs := reading.lufs) is not None and is_timed:
        level = level._replace(
            begins_s=silence.begins_s(curve, lufs), gaps=tuple(silence.gaps(curve, lufs)[:_MOST_GAPS])
        )
        if is_whole:
            level = level._replace(seconds=reading.seconds, ends_s=silence.ends_s(curve, lufs) or reading.seconds)
    _keep(place, stamp, level)
    return level


def of_album(tracks: Sequence[Place]) -> Level:
    """By the album's tag, or else from tracks spread over it."""
    sample, parts = tracks[:: -(-len(tracks) // _ALBUM_TRACKS)], []
    for place in sample:
        with suppress(OSError, SkipplayError):
            level = estimated(place, _ALBUM_EXCERPTS // len(sample))
            if level.album_lufs is not None:
                return Level(level.album_lufs)
            if level.lufs is not None:
                parts.append((level.lufs, level.seconds))
    return Level(loudness.together(parts))


def _as_tagged(container: InputContainer, place: Place) -> Level:
    """The track gain of a CUE image is that of its album."""
    track, album = read_loudness(place.path, tags_of(container))
    if place.start_s or place.end_s:
        track, album = None, track if album is None else album
    return Level(track, album, (place.end_s or stated_seconds(container)) - place.start_s)


def _stamp(place: Place) -> str:
    status = os.stat(place.path)
    return f"{status.st_size} {status.st_mtime_ns}"


def _file() -> str:
    return os.path.join(places.private(places.cache_folder()), "levels.db")


def _kept(place: Place) -> Level | None:
    key = [json.dumps(place), _stamp(place)]
    with suppress(sqlite3.Error, OSError, SkipplayError), closing(database.connect(_file(), _SCHEMA)) as cache:
        for (level,) in cache.execute("SELECT level FROM levels WHERE place = ? AND stamp = ?", key):
            return Level.from_json(json.loads(level))
    return None


def _keep(place: Place, stamp: str, level: Level) -> None:
    """A cache that cannot be written costs only time."""
    try:
        with closing(database.connect(_file(), _SCHEMA)) as cache, cache:
            cache.execute("REPLACE INTO levels VALUES (?, ?, ?)", [json.dumps(place), stamp, json.dumps(level)])
    except (sqlite3.Error, OSError, SkipplayError) as error:
        if database.is_damage(error):
            os.remove(_file())
