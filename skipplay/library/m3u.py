"""Writing M3U playlists."""

import os
from collections.abc import Iterable
from urllib.parse import quote

from skipplay.library.track import Track


def write(tracks: Iterable[Track]) -> bytes:
    lines = [b"#EXTM3U"]
    for track in tracks:
        lines.append(f"#EXTINF:{round(track.duration_s or -1)},{track.name}".encode())
        path, start_s, end_s = track.place
        if start_s or end_s:  # M3U has no standard for a part of a file; VLC reads these
            lines.append(f"#EXTVLCOPT:start-time={start_s:.3f}".encode())
            lines += [f"#EXTVLCOPT:stop-time={end_s:.3f}".encode()] if end_s else []
        plain = path.isprintable() and path == path.strip()
        lines.append(path.encode() if plain else f"file://{quote(os.fsencode(path))}".encode())
    return b"\n".join([*lines, b""])
