"""Keeping what queries read in step with the files."""

from collections.abc import Sequence

from skipplay.library import terms, words
from skipplay.library.index import Index, relative_path, tags_from_json

_BATCH = 5000


def record(index: Index, files: Sequence[int]) -> None:
    rows = index.db.execute(
        """SELECT files.id, relative, name, added, tags, cue FROM json_each(?)
           CROSS JOIN files ON files.id = value CROSS JOIN folders ON folders.id = folder""",
        [str(list(files))],
    )
    texts, fields = {}, {}
    for file, folder, name, added, stored, sheet in rows.fetchall():
        relative, tags = relative_path(folder, name), tags_from_json(stored or sheet)
        texts[file], fields[file] = words.text_of(relative, tags), terms.terms_of(relative, added, stored and tags)
    terms.record(index.db, fields)
    words.record(index.db, texts)


def is_behind(index: Index) -> bool:
    """After an upgrade, until the indexer's next pass has begun."""
    return bool(index.meta("unsearchable"))


def catch_up(index: Index) -> None:
    if is_behind(index):
        for first in range(1, index.last_file() + 1, _BATCH):
            record(index, range(first, first + _BATCH))
        index.db.execute("DELETE FROM meta WHERE key = 'unsearchable'")
