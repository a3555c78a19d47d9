"""The names that a track's artists went by under earlier rules, so that bans on them keep their effect."""

from skipplay.library.index import Index, tags_from_json
from skipplay.library.track import Tags, TrackId


def with_former(index: Index, file: int, track: TrackId, new: Tags) -> Tags:
    """They follow the recording to another file, and end when it is credited to someone else."""
    query = "SELECT tags, outdated FROM files WHERE track = ? ORDER BY id = ? DESC"
    stored, is_outdated = index.db.execute(query, [track, file]).fetchone() or (None, False)
    old = tags_from_json(stored)
    if is_outdated:
        former = (*old.artists, *old.aliases)
    else:
        former = old.also if (old.credited or old.artists) == new.artists else ()
    return new._replace(also=tuple(name for name in dict.fromkeys((*new.also, *former)) if name not in new.artists))
