"""The rules for the queue."""

import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import chain, cycle, islice
from typing import assert_never

from skipplay.drives import is_within
from skipplay.errors import SkipplayError
from skipplay.library.track import Place, Track
from skipplay.player import events
from skipplay.player.effects import LogQueue, Step
from skipplay.player.state import Repeat, State, Unqueued
from skipplay.stations.pick import Pick
from skipplay.stations.plan import AHEAD
from skipplay.stations.queue import LONGEST_QUEUE

HEAD = AHEAD + 1  # as far as any plan looks
WATCHED = 100  # of the tracks that are astray; once one of them is back, all have another try

Queue = tuple[Pick, ...]


def edited(state: State, edit: events.QueueEdit) -> State:
    queue = state.queue
    match edit:
        case events.Enqueue(picks, first):
            check_room(len(queue) + len(picks))
            return replace(state, queue=picks + queue if first else queue + picks)
        case events.Unqueue(places):
            gone = {place for each in places for place in _checked(queue, each)}
            return replace(state, queue=tuple(pick for place, pick in enumerate(queue) if place not in gone))
        case events.MoveQueued(places, to):
            _checked(queue, places)
            others = queue[: places.start] + queue[places.stop :]
            return replace(state, queue=others[:to] + queue[places.start : places.stop] + others[to:])
        case events.ShuffleQueue(chance):
            return replace(state, queue=tuple(random.Random(chance).sample(queue, len(queue))))
        case events.EmptyQueue():
            return replace(state, queue=(), astray=(), unqueued=())
        case _:
            assert_never(edit)


def check_room(length: int) -> None:
    if length > LONGEST_QUEUE:
        raise SkipplayError(f"the queue holds at most {LONGEST_QUEUE:,} tracks; skipplay queue clear empties it")


def made_way(state: State, followers: Queue) -> State:
    """For something new that the listener has started. What they queued stays, and what `play` left goes."""
    return replace(state, queue=followers + tuple(pick for pick in state.queue if not pick.follows_play), spent=())


def with_astray(state: State, pick: Pick) -> State:
    """It was missing when its turn came. So are the others on a drive that is known to be out of reach."""
    gone = state.library.away | state.library.hanging
    lost = {each for each in state.queue if any(is_within(each.track.place.path, drive) for drive in gone)}
    if not lost:
        return replace(state, astray=(*state.astray, pick))
    astray = (*state.astray, pick, *(each for each in state.queue if each in lost))
    return replace(state, astray=astray, queue=tuple(each for each in state.queue if each not in lost))


def without(state: State, is_banned: Callable[[Track], bool]) -> State:
    kept, unqueued = list[Pick](), list[Unqueued]()
    for pick in reversed(state.queue):
        if is_banned(pick.track):
            unqueued.append(Unqueued(pick, kept[-1].track.place if kept else None))
        else:
            kept.append(pick)
    spent = tuple(pick for pick in state.spent if not is_banned(pick.track))
    queue = tuple(reversed(kept)) if unqueued else state.queue
    return replace(state, queue=queue, unqueued=tuple(reversed(unqueued)), spent=spent)


def with_unqueued(state: State) -> State:
    """Each where it was. Those whose turn has passed come first."""
    before = defaultdict[Place | None, list[Pick]](list)
    for pick, place in state.unqueued:
        before[place].append(pick)
    queue = [each for pick in state.queue for each in (*before.pop(pick.track.place, ()), pick)]
    last = before.pop(None, [])
    return replace(state, queue=(*chain.from_iterable(before.values()), *queue, *last), unqueued=())


def after_an_ending(state: State) -> State:
    now = state.now
    if now is None or not now.pick.is_queued:
        return replace(state, spent=())
    if state.repeat is Repeat.QUEUE:
        return replace(state, queue=state.queue + repeated(state))
    return replace(state, spent=(*state.spent, now.pick))


def with_repeat(state: State, mode: Repeat) -> State:
    """In the middle of an album, its first tracks come round again too."""
    if mode is not Repeat.QUEUE or state.now is None or not state.now.pick.is_queued:
        return replace(state, repeat=mode)
    coming_anyway = {pick.track.place for pick in (state.now.pick, *state.queue)}
    again = {pick.track.place: pick for pick in state.spent if pick.track.place not in coming_anyway}
    return replace(state, repeat=mode, queue=state.queue + tuple(again.values()), spent=())


def repeated(state: State) -> Queue:
    """What joins the end of the queue as the current play ends. After a step back, it is there already."""
    now = state.now
    if state.repeat is not Repeat.QUEUE or now is None or not now.pick.is_queued:
        return ()
    return () if state.queue and state.queue[-1].track.same_as(now.track) else (now.pick,)


def coming(state: State) -> Queue:
    head = state.queue[:HEAD]
    return tuple(islice(cycle(head + repeated(state)), HEAD)) if state.repeat is Repeat.QUEUE else head


def logged(before: State, step: Step) -> Step:
    """Whichever rule changed the queue, the store follows. A track that went astray has another try after a restart."""
    after = step.state
    if after.queue is before.queue and after.astray is before.astray:
        return step
    counted = Step(replace(after, queue_edits=before.queue_edits + 1), step.effects)
    return counted.also(LogQueue(before.astray + before.queue, after.astray + after.queue))


def _checked(queue: Queue, places: range) -> range:
    if places.stop > len(queue):
        raise SkipplayError(f"the queue has no track {places.stop}; it holds {len(queue)}")
    return places
