"""The status object that every client sees."""

import os
from typing import Any

from skipplay.daemon.player import Player
from skipplay.stations.pick import Pick
from skipplay.text import roughly

SILENT = "playing silently: the audio output is null"


def status(player: Player) -> dict[str, Any]:
    now, plan, settings, indexing = player.now, player.forecast.plan, player.settings, player.indexing
    station = None if player.station is None else player.store.station(player.station)
    accepted, skipped = player.store.tally(station.id) if station else (0, 0)
    standing = now and player.store.standing(now.play)
    # Late in a track, a skip counts as accepting it.
    if_skipped = plan.upcoming[0] if now and now.heard_enough and plan.upcoming else plan.if_skipped
    return {
        "state": "stopped" if now is None else "paused" if now.paused else "playing",
        "pid": os.getpid(),
        "position_s": round(now.position_s, 2) if now else 0,
        "measure": settings.measure,
        "heuristic": settings.heuristic,
        "track": now and _pick(Pick(now.track, now.reason)),
        "play": now and now.play,
        "verdict": standing and standing.verdict,
        "upcoming": [_pick(pick) for pick in plan.upcoming],
        "if_skipped": if_skipped and _pick(if_skipped),
        "accepted": accepted,
        "skipped": skipped,
        "station": station and {"id": station.id, "name": station.name, "label": station.label},
        "volume": round(player.volume),
        "artist_gap": settings.rules.artist_gap,
        "album_gap": settings.rules.album_gap,
        "variety": settings.variety,
        "audio_output": settings.audio_output,
        "library": list(indexing.roots),
        "index": indexing.progress.counts._asdict(),
        "indexing": {
            "active": indexing.active or (player.forecast.reloading and station is not None),
            "scanning": indexing.progress.scanning,
            "left_s": indexing.progress.left_s,
        },
        "edits": player.edits,
        "notice": player.trouble or player.forecast.error or indexing.error or _standing_in(player) or _silent(player),
    }


def _pick(pick: Pick) -> dict[str, Any]:
    return {**pick.track.as_json(), "reason": pick.reason}


def _standing_in(player: Player) -> str | None:
    in_use, wanted, left_s = player.forecast.plan.measure, player.settings.measure, player.indexing.progress.left_s
    if in_use in (None, wanted):
        return None
    left = f", about {roughly(left_s)}" if left_s else ""
    return f"analysing the library for {wanted}{left}; {in_use} chooses until then"


def _silent(player: Player) -> str | None:
    return SILENT if player.settings.audio_output == "null" else None
