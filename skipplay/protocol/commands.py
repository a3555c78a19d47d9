"""The player's commands, defined once. The socket, the CLI, the completions and the reference follow from it."""

import json
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from skipplay.errors import SkipplayError
from skipplay.text import nearest


class Command(NamedTuple):
    usage: str  # WORD is needed, [WORD] is not, and ... repeats
    help: str
    options: tuple[str, ...] = ()  # each takes a value


NO_LIBRARY = "there is no library yet; run skipplay start --library DIR, or try skipplay demo"
TOO_LATE = "that track is no longer playing"
START_SETTINGS = ("measure", "heuristic", "artist-gap", "variety", "audio-output")

COMMANDS = {
    "start": Command("", "open a station, or resume one", ("seed", "library", "station", *START_SETTINGS)),
    "skip": Command("", "move on, and steer away from this track"),
    "accept": Command("", "move on, and steer towards this track"),
    "next": Command("", "move on with no verdict"),
    "previous": Command("", "go back a track, with no verdict"),
    "love": Command("", "steer strongly towards this track, which keeps playing"),
    "ban": Command("", "skip, and never offer this track again"),
    "ban artist": Command("[NAME]...", "never offer this artist again, or the one named"),
    "bans": Command("", "list the bans"),
    "unban": Command("WORDS...", "lift a ban, by its words or its number"),
    "undo": Command("", "take back the last verdict and return to that track"),
    "verdict": Command("PLAY VERDICT", "change a past verdict to accepted, loved, skipped or none"),
    "toggle": Command("", "pause or play"),
    "play": Command("[TRACK]...", "play on, or play a track now"),
    "pause": Command("", "pause"),
    "queue": Command("TRACK...", "play a track next"),
    "unqueue": Command("", "empty the queue"),
    "seek": Command("TIME", "go to 90, 1:30 or 50%, or move by +10 or -10 seconds"),
    "volume": Command("[LEVEL]", "show the volume, set it from 0 to 100, or move it by +5 or -5"),
    "set": Command("KEY VALUE...", "change a setting until the daemon stops"),
    "search": Command("WORDS...", "list the tracks that match"),
    "recent": Command("[COUNT]", "list this station's last tracks, with their play numbers"),
    "station list": Command("", "list the named stations and the recent unnamed ones"),
    "station save": Command("NAME...", "name this station"),
    "station switch": Command("NAME...", "resume a station, by its name or its number"),
    "station rename": Command("OLD NEW", "rename a station"),
    "station delete": Command("NAME...", "delete a station and its verdicts"),
    "station add": Command("SEED...", "add a seed to this station"),
    "failed": Command("", "list the files that could not be analysed"),
    "rescan": Command("", "look for changes in the library now"),
    "status": Command("", "show what is playing"),
    "subscribe": Command("", "stream the status, one JSON line for each change"),
    "quit": Command("", "stop the music and the daemon"),
}

_OTHER_PLAYERS = {"stop": ["pause", "quit"], "exit": ["quit"], "like": ["love", "accept"], "dislike": ["skip", "ban"]}


class Request(NamedTuple):
    name: str
    words: list[str]
    options: dict[str, list[str]]
    cwd: str = "/"  # what relative paths start from
    on: int | None = None  # act only if this is still the status's `play`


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
    name = next((name for name in names if name in COMMANDS), None)
    if name is None:
        family = [known for known in COMMANDS if known.startswith(f"{names[1]} ")]
        close = family or _OTHER_PLAYERS.get(names[1]) or nearest(names[1], [*COMMANDS, *others], 2)
        hint = f"did you mean {' or '.join(close)}?" if close else "see skipplay --help"
        raise SkipplayError(f"unknown command {names[0 if family else 1]!r}; {hint}")
    command, rest = COMMANDS[name], list(words[len(name.split()) :])
    options: dict[str, list[str]] = {}
    while command.options and rest:
        flag, equals, value = rest.pop(0).partition("=")
        if not flag.startswith("--") or flag[2:] not in command.options:
            raise SkipplayError(f"{name} does not take {flag}; its options are --{', --'.join(command.options)}")
        if not equals and not rest:
            raise SkipplayError(f"{flag} needs a value")
        options.setdefault(flag[2:], []).append(value if equals else rest.pop(0))
    slots = command.usage.split()
    needed = sum(not slot.startswith("[") for slot in slots)
    if len(rest) < needed or (len(rest) > len(slots) and not command.usage.endswith("...")):
        raise SkipplayError(f"usage: {name} {command.usage}".rstrip() + f" ({command.help})")
    return Request(name, rest, options)
