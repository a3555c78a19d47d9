"""Verdicts, loves and bans, as they change the store. Each that the listener gives is one act."""

from skipplay.library.track import Track
from skipplay.radio.plays import Verdict
from skipplay.stations import bans, log, tracks
from skipplay.stations.acts import Act
from skipplay.stations.log import Logged
from skipplay.stations.store import PlayNumber, Store, TrackRef


def judge(store: Store, play: Logged, intent: Verdict, *, idle: int) -> None:
    """With an `idle` count, the track ended by itself."""
    pressed = "skip" if intent is Verdict.SKIPPED else "acceptance"
    act = Act(store, None if idle else f"the {pressed} of {play.track.name}", play.number)
    verdict = log.standing(store, play.station, play.ref).verdict_for(intent)
    if verdict and play.verdict is not Verdict.LOVED:  # the standing knows nothing of a queued play
        act.set("verdict", play.number, verdict)
        act.set("idle", play.number, idle)


def love(store: Store, play: Logged, at: float) -> None:
    if not (play.loved and play.verdict is Verdict.LOVED):  # one undo takes back a key that was pressed twice
        act = Act(store, f"the love for {play.track.name}", play.number)
        act.set("verdict", play.number, Verdict.LOVED)
        act.set("love", play.ref, at)


def love_unheard(store: Store, track: Track, at: float) -> bool:
    """It gets no verdict in any station. Returns whether the love is new."""
    ref = tracks.remember(store, track)
    if tracks.is_loved(store, ref):
        return False
    Act(store, f"the love for {track.name}").set("love", ref, at)
    return True


def unlove(store: Store, track: Track, sounding: PlayNumber | None) -> bool:
    """Returns whether it was loved."""
    ref = tracks.find(store, track)
    if ref is None or not (tracks.is_loved(store, ref) or _loving_plays(store, ref)):
        return False
    _remove_love(Act(store, f"the unloving of {track.name}"), ref, sounding)
    return True


def ban_track(store: Store, play: Logged) -> None:
    act = Act(store, f"the ban on {play.track.name}", play.number)
    _reject(act, play)
    bans.impose(act, track=play.ref)


def set_ban(store: Store, track: Track, *, banned: bool) -> None:
    """On a track that is not playing."""
    ref = tracks.remember(store, track)
    if banned:
        act = Act(store, f"the ban on {track.name}")
        _remove_love(act, ref, None)
        bans.impose(act, track=ref)
    elif on_it := [ban for ban in bans.Bans(store).listed if ban.track and ban.track.same_as(track)]:
        bans.lift(store, on_it)


def ban_artist(store: Store, artist: str, sounding: Logged | None) -> None:
    """`sounding` is the play of theirs that the ban cuts short."""
    act = Act(store, f"the ban on {artist}", sounding.number if sounding else None)
    if sounding:
        _reject(act, sounding)
    bans.impose(act, artist=artist)


def overrule(store: Store, play: Logged, verdict: Verdict | None, at: float) -> None:
    """Make this the track's verdict in its station, whatever was said at its later plays."""
    act = Act(store, f"the change of verdict on {play.track.name}")
    if verdict is Verdict.LOVED:
        act.set("love", play.ref, at)
    else:
        _remove_love(act, play.ref, None)
    for other in log.judged(store, play.ref):
        if other.station == play.station and (other.number > play.number or verdict is None):
            act.set("verdict", other.number, None)
    act.set("verdict", play.number, verdict)
    act.set("idle", play.number, 0)


def _reject(act: Act, play: Logged) -> None:
    _remove_love(act, play.ref, None)
    act.set("verdict", play.number, Verdict.SKIPPED)
    act.set("idle", play.number, 0)


def _remove_love(act: Act, ref: TrackRef, sounding: PlayNumber | None) -> None:
    """Its loved plays stay accepted, but for one that has yet to end."""
    act.set("love", ref, None)
    for play in _loving_plays(act.store, ref):
        open_ended = play.number == sounding and not play.seed
        act.set("verdict", play.number, None if open_ended else Verdict.ACCEPTED)


def _loving_plays(store: Store, ref: TrackRef) -> list[Logged]:
    return [play for play in log.judged(store, ref) if play.verdict is Verdict.LOVED]
