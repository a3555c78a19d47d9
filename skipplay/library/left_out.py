"""What of the library is never offered, and why."""

from collections import Counter

from skipplay.config.settings import Settings
from skipplay.library import terms
from skipplay.library.index import PLAYABLE, Index
from skipplay.text import roughly


def counted(index: Index, settings: Settings) -> dict[str, int]:
    """The commonest reason first."""
    reasons = Counter(reason.partition(":")[0] for _, reason in index.failures())
    reasons["excluded by the config"] = index.counts().excluded
    lengths = index.db.execute(
        f"""SELECT seconds < ?1, count(*) FROM tracks WHERE seconds NOT BETWEEN ?1 AND ?2 AND EXISTS (
                SELECT 1 FROM files INDEXED BY files_by_track WHERE track = tracks.id AND {PLAYABLE}
            ) GROUP BY 1""",
        [settings.rules.shortest_s, settings.rules.longest_s],
    )
    for is_short, count in lengths:
        limit = f"under {roughly(settings.shorter_than)}" if is_short else f"over {roughly(settings.longer_than)}"
        reasons[f"{limit}, which the radio avoids"] = count
    return dict((+reasons).most_common())


def notes(index: Index, settings: Settings) -> list[str]:
    lines = [f"{count:,} left out: {reason}" for reason, count in counted(index, settings).items()]
    if not settings.tag_encoding and (files := terms.between(index, "foreign", 1, 1)):
        lines.append(
            f"{files.count(',') + 1:,} with tags that claim Latin-1 and are in another encoding, which was guessed; "
            'if names look wrong, set tag_encoding in the config, such as "cp1251" or "gbk"'
        )
    return lines
