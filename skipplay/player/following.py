"""The rules for a back end that other programs steer too. It says where it has gone, and the player follows."""

from dataclasses import replace

from skipplay.playback.backend import Arrival, End, Ended, Lacking
from skipplay.player import moves, queueing, verdicts
from skipplay.player.effects import Step
from skipplay.player.state import Halt, Halted, Loading, Now, Opening, Paused, Playing, State, Trial
from skipplay.radio.plays import Verdict
from skipplay.stations.pick import Origin, Pick

_CHOSEN = "your choice in MPD"


def is_anothers_doing(ended: Ended) -> bool:
    return ended.then is not None or ended.stays_away or ended.how is End.PASSED


def follow(state: State, ended: Ended) -> Step:
    phase, arrival = state.phase, ended.then
    if isinstance(phase, Loading | Playing | Paused) and ended.ticket != state.ticket:
        return Step(state)  # an order is on its way, and overrules it
    if state.station is None:
        return _open(state, arrival) if arrival else Step(state)
    if ended.stays_away and ended.how is End.LEFT:
        now = state.now if state.now and state.now.logged else None
        return moves.save(state).then(lambda state: moves.halt(state, Halt.STOPPED, now, paused=True))
    if arrival and isinstance(phase, Halted) and phase.now and phase.now.track.place == arrival.track.place:
        return moves.load(state, replace(phase.now, position_s=arrival.position_s), paused=arrival.paused)
    intent = _meant(phase.now, ended.how) if isinstance(phase, Playing | Paused) else None
    by_itself = ended.how is End.FINISHED
    pauses = by_itself and state.stop_after
    state = replace(state, idle=state.idle + 1 if by_itself else 0, stop_after=state.stop_after and not pauses)
    if ended.stays_away:
        left = moves.end(state, intent, idle=state.idle)
        return left.then(lambda state: moves.halt(state, Halt.STOPPED, paused=True))
    if arrival is None:  # its queue ran out
        return moves.move_on(state, intent, paused=pauses, idle=state.idle)
    pick = _pick(state, arrival, intent)
    if not (state.now and state.now.pick.reason == _CHOSEN):  # which is no part of the player's own queue
        state = queueing.after_an_ending(state)
    if pick in state.queue[1:2] and pick != state.queue[0]:  # Next was pressed twice
        state = replace(state, queue=state.queue[1:])
    left = moves.end(state, intent, idle=state.idle)
    return left.then(lambda state: moves.begin(state, pick, paused=arrival.paused or pauses))


def held(state: State, paused: bool) -> Step:
    if not isinstance(state.phase, Playing | Paused):
        return Step(state)
    return moves.save(replace(state, phase=(Paused if paused else Playing)(state.phase.now), idle=0))


def lacking(state: State, report: Lacking) -> Step:
    if report.place is None:
        return Step(replace(state, unplayable=frozenset(), looks=state.looks + 1))
    lacked = {pick.track for pick in _planned(state) if pick.track.place == report.place and not pick.is_queued}
    return Step(replace(state, unplayable=state.unplayable | lacked))


def _open(state: State, arrival: Arrival) -> Step:
    seed, trial = Pick(arrival.track, "the seed", Origin.SEED), Trial(state.in_force, Opening(None, None, ()))
    return moves.begin(state, seed, paused=arrival.paused, trial=trial)


def _meant(now: Now, how: End) -> Verdict | None:
    if how is End.PASSED:
        return verdicts.meant_by_press(now, Verdict.SKIPPED, loaded=True)
    return verdicts.meant_by_ending(now) if how is End.FINISHED else None


def _pick(state: State, arrival: Arrival, intent: Verdict | None) -> Pick:
    if not arrival.was_expected:
        return Pick(arrival.track, _CHOSEN, Origin.QUEUE)
    meant = state.plan.if_skipped if state.plan and intent is Verdict.SKIPPED else None
    known = filter(None, (*state.queue[:2], meant, *_planned(state), state.now.pick if state.now else None))
    spare = Pick(arrival.track, "it stood ready in MPD", Origin.RADIO)
    return next((pick for pick in known if pick.track.place == arrival.track.place), spare)


def _planned(state: State) -> list[Pick]:
    return [*state.plan.upcoming, *filter(None, [state.plan.if_skipped])] if state.plan else []
