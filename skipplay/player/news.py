"""The rules for what happens without the listener: reports, plans, and news of the library and the store."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import assert_never

from skipplay.library.track import Track
from skipplay.playback.backend import End, Ended, Held, Lacking, Measured, Moved, Stalled, Started, Ticket, Turned
from skipplay.player import events, following, moves, queueing, verdicts
from skipplay.player.effects import (
    Analyse,
    Effect,
    LogPlay,
    LogProgress,
    LogSeed,
    LogTrack,
    LogTypical,
    LogWish,
    Scan,
    Step,
    Stop,
)
from skipplay.player.events import News
from skipplay.player.state import (
    Choosing,
    FailedTrial,
    Halt,
    Halted,
    Library,
    Loading,
    Now,
    Paused,
    Playing,
    Record,
    Repeat,
    State,
    Trial,
)
from skipplay.radio.plays import Standing, Verdict
from skipplay.stations.pick import Origin, Pick
from skipplay.stations.plan import Plan
from skipplay.stations.store import PlayNumber
from skipplay.stations.wish import Wish

MOST_FAILURES = 5
_SAVE_EVERY_S = 15
_LONGEST_STRIDE_S = 2  # a position further on than this was not reached by listening


def take(state: State, news: News) -> Step:
    match news:
        case Ended() if following.is_anothers_doing(news):
            return following.follow(state, news)
        case Started() | Moved() | Measured() | Ended() | Held() if news.ticket != state.ticket:
            return Step(state)
        case Started(_, duration_s):
            return _started(state, duration_s)
        case Moved(_, position_s):
            return _moved(state, position_s)
        case Measured(_, silent_s):
            return Step(moves.with_now(state, replace(state.now, silent_s=silent_s)) if state.now else state)
        case Ended(_, how):
            return _ended(state, how)
        case Held(_, paused):
            return following.held(state, paused)
        case Turned(volume):
            return Step(replace(state, volume=volume))
        case Lacking():
            return following.lacking(state, news)
        case Stalled(stalled):
            return Step(replace(state, stalled=stalled))
        case Plan():
            return _planned(state, news)
        case Library():
            return _library_changed(state, news)
        case events.Stored(station, play, record):
            if station and station.id == state.station:
                state = replace(state, as_stored=station)
            if state.now and state.now.number == play:
                state = moves.with_now(state, replace(state.now, record=record))
            return Step(state)
        case events.StoreTrouble(cause):
            return Step(replace(state, store_trouble=cause))
        case events.Refused():
            return _refused(state, news)
        case _:
            assert_never(news)


def add_seeds(state: State, seeds: Sequence[Track], typical: Sequence[Track], wish: Wish) -> Step:
    """They count as accepted without having been played."""
    assert state.station is not None
    station, at, numbers = state.station, state.clock, map(PlayNumber, count(state.next_play))
    logged: list[Effect] = [LogSeed(station, next(numbers), seed, at, False) for seed in seeds]
    logged += [LogTypical(station, next(numbers), track, at) for track in typical]
    state = replace(state, next_play=next(numbers), edits=state.edits + 1, wish=wish)
    return Step(state, (*logged, LogWish(station, wish)))


def _started(state: State, duration_s: float | None) -> Step:
    phase = state.phase
    if not isinstance(phase, Loading):
        return Step(state)
    now = phase.now
    if now.track.duration_s is None:
        now = replace(now, pick=now.pick._replace(track=now.track._replace(duration_s=duration_s)))
    entered = _make_room(state, phase.trial, now) if phase.trial else Step(state)
    entered = entered.then(lambda state: _enter(state, now, phase))
    return entered.then(moves.offer_follower)


def _make_room(state: State, trial: Trial, now: Now) -> Step:
    """The trial has succeeded. The track that it interrupts gets no verdict."""
    left, opening = state.now, trial.opening
    if opening:
        state = queueing.made_way(state, trial.followers)
    if opening and opening.station is not None and opening.station == state.station:
        return moves.end(state, None).then(lambda state: moves.tune_in(state, opening.station))
    if opening:
        return moves.tune_in(state, opening.station, opening.name)
    if state.station is None:
        return moves.tune_in(state, None)
    if left and now.repeats is not None:
        state = replace(state, queue=(left.pick._replace(reason="where you were"), *state.queue))
    return moves.end(state, None)


def _enter(state: State, now: Now, loading: Loading) -> Step:
    assert state.station is not None
    opening = loading.trial.opening if loading.trial else None
    step = Step(state)
    if opening and now.pick.origin is Origin.SEED:
        now = replace(now, record=Record(Verdict.ACCEPTED, Standing(Verdict.ACCEPTED, seed=True)))
        step = step.also(LogSeed(state.station, now.number, now.track, now.at, True))
    step = step.also(LogPlay(state.station, now.number, now.pick, now.at))
    if opening:
        step = step.then(lambda state: add_seeds(state, opening.more_seeds, opening.typical, opening.wish))
    if now.position_s:
        step = step.also(LogProgress(now.number, now.position_s, now.heard_s))
    if now.track.id is None:
        step = step.also(Analyse(now.track))
    now = replace(now, logged=True)
    phase = Paused(now) if loading.paused else Playing(now)
    return step._replace(state=replace(step.state, phase=phase, seeks=state.seeks + bool(now.position_s)))


def _moved(state: State, position_s: float) -> Step:
    if not isinstance(state.phase, Playing | Paused):
        return Step(state)
    before = state.phase.now
    stride_s = position_s - before.position_s
    heard_s = before.heard_s + (stride_s if 0 < stride_s < _LONGEST_STRIDE_S else 0)
    state = moves.with_now(state, replace(before, position_s=position_s, heard_s=heard_s))
    if abs(stride_s) >= _LONGEST_STRIDE_S:  # over a silence, or by another program
        state = replace(state, seeks=state.seeks + 1)
    if state.sleep_at is not None and state.clock >= state.sleep_at:
        return moves.pause(replace(state, sleep_at=None))
    if verdicts.heard_enough(replace(before, heard_s=heard_s)) != verdicts.heard_enough(before):
        return moves.offer_follower(state)
    return moves.save(state) if position_s // _SAVE_EVERY_S != before.position_s // _SAVE_EVERY_S else Step(state)


def _ended(state: State, how: End) -> Step:
    phase = state.phase
    if not isinstance(phase, Loading | Playing | Paused):
        return Step(state)
    if how is End.NO_DEVICE:
        entered = _started(state, None)  # the file is not at fault
        return entered.then(lambda state: moves.halt(state, Halt.NO_DEVICE, state.now, paused=True))
    if isinstance(phase, Loading) and phase.trial:
        return _trial_failed(replace(state, failed_trial=FailedTrial(phase.now.number, how)), phase.trial)
    if isinstance(phase, Loading) or not verdicts.played_through(phase.now, how):
        return _failed(state, phase.now, how)
    paused, intent = phase.paused or state.stop_after, verdicts.meant_by_ending(phase.now)
    state = replace(state, idle=state.idle + 1, failures=0, stop_after=False)
    if state.repeat is Repeat.TRACK:
        ended = moves.end(state, intent, idle=state.idle)
        return ended.then(lambda state: moves.begin(state, phase.now.pick, paused=paused))
    return moves.move_on(state, intent, paused=paused, idle=state.idle)


def _trial_failed(state: State, trial: Trial) -> Step:
    before = trial.instead_of
    if isinstance(before, Loading | Playing | Paused):
        return moves.load(state, before.now, paused=before.paused)
    return Step(replace(state, phase=before, ticket=Ticket(state.ticket + 1)), (Stop(),)).then(moves.follow_plan)


def _failed(state: State, now: Now, how: End) -> Step:
    """It gets no verdict, and the next is tried."""
    paused, queued = state.phase.paused, now.pick.is_queued and not now.logged
    if how is End.UNREACHABLE:
        state = replace(state, looks=state.looks + 1)
    elif not now.position_s:
        state = replace(state, unplayable=state.unplayable | {now.track})
    if queued:
        state = queueing.with_astray(state, now.pick)
    else:
        state = replace(state, failures=0 if now.heard_s > _SAVE_EVERY_S else state.failures + 1)
    ended = moves.end(state, None).also(Scan(os.path.dirname(now.track.place.path)))
    if state.failures >= MOST_FAILURES:
        return ended.then(lambda state: moves.halt(state, Halt.FAILURES))
    return ended.then(lambda state: moves.choose(state, paused=paused))


def _planned(state: State, plan: Plan) -> Step:
    if plan.situation != moves.situation(state):
        return Step(state)
    state = replace(state, plan=plan)
    if plan.renewed or plan.replaced or plan.found:
        return _take_views(state, plan).then(moves.follow_plan)
    return moves.follow_plan(state).then(moves.offer_follower)


def _take_views(state: State, plan: Plan) -> Step:
    renewed, replaced = dict(plan.renewed), dict(plan.replaced)
    views = replaced | renewed
    found = {pick.track for pick in plan.found} | views.keys()
    watched, others = state.astray[: queueing.WATCHED], state.astray[queueing.WATCHED :]
    back = [pick for pick in watched if pick.track in found]
    back += others if back else ()
    astray = tuple(pick for pick in watched if pick.track not in found) if back else state.astray
    head, rest = state.queue[: queueing.HEAD], state.queue[queueing.HEAD :]
    if back or any(pick.track in views for pick in head):
        state = replace(state, queue=_as_seen([*back, *head], views) + rest, astray=astray)
    now, phase = state.now, state.phase
    if now and now.track in renewed:
        (pick,) = _as_seen([now.pick], renewed)
        logged = (LogTrack(now.number, pick.track),) if now.logged else ()
        stated_s = (now.track.duration_s or 0) if now.track.id is None else now.stated_s
        return Step(moves.with_now(state, replace(now, pick=pick, stated_s=stated_s)), logged)
    if now and now.track in replaced and isinstance(phase, Playing | Paused):
        (pick,) = _as_seen([now.pick], replaced)
        return moves.end(state, None).then(lambda state: moves.begin(state, pick, paused=phase.paused))
    return moves.offer_follower(state)


def _as_seen(picks: Sequence[Pick], views: Mapping[Track, Track]) -> tuple[Pick, ...]:
    return tuple(pick._replace(track=views.get(pick.track, pick.track)) for pick in picks)


def _refused(state: State, refused: events.Refused) -> Step:
    command, now = refused.command, state.now
    if now is None:
        return Step(state)
    is_skip = isinstance(command, events.Judge) and command.intent is Verdict.SKIPPED
    if is_skip or isinstance(command, events.BanTrack):
        now = replace(now, skip_refused=True)
    if refused.loaded is None:
        return Step(moves.with_now(state, now))
    return moves.load(replace(state, ticket=refused.loaded), now, paused=state.phase.paused)


def _library_changed(state: State, library: Library) -> Step:
    """It is told of each step of the indexer, but looks at the files again only where that may help."""
    before, phase = state.library, state.phase
    drives_changed = (library.away, library.hanging) != (before.away, before.hanging)
    wants_music = isinstance(phase, Choosing | Halted) or (state.plan is not None and not state.plan.upcoming)
    state = replace(state, library=library)
    if drives_changed or (library.busy and wants_music) or (before.busy and not library.busy):
        state = replace(state, looks=state.looks + 1)
    return moves.follow_plan(state)
