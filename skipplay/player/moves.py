"""The changes of phase that commands and reports share."""

from collections.abc import Sequence
from dataclasses import replace

from skipplay.library.track import Track
from skipplay.playback.backend import Ahead, Coming, Cue, Ticket
from skipplay.player import albums, queueing, verdicts
from skipplay.player.effects import Expect, Hold, Load, LogEnd, LogProgress, Scan, Step, Stop, TuneIn
from skipplay.player.state import Choosing, Halt, Halted, Idle, Loading, Now, Paused, Playing, Repeat, State, Trial
from skipplay.radio.plays import LONGEST_IDLE, Verdict
from skipplay.stations.pick import Origin, Pick
from skipplay.stations.plan import ENDINGS_KEPT, Current, Ending, Plan, Situation
from skipplay.stations.store import PlayNumber, StationId
from skipplay.stations.wish import Wish


def situation(state: State) -> Situation | None:
    """What the lookahead needs to know. Whenever it changes, a new plan is due."""
    if state.station is None:
        return None
    return Situation(
        station=state.station,
        settings=state.settings,
        wish=state.wish,
        current=_current(state.now) if state.now else None,
        endings=state.endings,
        queue=queueing.coming(state),
        astray=state.astray[: queueing.WATCHED],
        unplayable=state.unplayable,
        banned=state.banned,
        edits=state.edits,
        looks=state.looks,
        edition=state.library.edition,
    )


def valid_plan(state: State) -> Plan | None:
    return state.plan if state.plan and state.plan.situation == situation(state) else None


def if_skipped(state: State) -> Pick | None:
    """Late in a track, a skip counts as accepting it."""
    plan = valid_plan(state)
    if plan and plan.upcoming and state.now and verdicts.heard_enough(state.now):
        return plan.upcoming[0]
    return plan.if_skipped if plan else None


def liked_lately(state: State) -> list[Track]:
    """What the station is about just now."""
    liked = [ending.track for ending in state.endings if ending.verdict and ending.verdict.liked][-3:]
    return liked or ([state.now.track] if state.now else [])


def is_waiting(state: State) -> bool:
    """For the library to offer a track."""
    return isinstance(state.phase, Choosing) and valid_plan(state) is not None


def is_passing(state: State) -> bool:
    """A change of track is under way, and should be over in a moment."""
    return not state.steady and not state.stalled and not is_waiting(state)


def with_now(state: State, now: Now) -> State:
    """The same phase, with its play brought up to date."""
    phase = state.in_force
    assert not isinstance(phase, Idle | Choosing)
    phase = replace(phase, now=now)
    if isinstance(state.phase, Loading) and state.phase.trial:
        phase = replace(state.phase, trial=state.phase.trial._replace(instead_of=phase))
    return replace(state, phase=phase)


def new_cue(state: State, now: Now, *, paused: bool, following: Sequence[Pick] = ()) -> Cue:
    album = albums.around(state.spent, now.pick, following or state.queue)
    return Cue(Ticket(state.ticket + 1), now.track.place, now.position_s, paused, album)


def load(state: State, now: Now, *, paused: bool, trial: Trial | None = None, by_radio: bool = False) -> Step:
    cue = new_cue(state, now, paused=paused, following=trial.followers if trial else ())._replace(by_radio=by_radio)
    return Step(replace(state, phase=Loading(now, paused, trial), ticket=cue.ticket), (Load(cue),))


def begin(
    state: State,
    pick: Pick,
    *,
    paused: bool,
    trial: Trial | None = None,
    repeats: PlayNumber | None = None,
    in_turn: bool = False,
) -> Step:
    """Load a new play. One that comes `in_turn` was not asked for by name."""
    now = Now(state.next_play, pick, state.clock, idle=state.idle, repeats=repeats)
    queue = state.queue[1:] if not trial and pick in state.queue[:1] else state.queue
    state = replace(state, next_play=PlayNumber(state.next_play + 1), queue=queue)
    return load(state, now, paused=paused, trial=trial, by_radio=in_turn and not pick.is_queued)


def save(state: State) -> Step:
    now = state.now
    return Step(state, (LogProgress(now.number, now.position_s, now.heard_s),) if now and now.logged else ())


def end(state: State, intent: Verdict | None, *, idle: int = 0, banned: bool = False) -> Step:
    """Enter the current play's end in the log. The caller goes on to another phase."""
    now = state.now
    if now is None or not now.logged:
        return Step(state)
    verdict = Verdict.SKIPPED if banned else verdicts.outcome(now, intent)
    ending = Ending(now.number, now.track, verdict, now.at, now.record.standing.seed, idle, _steers(now))
    state = replace(state, endings=(*state.endings, ending)[-ENDINGS_KEPT:])
    return save(state).also(LogEnd(now.number, intent, idle, _fit(state, now) if idle <= LONGEST_IDLE else None))


def move_on(state: State, intent: Verdict | None, *, paused: bool, idle: int = 0) -> Step:
    """End the current play with this verdict, and play what the plan has for that."""
    plan, left = valid_plan(state), state.now.track if state.now else None
    state = queueing.after_an_ending(state)
    pick = next(iter(state.queue), None)
    if plan and intent and not pick:
        pick = plan.if_skipped if intent is Verdict.SKIPPED else next(iter(plan.upcoming), None)
    ended = end(state, intent, idle=idle)
    if pick:
        return ended.then(lambda state: begin(state, pick, paused=paused, in_turn=True))
    return ended.then(lambda state: choose(state, paused=paused, left=left))


def choose(state: State, *, paused: bool, left: Track | None = None) -> Step:
    """With no current play: the queue, or else wait in silence for a plan."""
    if state.queue:
        return begin(state, state.queue[0], paused=paused)
    state = replace(state, phase=Choosing(paused, left), ticket=Ticket(state.ticket + 1))
    return Step(state, (Hold(True),)).then(follow_plan)


def follow_plan(state: State) -> Step:
    """Begin the next track, if one is being waited for and the plan names it."""
    phase, plan = state.phase, valid_plan(state)
    ran_dry = isinstance(phase, Halted) and phase.reason is Halt.NOTHING_TO_PLAY
    if plan is None or not (isinstance(phase, Choosing) or ran_dry):
        return Step(state)
    if plan.upcoming:
        return begin(state, plan.upcoming[0], paused=phase.paused, in_turn=True)
    more_may_come = state.library.busy or plan.edition != state.library.edition
    if not isinstance(phase, Choosing) or (more_may_come and not plan.error):
        return Step(state)
    if phase.left:
        return begin(state, Pick(phase.left, "there is nothing else to play yet", Origin.RADIO), paused=phase.paused)
    return halt(state, Halt.NOTHING_TO_PLAY, paused=phase.paused).also(Scan(None))  # the index may be behind


def offer_follower(state: State) -> Step:
    """Tell the back end what to get ready for."""
    phase, plan = state.phase, valid_plan(state)
    if not isinstance(phase, Playing | Paused):
        return Step(state)
    if plan is None and not state.stop_after and state.repeat is not Repeat.TRACK:
        return Step(state)
    now, on_a_skip, upcoming = phase.now.pick, if_skipped(state), plan.upcoming if plan else ()
    at_the_end = now if state.repeat is Repeat.TRACK else next(iter(upcoming), None)
    spare = next((pick for pick in upcoming if pick not in (at_the_end, on_a_skip)), None)

    def coming(pick: Pick | None) -> Coming | None:
        if pick is None:
            return None
        before, after = (*state.spent[-albums.LONGEST :], now), state.queue if pick is now else state.queue[1:]
        return Coming(pick.track.place, albums.around(before, pick, after), not pick.is_queued and pick is not now)

    ahead = Ahead(if_skipped=coming(on_a_skip), spare=coming(spare))
    if at_the_end and not state.stop_after:
        ahead = ahead._replace(at_the_end=coming(at_the_end), join=albums.join(now, at_the_end))
    return Step(state, (Expect(ahead),))


def pause(state: State) -> Step:
    phase = state.phase
    assert not isinstance(phase, Idle)
    phase = Paused(phase.now) if isinstance(phase, Playing | Paused) else replace(phase, paused=True)
    return save(replace(state, phase=phase)).also(Hold(True))


def halt(state: State, reason: Halt, now: Now | None = None, *, paused: bool = False) -> Step:
    return Step(replace(state, phase=Halted(reason, now, paused), ticket=Ticket(state.ticket + 1)), (Stop(),))


def tune_in(state: State, station: StationId | None, name: str | None = None) -> Step:
    """Leave the current play to be resumed, and turn to this station or a new one. The caller sets the phase."""
    saved = save(state)
    if station is None:
        station = state.next_station
        state = replace(state, next_station=StationId(station + 1))
    state = replace(leave_station(state), station=station, as_stored=state.as_stored)
    return Step(state, (*saved.effects, TuneIn(station, name, state.clock)))


def leave_station(state: State) -> State:
    return replace(
        state,
        phase=Idle(),
        station=None,
        as_stored=None,
        wish=Wish(),
        endings=(),
        edits=state.edits + 1,
    )


def _steers(now: Now) -> bool:
    return now.record.standing.seed or not now.pick.is_queued


def _fit(state: State, now: Now) -> float | None:
    planned = state.plan and state.plan.situation.current
    return state.plan.fit if state.plan and planned and planned.number == now.number else None


def _current(now: Now) -> Current:
    return Current(
        now.number,
        now.track,
        if_accepted=verdicts.outcome(now, Verdict.ACCEPTED),
        if_skipped=verdicts.outcome(now, Verdict.SKIPPED),
        if_neither=verdicts.outcome(now, None),
        seed=now.record.standing.seed,
        idle=now.idle,
        steers=_steers(now),
    )
