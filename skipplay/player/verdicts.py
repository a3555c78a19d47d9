"""How a play began and ended, to its verdict."""

from skipplay.playback.backend import End
from skipplay.player.state import Now
from skipplay.radio.plays import Verdict

HEARD_ENOUGH = 0.8
_LAST_REPORT_S = 1.5  # how long before the end the last position may have been reported


def heard_enough(now: Now) -> bool:
    return bool(now.track.duration_s and now.heard_s >= HEARD_ENOUGH * (now.track.duration_s - now.silent_s))


def meant_by_press(now: Now, pressed: Verdict, *, loaded: bool) -> Verdict | None:
    """A late skip accepts the track, and a track that never sounded cannot be judged."""
    if not loaded and not now.heard_s:
        return None
    return Verdict.ACCEPTED if heard_enough(now) else pressed


def played_through(now: Now, how: End) -> bool:
    """A file that was cut short is reported as ending normally. In a chained Ogg, positions start again."""
    length_s = max(now.track.duration_s or 0, now.stated_s) - now.silent_s
    return how is End.FINISHED and max(now.position_s, now.heard_s) >= HEARD_ENOUGH * length_s - _LAST_REPORT_S


def meant_by_ending(now: Now) -> Verdict | None:
    """Of a track that played through. The listener may have had no choice but to hear it out."""
    return None if now.skip_refused else Verdict.ACCEPTED


def outcome(now: Now, intent: Verdict | None) -> Verdict | None:
    """The verdict that the play is left with. A seed's, or a loved one's, is there from before."""
    return now.record.standing.verdict_for(intent) or now.record.verdict
