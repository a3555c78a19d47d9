"""The player's side of the store: its changes, undo, and what it reads back."""

from typing import assert_never

from skipplay.player import effects
from skipplay.player.effects import Change
from skipplay.player.events import Restored, Stored, Undone
from skipplay.player.state import Now, Record, Repeat, State
from skipplay.stations import acts, directory, judging, log, merging, preferences, queue, tracks
from skipplay.stations.log import Logged
from skipplay.stations.store import PlayNumber, Store

_WORTH_KEEPING_S = 30  # a play that was heard for longer stays in the history, even if it followed a mistake


def apply(store: Store, change: Change) -> None:
    match change:
        case effects.TuneIn(station, name, at):
            directory.tune_in(store, station, name, at)
        case effects.LogWish(station, wish):
            directory.set_wish(store, station, wish)
        case effects.LogTypical(station, play, track, at):
            log.add_typical(store, station, play, track, at)
        case effects.LogSeed(station, play, track, at, played):
            log.add_seed(store, station, play, track, at, played=played)
        case effects.LogPlay(station, play, pick, at):
            log.begin(store, station, play, pick, at)
        case effects.LogProgress(play, position_s, heard_s):
            log.note_progress(store, play, position_s=position_s, heard_s=heard_s)
        case effects.LogEnd(play, intent, idle, fit):
            log.end(store, play)
            if intent:
                judging.judge(store, _logged(store, play), intent, idle=idle)
                log.note_fit(store, play, fit)
        case effects.LogLove(play, at):
            judging.love(store, _logged(store, play), at)
        case effects.LogBan(play, artist):
            sounding = None if play is None else _logged(store, play)
            if artist:
                judging.ban_artist(store, artist, sounding)
            elif sounding:
                judging.ban_track(store, sounding)
        case effects.LogTrack(play, track):
            merging.merge(store, _logged(store, play).ref, track)
        case effects.LogQueue(before, after):
            queue.write(store, before, after)
        case effects.Remember(key, value):
            preferences.put(store, key, value)
        case _:
            assert_never(change)


def kept(store: Store) -> Restored:
    """What a player takes over from the store."""
    volume, repeat = preferences.get(store, "volume"), Repeat(preferences.get(store, "repeat") or Repeat.OFF)
    return Restored(*store.next_numbers(), 100 if volume is None else volume, repeat, queue.read(store))


def read_back(store: Store, state: State) -> Stored:
    station = None if state.station is None else directory.get(store, state.station)
    if station is None or state.now is None:
        return Stored(station, None, Record())
    play = log.get(store, state.now.number)
    ref = play.ref if play else tracks.find(store, state.now.track)
    if ref is None:
        return Stored(station, state.now.number, Record())
    record = Record(play.verdict if play else None, log.standing(store, station.id, ref), tracks.is_loved(store, ref))
    return Stored(station, state.now.number, record)


def undo(store: Store, state: State) -> tuple[str, Undone]:
    """Returns what was taken back."""
    with store.changing():
        what, number, bans_changed = acts.take_back(store)
        play = None if number is None else log.get(store, number)
        if play is None or play.station != state.station:
            return what, Undone(None, bans_changed)
        dropped = state.now is not None and state.now.number != play.number and _drop(store, state.now)
        last = log.last_played(store, play.station)
        return what, Undone(play, bans_changed, reopen=bool(last and last.number == play.number), dropped=dropped)


def _drop(store: Store, now: Now) -> bool:
    """It was only ever offered because of the act that is being undone."""
    play = log.get(store, now.number)
    if play is None or play.verdict or now.heard_s > _WORTH_KEEPING_S:
        return False
    log.drop(store, play)
    return True


def _logged(store: Store, number: PlayNumber) -> Logged:
    play = log.get(store, number)
    if play is None:
        raise LookupError(f"play {number} is not in the log")
    return play
