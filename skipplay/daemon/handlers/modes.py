"""The commands that say what happens later: repeat, stop-after and sleep."""

import re

from skipplay.config import values
from skipplay.daemon.handlers.call import Call
from skipplay.errors import SkipplayError
from skipplay.player import events
from skipplay.player.state import Repeat
from skipplay.protocol.replies import Answer
from skipplay.text import roughly

_REPEATS = {"on": Repeat.QUEUE, "all": Repeat.QUEUE, "one": Repeat.TRACK, **{mode.value: mode for mode in Repeat}}
_SAYS = {Repeat.OFF: "repeat is off", Repeat.QUEUE: "repeating what is queued", Repeat.TRACK: "repeating this track"}
_LONGEST_SLEEP_S = 7 * 86400


async def repeat(call: Call) -> Answer:
    modes = list(Repeat)
    mode = _REPEATS.get(call.text.lower()) if call.text else modes[(modes.index(call.runtime.state.repeat) + 1) % 3]
    if mode is None:
        raise SkipplayError(f"repeat takes queue, track or off, not {call.text}")
    await call.runtime.submit(events.SetRepeat(mode))
    return {"message": _SAYS[mode]}


async def stop_after(call: Call) -> Answer:
    wanted = {"on": True, "off": False, "": not call.runtime.state.stop_after}.get(call.text.lower())
    if wanted is None:
        raise SkipplayError(f"stop-after takes on or off, not {call.text}")
    await call.runtime.submit(events.StopAfter(wanted))
    return {"message": "stopping after this track" if wanted else "playing on after this track"}


async def sleep(call: Call) -> Answer:
    if call.text:
        await call.runtime.submit(events.Sleep(None if call.text.lower() == "off" else _seconds(call.text) or None))
    left_s = call.runtime.sleep_s
    return {"message": "the sleep timer is off" if left_s is None else f"pausing in {roughly(left_s)}"}


def _seconds(text: str) -> float:
    """A bare number is minutes."""
    try:
        parts = re.split("(?<=[a-z]) ?(?=[0-9])", text.lower() + "m" * text[-1].isdigit())
        if (seconds := sum(map(values.duration, parts))) <= _LONGEST_SLEEP_S:
            return seconds
    except values.Expected:
        pass
    raise SkipplayError(f"sleep takes a time of up to a week, such as 30m or 1h30m, or off, not {text}")
