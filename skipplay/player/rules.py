"""State and event, to state and effects. A command that cannot be honoured raises, and so changes nothing."""

from dataclasses import replace
from functools import partial
from typing import assert_never

from skipplay.config.settings import MPD
from skipplay.errors import TOO_LATE, SkipplayError
from skipplay.library import names
from skipplay.library.track import Track
from skipplay.playback.backend import Ticket
from skipplay.player import events, moves, news, queueing, verdicts
from skipplay.player.effects import (
    Crossfade,
    Hold,
    Jump,
    LogBan,
    LogLove,
    LogWish,
    Output,
    Remember,
    Step,
    Stop,
    Volume,
    Watch,
)
from skipplay.player.events import Command, Event, News
from skipplay.player.state import Halt, Halted, Idle, Loading, Now, Paused, Playing, State, Trial
from skipplay.stations.directory import Station
from skipplay.stations.pick import Pick
from skipplay.stations.store import PlayNumber

NOTHING_IS_PLAYING = "nothing is playing; run skipplay play, or skipplay start --seed FILE"


def step(state: State, event: Event, clock: float) -> Step:
    if isinstance(event, News):
        return queueing.logged(state, news.take(replace(state, clock=clock), event))
    sleep_at = state.sleep_at if state.sleep_at and state.sleep_at > clock else None  # it may have run out in a pause
    return queueing.logged(state, _obey(replace(state, clock=clock, idle=0, failures=0, sleep_at=sleep_at), event))


def pressed(state: State, on: PlayNumber | None) -> Now:
    """The play that a press is about, if that is still the one that sounds."""
    if state.now is None and state.steady:
        raise SkipplayError(NOTHING_IS_PLAYING)
    if on is None:
        raise SkipplayError("the next track had not begun, so nothing was judged; skipplay next moves on", TOO_LATE)
    if state.now is None or on != state.pressable:
        raise SkipplayError("that track is no longer playing", TOO_LATE)
    return state.now


def current(state: State) -> Now:
    if state.now is None:
        raise SkipplayError(NOTHING_IS_PLAYING)
    return state.now


def _obey(state: State, command: Command) -> Step:
    match command:
        case events.Judge(on, intent, stay_paused):
            meant = verdicts.meant_by_press(pressed(state, on), intent, loaded=not isinstance(state.phase, Halted))
            return moves.move_on(state, meant, paused=stay_paused and state.phase.paused)
        case events.Love(on):
            return Step(state, (LogLove(pressed(state, on).number, state.clock),))
        case events.BanTrack(on):
            return _ban_sounding(state, pressed(state, on), None)
        case events.BanArtist(on, artist):
            return _ban_artist(state, on, artist)
        case events.Next():
            current(state)
            return moves.move_on(state, None, paused=False)
        case events.Open(first, opening, followers):
            queueing.check_room(len(queueing.made_way(state, followers).queue) if followers else 0)
            return moves.begin(state, first, paused=False, trial=Trial(state.in_force, opening, followers))
        case events.Resume():
            return _resume(state, command)
        case events.Attend(station):
            return (_wait_in(state, station) if station else Step(state)).also(Watch())
        case events.PlayNow(pick, repeats, stay_paused):
            paused = stay_paused and state.phase.paused
            return moves.begin(state, pick, paused=paused, trial=Trial(state.in_force), repeats=repeats)
        case events.AddSeeds(seeds, typical, wish):
            if state.station is None:
                raise SkipplayError(NOTHING_IS_PLAYING)
            return news.add_seeds(state, seeds, typical, wish or state.wish)
        case events.Enqueue() | events.Unqueue() | events.MoveQueued() | events.ShuffleQueue() | events.EmptyQueue():
            return Step(queueing.edited(state, command))
        case events.SetRepeat(mode):
            return moves.offer_follower(queueing.with_repeat(state, mode)).also(Remember("repeat", mode))
        case events.StopAfter(wanted):
            return moves.offer_follower(replace(state, stop_after=wanted))
        case events.Sleep(after_s):
            return Step(replace(state, sleep_at=None if after_s is None else state.clock + after_s))
        case events.Pause(paused):
            return _pause(state) if paused else _play(state)
        case events.Seek(position_s):
            return _seek(state, max(0, position_s))
        case events.SetVolume(level):
            level = min(100, max(0, level))
            turned = Step(replace(state, volume=level), (Volume(level),))
            return turned if state.settings.player == MPD else turned.also(Remember("volume", level))
        case events.Configure(_, to_remember):
            return _configure(state, command).also(*([Remember(*to_remember)] if to_remember else []))
        case events.Quit():
            return moves.save(state).then(_stop)
        case events.Edited():
            return _edited(state, command)
        case events.Undone():
            return _undone(replace(state, undos=state.undos + 1), command)
        case events.Restored(next_station, next_play, volume, repeat, queue):
            state = replace(state, next_station=next_station, next_play=max(next_play, state.next_play))
            state = replace(state, repeat=repeat, queue=queue, astray=())
            stopped = _stop(_with_bans_as_stored(state))
            if state.settings.player == MPD:
                return stopped
            return stopped.then(lambda state: Step(replace(state, volume=volume), (Volume(volume),)))
        case _:
            assert_never(command)


def _ban_sounding(state: State, now: Now, artist: str | None) -> Step:
    ended = moves.end(_with_ban(state, artist or now.track), None, banned=True).also(LogBan(now.number, artist))
    if now.record.loved:  # its earlier plays lose their love too
        ended = ended.then(lambda state: _edited(state, events.Edited(log=True)))
    return ended.then(_after_a_ban)


def _after_a_ban(state: State) -> Step:
    """It may come from another client of a stopped player, and must not start that."""
    if isinstance(state.phase, Halted) and state.phase.reason is Halt.STOPPED:
        return moves.halt(state, Halt.STOPPED, paused=True)
    return moves.choose(state, paused=False)


def _ban_artist(state: State, on: PlayNumber | None, artist: str) -> Step:
    theirs = state.now and _covers(artist, state.now.track)
    if state.now and theirs and on is not None and on == state.pressable:
        return _ban_sounding(state, state.now, artist)
    banned = Step(_with_ban(state, artist), (LogBan(None, artist),))
    if not theirs:
        return banned
    # It began after the command was given, so it gets no verdict.
    return banned.then(lambda state: moves.end(state, None)).then(_after_a_ban)


def _with_ban(state: State, banned: Track | str) -> State:
    state = queueing.without(state, partial(_covers, banned))
    return replace(state, banned=(*state.banned, banned), looks=state.looks + 1)


def _with_bans_as_stored(state: State) -> State:
    return replace(state, banned=(), unqueued=(), looks=state.looks + 1)


def _covers(banned: Track | str, track: Track) -> bool:
    return names.key(banned) in map(names.key, track.known_as) if isinstance(banned, str) else banned.same_as(track)


def _resume(state: State, command: events.Resume) -> Step:
    station, play = command
    tuned = moves.tune_in(state, station.id if station else None)
    if station:
        tuned = Step(replace(tuned.state, wish=station.wish), tuned.effects).also(LogWish(station.id, station.wish))
    if station is None or play is None:
        return tuned.then(lambda state: moves.choose(state, paused=False))
    pick = Pick(play.track, "resumed", play.origin)
    now = Now(play.number, pick, play.at, position_s=station.position_s, heard_s=play.heard_s, logged=True)
    return tuned.then(lambda state: moves.load(state, now, paused=False))


def _wait_in(state: State, station: Station) -> Step:
    tuned = moves.tune_in(state, station.id)
    return tuned.then(lambda state: moves.halt(replace(state, wish=station.wish), Halt.STOPPED, paused=True))


def _pause(state: State) -> Step:
    if isinstance(state.phase, Idle):
        raise SkipplayError(NOTHING_IS_PLAYING)
    return moves.pause(state)


def _play(state: State) -> Step:
    match state.phase:
        case Idle():
            raise SkipplayError(NOTHING_IS_PLAYING)
        case Playing(now) | Paused(now):
            return Step(replace(state, phase=Playing(now)), (Hold(False),))
        case Loading() as loading:
            return Step(replace(state, phase=replace(loading, paused=False)), (Hold(False),))
        case Halted(now=Now() as now):
            return moves.load(state, now, paused=False)
        case Halted():
            return moves.choose(replace(state, looks=state.looks + 1, unplayable=frozenset()), paused=False)
        case choosing:
            return Step(replace(state, phase=replace(choosing, paused=False)))


def _seek(state: State, position_s: float) -> Step:
    now, phase = replace(current(state), position_s=position_s), state.in_force
    if now.track.duration_s and position_s >= now.track.duration_s:
        return moves.move_on(state, None, paused=phase.paused)
    state = replace(moves.with_now(state, now), seeks=state.seeks + 1)
    if isinstance(state.phase, Loading):
        return moves.load(state, now, paused=phase.paused)
    if isinstance(phase, Halted):
        return Step(state)
    cue = moves.new_cue(state, now, paused=phase.paused)
    return Step(replace(state, ticket=cue.ticket), (Jump(cue),))


def _configure(state: State, command: events.Configure) -> Step:
    output, phase = command.settings.audio_output, state.phase
    changed = Step(replace(state, settings=command.settings), (Crossfade(command.settings.crossfade),))
    if output == state.settings.audio_output:
        return changed
    switched = changed.also(Output(output))
    if isinstance(phase, Loading):
        return switched.then(lambda state: moves.load(state, phase.now, paused=phase.paused, trial=phase.trial))
    if now := state.now:
        return switched.then(lambda state: moves.load(state, now, paused=isinstance(phase, Paused)))
    return switched


def _stop(state: State) -> Step:
    return Step(replace(moves.leave_station(state), ticket=Ticket(state.ticket + 1)), (Stop(),))


def _edited(state: State, command: events.Edited) -> Step:
    if command.station_deleted:
        return moves.save(state).then(_stop)
    if command.log:
        state = replace(state, edits=state.edits + 1, endings=())
    return Step(_with_bans_as_stored(state) if command.bans else state)


def _undone(state: State, command: events.Undone) -> Step:
    """Where it only takes back the last ending, the lookahead can step back too, and need not read the log again."""
    play, now = command.back_to, state.now
    goes_back = play and now and play.number != now.number
    if goes_back and now and now.pick.is_queued and (command.dropped or not now.logged):
        state = replace(state, queue=(now.pick, *state.queue))
    if command.bans_changed:
        state = _with_bans_as_stored(queueing.with_unqueued(state))
    if play and now and play.number == now.number:
        return Step(state)
    if play is None:
        return _edited(state, events.Edited(log=True))
    told, pick = state.endings, Pick(play.track, "undone", play.origin)
    if command.reopen and told and told[-1].number == play.number:
        told, edits = told[:-1], state.edits
    else:
        told, edits = (), state.edits + 1

    def go_back(state: State) -> Step:
        state = replace(state, endings=told, edits=edits)
        if command.reopen:
            return moves.load(state, Now(play.number, pick, play.at, logged=True), paused=False)
        return moves.begin(state, pick, paused=False)

    return (Step(state) if command.dropped else moves.end(state, None)).then(go_back)
