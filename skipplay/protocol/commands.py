"""The player's commands, defined once. The socket, the CLI, the completions and the reference follow from it."""

import json
import shlex
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from skipplay.errors import SkipplayError
from skipplay.text import nearest


class Kind(Enum):
    """When a command runs."""

    QUERY = auto()  # at once, and it changes nothing
    URGENT = auto()  # at once, whatever hangs
    PRESS = auto()  # at once, on the track that sounds as it arrives; with words, it is a CHANGE
    CHANGE = auto()  # in turn, once the change before it has taken effect


class Command(NamedTuple):
    kind: Kind
    usage: str  # WORD is needed, [WORD] is not, and ... repeats
    help: str
    options: tuple[str, ...] = ()  # each takes a value
    offline: bool = False  # it needs only the store, so it works with no daemon


NO_LIBRARY_YET = "there is no library yet; run skipplay start --library DIR, or try skipplay demo"
START_SETTINGS = ("measure", "heuristic", "artist-gap", "variety", "audio-output")
LISTS = ("artists", "albums", "genres", "added", "tracks", "loved", "history", "similar")
_PAGE = ("from", "count")

COMMANDS = {
    "start": Command(
        Kind.CHANGE,
        "[WORDS]...",
        "open a station, or resume one",
        ("seed", "only", "library", "station", "player", *START_SETTINGS),
    ),
    "skip": Command(Kind.PRESS, "", "move on, and steer away from this track"),
    "accept": Command(Kind.PRESS, "", "move on, and steer towards this track"),
    "next": Command(Kind.CHANGE, "", "move on with no verdict"),
    "previous": Command(Kind.CHANGE, "", "go back a track, or after 3 s to the start of this one"),
    "love": Command(Kind.PRESS, "[TRACK]...", "love this track and steer strongly towards it, or love the one named"),
    "unlove": Command(Kind.PRESS, "[TRACK]...", "no longer love this track, or the one named"),
    "loved": Command(Kind.QUERY, "", "list the tracks that you love", offline=True),
    "taste": Command(Kind.QUERY, "", "show what all your stations have learned together", offline=True),
    "taste forget": Command(
        Kind.CHANGE, "NAME...", "forget what skips said of an artist, a track or all", offline=True
    ),
    "ban": Command(Kind.PRESS, "", "skip, and never offer this track again"),
    "ban artist": Command(Kind.PRESS, "[NAME]...", "never offer this artist again, or the one named"),
    "bans": Command(Kind.QUERY, "", "list the bans", offline=True),
    "unban": Command(Kind.CHANGE, "WORDS...", "lift a ban, by its words or its number", offline=True),
    "undo": Command(Kind.CHANGE, "", "take back your last verdict, love or ban, and return to that track"),
    "verdict": Command(
        Kind.CHANGE, "PLAY VERDICT", "change a past verdict to accepted, loved, skipped or none", offline=True
    ),
    "toggle": Command(Kind.URGENT, "", "pause or play"),
    "play": Command(Kind.CHANGE, "[WORDS]...", "play on, or play something now"),
    "pause": Command(Kind.URGENT, "", "pause"),
    "queue": Command(Kind.CHANGE, "WORDS...", "add something to the end of the queue"),
    "queue next": Command(Kind.CHANGE, "WORDS...", "add something to the head of the queue"),
    "queue list": Command(Kind.QUERY, "", "list the queue", _PAGE),
    "queue move": Command(Kind.CHANGE, "FROM TO", "move a track of the queue, or a range such as 3-5"),
    "queue remove": Command(Kind.CHANGE, "PLACES...", "remove tracks from the queue, such as 2 5-9"),
    "queue shuffle": Command(Kind.CHANGE, "", "shuffle the queue"),
    "queue clear": Command(Kind.CHANGE, "", "empty the queue"),
    "unqueue": Command(Kind.CHANGE, "", "the same as queue clear"),
    "repeat": Command(Kind.CHANGE, "[MODE]", "repeat the queue, the track, or off; with no mode, the next of those"),
    "stop-after": Command(Kind.CHANGE, "[on|off]", "pause once this track has ended, or no longer"),
    "sleep": Command(Kind.CHANGE, "[TIME]...", "pause after a time such as 30m or 1h30m; off; or show what is left"),
    "seek": Command(Kind.CHANGE, "TIME", "go to 90, 1:30 or 50%, or move by +10 or -10 seconds"),
    "volume": Command(Kind.URGENT, "[LEVEL]", "show the volume, set it from 0 to 100, or move it by +5 or -5"),
    "set": Command(Kind.CHANGE, "KEY VALUE...", "change a setting, and remember it"),
    "search": Command(Kind.QUERY, "WORDS...", "list the tracks that match"),
    "list": Command(
        Kind.QUERY,
        "WHAT [WORDS]...",
        "list the artists, albums, genres, added, tracks, loved, history or similar",
        _PAGE,
    ),
    "recent": Command(Kind.QUERY, "[COUNT]", "list this station's last tracks, with their play numbers", offline=True),
    "station list": Command(Kind.QUERY, "", "list the named stations and the recent unnamed ones", offline=True),
    "station save": Command(Kind.CHANGE, "NAME...", "name this station", offline=True),
    "station switch": Command(Kind.CHANGE, "NAME...", "resume a station, by its name or its number"),
    "station rename": Command(Kind.CHANGE, "OLD NEW", "rename a station", offline=True),
    "station delete": Command(Kind.CHANGE, "NAME...", "delete a station; its history and loves stay", offline=True),
    "station add": Command(Kind.CHANGE, "SEED...", "add a seed to this station"),
    "restore": Command(Kind.CHANGE, "FILE", "go back to a backup, and set the present store aside", offline=True),
    "failed": Command(Kind.QUERY, "", "list the files that could not be analysed"),
    "rescan": Command(Kind.CHANGE, "", "read the config again, and look for changes in the library now"),
    "status": Command(Kind.QUERY, "", "show what is playing"),
    "subscribe": Command(Kind.QUERY, "", "stream the status, one JSON line for each change"),
    "quit": Command(Kind.URGENT, "", "stop the music and the daemon", ("only-if",)),
}

_OTHER_PLAYERS = {
    "stop": ["pause", "stop-after", "quit"],
    "exit": ["quit"],
    "like": ["love", "accept"],
    "dislike": ["skip", "ban"],
}


class Request(NamedTuple):
    name: str
    words: list[str]
    options: dict[str, list[str]]
    cwd: str = "/"  # what relative paths start from
    on: int | None = None  # act only if this is still the status's `play`
    stay_paused: bool = False  # a move to another track does not end a pause

    def option(self, name: str) -> str | None:
        """Its last value."""
        return self.options[name][-1] if name in self.options else None

    def page(self, count: int) -> slice:
        """From its options `from`, which counts from 1, and `count`."""
        typed = [self.option("from") or "1", self.option("count") or str(count)]
        if not all(each.isascii() and each.isdecimal() and len(each) < 10 and int(each) for each in typed):
            raise SkipplayError("--from and --count take a whole number from 1 on")
        return slice(int(typed[0]) - 1, int(typed[0]) - 1 + int(typed[1]))

    @property
    def kind(self) -> Kind:
        kind = COMMANDS[self.name].kind
        return Kind.CHANGE if kind is Kind.PRESS and self.words else kind


def parse_line(line: str) -> Request:
    """A line from the socket: the words of a command, or a JSON object."""
    if not line.lstrip().startswith(("{", "[")):
        try:
            return parse(shlex.split(line))
        except ValueError as error:
            raise SkipplayError(f"cannot split the request into words ({error}); check its quotes") from None
    try:
        fields = json.loads(line)
        command, words, cwd, on = fields["command"], fields.get("args", []), fields.get("cwd", "/"), fields.get("on")
        well_formed = isinstance(command, str) and isinstance(words, list) and isinstance(cwd, str)
        if not well_formed or not all(isinstance(word, str | int | float) for word in words):
            raise TypeError
    except (ValueError, KeyError, TypeError, RecursionError):
        raise SkipplayError('a JSON request looks like {"command": "seek", "args": ["+10"]}') from None
    return parse([*command.split(), *map(str, words)])._replace(cwd=cwd, on=on)


def parse(words: Sequence[str], others: Sequence[str] = ()) -> Request:
    """`others` are further commands to suggest for an unknown one."""
    names = (" ".join(words[:2]).lower(), " ".join(words[:1]).lower())
    if names[0] == "queue":
        names = ("queue list", "queue list")
    name = next((name for name in names if name in COMMANDS), None)
    if name is None:
        family = [known for known in COMMANDS if known.startswith(f"{names[1]} ")]
        close = family or _OTHER_PLAYERS.get(names[1]) or nearest(names[1], [*COMMANDS, *others], 2)
        hint = f"did you mean {' or '.join(close)}?" if close else "see skipplay --help"
        raise SkipplayError(f"unknown command {names[0 if family else 1]!r}; {hint}")
    command, rest = COMMANDS[name], list(words[len(name.split()) :])
    options: dict[str, list[str]] = {}
    given, rest = (rest, []) if command.options else ([], rest)
    while given:
        flag, equals, value = (word := given.pop(0)).partition("=")
        if command.usage and not word.startswith("--"):
            rest.append(word)
        elif not flag.startswith("--") or flag[2:] not in command.options:
            raise SkipplayError(f"{name} does not take {flag}; its options are --{', --'.join(command.options)}")
        elif equals or given:
            options.setdefault(flag[2:], []).append(value if equals else given.pop(0))
        else:
            raise SkipplayError(f"{flag} needs a value")
    slots = command.usage.split()
    needed = sum(not slot.startswith("[") for slot in slots)
    if len(rest) < needed or (len(rest) > len(slots) and not command.usage.endswith("...")):
        raise SkipplayError(f"usage: {name} {command.usage}".rstrip() + f" ({command.help})")
    return Request(name, rest, options)
