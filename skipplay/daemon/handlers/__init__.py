"""What each command means: its words and look-ups, to an event for the player and an answer."""

from collections.abc import Awaitable, Callable

from skipplay.daemon.handlers import judging, library, modes, queue, stations, transport
from skipplay.daemon.handlers.call import Call
from skipplay.protocol.commands import COMMANDS
from skipplay.protocol.replies import Answer

# `status`, `subscribe` and `quit` are about the daemon itself, and have none.
HANDLERS: dict[str, Callable[[Call], Awaitable[Answer | None]]] = {
    **{name: stations.in_the_store for name, command in COMMANDS.items() if command.offline},
    "start": stations.start,
    "station switch": stations.station_switch,
    "station add": stations.station_add,
    "restore": stations.restore,
    "skip": judging.skip,
    "accept": judging.accept,
    "love": judging.love,
    "unlove": judging.unlove,
    "ban": judging.ban,
    "ban artist": judging.ban_artist,
    "undo": judging.undo,
    "next": transport.next_track,
    "previous": transport.previous,
    "toggle": transport.toggle,
    "pause": transport.pause,
    "play": transport.play,
    "queue": queue.add,
    "queue next": queue.add,
    "queue list": queue.show,
    "queue move": queue.move,
    "queue remove": queue.remove,
    "queue shuffle": queue.shuffle,
    "queue clear": queue.clear,
    "unqueue": queue.clear,
    "repeat": modes.repeat,
    "stop-after": modes.stop_after,
    "sleep": modes.sleep,
    "seek": transport.seek,
    "volume": transport.volume,
    "search": library.search,
    "list": library.list_page,
    "failed": library.failed,
    "rescan": library.rescan,
    "set": library.set_live,
}
