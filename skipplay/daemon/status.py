"""The status object that every client sees."""

import os

from skipplay import drives
from skipplay.config.settings import AUTO, MPD
from skipplay.daemon.runtime import SLOW_DISK, Runtime
from skipplay.playback.backend import End
from skipplay.playback.mpv_backend import NOT_ANSWERING
from skipplay.player import moves
from skipplay.player.news import MOST_FAILURES
from skipplay.player.state import Halt, Halted, State
from skipplay.protocol.replies import PickJson, Status
from skipplay.radio.plays import Verdict
from skipplay.similarity.measures import G1C_PLUS
from skipplay.stations.pick import Pick
from skipplay.text import printable, roughly

SILENT = "playing silently: the audio output is null"
MPD_IS_AWAY = "MPD does not answer; the station goes on when it is back, and skipplay doctor says what is wrong"
_HALTS = {
    Halt.STOPPED: "MPD is stopped, or plays a stream; skipplay play goes on with the station",
    Halt.NO_DEVICE: End.NO_DEVICE.value,
    Halt.FAILURES: f"{MOST_FAILURES} tracks in a row could not be played; check the library's drive, then press play",
    Halt.NOTHING_TO_PLAY: (
        "there is nothing else to play; add music with --library DIR, or see skipplay bans and skipplay failed"
    ),
}


def status(runtime: Runtime) -> Status:
    state, indexing = runtime.state, runtime.indexing
    now, plan, settings = state.now, moves.valid_plan(state), state.settings
    station = state.as_stored if state.as_stored and state.as_stored.id == state.station else None
    upcoming, if_skipped = plan.upcoming if plan else (), moves.if_skipped(state)
    reloading = state.station is not None and (state.plan is None or state.plan.edition != state.library.edition)
    notice = _notice(runtime)
    return {
        "state": "stopped" if now is None else "paused" if state.in_force.paused else "playing",
        "phase": type(state.phase).__name__.lower(),
        "pid": os.getpid(),
        "position_s": round(now.position_s, 2) if now else 0,
        "measure": _measure(state),
        "measure_set": settings.measure,
        "heuristic": settings.heuristic,
        "track": pick_json(now.pick) if now else None,
        "play": now.number if now else None,
        "verdict": (Verdict.LOVED if now.record.loved else now.record.standing.verdict) if now else None,
        "loved": bool(now and now.record.loved),
        "upcoming": list(map(pick_json, upcoming)),
        "if_skipped": pick_json(if_skipped) if if_skipped else None,
        "accepted": station.accepted if station else 0,
        "skipped": station.skipped if station else 0,
        "station": {"id": station.id, "name": station.name, "label": station.label} if station else None,
        "words": list(state.wish.words),
        "only": state.wish.only or None,
        "queued": len(state.queue),
        "queue_edits": state.queue_edits,
        "repeat": state.repeat,
        "stop_after": state.stop_after,
        "sleep_s": runtime.sleep_s,
        "volume": round(state.volume),
        "artist_gap": settings.rules.artist_gap,
        "album_gap": settings.rules.album_gap,
        "variety": settings.variety,
        "crossfade": settings.crossfade,
        "audio_output": settings.audio_output,
        "player": settings.player,
        "library": list(indexing.roots),
        "index": indexing.progress.counts._asdict(),
        "indexing": {
            "active": indexing.active or state.library.busy or reloading,
            "scanning": indexing.progress.scanning,
            "left_s": indexing.progress.left_s,
            "unheard": indexing.progress.unheard,
            "no_music": indexing.progress.no_music,
        },
        "edits": state.edits + state.undos,
        "notice": printable(notice) if notice else None,
    }


def _measure(state: State) -> str:
    """Under auto, g1c+ is in force until the network has heard enough."""
    settings, plan = state.settings, state.plan
    stands_in = plan and plan.situation.settings.recipe == settings.recipe and plan.measure == G1C_PLUS.name
    return G1C_PLUS.name if settings.measure == AUTO and stands_in else settings.recipe.name


def pick_json(pick: Pick) -> PickJson:
    return {**pick.track.as_json(), **pick.track.details_json(), "reason": pick.reason, "origin": pick.origin}


def _notice(runtime: Runtime) -> str | None:
    """The gravest one."""
    state = runtime.state
    notices = (
        state.store_trouble,
        SLOW_DISK if runtime.journal.slow else None,
        state.plan.error if state.plan and state.station else None,
        MPD_IS_AWAY if state.stalled and state.settings.player == MPD else None,
        _silence(state),
        NOT_ANSWERING if state.stalled else None,
        _astray(state),
        _out_of_reach(state),
        runtime.indexing.error,
        _standing_in(state, runtime.indexing.progress.left_s),
        state.settings.model_notice,
        SILENT if state.settings.audio_output == "null" and state.settings.player != MPD else None,
    )
    return next(filter(None, notices), None)


def _silence(state: State) -> str | None:
    phase = state.phase
    waiting = moves.is_waiting(state)
    ran_dry = isinstance(phase, Halted) and phase.reason is Halt.NOTHING_TO_PLAY
    if (waiting or ran_dry) and (cause := _out_of_reach(state)):
        return f"there is nothing to play until a drive is back: {cause}"
    if waiting:
        return "there is nothing to play yet; the library is being read"
    if ran_dry and state.wish.only:
        return f"there is nothing else to play within {state.wish.only}; skipplay start --only '' lifts that limit"
    if isinstance(phase, Halted) and phase.reason is Halt.NO_DEVICE and state.settings.player == MPD:
        return _HALTS[Halt.STOPPED]
    return _HALTS[phase.reason] if isinstance(phase, Halted) else None


def _out_of_reach(state: State) -> str | None:
    if state.library.hanging:
        return drives.not_answering(state.library.hanging)
    return drives.not_there(state.library.away) if state.library.away else None


def _astray(state: State) -> str | None:
    if not state.astray:
        return None
    track = state.astray[-1].track
    why = End.UNPLAYABLE if track in state.unplayable else End.UNREACHABLE
    return f"{track.name} was queued, but {why.value}; it plays once it can, unless you run skipplay queue clear"


def _standing_in(state: State, left_s: float | None) -> str | None:
    in_use, wanted = state.plan.measure if state.plan and state.station else None, _measure(state)
    if in_use in (None, wanted):
        return None
    left = f", about {roughly(left_s)}" if left_s else ""
    return f"analysing the library for {wanted}{left}; {in_use} chooses until then"
